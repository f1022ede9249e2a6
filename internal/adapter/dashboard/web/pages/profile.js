// What every turn is given, and what was learned from talk, each with the words behind it.
import { act, read } from "../api.js";
import { count, some, t, when } from "../text.js";
import { action } from "../ui/action.js";
import { h } from "../ui/dom.js";
import { part } from "../ui/evidence.js";
import { card, empty, list, meta } from "../ui/parts.js";
import { region } from "../ui/region.js";
import { memoryRow } from "./memory/line.js";
import { openMemory } from "./memory/sheet.js";

const listedLearned = 50;

export function profilePage() {
  const learned = region(() => read("memory.learned", { limit: listedLearned }), learnedCard);
  const profile = region(() => read("memory.profile"), profileCard);
  return h("div", { class: "columns" }, profile.node, learned.node);
}

/** @param {import("../types.js").Results["memory.profile"]} profile */
function profileCard({ results, left_out: leftOut, more = 0, characters, room }) {
  const title = t("Given on every turn", "每轮对话都会附上");
  if (results.length + leftOut.length === 0) {
    const hint = t("Allergies, standing rules and what you mark as important go here.", "过敏信息、长期要求和你标为重要的事会放在这里。");
    return card(title, empty("profile", t("The profile is empty", "档案还是空的"), hint));
  }
  /** @param {import("../types.js").Memory[]} memories */
  const rows = (memories) => list(memories.map((memory) => memoryRow(memory, openMemory, meta(when(memory.time)))));
  return card(
    title,
    meta(
      h("progress", { value: characters, max: room, "aria-hidden": "true" }),
      t(`${count(characters)} of ${count(room)} characters`, `${count(characters)} / ${count(room)} 个字符`),
    ),
    rows(results),
    leftOut.length > 0 && part(t("No room: these come up only when relevant", "放不下：只在相关时才会想起"), rows(leftOut)),
    andMore(more),
  );
}

/** @param {import("../types.js").Results["memory.learned"]} receipts */
function learnedCard({ results, more = 0, waiting = 0 }) {
  const hint = t("What you say in passing shows here, with your own words.", "你随口提到的事会连同原话一起显示在这里。");
  return card(
    t("Learned lately", "最近学到的"),
    results.length > 0 ? list(results.map(learnedRow)) : empty("memory", t("Nothing has been learned yet", "还没有学到什么"), hint),
    andMore(more),
    waiting > 0 && h("p", { class: "muted small" }, t(`Yet to be read: ${some(waiting, "message")}.`, `还有 ${count(waiting)} 条消息尚未整理。`)),
  );
}

/** @param {import("../types.js").Learned} learned */
function learnedRow({ id, text, quote, time, origin, replaced = [] }) {
  async function takeBack() {
    const { restored = [] } = await act("memory.undo", { id, save: true, was: text });
    return [t("Taken back.", "已撤回。"), ...restored.map((old) => t(`In force again: ${old.text}`, `已恢复：${old.text}`))].join("\n");
  }
  return h(
    "li",
    { class: "row wrap", "data-key": id },
    h(
      "div",
      { class: "grow" },
      h("span", {}, text),
      quote && h("blockquote", {}, quote),
      replaced.map((old) => h("span", { class: "muted small" }, t("In place of ", "取代了 "), h("del", {}, old.text))),
      meta(when(time), !quote && (origin === "learned" ? t("The words behind it are no longer kept", "依据的原话已不再保留") : t("In your own words", "你的原话"))),
    ),
    action(t("Take back", "撤回"), takeBack),
  );
}

/** @param {number} more */
function andMore(more) {
  return more > 0 && h("p", { class: "muted small" }, t(`And ${count(more)} more.`, `另有 ${count(more)} 条。`));
}
