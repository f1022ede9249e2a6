import fs from "node:fs";
import path from "node:path";
import { mean, readStores, recallOf, spread, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";

/**
 * Starts on the file that expnote.py would have written.
 * @param {object[]} records
 * @param {Record<string, unknown>} config
 */
function withNotes(records, config = {}) {
  const ganglion = new Ganglion(config);
  const folder = path.join(ganglion.stateDir, "memory/experiments");
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(
    path.join(folder, "experiments.jsonl"),
    records.map((record) => `${JSON.stringify({ outcome: "failure", timestamp: "2026-05-02T09:15:00+08:00", ...record })}\n`).join(""),
  );
  return ganglion;
}

/**
 * @param {string} data
 * @param {Record<string, unknown>} config
 */
export async function notesRecall(data, config = {}) {
  const [{ memories, queries }] = readStores(path.join(data, "bugs"));
  const bugs = withNotes(
    memories.map(({ id, text }) => ({ id, task: text })),
    config,
  );
  await bugs.embed();
  const recalls = [];
  for (const query of queries) {
    const { results } = await /** @type {Promise<{results: {id: string}[]}>} */ (
      bugs.call("notes.similar", { task: query.query, limit: 10 })
    );
    recalls.push(
      recallOf(
        query,
        results.map(({ id }) => id),
      ),
    );
  }
  await bugs.close();
  return mean(recalls);
}

/** @param {string} data */
export async function notes(data) {
  const [{ memories, queries }] = readStores(path.join(data, "bugs"));
  console.log(`similar R@10, ${queries.length} queries: ${(await notesRecall(data)).toFixed(3)}`);

  const failure = (/** @type {number} */ i) => `ModuleNotFoundError: No module named 'lib${i}'`;
  const large = withNotes(
    Array.from({ length: 100_000 }, (_, i) => ({
      id: `exp_${i}`,
      task: memories[i % memories.length].text.slice(0, 80),
      attempt: { command: `python job${i}.py` },
      result: { error: failure(i), fix: `pip install lib${i}` },
    })),
  );
  const match = (/** @type {number} */ i) =>
    large.call("notes.match", {
      cmd: "python app.py",
      error: `Traceback (most recent call last):\n  File "/srv/app.py", line 3\n${failure(i)}`,
    });
  const known = Array.from({ length: 1000 }, (_, i) => i * 97);
  const started = performance.now();
  await large.call("notes.stats", {});
  console.log(`100,000 notes, indexed once in ${((performance.now() - started) / 1000).toFixed(1)} s`);
  console.log(`  match of a known error: ${spread(await timeEach(known, match))}`);
  console.log(`  match of an unknown one: ${spread(await timeEach(known, (i) => match(i + 100_000)))}`);
  const succeed = (/** @type {number} */ i) => large.call("event.tool_result", { command: `go build ./pkg${i}`, output: "ok" });
  console.log(`  a successful command: ${spread(await timeEach(known, succeed))}`);
  // Its exit code is that of `tail`, so the output has to be read.
  const output = Array.from({ length: 20 }, (_, i) => `Collecting lib${i}>=2.${i} (from -r requirements.txt (line ${i}))`).join("\n");
  const piped = (/** @type {number} */ i) =>
    large.call("event.tool_result", { command: `cd app && pip install -r r${i}.txt 2>&1 | tail -20`, output });
  console.log(`  the same behind a pipe: ${spread(await timeEach(known, piped))}`);
  await large.close();
}
