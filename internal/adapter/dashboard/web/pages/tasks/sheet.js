// One task in full: the way forward, what waits for approval, and each attempt's evidence.
import { read } from "../../api.js";
import { t, when } from "../../text.js";
import { h } from "../../ui/dom.js";
import { code, part, receipt } from "../../ui/evidence.js";
import { meta, prose } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { openSheet } from "../../ui/sheet.js";
import { obstaclesOf, standing, withAllBelow } from "./standing.js";

const listedObstacles = 5;

/**
 * @param {import("../../types.js").Task} task
 * @param {string[][]} cycles
 */
export function openTask({ id }, cycles) {
  const details = region(
    () => read("task.show", { id }),
    (task) => [
      h("p", { class: "quote" }, task.title),
      meta(standing(task, obstaclesOf(task, cycles))),
      obstaclesOf(task, cycles)
        .slice(0, listedObstacles)
        .map(({ tone, wayForward }) => h("p", { class: `banner ${tone}` }, prose(wayForward))),
      // Whoever is shown the command that approves a script is shown the script.
      withAllBelow([task]).map((one) => one.waiting && part(t(`The script that waits for ${one.id}`, `${one.id} 等待批准的脚本`), code(one.waiting))),
      task.answer && part(t("The model's answer", "模型的回答"), h("p", {}, task.answer)),
      part(
        t("Check", "检查命令"),
        task.check
          ? code(task.check)
          : h("p", { class: "muted" }, t("It has none, so it cannot be verified.", "没有检查命令，因此无法验证。")),
      ),
      task.message && part(t("In the model's words", "模型的说法"), h("p", {}, task.message)),
      task.attempts?.map((attempt, i) => [
        h("h3", { class: "divider" }, t(`Attempt ${i + 1}`, `第 ${i + 1} 次尝试`), meta(when(attempt.time))),
        [attempt.failure, attempt.said, attempt.reflection].map((text) => text && h("p", {}, text)),
        attempt.script && code(attempt.script),
        receipt(t("Receipt", "凭据"), attempt.receipt),
        receipt(t("The check's receipt", "检查的凭据"), attempt.check),
      ]),
    ],
  );
  openSheet(t(`Task ${id}`, `任务 ${id}`), details.node);
}
