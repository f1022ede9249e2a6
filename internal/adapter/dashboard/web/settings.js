// What the server says of this page, and what the person has chosen.

const given = document.documentElement.dataset;

export const agents = (given.agents ?? "main").split("/");
export const inGateway = given.gateway === "true";
/** OpenClaw's frame has no origin: it cannot store, download, or send a change. */
export const sandboxed = window.origin === "null";

/** @typedef {{language: string, theme: string}} Choices */

// A cookie holds a choice, since localStorage goes with the port, and each start of the dashboard may take another.
const keptSeconds = 400 * 24 * 3600;

/** @param {keyof Choices} name */
function stored(name) {
  return sandboxed ? undefined : new RegExp(`\\bganglion_${name}=(\\w+)`).exec(document.cookie)?.[1];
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
  if (!sandboxed) document.cookie = `ganglion_${name}=${value}; path=/; max-age=${keptSeconds}; samesite=strict`;
}
