// Receipts, diffs and scripts.
import { count, duration, t } from "../text.js";
import { h } from "./dom.js";
import { badge, meta } from "./parts.js";

const shownDiffLines = 3000;

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
export function part(title, ...content) {
  return h("section", { class: "part" }, h("h3", {}, title), content);
}

/** @param {import("./dom.js").Child} text */
export function code(text) {
  return h("pre", { tabindex: 0 }, text);
}

/**
 * @param {string} title
 * @param {import("../types.js").Receipt | undefined} given
 */
export function receipt(title, given) {
  if (!given?.command && !given?.output) return undefined;
  const { command, exit_code: exit, duration_ms: ms, output, timed_out: timedOut } = given;
  const outcome = timedOut
    ? badge(t("Timed out", "超时"), "bad")
    : badge(t(`Exit code ${exit}`, `退出码 ${exit}`), exit === 0 ? "good" : "bad");
  return part(
    title,
    h("div", { class: "receipt" }, h("div", {}, h("code", {}, command), meta(outcome, duration(ms))), output && code(output)),
  );
}

/** @param {string} text */
export function diff(text) {
  const lines = text.trimEnd().split(/\r?\n/);
  const more = lines.length - shownDiffLines;
  return [
    h(
      "pre",
      { class: "diff", tabindex: 0 },
      h(
        "code",
        {},
        lines.slice(0, shownDiffLines).map((line) => h("span", { class: kindOf(line) }, `${line}\n`)),
      ),
    ),
    more > 0 && h("p", { class: "muted" }, t(`And ${count(more)} more lines.`, `另有 ${count(more)} 行。`)),
  ];
}

/** @param {string} line */
function kindOf(line) {
  if (/^(diff |index |@@|(\+\+\+|---) ("?[ab]\/|\/dev\/null))/.test(line)) return "muted";
  return { "+": "added", "-": "removed" }[line[0]];
}
