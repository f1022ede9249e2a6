import { heartbeat, skills } from "./heartbeat.js";
import { injection } from "./injection.js";
import { latency } from "./latency.js";
import { loop } from "./loop.js";
import { model } from "./model.js";
import { notes } from "./notes.js";
import { phrases } from "./phrases.js";
import { recall } from "./recall.js";
import { scale } from "./scale.js";
import { tasks } from "./tasks.js";

/** @type {Record<string, (argument: string) => Promise<void>>} */
const benchmarks = { latency, phrases, recall, injection, scale, notes, loop, heartbeat, skills, tasks, model };
const [name, argument] = process.argv.slice(2);
if (!benchmarks[name] || (!argument && benchmarks[name].length > 0)) {
  console.error(`usage: scripts/bench latency          a hook's round trip, and a cold CLI call
       scripts/bench phrases FILE     intents of labelled messages
       scripts/bench recall DATA      recall beside SQLite FTS5 and OpenClaw's own search
       scripts/bench injection DATA   how often injection fires, and what its threshold costs
       scripts/bench scale DATA       speed and memory at 100,000 memories
       scripts/bench notes DATA       recall of similar, and speed at 100,000 notes
       scripts/bench loop             Ganglion's own time for an attempt, in 1,000 files
       scripts/bench heartbeat        an idle tick
       scripts/bench skills DATA      recall of skills similar
       scripts/bench tasks            task next among 10,000 tasks
       scripts/bench model GGUF       task-tree on a real model; needs llama-server and bwrap
docs/figures.md describes DATA.`);
  process.exit(2);
}
await benchmarks[name](argument);
process.exit(0); // OpenClaw's search leaves watchers running.
