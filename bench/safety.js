// What a forget and a P0 save cost in a large store, and how long 记住 waits behind long work.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { spread, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";
import { grown } from "./scale.js";

const size = 100_000;
const sealedEvery = 50;
const pauseMs = 100;

/** @param {number[]} times */
const withWorst = (times) => `${spread(times)}, worst ${Math.max(...times).toFixed(0)} ms of ${times.length}`;

/** @returns {import("./data.js").Memory[]} */
function source() {
  const lines = ["en", "zh"].flatMap((language) =>
    fs
      .readFileSync(path.join(import.meta.dirname, `data/personal-${language}.memories.jsonl`), "utf8")
      .trim()
      .split("\n"),
  );
  return lines.map((line) => JSON.parse(line));
}

/**
 * Sends a message, and fails unless it was done.
 * @param {Ganglion} ganglion
 * @param {string} text
 * @param {RegExp} done
 */
async function say(ganglion, text, done) {
  const { reply } = await /** @type {Promise<{reply: string}>} */ (ganglion.call("event.message", { text }));
  if (!done.test(reply)) throw new Error(`${text}: ${reply}`);
}

let nextLocker = 1;

/**
 * @param {Ganglion} ganglion
 * @param {string} name
 * @param {Promise<unknown>} work
 */
async function rememberDuring(ganglion, name, work) {
  const started = performance.now();
  const ended = work.then(() => true);
  const waits = [];
  while (!(await Promise.race([ended, sleep(pauseMs, false)]))) {
    waits.push(...(await timeEach([`记住 第 ${nextLocker++} 号柜子在三楼`], (text) => say(ganglion, text, /已记住/))));
  }
  console.log(`记住 during ${name} (${((performance.now() - started) / 1000).toFixed(1)} s): ${withWorst(waits)}`);
}

/**
 * @param {Ganglion} ganglion
 * @param {import("./data.js").Memory[]} memories
 */
async function forgets(ganglion, memories) {
  const sample = (/** @type {number} */ offset) => Array.from({ length: 40 }, (_, i) => memories[i * 2450 + offset]);
  const forget = (/** @type {string} */ words) => say(ganglion, `忘记 ${words}`, /已忘记/);
  console.log(`forget by id: ${withWorst(await timeEach(sample(1), ({ id }) => forget(id)))}`);
  console.log(`forget by words: ${withWorst(await timeEach(sample(2), ({ text }) => forget(text)))}`);
  console.log(`forget a P0 by words: ${withWorst(await timeEach(sample(0), ({ text }) => forget(text)))}`);
}

export async function safety() {
  const memories = grown(source(), size).map((memory, i) => ({
    ...memory,
    session: undefined,
    privacy: i % sealedEvery === 0 ? "P0" : "P1",
  }));
  const ganglion = new Ganglion();
  await rememberDuring(ganglion, "the import", ganglion.load(memories));
  await ganglion.restart();
  await ganglion.search("garden", 1);
  await sleep(2000); // Someone has to type the next message.
  const secrets = Array.from({ length: 100 }, (_, i) => `记住 ${i} 号柜的密码是 orchid${i}x`);
  console.log(`P0 save: ${withWorst(await timeEach(secrets, (text) => say(ganglion, text, /已加密/)))}`);
  await forgets(ganglion, memories);
  const more = memories.slice(0, 20_000).map((memory) => ({ ...memory, id: `n${memory.id}`, text: `${memory.text} again` }));
  await rememberDuring(ganglion, "an import of 20,000 more", ganglion.load(more));
  await rememberDuring(ganglion, "the first cleanup", ganglion.call("memory.cleanup", {}));
  await rememberDuring(ganglion, "a backup", ganglion.call("backup", { file: path.join(ganglion.stateDir, "backup.tar.gz") }));
  await ganglion.close();
  console.log(
    `cold CLI forget: ${withWorst(await timeEach(memories.slice(3, 13), ({ text }) => ganglion.cli("memory", "forget", "--", text)))}`,
  );
  console.log(`cold CLI P0 save: ${withWorst(await timeEach(secrets.slice(0, 10), (text) => ganglion.cli("say", `${text}y`)))}`);
}
