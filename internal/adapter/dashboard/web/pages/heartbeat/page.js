// The jobs, their runs over time, and the proposals that wait for an answer.
import { act, read } from "../api.js";
import { legend } from "../charts/frame.js";
import { timeline } from "../charts/timeline.js";
import { count, duration, some, t, when } from "../text.js";
import { action } from "../ui/action.js";
import { openSheet } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { code, receipt } from "../ui/evidence.js";
import { badgeOf, card, empty, list, meta, prose, row, tiles, warnings } from "../ui/parts.js";
import { region } from "../ui/region.js";

/** @typedef {import("../types.js").Ran} Ran */

const chartedRuns = 300;
const listedRuns = 50;

/** @returns {import("../ui/parts.js").Labels} */
const outcomes = () => ({
  done: [t("Done", "已完成"), "good"],
  partial: [t("Partly done", "部分完成"), "warn"],
  unverified: [t("Unverified", "未经验证"), "warn"],
  skipped: [t("Skipped", "已跳过"), ""],
  deferred: [t("Put off", "已推迟"), ""],
  not_done: [t("Not done", "未完成"), "bad"],
  failed: [t("Failed", "失败"), "bad"],
  blocked: [t("Blocked", "受阻"), "bad"],
});

export function heartbeatPage() {
  return region(
    () => Promise.all([read("heartbeat.status"), read("heartbeat.history", { limit: chartedRuns }), read("heartbeat.proposals")]),
    ([status, { ran }, { proposals, more }], refresh) => [
      warnings(status.problems),
      tiles([
        {
          label: t("Model calls avoided", "省去的模型调用"),
          value: count(status.polls_ended),
          note: t("idle polls, last 7 days", "近 7 天的空闲轮询"),
        },
        {
          label: t("Model calls today", "今日模型调用"),
          value: count(status.model_calls_today),
          note: t(`of ${count(status.daily_model_calls)} allowed`, `上限 ${count(status.daily_model_calls)} 次`),
        },
        {
          label: t("Active jobs", "启用的任务"),
          value: count(status.jobs.filter(({ state }) => state === "active").length),
          note: t(`of ${count(status.jobs.length)}`, `共 ${count(status.jobs.length)} 个`),
        },
        { label: t("Proposals", "建议"), value: count(status.open_proposals), note: t("waiting for you", "等你处理") },
      ]),
      card(t("Timeline", "时间线"), ran.length > 0 ? chartOf(ran) : noRuns()),
      card(t("The last 7 days", "近 7 天"), weekOf(status.week, status.week_before)),
      proposals.length > 0 &&
        card(
          t("Proposals", "建议"),
          list(proposals.map((one) => proposal(one, refresh))),
          more ? h("p", { class: "muted small" }, t(`And ${count(more)} older.`, `另有 ${count(more)} 条较早的建议。`)) : "",
        ),
      h(
        "div",
        { class: "columns" },
        card(t("Jobs", "任务"), list(status.jobs.map(jobRow))),
        ran.length > 0 && card(t("Latest runs", "最近的运行"), list(ran.slice(-Math.max(6, status.jobs.length)).reverse().map(runRow))),
      ),
    ],
    () => 10_000,
  ).node;
}

export function noRuns() {
  return empty(
    "heartbeat",
    t("No job has run yet", "还没有运行过任务"),
    t(
      "Jobs run while the Gateway is up, or on `ganglion heartbeat tick`.",
      "Gateway 运行时会自动执行任务，也可以运行 `ganglion heartbeat tick`。",
    ),
  );
}

/**
 * @param {import("../types.js").Figures} week
 * @param {import("../types.js").Figures} before
 */
function weekOf(week, before) {
  /** @type {(label: string, key: "turns" | "commands" | "failed_commands" | "corrections") => Parameters<typeof tiles>[0][0]} */
  const tile = (label, key) => ({
    label,
    value: count(week[key]),
    note: t(`${count(before[key])} the week before`, `前一周 ${count(before[key])}`),
  });
  const tools = Object.entries(week.tools ?? {}).sort((a, b) => b[1] - a[1]);
  const mostUsed = tools.slice(0, 5).map(([tool, calls]) => `${tool} ×${count(calls)}`);
  return [
    tiles([
      tile(t("Turns", "对话"), "turns"),
      tile(t("Commands", "命令"), "commands"),
      tile(t("Failed commands", "失败的命令"), "failed_commands"),
      tile(t("Corrections", "纠正"), "corrections"),
    ]),
    tools.length > 0 && h("p", { class: "muted small" }, t("Tools most used: ", "最常用的工具：") + mostUsed.join(", ")),
  ];
}

/** @param {Ran[]} runs */
function chartOf(runs) {
  return [
    timeline(runs, outcomes(), openRun),
    legend([
      ["good", t("Done", "已完成")],
      ["warn", t("Unverified or partly done", "未经验证或部分完成")],
      ["bad", t("Not done", "未完成")],
      ["idle", t("Skipped or put off", "跳过或推迟")],
    ]),
  ];
}

/**
 * @param {import("../types.js").Proposal} given
 * @param {() => Promise<void>} refresh
 */
function proposal({ id, title, evidence, source, script, time }, refresh) {
  /** @param {"heartbeat.accept" | "heartbeat.dismiss"} op */
  const answer = (op) => async () => {
    const { message } = await act(op, { id });
    await refresh();
    return message;
  };
  return h(
    "li",
    { class: "row wrap" },
    h(
      "div",
      { class: "grow" },
      h("span", {}, prose(title)),
      evidence && h("span", { class: "muted small" }, prose(evidence)),
      script && code(script),
      meta(when(time), source),
    ),
    h(
      "div",
      { class: "actions" },
      action(t("Accept", "接受"), answer("heartbeat.accept"), "good"),
      action(t("Dismiss", "忽略"), answer("heartbeat.dismiss")),
    ),
  );
}

/** @param {import("../types.js").Job} job */
function jobRow({ name, schedule, state, reason, next_run: next, runs, success_rate: rate }) {
  /** @type {import("../ui/parts.js").Labels} */
  const states = {
    off: [t("Off", "已关闭"), ""],
    paused: [t("Paused", "已暂停"), "warn"],
    blocked: [t("Blocked", "受阻"), "bad"],
    backing_off: [t("Backing off", "正在退避"), "bad"],
  };
  const open = () => {
    const history = region(
      () => read("heartbeat.history", { job: name, limit: listedRuns }),
      ({ ran }) =>
        ran.length > 0 ? list(ran.toReversed().map(runRow)) : h("p", { class: "muted" }, t("It has not run yet.", "还没有运行过。")),
    );
    openSheet(name, reason && h("p", { class: "banner warn" }, prose(reason)), history.node);
  };
  return row(
    `job ${name}`,
    open,
    h("span", { class: "grow" }, name, meta(schedule, next && t(`Next ${when(next)}`, `下次 ${when(next)}`))),
    state !== "active" && badgeOf(states, state),
    rate !== null &&
      h("span", { class: "figure" }, `${Math.floor(100 * rate)}%`, h("small", {}, t(`of ${some(runs, "run")}`, `共 ${count(runs)} 次`))),
  );
}

/** @param {Ran} ran */
export function runRow(ran) {
  return row(
    `ran ${ran.job} ${ran.time}`,
    () => openRun(ran),
    h("span", { class: "grow" }, ran.job, meta(when(ran.time), duration(ran.receipt.duration_ms))),
    badgeOf(outcomes(), ran.status),
  );
}

/** @param {Ran} ran */
function openRun(ran) {
  openSheet(
    ran.job,
    meta(badgeOf(outcomes(), ran.status), when(ran.time)),
    ran.reason && h("p", {}, prose(ran.reason)),
    receipt(t("Receipt", "凭据"), ran.receipt),
    receipt(t("Check", "检查"), ran.check),
  );
}
