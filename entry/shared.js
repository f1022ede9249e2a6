// OpenClaw loads this package several times in one process, and again on each config change.
// What must be one is kept on globalThis.
import path from "node:path";
import { execPolicy } from "./approvals.js";
import { Background } from "./background.js";
import { Callers } from "./callers.js";
import { startClock } from "./clock.js";
import { Host } from "./host.js";
import { markGateway } from "./marks.js";
import { complete, runAgent } from "./model.js";
import { channelOf, send } from "./chats.js";
import { preparePolls } from "./polls.js";

/**
 * @typedef {import("./types.js").Api} Api
 * @typedef {object} Shared
 * @property {Callers} callers
 * @property {Background} background
 * @property {Host} host
 * @property {string} hostKey What the host was started with.
 * @property {Set<Api>} copies
 * @property {Map<string, string>} approved The arguments that the owner allowed, by tool call.
 * @property {Map<string, import("./polls.js").Watch>} polls By agent.
 * @property {(session: string) => boolean} [hasSystemEvents]
 * @property {(session: string) => string[]} [peekSystemEvents]
 * @property {string} [dashboardToken] What the dashboard's page shows with each request.
 * @property {Api} [service] The Gateway's copy, which outlives the others.
 */

const slot = Symbol.for("ganglion.shared.v1");
const globals = /** @type {{[slot]?: Shared}} */ (globalThis);

/**
 * Joins this copy to the others, replacing the host if the config has changed.
 * @param {Api} api
 * @returns {Shared}
 */
export function attach(api) {
  const root = api.rootDir ?? path.dirname(import.meta.dirname);
  const start = {
    openclaw_version: api.runtime.version,
    openclaw: {
      plugins: { entries: { ganglion: { config: api.pluginConfig ?? {} } } },
      agents: { defaults: { userTimezone: api.config.agents?.defaults?.userTimezone } },
    },
  };
  const hostKey = JSON.stringify([root, api.version, start]);
  let shared = globals[slot];
  if (shared?.hostKey !== hostKey) {
    void shared?.host.stop();
    const host = new Host({ root, start, serve, stateDir: api.runtime.state.resolveStateDir(), logger: api.logger });
    const lasting = shared ?? { callers: new Callers(), copies: new Set(), approved: new Map(), polls: new Map() };
    shared = Object.assign(lasting, { host, hostKey, background: new Background() });
    globals[slot] = shared;
    host.resident = shared.callers.inGateway;
  }
  follow(api, shared);
  return shared;
}

/** @type {Record<string, (api: Api, request: never, signal: AbortSignal) => Promise<unknown>>} */
const methods = {
  complete: (api, request, signal) => complete(api, request, signal, globals[slot]?.service !== undefined),
  run_agent: (api, request, signal) => runAgent(api, request, signal, globals[slot]?.callers),
  send,
  channel_of: channelOf,
  exec_policy: execPolicy,
};

/** @type {import("./rpc.js").Server} */
async function serve(method, params, signal) {
  const api = globals[slot]?.service ?? [...(globals[slot]?.copies ?? [])].at(-1);
  if (!api) throw new Error("the plugin is being unloaded");
  if (!Object.hasOwn(methods, method)) throw new Error(`unknown method ${method}`);
  return methods[method](api, /** @type {never} */ (params), signal);
}

/**
 * Ties the host's life to the copies' and to the service's.
 * @param {Api} api
 * @param {Shared} shared
 */
function follow(api, shared) {
  shared.copies.add(api);
  api.lifecycle?.onDispose?.(async () => {
    shared.copies.delete(api);
    if (shared.copies.size === 0) await shared.host.stop();
  });
  let stopClock = () => {};
  api.registerService({
    id: "ganglion",
    start(context) {
      shared.service = api;
      markGateway(process.env);
      shared.callers.inGateway = true;
      shared.host.resident = true;
      shared.host.prepare().catch((error) => context.serviceHealth?.reportFailure(error));
      preparePolls(shared).catch((error) => api.logger.warn(`ganglion: idle polls will go to the model: ${error}`));
      stopClock = startClock(api, shared);
    },
    async stop() {
      stopClock();
      shared.service = undefined;
      shared.hostKey = ""; // The next load may be an upgrade, or come after Go was installed.
      await shared.host.stop();
    },
  });
}
