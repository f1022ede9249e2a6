// Works out who is asking. OpenClaw tells that in pieces, at different hooks; what is unknown counts as a stranger in a group.
import { RecentMessages, wordsOf } from "./inbound.js";

/**
 * @typedef {import("./types.js").Caller} Caller
 * @typedef {object} Origin What a hook's or a tool's context says.
 * @property {string} [runId]
 * @property {string} [agentId]
 * @property {string} [sessionKey]
 * @property {string} [workspaceDir]
 * @property {string} [trigger]
 * @property {string} [channel]
 * @property {string} [accountId]
 * @property {string} [senderId]
 * @property {string} [chatId]
 * @property {{kind?: string}} [inputProvenance]
 * @typedef {import("./inbound.js").InboundMessage} InboundMessage
 * @typedef {object} Evidence
 * @property {boolean} [owner]
 * @property {string} [chatType]
 * @property {import("./people.js").Identity} [identity]
 * @property {boolean} [internal]
 * @property {InboundMessage} [inbound] The run's message, where the channel named the run.
 * @property {import("./inbound.js").Words} [words]
 * @property {boolean} [heard]
 * @property {boolean} [missed] The host gave no answer on its message.
 * @property {boolean} [private] Its message holds words that must not be kept.
 * @property {string} [agent]
 */

const remembered = 2_000;
const backgroundSession = /^agent:[^:]+:(subagent|cron|hook|acp|ganglion|internal-session-effects)(:|$)/;
const groupSession = /:(group|channel):/;
const incognitoSession = /^agent:[^:]+:[^:]+:incognito-/i;
/** OpenClaw's own clients. Their sender ids name a kind of client, not a person. */
const ownChannel = "webchat";

/**
 * @template T
 * @param {Map<string, T>} map
 * @param {string} key
 * @param {T} value
 */
function remember(map, key, value) {
  map.delete(key);
  map.set(key, value);
  if (map.size > remembered) map.delete(map.keys().next().value ?? "");
  return value;
}

/** @param {Origin} origin */
function senderKey({ sessionKey, channel, senderId, chatId }) {
  return JSON.stringify([sessionKey, channel, senderId ?? chatId]);
}

export class Callers {
  /** Outside the Gateway, only someone at the owner's terminal can start a turn. */
  inGateway = false;
  /** @type {Map<string, Evidence>} */
  #byRun = new Map();
  /** @type {Map<string, RecentMessages>} */
  #bySender = new Map();
  /** The turn that each session is running. @type {Map<string, Origin>} */
  #active = new Map();

  /** The sessions of jobs that report to the owner alone. @type {Map<string, boolean>} */
  #forOwner = new Map();

  /** @param {string} sessionKey */
  markForOwner(sessionKey) {
    remember(this.#forOwner, sessionKey, true);
  }

  /** @param {{sessionKey?: string}} context */
  isForOwner({ sessionKey = "" }) {
    return this.#forOwner.has(sessionKey);
  }

  /**
   * What is known of a run. The caller may add to it.
   * @param {string | undefined} runId
   * @returns {Evidence}
   */
  run(runId) {
    if (!runId) return {};
    return this.#byRun.get(runId) ?? remember(this.#byRun, runId, {});
  }

  /**
   * Records a message that came in through a channel.
   * @param {Origin} origin
   * @param {InboundMessage} inbound
   */
  receive(origin, inbound) {
    Object.assign(this.run(origin.runId), { owner: inbound.owner, chatType: inbound.chatType, identity: inbound.identity, inbound });
    if (origin.channel === ownChannel || !origin.senderId) return;
    const key = senderKey(origin);
    const recent = this.#bySender.get(key) ?? new RecentMessages();
    recent.add({ ...inbound });
    remember(this.#bySender, key, recent);
  }

  /**
   * Ties a turn to the message that it answers, once, and gives that message's words.
   * @param {Origin} origin
   * @param {string} prompt
   */
  open(origin, prompt) {
    const run = this.run(origin.runId);
    if (run.words) return run.words;
    const taken = this.#bySender.get(senderKey(origin))?.take(origin.chatId, prompt);
    if (taken?.chatType) run.chatType ??= taken.chatType;
    run.words = wordsOf(prompt, run.inbound ?? taken);
    return run.words;
  }

  /** @param {Origin} origin */
  begin({ runId, agentId, sessionKey, workspaceDir, trigger, channel, accountId, senderId, chatId, inputProvenance }) {
    if (!sessionKey) return;
    const origin = { runId, agentId, sessionKey, workspaceDir, trigger, channel, accountId, senderId, chatId, inputProvenance };
    remember(this.#active, sessionKey, origin);
  }

  /** @param {Origin} origin */
  end({ sessionKey = "", runId }) {
    Object.assign(this.run(runId), { words: undefined, inbound: undefined });
    if (this.#active.get(sessionKey)?.runId === runId) this.#active.delete(sessionKey);
  }

  /**
   * The caller of a turn. Its `owner` is undefined while that is not known.
   * @param {Origin} origin
   * @param {Evidence} [given]
   * @returns {Caller}
   */
  ofTurn(origin, given) {
    const { sessionKey = "", channel } = origin;
    const evidence = { ...this.#bySender.get(senderKey(origin))?.about(origin.chatId), ...this.run(origin.runId), ...given };
    const senderId = origin.senderId ?? evidence.identity?.sender;
    const where = {
      agent: origin.agentId,
      session: sessionKey,
      run: origin.runId,
      workspace: origin.workspaceDir,
      incognito: incognitoSession.test(sessionKey),
    };
    const fromPerson =
      origin.trigger === "user" && !evidence.internal && (origin.inputProvenance?.kind ?? "external_user") === "external_user";
    // Not the owner: a job's or a subagent's answer may be delivered anywhere.
    if (!fromPerson || backgroundSession.test(sessionKey)) return { ...where, audience: "background", owner: false };
    // `openclaw agent` has no sender, and takes on the channel that its session last used.
    const ownClient = !senderId || channel === ownChannel;
    const direct = !groupSession.test(sessionKey) && (evidence.chatType ? evidence.chatType === "direct" : ownClient);
    return {
      ...where,
      via: "chat",
      owner: evidence.owner ?? (this.inGateway || senderId ? undefined : true),
      audience: direct ? "direct" : "group",
      channel,
      account: origin.accountId,
      ...evidence.identity,
      sender: senderId,
      chat: origin.chatId,
    };
  }

  /**
   * The caller of a tool hook or a memory search, which name only their session.
   * @param {{agentId?: string, sessionKey?: string, runId?: string}} context
   * @returns {Caller}
   */
  ofSession({ agentId, sessionKey = "", runId }) {
    const turn = this.#active.get(sessionKey);
    if (turn && (!runId || turn.runId === runId)) return this.ofTurn(turn);
    return { agent: agentId, session: sessionKey, audience: "group", owner: false };
  }

  /**
   * The caller of one of our tools, which may run outside any turn, as through /tools/invoke.
   * @param {import("./types.js").ToolContext} context
   * @returns {Caller}
   */
  ofTool(context) {
    const { agentId, sessionKey = "", workspaceDir, requesterSenderId: senderId } = context;
    const turn = this.#active.get(sessionKey);
    const origin =
      turn && turn.senderId === senderId
        ? turn
        : {
            agentId,
            sessionKey,
            workspaceDir,
            senderId,
            trigger: "user",
            channel: context.messageChannel,
            accountId: context.agentAccountId,
            chatId: context.nativeChannelId,
          };
    return this.ofTurn(origin, { owner: context.senderIsOwner === true });
  }
}
