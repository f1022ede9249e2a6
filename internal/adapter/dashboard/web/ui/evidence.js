// Receipts, diffs and scripts.
import { count, duration, t } from "../text.js";
import { h } from "./dom.js";
import { badge, meta } from "./parts.js";

const shownDiffLines = 3000;
const fewestDiffLines = 40;
const openFiles = 10;
/** The lines of a diff that only name its file. A change of mode, which stands among them, is kept. */
const naming = /^diff --git .*\n?|^index .*\n--- .*\n\+\+\+ .*\n/gm;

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

/**
 * Every file is listed, and the files share the lines that are drawn.
 * @param {string} text
 * @param {import("../types.js").FileChange[]} changes One for each part of text.
 */
export function diff(text, changes) {
  // A file that becomes a link has two parts under one heading.
  const parts = Map.groupBy(text.split(/^(?=diff --git )/m), (piece) => piece.slice(0, piece.indexOf("\n")));
  const room = Math.max(fewestDiffLines, Math.floor(shownDiffLines / changes.length));
  return [...parts.values()].map((pieces, i) => {
    const { path, added, removed, binary, cut = 0 } = changes[i];
    const lines = pieces.join("").trimEnd().replace(naming, "").split(/\r?\n/);
    const more = cut + Math.max(0, lines.length - room);
    const drawn = lines.slice(0, room).map((line) => h("span", { class: kindOf(line) }, `${line}\n`));
    return h(
      "details",
      { class: "receipt", open: changes.length <= openFiles && !binary },
      h("summary", {}, h("code", {}, path), meta(binary ? t("binary", "二进制") : `+${count(added)} −${count(removed)}`)),
      h("pre", { class: "diff", tabindex: 0 }, h("code", {}, drawn)),
      more > 0 && h("div", { class: "muted small" }, t(`And ${count(more)} more lines.`, `另有 ${count(more)} 行。`)),
    );
  });
}

/** @param {string} line */
function kindOf(line) {
  if (/^[a-zG@]/.test(line)) return "muted";
  return { "+": "added", "-": "removed" }[line[0]];
}
