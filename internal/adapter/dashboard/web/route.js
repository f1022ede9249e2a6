// The address after #, as in #/memory?query=tea&agent=work, so that a reload and the back button keep one's place.
import { agents } from "./settings.js";

export function here() {
  const [, page, query] = /^#?\/?([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  return { page: page || "overview", params: new URLSearchParams(query) };
}

export function currentAgent() {
  return here().params.get("agent") || agents[0];
}

/**
 * @param {string} page
 * @param {Record<string, string>} [params] Empty ones are left out.
 */
export function linkTo(page, params = {}) {
  const agent = params.agent ?? currentAgent();
  const given = Object.entries({ ...params, agent: agent === agents[0] ? "" : agent }).filter(([, value]) => value);
  return `#/${page}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

/**
 * Notes the page's state in the address, and draws nothing.
 * @param {Record<string, string>} params
 */
export function keepInAddress(params) {
  history.replaceState(history.state, "", linkTo(here().page, params));
}
