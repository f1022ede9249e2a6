// Buttons that change something, and the word that follows.
import { Failure } from "../api.js";
import { sandboxed } from "../settings.js";
import { t } from "../text.js";
import { h } from "./dom.js";
import { button, prose } from "./parts.js";
import { isStrayTap } from "./taps.js";

const toastMs = 4000;
const toastMsPerCharacter = 60;

/**
 * @param {string} label
 * @param {() => Promise<string | void>} work Gives what to tell the person.
 */
export function action(label, work, kind = "") {
  const element = opener(label, run, kind);
  /** @param {Event} event */
  async function run(event) {
    if (isStrayTap(event) || element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      const said = await work();
      if (said) toast(said, "status");
    } catch (error) {
      if (!(error instanceof Failure)) toast(String(error), "alert");
      else if (error.code !== "abandoned") toast(`${error.message}\n${error.hint}`, "alert");
    }
    element.ariaBusy = null;
  }
  return element;
}

/**
 * A button that leads to a change, and so is off where none can be made.
 * @param {string} label
 * @param {(event: Event) => void} click
 */
export function opener(label, click, kind = "") {
  const element = button(label, click, kind);
  if (sandboxed) Object.assign(element, { disabled: true, title: t("This tab can only read", "此标签页只能读取") });
  return element;
}

/**
 * @param {string} text
 * @param {"status" | "alert"} role
 */
function toast(text, role) {
  document.querySelector(".toast")?.remove();
  const element = h("div", { class: "toast", role }, prose(text.trim()));
  // Whatever is outside an open dialog is behind it, and hidden from a screen reader.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  setTimeout(() => element.remove(), toastMs + toastMsPerCharacter * text.length);
}
