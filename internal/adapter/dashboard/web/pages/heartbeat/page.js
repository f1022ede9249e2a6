// The jobs, their runs over time, and the proposals that wait for an answer.
import { act, read } from "../../api.js";
import { legend } from "../../charts/frame.js";
import { timeline } from "../../charts/timeline.js";
import { count, t, when } from "../../text.js";
import { action } from "../../ui/action.js";
import { h } from "../../ui/dom.js";
import { code } from "../../ui/evidence.js";
import { card, list, meta, prose, tiles, warnings } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { isLate, jobName, jobRow, noRuns, openRun, outcomes, runRow } from "./jobs.js";

/** @typedef {import("../../types.js").Ran} Ran */

const chartedRuns = 300;

export function heartbeatPage() {
  return region(
    () => Promise.all([read("heartbeat.status"), read("heartbeat.history", { limit: chartedRuns }), read("heartbeat.proposals")]),
    ([status, { ran }, { proposals, more }]) => [
      warnings(status.problems),
      status.jobs.some(isLate) && warnings([overdueNotice()]),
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
          label: t("Active jobs", "启用的定时作业"),
          value: count(status.jobs.filter(({ state }) => state === "active").length),
          note: t(`of ${count(status.jobs.length)}`, `共 ${count(status.jobs.length)} 个`),
        },
        { label: t("Proposals", "建议"), value: count(status.open_proposals), note: t("waiting for you", "等你处理") },
      ]),
      proposals.length > 0 &&
        card(
          t("Proposals", "建议"),
          list(proposals.map(proposal)),
          more ? h("p", { class: "muted small" }, t(`And ${count(more)} older.`, `另有 ${count(more)} 条较早的建议。`)) : "",
        ),
      card(t("Timeline", "时间线"), ran.length > 0 ? chartOf(ran) : noRuns()),
      card(t("The last 7 days", "近 7 天"), weekOf(status.week, status.week_before)),
      h(
        "div",
        { class: "columns" },
        card(t("Jobs", "定时作业"), list(status.jobs.map(jobRow))),
        ran.length > 0 && card(t("Latest runs", "最近的运行"), list(ran.slice(-Math.max(6, status.jobs.length)).reverse().map(runRow))),
      ),
    ],
  ).node;
}

function overdueNotice() {
  return t(
    "Some jobs are overdue. They run while the Gateway is up, or on `ganglion heartbeat tick`.",
    "有定时作业已逾期。它们在 Gateway 运行时执行，也可以运行 `ganglion heartbeat tick`。",
  );
}

/**
 * @param {import("../../types.js").Figures} week
 * @param {import("../../types.js").Figures} before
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
    timeline(runs.map((ran) => ({ ...ran, job: jobName(ran.job) })), outcomes(), openRun),
    legend([
      ["good", t("Done", "已完成")],
      ["warn", t("Unverified or partly done", "未经验证或部分完成")],
      ["bad", t("Not done", "未完成")],
      ["idle", t("Skipped or put off", "跳过或推迟")],
    ]),
  ];
}

/** @param {import("../../types.js").Proposal} given */
function proposal({ id, title, evidence, source, script, time }) {
  /** @param {"heartbeat.accept" | "heartbeat.dismiss"} op */
  const answer = (op) => async () => (await act(op, { id })).message;
  return h(
    "li",
    { class: "row wrap", "data-key": id },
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
