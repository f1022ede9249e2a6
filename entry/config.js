/**
 * OpenClaw's config now. `api.config` is as it was when the plugin loaded.
 * @param {import("./types.js").Api} api
 */
export function liveConfig(api) {
  return /** @type {import("./types.js").Api["config"]} */ (api.runtime.config.current());
}
