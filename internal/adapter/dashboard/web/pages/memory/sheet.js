// One memory in full, with its links, its history, and what can be done to it.
import { act, read } from "../../api.js";
import { linkTo } from "../../route.js";
import { clip, t, when } from "../../text.js";
import { action } from "../../ui/action.js";
import { confirmed, openSheet } from "../../ui/dialog.js";
import { fill, h } from "../../ui/dom.js";
import { part } from "../../ui/evidence.js";
import { badge, button, list, meta, select } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { showLeftovers } from "./leftovers.js";
import { attributes, memoryRow, textOf } from "./line.js";
import { changes, levels, linkName, reaches } from "./words.js";

/** @typedef {import("../../types.js").Memory} Memory */

/**
 * @param {Memory} memory
 * @param {() => void} changed
 */
export function openMemory(memory, changed) {
  const isOurs = memory.tier !== "workspace";
  const changeable = isOurs && memory.status !== "superseded";
  const head = h("div", { class: "stack" });
  const sheet = openSheet(
    t("Memory", "记忆"),
    head,
    changeable && sharing(),
    isOurs && [memory.privacy !== "P0" && related(memory, changed), history(memory)],
    h("p", { class: "muted small" }, memory.file ?? memory.id),
  );
  showText();

  /** @param {Memory & import("../../types.js").Leftovers & {note?: string}} result */
  function reopen(result) {
    changed();
    openMemory(result, changed);
    showLeftovers(result);
    return result.note;
  }

  function showText() {
    const first = memory.withheld
      ? action(t("Show", "显示"), reveal, "solid")
      : changeable && action(t("Correct", "更正"), async () => edit());
    fill(
      head,
      h("p", { class: "quote" }, textOf(memory)),
      attributes(memory),
      isOurs && h("div", { class: "actions" }, first, action(t("Forget", "遗忘"), forget, "danger")),
    );
  }

  function edit() {
    const input = h("textarea", { "aria-label": t("Text", "内容"), rows: 5, maxlength: 20_000 }, memory.text);
    const save = async () => reopen(await act("memory.correct", { id: memory.id, text: input.value })) ?? t("Corrected.", "已更正。");
    fill(head, input, h("div", { class: "actions" }, action(t("Save", "保存"), save, "solid"), button(t("Cancel", "取消"), showText)));
    input.focus();
  }

  async function reveal() {
    const { versions = [] } = await act("memory.history", { id: memory.id }, true);
    openMemory(versions.find(({ id }) => id === memory.id) ?? memory, changed);
  }

  async function forget() {
    const quoted = memory.withheld ? "" : `“${clip(memory.text, 160)}”\n`;
    const agreed = await confirmed(
      t("Forget this memory?", "要遗忘这条记忆吗？"),
      quoted + t("It is erased for good. This cannot be undone.", "它将被永久删除，无法撤销。"),
      t("Forget", "遗忘"),
    );
    if (!agreed) return undefined;
    const result = await act("memory.forget", { query: memory.id });
    sheet.close();
    changed();
    showLeftovers(result);
    return result.forgotten.length === 0 ? t("It was gone already.", "这条记忆已不存在。") : t("Forgotten.", "已遗忘。");
  }

  function sharing() {
    const title = t("Who sees it", "谁可以看到");
    const reach = h("p", { class: "muted small" }, reaches()[memory.privacy]);
    const apply = action(
      t("Apply", "应用"),
      async () => reopen(await act("memory.share", { id: memory.id, privacy: level.value })) ?? reaches()[level.value],
      "solid",
    );
    const level = select(title, levels(), memory.privacy, (privacy) => {
      reach.textContent = reaches()[privacy];
      apply.hidden = privacy === memory.privacy;
    });
    apply.hidden = true;
    level.disabled = apply.disabled;
    return part(title, h("div", { class: "actions" }, level, apply), reach);
  }
}

/**
 * @param {Memory} memory
 * @param {() => void} changed
 */
function related({ id }, changed) {
  return region(
    () => read("memory.related", { id }),
    ({ results }) =>
      results.length > 0 &&
      part(
        t("Linked memories", "关联的记忆"),
        list(
          results.map((other) =>
            memoryRow(other, () => openMemory(other, changed), meta(other.links?.map((link) => badge(linkName(link))))),
          ),
        ),
        h("a", { href: linkTo("memory", { view: "graph", id }) }, t("See them as a graph", "以关系图查看")),
      ),
  ).node;
}

/** @param {import("../../types.js").History["events"][number]} event */
function eventRow(event) {
  return h(
    "li",
    {},
    meta(h("b", {}, changes()[event.action] ?? event.action), when(event.time), event.origin),
    event.before && h("del", {}, event.before),
  );
}

/** @param {Memory} memory */
function history({ id }) {
  return region(
    () => read("memory.history", { id }),
    ({ events }) => part(t("History", "历史"), h("ol", { class: "events" }, events.toReversed().map(eventRow))),
  ).node;
}
