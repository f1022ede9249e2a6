// Relays the agent's commands and file edits, and adds the host's answer to the tool's result and to the reply.
import { relay } from "./hooks.js";

/** @typedef {{status?: string, exitCode?: number | null, aggregated?: string, cwd?: string, durationMs?: number, startedAt?: number}} ExecDetails */

const editTools = ["write", "edit", "apply_patch"];
const keptAtEachEnd = 8_000;

/** @param {string} output */
function withoutMiddle(output) {
  return output.length <= 2 * keptAtEachEnd ? output : `${output.slice(0, keptAtEachEnd)}\n${output.slice(-keptAtEachEnd)}`;
}

/**
 * @param {import("./types.js").Api} api
 * @param {import("./shared.js").Shared} shared
 */
export function registerCommandWatch(api, shared) {
  api.registerAgentToolResultMiddleware(
    async ({ toolName, args, cwd, isError, result }, context) => {
      const caller = shared.callers.ofSession(context);
      if (editTools.includes(toolName) && !isError) {
        await relay(api, shared, "tool_result", caller, { edited: String(args.path ?? "files") });
      }
      const details = /** @type {ExecDetails | undefined} */ (result.details);
      const background = details?.status === "running";
      // A command that is still running, or was never allowed to, has no exit code.
      const ended = typeof details?.exitCode === "number";
      const ran =
        toolName === "exec" && (ended || background)
          ? {
              command: String(args.command),
              dir: details.cwd ?? cwd,
              exit_code: details.exitCode ?? 0,
              output: withoutMiddle(details.aggregated ?? ""),
            }
          : undefined;
      const duration = background ? Date.now() - (details.startedAt ?? Date.now()) : details?.durationMs;
      // Only a turn that ran a command can earn a line under its reply.
      if (ran) shared.callers.run(caller.run).agent = caller.agent;
      if (toolName !== "tool_call") {
        const use = {
          ...ran,
          tool: toolName,
          path: String(args.path ?? ""),
          failed: isError,
          background,
          duration_ms: Math.round(duration ?? 0),
        };
        void relay(api, shared, "tool_use", caller, use);
      }
      if (!ran || !ended) return;
      const added = /** @type {{context: string} | undefined} */ (await relay(api, shared, "tool_result", caller, ran));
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
