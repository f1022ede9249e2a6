import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratch } from "./data.js";
import { Ganglion } from "./ganglion.js";

/**
 * Gives task-tree ten data-analysis goals, each with messy data and a check that the model cannot see.
 * @param {string} agent A command that answers the prompt on its standard input.
 */
export async function goals(agent) {
  const all = path.join(import.meta.dirname, "data/goals");
  for (const name of fs.readdirSync(all)) {
    const dir = fs.mkdtempSync(path.join(scratch, "goal-"));
    execFileSync("bash", [path.join(all, name, "setup.sh")], { cwd: dir });
    const goal = fs.readFileSync(path.join(all, name, "goal.txt"), "utf8");
    const check = `python3 "${path.join(all, "../check_goal.py")}" "${path.join(all, name, "expected.json")}"`;
    const flags = ["--dir", dir, "--check", check, "--yes", "--agent-cmd", agent];
    /** @type {{status: string, verified: boolean, model_calls: number}} */
    const { status, verified, model_calls: calls } = new Ganglion().json("task", "run", goal, ...flags);
    console.log(`${name}: ${verified ? "verified" : status} after ${calls} model calls`);
  }
}
