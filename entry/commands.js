// Relays the agent's commands and file edits, and adds the host's answer to the tool's result and to the reply.
import { relay } from "./hooks.js";
import { detailsOf, editsOf, outcomeOf } from "./results.js";

const editTools = ["write", "edit", "apply_patch"];
const shellTools = ["exec", "bash"];

/**
 * @param {import("./types.js").Api} api
 * @param {import("./shared.js").Shared} shared
 */
export function registerCommandWatch(api, shared) {
  async function relayUnpolled() {
    for (const { caller, ended } of shared.background.unpolled((session) => shared.peekSystemEvents?.(session) ?? [])) {
      await relay(api, shared, "tool_result", caller, ended);
    }
  }

  api.registerAgentToolResultMiddleware(
    async ({ toolName, args, cwd, isError, result }, context) => {
      const caller = shared.callers.ofSession(context);
      const details = detailsOf(result);
      const outcome = shellTools.includes(toolName) || toolName === "process" ? outcomeOf(result, context.runtime) : undefined;
      const ran = outcome && toolName !== "process" ? { command: String(args.command), dir: details.cwd ?? cwd, ...outcome } : undefined;
      // Only a turn that ran a command can earn a line under its reply.
      if (ran) shared.callers.run(caller.run).agent = caller.agent;
      if (toolName !== "tool_call") {
        const duration = ran?.running ? Date.now() - (details.startedAt ?? Date.now()) : details.durationMs;
        const use = { tool: toolName, path: String(args.path ?? ""), failed: isError, duration_ms: Math.round(duration ?? 0) };
        // A command with no exit code would pass for a success there.
        void relay(api, shared, "tool_use", caller, { ...(!ran?.no_exit_code && ran), ...use, background: Boolean(ran?.running) });
      }

      const polled = toolName === "process" && outcome && !outcome.running ? shared.background.take(String(details.sessionId)) : undefined;
      await relayUnpolled();
      for (const edit of editTools.includes(toolName) && !isError ? editsOf(args, result) : []) {
        await relay(api, shared, "tool_result", caller, { ...edit, dir: cwd ?? caller.workspace });
      }
      if (ran?.running && details.sessionId) {
        const running = { command: ran.command, dir: ran.dir, caller, session: context.sessionKey ?? "", since: Date.now() };
        shared.background.follow(details.sessionId, running, () => void relayUnpolled());
      }
      const seen = polled ? { command: polled.command, dir: polled.dir, ...outcome } : ran;
      if (!seen) return;
      const added = /** @type {{context: string} | undefined} */ (await relay(api, shared, "tool_result", caller, seen));
      return added?.context ? { result: { ...result, content: [...result.content, { type: "text", text: added.context }] } } : undefined;
    },
    { runtimes: ["openclaw", "codex"] },
  );

  api.on("reply_payload_sending", async ({ kind, payload, runId, sessionKey }) => {
    const { agent } = shared.callers.run(runId);
    if (kind !== "final" || !payload.text || !agent) return;
    /** @type {import("./types.js").Caller} */
    const caller = { agent, session: sessionKey, run: runId, audience: "background" };
    const added = /** @type {{context: string} | undefined} */ (await relay(api, shared, "reply", caller, {}));
    return added?.context ? { payload: { ...payload, text: `${payload.text}\n\n${added.context}` } } : undefined;
  });
}
