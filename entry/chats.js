// Sends a message with no model call: to the chat that asked for it, or else to the owner's direct chat.
import { liveConfig } from "./config.js";

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {import("./types.js").Caller} Caller
 * @typedef {{channel: string, to: string, accountId?: string}} Address
 */

/**
 * The caller's chat. For the owner in private, it is else the first owner in the config whose channel is known.
 * @param {Api["config"]} config
 * @param {Caller} caller
 * @returns {Address | undefined}
 */
function addressOf(config, { channel, account, sender, chat, owner, audience }) {
  const channels = Object.entries(config.channels ?? {})
    .filter(([name, section]) => name !== "defaults" && section?.enabled !== false)
    .map(([name]) => name);
  /** Discord and Slack read a bare id as a channel's. @type {(name: string, id: string) => string} */
  const direct = (name, id) => (["discord", "slack"].includes(name) && !id.includes(":") ? `user:${id}` : id);
  const inGroup = audience === "group";
  if (channel && sender && channels.includes(channel) && (chat || !inGroup)) {
    return { channel, to: chat && chat !== sender ? chat : direct(channel, sender), accountId: account };
  }
  if (!owner || inGroup) return undefined;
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
 * @returns {Promise<boolean>} Whether there is a chat.
 */
export async function send(api, { caller, input }) {
  const cfg = liveConfig(api);
  const address = addressOf(cfg, caller);
  if (!address) return false;
  const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
  const result = await sendDurableMessageBatch({ cfg, ...address, payloads: [{ text: input.text }] });
  if (result.status === "failed") throw result.error;
  return true;
}

/**
 * @param {Api} api
 * @param {{caller: Caller}} request
 */
export async function channelOf(api, { caller }) {
  return addressOf(liveConfig(api), caller)?.channel ?? "";
}

const messagingTools = ["message", "sessions_send", "sessions_spawn", "cron", "automations"];

/**
 * Whether a tool call could pass words to anyone but the owner.
 * @param {Api} api
 * @param {string} tool
 * @param {Record<string, unknown>} params
 */
export function reachesOthers(api, tool, params) {
  if (!messagingTools.includes(tool) || ["read", "search", "list", "status"].includes(String(params.action))) return false;
  const lastPart = (/** @type {unknown} */ id) => String(id).split(":").at(-1);
  const owners = (liveConfig(api).commands?.ownerAllowFrom ?? []).map(lastPart);
  const targets = [params.target, params.to, params.channelId, params.targets].flat().filter(Boolean);
  return tool !== "message" || targets.length === 0 || !targets.every((target) => owners.includes(lastPart(target)));
}
