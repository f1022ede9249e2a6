// The Gateway's clock for the host. It is kept here so that a tick also restarts a host that died.
import { liveConfig } from "./config.js";
import { messageOf } from "./rpc.js";

const everyMs = 30_000;

/**
 * @param {import("./types.js").Api} api
 * @param {import("./shared.js").Shared} shared
 * @returns {() => void} What stops it.
 */
export function startClock(api, shared) {
  let stopped = false;
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  async function tick() {
    const config = liveConfig(api);
    const listed = Object.keys(config.agents?.entries ?? {});
    for (const agent of listed.length > 0 ? listed : ["main"]) {
      if (stopped) return;
      const caller = { agent, owner: true, audience: "background", workspace: api.runtime.agent.resolveAgentWorkspaceDir(config, agent) };
      try {
        await shared.host.request("call", { op: "event.tick", caller, input: {} });
      } catch (error) {
        if (!stopped) api.logger.warn(`ganglion: tick was skipped: ${messageOf(error)}`);
      }
    }
    if (!stopped) timer = setTimeout(tick, everyMs).unref();
  }
  // The service reports a host that cannot be had.
  shared.host.prepare().then(tick, () => {});
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
