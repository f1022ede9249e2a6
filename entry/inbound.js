// Inbound chat messages: what a channel says of each, and how a turn finds its own.
// Feishu and WeCom name no run, and one person's messages can overlap.

/**
 * @typedef {object} InboundMessage
 * @property {boolean} owner
 * @property {string} chatType
 * @property {import("./people.js").Identity} [identity]
 * @property {string[]} [chats] The names that its chat goes by.
 * @property {string} [prompt] What the channel made of it for the agent.
 * @property {string} [typed] The sender's words, where the channel has them apart.
 * @property {string} [quoted]
 * @property {boolean} [forwarded]
 * @property {string} [botName]
 * @typedef {{text: string, quoted?: string, forwarded?: boolean}} Words Go's turn.Turn.
 */

const keptForEachSender = 20;
const longestText = 50_000;

/**
 * @param {import("openclaw/plugin-sdk/reply-runtime").MsgContext} message
 * @param {boolean} owner
 * @param {import("./people.js").Identity} [identity]
 * @returns {InboundMessage}
 */
export function inboundMessageOf(message, owner, identity) {
  // A transcript or a description is made later, and only the prompt has it.
  const hasMedia = Boolean(message.media?.length || message.Transcript);
  return {
    owner,
    identity,
    chatType: message.ChatType ?? "unknown",
    chats: [message.NativeChannelId, message.ChatId, message.OriginatingTo, message.To].filter((name) => name !== undefined),
    prompt: (message.agentText ?? message.BodyForAgent)?.trim().slice(0, longestText),
    typed: hasMedia ? undefined : (message.rawText ?? message.commandText)?.trim().slice(0, longestText),
    quoted: (message.ReplyToBody ?? message.ReplyToQuoteText)?.slice(0, longestText),
    forwarded: Boolean(message.ForwardedFrom),
    botName: message.BotUsername,
  };
}

/**
 * Parts a turn's prompt into the sender's words and what came with them.
 * @param {string} prompt
 * @param {Partial<InboundMessage>} [inbound]
 * @returns {Words}
 */
export function wordsOf(prompt, inbound = {}) {
  const { typed, quoted, forwarded, botName } = inbound;
  // A comment that was sent with a forward stands before the mark, where the host finds it.
  if (forwarded && prompt.includes("[Forwarded from")) return { text: prompt, quoted };
  // OpenClaw may have joined several messages, or added a transcript, and then the host opens the prompt.
  const text = typed && isSourceOf(inbound, prompt) ? typed : prompt;
  const mention = `@${botName} `;
  return { text: botName && text.startsWith(mention) ? text.slice(mention.length) : text, quoted, forwarded };
}

/**
 * @param {Partial<InboundMessage>} inbound
 * @param {string} prompt
 */
function isSourceOf(inbound, prompt) {
  return inbound.prompt === prompt.trim().slice(0, longestText);
}

/** One sender's latest messages in one session. */
export class RecentMessages {
  /** @type {InboundMessage[]} */
  #latest = [];

  /** @param {InboundMessage} inbound */
  add(inbound) {
    this.#latest = [...this.#latest.slice(1 - keptForEachSender), inbound];
  }

  /**
   * Who wrote in a chat, and where. While it could be either of two chats, it is not the direct one.
   * @param {string | undefined} chatId
   */
  about(chatId) {
    return certainOf(this.#inChat(chatId));
  }

  /**
   * Gives the message that a prompt was made from, and forgets its words.
   * @param {string | undefined} chatId
   * @param {string} prompt
   * @returns {Partial<InboundMessage>}
   */
  take(chatId, prompt) {
    const fitting = this.#inChat(chatId).filter((inbound) => isSourceOf(inbound, prompt));
    const found = fitting.at(-1);
    if (!found) return {};
    const taken = { ...found, ...certainOf(fitting) };
    Object.assign(found, { prompt: undefined, typed: undefined, quoted: undefined });
    return taken;
  }

  /** @param {string | undefined} chatId */
  #inChat(chatId) {
    const named = this.#latest.filter(({ chats = [] }) => chats.some((name) => name === chatId || name.endsWith(`:${chatId}`)));
    return named.length > 0 ? named : this.#latest;
  }
}

/** @param {InboundMessage[]} candidates */
function certainOf(candidates) {
  const last = candidates.at(-1);
  if (!last) return {};
  const { chatType, identity } = candidates.findLast((one) => one.chatType !== "direct") ?? last;
  return { owner: last.owner, chatType, identity };
}
