// A part of a page that loads its own data, and keeps it fresh: after each change made here, and from time to time.
import { changes, Failure } from "../api.js";
import { t } from "../text.js";
import { fill, h } from "./dom.js";
import { button, card, empty } from "./parts.js";

const usualPollMs = 10_000;
const focusable = "a, button, input, select, [tabindex]";

/**
 * @template Data
 * @param {() => Promise<Data>} load
 * @param {(data: Data, refresh: () => Promise<void>) => import("./dom.js").Child} draw
 * @param {(data: Data) => number} [pollMs] How long until the next look, or 0 for never.
 */
export function region(load, draw, pollMs = () => usualPollMs) {
  const node = h("div", { class: "stack" });
  let latest = 0;
  let shown = "";
  let timer = 0;

  async function refresh() {
    latest++;
    const mine = latest;
    let waitMs;
    clearTimeout(timer);
    node.ariaBusy = "true";
    try {
      const data = await load();
      if (mine !== latest) return;
      waitMs = pollMs(data);
      show(JSON.stringify(data), () => draw(data, refresh));
    } catch (error) {
      if (mine !== latest) return;
      waitMs = error instanceof Failure && error.code === "denied" ? 0 : usualPollMs;
      show(String(error), () => explain(error, refresh));
    }
    node.ariaBusy = "false";
    if (waitMs > 0) timer = setTimeout(poll, waitMs);
  }

  function poll() {
    if (!node.isConnected) changes.removeEventListener("change", poll);
    else if (document.hidden) document.addEventListener("visibilitychange", poll, { once: true });
    else void refresh();
  }

  /**
   * Draws only what has changed, so that a poll does not disturb a reader.
   * @param {string} key
   * @param {() => import("./dom.js").Child} content
   */
  function show(key, content) {
    if (key === shown) return;
    const active = document.activeElement;
    const focused = active && node.contains(active) && identity(active);
    fill(node, content());
    shown = key;
    const again = focused && [...node.querySelectorAll(focusable)].find((element) => identity(element) === focused);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }

  changes.addEventListener("change", poll);
  void refresh();
  return { node, refresh };
}

/**
 * What an element is known by in the next drawing: its own key, or its row's and its name. So the focus never passes to another row.
 * @param {Element} element
 */
function identity(element) {
  const row = element.closest("[data-key]");
  const name = row === element ? "" : (element.ariaLabel ?? element.getAttribute("href") ?? element.textContent);
  return `${row?.getAttribute("data-key")} ${element.tagName} ${name}`;
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
function explain(error, retry) {
  if (!(error instanceof Failure)) reportError(error);
  const { code, message, hint } = error instanceof Failure ? error : { code: "", message: String(error), hint: "" };
  if (code === "disabled") return card("", empty("off", message, hint));
  const mayPass = code !== "not_found";
  return card("", h("div", { role: "alert" }, empty("trouble", message, hint, mayPass && button(t("Try again", "重试"), retry))));
}
