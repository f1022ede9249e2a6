import fs from "node:fs";
import path from "node:path";
import { spread, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";

/** The worst case: every task has a check and a dependency, all but the last few are done, and Ganglion closed each. */
export async function tasks() {
  const ganglion = new Ganglion();
  const dir = path.join(ganglion.stateDir, "ganglion/agents/main/tasks");
  const numbers = Array.from({ length: 10_000 }, (_, i) => i + 1);
  const lines = numbers.map((n) => {
    const indent = n % 10 === 1 ? "" : "  ";
    const mark = n > 9990 ? " " : "x";
    const after = n % 10 > 2 ? `    after: t${n - 1}\n` : "";
    return `${indent}[${mark}] (t${n}) 汇总第 ${n} 份报表\n    check: test -s out${n}.csv\n${after}`;
  });
  const facts = numbers.map((n) => `t${n}\t0123456789abcdef\t0123456789abcdef\t\t1800000000\n`);
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(path.join(dir, "tasks.txt"), lines.join(""));
  fs.writeFileSync(path.join(dir, "facts.tsv"), `ganglion-task-facts 1 last_id 10000\n${facts.join("")}`);
  const calls = Array.from({ length: 100 });
  console.log(`task next, in a running host: ${spread(await timeEach(calls, () => ganglion.call("task.next", {})))}`);
  await ganglion.close();
  console.log(`task next, as a cold command: ${spread(await timeEach(calls, () => ganglion.cli("task", "next")))}`);
}
