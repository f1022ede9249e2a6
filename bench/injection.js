import path from "node:path";
import { mean, readStores, recallOf } from "./data.js";
import { Ganglion } from "./ganglion.js";

/** The most memories that one turn is given. */
const injectedHits = 12;

/** @param {string} data */
export async function injection(data) {
  const own = readStores(path.join(import.meta.dirname, "data"));
  /** @param {string} language */
  const unrelated = (language) => own.filter(({ name }) => name === `personal-${language}`).flatMap(({ queries }) => queries.filter(({ gold }) => gold.length === 0));
  for (const store of own) await measure(store.name, [store], []);
  for (const [set, language] of [["locomo", "en"], ["memorybank-zh", "zh"]]) await measure(set, readStores(path.join(data, set)), unrelated(language));
}

/**
 * @param {string} name
 * @param {import("./data.js").Store[]} stores
 * @param {import("./data.js").Query[]} unrelated
 */
async function measure(name, stores, unrelated) {
  /** @type {Record<"fired" | "searched" | "attached", number[]>} */
  const { fired, searched, attached } = { fired: [], searched: [], attached: [] };
  for (const { memories, queries } of stores) {
    const ganglion = new Ganglion();
    await ganglion.load(memories);
    for (const query of [...queries, ...unrelated]) {
      const { context } = await /** @type {Promise<{context: string}>} */ (ganglion.call("event.prompt", { text: query.query }));
      if (query.gold.length === 0) {
        fired.push(context ? 1 : 0);
        continue;
      }
      attached.push(recallOf(query, [...context.matchAll(/^- \[\S+ (\S+)\]/gm)].map(([, id]) => id)));
      searched.push(recallOf(query, await ganglion.search(query.query, injectedHits)));
    }
    await ganglion.close();
  }
  console.log(
    `${name}: fires on ${(100 * mean(fired)).toFixed(1)}% of ${fired.length} unrelated messages; on ${attached.length} related ones, ` +
      `recall is ${mean(attached).toFixed(2)} attached and ${mean(searched).toFixed(2)} in a search's top ${injectedHits}`,
  );
}
