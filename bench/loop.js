import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratch, spread } from "./data.js";
import { Ganglion } from "./ganglion.js";

/** The time from one verdict to the next, with an agent and a verify that take next to none. */
export async function loop() {
  const repo = fs.mkdtempSync(path.join(scratch, "repo-"));
  for (let i = 0; i < 1000; i++) {
    fs.mkdirSync(path.join(repo, `pkg${i % 50}`), { recursive: true });
    fs.writeFileSync(path.join(repo, `pkg${i % 50}`, `file${i}.txt`), `line of file ${i}\n`.repeat(250));
  }
  fs.writeFileSync(path.join(repo, "cost"), "1000\n");
  for (const command of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "First"],
  ]) {
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...command], { cwd: repo });
  }
  const agent = "read a n rest; echo $((n % 2 ? 1000 - n : 1000 + n)) > cost";
  const flags = [
    "--repo",
    repo,
    "--goal",
    "lower the cost",
    "--verify",
    "read c < cost; echo METRIC cost=$c",
    "--agent-cmd",
    agent,
    "--max-iterations",
    "200",
  ];
  /** @type {{history: {time: string}[]}} */
  const { history } = new Ganglion().json("loop", "start", ...flags);
  const times = history.map(({ time }) => Date.parse(time));
  console.log(`an attempt, of ${history.length}, half of them kept: ${spread(times.slice(1).map((time, i) => time - times[i]))}`);
}
