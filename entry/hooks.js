// Relays OpenClaw's hooks to the host. Every relay has a deadline, and falls back to doing nothing.
import { answerIn } from "./answers.js";
import { inboundMessageOf } from "./inbound.js";
import { identityOf } from "./people.js";
import { messageOf } from "./rpc.js";

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {import("./types.js").Caller} Caller
 * @typedef {import("./shared.js").Shared} Shared
 * @typedef {{handled: boolean, reply: string, private?: boolean}} Verdict
 * @typedef {{role?: string, idempotencyKey?: string, provenance?: {kind?: string}, __openclaw?: {senderIsOwner?: boolean}}} WrittenMessage
 */

/** Under the 15 seconds after which OpenClaw gives up on a hook, and for some hooks on the turn. */
export const deadlineMs = 12_000;

const missedNotice =
  "The Ganglion plugin gave no answer on this message. " +
  "If it asks to remember or forget something, or to start or stop work, " +
  "say that this may not have been done, and do not say that it was.";

/**
 * @param {Api} api
 * @param {Shared} shared
 * @param {string} event
 * @param {Caller} caller
 * @param {object} input
 * @returns {Promise<unknown>} The answer, or undefined.
 */
export async function relay(api, shared, event, caller, input) {
  try {
    const response = await shared.host.request("call", { op: `event.${event}`, caller, input }, AbortSignal.timeout(deadlineMs));
    return /** @type {{data: unknown}} */ (response).data;
  } catch (error) {
    if (!shared.host.failure) api.logger.warn(`ganglion: ${event} was skipped: ${messageOf(error)}`);
    return undefined;
  }
}

/**
 * @param {Api} api
 * @param {Shared} shared
 */
export function registerHooks(api, shared) {
  watchSenders(api, shared);
  relayTurns(api, shared);
  const ended = (/** @type {{agentId?: string, sessionKey?: string}} */ context, reason = "unknown") =>
    relay(api, shared, "session_end", { agent: context.agentId, session: context.sessionKey, audience: "background" }, { reason });
  api.on("session_end", async (event, context) => {
    if (event.reason !== "shutdown" && event.reason !== "restart") await ended(context, event.reason);
  });
  api.on("before_compaction", async (_event, context) => {
    await ended(context, "compaction");
  });
}

/**
 * @param {Api} api
 * @param {Shared} shared
 */
function watchSenders(api, { callers }) {
  api.on("reply_dispatch", async ({ ctx: message, runId, sessionKey }, { cfg }) => {
    const { resolveCommandAuthorization } = await import("openclaw/plugin-sdk/command-auth-native");
    const owner = resolveCommandAuthorization({ ctx: message, cfg, commandAuthorized: message.CommandAuthorized }).senderIsOwner;
    const identity = identityOf(message, cfg);
    const origin = { runId, sessionKey, channel: message.Provider, senderId: message.SenderId ?? identity.sender };
    callers.receive(origin, inboundMessageOf(message, owner, identity));
  });
  // The only word on a turn that came through no channel, as from `openclaw agent`.
  api.on("before_message_write", (event) => {
    const { role, idempotencyKey, provenance, __openclaw: marks } = /** @type {WrittenMessage} */ (event.message);
    if (role !== "user" || !idempotencyKey?.endsWith(":user")) return;
    const run = callers.run(idempotencyKey.slice(0, -":user".length));
    if (marks?.senderIsOwner !== undefined) run.owner = marks.senderIsOwner;
    run.internal = (provenance?.kind ?? "external_user") !== "external_user";
  });
  // Lets our CLI, when the model runs it, act for the person who asked.
  api.on("resolve_exec_env", (_event, context) => ({ GANGLION_CALLER: JSON.stringify(callers.ofSession(context)) }));
}

/**
 * @param {Api} api
 * @param {Shared} shared
 */
function relayTurns(api, shared) {
  const { callers } = shared;
  let warned = false;

  api.on("before_agent_reply", async ({ cleanedBody }, context) => {
    const words = callers.open(context, cleanedBody);
    const caller = callers.ofTurn(context);
    if (caller.audience === "background" || caller.owner === undefined) return;
    const verdict = await hear(context, words);
    if (!verdict?.handled) return;
    callers.end(context);
    return { handled: true, reply: { text: verdict.reply } };
  });

  api.on("before_prompt_build", async ({ prompt }, context) => {
    callers.begin(context);
    // The words of the earlier hook stand, since this prompt can have OpenClaw's own notices before them.
    const words = callers.open(context, prompt);
    const caller = callers.ofTurn(context);
    if (caller.audience === "background") return;
    if (caller.owner === undefined) return;
    await hearLate(context);
    const attachment = /** @type {{context: string} | undefined} */ (await relay(api, shared, "prompt", caller, words));
    if (shared.host.failure && caller.owner && caller.audience === "direct" && !warned) {
      warned = true;
      return {
        prependContext: `Tell the user that the Ganglion plugin is not running, so it saves and recalls nothing: ${shared.host.failure}.`,
      };
    }
    const added = [callers.run(context.runId).missed && missedNotice, attachment?.context].filter(Boolean).join("\n");
    return added ? { prependContext: added } : undefined;
  });

  // By now OpenClaw knows the owner in every case.
  api.on("before_agent_run", async ({ senderIsOwner }, context) => {
    callers.run(context.runId).owner ??= senderIsOwner === true;
    await hearLate(context);
    return { outcome: "pass" };
  });

  api.on("agent_end", async ({ messages, success }, context) => {
    const run = callers.run(context.runId);
    const { words } = run;
    const caller = callers.ofTurn(context);
    callers.end(context);
    // Without a verdict it is not known whether the words may be kept.
    if (!words || !run.heard || run.missed) return;
    await relay(api, shared, "turn_end", caller, { ...words, answer: success ? answerIn(messages) : "", private: run.private });
  });

  /**
   * Acts on a message that could not be judged before the model took it.
   * @param {import("./callers.js").Origin} context
   */
  async function hearLate(context) {
    const { words, heard } = callers.run(context.runId);
    if (words && !heard && callers.ofTurn(context).audience !== "background") await hear(context, { ...words, late: true });
  }

  /**
   * @param {import("./callers.js").Origin} context
   * @param {import("./inbound.js").Words & {late?: boolean}} turn
   */
  async function hear(context, turn) {
    const run = callers.run(context.runId);
    run.heard = true;
    const verdict = /** @type {Verdict | undefined} */ (await relay(api, shared, "message", callers.ofTurn(context), turn));
    run.missed = verdict === undefined;
    run.private = verdict?.private;
    return verdict;
  }
}
