// A part of a page that loads its own data, and can keep it fresh.
import { Failure } from "../api.js";
import { t } from "../text.js";
import { fill, h } from "./dom.js";
import { button, card, empty } from "./parts.js";

/**
 * @template Data
 * @param {() => Promise<Data>} load
 * @param {(data: Data, refresh: () => Promise<void>) => import("./dom.js").Child} draw
 * @param {(data: Data) => number} [pollMs] How long until the next look, or 0 for never.
 */
export function region(load, draw, pollMs = () => 0) {
  const node = h("div", { class: "stack" });
  let latest = 0;
  let shown = "";
  let waitMs = 0;
  let timer = 0;

  async function refresh() {
    latest++;
    const mine = latest;
    clearTimeout(timer);
    node.ariaBusy = "true";
    try {
      const data = await load();
      if (mine !== latest) return;
      waitMs = pollMs(data);
      show(JSON.stringify(data), () => draw(data, refresh));
    } catch (error) {
      if (mine !== latest) return;
      show(String(error), () => explain(error, refresh));
    }
    node.ariaBusy = "false";
    if (waitMs > 0) timer = setTimeout(poll, waitMs);
  }

  function poll() {
    if (!node.isConnected) return;
    if (document.hidden) document.addEventListener("visibilitychange", poll, { once: true });
    else void refresh();
  }

  /**
   * Draws only what has changed, so that a poll does not disturb a reader.
   * @param {string} key
   * @param {() => import("./dom.js").Child} content
   */
  function show(key, content) {
    if (key === shown) return;
    const focused = node.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
    fill(node, content());
    shown = key;
    const again = focused && node.querySelector(`[data-key="${CSS.escape(focused)}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }

  void refresh();
  return { node, refresh };
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
function explain(error, retry) {
  if (!(error instanceof Failure)) reportError(error);
  const { code, message, hint } = error instanceof Failure ? error : { code: "", message: String(error), hint: "" };
  if (code === "disabled") return card("", empty("off", message, hint));
  return card("", h("div", { role: "alert" }, empty("trouble", message, hint, button(t("Try again", "重试"), retry))));
}
