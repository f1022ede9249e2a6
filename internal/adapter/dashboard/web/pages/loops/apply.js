// Merging a run that has ended, with or without some of its keeps.
import { act } from "../../api.js";
import { figure, t } from "../../text.js";
import { action, opener } from "../../ui/action.js";
import { h } from "../../ui/dom.js";
import { part } from "../../ui/evidence.js";
import { prose } from "../../ui/parts.js";
import { openSheet } from "../../ui/sheet.js";

/** @typedef {import("../../types.js").Summary} Summary */

/**
 * A result that failed its holdout can only be tried with a keep left out, which takes two.
 * @param {Summary} run One that has ended.
 */
export function applyButton(run) {
  const failed = run.holdout?.passed === false;
  if (run.applied || run.imported || run.successes < (failed ? 2 : 1)) return undefined;
  return opener(failed ? t("Leave out a keep", "跳过某次改动") : t("Apply", "应用"), () => openApply(run));
}

/** @param {Summary} run */
function openApply({ id, repo, history }) {
  const keeps = history
    .filter(({ result }) => result === "keep")
    .map((attempt) => ({ attempt, box: h("input", { type: "checkbox", checked: true }) }));
  const waiting = h("p", { class: "muted small", role: "status" });

  async function apply() {
    const skip = keeps.filter(({ box }) => !box.checked).map(({ attempt }) => attempt.iteration);
    waiting.textContent = t("Applying. This goes on if you close the page.", "正在应用。关闭页面也不会中断。");
    const { applied_to: branch } = await act("loop.apply", { id, skip }).finally(() => waiting.replaceChildren());
    sheet.close();
    return t(`It is merged into ${branch}.`, `已合并到 ${branch}。`);
  }

  const choices = keeps.map(({ attempt: { iteration, summary, files = [], metric }, box }) =>
    h(
      "label",
      { class: "choice" },
      box,
      h("span", { class: "grow" }, `#${iteration} ${summary ?? files.join(", ")}`),
      metric !== null && h("span", { class: "muted" }, figure(metric)),
    ),
  );
  const sheet = openSheet(
    t("Apply this run", "应用这次迭代"),
    h("p", {}, prose(t(`It will be merged into the branch that \`${repo}\` is on.`, `将合并到 \`${repo}\` 当前所在的分支。`))),
    part(t("Keeps to include", "要包含的改动"), choices),
    h(
      "p",
      { class: "muted small" },
      t(
        "If you leave one out, the rest is measured again with the run's own commands, and is merged only if it still gains.",
        "如果跳过某次改动，其余部分会用这次迭代的命令重新测量，仍有提升才会合并。",
      ),
    ),
    h("div", { class: "actions" }, action(t("Merge", "合并"), apply, "solid")),
    waiting,
  );
}
