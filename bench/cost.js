// What the whole pack costs, with 10,000 memories and 10,000 notes.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readStores, spread, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";

const size = 10_000;
const tickMs = 30_000;
const idleTicks = 4;

/**
 * @param {number[]} pids
 * @param {(folder: string) => number} measure
 */
const sum = (pids, measure) => pids.reduce((total, pid) => total + measure(`/proc/${pid}`), 0);

/** @param {string} folder */
function nanosecondsRun(folder) {
  const schedules = fs.readdirSync(`${folder}/task`).map((task) => fs.readFileSync(`${folder}/task/${task}/schedstat`, "utf8"));
  return schedules.reduce((total, schedule) => total + Number(schedule.split(" ")[0]), 0);
}

/**
 * @param {string} field Of smaps_rollup.
 * @returns {(folder: string) => number}
 */
const megabytes = (field) => (folder) =>
  Number(fs.readFileSync(`${folder}/smaps_rollup`, "utf8").match(new RegExp(`^${field}:\\s*(\\d+)`, "m"))?.[1]) / 1024;

/** @param {string} data */
export async function cost(data) {
  const stores = ["locomo", "cmrc-zh"].flatMap((set) => readStores(path.join(data, set)));
  const texts = stores.flatMap(({ memories }) => memories);
  const ganglion = new Ganglion();
  const notes = Array.from({ length: size }, (_, i) => {
    const task = texts[(i * 7) % texts.length].text.slice(0, 80);
    return JSON.stringify({
      id: `exp_${i.toString(16).padStart(12, "0")}`,
      timestamp: "2026-05-02T09:15:00+08:00",
      task,
      outcome: "failure",
      attempt: { command: `make t${i}` },
      result: { error: `no rule for t${i}`, fix: "make all" },
      tags: [],
      lesson: i % 10 ? "" : task,
    });
  });
  fs.mkdirSync(path.join(ganglion.stateDir, "memory/experiments"), { recursive: true });
  fs.writeFileSync(path.join(ganglion.stateDir, "memory/experiments/experiments.jsonl"), `${notes.join("\n")}\n`);
  await ganglion.load(
    Array.from({ length: size }, (_, i) => ({
      ...texts[i % texts.length],
      id: `m${i}`,
      time: new Date(Date.now() - Math.floor(i / 100) * 86_400_000 * 0.8).toISOString(),
      text: `${texts[i % texts.length].text} ${i}`,
    })),
  );
  await ganglion.call("doctor", {});
  await ganglion.call("heartbeat.tick", {});
  await ganglion.close();

  await ganglion.call("doctor", {});
  const questions = stores.flatMap(({ queries }) => queries.map(({ query }) => query));
  const times = [];
  for (const text of questions) {
    times.push(
      ...(await timeEach([text], () => ganglion.call("event.message", { text }).then(() => ganglion.call("event.prompt", { text })))),
    );
    await sleep(25); // Turns come apart, and after a pause a store checks its files for edits.
  }
  console.log(`added to each of ${times.length} turns: ${spread(times)}`);

  const { plugins } = await /** @type {Promise<{plugins: {id: string, pid: number}[]}>} */ (ganglion.call("plugins.list", {}));
  const pids = [
    ...plugins.map(({ pid }) => pid),
    Number(fs.readFileSync(`/proc/${plugins[0].pid}/status`, "utf8").match(/PPid:\s*(\d+)/)?.[1]),
  ];
  console.log(`PSS of ${pids.length} processes: ${sum(pids, megabytes("Pss")).toFixed(0)} MB`);
  console.log(
    `of which each one's own: ${pids.map((pid, i) => `${plugins[i]?.id ?? "host"} ${sum([pid], megabytes("Pss_Anon")).toFixed(1)}`).join(", ")}`,
  );
  const before = sum(pids, nanosecondsRun);
  for (let tick = 0; tick < idleTicks; tick++) await Promise.all([ganglion.call("event.tick", {}), sleep(tickMs)]);
  console.log(`idle: ${(((sum(pids, nanosecondsRun) - before) / 1e6 / (idleTicks * tickMs)) * 100).toFixed(3)}% of a core`);
  await ganglion.close();
}
