/** @typedef {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} Api */
/** @typedef {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginToolContext} ToolContext */
/** @typedef {Api["logger"]} Logger */

/**
 * Go's sdk.Caller.
 * @typedef {object} Caller
 * @property {string} [agent]
 * @property {boolean} [owner]
 * @property {"direct" | "group" | "background"} audience
 * @property {"chat" | "tool"} [via]
 * @property {string} [channel]
 * @property {string} [account]
 * @property {string} [sender]
 * @property {string} [chat]
 * @property {string} [name]
 * @property {string} [chat_name]
 * @property {string} [joined]
 * @property {string} [session]
 * @property {string} [run]
 * @property {boolean} [incognito]
 * @property {string} [workspace]
 */

export {};
