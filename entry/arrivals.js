// What a channel says of a message, and how a turn finds its own. Feishu and WeCom name no run, and one person's messages can overlap.

/**
 * @typedef {object} Arrival
 * @property {boolean} owner
 * @property {string} chatType
 * @property {string[]} [chats] The names that its chat goes by.
 * @property {string} [typed] The sender's words, where the channel has them apart.
 * @property {string} [quoted]
 * @property {boolean} [forwarded]
 * @property {string} [botName]
 * @typedef {{text: string, quoted?: string, forwarded?: boolean}} Words Go's host.Turn.
 */

const keptForEachSender = 20;
const longestText = 50_000;

/**
 * @param {import("openclaw/plugin-sdk/reply-runtime").MsgContext} message
 * @param {boolean} owner
 * @returns {Arrival}
 */
export function arrivalOf(message, owner) {
  // A transcript or a description is made later, and only the prompt has it.
  const hasMedia = Boolean(message.media?.length || message.Transcript);
  return {
    owner,
    chatType: message.ChatType ?? "unknown",
    chats: [message.NativeChannelId, message.ChatId, message.OriginatingTo, message.To].filter((name) => name !== undefined),
    typed: hasMedia ? undefined : (message.rawText ?? message.commandText)?.trim().slice(0, longestText),
    quoted: (message.ReplyToBody ?? message.ReplyToQuoteText)?.slice(0, longestText),
    forwarded: Boolean(message.ForwardedFrom),
    botName: message.BotUsername,
  };
}

/**
 * Parts a turn's prompt into the sender's words and what came with them.
 * @param {string} prompt
 * @param {Partial<Arrival>} [arrival]
 * @returns {Words}
 */
export function wordsOf(prompt, { typed, quoted, forwarded, botName } = {}) {
  // A comment that was sent with a forward stands before the mark, where the host finds it.
  if (forwarded && prompt.includes("[Forwarded from")) return { text: prompt, quoted };
  const text = typed && prompt.includes(typed) ? typed : prompt;
  const mention = `@${botName} `;
  return { text: botName && text.startsWith(mention) ? text.slice(mention.length) : text, quoted, forwarded };
}

/** One sender's latest messages in one session. */
export class Arrivals {
  /** @type {Arrival[]} */
  #latest = [];

  /** @param {Arrival} arrival */
  add(arrival) {
    this.#latest = [...this.#latest.slice(1 - keptForEachSender), arrival];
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
   * @returns {Partial<Arrival>}
   */
  take(chatId, prompt) {
    const fitting = this.#inChat(chatId).filter(({ typed }) => typed && prompt.includes(typed));
    const longest = Math.max(...fitting.map(({ typed = "" }) => typed.length));
    const best = fitting.filter(({ typed }) => typed?.length === longest);
    const found = best.at(0) ?? this.#inChat(chatId).findLast(({ typed, quoted, forwarded }) => !typed && (quoted || forwarded));
    if (!found) return {};
    const taken = { ...found, ...certainOf(best) };
    Object.assign(found, { typed: undefined, quoted: undefined, forwarded: false });
    return taken;
  }

  /** @param {string | undefined} chatId */
  #inChat(chatId) {
    const named = this.#latest.filter(({ chats = [] }) => chats.some((name) => name === chatId || name.endsWith(`:${chatId}`)));
    return named.length > 0 ? named : this.#latest;
  }
}

/** @param {Arrival[]} candidates */
function certainOf(candidates) {
  const last = candidates.at(-1);
  if (!last) return {};
  const { chatType } = candidates.find((one) => one.chatType !== "direct") ?? last;
  return { owner: last.owner, chatType };
}
