// Reads a tool's result for what it says of a command or an edit.

/**
 * @typedef {object} ExecDetails
 * @property {string} [status]
 * @property {number | null} [exitCode]
 * @property {string} [aggregated]
 * @property {string} [cwd]
 * @property {string} [sessionId]
 * @property {number} [durationMs]
 * @property {number} [startedAt]
 * @property {string} [patch]
 * @typedef {{content: {type: string, text?: string}[], details?: unknown}} Result
 * @typedef {{exit_code: number, output: string, running?: boolean, no_exit_code?: boolean}} Outcome
 */

const keptAtEachEnd = 8_000;
const changeCharacters = 2_000;
/** Codex puts these lines before what a command printed, in some of its versions. */
const codexCode = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;
const codexOutput = /^(?:(?:Chunk ID|Wall time|Exit code|Original token count|Total output lines):.*\n|Process .*\n)+Output:\n?/;

/** @param {string} output */
function withoutMiddle(output) {
  return output.length <= 2 * keptAtEachEnd ? output : `${output.slice(0, keptAtEachEnd)}\n${output.slice(-keptAtEachEnd)}`;
}

/** @param {Result} result */
export function detailsOf({ details }) {
  return /** @type {ExecDetails} */ (details && typeof details === "object" ? details : {});
}

/**
 * Gives nothing for a command that was not allowed to run, or was killed.
 * @param {Result} result
 * @param {string | undefined} runtime
 * @returns {Outcome | undefined}
 */
export function outcomeOf(result, runtime) {
  const { status, exitCode, aggregated } = detailsOf(result);
  const text = result.content.map((part) => part.text ?? "").join("\n");
  if (status === "running") return { exit_code: 0, output: "", running: true };
  if (typeof exitCode === "number") return { exit_code: exitCode, output: withoutMiddle(aggregated ?? text) };
  if (runtime !== "codex" || status) return undefined;
  const heading = codexOutput.exec(text)?.[0] ?? "";
  const code = codexCode.exec(heading)?.[1];
  return { exit_code: Number(code ?? 0), output: withoutMiddle(text.slice(heading.length)), no_exit_code: code === undefined };
}

/**
 * Gives each file that an edit tool changed, with the lines that went and came.
 * @param {Record<string, unknown>} args
 * @param {Result} result
 * @returns {{edited: string, change: string}[]}
 */
export function editsOf(args, result) {
  const patch = String(detailsOf(result).patch ?? args.input ?? args.command ?? "");
  const changed = (/** @type {string} */ lines) => (lines.match(/^[-+](?![-+]{2} ).*/gm) ?? []).join("\n").slice(0, changeCharacters);
  if (args.path) return [{ edited: String(args.path), change: changed(patch) || String(args.content ?? "").slice(0, changeCharacters) }];
  return patch
    .split(/^\*\*\* (?:Add|Update|Delete) File: /m)
    .slice(1)
    .map((part) => ({ edited: part.split("\n", 1)[0].trim(), change: changed(part) }));
}
