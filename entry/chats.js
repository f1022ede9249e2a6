// Sends a message to the owner's direct chat, with no model call.
import { liveConfig } from "./config.js";

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {import("./types.js").Caller} Caller
 * @typedef {{channel: string, to: string, accountId?: string}} Address
 */

/**
 * The chat where the owner asked, else the first owner in the config whose channel is known.
 * @param {Api["config"]} config
 * @param {Caller} caller
 * @returns {Address | undefined}
 */
function ownerAddress(config, { channel, account, sender, chat }) {
  const channels = Object.entries(config.channels ?? {})
    .filter(([name, section]) => name !== "defaults" && section?.enabled !== false)
    .map(([name]) => name);
  /** Discord and Slack read a bare id as a channel's. @type {(name: string, id: string) => string} */
  const direct = (name, id) => (["discord", "slack"].includes(name) && !id.includes(":") ? `user:${id}` : id);
  if (channel && sender && channels.includes(channel)) {
    return { channel, to: chat && chat !== sender ? chat : direct(channel, sender), accountId: account };
  }
  for (const entry of (config.commands?.ownerAllowFrom ?? []).map(String)) {
    const [prefix, ...rest] = entry.split(":");
    const onlyChannel = channels.length === 1 ? channels[0] : "";
    const name = rest.length > 0 ? prefix.toLowerCase() : onlyChannel;
    const id = rest.length > 0 ? rest.join(":") : entry;
    if (channels.includes(name) && id !== "*") return { channel: name, to: direct(name, id) };
  }
  return undefined;
}

/**
 * @param {Api} api
 * @param {{caller: Caller, input: {text: string}}} request
 * @returns {Promise<boolean>} Whether the owner has a chat.
 */
export async function sendToOwner(api, { caller, input }) {
  const cfg = liveConfig(api);
  const address = ownerAddress(cfg, caller);
  if (!address) return false;
  const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
  const result = await sendDurableMessageBatch({ cfg, ...address, payloads: [{ text: input.text }] });
  if (result.status === "failed") throw result.error;
  return true;
}
