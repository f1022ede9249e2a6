// Puts the slash commands in Telegram's menu, and answers them there, since a menu's command passes no hook.
// Elsewhere a slash command is an ordinary message.
import { readFileSync } from "node:fs";
import { relay } from "./hooks.js";
import { joinedTo } from "./people.js";

/** @typedef {import("./types.js").Api} Api */
/** @typedef {Parameters<Parameters<Api["registerCommand"]>[0]["handler"]>[0]} CommandContext */

const channel = "telegram";

/**
 * @param {Api} api
 * @param {import("./shared.js").Shared} shared
 */
export function registerSlashCommands(api, shared) {
  /** @type {{plugin: string, name: string, summary: {English: string, Chinese: string}}[]} */
  const commands = JSON.parse(readFileSync(new URL("./slash.json", import.meta.url), "utf8"));
  const config = /** @type {Record<string, {enabled?: boolean, language?: string} | undefined>} */ (api.pluginConfig ?? {});
  for (const { plugin, name, summary } of commands.filter((command) => config[command.plugin]?.enabled !== false)) {
    api.registerCommand({
      name,
      description: config.host?.language === "zh" ? summary.Chinese : summary.English,
      channels: [channel],
      acceptsArgs: true,
      requireAuth: false, // Each operation decides what a stranger may have.
      async handler(context) {
        const caller = await callerOf(context);
        const text = `/${name} ${context.args ?? ""}`;
        const verdict = /** @type {{reply: string} | undefined} */ (await relay(api, shared, "message", caller, { text }));
        return { text: verdict?.reply || `${plugin} did not answer. See \`ganglion doctor\`.` };
      },
    });
  }

  /** @param {CommandContext} context */
  async function callerOf({ config: cfg, agentId = "main", sessionKey, senderId, accountId, from, to, isAuthorizedSender }) {
    const { resolveCommandAuthorization } = await import("openclaw/plugin-sdk/command-auth-native");
    const chatType = from === `${channel}:${senderId}` ? "direct" : "group";
    const ctx = { Provider: channel, Surface: channel, SenderId: senderId, AccountId: accountId, From: from, To: to, ChatType: chatType };
    const owner = resolveCommandAuthorization({ ctx, cfg, commandAuthorized: isAuthorizedSender }).senderIsOwner;
    const workspaceDir = api.runtime.agent.resolveAgentWorkspaceDir(cfg, agentId);
    return shared.callers.ofTurn(
      { trigger: "user", agentId, sessionKey, workspaceDir, channel, accountId, senderId, chatId: to?.replace(`${channel}:`, "") },
      { owner, chatType, identity: { joined: senderId && joinedTo(channel, senderId, cfg) } },
    );
  }
}
