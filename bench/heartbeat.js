import fs from "node:fs";
import path from "node:path";
import { mean, readStores, recallOf, spread, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";

export async function heartbeat() {
  const ganglion = new Ganglion();
  for (let i = 0; i < 20; i++) {
    await ganglion.call("heartbeat.add", { name: `job ${i}`, schedule: i % 2 ? "every 4 hours" : "每天 3:00", command: "true" });
  }
  await ganglion.call("heartbeat.tick", {});
  const ticks = Array.from({ length: 2000 });
  console.log(
    `an idle tick, with 20 jobs and the five rhythms: ${spread(await timeEach(ticks, () => ganglion.call("heartbeat.tick", {})))}`,
  );
  console.log(`the Gateway's whole tick, to every plugin: ${spread(await timeEach(ticks, () => ganglion.call("event.tick", {})))}`);
  await ganglion.close();
}

/** @param {string} data */
export async function skills(data) {
  console.log(`skills similar, R@5: ${(await skillsRecall(data)).toFixed(3)}`);
}

/**
 * @param {string} data
 * @param {Record<string, unknown>} config
 */
export async function skillsRecall(data, config = {}) {
  process.env.OPENCLAW_BUNDLED_SKILLS_DIR = path.join(data, "none");
  const [{ memories, queries }] = readStores(path.join(data, "skills"));
  const ganglion = new Ganglion(config);
  for (const [i, { id, text }] of memories.entries()) {
    const folder = path.join(ganglion.stateDir, "skills", String(i));
    const description = text.slice(id.length + 2);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "SKILL.md"), `---\nname: ${JSON.stringify(id)}\ndescription: ${JSON.stringify(description)}\n---\n`);
  }
  await ganglion.embed();
  const recalls = [];
  for (const query of queries) {
    const { results } = await /** @type {Promise<{results: {name: string}[]}>} */ (
      ganglion.call("skills.similar", { text: query.query, limit: 5 })
    );
    recalls.push(
      recallOf(
        query,
        results.map(({ name }) => name),
      ),
    );
  }
  await ganglion.close();
  return mean(recalls);
}
