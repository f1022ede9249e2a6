// A run that is going on: its attempts in flight, and the guidance, ideas and limits for the next ones.
import { act } from "../../api.js";
import { t } from "../../text.js";
import { action } from "../../ui/action.js";
import { h } from "../../ui/dom.js";
import { part } from "../../ui/evidence.js";
import { badgeOf, card, field, list, meta } from "../../ui/parts.js";
import { openSheet } from "../../ui/sheet.js";

/** @typedef {import("../../types.js").Summary} Summary */
/** @typedef {"max_iterations" | "max_runs" | "max_minutes" | "max_tokens" | "max_cost"} Limit */

/** @param {Summary} run */
export function inFlightCard({ in_flight: candidates = [] }) {
  /** @type {import("../../ui/parts.js").Labels} */
  const stages = {
    writing: [t("Being written", "正在修改"), ""],
    waiting: [t("Waits to be measured", "等待测量"), "warn"],
    measuring: [t("Being measured", "正在测量"), "good"],
  };
  const rows = candidates.map(({ number, stage, idea, summary }) =>
    h(
      "li",
      { class: "row" },
      h("span", { class: "index" }, number),
      h("span", { class: "grow" }, summary ?? idea ?? t("An idea of the model's own", "模型自己的想法"), meta(summary && idea)),
      badgeOf(stages, stage),
    ),
  );
  return rows.length > 0 && card(t("In flight", "进行中"), list(rows));
}

/** @param {Summary} run */
export function steeringCard({ guidance = [], ideas = [] }) {
  /** @type {(title: string, items: string[]) => import("../../ui/dom.js").Child} */
  const section = (title, items) => items.length > 0 && part(title, items.map((item) => h("p", {}, item)));
  if (guidance.length + ideas.length === 0) return undefined;
  return card("", h("div", { class: "stack" }, section(t("Your guidance", "你的指引"), guidance), section(t("Ideas not yet tried", "待尝试的想法"), ideas)));
}

/**
 * It is a sheet, since the page is drawn anew whenever the run changes.
 * @param {Summary} run
 */
export function openSteering({ id, settings }) {
  const guidance = h("textarea", { rows: 3, maxlength: 500 });
  const ideas = h("textarea", { rows: 3, maxlength: 4000 });
  const clear = h("input", { type: "checkbox" });
  /** @type {[Limit, string][]} */
  const labels = [
    ["max_iterations", t("Attempts", "尝试次数")],
    ["max_runs", t("Verify runs", "验证次数")],
    ["max_minutes", t("Minutes", "分钟")],
    ["max_tokens", t("Tokens", "token 数")],
    ["max_cost", t("US dollars", "美元")],
  ];
  const limits = labels.map(([name, label]) => ({
    name,
    label,
    input: h("input", { type: "number", min: 0, step: "any", value: settings[name] ?? "", placeholder: !settings[name] && t("No limit", "不限") }),
  }));

  async function send() {
    const emptied = limits.find(({ name, input }) => input.value === "" && settings[name]);
    if (emptied) {
      emptied.input.focus();
      return t("A limit can be raised, but not removed. Nothing was sent.", "上限可以调高，但不能取消。没有发送任何内容。");
    }
    const changed = limits.filter(({ name, input }) => input.value !== "" && Number(input.value) !== settings[name]);
    if (changed.length === 0 && !clear.checked && !(guidance.value + ideas.value).trim()) return sheet.close();
    await act("loop.steer", {
      id,
      text: guidance.value,
      idea: ideas.value.split("\n").filter((line) => line.trim()),
      clear: clear.checked,
      ...Object.fromEntries(changed.map(({ name, input }) => [name, Number(input.value)])),
    });
    sheet.close();
    return t("It takes effect from the next attempt on.", "从下一次尝试起生效。");
  }

  const sheet = openSheet(
    t("Steer this run", "引导这次迭代"),
    field(t("Guidance for every later attempt", "对之后每次尝试的指引"), guidance),
    field(t("Ideas to try next, one on each line", "接下来要试的想法，每行一个"), ideas),
    h("label", { class: "choice" }, clear, t("Drop the earlier guidance and ideas", "清除此前的指引和想法")),
    part(t("Limits", "上限"), h("div", { class: "fields" }, limits.map(({ label, input }) => field(label, input)))),
    h("div", { class: "actions" }, action(t("Send", "发送"), send, "solid")),
  );
}
