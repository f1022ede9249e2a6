// Serves the host's two model operations with the agent's own model.
import { randomUUID } from "node:crypto";
import { liveConfig } from "./config.js";

const agentTimeoutMs = 60 * 60_000;
const completionTimeoutMs = 10 * 60_000;
const maxSources = 2_000;
const webAddress = /https?:\/\/[^\s<>"'\\)\]]{1,500}/g;
/** Looking for a tool, or saying that all is well, is no work. */
const lookUps = ["tool_search", "tool_describe", "heartbeat_respond"];

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {object} ModelRequest
 * @property {import("./types.js").Caller} caller
 * @property {{prompt: string, system?: string, max_tokens?: number, model?: string, dir?: string, tools?: string[], confine?: boolean,
 *   for_owner?: boolean}} input
 */

/**
 * @param {Api} api
 * @param {ModelRequest} request
 * @param {AbortSignal} signal
 * @param {boolean} inGateway
 */
export async function complete(api, { caller, input }, signal, inGateway) {
  // llm.complete is the default agent's. Another agent's talk must go to that agent's own provider.
  if (inGateway && Object.keys(liveConfig(api).agents?.entries ?? {}).length > 1) {
    const { prompt: message, system: extraSystemPrompt, model } = input;
    const agentId = caller.agent ?? "main";
    return api.runtime.subagent.complete({ agentId, message, extraSystemPrompt, model, timeoutMs: completionTimeoutMs, signal });
  }
  const result = await api.runtime.llm.complete({
    model: input.model,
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
 * @param {import("./callers.js").Callers} [callers]
 */
export async function runAgent(api, { caller, input }, abortSignal, callers) {
  const agentId = caller.agent ?? "main";
  const id = randomUUID();
  const config = liveConfig(api);
  const sessionKey = `agent:${agentId}:ganglion:${id}`; // callers.js knows our own runs by this.
  if (input.for_owner) callers?.markForOwner(sessionKey);
  let toolCalls = 0;
  /** @type {Set<string>} */
  const sources = new Set();
  const { payloads = [], meta } = await api.runtime.agent.runEmbeddedAgent({
    sessionId: id,
    runId: id,
    agentId,
    sessionKey,
    lane: `ganglion:${id}`, // Without its own lane, a run that a hook awaits never starts.
    config,
    workspaceDir: caller.workspace ?? api.runtime.agent.resolveAgentWorkspaceDir(config, agentId),
    cwd: input.dir,
    toolsAllow: input.tools,
    requireWorkspaceOnly: input.confine || undefined,
    sessionPersistence: "detached", // A night's attempts would otherwise fill the user's list of sessions.
    terminalReplyExpectation: "optional", // Otherwise NO_REPLY costs another request.
    onAgentToolResult({ toolName, result, isError }) {
      if (lookUps.includes(toolName)) return;
      toolCalls++;
      if (isError) return;
      for (const [url] of (JSON.stringify(result) ?? "").matchAll(webAddress)) {
        if (sources.size < maxSources) sources.add(url);
      }
    },
    prompt: input.prompt,
    timeoutMs: agentTimeoutMs,
    abortSignal,
  });
  const text = payloads.map((payload) => payload.text ?? "").join("\n");
  if (meta.error) throw new Error(meta.error.message);
  if (payloads.length > 0 && payloads.every((payload) => payload.isError)) throw new Error(text);
  return { text, tokens: meta.agentMeta?.usage?.total, cost_usd: meta.agentMeta?.costUsd, tool_calls: toolCalls, sources: [...sources] };
}
