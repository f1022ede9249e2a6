// Who a channel's message is from, beyond the id that OpenClaw's hooks give.

/**
 * @typedef {object} Identity
 * @property {string} [sender] Set where the hooks will have none.
 * @property {string} [name]
 * @property {string} [chat_name]
 * @property {string} [joined]
 * @typedef {import("./types.js").Api["config"]} Config
 */

/**
 * @param {import("openclaw/plugin-sdk/reply-runtime").MsgContext} message
 * @param {Config} config
 * @returns {Identity}
 */
export function identityOf(message, config) {
  const { Provider: channel = "", SenderId, ChatType, From } = message;
  // WeChat names no sender. Its chats are all direct, and go by the person.
  const sender = SenderId || ChatType !== "direct" || channel === "webchat" ? undefined : From;
  const id = SenderId ?? sender;
  return {
    sender,
    name: message.SenderName === id ? undefined : message.SenderName,
    chat_name: message.GroupSubject,
    joined: id && joinedTo(channel, id, config),
  };
}

/**
 * Go's Caller.Joined. As in OpenClaw, case does not count, and an id with no channel holds on all.
 * @param {string} channel
 * @param {string} id
 * @param {Config} config
 */
export function joinedTo(channel, id, config) {
  const folded = (/** @type {unknown} */ entry) => String(entry).trim().toLowerCase();
  const mine = [`${channel}:${id}`, id].map(folded);
  const link = Object.values(config.session?.identityLinks ?? {}).find((entries) => entries.some((entry) => mine.includes(folded(entry))));
  if (!link) return undefined;
  const owners = (config.commands?.ownerAllowFrom ?? []).map(folded);
  const hasOwner = link.map(folded).some((entry) => owners.includes(entry) || owners.includes(entry.slice(entry.indexOf(":") + 1)));
  const addresses = link.map((entry) => (entry.includes(":") ? entry.trim().replace(/^[^:]+/, folded) : `:${entry.trim()}`));
  return [...(hasOwner ? ["owner"] : []), ...addresses].join(" ");
}
