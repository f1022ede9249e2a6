// What the server says of this page, and what the person has chosen.

const given = document.documentElement.dataset;

export const agents = (given.agents ?? "main").split("/");
export const inGateway = given.gateway === "true";
/** OpenClaw's frame has no origin: it cannot store, download, or send a change. */
export const sandboxed = window.origin === "null";

/** @typedef {{language: string, theme: string}} Choices */

/** @param {keyof Choices} name */
function stored(name) {
  try {
    return localStorage.getItem(`ganglion.${name}`);
  } catch {
    return null; // The browser allows no storage here.
  }
}

/** @type {Choices} */
export const chosen = {
  language: stored("language") || given.language || (navigator.language.startsWith("zh") ? "zh" : "en"),
  theme: stored("theme") || "auto",
};

/**
 * @param {keyof Choices} name
 * @param {string} value
 */
export function choose(name, value) {
  chosen[name] = value;
  try {
    localStorage.setItem(`ganglion.${name}`, value);
  } catch {
    // The choice lasts until the page is closed.
  }
}
