// A tour of every page: first empty, and then after some days of use.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { MARKUP, SECRET } from "../support/sample.js";
import { button, open, page, question, sample, sees, sheet } from "./visit.js";

const pages = ["overview", "memory", "memory?view=graph", "profile", "agenda", "loops", "heartbeat", "notes", "tasks", "mood", "health"];

const confirm = (name) => button(name, question()).click();
const found = async (query) => (await sample.cli("memory", "search", query)).results;

export function tourTests(newPage) {
  it("says on each empty page how to fill it", async () => {
    const hints = { overview: /No loop has run/, memory: /Nothing is remembered/, profile: /profile is empty[^]*Nothing has been learned/, agenda: /No reminder is set/, loops: /loop start/, heartbeat: /No job has run/, notes: /notes log/, tasks: /task add/, mood: /Nothing has moved it/ };
    for (const [place, hint] of Object.entries(hints)) assert.match(await open(place), hint);
  });

  describe("after some days of use", () => usedTests(newPage));
}

function usedTests(newPage) {
  before(() => sample.fill());

  it("gives the figures at a glance", async () => {
    await open("overview");
    await page.getByRole("link", { name: /^Memories 36/ }).waitFor();
    await page.getByRole("link", { name: /^Open tasks 3/ }).click();
    await sees("Publish the quarterly report");
    assert.equal(await page.getByText("Renew the certificate").count(), 0);
  });

  it("searches by keyboard, and says why a memory ranks", async () => {
    await open("memory");
    await page.keyboard.press("/");
    await page.keyboard.type("postgres port");
    await sees("2 matches");
    assert.match(await page.locator(".row").first().innerText(), /port 5433[^]*“port” in 1 memory[^]*“Postgres” in 2 memories/);
    for (let stop = 0; stop < 5; stop++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await sees("Back up Postgres", sheet());
    await page.keyboard.press("Escape");
    assert.match(await page.locator(":focus").innerText(), /port 5433/);
  });

  it("filters and pages, and keeps its place on a reload", async () => {
    await open("memory");
    await button("Next").click();
    await sees("Ran 26 km");
    await page.getByLabel("Type").selectOption("procedural");
    await sees("2 memories");
    await page.getByLabel("Privacy").selectOption("P3");
    await page.reload();
    await sees("1 memory");
    await page.getByLabel("Tier").selectOption("cold");
    await sees("No memory matches");
  });

  it("shows markup in a memory as text", async () => {
    assert.ok((await open("memory?query=script+onerror")).includes(MARKUP));
    await page.locator(".row").first().click();
    assert.equal(await sheet().locator(".quote").innerText(), MARKUP);
    assert.deepEqual([await page.locator("main img, dialog img, body script").count(), await page.title()], [0, "Memory · Ganglion"]);
  });

  it("corrects, shares and forgets", async () => {
    await open("memory?query=meeting+room");
    await page.locator(".row").first().click();
    await button("Correct").click();
    await sheet().getByRole("textbox").fill("The meeting room is on the fifth floor");
    await button("Save").click();
    await sees("third floor", sheet().locator("del"));
    await sheet().getByRole("combobox").selectOption("P3");
    await button("Apply").click();
    await sees("Privacy changed", sheet());
    const [{ text, privacy, unconfirmed }] = await found("meeting room");
    assert.deepEqual([text, privacy, unconfirmed], ["The meeting room is on the fifth floor", "P3", undefined]);

    await button("Forget").click();
    await confirm("Cancel");
    assert.equal((await found("meeting room")).length, 1);
    await sample.cli("notes", "log", "--task", "The meeting room is on the fifth floor", "--outcome", "success");
    await button("Forget", sheet()).click();
    await confirm("Forget");
    await sees(/notes exp_/, page.locator("dialog.question"));
    await confirm("Close");
    await sees("No memory matches");
    assert.deepEqual(await found("meeting room"), []);
  });

  it("sends a secret's words only when asked", async () => {
    const answers = [];
    await page.route("**/api", async (route) => {
      const response = await route.fetch();
      answers.push(await response.text());
      await route.fulfill({ response });
    });
    assert.match(await open("memory?query=safe"), /No memory matches/);
    await page.getByLabel("Privacy").selectOption("P0");
    await page.getByRole("button", { name: /Hidden until you ask/ }).click();
    await sees("Saved", sheet());
    assert.doesNotMatch(answers.join(), /walrus/);
    await page.unrouteAll({ behavior: "wait" });
    await button("Show").click();
    await sees(SECRET, sheet());
  });

  it("draws linked memories, and opens one", async () => {
    await open("memory?view=graph");
    await sees("#ops", page.locator(".hub"));
    await page.getByRole("button", { name: /boiler/ }).press("Enter");
    await sees("The landlord collects the rent", sheet());
  });

  it("switches between agents", async () => {
    await open("memory");
    await page.getByLabel("Agent").selectOption("work");
    await sees("The quarterly review is in March");
    assert.equal(await page.locator(".row").count(), 1);
  });

  it("charts a loop, shows an attempt's evidence, and gives the report", async () => {
    await open("loops");
    const { successes } = await sample.cli("loop", "status", "--repo", sample.project);
    await page.locator(".chart .band").waitFor();
    assert.deepEqual([await page.locator(".dot.keep").count(), await page.locator(".cross").count()], [successes, 1]);
    await page.locator(".pick").nth(1).click();
    await sees("+425", sheet());
    assert.match(await sheet().innerText(), /Cache the keyword table[^]*sh bench\.sh[^]*Exit code 0[^]*METRIC parse_ms=/);
    await button("Close").click();

    const [download] = await Promise.all([page.waitForEvent("download"), button("Download report").click()]);
    const file = path.join(sample.home, download.suggestedFilename());
    await download.saveAs(file);
    await page.goto(pathToFileURL(file).href);
    await page.locator("summary", { hasText: "Cache the keyword table" }).click();
    await sees("+425");
  });

  it("follows a running loop, steers it, and stops it", async () => {
    const gate = path.join(sample.home, "gate");
    const loop = sample.start(...sample.loopWith("Trim the parser", `until rm '${gate}'; do sleep 0.1; done; echo 100 > cost; echo Trimmed`));
    const ended = once(loop, "exit");
    await open("loops");
    await page.getByRole("heading", { name: "Trim the parser" }).waitFor();
    fs.writeFileSync(gate, "");
    await page.getByRole("button", { name: /Trimmed.*Kept/ }).waitFor();
    await button("Steer").click();
    await page.getByLabel("Guidance for every later attempt").fill("Leave the <lexer> alone");
    await page.getByLabel("Verify runs").fill("77");
    await button("Send").click();
    await sees("Leave the <lexer> alone");
    assert.equal((await sample.cli("loop", "status", "--repo", sample.project)).settings.max_runs, 77);
    await button("Stop").click();
    await confirm("Stop");
    await sees("you stopped it");
    assert.deepEqual(await ended, [0, null]);
  });

  it("shows the jobs with their receipts, and answers proposals", async () => {
    assert.match(await open("heartbeat"), /Model calls avoided\s+3/);
    await page.locator(".mark.bad").click();
    await sees("disk is 97% full", sheet().locator("pre"));
    await button("Close").click();
    await button("Accept", page.getByRole("listitem").filter({ hasText: "ran together" })).click();
    await sees("Created the skill");
    assert.equal(fs.readdirSync(path.join(sample.state, "workspace/skills")).length, 1);
    const slow = page.getByRole("listitem").filter({ hasText: "was slow" });
    await button("Dismiss", slow).press("Enter");
    await slow.waitFor({ state: "detached" });
    assert.doesNotMatch(JSON.stringify(await sample.cli("heartbeat", "proposals")), /was slow|ran together/);
  });

  it("shows a note's record of helping, and deletes it", async () => {
    await open("notes?query=pnpm");
    await page.getByRole("button", { name: /Helped 2 of 2 times/ }).click();
    await sees("EUNSUPPORTEDPROTOCOL", sheet());
    await button("Delete").click();
    await confirm("Delete");
    await sees("No experiment holds that text");
  });

  it("folds the task tree, and shows a task's receipt", async () => {
    await open("tasks");
    await button("Parts of t3").click();
    assert.equal(await page.getByText("Label the axes").count(), 0);
    await page.getByRole("button", { name: /sales figures.*Verified/ }).click();
    await sees("214 rows", sheet().locator(".receipt pre"));
  });

  it("charts the mood, and lists each plugin's health", async () => {
    assert.match(await open("mood"), /You praised it[^]*A command failed/);
    await page.locator(".line.stress").waitFor();
    const health = await open("health");
    assert.equal(health.match(/Working/g).length, 6);
    assert.match(health, /检查磁盘.* is not getting done/);
  });

  it("fits a phone, in Chinese and in the dark", async () => {
    const phone = await newPage({ locale: "zh-CN", colorScheme: "dark", viewport: { width: 360, height: 740 } });
    for (const place of pages) {
      await open(place, phone);
      assert.match(await phone.locator("h1").innerText(), /^\p{Script=Han}+$/u);
      assert.ok(await phone.locator("html").evaluate((root) => root.scrollWidth <= root.clientWidth), `${place} is wider than the phone`);
    }
    const background = () => phone.locator("body").evaluate((body) => body.computedStyleMap().get("background-color").toString());
    const dark = await background();
    await phone.getByLabel("主题").selectOption("light");
    await phone.getByLabel("语言").selectOption("en");
    await phone.reload();
    assert.equal(await phone.locator("h1").innerText(), "Health");
    assert.notEqual(await background(), dark);
  });

  it("says so when a plugin is off, and refuses a page with no token", async () => {
    fs.writeFileSync(path.join(sample.state, "openclaw.json"), JSON.stringify({ plugins: { entries: { ganglion: { config: { "task-tree": { enabled: false } } } } } }));
    const second = await sample.dashboard();
    assert.match(await open("tasks", page, second.url), /task-tree is turned off/);
    assert.match(await open("overview", page, second.url), /Make the parser faster|Trim the parser/);
    assert.equal((await page.goto(new URL(second.url).origin)).status(), 401);
  });
}
