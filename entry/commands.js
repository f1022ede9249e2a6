// Relays the agent's commands and file edits, and adds the host's answer to the tool's result.
import { relay } from "./hooks.js";

/** @typedef {{status?: string, exitCode?: number | null, aggregated?: string, cwd?: string}} ExecDetails */

const editTools = ["write", "edit", "apply_patch"];
const keptAtEachEnd = 8_000;

/** @param {string} output */
function ends(output) {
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
      if (editTools.includes(toolName) && !isError) await relay(api, shared, "tool_result", caller, { edited: String(args.path ?? "files") });
      const details = /** @type {ExecDetails | undefined} */ (result.details);
      // A command that is still running, or was never allowed to, has no exit code.
      if (toolName !== "exec" || typeof details?.exitCode !== "number") return;
      const ran = { command: String(args.command), dir: details.cwd ?? cwd, exit_code: details.exitCode, output: ends(details.aggregated ?? "") };
      const added = /** @type {{context: string} | undefined} */ (await relay(api, shared, "tool_result", caller, ran));
      return added?.context ? { result: { ...result, content: [...result.content, { type: "text", text: added.context }] } } : undefined;
    },
    { runtimes: ["openclaw", "codex"] },
  );
}
