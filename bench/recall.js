import path from "node:path";
import { mean, readStores, recallOf } from "./data.js";
import { Ganglion } from "./ganglion.js";
import { BuiltIn, Fts5 } from "./rivals.js";

const cutoffs = { locomo: 10, "memorybank-zh": 5, "cmrc-zh": 10 };

/** @param {string} data */
export async function recall(data) {
  for (const [set, limit] of Object.entries(cutoffs)) {
    const stores = readStores(path.join(data, set));
    for (const System of [Ganglion, Fts5, BuiltIn]) {
      const recalls = [];
      for (const { memories, queries } of stores) {
        const system = new System();
        await system.load(memories);
        for (const query of queries) recalls.push(recallOf(query, await system.search(query.query, limit)));
        await system.close();
      }
      console.log(`${set} R@${limit}, ${recalls.length} queries, ${System.name}: ${mean(recalls).toFixed(3)}`);
    }
  }
}
