// Puts the slash commands in the channels' menus. Each goes on as an ordinary message, since only then is it known who will see the answer.
import { readFileSync } from "node:fs";

/** @param {import("./types.js").Api} api */
export function registerSlashCommands(api) {
  /** @type {{plugin?: string, name: string, summary: {English: string, Chinese: string}}[]} */
  const commands = JSON.parse(readFileSync(new URL("./slash.json", import.meta.url), "utf8"));
  const config = /** @type {Record<string, {enabled?: boolean, language?: string} | undefined>} */ (api.pluginConfig ?? {});
  for (const { plugin = "", name, summary } of commands) {
    if (config[plugin]?.enabled === false) continue;
    const description = config.host?.language === "zh" ? summary.Chinese : summary.English;
    api.registerCommand({ name, description, descriptionLocalizations: { "zh-CN": summary.Chinese }, acceptsArgs: true, requireAuth: false, handler: () => ({ continueAgent: true }) });
  }
}
