// A memory as a line of a list.
import { count, figure, some, t, tagName, when } from "../../text.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { badge, meta, row } from "../../ui/parts.js";
import { boosts, levels, tiers, types } from "./words.js";

/** @typedef {import("../../types.js").Memory} Memory */

/**
 * @param {Memory} memory
 * @param {(memory: Memory) => void} open
 * @param {import("../../ui/dom.js").Child} [below] In place of its attributes.
 */
export function memoryRow(memory, open, below) {
  return row(
    memory.id,
    () => open(memory),
    h("span", { class: "grow" }, h("span", { class: "clamp" }, textOf(memory)), below ?? [attributes(memory), why(memory)]),
  );
}

/**
 * Its text, with the words that it shares with the query marked.
 * @param {Memory} memory
 */
export function textOf({ text, withheld, why: reasons }) {
  if (withheld) return h("span", { class: "muted withheld" }, icon("lock"), t("Hidden until you ask", "已隐藏，需手动显示"));
  const words = reasons?.words.map((word) => word.text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")) ?? [];
  if (words.length === 0) return text;
  return text
    .split(new RegExp(`((?<![a-z](?=[a-z]))(?:${words.join("|")})+)`, "i"))
    .map((piece, i) => (i % 2 ? h("mark", {}, piece) : piece));
}

/** @param {Memory} memory */
export function authorName({ by, by_name: name }) {
  if (by === "someone") return name ?? t("someone else", "别人");
  return name ? `${name} (${by})` : by;
}

/** @param {Memory} memory */
export function author(memory) {
  return [
    memory.by && badge(t(`Said by ${authorName(memory)}`, `${authorName(memory)} 说的`), "warn"),
    memory.group && t(`in ${memory.group}`, `来自群 ${memory.group}`),
  ];
}

/** @param {Memory} memory */
export function attributes(memory) {
  return meta(
    when(memory.time),
    author(memory),
    memory.shared_with && badge(t(`Shared with ${memory.shared_with}`, `已分享给 ${memory.shared_with}`)),
    memory.speaker,
    tiers()[memory.tier] ?? t("OpenClaw's file", "OpenClaw 的文件"),
    types()[memory.type],
    memory.tags.map(tagName),
    memory.privacy !== "P1" && badge(levels()[memory.privacy], memory.privacy === "P0" ? "warn" : ""),
    memory.important && badge(t("Important", "重要"), "good"),
    memory.unconfirmed && badge(t("Unconfirmed", "未经确认"), "warn"),
    memory.expired && badge(t("Past", "已过期")),
    memory.status === "dormant" && badge(t("Dormant", "休眠")),
    memory.status === "superseded" && badge(t("Replaced", "已被取代")),
  );
}

/** @param {Memory} memory */
function why({ why: reasons, score }) {
  if (!reasons) return undefined;
  const words = reasons.words.map(({ text, memories }) =>
    t(`“${text}” in ${some(memories, "memory", "memories")}`, `“${text}”见于 ${count(memories)} 条`),
  );
  const meaning = reasons.meaning ? `${t("close in meaning", "语义相近")} ${figure(reasons.meaning, 2)}` : "";
  return h(
    "span",
    { class: "why" },
    meta(
      h("b", {}, t("Score ", "得分 "), figure(score, 3)),
      words,
      meaning,
      reasons.boosts.map((boost) => boosts()[boost] ?? boost),
    ),
  );
}
