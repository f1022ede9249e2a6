// Where a task stands, and what holds it up.
import { t } from "../../text.js";
import { badge } from "../../ui/parts.js";

/** @typedef {import("../../types.js").Task} Task */
/** @typedef {{label: string, tone: "bad" | "warn", wayForward: string}} Obstacle */

/**
 * @param {Task[]} tasks
 * @returns {Task[]}
 */
export function withAllBelow(tasks) {
  return tasks.flatMap((task) => [task, ...withAllBelow(task.children ?? [])]);
}

/**
 * What holds up a task or any unfinished one below it.
 * @param {Task} task
 * @param {string[][]} cycles
 * @returns {Obstacle[]}
 */
export function obstaclesOf(task, cycles) {
  if (task.status === "done") return [];
  const open = withAllBelow([task]).filter(({ status }) => status !== "done");
  const cycle = task.cycle ?? cycles.find((ids) => open.some(({ id }) => ids.includes(id)));
  const all = [...open.flatMap((one) => ownObstacles(one, one === task)), ...(cycle ? [circle(cycle)] : [])];
  return all.sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
}

/**
 * @param {Task} task
 * @param {boolean} isTop
 */
function ownObstacles({ id, status, missing, awaits_approval: approval }, isTop) {
  /** @type {Obstacle[]} */
  const found = [];
  if (status === "blocked") {
    found.push({
      label: isTop ? t("Blocked", "受阻") : t(`Blocked by ${id}`, `因 ${id} 受阻`),
      tone: "bad",
      wayForward: t(
        `${id} is blocked. Mend the cause, and \`ganglion task done ${id}\` checks it again; or \`ganglion task edit ${id} --reopen\` lets it be tried anew.`,
        `${id} 受阻。解决问题后可用 \`ganglion task done ${id}\` 重新检查，或用 \`ganglion task edit ${id} --reopen\` 让它重新尝试。`,
      ),
    });
  }
  if (missing) {
    const ids = missing.join(", ");
    found.push({
      label: t(`Waits for ${ids}, which is missing`, `依赖的 ${ids} 不存在`),
      tone: "bad",
      wayForward: t(
        `${id} comes after ${ids}, which is not in tasks.txt. Remove that \`after\` there.`,
        `${id} 依赖 ${ids}，但 tasks.txt 中没有它。请在该文件中删掉这个 \`after\`。`,
      ),
    });
  }
  if (approval) {
    found.push({
      label: isTop ? t("Waits for approval", "等待批准") : t(`${id} waits for approval`, `${id} 等待批准`),
      tone: "warn",
      wayForward: t(
        `A script for ${id} waits. \`ganglion task approve ${approval}\` runs it.`,
        `${id} 有脚本在等待批准，可用 \`ganglion task approve ${approval}\` 运行。`,
      ),
    });
  }
  return found;
}

/**
 * @param {string[]} ids
 * @returns {Obstacle}
 */
function circle(ids) {
  const round = ids.join(" → ");
  return {
    label: t("Waits in a cycle", "循环等待"),
    tone: "bad",
    wayForward: t(
      `These wait for each other: ${round}. Remove an \`after\` from tasks.txt.`,
      `这些任务在互相等待：${round}。请从 tasks.txt 中删掉一个 \`after\`。`,
    ),
  };
}

/**
 * @param {Task} task
 * @param {Obstacle[]} obstacles
 */
export function standing({ status, verified, models_check: modelsCheck, after }, [first]) {
  if (verified) return badge(modelsCheck ? t("Verified by the model's check", "已通过模型提出的检查") : t("Verified", "已验证"), "good");
  if (status === "done") return badge(t("Done, unverified", "已完成，未经验证"));
  if (first) return badge(first.label, first.tone);
  return after && t(`after ${after.join(", ")}`, `在 ${after.join("、")} 之后`);
}
