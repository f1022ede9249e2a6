// One run: its figures, its chart and its attempts.
import { act, read } from "../../api.js";
import { metricChart } from "../../charts/metric.js";
import { count, duration, figure, some, t } from "../../text.js";
import { action, opener } from "../../ui/action.js";
import { confirmed } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { badge, badgeOf, card, list, meta, prose, tiles } from "../../ui/parts.js";
import { applyButton } from "./apply.js";
import { attemptRow, openAttempt } from "./attempt.js";
import { inFlightCard, openSteering, steeringCard } from "./steer.js";

/** @typedef {import("../../types.js").Run} Run */

/** @param {Run} run */
export function stateOf({ status, imported, holdout }) {
  if (holdout?.passed === false) return badge(t("Holdout failed", "留出检验未通过"), "bad");
  return badgeOf(
    {
      running: [t("Running", "运行中"), "good"],
      waiting: [t("Waiting for edits", "等待修改"), "warn"],
      interrupted: [t("Interrupted", "已中断"), "warn"],
      completed: [t("Completed", "已完成"), ""],
      stopped: [t("Stopped", "已停止"), ""],
      failed: [t("Failed", "失败"), "bad"],
      imported: [t("Imported", "导入的记录"), ""],
    },
    imported ? "imported" : status,
  );
}

/**
 * The change from the baseline, cut and not rounded so that no gain is overstated.
 * @param {Run} run
 */
export function gain({ baseline, best }) {
  if (!baseline || best === null || best === baseline) return "";
  return `${best > baseline ? "+" : "−"}${(Math.trunc(1000 * Math.abs((best - baseline) / baseline)) / 10).toFixed(1)}%`;
}

/** @param {import("../../types.js").Summary} run */
export function alarmOf({ wording }) {
  return wording.alarm && h("p", { class: "banner alarm bad", role: "alert" }, prose(wording.alarm.trim()));
}

/** @param {import("../../types.js").Summary} run */
export function runView(run) {
  const { id, wording } = run;
  async function stop() {
    const agreed = await confirmed(
      t("Stop this run?", "要停止这次迭代吗？"),
      t("What it has kept stays on its branch. The attempt under way is dropped.", "已保留的改动仍在它的分支上，正在进行的尝试会被丢弃。"),
      t("Stop", "停止"),
    );
    if (agreed) await act("loop.stop", { id });
  }
  const live = ["running", "waiting", "interrupted"].includes(run.status);
  const buttons = h(
    "div",
    { class: "actions" },
    action(t("Download report", "下载报告"), () => download(id)),
    live && opener(t("Steer", "引导"), () => openSteering(run)),
    live && action(t("Stop", "停止"), stop, "danger"),
    !live && applyButton(run),
  );
  const [metric, ...outlook] = wording.judging.split("\n");
  const picture = metricChart(run, 280, (iteration) => openAttempt(run, iteration));
  return [
    alarmOf(run),
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        { class: "grow" },
        h("h2", { class: "large" }, run.goal),
        meta(stateOf(run), h("span", {}, prose(wording.standing)), run.verify && h("code", {}, run.verify)),
      ),
      buttons,
    ),
    tiles([
      { label: t("Baseline", "基线"), value: figure(run.baseline), note: run.metric },
      { label: t("Best", "最佳"), value: figure(run.best), note: gain(run) },
      {
        label: t("Kept", "保留"),
        value: count(run.successes),
        note: t(`of ${some(run.iteration, "attempt")}`, `共 ${count(run.iteration)} 次尝试`),
      },
      {
        label: t("Time", "用时"),
        value: duration(run.seconds * 1000),
        note: [t(some(run.verify_runs, "verify run"), `验证 ${count(run.verify_runs)} 次`), ...spending(run)].join(" · "),
      },
    ]),
    inFlightCard(run),
    card(
      metric,
      picture,
      [...outlook, ...wording.remarks].map((remark) => h("p", { class: "muted small" }, prose(remark))),
    ),
    steeringCard(run),
    run.history.length > 0 && card(t("Attempts", "尝试"), list(run.history.toReversed().map((attempt) => attemptRow(run, attempt)))),
  ];
}

/** @param {Run} run */
function spending({ tokens, tokens_estimated: estimated, cost_usd: cost }) {
  const about = estimated ? "≈ " : "";
  const parts = tokens ? [about + t(some(tokens, "token"), `${count(tokens)} 个 token`)] : [];
  return cost === undefined ? parts : [...parts, `$${cost.toFixed(2)}`];
}

/** @param {string} id */
async function download(id) {
  const href = URL.createObjectURL(new Blob([(await read("loop.report", { id })).html], { type: "text/html" }));
  h("a", { href, download: `loop-${id}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
