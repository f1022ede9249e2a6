// Registers the agent's tools, and our part of OpenClaw's own memory search.
import { readFileSync } from "node:fs";
import { takeApproval } from "./approvals.js";
import { relay } from "./hooks.js";

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {import("./shared.js").Shared} Shared
 * @typedef {{name: string, plugin?: string, description: string, parameters: object}} Definition
 * @typedef {{id: string, text: string, score: number, time: string}} Passage
 */

const corpus = "ganglion";

/**
 * @param {Api} api
 * @param {Shared} shared
 */
export function registerTools(api, shared) {
  /** @type {Definition[]} */
  const definitions = JSON.parse(readFileSync(new URL("./tools.json", import.meta.url), "utf8"));
  const config = /** @type {Record<string, {enabled?: boolean} | undefined>} */ (api.pluginConfig ?? {});
  const outside = Object.values(/** @type {Record<string, {enabled?: boolean}>} */ (api.pluginConfig?.external ?? {}));
  for (const { plugin, name, description, parameters } of definitions) {
    const sections = plugin ? [config[plugin]] : outside;
    if (!sections.some((section) => section?.enabled !== false)) continue;
    api.registerTool(
      (context) => ({
        name,
        label: name,
        description,
        parameters,
        catalogMode: "direct-only", // Otherwise the model has to find it with tool_search first.
        async execute(id, args, signal) {
          const caller = { ...shared.callers.ofTool(context), approved: takeApproval(shared, id, args) };
          // A job reads what strangers wrote, so of the owner's rights it gets this one alone.
          const isSearch = name === "ganglion_memory" && /** @type {{action?: string}} */ (args).action === "search";
          if (isSearch && shared.callers.isForOwner(context)) caller.owner = true;
          const text = await shared.host.request("tool", { tool: name, caller, arguments: args }, signal);
          return { content: [{ type: "text", text: String(text) }], details: {} };
        },
      }),
      { name },
    );
  }
}

/**
 * @param {Api} api
 * @param {Shared} shared
 */
export function registerMemorySearch(api, shared) {
  /**
   * @param {{agentId?: string, agentSessionKey?: string}} where
   * @param {{query?: string, id?: string, limit?: number}} lookup
   */
  async function find({ agentId, agentSessionKey: sessionKey }, lookup) {
    const found = await relay(api, shared, "search", { ...shared.callers.ofSession({ agentId, sessionKey }), via: "tool" }, lookup);
    return /** @type {{passages: Passage[]} | undefined} */ (found)?.passages ?? [];
  }
  const prefix = `${corpus}:`;
  api.registerMemoryCorpusSupplement({
    async search(params) {
      const passages = await find(params, { query: params.query, limit: params.maxResults ?? 10 });
      return passages.map(({ id, text, score, time }) => ({ corpus, id, path: prefix + id, snippet: text, score, updatedAt: time }));
    },
    async get(params) {
      if (!params.lookup.startsWith(prefix)) return null;
      const [passage] = await find(params, { id: params.lookup.slice(prefix.length) });
      return passage
        ? { corpus, id: passage.id, path: params.lookup, content: passage.text, fromLine: 1, lineCount: passage.text.split("\n").length }
        : null;
    },
  });
}
