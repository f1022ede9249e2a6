// Keywords alone against keywords and meaning, on a real embeddings endpoint.
import path from "node:path";
import { mean, readStores, recallOf, spread, timeEach } from "./data.js";
import { serveEmbeddings } from "./endpoint.js";
import { Ganglion } from "./ganglion.js";
import { skillsRecall } from "./heartbeat.js";
import { injection, ownStores } from "./injection.js";
import { notesRecall } from "./notes.js";
import { relay } from "./relay.js";
import { grown } from "./scale.js";

/** The longest that Ganglion can be set to wait for a query's vector. */
const timeoutMs = 2000;

/**
 * @param {string} data
 * @param {string} endpoint
 * @param {string} model
 * @param {string[]} only The parts to run; by default all.
 */
export async function meaning(data, endpoint, model, ...only) {
  // The relay gives up first, so that no figure is printed from a search by keywords alone.
  const { url } = await relay(endpoint, 0.75 * timeoutMs, (cause) => {
    console.error(`Stopped: ${endpoint} gave no vector for a query, since ${cause}. Recall by meaning cannot be measured without it.`);
    process.exit(1);
  });
  const hybrid = configFor(url, model);
  const own = ownStores();
  /** @param {(config: Record<string, unknown>) => Promise<number>} measure */
  const both = async (measure) => `${(await measure({})).toFixed(3)} by keywords, ${(await measure(hybrid)).toFixed(3)} with meaning`;
  /** @type {(stores: import("./data.js").Store[], limit: number) => Promise<string>} */
  const memories = async (stores, limit) => `R@${limit} ${await both((config) => memoryRecall(stores, limit, config))}`;
  /** @type {Record<string, () => Promise<string | void>>} */
  const parts = {
    ...Object.fromEntries(own.map((store) => [store.name, () => memories([store], 5)])),
    locomo: () => memories(readStores(path.join(data, "locomo")), 10),
    "memorybank-zh": () => memories(readStores(path.join(data, "memorybank-zh")), 5),
    "cmrc-zh": () => memories(readStores(path.join(data, "cmrc-zh")), 10),
    skills: async () => `R@5 ${await both((config) => skillsRecall(data, config))}`,
    bugs: async () => `R@10 ${await both((config) => notesRecall(data, config))}`,
    injection: () => injection(data, hybrid),
    scale: () => scale(data, url, model),
  };
  for (const name of only.length > 0 ? only : Object.keys(parts)) {
    if (!parts[name]) throw new Error(`there is no part ${name}; there are ${Object.keys(parts).join(", ")}`);
    const line = await parts[name]();
    if (line) console.log(`${name}: ${line}`);
  }
}

/**
 * @param {string} url
 * @param {string} model
 */
const configFor = (url, model) => ({
  host: { embeddings: { base_url: url, model, timeout_ms: timeoutMs, api_key_env: "EMBEDDINGS_API_KEY" } },
});

/**
 * @param {import("./data.js").Store[]} stores
 * @param {number} limit
 * @param {Record<string, unknown>} config
 */
async function memoryRecall(stores, limit, config) {
  const recalls = [];
  for (const { memories, queries } of stores) {
    const ganglion = new Ganglion(config);
    await ganglion.load(memories);
    await ganglion.embed();
    for (const query of queries.filter(({ gold }) => gold.length > 0)) {
      recalls.push(recallOf(query, await ganglion.search(query.query, limit)));
    }
    await ganglion.close();
  }
  return mean(recalls);
}

/**
 * Serves the real model's vectors from memory, so that its time is left out. Each numbered copy of a text gets its own noise.
 * @param {string} url
 * @param {string} model
 */
function replay(url, model) {
  /** @type {Map<string, number[]>} */
  const known = new Map();
  const headers = { "content-type": "application/json", authorization: `Bearer ${process.env.EMBEDDINGS_API_KEY ?? "none"}` };
  return serveEmbeddings(async ({ input }, response) => {
    const originals = input.map((text) => text.replace(/ \(\d+\)$/, ""));
    const missing = originals.filter((text) => !known.has(text));
    if (missing.length > 0) {
      const answer = await fetch(`${url}/embeddings`, { method: "POST", headers, body: JSON.stringify({ model, input: missing }) });
      const fetched = /** @type {{data: {index: number, embedding: number[]}[]}} */ (await answer.json());
      for (const { index, embedding } of fetched.data) known.set(missing[index], embedding);
    }
    const data = originals.map((text, index) => {
      const vector = known.get(text) ?? [];
      const length = Math.hypot(...vector);
      const noise = text === input[index] ? 0 : 1 / Math.sqrt(vector.length);
      return { index, embedding: vector.map((value) => Math.round(1e4 * (value / length + noise * (Math.random() - 0.5)))) };
    });
    response.end(JSON.stringify({ data }));
  });
}

/**
 * @param {string} data
 * @param {string} url
 * @param {string} model
 */
async function scale(data, url, model) {
  const stores = readStores(path.join(data, "locomo"));
  const queries = stores.flatMap((store) => store.queries.map(({ query }) => query)).filter((_, i) => i % 3 === 0);
  const replayed = await replay(url, model);
  const ganglion = new Ganglion(configFor(replayed.url, model));
  await ganglion.load(
    grown(
      stores.flatMap((store) => store.memories),
      100_000,
    ),
  );
  const [embedding] = await timeEach([0], () => ganglion.embed());
  console.log(`100,000 memories: embedded in ${(embedding / 1000).toFixed(0)} s`);
  await ganglion.restart();
  const search = () => timeEach(queries, (query) => ganglion.search(query, 10));
  await search(); // The model sees each query here.
  const before = await ganglion.processorTime("memory-system");
  console.log(`  search, with the round trip to an endpoint that answers from memory: ${spread(await search())}`);
  const after = await ganglion.processorTime("memory-system");
  console.log(`  the plugin's processor time for each: ${((after - before) / queries.length).toFixed(1)} ms`);
  console.log(`  plugin: ${await ganglion.memory("memory-system")}`);
  const cold = [];
  for (const query of queries.slice(0, 20)) {
    await ganglion.restart();
    cold.push(...(await timeEach([query], () => ganglion.search(query, 10))));
  }
  console.log(`  a new process's first search: ${spread(cold)}`);
  await ganglion.close();
  replayed.server.close();
}
