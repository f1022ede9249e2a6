// Modal dialogs. The browser keeps the focus inside one, and gives it back.
import { t } from "../text.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button } from "./parts.js";
import { isStrayTap } from "./taps.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {"sheet" | "question"} kind
 * @param {string} title
 * @param {Child} content
 * @param {() => void} [instead] What the cross, Escape and a click outside do, in place of closing it.
 */
export function openDialog(kind, title, content, instead) {
  const leave = instead ?? (() => dialog.close());
  const cross = h("button", { type: "button", class: "button plain", "aria-label": t("Close", "关闭"), click: leave }, icon("close"));
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: kind, "aria-label": title },
    h("header", {}, h("h2", {}, title), cross),
    h("div", { class: "stack" }, content),
  );
  /** @param {Event} event */
  const leaveInstead = (event) => {
    event.preventDefault();
    leave();
  };
  // A browser lets a page refuse only the first of two cancels, so Escape is taken before it becomes one.
  dialog.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && leaveInstead(event));
  dialog.addEventListener("cancel", leaveInstead);
  onClickOutside(dialog, leave);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A selection that is dragged out of the dialog is no such click, and nor is the second half of the double click that opened it.
 * @param {HTMLDialogElement} dialog
 * @param {() => void} clicked
 */
function onClickOutside(dialog, clicked) {
  let beganOutside = false;
  dialog.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    beganOutside = x < left || x > right || y < top || y > bottom;
  });
  dialog.addEventListener("click", (event) => beganOutside && event.target === dialog && event.detail < 2 && clicked());
}

/**
 * @param {string} title
 * @param {Child} explanation
 * @param {string} action
 * @returns {Promise<boolean>}
 */
export function confirmed(title, explanation, action) {
  const buttons = h(
    "div",
    { class: "actions end" },
    button(t("Cancel", "取消"), () => dialog.close()),
    button(action, (event) => isStrayTap(event) || dialog.close("yes"), "danger solid"),
  );
  const dialog = openDialog("question", title, [h("p", {}, explanation), buttons]);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
