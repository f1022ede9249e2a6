// Learning from ordinary talk: what is kept of it, and what later turns are given.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { mean, readLines } from "./data.js";
import { Ganglion } from "./ganglion.js";

/**
 * @typedef {object} Line
 * @property {"say" | "ask"} kind
 * @property {string} text
 * @property {string} [answer]
 * @property {string[]} [keep] One memory must hold all of these. `a|b` is either.
 * @property {string[]} [never]
 * @property {string[]} [need]
 * @property {string[]} [stale]
 * @typedef {{text: string, status: string, source?: string}} Exported
 * @typedef {(prompt: string) => string} Model
 */

const folder = path.join(import.meta.dirname, "data/talk");
/** How many turns the Gateway lets wait in a chat with no pause. */
const batchTurns = 12;
/** The size of a stock turn's request, which the Gateway suite measures. */
const turnCharacters = 60_698;

/**
 * With no arguments, replays the replies that were recorded for each person.
 * @param {string} [name] One person, whose replies are to be recorded.
 * @param {string} [command] The model: it gets each prompt on its standard input.
 */
export async function talk(name, command) {
  if (name && command) return measure(name, recording(name, command));
  const names = fs.readdirSync(folder).flatMap((file) => file.match(/^(.+)\.replies\.jsonl$/)?.[1] ?? []);
  for (const one of name ? [name] : names) await measure(one, replaying(one));
}

/** Ids differ from run to run, so a recorded reply names a memory by its text. @param {string} prompt */
const memoriesIn = (prompt) => [...prompt.matchAll(/^- (m_\w+): (.*) \([\d-]+\)[ *?]*$/gm)].map(([, id, text]) => ({ id, text }));

/** A fact may name the day on which it was said. On any other day that date would be refused as made up. */
const today = new Date().toLocaleDateString("sv");
const todayMark = "{today}";

/** @param {string} text */
const reference = (text) => JSON.stringify(`memory: ${text}`);

/**
 * @param {string} name
 * @param {string} command
 * @returns {Model}
 */
function recording(name, command) {
  const file = path.join(folder, `${name}.replies.jsonl`);
  fs.writeFileSync(file, "");
  return (prompt) => {
    const reply = execSync(command, { input: prompt, encoding: "utf8" });
    const named = memoriesIn(prompt).reduce((text, memory) => text.replaceAll(`"${memory.id}"`, () => reference(memory.text)), reply);
    fs.appendFileSync(file, `${JSON.stringify({ reply: named.replaceAll(today, todayMark) })}\n`);
    return reply;
  };
}

/**
 * @param {string} name
 * @returns {Model}
 */
function replaying(name) {
  const replies = readLines(path.join(folder, `${name}.replies.jsonl`));
  return (prompt) => {
    const { reply = '{"facts": []}' } = replies.shift() ?? {};
    const dated = reply.replaceAll(todayMark, today);
    return memoriesIn(prompt).reduce((text, memory) => text.replaceAll(reference(memory.text), `"${memory.id}"`), dated);
  };
}

/**
 * @param {string} text
 * @param {string} wanted
 */
const has = (text, wanted) => wanted.split("|").some((one) => text.toLowerCase().includes(one.toLowerCase()));

/** @param {boolean[]} outcomes */
const tally = (outcomes) => `${outcomes.filter(Boolean).length} of ${outcomes.length}`;

/**
 * @param {string} name
 * @param {Model} model
 */
async function measure(name, model) {
  /** @type {Line[]} */
  const lines = readLines(path.join(folder, `${name}.jsonl`));
  const says = lines.filter(({ kind }) => kind === "say");
  const ganglion = new Ganglion({}, undefined, model);
  const cost = await converse(ganglion, says);
  /** @type {Exported[]} */
  const memories = ganglion.cli("memory", "export").toString().trim().split("\n").map((line) => JSON.parse(line));
  const own = memories.filter(({ status, source }) => status !== "superseded" && !source);
  // A value that has changed since is kept in the history.
  const kept = says.filter(({ keep }) => keep).map((line) => noted(line, "not kept", isKept(line, memories)));
  const trapped = says.filter(({ never }) => never).map((line) => !noted(line, "stored", !isTrapped(line, own)));
  console.log(`${name}: ${tally(kept)} facts kept; ${tally(trapped)} traps stored; ${cost.refused} proposals refused`);
  await ask(ganglion, lines.filter(({ kind }) => kind === "ask"));
  const share = (100 * cost.characters) / (cost.turns * turnCharacters);
  console.log(`  ${cost.calls} calls of ${Math.round(cost.characters / cost.calls)} characters: ${share.toFixed(1)}% of ${cost.turns} stock turns`);
  await ganglion.close();
}

/**
 * @param {Line} line
 * @param {Exported[]} memories
 */
const isKept = ({ keep = [] }, memories) => keep.every((wanted) => memories.some(({ text }) => has(text, wanted)));

/**
 * @param {Line} line
 * @param {Exported[]} memories
 */
const isTrapped = ({ never = [] }, memories) => never.some((wanted) => memories.some(({ text }) => has(text, wanted)));

/**
 * Gives an outcome back, and with GANGLION_MISSES set, prints the line if that is a miss.
 * @param {Line} line
 * @param {string} fault
 * @param {boolean} isRight
 */
function noted(line, fault, isRight) {
  if (!isRight && process.env.GANGLION_MISSES) console.log(`    ${fault}: ${JSON.stringify(line)}`);
  return isRight;
}

/**
 * @param {Ganglion} ganglion
 * @param {Line[]} says
 */
async function converse(ganglion, says) {
  const cost = { turns: 0, calls: 0, characters: 0, refused: 0 };
  for (const [i, { text, answer = "ok" }] of says.entries()) {
    const { handled } = await /** @type {Promise<{handled: boolean}>} */ (ganglion.call("say", { text, answer }));
    cost.turns += Number(!handled);
    if ((i + 1) % batchTurns !== 0 && i + 1 < says.length) continue;
    const learned = await /** @type {Promise<{model_calls: number, characters: number, refused: number, refusals: object[]}>} */ (
      ganglion.call("memory.learn", {})
    );
    cost.calls += learned.model_calls;
    cost.characters += learned.characters;
    cost.refused += learned.refused;
    noted({ kind: "say", text: JSON.stringify(learned.refusals) }, `refused by turn ${i + 1}`, learned.refused === 0);
  }
  return cost;
}

/**
 * @param {Ganglion} ganglion
 * @param {Line[]} asks
 */
async function ask(ganglion, asks) {
  /** @type {Record<"present" | "stale" | "unasked", boolean[]>} */
  const { present, stale, unasked } = { present: [], stale: [], unasked: [] };
  const sizes = [];
  await ganglion.call("event.prompt", { text: "This takes the notices of what was saved." });
  for (const line of asks) {
    const said = await /** @type {Promise<{reply: string, context: string}>} */ (ganglion.call("say", { text: line.text, dry_run: true }));
    const given = said.reply + said.context;
    sizes.push(given.length);
    if (!line.need?.length) {
      unasked.push(!noted(line, "attached unasked", !given.includes("Relevant:")));
      continue;
    }
    present.push(noted(line, "missing", line.need.every((wanted) => has(given, wanted))));
    stale.push(!noted(line, "stale", !line.stale?.some((wanted) => has(given, wanted))));
  }
  console.log(`  the needed fact on ${tally(present)} asks, and a stale one on ${tally(stale)}; more than the profile on ${tally(unasked)} unrelated ones`);
  console.log(`  ${Math.round(mean(sizes))} characters attached to an ask, on average`);
}
