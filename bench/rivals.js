// The two systems that Ganglion's search is measured beside.
import fs from "node:fs";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { scratch } from "./data.js";

/** @typedef {import("./data.js").Memory} Memory */

const stopWords = new Set(
  (
    "a about an and are as at be been but by can could did do does for from had has have he her him his how i if in is it its " +
    "me my of on or our s she so t that the their them there they this to was we were what when where which who why will with " +
    "would you your"
  ).split(" "),
);

/** @param {Memory} memory */
const spoken = ({ speaker, text }) => (speaker ? `${speaker}: ${text}` : text);

/**
 * Words without stop words, and for Chinese each character and each pair.
 * @param {string} text
 */
function terms(text) {
  return (text.toLowerCase().match(/\p{sc=Han}+|[^\P{L}\p{sc=Han}]+|\d+/gu) ?? []).flatMap((run) => {
    if (!/\p{sc=Han}/u.test(run)) return stopWords.has(run) ? [] : [run];
    return [...run].flatMap((character, i, all) => (all[i + 1] ? [character, character + all[i + 1]] : [character]));
  });
}

/** SQLite's own C build, in this process, with Porter stems and BM25. */
export class Fts5 {
  #database = new DatabaseSync(path.join(fs.mkdtempSync(path.join(scratch, "fts5-")), "index.db"));

  /** @param {Memory[]} memories */
  async load(memories) {
    const started = performance.now();
    this.#database.exec("CREATE VIRTUAL TABLE memory USING fts5(id UNINDEXED, terms, tokenize='porter unicode61'); BEGIN");
    const insert = this.#database.prepare("INSERT INTO memory VALUES (?, ?)");
    for (const memory of memories) insert.run(memory.id, terms(spoken(memory)).join(" "));
    this.#database.exec("INSERT INTO memory(memory) VALUES ('optimize'); COMMIT");
    return performance.now() - started;
  }

  /**
   * @param {string} query
   * @param {number} limit
   */
  async search(query, limit) {
    const match = [...new Set(terms(query))].map((term) => `"${term}"`).join(" OR ");
    if (!match) return [];
    return this.#database
      .prepare("SELECT id FROM memory WHERE memory MATCH ? ORDER BY rank LIMIT ?")
      .all(match, limit)
      .map(({ id }) => String(id));
  }

  async close() {
    this.#database.close();
  }
}

/** @param {string} file */
const fromOpenClaw = (file) => import(pathToFileURL(path.join(process.env.GANGLION_TOOLS ?? "", "node_modules/openclaw/dist", file)).href);

/**
 * @typedef {object} SearchManager
 * @property {(options: {force: boolean}) => Promise<void>} sync
 * @property {(query: string, options: {maxResults: number, minScore: number}) => Promise<{path: string}[]>} search
 * @property {() => Promise<void>} close
 */

/** OpenClaw's built-in memory search with no embedding key, in this process. */
export class BuiltIn {
  #workspace = fs.mkdtempSync(path.join(scratch, "agent"));
  /** @type {SearchManager | undefined} */
  #manager;
  /** The first memory of each file. @type {string[]} */
  #ids = [];
  #perFile;

  /** @param {number} perFile With one memory to a file, a hit names its memory. */
  constructor(perFile = 1) {
    this.#perFile = perFile;
  }

  /** @param {Memory[]} memories */
  async load(memories) {
    const runtime = await fromOpenClaw("extensions/memory-core/runtime-api.js");
    const { createPluginStateKeyedStore } = await fromOpenClaw("plugin-sdk/plugin-state-store-runtime.js");
    runtime.configureMemoryCoreDreamingState((/** @type {object} */ options) => createPluginStateKeyedStore("memory-core", options));
    fs.mkdirSync(path.join(this.#workspace, "memory"));
    for (let first = 0; first < memories.length; first += this.#perFile) {
      const file = path.join(this.#workspace, "memory", `${this.#ids.length}.md`);
      this.#ids.push(memories[first].id);
      fs.writeFileSync(
        file,
        `${memories
          .slice(first, first + this.#perFile)
          .map(spoken)
          .join("\n")}\n`,
      );
    }
    const agentId = path.basename(this.#workspace).toLowerCase();
    const cfg = { memory: { search: { provider: "none" } }, agents: { entries: { [agentId]: { workspace: this.#workspace } } } };
    const started = performance.now();
    const { manager, error } = await runtime.getMemorySearchManager({ cfg, agentId });
    if (!manager) throw new Error(error);
    this.#manager = manager;
    await manager.sync({ force: true });
    return performance.now() - started;
  }

  /**
   * @param {string} query
   * @param {number} limit
   */
  async search(query, limit) {
    const hits = (await this.#manager?.search(query, { maxResults: limit, minScore: 0 })) ?? [];
    return hits.map((hit) => this.#ids[Number(path.basename(hit.path, ".md"))]);
  }

  async close() {
    await this.#manager?.close();
  }
}
