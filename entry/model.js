// Serves the host's two model operations with the agent's own model.
import { randomUUID } from "node:crypto";

const agentTimeoutMs = 60 * 60_000;

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {object} ModelRequest
 * @property {import("./types.js").Caller} caller
 * @property {{prompt: string, system?: string, max_tokens?: number, dir?: string, tools?: string[]}} input
 * @typedef {{text: string, tokens?: number, truncated?: boolean}} ModelReply
 */

/**
 * @param {Api} api
 * @param {string} method
 * @param {unknown} params
 * @param {AbortSignal} signal
 * @returns {Promise<ModelReply>}
 */
export async function askModel(api, method, params, signal) {
  const request = /** @type {ModelRequest} */ (params);
  if (method === "complete") return complete(api, request, signal);
  if (method === "run_agent") return runAgent(api, request, signal);
  throw new Error(`unknown method ${method}`);
}

/**
 * @param {Api} api
 * @param {ModelRequest} request
 * @param {AbortSignal} signal
 */
async function complete(api, { input }, signal) {
  const result = await api.runtime.llm.complete({
    messages: [{ role: "user", content: input.prompt }],
    systemPrompt: input.system,
    maxTokens: input.max_tokens,
    purpose: "ganglion",
    signal,
  });
  if (result.stopReason === "error") throw new Error("the provider reported an error");
  return { text: result.text, tokens: result.usage.totalTokens, truncated: result.stopReason === "length" };
}

/**
 * @param {Api} api
 * @param {ModelRequest} request
 * @param {AbortSignal} abortSignal
 */
async function runAgent(api, { caller, input }, abortSignal) {
  const agentId = caller.agent ?? "main";
  const id = randomUUID();
  const { payloads = [], meta } = await api.runtime.agent.runEmbeddedAgent({
    sessionId: id,
    runId: id,
    agentId,
    sessionKey: `agent:${agentId}:ganglion:${id}`, // callers.js knows our own runs by this.
    lane: "ganglion", // Without its own lane, a run that a hook awaits never starts.
    config: api.config,
    workspaceDir: caller.workspace ?? api.runtime.agent.resolveAgentWorkspaceDir(api.config, agentId),
    cwd: input.dir,
    toolsAllow: input.tools,
    prompt: input.prompt,
    timeoutMs: agentTimeoutMs,
    abortSignal,
  });
  const text = payloads.map((payload) => payload.text ?? "").join("\n");
  if (meta.error) throw new Error(meta.error.message);
  if (payloads.length > 0 && payloads.every((payload) => payload.isError)) throw new Error(text);
  return { text, tokens: meta.agentMeta?.usage?.total };
}
