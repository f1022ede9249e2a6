// With the skill alone no entry runs, and OpenClaw tells a command only whether its turn came from a chat channel.
// A scheduled job's turn does not, as the owner's web chat does not, and its answer may go to a group.
import { existsSync } from "node:fs";
import path from "node:path";

/**
 * Whether a scheduled job may be what runs this command. It goes by OpenClaw's record of the jobs that are running,
 * and where that cannot be read the answer is yes.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} stateDir
 */
export async function mayBeScheduled(env, stateDir) {
  const file = path.join(stateDir, "state/openclaw.sqlite");
  const isFromNoChannel = env.OPENCLAW_SHELL === "exec" && !env.OPENCLAW_CHANNEL_CONTEXT && !env.GANGLION_CALLER;
  if (!isFromNoChannel || !existsSync(file)) return false;
  try {
    const { DatabaseSync } = await import("node:sqlite");
    const state = new DatabaseSync(file, { readOnly: true, timeout: 2_000 });
    const running = state.prepare("SELECT 1 FROM cron_run_receipts WHERE status = 'running'").get();
    state.close();
    return running !== undefined;
  } catch {
    return true;
  }
}
