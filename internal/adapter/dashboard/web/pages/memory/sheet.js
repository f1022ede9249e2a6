// One memory in full, with its links, its history, and what can be done to it.
import { act, read } from "../../api.js";
import { linkTo } from "../../route.js";
import { t, when } from "../../text.js";
import { action } from "../../ui/action.js";
import { h } from "../../ui/dom.js";
import { part } from "../../ui/evidence.js";
import { badge, list, meta } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { openSheet } from "../../ui/sheet.js";
import { editor, isChangeable } from "./editor.js";
import { author, memoryRow } from "./line.js";
import { changes, linkName, origins } from "./words.js";

/** @typedef {import("../../types.js").Memory} Memory */

/** @param {Memory} memory */
export function openMemory(memory) {
  const isOurs = memory.tier !== "workspace";
  const isOpen = isOurs && memory.privacy !== "P0";
  const sheet = openSheet(
    t("Memory", "记忆"),
    editor(memory, { reopen: (result) => sheet.open && openMemory(result), close: () => sheet.close() }),
    isOpen && [wordsBehind(memory), isChangeable(memory) && !memory.unconfirmed && !memory.group && inProfile(memory), related(memory)],
    isOurs && history(memory),
    h("p", { class: "muted small" }, memory.file ?? memory.id),
  );
}

/** @param {Memory} memory */
function wordsBehind({ id }) {
  return region(
    () => read("memory.why", { id }),
    ({ results: [receipt] }) => receipt?.quote && part(t("The words behind it", "依据的原话"), h("blockquote", {}, receipt.quote)),
    () => 0,
  ).node;
}

/** @param {Memory} memory */
function inProfile({ id }) {
  return region(
    () => read("memory.profile"),
    ({ results, left_out: leftOut }) => {
      const isIn = [...results, ...leftOut].some((memory) => memory.id === id);
      const toggle = async () => void (await act("memory.profile", isIn ? { remove: id } : { add: id }));
      const label = isIn ? t("Take out of the profile", "移出档案") : t("Put in the profile", "放入档案");
      return part(t("On every turn", "每轮对话都附上"), h("div", { class: "actions" }, action(label, toggle)));
    },
    () => 0,
  ).node;
}

/** @param {Memory} memory */
function related({ id }) {
  /** @param {Memory & {links?: import("../../types.js").Link[]}} other */
  const row = (other) => memoryRow(other, openMemory, meta(author(other), other.links?.map((link) => badge(linkName(link)))));
  return region(
    () => read("memory.related", { id }),
    ({ results }) =>
      results.length > 0 &&
      part(
        t("Linked memories", "关联的记忆"),
        list(results.map(row)),
        h("a", { href: linkTo("memory", { view: "graph", id }) }, t("See them as a graph", "以关系图查看")),
      ),
    () => 0,
  ).node;
}

/** @param {import("../../types.js").History["events"][number]} event */
function eventRow(event) {
  return h(
    "li",
    {},
    meta(h("b", {}, changes()[event.action] ?? event.action), when(event.time), origins()[event.origin] ?? event.origin),
    event.secret && !event.before && h("span", { class: "muted small" }, t("The earlier text was a secret.", "之前的内容是机密。")),
    event.before && h("del", {}, event.before),
  );
}

/** @param {Memory} memory */
function history({ id }) {
  return region(
    () => read("memory.history", { id }),
    ({ events }) => events.length > 0 && part(t("History", "历史"), h("ol", { class: "events" }, events.toReversed().map(eventRow))),
    () => 0,
  ).node;
}
