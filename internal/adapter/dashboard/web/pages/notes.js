// Experiments and lessons, each with its record of helping.
import { act, read } from "../api.js";
import { keepInAddress } from "../route.js";
import { clip, count, some, t, when } from "../text.js";
import { action } from "../ui/action.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { code, part } from "../ui/evidence.js";
import { badge, badgeOf, card, empty, list, meta, row, searchBox, tiles, warnings } from "../ui/parts.js";
import { region } from "../ui/region.js";
import { openSheet } from "../ui/sheet.js";

/** @typedef {import("../types.js").Note} Note */

const limit = 50;
const pollMs = 10_000;

/** @param {URLSearchParams} params */
export function notesPage(params) {
  let query = params.get("query") ?? "";
  // The search stands outside the other regions, so that their redraw does not take the box from under a typist.
  const experiments = region(
    () => read("notes.search", { query, limit }),
    ({ results }) => (results.length > 0 ? list(results.map((note) => noteRow(note))) : noExperiments(query)),
    () => (query ? 0 : pollMs),
  );
  const search = searchBox(t("Search experiments", "搜索实验"), query, (typed) => {
    query = typed;
    keepInAddress({ query });
    void experiments.refresh();
  });
  const columns = h("div", { class: "columns", hidden: true }, card(t("Latest experiments", "最近的实验"), search, experiments.node), lessonsAndRetired());
  const figures = region(
    () => read("notes.stats"),
    (stats) => {
      columns.hidden = stats.total + stats.lessons + stats.retired === 0;
      return [unreadable(stats.problems), columns.hidden ? card("", noNotes()) : tilesOf(stats)];
    },
  );
  return h("div", { class: "stack" }, figures.node, columns);
}

function lessonsAndRetired() {
  return region(
    () => Promise.all([read("notes.lessons", { limit }), read("notes.search", { query: "", retired: true, limit })]),
    ([lessons, retired]) => {
      const proven = lessons.results.toReversed().sort((a, b) => b.helped - b.failed - (a.helped - a.failed));
      const why = t("No longer offered to the agent: they kept failing, grew old, or were corrected.", "因屡次无效、年久或已被更正，不再提供给智能体。");
      return [
        proven.length > 0 && card(t("Latest lessons", "最近的教训"), list(proven.map((note) => noteRow(note, note.lesson)))),
        retired.results.length > 0 && card(t("Retired", "已停用"), h("p", { class: "muted small" }, why), list(retired.results.map((note) => noteRow(note)))),
      ];
    },
  ).node;
}

function noNotes() {
  return empty(
    "notes",
    t("No notes yet", "还没有笔记"),
    t(
      "A note is made when a command fails and a later one mends it, or by `ganglion notes log`.",
      "命令失败后又被修好时会自动记下笔记，也可以运行 `ganglion notes log`。",
    ),
  );
}

/** @param {string} query */
function noExperiments(query) {
  return h("p", { class: "muted" }, query ? t("No experiment holds that text.", "没有包含这段文字的实验。") : t("None is in use.", "没有在用的实验。"));
}

/** @param {string[]} places */
function unreadable(places) {
  const lead = t("These lines cannot be read. Make each one whole JSON object again, or delete it: ", "以下各行无法读取，请把它们补成完整的 JSON 对象或删除：");
  return places.length > 0 && warnings([lead + places.slice(0, 5).join(", ")]);
}

/** @param {import("../types.js").Results["notes.stats"]} stats */
function tilesOf({ total, success, failure, partial, lessons, retired }) {
  const share = (/** @type {number} */ number) => (total > 0 ? `${Math.round((100 * number) / total)}%` : "");
  return tiles([
    { label: t("Experiments", "实验"), value: count(total), note: t(`${count(partial)} partly worked`, `${count(partial)} 条部分成功`) },
    { label: t("Succeeded", "成功"), value: count(success), note: share(success) },
    { label: t("Failed", "失败"), value: count(failure), note: share(failure) },
    { label: t("Lessons", "教训"), value: count(lessons), note: t(`${some(retired, "note")} retired`, `已停用 ${count(retired)} 条笔记`) },
  ]);
}

/** @param {Note} note */
function attributes({ outcome, timestamp, tags, count: seen, retired }) {
  return meta(
    retired && badge(t("Retired", "已停用"), "warn"),
    outcome &&
      badgeOf(
        { success: [t("Success", "成功"), "good"], failure: [t("Failure", "失败"), "bad"], partial: [t("Partial", "部分成功"), "warn"] },
        outcome,
      ),
    when(timestamp),
    seen > 1 && t(`Seen ${count(seen)} times`, `出现 ${count(seen)} 次`),
    tags?.map((tag) => `#${tag}`),
  );
}

/** @param {Note} note */
function record({ helped, failed }) {
  const offered = helped + failed;
  if (offered === 0) return h("span", { class: "muted small" }, t("Not yet put to the test", "尚未经过检验"));
  return meta(
    h("progress", { value: helped, max: offered, "aria-hidden": "true" }),
    t(`Helped ${count(helped)} of ${some(offered, "time")}`, `用过 ${count(offered)} 次，有效 ${count(helped)} 次`),
  );
}

/** @param {Note} note */
function noteRow(note, title = note.task || note.lesson) {
  const tested = note.helped + note.failed > 0;
  const upshot = title !== note.lesson && (note.result?.fix || note.lesson);
  return row(
    note.id,
    () => openNote(note),
    h(
      "span",
      { class: "grow" },
      h("span", { class: "clamp" }, title),
      upshot && h("span", { class: "muted small" }, `→ ${clip(upshot, 70)}`),
      attributes(note),
      (tested || title === note.lesson) && record(note),
    ),
  );
}

/** @param {Note} note */
function openNote(note) {
  async function restore() {
    await act("notes.restore", { id: note.id });
    sheet.close();
    return t("It will be offered again.", "它会重新提供给智能体。");
  }
  async function forget() {
    const agreed = await confirmed(
      t("Delete this note?", "要删除这条笔记吗？"),
      t("It is deleted here and wherever it syncs.", "本机及所有同步的位置都会删除它。"),
      t("Delete", "删除"),
    );
    if (!agreed) return undefined;
    const { still_in: remote } = await act("notes.forget", { id: note.id });
    sheet.close();
    if (!remote) return t("Deleted.", "已删除。");
    return t(
      `Deleted. If it was synced, the git history of ${remote} still has it.`,
      `已删除。如果它同步过，${remote} 的 git 历史里仍然有它。`,
    );
  }
  const sheet = openSheet(
    t("Note", "笔记"),
    h("p", { class: "quote" }, note.task || note.lesson),
    attributes(note),
    note.attempt?.command && part(t("Command", "命令"), code(note.attempt.command)),
    note.result?.error && part(t("Error", "错误"), code(note.result.error)),
    note.result?.fix && part(t("Fix", "修复"), h("p", {}, note.result.fix)),
    note.task && note.lesson && part(t("Lesson", "教训"), h("p", {}, note.lesson)),
    part(t("When it was offered to the agent", "提供给智能体之后"), record(note)),
    h("div", { class: "actions" }, note.retired && action(t("Restore", "恢复"), restore, "solid"), action(t("Delete", "删除"), forget, "danger")),
  );
}
