// Modal dialogs. The browser keeps the focus inside one, closes it on Escape, and gives the focus back.
import { t } from "../text.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button } from "./parts.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {"sheet" | "question"} kind
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(kind, title, ...content) {
  const close = h(
    "button",
    { type: "button", class: "button plain", "aria-label": t("Close", "关闭"), click: () => dialog.close() },
    icon("close"),
  );
  const dialog = h(
    "dialog",
    { class: kind, "aria-label": title, closedby: "any" },
    h("header", {}, h("h2", {}, title), close),
    h("div", { class: "stack" }, content),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Opens the details of one thing beside the page, in place of any that are open.
 * @param {string} title
 * @param {Child[]} content
 */
export function openSheet(title, ...content) {
  for (const open of document.querySelectorAll("dialog")) open.close();
  return openDialog("sheet", title, content);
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
    button(action, () => dialog.close("yes"), "danger solid"),
  );
  const dialog = openDialog("question", title, h("p", {}, explanation), buttons);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
