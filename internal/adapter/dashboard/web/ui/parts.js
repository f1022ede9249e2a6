// The small pieces that pages are made of.
import { currentAgent } from "../route.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {"good" | "warn" | "bad" | ""} Tone */
/** @typedef {Record<string, [label: string, tone: Tone]>} Labels */

const typingPauseMs = 120;

/**
 * @param {Child} title
 * @param {Child[]} content
 */
export function card(title, ...content) {
  return h("section", { class: "card" }, title && h("h2", {}, title), content);
}

/** @param {{label: string, value: Child, note?: Child, href?: string}[]} figures */
export function tiles(figures) {
  return h(
    "div",
    { class: "tiles" },
    figures.map(({ label, value, note, href }) =>
      h(href ? "a" : "div", { class: "tile", href }, h("span", {}, label), h("strong", {}, value), h("small", {}, note)),
    ),
  );
}

/**
 * @param {Child} label
 * @param {Tone} [tone]
 */
export function badge(label, tone = "") {
  return h("span", { class: `badge ${tone}` }, label);
}

/**
 * The badge for a value. One that a later release adds shows as it is.
 * @param {Labels} labels
 * @param {string} value
 */
export function badgeOf(labels, value) {
  const [label, tone] = labels[value] ?? [value, ""];
  return badge(label, tone);
}

/** @param {Child[]} items */
export function meta(...items) {
  return h(
    "span",
    { class: "meta" },
    items.flat().map((item) => (typeof item === "string" && item ? h("span", {}, item) : item)),
  );
}

/**
 * Text in which `this` is code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, forThisAgent(part)) : part));
}

/**
 * A command of ours acts on the agent "main" unless it names another.
 * @param {string} code
 */
export function forThisAgent(code) {
  const needsAgent = code.startsWith("ganglion ") && !code.includes("--agent ") && currentAgent() !== "main";
  return needsAgent ? `${code} --agent ${currentAgent()}` : code;
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export function field(label, input) {
  return h("label", { class: "field" }, h("span", { class: "muted small" }, label), input);
}

/**
 * @param {import("./icons.js").IconName} picture
 * @param {string} title
 * @param {string} hint
 * @param {Child} [action]
 */
export function empty(picture, title, hint, action) {
  return h("div", { class: "empty" }, icon(picture), h("strong", {}, title), h("p", {}, prose(hint)), action);
}

/** @param {string[] | undefined} problems */
export function warnings(problems) {
  return problems?.map((problem) => h("p", { class: "banner warn" }, prose(problem)));
}

/**
 * @param {Child} label
 * @param {(event: Event) => void} click
 */
export function button(label, click, kind = "") {
  return h("button", { type: "button", class: `button ${kind}`, click }, label);
}

/**
 * A line of a list that opens something.
 * @param {string} key Tells it from the others, so that it keeps the focus when the list is drawn again.
 * @param {() => void} click
 * @param {Child[]} content
 */
export function row(key, click, ...content) {
  return h("li", {}, h("button", { type: "button", class: "row", "data-key": key, click }, content));
}

/** @param {Child[]} rows */
export function list(...rows) {
  return h("ul", { class: "list" }, rows);
}

/**
 * @param {string} label
 * @param {Record<string, string> | string[][]} options Labels by value.
 * @param {string} value
 * @param {(value: string) => void} changed
 */
export function select(label, options, value, changed) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  const element = h(
    "select",
    { "aria-label": label, title: label },
    pairs.map(([key, text]) => h("option", { value: key, selected: key === value }, text)),
  );
  element.addEventListener("change", () => changed(element.value));
  return element;
}

/**
 * @param {string} label
 * @param {Record<string, string>} options
 * @param {string} value
 * @param {(value: string) => void} changed
 */
export function segments(label, options, value, changed) {
  const radios = Object.entries(options).map(([key, text]) =>
    h("label", {}, h("input", { type: "radio", name: label, checked: key === value, change: () => changed(key) }), text),
  );
  return h("div", { class: "segments", role: "radiogroup", "aria-label": label }, radios);
}

/**
 * Searches as one types, but not in the middle of composing a Chinese word.
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} changed
 */
export function searchBox(label, value, changed) {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, value, maxlength: 500, autocomplete: "off" });
  let timer = 0;
  /** @param {Event} event */
  const typed = (event) => {
    clearTimeout(timer);
    if (!(event instanceof InputEvent && event.isComposing)) {
      timer = setTimeout(() => input.isConnected && changed(input.value.trim()), typingPauseMs);
    }
  };
  input.addEventListener("input", typed);
  input.addEventListener("compositionend", typed);
  return input;
}
