// A job and a run of one, as a line and in full.
import { read } from "../../api.js";
import { count, duration, isOverdue, some, t, whenThere } from "../../text.js";
import { h } from "../../ui/dom.js";
import { receipt } from "../../ui/evidence.js";
import { badge, badgeOf, empty, list, meta, prose, row } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { openSheet } from "../../ui/sheet.js";

/** @typedef {import("../../types.js").Ran} Ran */
/** @typedef {import("../../types.js").Job} Job */

const listedRuns = 50;

/** @returns {import("../../ui/parts.js").Labels} */
export const outcomes = () => ({
  done: [t("Done", "已完成"), "good"],
  partial: [t("Partly done", "部分完成"), "warn"],
  unverified: [t("Unverified", "未经验证"), "warn"],
  skipped: [t("Skipped", "已跳过"), ""],
  deferred: [t("Put off", "已推迟"), ""],
  not_done: [t("Not done", "未完成"), "bad"],
  failed: [t("Failed", "失败"), "bad"],
  blocked: [t("Blocked", "受阻"), "bad"],
});

/** The built-in jobs' names and usual schedules, in Chinese. */
const inChinese = new Map([
  ["learning", "学习"],
  ["memory", "记忆整理"],
  ["improvements", "改进建议"],
  ["research", "调研"],
  ["tasks", "推进任务"],
  ["standup", "每日简报"],
  ["weekly", "周报"],
  ["30m", "每 30 分钟"],
  ["4h", "每 4 小时"],
  ["8h", "每 8 小时"],
  ["daily 09:00", "每天 09:00"],
  ["daily 20:00", "每天 20:00"],
  ["Sunday 10:00", "每周日 10:00"],
]);

/** @param {string} name */
export function jobName(name) {
  return t(name, inChinese.get(name) ?? name);
}

/** @param {Job} job */
export function isLate({ next_run: next }) {
  return next !== null && isOverdue(next);
}

export function noRuns() {
  return empty(
    "heartbeat",
    t("No job has run yet", "还没有运行过定时作业"),
    t(
      "Jobs run while the Gateway is up, or on `ganglion heartbeat tick`.",
      "Gateway 运行时会自动执行定时作业，也可以运行 `ganglion heartbeat tick`。",
    ),
  );
}

/**
 * A run that only the model vouches for is no success.
 * @param {Job} job
 */
function record({ runs, success_rate: rate, unverified = 0 }) {
  if (rate === null) return undefined;
  const outOf = h("small", {}, t(`of ${some(runs, "run")}`, `共 ${count(runs)} 次`));
  if (unverified > 0) return h("span", { class: "figure warn" }, t(`${count(unverified)} unverified`, `${count(unverified)} 次未经验证`), outOf);
  return h("span", { class: "figure" }, `${Math.floor(100 * rate)}%`, outOf);
}

/** @param {Job} job */
export function jobRow(job) {
  const { name, schedule, state, reason, next_run: next } = job;
  /** @type {import("../../ui/parts.js").Labels} */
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
    openSheet(jobName(name), reason && h("p", { class: "banner warn" }, prose(reason)), history.node);
  };
  return row(
    `job ${name}`,
    open,
    h(
      "span",
      { class: "grow" },
      jobName(name),
      meta(
        jobName(name) !== name && name,
        t(schedule, inChinese.get(schedule) ?? schedule),
        next && (isLate(job) ? t("Was due ", "原定 ") : t("Next ", "下次 ")) + whenThere(next),
        isLate(job) && badge(t("Overdue", "已逾期"), "warn"),
        state !== "active" && badgeOf(states, state),
      ),
    ),
    record(job),
  );
}

/** @param {Ran} ran */
export function runRow(ran) {
  return row(
    `ran ${ran.job} ${ran.time}`,
    () => openRun(ran),
    h("span", { class: "grow" }, jobName(ran.job), meta(whenThere(ran.time), duration(ran.receipt.duration_ms))),
    badgeOf(outcomes(), ran.status),
  );
}

/** @param {Ran} ran */
export function openRun(ran) {
  openSheet(
    jobName(ran.job),
    meta(badgeOf(outcomes(), ran.status), whenThere(ran.time)),
    ran.reason && h("p", {}, prose(ran.reason)),
    receipt(t("Receipt", "凭据"), ran.receipt),
    receipt(t("Check", "检查"), ran.check),
  );
}
