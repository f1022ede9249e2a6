// The packaged product, reached as OpenClaw reaches it: Node, the host, a plugin, and back.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { findBinary } from "../entry/binary.js";
import { Host } from "../entry/host.js";
import { scratch } from "./data.js";

/** @typedef {{root: string, binary: string}} Build */

/**
 * @param {string} folder What `scripts/package --host --out` wrote.
 * @returns {Promise<Build>}
 */
export async function buildIn(folder) {
  const root = path.join(folder, "skill/ganglion/plugin");
  const { file } = await findBinary(root, scratch);
  return { root, binary: file };
}

export const thisBuild = await buildIn(scratch);

/**
 * @param {((prompt: string) => string) | undefined} model
 * @returns {import("../entry/rpc.js").Server}
 */
function openclaw(model) {
  return async (method, params) => {
    if (method === "exec_policy") return {};
    if (method !== "complete" || !model) throw new Error("no model here");
    const { input } = /** @type {{input: {system: string, prompt: string}}} */ (params);
    return { text: model(`${input.system}\n\n${input.prompt}`) };
  };
}

export class Ganglion {
  stateDir = fs.mkdtempSync(path.join(scratch, "ganglion-"));
  #config;
  #build;
  #model;
  #host;

  /**
   * @param {{host?: {embeddings?: object}} & Record<string, unknown>} config Ganglion's section of OpenClaw's config.
   * @param {Build} [build]
   * @param {(prompt: string) => string} [model]
   */
  constructor(config = {}, build = thisBuild, model = undefined) {
    this.#model = model;
    this.#config = config;
    this.#build = build;
    this.#host = this.#newHost();
  }

  #newHost() {
    const start = { openclaw: { plugins: { entries: { ganglion: { config: this.#config } } } } };
    return new Host({ root: this.#build.root, stateDir: this.stateDir, logger: console, start, serve: openclaw(this.#model) });
  }

  async restart() {
    await this.#host.stop();
    this.#host = this.#newHost();
  }

  /** Waits until every text has its vector, if the config names an endpoint. */
  async embed() {
    if (!this.#config.host?.embeddings) return;
    const { coverage } = await /** @type {Promise<{coverage: {error?: {message: string}}[]}>} */ (this.call("embed", {}));
    for (const { error } of coverage) if (error) throw new Error(error.message);
  }

  /**
   * @template T
   * @param {string} op
   * @param {object} input
   * @returns {Promise<T>}
   */
  async call(op, input) {
    const response = await this.#host.request("call", { op, input, caller: { owner: true, audience: "direct", via: "chat", session: "agent:main:main" } });
    return /** @type {{data: T}} */ (response).data;
  }

  /** @param {import("./data.js").Memory[]} memories */
  async load(memories) {
    const file = path.join(this.stateDir, "import.jsonl");
    fs.writeFileSync(file, memories.map((memory) => JSON.stringify(memory)).join("\n"));
    const started = performance.now();
    const { imported } = await /** @type {Promise<{imported: number}>} */ (this.call("memory.import", { file }));
    if (imported !== memories.length) console.error(`imported only ${imported} of ${memories.length}`);
    return performance.now() - started;
  }

  /**
   * @param {string} query
   * @param {number} limit
   */
  async search(query, limit) {
    const { results } = await /** @type {Promise<{results: {id: string}[]}>} */ (this.call("memory.search", { query, limit }));
    return results.map(({ id }) => id);
  }

  /** @param {string[]} args */
  cli(...args) {
    const { PATH, SLURM_CONF } = process.env;
    return execFileSync(this.#build.binary, args, { env: { PATH, SLURM_CONF, OPENCLAW_STATE_DIR: this.stateDir }, stdio: "pipe" });
  }

  /**
   * A command's JSON, whatever its exit code.
   * @param {string[]} args
   */
  json(...args) {
    try {
      return JSON.parse(this.cli(...args, "--json").toString());
    } catch (error) {
      return JSON.parse(String(/** @type {{stdout: Buffer}} */ (error).stdout));
    }
  }

  /**
   * A plugin's resident memory now and at its peak, from Linux's /proc.
   * @param {string} id
   */
  async memory(id) {
    const status = await this.#proc(id, "status");
    const [now, peak] = ["VmRSS", "VmHWM"].map((field) => (Number(status.match(`${field}:\\s*(\\d+)`)?.[1]) / 1024).toFixed(0));
    return `${now} MB resident, ${peak} MB at the peak`;
  }

  /**
   * The processor time that a plugin has used, in milliseconds, which other work on the machine changes little.
   * @param {string} id
   */
  async processorTime(id) {
    const [user, system] = (await this.#proc(id, "stat")).split(") ")[1].split(" ").slice(11, 13);
    return (Number(user) + Number(system)) * 10;
  }

  /** The plugins' processes, and last the host's. */
  async processes() {
    const { plugins } = await /** @type {Promise<{plugins: {id: string, pid: number}[]}>} */ (this.call("plugins.list", {}));
    const status = fs.readFileSync(`/proc/${plugins[0].pid}/status`, "utf8");
    return [...plugins, { id: "host", pid: Number(status.match(/PPid:\s*(\d+)/)?.[1]) }];
  }

  /**
   * @param {string} id
   * @param {string} file
   */
  async #proc(id, file) {
    const { plugins } = await /** @type {Promise<{plugins: {id: string, pid: number}[]}>} */ (this.call("plugins.list", {}));
    return fs.readFileSync(`/proc/${plugins.find((plugin) => plugin.id === id)?.pid}/${file}`, "utf8");
  }

  close() {
    return this.#host.stop();
  }
}
