// The dashboard in real Chromium, with no OpenClaw.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, afterEach, before, describe } from "node:test";
import { heartbeatTests } from "./dashboard/heartbeat.js";
import { loopsTests } from "./dashboard/loops.js";
import { memoryTests } from "./dashboard/memory.js";
import { notesTests } from "./dashboard/notes.js";
import { shellTests } from "./dashboard/shell.js";
import { tasksTests } from "./dashboard/tasks.js";
import { tourTests } from "./dashboard/tour.js";
import { visitForAllTests, visitForEachTest } from "./dashboard/visit.js";
import { launch, needsChromium } from "./support/browser.js";
import { repository } from "./support/openclaw.js";

describe("the dashboard in Chromium", needsChromium, () => {
  let build, browser;
  const faults = [];

  async function newPage(options) {
    const made = await browser.newPage({ locale: "en-US", reducedMotion: "reduce", ...options });
    made.setDefaultTimeout(60_000);
    made.on("pageerror", (error) => faults.push(error.message));
    made.on("console", (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    made.on("request", (request) => /^(http:\/\/127\.0\.0\.1:|file:|blob:)/.test(request.url()) || faults.push(request.url()));
    return made;
  }
  const given = () => ({ binary: path.join(build, "ganglion"), newPage });

  before(async () => {
    build = fs.mkdtempSync(path.join(os.tmpdir(), "ganglion-build-"));
    execFileSync("go", ["build", "-buildvcs=false", "-o", build, "./cmd/ganglion"], { cwd: repository });
    browser = await launch();
  });
  afterEach(() => assert.deepEqual(faults.splice(0), []));
  after(async () => {
    await browser?.close();
    fs.rmSync(build, { recursive: true });
  });

  describe("can be trusted", () => {
    visitForEachTest(given);
    memoryTests();
    heartbeatTests();
    notesTests();
    tasksTests();
    loopsTests();
    shellTests();
  });

  describe("on a tour", () => {
    visitForAllTests(given);
    tourTests(newPage);
  });
});
