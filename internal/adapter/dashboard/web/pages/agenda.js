// The next 30 days, and the reminders that are set.
import { act, read } from "../api.js";
import { linkTo } from "../route.js";
import { dayName, isOverdue, t, zoneOf } from "../text.js";
import { action, opener } from "../ui/action.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { part } from "../ui/evidence.js";
import { badge, card, empty, field, list, meta, warnings } from "../ui/parts.js";
import { region } from "../ui/region.js";
import { openSheet } from "../ui/sheet.js";

/** @typedef {import("../types.js").Entry} Entry */
/** @typedef {import("../types.js").Reminder} Reminder */

export function agendaPage() {
  return region(
    () => Promise.all([read("heartbeat.agenda"), read("heartbeat.reminders")]),
    ([{ entries, problems = [] }, { reminders, warning }]) => [
      warnings(warning ? [warning, ...problems] : problems),
      h(
        "div",
        { class: "columns" },
        card(t("The next 30 days", "未来 30 天"), entries.length > 0 ? byDay(entries) : nothingComing()),
        card(t("Reminders", "提醒"), reminders.length > 0 ? list(reminders.map(reminderRow)) : noReminders()),
      ),
    ],
  ).node;
}

function nothingComing() {
  return empty(
    "agenda",
    t("Nothing is coming up", "近期没有安排"),
    t("Reminders, birthdays, memories with a date and open tasks show here.", "提醒、生日、带日期的记忆和未完成的任务会显示在这里。"),
  );
}

function noReminders() {
  return empty(
    "bell",
    t("No reminder is set", "目前没有提醒"),
    t("Tell your agent “Remind me to call Mum on Sunday at 10”.", "对智能体说“十分钟后提醒我关火”试试。"),
  );
}

/** @param {Entry[]} entries */
function byDay(entries) {
  return [...new Set(entries.map(({ day }) => day))].map((day) =>
    part(day ? dayName(day) : t("Open tasks", "未完成的任务"), list(entries.filter((entry) => entry.day === day).map(entryRow))),
  );
}

/** @param {Entry} entry */
function entryRow({ kind, text, time, note }) {
  /** @type {Record<string, string>} */
  const kinds = { reminder: t("Reminder", "提醒"), memory: t("Memory", "记忆"), anniversary: t("Anniversary", "纪念日") };
  return h(
    "li",
    { class: "row top" },
    time && h("b", { class: "figure" }, time),
    h("span", { class: "grow" }, h("span", { class: "clamp" }, text), meta(note)),
    kind === "task" ? h("a", { href: linkTo("tasks", { show: "open" }) }, t("Open", "查看")) : badge(kinds[kind] ?? kind),
  );
}

/** @param {Reminder} reminder */
function reminderRow(reminder) {
  const { id, text, at, when, repeats } = reminder;
  async function cancel() {
    const agreed = await confirmed(t("Delete this reminder?", "要删除这条提醒吗？"), `${repeats ?? when}\n${text}`, t("Delete", "删除"));
    return agreed ? (await act("heartbeat.cancel", { id })).message : undefined;
  }
  return h(
    "li",
    { class: "row wrap", "data-key": id },
    h("div", { class: "grow" }, text, meta(`${when} ${zoneOf(at)}`, repeats, isOverdue(at) && badge(t("Overdue", "已逾期"), "warn"))),
    h("div", { class: "actions" }, opener(t("Move", "改时间"), () => openMove(reminder)), action(t("Delete", "删除"), cancel, "danger")),
  );
}

/** @param {Reminder} reminder */
function openMove({ id, text, when, repeats }) {
  const input = h("input", { type: "text", maxlength: 200, placeholder: t("tomorrow 9am", "明天上午9点") });
  async function move() {
    if (!input.value.trim()) return void input.focus();
    const { message } = await act("heartbeat.move", { id, at: input.value });
    sheet.close();
    return message;
  }
  const save = action(t("Save", "保存"), move, "solid");
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && save.click());
  const sheet = openSheet(
    t("Move a reminder", "修改提醒时间"),
    h("p", { class: "quote" }, text),
    meta(when, repeats),
    field(t("The new time, in your own words", "新的时间，照平时的说法写"), input),
    repeats && h("p", { class: "muted small" }, t("A date moves only the next one. A time alone moves them all.", "写日期只会改下一次；只写时间则每次都改。")),
    h("div", { class: "actions" }, save),
  );
  input.focus();
}
