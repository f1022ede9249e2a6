import { cost } from "./cost.js";
import { dashboard } from "./dashboard.js";
import { goals } from "./goals.js";
import { heartbeat, skills } from "./heartbeat.js";
import { cues, injection } from "./injection.js";
import { latency } from "./latency.js";
import { links } from "./links.js";
import { loop, parallel } from "./loop.js";
import { meaning } from "./meaning.js";
import { model } from "./model.js";
import { notes } from "./notes.js";
import { phrases, swallowed } from "./phrases.js";
import { recall } from "./recall.js";
import { safety } from "./safety.js";
import { scale } from "./scale.js";
import { talk } from "./talk.js";
import { tasks } from "./tasks.js";

/** @type {Record<string, (...given: string[]) => Promise<void>>} */
const benchmarks = {
  latency: (...other) => latency(...other),
  cost,
  phrases,
  swallowed,
  recall,
  injection: (data) => injection(data),
  cues,
  talk: (...given) => talk(...given),
  links,
  meaning,
  scale,
  safety,
  notes,
  loop,
  parallel,
  heartbeat,
  skills,
  tasks,
  goals,
  dashboard,
  model,
};
const [name, ...given] = process.argv.slice(2);
if (!benchmarks[name] || given.length < benchmarks[name].length) {
  console.error(`usage: scripts/bench latency [OTHER]  the hooks and a cold CLI call, also beside another build
       scripts/bench cost DATA        the whole pack's time, memory and idle load
       scripts/bench phrases FILE     intents of labelled messages
       scripts/bench swallowed FILE   messages for the model that code ends
       scripts/bench recall DATA      recall beside SQLite FTS5 and OpenClaw's own search
       scripts/bench injection DATA   how often injection fires, and what its threshold costs
       scripts/bench cues DATA        the same for memories with cues, and in long messages
       scripts/bench talk [NAME CMD]  learning from ordinary talk: replayed, or recorded from a model
       scripts/bench links DATA       recall with and without following a link
       scripts/bench meaning DATA URL MODEL [PART...]   recall, injection and speed with an embeddings endpoint
       scripts/bench scale DATA       speed and memory at 100,000 memories
       scripts/bench safety           forgets, P0 saves, and 记住 during long work, at 100,000 memories
       scripts/bench notes DATA       recall of similar, and speed at 100,000 notes
       scripts/bench loop             Ganglion's own time for an attempt, in 1,000 files
       scripts/bench parallel         ideas in a minute with one lane and four, here and on Slurm
       scripts/bench heartbeat        an idle tick
       scripts/bench skills DATA      recall of skills similar
       scripts/bench tasks            task next among 10,000 tasks
       scripts/bench goals CMD        ten data-analysis goals, with CMD as the model
       scripts/bench dashboard        the dashboard in Chromium, at 100,000 memories
       scripts/bench model GGUF       task-tree on a real model; needs llama-server and bwrap
docs/figures.md describes DATA.`);
  process.exit(2);
}
await benchmarks[name](...given);
process.exit(0); // OpenClaw's search leaves watchers running.
