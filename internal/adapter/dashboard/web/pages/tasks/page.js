// The task tree, and each task's evidence.
import { read } from "../../api.js";
import { keepInAddress } from "../../route.js";
import { count, t } from "../../text.js";
import { fill, h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { button, card, empty, meta, segments } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { openTask } from "./sheet.js";
import { obstaclesOf, standing, withAllBelow } from "./standing.js";

/** @typedef {import("../../types.js").Task} Task */

/**
 * How the person has arranged the tree, by task id. It outlasts a redraw.
 * @typedef {{unfolded: Map<string, boolean>, listed: Map<string, number>, opensAll: boolean}} Layout
 */

/** How many of one task's parts are drawn at a time, and the size past which a tree starts folded. */
const batch = 100;

/** @param {URLSearchParams} params */
export function tasksPage(params) {
  let show = params.get("show") ?? "";
  /** @type {Layout} */
  const layout = { unfolded: new Map(), listed: new Map(), opensAll: true };
  const tree = region(
    async () => ({ show, ...(await read("task.list", { all: show !== "open" })) }),
    ({ tasks }) => {
      const nothing = empty(
        "tasks",
        show ? t("No goal is open", "没有未完成的目标") : t("No tasks yet", "还没有任务"),
        t("Say “/task” and a goal, or use `ganglion task add`.", "可以说“拆解任务”加上目标，或运行 `ganglion task add`。"),
      );
      layout.opensAll = withAllBelow(tasks).length <= batch;
      return card("", tasks.length > 0 ? branches("", tasks, layout, tasks.flatMap(({ cycle }) => (cycle ? [cycle] : []))) : nothing);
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
 * @param {string} parent
 * @param {Task[]} tasks
 * @param {Layout} layout
 * @param {string[][]} cycles
 * @returns {HTMLElement}
 */
function branches(parent, tasks, layout, cycles) {
  const { unfolded, listed } = layout;
  const tree = h("ul", { class: "tree" });
  /** @param {number} from */
  function add(from) {
    const to = listed.get(parent) ?? batch;
    const added = tasks.slice(from, to).map(branch);
    tree.append(...added);
    const rest = tasks.length - to;
    const showMore = () => {
      more.remove();
      listed.set(parent, to + batch);
      add(to)[0].querySelector("button")?.focus();
    };
    const label = t(`Show more (${count(rest)})`, `显示更多（${count(rest)}）`);
    const more = h("li", {}, button(label, showMore));
    more.firstElementChild?.setAttribute("data-key", `more ${parent}`);
    if (rest > 0) tree.append(more);
    return added;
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
      fill(below, open && children && branches(task.id, children, layout, cycles));
    };
    toggle.addEventListener("click", () => {
      unfolded.set(task.id, toggle.ariaExpanded !== "true");
      set(toggle.ariaExpanded !== "true");
    });
    set(unfolded.get(task.id) ?? layout.opensAll);
    return h("li", {}, h("div", { class: "branch" }, children ? toggle : h("span", { class: "fold" }), line(task, cycles)), below);
  }
  add(0);
  return tree;
}

/**
 * @param {Task} task
 * @param {string[][]} cycles
 */
function line(task, cycles) {
  const parts = withAllBelow(task.children ?? []);
  const done = parts.filter(({ status }) => status === "done").length;
  const obstacles = obstaclesOf(task, cycles);
  const openMark = obstacles.length > 0 ? icon("trouble", obstacles[0].tone) : icon("open", "muted");
  const mark = task.status === "done" ? icon("done", task.verified ? "good" : "muted") : openMark;
  return h(
    "button",
    { type: "button", class: "row wrap", "data-key": task.id, click: () => openTask(task, cycles) },
    h("span", { class: "grow titled" }, mark, h("span", { class: "clamp" }, task.title)),
    meta(
      parts.length > 0 && [
        h("progress", { value: done, max: parts.length, "aria-hidden": "true" }),
        `${count(done)}/${count(parts.length)}`,
      ],
      standing(task, obstacles),
      task.id,
    ),
  );
}
