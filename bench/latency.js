// How long a person waits for the hooks and for a cold command, with all six plugins on.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { spread, timeEach } from "./data.js";
import { buildIn, Ganglion, thisBuild } from "./ganglion.js";

const rounds = 10;
/** Turns come apart. Without a pause, a hook would share its cores with the observers of the turns before it. */
const pauseMs = 15;

/** @param {number} i */
const message = (i) => (i % 2 ? `我对什么过敏？${i}` : `Please review the change in file number ${i}`);

/** A request after 记住 would go on to the model, which is a whole turn and not a save. @param {number} i */
const fact = (i) => (i % 2 ? `第 ${i} 号柜子在三楼` : `locker ${i} is on the third floor`);

/** @type {{name: string, each: number, pause?: number, act: (ganglion: Ganglion, i: number) => unknown}[]} */
const trials = [
  { name: "message hook", each: 100, pause: pauseMs, act: (ganglion, i) => ganglion.call("event.message", { text: message(i) }) },
  { name: "message hook, back to back", each: 300, act: (ganglion, i) => ganglion.call("event.message", { text: message(i) }) },
  { name: "prompt hook", each: 100, pause: pauseMs, act: (ganglion, i) => ganglion.call("event.prompt", { text: message(i) }) },
  { name: "cold CLI search", each: 10, act: (ganglion, i) => ganglion.cli("memory", "search", message(i)) },
  { name: "cold CLI say 记住", each: 10, act: (ganglion, i) => ganglion.cli("say", `记住 ${fact(i)}`) },
];

/** @param {import("./ganglion.js").Build} build */
async function started(build) {
  const ganglion = new Ganglion({}, build);
  await ganglion.load(Array.from({ length: 200 }, (_, i) => ({ id: `m${i}`, text: `第 ${i} 个项目的负责人在 room ${i}` })));
  await ganglion.call("memory.save", { text: "我对花生过敏" });
  await ganglion.call("doctor", {});
  return ganglion;
}

/**
 * @param {Ganglion} ganglion
 * @param {typeof trials[number]} trial
 * @param {number} round
 */
async function timeRound(ganglion, { each, pause, act }, round) {
  const times = [];
  for (let i = round * each; i < (round + 1) * each; i++) {
    times.push(...(await timeEach([i], async () => act(ganglion, i))));
    if (pause) await sleep(pause);
  }
  await ganglion.call("doctor", {}); // It waits for what is queued, which the next round should not pay for.
  return times;
}

/** @param {Ganglion} ganglion */
async function megabytes(ganglion) {
  const rollups = (await ganglion.processes()).map(({ pid }) => fs.readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"));
  return rollups.reduce((total, rollup) => total + Number(rollup.match(/^Pss:\s*(\d+)/m)?.[1]) / 1024, 0);
}

/** @param {string} [other] Another build to measure beside this one, in alternate rounds: what its `scripts/package --host --out` wrote. */
export async function latency(other) {
  const packs = [{ label: "this", ganglion: await started(thisBuild) }];
  if (other) packs.push({ label: "other", ganglion: await started(await buildIn(other)) });
  for (const trial of trials) {
    const times = packs.map(() => /** @type {number[]} */ ([]));
    for (let round = 0; round < rounds; round++) {
      for (const [i, { ganglion }] of packs.entries()) times[i].push(...(await timeRound(ganglion, trial, round)));
    }
    for (const [i, { label }] of packs.entries()) console.log(`${trial.name}, ${label}: ${spread(times[i])}`);
  }
  for (const { label, ganglion } of packs) {
    console.log(`PSS, ${label}: ${(await megabytes(ganglion)).toFixed(1)} MB`);
    await ganglion.close();
  }
}
