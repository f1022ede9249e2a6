// A visit to the dashboard, with a page and data of its own.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { loadAnew } from "../support/browser.js";
import { Sample } from "../support/sample.js";

export let sample, page;
let url;

async function arrive({ binary, newPage }) {
  sample = new Sample(binary);
  [page] = await Promise.all([newPage(), restart()]);
}

const leave = () => Promise.all([page.close(), sample.close()]);

export function visitForEachTest(given) {
  beforeEach(async () => {
    await arrive(given());
    await page.clock.install();
  });
  afterEach(leave);
}

export function visitForAllTests(given) {
  before(() => arrive(given()));
  after(leave);
}

export async function restart() {
  ({ url } = await sample.dashboard());
}

export const cli = (...args) => sample.cli(...args);
export const save = async (text, ...flags) => (await cli("memory", "save", text, ...flags)).id;
export const file = (name, agent = "main") => path.join(sample.state, "ganglion/agents", agent, name);

export function write(name, content) {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  fs.writeFileSync(name, content);
}

export function repository() {
  write(path.join(sample.project, "cost"), "100\n");
  write(path.join(sample.project, "bench.sh"), 'echo "METRIC cost=$(cat cost)"\n');
  const commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first";
  execFileSync("sh", ["-c", commit], { cwd: sample.project, env: sample.env });
}

export const button = (name, within = page) => within.getByRole("button", { name, exact: true });
export const sheet = () => page.locator("dialog.sheet[open]");
export const question = () => page.locator("dialog.question[open]");
export const sees = (text, within = page) => within.getByText(text).first().waitFor();
export const open = (place, on = page, address = url) => loadAnew(on, `${address}#/${place}`);

export async function openRow(place, name) {
  await open(place);
  await page.getByRole("button", { name }).first().click();
}

/** The page's own clock is moved on to its next look. */
export const nextPoll = () => page.clock.fastForward(11_000);
