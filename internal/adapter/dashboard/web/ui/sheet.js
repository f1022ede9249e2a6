// The panel beside the page, with the details of one thing. Back closes it, and nothing drops an edit in it unasked.
import { t } from "../text.js";
import { confirmed, openDialog } from "./dialog.js";

/** @type {HTMLDialogElement | undefined} */
let current;
/** Whether a step back of our own is under way, to drop the history entry of a panel that was closed. */
let steppingBack = false;
/** The address of the page that the panel belongs to. */
let address = "";

/**
 * Opens a panel, in place of any that is open.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
export function openSheet(title, ...content) {
  dismiss();
  const sheet = openDialog("sheet", title, content, leave);
  current = sheet;
  address = location.href;
  markInHistory();
  sheet.addEventListener("close", () => {
    if (current !== sheet) return;
    current = undefined;
    dropMark();
  });
  sheet.addEventListener("click", followLink, { capture: true });
  return sheet;
}

function markInHistory() {
  if (!steppingBack && (history.state !== "panel" || location.href !== address)) history.pushState("panel", "", address);
}

function dropMark() {
  steppingBack = history.state === "panel";
  if (steppingBack) history.back();
}

/** Once the address has changed, that is so only for a panel that has held its page for the sake of an edit. */
export function isSheetOpen() {
  return current !== undefined;
}

/** Closes every dialog, and leaves the history alone. */
export function dismiss() {
  current = undefined;
  for (const open of document.querySelectorAll("dialog")) open.close();
}

/** @param {Element} field */
function isEdited(field) {
  if (field instanceof HTMLOptionElement) return field.selected !== field.defaultSelected;
  if (field instanceof HTMLInputElement && field.type === "checkbox") return field.checked !== field.defaultChecked;
  return (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.value !== field.defaultValue;
}

function hasEdits() {
  return [...(current?.querySelectorAll("input, textarea, option") ?? [])].some(isEdited);
}

function mayDiscard() {
  return confirmed(t("Discard your changes?", "要放弃修改吗？"), t("They have not been saved.", "这些修改还没有保存。"), t("Discard", "放弃"));
}

async function leave() {
  if (document.querySelector("dialog.question[open]")) return;
  if (!hasEdits() || (await mayDiscard())) current?.close();
}

/**
 * A row opens another panel, and a link another page, which takes the panel's place in the history.
 * @param {MouseEvent} event
 */
async function followLink(event) {
  const target = event.target instanceof Element && event.target.closest("button.row, a[href^='#']");
  const isLink = target instanceof HTMLAnchorElement;
  if (!(target instanceof HTMLElement) || !(isLink || hasEdits())) return;
  event.preventDefault();
  event.stopPropagation();
  if (hasEdits() && !(await mayDiscard())) return;
  current = undefined;
  if (!isLink) return target.click();
  dismiss();
  location.replace(target.href);
}

addEventListener("popstate", () => {
  const wasOurs = steppingBack;
  steppingBack = false;
  if (!current) return;
  if (!wasOurs && !hasEdits()) return dismiss();
  markInHistory();
  if (!wasOurs) void leave();
});

addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault());

dropMark(); // A reload has closed the panel that left one.
