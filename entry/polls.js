// Lets the host end OpenClaw's scheduled poll when it carries nothing.
import { relay } from "./hooks.js";

/**
 * OpenClaw empties a session's event queue into the turn before any hook of that turn runs, and
 * shows the events to none. So the queue is watched from when the poll's job starts. A wake that
 * was not watched, as one that an event or a person caused, always goes to the model.
 * @typedef {{sessions: string[], sawEvents: boolean, timer?: NodeJS.Timeout, endsAt: number}} Watch
 */

const lookEveryMs = 5;
const longestWatchMs = 60_000;

/**
 * @param {import("./types.js").Api} api
 * @param {import("./shared.js").Shared} shared
 */
export function registerPolls(api, shared) {
  const { polls } = shared;
  api.on("cron_changed", async ({ action, job, agentId = job?.agentId ?? "main" }) => {
    if (job?.payload?.kind !== "heartbeat" || (action !== "started" && action !== "finished")) return;
    const earlier = polls.get(agentId);
    clearInterval(earlier?.timer);
    /** @type {Watch} */
    const watch = {
      sessions: earlier?.sessions ?? [`agent:${agentId}:main`],
      sawEvents: false,
      endsAt: action === "started" ? Date.now() + longestWatchMs : 0,
    };
    polls.set(agentId, watch);
    if (action === "finished") return;
    const look = () => {
      watch.sawEvents ||= watch.sessions.some((session) => shared.hasSystemEvents?.(session) ?? true);
      if (watch.sawEvents || Date.now() > watch.endsAt) clearInterval(watch.timer);
    };
    watch.timer = setInterval(look, lookEveryMs).unref();
    look();
  });

  api.on("before_agent_reply", async ({ cleanedBody: text }, context) => {
    if (context.trigger !== "heartbeat") return;
    const { agentId = "main", sessionKey = "" } = context;
    const watch = polls.get(agentId);
    // A poll in an isolated session reads the queue of the session that it is for.
    const sessions = [...new Set([sessionKey.replace(/:heartbeat$/, ""), sessionKey])];
    const quiet = watch && !watch.sawEvents && Date.now() < watch.endsAt && sessions.every((session) => watch.sessions.includes(session));
    clearInterval(watch?.timer);
    polls.set(agentId, { sessions, sawEvents: false, endsAt: 0 });
    const caller = shared.callers.ofTurn(context);
    const verdict = /** @type {{handled: boolean} | undefined} */ (await relay(api, shared, "poll", caller, { text, has_events: !quiet }));
    return verdict?.handled ? { handled: true } : undefined;
  });
}

/**
 * Loads what looks at the queue, which must not wait for an import when a poll starts.
 * @param {import("./shared.js").Shared} shared
 */
export async function preparePolls(shared) {
  const { hasSystemEvents, peekSystemEvents } = await import("openclaw/plugin-sdk/infra-runtime");
  Object.assign(shared, { hasSystemEvents, peekSystemEvents });
}
