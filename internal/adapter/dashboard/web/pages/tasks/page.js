// The task tree, and each task's evidence.
import { read } from "../api.js";
import { keepInAddress } from "../route.js";
import { count, t, when } from "../text.js";
import { openSheet } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { code, part, receipt } from "../ui/evidence.js";
import { icon } from "../ui/icons.js";
import { badge, button, card, empty, meta, prose, segments } from "../ui/parts.js";
import { region } from "../ui/region.js";

/** @typedef {import("../types.js").Task} Task */

/** How many of one task's parts are drawn at a time, and the size past which a tree starts folded. */
const batch = 100;

/**
 * @param {Task[]} tasks
 * @returns {Task[]}
 */
export function withAllBelow(tasks) {
  return tasks.flatMap((task) => [task, ...withAllBelow(task.children ?? [])]);
}

/** @param {URLSearchParams} params */
export function tasksPage(params) {
  let show = params.get("show") ?? "";
  /** What the person has folded or unfolded, which outlasts a redraw. @type {Map<string, boolean>} */
  const unfolded = new Map();
  const tree = region(
    async () => ({ show, ...(await read("task.list", { all: show !== "open" })) }),
    ({ tasks }) => {
      const nothing = empty(
        "tasks",
        show ? t("No goal is open", "没有未完成的目标") : t("No tasks yet", "还没有任务"),
        t("Say “/task” and a goal, or use `ganglion task add`.", "可以说“拆解任务”加上目标，或运行 `ganglion task add`。"),
      );
      return card("", tasks.length > 0 ? branches(tasks, unfolded, withAllBelow(tasks).length <= batch) : nothing);
    },
    () => 5000,
  );
  const filter = segments(t("Goals", "目标"), { "": t("All goals", "全部目标"), open: t("Unfinished", "未完成") }, show, (value) => {
    show = value;
    keepInAddress({ show });
    void tree.refresh();
  });
  return h("div", { class: "stack" }, h("div", { class: "toolbar" }, filter), tree.node);
}

/**
 * @param {Task[]} tasks
 * @param {Map<string, boolean>} unfolded
 * @param {boolean} byDefault
 * @returns {HTMLElement}
 */
function branches(tasks, unfolded, byDefault) {
  const tree = h("ul", { class: "tree" });
  /** @param {number} from */
  function add(from) {
    tree.append(...tasks.slice(from, from + batch).map(branch));
    const rest = tasks.length - from - batch;
    const showMore = () => {
      more.remove();
      add(from + batch);
    };
    const more = h("li", {}, button(t(`Show more (${count(rest)})`, `显示更多（${count(rest)}）`), showMore));
    if (rest > 0) tree.append(more);
  }
  /** @param {Task} task */
  function branch(task) {
    const { children } = task;
    const below = h("div");
    const toggle = h(
      "button",
      { type: "button", class: "fold", "data-key": `fold ${task.id}`, "aria-label": t(`Parts of ${task.id}`, `${task.id} 的子任务`) },
      icon("fold"),
    );
    /** @param {boolean} open */
    const set = (open) => {
      toggle.ariaExpanded = String(open);
      fill(below, open && children && branches(children, unfolded, byDefault));
    };
    toggle.addEventListener("click", () => {
      unfolded.set(task.id, toggle.ariaExpanded !== "true");
      set(toggle.ariaExpanded !== "true");
    });
    set(unfolded.get(task.id) ?? byDefault);
    return h("li", {}, h("div", { class: "branch" }, children ? toggle : h("span", { class: "fold" }), line(task)), below);
  }
  add(0);
  return tree;
}

/** @param {Task} task */
function line(task) {
  const parts = withAllBelow(task.children ?? []);
  const done = parts.filter(({ status }) => status === "done").length;
  const mark =
    { done: icon("done", task.verified ? "good" : "muted"), blocked: icon("trouble", "bad") }[task.status] ?? icon("open", "muted");
  return h(
    "button",
    { type: "button", class: "row wrap", "data-key": task.id, click: () => openTask(task) },
    h("span", { class: "grow titled" }, mark, h("span", { class: "clamp" }, task.title)),
    meta(
      parts.length > 0 && [
        h("progress", { value: done, max: parts.length, "aria-hidden": "true" }),
        `${count(done)}/${count(parts.length)}`,
      ],
      standing(task),
      task.id,
    ),
  );
}

/** @param {Task} task */
function standing({ status, verified, models_check: modelsCheck, awaits_approval: approval, after }) {
  if (verified) return badge(modelsCheck ? t("Verified by the model's check", "已通过模型提出的检查") : t("Verified", "已验证"), "good");
  if (status === "done") return badge(t("Done, unverified", "已完成，未经验证"));
  if (status === "blocked") return badge(t("Blocked", "受阻"), "bad");
  if (approval) return badge(t("Waits for approval", "等待批准"), "warn");
  return after && t(`after ${after.join(", ")}`, `在 ${after.join("、")} 之后`);
}

/** @param {Task} task */
function openTask({ id }) {
  const details = region(
    () => read("task.show", { id }),
    (task) => [
      h("p", { class: "quote" }, task.title),
      meta(standing(task)),
      task.awaits_approval &&
        h(
          "p",
          { class: "banner warn" },
          prose(
            t(
              `A script waits. \`ganglion task approve ${task.awaits_approval}\` runs it.`,
              `有脚本在等待批准，可用 \`ganglion task approve ${task.awaits_approval}\` 运行。`,
            ),
          ),
        ),
      task.waiting && part(t("The script that waits", "等待批准的脚本"), code(task.waiting)),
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
