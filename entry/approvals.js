// Puts the host's questions to the owner, through OpenClaw's approval flow.
import { liveConfig } from "./config.js";
import { deadlineMs, relay } from "./hooks.js";
import { reachesOthers } from "./chats.js";
import { messageOf } from "./rpc.js";

const ownersOnly =
  "This job has the owner's memories, so it writes to nobody else. Your reply is sent to the owner. " +
  "If the job is meant for others, say that its prompt has to name the group or the person.";

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {{title?: string, description?: string}} Question
 */

/**
 * @param {Api} api
 * @param {import("./shared.js").Shared} shared
 */
export function registerApprovals(api, shared) {
  api.on("before_tool_call", async ({ toolName, params, toolCallId }, context) => {
    if (shared.callers.isForOwner(context) && reachesOthers(api, toolName, params)) return { block: true, blockReason: ownersOnly };
    if (toolName === "exec") {
      const command = { line: String(params.command), dir: String(params.workdir ?? "") };
      const caller = shared.callers.ofSession(context);
      const question = /** @type {Question | undefined} */ (await relay(api, shared, "command", caller, command));
      if (!question?.title) return;
      return {
        requireApproval: { title: question.title, description: question.description ?? "", allowedDecisions: ["allow-once", "deny"] },
      };
    }
    if (!toolName.startsWith("ganglion_")) return;
    // A hook that throws blocks the tool. Without an approval, the host refuses what needs one.
    try {
      const request = { tool: toolName, caller: shared.callers.ofSession(context), arguments: params };
      const question = await shared.host.request("approval", request, AbortSignal.timeout(deadlineMs));
      const { title, description = "" } = /** @type {Question} */ (question);
      if (!title) return;
      /** @param {string} decision */
      const onResolution = (decision) => {
        if (decision === "allow-once" && toolCallId) shared.approved.set(toolCallId, JSON.stringify(params));
      };
      return { requireApproval: { title, description, allowedDecisions: ["allow-once", "deny"], onResolution } };
    } catch (error) {
      api.logger.warn(`ganglion: approval was skipped: ${messageOf(error)}`);
      return undefined;
    }
  });
}

/**
 * Whether the owner approved exactly this call. An approval counts once.
 * @param {import("./shared.js").Shared} shared
 * @param {string} toolCallId
 * @param {unknown} params
 */
export function takeApproval({ approved }, toolCallId, params) {
  if (approved.get(toolCallId) !== JSON.stringify(params)) return false;
  return approved.delete(toolCallId);
}

/**
 * The parts of the config that limit commands, which hold no key, and the second policy that OpenClaw keeps in its database.
 * @param {Api} api
 * @param {{caller: import("./types.js").Caller}} request
 */
export async function execPolicy(api, { caller: { agent: agentId = "main" } }) {
  const { agents, tools } = liveConfig(api);
  const own = agents?.entries?.[agentId];
  /** @param {Pick<NonNullable<Api["config"]["tools"]>, "profile" | "allow" | "alsoAllow" | "deny" | "byProvider" | "exec">} [policy] */
  const limits = ({ profile, allow, alsoAllow, deny, byProvider, exec } = {}) => ({
    profile,
    allow,
    alsoAllow,
    deny,
    byProvider,
    exec: { mode: exec?.mode, security: exec?.security, ask: exec?.ask, host: exec?.host },
  });
  const { loadExecApprovals, resolveExecApprovalsFromFile } = await import("openclaw/plugin-sdk/infra-runtime");
  const { security, ask } = resolveExecApprovalsFromFile({ file: loadExecApprovals(), agentId }).agent;
  const entries = { [agentId]: { model: own?.model, tools: limits(own?.tools), sandbox: { mode: own?.sandbox?.mode } } };
  const defaults = { model: agents?.defaults?.model, sandbox: { mode: agents?.defaults?.sandbox?.mode } };
  return {
    config: { tools: limits(tools), agents: { defaults, entries } },
    needs_approval: security !== "full" || ask === "always",
  };
}
