// The names of a memory's attributes.
import { t, tagName } from "../../text.js";

/** @typedef {() => Record<string, string>} Names */

/** @type {Names} */
export const tiers = () => ({ hot: t("Hot", "热层"), warm: t("Warm", "温层"), cold: t("Cold", "冷层") });

/** @type {Names} */
export const types = () => ({
  semantic: t("Fact", "事实"),
  episodic: t("Event", "经历"),
  procedural: t("How-to", "方法"),
  self: t("About the agent", "自我"),
});

/** @type {Names} */
export const levels = () => ({
  P0: t("P0 Secret", "P0 机密"),
  P1: t("P1 Private", "P1 私有"),
  P2: t("P2 Groups, masked", "P2 群聊（脱敏）"),
  P3: t("P3 Groups", "P3 群聊"),
  P4: t("P4 Anyone", "P4 所有人"),
});

/** @type {Names} */
export const reaches = () => ({
  P0: t("Encrypted. Only you, and only when you ask.", "加密保存。只有你本人主动询问时才可见。"),
  P1: t("Only where it was said.", "只在说这句话的地方可见。"),
  P2: t("Also the agent's groups, with numbers, addresses and keys masked.", "智能体所在的群也可见，但号码、地址和密钥会被遮盖。"),
  P3: t("Also the agent's groups, as written.", "智能体所在的群也可见，内容原样显示。"),
  P4: t("Anyone who talks to the agent.", "任何与智能体对话的人都可见。"),
});

/** @type {Names} */
export const boosts = () => ({
  hot: t("↑ in the hot tier", "↑ 位于热层"),
  dormant: t("↓ long unused", "↓ 久未使用"),
  speaker: t("↑ said by the person named", "↑ 出自所问的人"),
  period: t("↑ from the time named", "↑ 属于所问的时间"),
  conversation: t("↑ with its conversation", "↑ 结合所在对话"),
});

/** @type {Names} */
export const changes = () => ({
  save: t("Saved", "保存"),
  repeat: t("Said again", "再次提到"),
  import: t("Imported", "导入"),
  correct: t("Corrected", "更正"),
  share: t("Privacy changed", "更改隐私级别"),
  supersede: t("Replaced", "被取代"),
  merge: t("Merged", "合并"),
  archive: t("Archived", "归档"),
  restore: t("Restored", "恢复"),
  promote: t("Promoted", "升入热层"),
  demote: t("Demoted", "移出热层"),
  dormant: t("Marked dormant", "标为休眠"),
  profile: t("Profile changed", "调整档案"),
  undo: t("Undone", "撤销"),
});

/** @type {Names} */
export const origins = () => ({
  chat: t("in chat", "在聊天中"),
  tool: t("by the agent", "由智能体"),
  exec: t("by the agent's shell", "由智能体的命令行"),
  cli: t("in a terminal", "在终端中"),
  mcp: t("through MCP", "通过 MCP"),
  dashboard: t("on this page", "在本页面"),
  background: t("by upkeep", "由后台整理"),
  auto: t("from your words", "来自你的原话"),
  learned: t("learned from talk", "从聊天中学到"),
  import: t("by an import", "来自导入"),
  sync: t("from another machine", "来自另一台机器"),
  hand: t("typed into a file", "手写在文件中"),
});

/** @param {import("../../types.js").Link} link */
export function linkName({ kind, via = "" }) {
  return (
    { supersedes: t("Replaced by this one", "已被这条取代"), superseded_by: t("Replaced this one", "取代了这条"), tag: tagName(via) }[
      kind
    ] ?? via
  );
}
