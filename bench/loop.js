import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratch, spread } from "./data.js";
import { Ganglion } from "./ganglion.js";

/** @param {string} repo */
function commitAll(repo) {
  for (const command of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "First"],
  ]) {
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...command], { cwd: repo });
  }
}

/** Ideas that are judged in a minute. The verify waits 3 s, and the agent half a second. One idea in seven is a gain. */
export async function parallel() {
  const repo = fs.mkdtempSync(path.join(scratch, "repo-"));
  fs.writeFileSync(path.join(repo, "0.cost"), "1000\n");
  commitAll(repo);
  const agent = "read a n rest; sleep 0.5; echo $((n % 7 ? 1 : -1)) > $n.cost; echo Idea $n";
  const verify = `sleep 3; cat *.cost | awk '{sum += $1} END {print "METRIC cost=" sum}'`;
  const job = ["--repo", repo, "--goal", "lower the cost", "--verify", verify, "--agent-cmd", agent, "--max-minutes", "1.25"];
  for (const runner of process.env.GANGLION_TEST_SLURM ? ["local", "slurm"] : ["local"]) {
    const [one, four] = ["1", "4"].map((lanes) => {
      /** @type {{history: {time: string}[]}} */
      const { history } = new Ganglion().json("loop", "start", ...job, "--runner", runner, "--parallel", lanes);
      const times = history.map(({ time }) => Date.parse(time));
      // Both are counted over the same time, from their first verdict.
      return (60 / 50) * times.slice(1).filter((time) => time - times[0] <= 50_000).length;
    });
    console.log(`${runner}: ${one.toFixed(1)} ideas a minute in one lane, ${four.toFixed(1)} in four: ${(four / one).toFixed(2)} times`);
  }
}

/** The time from one verdict to the next, with an agent and a verify that take next to none. */
export async function loop() {
  const repo = fs.mkdtempSync(path.join(scratch, "repo-"));
  for (let i = 0; i < 1000; i++) {
    fs.mkdirSync(path.join(repo, `pkg${i % 50}`), { recursive: true });
    fs.writeFileSync(path.join(repo, `pkg${i % 50}`, `file${i}.txt`), `line of file ${i}\n`.repeat(250));
  }
  fs.writeFileSync(path.join(repo, "cost"), "1000\n");
  commitAll(repo);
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
