import path from "node:path";
import { mean, readLines, readStores, recallOf } from "./data.js";
import { Ganglion } from "./ganglion.js";

/** The most memories that one turn is given. */
const injectedHits = 12;

/** The personal stores, and the Chinese one with English questions and unrelated messages. */
export function ownStores() {
  const folder = path.join(import.meta.dirname, "data");
  const [english, chinese] = readStores(folder);
  const queries = [...readLines(path.join(folder, "personal-zh.english-queries.jsonl")), ...unrelatedIn(english)];
  return [english, chinese, { name: "english-over-zh", memories: chinese.memories, queries }];
}

/** @param {import("./data.js").Store} store */
const unrelatedIn = (store) => store.queries.filter(({ gold }) => gold.length === 0);

/**
 * @param {string} data
 * @param {Record<string, unknown>} config
 */
export async function injection(data, config = {}) {
  const own = ownStores();
  for (const store of own) await measure(store.name, [store], [], config);
  for (const [i, set] of ["locomo", "memorybank-zh"].entries()) {
    await measure(set, readStores(path.join(data, set)), unrelatedIn(own[i]), config);
  }
}

/**
 * @param {string} name
 * @param {import("./data.js").Store[]} stores
 * @param {import("./data.js").Query[]} unrelated
 * @param {Record<string, unknown>} config
 */
async function measure(name, stores, unrelated, config) {
  /** @type {Record<"fired" | "searched" | "attached", number[]>} */
  const { fired, searched, attached } = { fired: [], searched: [], attached: [] };
  for (const { memories, queries } of stores) {
    const ganglion = new Ganglion(config);
    await ganglion.load(memories);
    await ganglion.embed();
    for (const query of [...queries, ...unrelated]) {
      const { context } = await /** @type {Promise<{context: string}>} */ (ganglion.call("event.prompt", { text: query.query }));
      if (query.gold.length === 0) {
        fired.push(context ? 1 : 0);
        continue;
      }
      attached.push(
        recallOf(
          query,
          [...context.matchAll(/^- \[\S+ (\S+)\]/gm)].map(([, id]) => id),
        ),
      );
      searched.push(recallOf(query, await ganglion.search(query.query, injectedHits)));
    }
    await ganglion.close();
  }
  console.log(
    `${name}: fires on ${(100 * mean(fired)).toFixed(1)}% of ${fired.length} unrelated messages; on ${attached.length} related ones, ` +
      `recall is ${mean(attached).toFixed(2)} attached and ${mean(searched).toFixed(2)} in a search's top ${injectedHits}`,
  );
}
