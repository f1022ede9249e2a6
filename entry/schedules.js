// With the skill alone no entry runs, and OpenClaw tells a command only whether its turn came from a chat channel.
// A scheduled job's turn does not, as the owner's web chat does not, and its answer may go to a group.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";

const countRunning = `
  const state = new (require("node:sqlite").DatabaseSync)(process.argv[1], { readOnly: true, timeout: 2000 });
  const count = (from) => state.prepare("SELECT count(*) AS n FROM " + from).get().n;
  const hasRun = count("sqlite_master WHERE name = 'cron_run_receipts'");
  process.stdout.write(String(hasRun && count("cron_run_receipts WHERE status = 'running'")));`;

/**
 * Whether a scheduled job may be what runs this command. It goes by OpenClaw's record of the jobs that are running,
 * and where that cannot be read the answer is yes.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} stateDir
 */
export function mayBeScheduled(env, stateDir) {
  const file = path.join(stateDir, "state/openclaw.sqlite");
  const isFromNoChannel = env.OPENCLAW_SHELL === "exec" && !env.OPENCLAW_CHANNEL_CONTEXT && !env.GANGLION_CALLER;
  if (!isFromNoChannel || !existsSync(file)) return false;
  // A login shell can put an older Node before OpenClaw's, which has SQLite.
  const onPath = (env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, path.basename(process.execPath)));
  for (const node of [process.execPath, ...onPath.filter(existsSync)]) {
    const { status, stdout } = spawnSync(node, ["--eval", countRunning, file], { encoding: "utf8", timeout: 10_000 });
    if (status === 0) return stdout !== "0";
  }
  return true;
}
