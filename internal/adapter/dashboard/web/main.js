// Draws the shell, and in it the page that the address names.
import { missingPage, pages } from "./pages.js";
import { here } from "./route.js";
import { chosen } from "./settings.js";
import { readOnlyNotice, sidebar } from "./shell.js";
import { locale, t } from "./text.js";
import { h } from "./ui/dom.js";
import { button } from "./ui/parts.js";
import { dismiss, isSheetOpen } from "./ui/sheet.js";

const root = document.documentElement;

/** @param {string} [focus] The id of the element that is to have the focus. */
function draw(focus) {
  const { page: name, params } = here();
  const all = pages();
  const page = all.find(({ id }) => id === name) ?? missingPage();
  dismiss();
  root.lang = locale();
  root.dataset.theme = chosen.theme;
  document.title = `${page.title} · Ganglion`;
  const title = h("h1", { id: "title", tabindex: -1 }, page.title);
  document.body.replaceChildren(
    button(t("Skip to the page", "跳到正文"), () => title.focus(), "skip"),
    sidebar(all, page, draw),
    h("main", {}, readOnlyNotice(), h("header", {}, h("div", { class: "heading" }, title, page.button?.()), h("p", { class: "muted" }, page.about)), page.draw(params)),
  );
  document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  if (focus) document.getElementById(focus)?.focus({ preventScroll: true });
}

addEventListener("hashchange", () => {
  if (isSheetOpen()) return;
  draw("title");
  scrollTo(0, 0);
});

addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !(search instanceof HTMLElement) || document.activeElement?.matches("input, textarea, select, dialog *")) return;
  event.preventDefault();
  search.focus();
});

// OpenClaw tells its frames when it turns light or dark.
addEventListener("message", ({ source, data }) => {
  if (source === parent && data?.type === "openclaw:widget-theme") root.dataset.hostTheme = String(data.mode);
});

draw();
