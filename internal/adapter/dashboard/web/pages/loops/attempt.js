// One attempt: as a line, and with its diff and receipt.
import { read } from "../../api.js";
import { count, figure, some, t, when } from "../../text.js";
import { h } from "../../ui/dom.js";
import { code, diff, part, receipt } from "../../ui/evidence.js";
import { badge, badgeOf, forThisAgent, meta, row } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { openSheet } from "../../ui/sheet.js";

/** @typedef {import("../../types.js").Summary} Summary */
/** @typedef {import("../../types.js").Attempt} Attempt */

/** @param {Attempt} attempt */
function verdict({ result, unconfirmed }) {
  /** @type {import("../../ui/parts.js").Labels} */
  const results = {
    keep: [t("Kept", "保留"), "good"],
    discard: [t("Discarded", "丢弃"), ""],
    crash: [t("Crashed", "出错"), "bad"],
    rejected: [t("Rejected", "拒绝"), "bad"],
    agent_error: [t("No edit", "未产生改动"), "bad"],
  };
  return [badgeOf(results, result), unconfirmed && badge(t("Unconfirmed", "未经充分验证"), "warn")];
}

/** @param {Attempt} attempt */
function changed({ files = [], file_count: total = files.length, added, removed }, named = 3) {
  if (total === 0) return "";
  const which = total <= named ? files.join(", ") : t(some(total, "file"), `${count(total)} 个文件`);
  return `${which} +${count(added)} −${count(removed)}`;
}

/**
 * @param {Summary} run
 * @param {Attempt} attempt
 */
export function attemptRow(run, attempt) {
  const { iteration, summary, metric } = attempt;
  return row(
    `attempt ${iteration}`,
    () => openAttempt(run, iteration),
    h("span", { class: "index" }, iteration),
    h(
      "span",
      { class: "grow" },
      h("span", { class: "clamp" }, summary),
      meta(verdict(attempt), run.wording.reasons[iteration - 1], changed(attempt)),
    ),
    h("span", { class: "figure" }, figure(metric)),
  );
}

/**
 * @param {Summary} run
 * @param {number} iteration
 */
export function openAttempt(run, iteration) {
  const details = region(
    () => read("loop.show", { id: run.id, iteration }),
    (attempt) => [
      meta(
        verdict(attempt),
        run.wording.reasons[iteration - 1],
        attempt.metric !== null && `${run.metric ?? ""} ${figure(attempt.metric)}`,
        when(attempt.time),
      ),
      attempt.summary && part(t("In the model's words", "模型的说法"), h("p", {}, attempt.summary)),
      attempt.metrics &&
        part(t("Other numbers", "其他数值"), meta(Object.entries(attempt.metrics).map(([name, value]) => h("span", {}, `${name} ${figure(value)}`)))),
      attempt.result === "keep" &&
        !run.applied &&
        run.holdout?.passed !== false &&
        part(t("To apply the run without it", "应用时跳过这次改动"), code(forThisAgent(`ganglion loop apply ${run.id} --skip ${iteration}`))),
      receipt(t("Receipt", "凭据"), attempt.receipt),
      attempt.files &&
        part(
          `${t("Diff: ", "改动：")}${changed(attempt, 0)}`,
          attempt.changes ? diff(attempt.diff, attempt.changes) : code(attempt.files.join("\n")),
        ),
    ],
    () => 0,
  );
  openSheet(t(`Attempt ${iteration}`, `第 ${iteration} 次尝试`), details.node).classList.add("wide");
}
