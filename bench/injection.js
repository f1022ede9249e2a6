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

/** Two sentences of other talk, which people put before a question. */
const chatter = {
  en: [
    "Sorry, it took ages to get back to this. The morning just ran away from me.",
    "That last answer was great, by the way. Everyone seemed happy with how it turned out.",
    "It has been pouring since dawn and the gutters are overflowing. What a week.",
    "Just got off a very long call that could have been two lines. Anyway, moving on.",
  ],
  zh: [
    "不好意思刚才一直没顾上回你。一上午稀里糊涂就过去了。",
    "上次那个回答挺不错的。大家看了都说可以。",
    "外面从早上就开始下雨，到处都湿漉漉的。这一周真够呛。",
    "刚刚挂了一个特别啰嗦的电话，其实两句话就能说完。算了不提了。",
  ],
};

/** @param {import("./data.js").Store} store */
function inLongMessages(store) {
  const queries = store.queries.map((query, i) => {
    const lines = /\p{Script=Han}/u.test(query.query) ? chatter.zh : chatter.en;
    return { ...query, query: `${lines[i % lines.length]} ${query.query}` };
  });
  return { ...store, queries };
}

/**
 * @param {import("./data.js").Store} store
 * @param {string} name Of the file in bench/data.
 */
function withCues(store, name) {
  const cuesOf = new Map(readLines(path.join(import.meta.dirname, "data", `${name}.cues.jsonl`)).map((line) => [line.id, line.cues]));
  return { ...store, memories: store.memories.map((memory) => ({ ...memory, cues: cuesOf.get(memory.id) })) };
}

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

/** @param {string} data */
export async function cues(data) {
  const own = ownStores();
  const sets = own.map((store, i) => ({ name: store.name, stores: [withCues(store, own[Math.min(i, 1)].name)] }));
  const prefeval = readStores(path.join(data, "prefeval"));
  prefeval[0].queries.push(...unrelatedIn(own[0]));
  for (const { name, stores } of [...sets, { name: "prefeval", stores: prefeval }]) {
    await measure(`${name}, with cues`, stores, [], {});
    await measure("  the same in a long message", stores.map(inLongMessages), [], {});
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
    const { results } = await /** @type {Promise<{results: {id: string}[]}>} */ (ganglion.call("memory.profile", {}));
    const profile = results.map(({ id }) => id);
    for (const query of [...queries, ...unrelated]) {
      const { context } = await /** @type {Promise<{context: string}>} */ (ganglion.call("event.prompt", { text: query.query }));
      const ids = [...context.matchAll(/^- \[\S+ (\S+)\]/gm)].map(([, id]) => id);
      if (query.gold.length === 0) {
        fired.push(ids.some((id) => !profile.includes(id)) ? 1 : 0);
        continue;
      }
      attached.push(recallOf(query, [...ids, ...profile]));
      searched.push(recallOf(query, await ganglion.search(query.query, injectedHits)));
    }
    await ganglion.close();
  }
  console.log(
    `${name}: fires on ${(100 * mean(fired)).toFixed(1)}% of ${fired.length} unrelated messages; on ${attached.length} related ones, ` +
      `recall is ${mean(attached).toFixed(2)} attached and ${mean(searched).toFixed(2)} in a search's top ${injectedHits}`,
  );
}
