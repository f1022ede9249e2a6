// The dashboard in Chromium at 100,000 memories.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { findBinary } from "../entry/binary.js";
import { percentile, readLines, scratch, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";
import { grown } from "./scale.js";

const size = 100_000;
const rounds = 20;

/** @param {string} kind */
const personal = (kind) =>
  ["en", "zh"].flatMap((language) => readLines(path.join(import.meta.dirname, `data/personal-${language}.${kind}.jsonl`)));

export async function dashboard() {
  const ganglion = new Ganglion();
  await ganglion.load(grown(personal("memories"), size));
  await ganglion.close();
  const { file } = await findBinary(path.join(scratch, "skill/ganglion/plugin"), scratch);
  const server = spawn(file, ["dashboard", "--json"], {
    env: { HOME: scratch, OPENCLAW_STATE_DIR: ganglion.stateDir },
    stdio: ["ignore", "pipe", "inherit"],
  });
  /** @type {import("playwright-core").Browser} */
  const browser = await (await import(new URL("../e2e/support/browser.js", import.meta.url).href)).launch();
  try {
    const [line] = await once(createInterface({ input: server.stdout }), "line");
    await measure(await browser.newPage({ locale: "en-US", reducedMotion: "reduce" }), JSON.parse(line).url);
  } finally {
    server.kill();
    await Promise.all([once(server, "exit"), browser.close()]);
  }
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} url
 */
async function measure(page, url) {
  // Looks once a frame, and so counts the drawing too.
  const drawn = (/** @type {string} */ selector) =>
    page.evaluate(`(async () => {
      do await new Promise(requestAnimationFrame);
      while (document.querySelector('[aria-busy="true"]') || !document.querySelector('${selector}'));
    })()`);
  /**
   * @param {string} name
   * @param {number[]} times
   */
  const report = (name, times) =>
    console.log(`${name}: p50 ${percentile(times, 0.5).toFixed(0)} ms, slowest of ${times.length} ${Math.max(...times).toFixed(0)} ms`);
  /** @type {(place: string, selector?: string) => Promise<unknown>} */
  const visit = async (place, selector = ".row") => {
    await page.evaluate(`new Promise((done) => {
      addEventListener("hashchange", () => done(), { once: true });
      location.hash = ${JSON.stringify(`#/${place}`)};
    })`);
    return drawn(selector);
  };
  const each = Array.from({ length: rounds }, (_, i) => i);
  const queries = personal("queries")
    .filter(({ category }) => category === "direct")
    .filter((_, i) => i % 4 === 0)
    .map(({ query }) => encodeURIComponent(query));

  report("first load, which starts the plugin", await timeEach([url], () => page.goto(`${url}#/memory`).then(() => drawn(".row"))));
  report("reload", await timeEach(each, () => page.reload().then(() => drawn(".row"))));
  report("next page", await timeEach(each, (i) => visit(`memory?page=${i + 2}`)));
  report("last pages", await timeEach(each, (i) => visit(`memory?page=${size / 25 - i}`)));
  report("search", await timeEach(queries, (query) => visit(`memory?query=${query}`, ".row, .empty")));
  report("filter by tier", await timeEach(each, (i) => visit(`memory?tier=warm&page=${i + 1}`)));
  report("filter by type", await timeEach(each, (i) => visit(`memory?type=episodic&page=${i + 1}`, ".row, .empty")));
  report("graph", await timeEach(queries, (query) => visit(`memory?view=graph&query=${query}`, ".node, .empty")));
  await visit("memory");
  report(
    "open a memory",
    await timeEach(each, (i) =>
      page.evaluate(`document.querySelectorAll("main .row")[${i}].click()`).then(() => drawn("dialog[open] .events")),
    ),
  );
}
