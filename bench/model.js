// task-tree against a real model on llama.cpp's server. What it writes runs inside bubblewrap.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "./data.js";
import { Ganglion } from "./ganglion.js";

const address = "http://127.0.0.1:18777";

/** Each goal, with what out.txt must then hold. */
const goals = [
  ["Write the word hello into the file out.txt", "hello"],
  ["Write the sum of the numbers from 1 to 100 into out.txt", "5050"],
  ["Count the data rows of sales.csv and write the number into out.txt", "3"],
  ["Sum the amount column of sales.csv and write the total into out.txt", "21"],
  ["Find the largest amount in sales.csv and write it into out.txt", "9"],
  ["Total sales.csv by month, find the best month, and write its name into out.txt", "jan"],
  ["把单词 hello 写入文件 out.txt", "hello"],
  ["把 1 到 100 的和写入 out.txt", "5050"],
  ["统计 sales.csv 的数据行数，写入 out.txt", "3"],
  ["对 sales.csv 的 amount 列求和，写入 out.txt", "21"],
  ["找出 sales.csv 中最大的 amount，写入 out.txt", "9"],
  ["按月汇总 sales.csv，把销售额最高的月份写入 out.txt", "jan"],
];

/** @typedef {{id: string, status: string, verified: boolean, run: string, model_calls: number, attempts: {failure?: string}[]}} Outcome */

/** @param {string} gguf */
export async function model(gguf) {
  const server = spawn(
    "llama-server",
    ["-m", gguf, "--host", "127.0.0.1", "--port", new URL(address).port, "-c", "8192", "-np", "1", "--seed", "1"],
    { stdio: "ignore" },
  );
  try {
    while (!(await fetch(`${address}/health`).catch(() => undefined))?.ok && server.exitCode === null) await sleep(200);
    const ganglion = new Ganglion();
    const config = {
      host: { endpoint: { base_url: `${address}/v1`, model: "local" } },
      "task-tree": { wrapper: ["bubblewrap"], max_tokens: 400, timeout_seconds: 10, max_model_calls: 12 },
    };
    fs.writeFileSync(path.join(ganglion.stateDir, "openclaw.json"), JSON.stringify({ plugins: { entries: { ganglion: { config } } } }));
    for (const [goal, answer] of goals) {
      const dir = fs.mkdtempSync(path.join(scratch, "goal-"));
      fs.writeFileSync(path.join(dir, "sales.csv"), "month,amount\njan,5\njan,7\nfeb,9\n");
      /** @type {Outcome} */
      const outcome = ganglion.json("task", "run", goal, "--dir", dir, "--check", `test "$(cat out.txt)" = ${answer}`, "--yes");
      const right = fs.existsSync(path.join(dir, "out.txt")) && fs.readFileSync(path.join(dir, "out.txt"), "utf8").trimEnd() === answer;
      /** @type {Outcome} */
      const { attempts } = ganglion.json("task", "show", outcome.id);
      const agreement = (outcome.status === "done") === right ? "agrees" : "DISAGREES";
      console.log(`${outcome.status}, run ${outcome.run}, ${outcome.model_calls} calls, ${agreement} with out.txt: ${goal}`);
      for (const { failure } of attempts ?? []) console.log(`  ${failure ?? "passed"}`);
    }
  } finally {
    server.kill();
  }
}
