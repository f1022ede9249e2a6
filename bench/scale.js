import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readStores, spread, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";
import { BuiltIn, Fts5 } from "./rivals.js";

const size = 100_000;
const perDay = 100;
const dayMs = 86_400_000;

/**
 * Repeats a set's memories, each copy distinct, at 100 a day up to yesterday.
 * @param {import("./data.js").Memory[]} memories
 * @param {number} count
 */
export function grown(memories, count) {
  const start = Date.now() - (count / perDay + 1) * dayMs;
  return Array.from({ length: count }, (_, i) => {
    const copy = Math.floor(i / memories.length);
    const { text, speaker, session } = memories[i % memories.length];
    return {
      id: `m${i}`,
      text: `${text} (${i})`,
      speaker,
      session: `${copy}/${session}`,
      time: new Date(start + (i / perDay) * dayMs).toISOString(),
    };
  });
}

/** @param {Ganglion} ganglion */
async function saves(ganglion) {
  const texts = Array.from({ length: 300 }, (_, i) => `a new fact, number ${i}, about the garden`);
  return spread(await timeEach(texts, (text) => ganglion.call("memory.save", { text })));
}

/** @param {string} data */
export async function scale(data) {
  for (const set of ["locomo", "cmrc-zh"]) {
    const stores = readStores(path.join(data, set));
    const source = stores.flatMap((store) => store.memories);
    const memories = grown(source, size);
    const queries = stores.flatMap((store) => store.queries.map(({ query }) => query));
    console.log(`${set}, grown to ${size} memories`);

    const ganglion = new Ganglion();
    console.log(`  Ganglion: import and index ${((await ganglion.load(memories)) / 1000).toFixed(1)} s`);
    console.log(`    search: ${spread(await timeEach(queries, (query) => ganglion.search(query, 10)))}`);
    const paused = [];
    for (const query of queries.slice(0, 30)) {
      await sleep(1100);
      paused.push(...(await timeEach([query], () => ganglion.search(query, 10))));
    }
    console.log(`    search after a pause, which also checks every file for edits: ${spread(paused)}`);
    console.log(`    plugin: ${await ganglion.memory("memory-system")}`);
    console.log(`    save: ${await saves(ganglion)}`);
    await ganglion.close();
    console.log(
      `    cold CLI search: ${spread(await timeEach(queries.slice(0, 30), (query) => ganglion.cli("memory", "search", "--", query)))}`,
    );
    const small = new Ganglion();
    await small.load(grown(source, 1000));
    console.log(`    save at 1,000 memories: ${await saves(small)}`);
    await small.close();

    for (const rival of [new Fts5(), new BuiltIn(perDay)]) {
      const seconds = (await rival.load(memories)) / 1000;
      const times = await timeEach(queries.slice(0, 200), (query) => rival.search(query, 10));
      console.log(`  ${rival.constructor.name}: index ${seconds.toFixed(1)} s; search: ${spread(times)}`);
      await rival.close();
    }
  }
}
