// What a hurried person does to the dashboard, and what it must say when things have gone wrong. Each test has data of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, describe, it } from "node:test";
import { Sample } from "./sample.js";

export function dashboardCanBeTrusted(given) {
  describe("can be trusted", () => {
    let sample, page, url;
    const cli = (...args) => sample.cli(...args);
    const save = async (text, ...flags) => (await cli("memory", "save", text, ...flags)).id;
    const stored = async (id) => (await cli("memory", "why", id)).results[0];
    const file = (name, agent = "main") => path.join(sample.state, "ganglion/agents", agent, name);
    const button = (name, within = page) => within.getByRole("button", { name, exact: true });
    const sheet = () => page.locator("dialog.sheet[open]");
    const question = () => page.locator("dialog.question[open]");
    const sees = (text, within = page) => within.getByText(text).first().waitFor();
    const level = (privacy) => sheet().getByRole("combobox").selectOption(privacy);
    const write = (name, content) => {
      fs.mkdirSync(path.dirname(name), { recursive: true });
      fs.writeFileSync(name, content);
    };
    async function open(place) {
      await page.goto("about:blank");
      await page.goto(`${url}#/${place}`);
      await page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
      return page.locator("main").innerText();
    }
    async function openRow(place, name) {
      await open(place);
      await page.getByRole("button", { name }).first().click();
    }
    async function correctTo(text) {
      await button("Correct").click();
      await sheet().getByRole("textbox").fill(text);
    }
    /** The page's own clock is moved on to its next look. */
    const nextPoll = () => page.clock.fastForward(11_000);
    function repository() {
      write(path.join(sample.project, "cost"), "100\n");
      write(path.join(sample.project, "bench.sh"), 'echo "METRIC cost=$(cat cost)"\n');
      const commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first";
      execFileSync("sh", ["-c", commit], { cwd: sample.project, env: sample.env });
    }

    beforeEach(async () => {
      sample = new Sample(given().binary);
      [page, { url }] = await Promise.all([given().newPage(), sample.dashboard()]);
      await page.clock.install();
    });
    afterEach(() => Promise.all([page.close(), sample.close()]));

    for (const name of ["Accept", "Dismiss"]) {
      it(`answers one proposal for two taps on ${name}`, async () => {
        const proposal = (id) => ({ id, kind: "slow", title: `Proposal ${id}`, time: new Date().toISOString() });
        write(file("heartbeat/learned.json"), JSON.stringify({ version: 2, open: ["p_1", "p_2", "p_3"].map(proposal), closed: [] }));
        await open("heartbeat");
        await button(name).first().scrollIntoViewIfNeeded();
        const { x, y } = await button(name).first().boundingBox();
        // The taps carry their own times, 200 ms apart, so that a slow machine can still let the next row move under the second.
        const input = await page.context().newCDPSession(page);
        const began = Date.now() / 1000;
        const tap = async (timestamp) => {
          for (const type of ["mousePressed", "mouseReleased"]) {
            await input.send("Input.dispatchMouseEvent", { type, x: x + 9, y: y + 9, button: "left", clickCount: 1, timestamp });
          }
        };
        await tap(began);
        await page.getByText("Proposal p_1", { exact: true }).waitFor({ state: "detached" });
        assert.equal((await button(name).first().boundingBox()).y, y);
        await tap(began + 0.2);
        await button("Dismiss").last().press("Enter");
        await page.getByText("Proposal p_3", { exact: true }).waitFor({ state: "detached" });
        assert.deepEqual((await cli("heartbeat", "proposals")).proposals.map(({ id }) => id), ["p_2"]);
      });
    }

    it("takes a graph's centre out of it when that is made a secret, or forgotten", async () => {
      const ids = [await save("The boiler is serviced in October", "--tags", "home"), await save("The rent is due on the 5th", "--tags", "home")];
      await save("The bins go out on Monday", "--tags", "home");
      await openRow(`memory?view=graph&id=${ids[0]}`, /boiler/);
      await level("P0");
      await button("Apply").click();
      await sees("That memory is in no graph");
      assert.doesNotMatch(await page.locator("body").innerText(), /boiler|#home/);
      await assert.rejects(cli("memory", "graph", "--id", ids[0]), { stdout: /a secret is in no graph/ });
      assert.deepEqual((await cli("memory", "related", ids[0])).results, []);

      await openRow(`memory?view=graph&id=${ids[1]}`, /rent/);
      await button("Forget").click();
      await button("Forget", question()).click();
      await sees("That memory is in no graph");
      await assert.rejects(cli("memory", "graph", "--id", "m_nothere"), { stdout: /there is no memory/ });
    });

    it("keeps the words of a search among secrets out of the address", async () => {
      await save("The safe opens with walrus", "--privacy", "P0");
      const leaves = [() => page.getByLabel("Privacy").selectOption("P1"), () => page.getByLabel("Graph").check()];
      for (const leave of leaves) {
        await open("memory?privacy=P0");
        await page.getByRole("searchbox").fill("walrus");
        await sees("1 match");
        await page.getByLabel("Tier").selectOption("warm");
        assert.doesNotMatch(page.url(), /walrus/);
        await leave();
        assert.deepEqual([page.url().includes("walrus"), await page.getByRole("searchbox").inputValue()], [false, ""]);
      }
    });

    it("drops a secret that arrives after the agent was switched", async () => {
      await save("The safe opens with walrus", "--privacy", "P0");
      await save("The review is in March", "--agent", "work");
      await openRow("memory?privacy=P0", /Hidden until/);
      const slow = Promise.withResolvers();
      await page.route("**/api", async (route) => {
        if (route.request().postDataJSON().reveal) await slow.promise;
        await route.continue();
      });
      await button("Show").click();
      await button("Close").click();
      await page.getByLabel("Agent").selectOption("work");
      await sees("The review is in March");
      const answered = page.waitForResponse((response) => response.request().postDataJSON().reveal);
      slow.resolve();
      assert.match(await (await answered).text(), /walrus/);
      await page.getByRole("link", { name: "Profile" }).focus();
      assert.deepEqual([await page.locator("dialog").count(), (await page.content()).includes("walrus")], [0, false]);
    });

    it("shows a hidden secret, and asks, before it is shared", async () => {
      const id = await save("The safe opens with walrus", "--privacy", "P0");
      await openRow("memory?privacy=P0", /Hidden until/);
      await level("P4");
      await button("Apply").press("Enter");
      await sees("The safe opens with walrus", question());
      await sees("Anyone who talks to the agent", question());
      await button("Cancel", question()).click();
      assert.equal((await stored(id)).privacy, "P0");
      await button("Apply").press("Enter");
      await button("Share", question()).click();
      await sees("P4 Anyone", sheet().locator(".badge"));
      assert.equal((await stored(id)).privacy, "P4");
    });

    it("saves a correction and a level with either button", async () => {
      const id = await save("The meeting room is on the third floor");
      for (const [name, floor, privacy] of [["Apply", "fifth", "P3"], ["Save", "sixth", "P1"], ["Save", "ninth", "P0"]]) {
        await openRow("memory", /meeting room/);
        await correctTo(`The meeting room is on the ${floor} floor`);
        await level(privacy);
        await button(name).click();
        await sees("Corrected.");
        const now = await stored(id);
        assert.deepEqual([now.text, now.privacy], [`The meeting room is on the ${floor} floor`, privacy]);
      }
    });

    it("asks before a correction that adds a secret is shared", async () => {
      const id = await save("The guest wifi is in the hall");
      await openRow("memory", /guest wifi/);
      await correctTo("The guest wifi password is swordfish");
      await level("P4");
      await button("Save").click();
      await sees("swordfish", question());
      await button("Cancel", question()).click();
      await sees("Hidden until you ask", sheet());
      assert.equal((await stored(id)).privacy, "P0");
    });

    it("drops an edit only when told to, and closes a panel on Back", async () => {
      await save("The meeting room is on the third floor");
      await open("overview");
      await page.getByRole("link", { name: "Memory", exact: true }).click();
      await page.getByRole("button", { name: /meeting room/ }).click();
      await page.goBack();
      await sheet().waitFor({ state: "detached" });
      assert.equal(await page.locator("h1").innerText(), "Memory");

      await page.getByRole("button", { name: /meeting room/ }).click();
      await correctTo("Half a thought");
      const escape = () => sheet().getByRole("textbox").press("Escape");
      for (const leave of [() => page.mouse.click(300, 400), escape, escape, () => page.goBack(), () => page.evaluate("location.hash = '#/notes'")]) {
        await leave();
        await button("Cancel", question()).click();
        assert.equal(await sheet().getByRole("textbox").inputValue(), "Half a thought");
      }
      await button("Close").click();
      await button("Discard").click();
      await page.waitForFunction("history.state === null");
      await page.getByRole("heading", { name: "Notes" }).waitFor();
    });

    it("does not write over a newer correction unseen", async () => {
      const id = await save("The meeting room is on the third floor");
      await openRow("memory", /meeting room/);
      await correctTo("The meeting room is on the fifth floor");
      await cli("memory", "correct", id, "--text", "The meeting room is in the annex");
      await button("Save").press("Enter");
      await sees("now reads: The meeting room is in the annex", sheet());
      assert.match((await stored(id)).text, /annex/);
      await sees("nothing was saved");
      await button("Save").press("Enter");
      await sees("Corrected.");
      assert.match((await stored(id)).text, /fifth/);
    });

    it("does not share what has become a secret since the panel was opened", async () => {
      const id = await save("The spare key is with the neighbour", "--privacy", "P3");
      for (const privacy of ["P2", "P4"]) {
        await cli("memory", "share", id, "--privacy", "P3");
        await openRow("memory", /spare key/);
        await cli("memory", "share", id, "--privacy", "P0");
        await level(privacy);
        await button("Apply").press("Enter");
        await sees("It is P0 Secret", sheet());
        assert.deepEqual([(await stored(id)).privacy, await sheet().getByRole("combobox").inputValue()], ["P0", "P0"]);
      }
    });

    it("keeps a secret's words out of the history of what replaced them", async () => {
      const id = await save("The wifi password is hunter2xyz");
      await cli("memory", "correct", id, "--text", "The wifi is in the hall");
      await cli("memory", "share", id, "--privacy", "P1");
      await openRow("memory", /in the hall/);
      await sees("The earlier text was a secret", sheet());
      assert.doesNotMatch(await page.content(), /hunter2/);
    });

    it("adds a memory, and keeps counts and lists fresh", async () => {
      await open("memory");
      await button("Add a memory").click();
      await page.getByLabel("What to remember").fill("The spare key is with the neighbour");
      await button("Save").click();
      await sees("1 memory");
      await open("overview");
      await save("The bins go out on Monday");
      await nextPoll();
      await page.getByRole("link", { name: /^Memories 2/ }).waitFor();
      await page.getByRole("button", { name: /spare key/ }).click();
      await button("Forget").click();
      await button("Forget", question()).click();
      await page.getByRole("link", { name: /^Memories 1/ }).waitFor();
    });

    it("names who said another person's memory, and offers no correction", async () => {
      await cli("say", "Remember that the printer needs toner", "--from", "telegram:42");
      const memories = file("memory/daily");
      const day = path.join(memories, fs.readdirSync(memories)[0]);
      write(day, fs.readFileSync(day, "utf8").replace('"P1"', '"P4"'));
      await openRow("memory", /toner.*Said by telegram:42/);
      await sees("Said by telegram:42", sheet());
      assert.equal(await button("Correct").count(), 0);
    });

    it("shows the profile and what was learned, and takes that back", async () => {
      await save("I am allergic to peanuts");
      const old = await save("The user lives in Chengdu.");
      await cli("say", "Last month I moved to Hangzhou, and the flat is lovely");
      const facts = [{ text: "The user lives in Hangzhou.", quote: "Last month I moved to Hangzhou", replaces: [old] }];
      await cli("memory", "learn", "--agent-cmd", `echo '${JSON.stringify({ facts })}'`);
      assert.match(await open("profile"), /every turn[^]*peanuts[^]*Learned lately[^]*in Hangzhou\.\s+Last month I moved to Hangzhou[^]*In place of The user lives in Chengdu/);
      await button("Take back").click();
      await sees("In force again: The user lives in Chengdu.");
      await sees("Nothing has been learned yet");
      await page.getByRole("button", { name: /peanuts/ }).click();
      await button("Take out of the profile").click();
      await sees("The profile is empty");
    });

    it("shows the agenda, and moves and deletes a reminder", async () => {
      await save("The dentist is tomorrow");
      await cli("heartbeat", "remind", "Water the plants", "--at", "tomorrow 8am");
      assert.match(await open("agenda"), /Nothing is running[^]*The dentist is tomorrow/);
      await button("Move").click();
      await sheet().getByRole("textbox").fill("tomorrow 10:30am");
      await page.keyboard.press("Enter");
      await sees("10:30", page.locator("b.figure"));
      await button("Delete").click();
      await button("Delete", question()).click();
      await sees("No reminder is set");
      assert.deepEqual((await cli("heartbeat", "reminders")).reminders, []);
    });

    it("lists a retired note, and restores it", async () => {
      const note = { id: "exp_old", timestamp: "2020-01-01T09:00:00", task: "Build with the old compiler", outcome: "failure" };
      write(path.join(sample.state, "memory/experiments/experiments.jsonl"), `${JSON.stringify(note)}\n`);
      await cli("notes", "prune");
      await openRow("notes", /old compiler.*Retired/);
      await button("Restore").click();
      await page.getByRole("heading", { name: "Retired" }).waitFor({ state: "detached" });
      assert.equal((await cli("notes", "stats")).retired, 0);
    });

    it("shows the script that waits for approval, from its goal too", async () => {
      await cli("task", "add", "Tidy up", "--check", "test -f done");
      await cli("task", "add", "Make the marker", "--parent", "t1", "--check", "test -f done");
      await cli("task", "run", "t1", "--agent-cmd", "echo '<shell>touch done # the marker</shell>'").catch(() => {}); // It exits with 1 while it waits.
      for (const name of [/Tidy up.*t2 waits for approval/, /Make the marker.*Waits for approval/]) {
        await openRow("tasks", name);
        await sees("touch done # the marker", sheet().locator("pre"));
        await sees("ganglion task approve", sheet());
      }
    });

    it("shows on a goal what holds it up, with the way forward", async () => {
      const lines = ["[ ] (t1) Publish", "  [ ] (t2) Draw", "    [!] (t3) Load", "[ ] (t4) Pay", "    after: t99"];
      lines.push("[ ] (t5) Hen", "    after: t6", "[ ] (t6) Egg", "    after: t5", "[ ] (t7) Rest");
      write(file("tasks/tasks.txt", "work"), lines.join("\n"));
      const expected = [
        [/Publish.*Blocked by t3/, "ganglion task edit t3 --reopen --agent work"],
        [/Draw.*Blocked by t3/, "ganglion task done t3 --agent work"],
        [/Pay.*t99, which is missing/, "not in tasks.txt"],
        [/Egg.*Waits in a cycle/, /t6 → t5 → t6/],
      ];
      for (const [name, wayForward] of expected) {
        await openRow("tasks?agent=work", name);
        await sees(wayForward, sheet());
      }
      await button("Close").click();
      await button("Rest t7").waitFor();
    });

    it("keeps the focus and Show more through a redraw", async () => {
      write(file("tasks/tasks.txt"), Array.from({ length: 250 }, (_, i) => `[ ] (t${i + 1}) Box ${i + 1}`).join("\n"));
      await open("tasks");
      await button("Show more (150)").click();
      await button("Show more (50)").focus();
      await cli("task", "edit", "t150", "--title", "The piano");
      await nextPoll();
      await sees("The piano");
      assert.equal(await page.locator(":focus").innerText(), "Show more (50)");
    });

    it("gives the mend for a torn line and for a lost key, for that agent", async () => {
      await save("The safe opens with walrus", "--privacy", "P0", "--agent", "work");
      const memories = file("memory/daily", "work");
      const day = path.join(memories, fs.readdirSync(memories)[0]);
      fs.appendFileSync(day, '- [id:m_torn] The review is in March <!-- {"time":"20\n');
      fs.rmSync(path.join(sample.state, "ganglion/keys/p0.age-key"));
      const health = await open("health?agent=work");
      assert.match(health, /cut short[^]*Replace it with a dash and the memory's words[^]*ganglion memory stats --agent work/);
      assert.match(health, /Copy that key back/);
      write(day, fs.readFileSync(day, "utf8").replace(/.*m_torn.*/, "- The review is in March"));
      assert.doesNotMatch(await open("health?agent=work"), /cut short/);
      assert.match(await open("memory?agent=work"), /The review is in March/);
    });

    it("reads a mended config again", async () => {
      const configure = (config) => write(path.join(sample.state, "openclaw.json"), JSON.stringify({ plugins: { entries: { ganglion: { config } } } }));
      configure({ "task-tree": { max_trys: 3 } });
      assert.match(await open("tasks"), /max_trys/);
      configure({});
      await button("Try again").click();
      await sees("No tasks yet");
    });

    it("leads with a failed holdout, and lists every file of an attempt", async () => {
      repository();
      const edit = "seq 60000 > 'a big 表.txt'; echo 90 > cost; for n in $(seq 11); do echo $n > part$n; done; echo Add a table";
      const { id } = await cli(...sample.loopWith("Lower the cost", edit, "--max-iterations", "1", "--holdout", "echo overfitted; false"));
      const shown = await open("loops");
      assert.match(await page.locator("main .stack > :first-child").first().innerText(), /^The holdout FAILED[^]*overfitted/);
      assert.doesNotMatch(shown, /Completed|To merge it/);
      assert.match(await open("overview"), /The holdout FAILED/);

      await openRow("loops", /Add a table.*13 files \+60,012 −1/);
      await sheet().locator("summary", { hasText: "cost" }).click();
      await sees("-100", sheet());
      assert.match(await sheet().innerText(), /a big 表\.txt\s+\+60,000 −0[^]*part9/);
      assert.equal(await sheet().locator("summary").count(), 13);
      const report = execFileSync(sample.binary, ["loop", "report", id], { env: sample.env, encoding: "utf8" });
      assert.match(report, /<\/h1><p class="alarm"[^]*13 files[^]*a big 表\.txt \+60000 −0[^]*part9 \+1[^]*\+90/);
    });

    it("applies a run without the keep that fails its holdout", async () => {
      repository();
      const edits = "if test -e cheat; then echo 80 > cost; echo Cache; else touch cheat; echo Cheat; fi";
      const verify = "echo METRIC cost=$(($(cat cost) - $(ls | grep -c cheat)))";
      const flags = ["--goal", "Lower the cost", "--verify", verify, "--holdout", "test ! -e cheat", "--max-iterations", "2"];
      await cli("loop", "start", "--repo", sample.project, "--agent-cmd", edits, ...flags);
      await open("loops");
      await button("Leave out a keep").click();
      await button("Merge").press("Enter");
      await sees("fails the holdout", sheet());
      await page.getByLabel("#1 Cheat").uncheck();
      await button("Merge").press("Enter");
      await sees("Left out: #1");
      assert.equal(fs.readFileSync(path.join(sample.project, "cost"), "utf8"), "80\n");
      assert.ok(!fs.existsSync(path.join(sample.project, "cheat")));
      assert.equal(await button("Apply").count(), 0);
    });

    it("says so when the address names no run, a damaged one, no agent or no page", async () => {
      repository();
      await cli(...sample.loopWith("Lower the cost", "echo 90 > cost", "--max-iterations", "1"));
      write(file("loops/l_broken/run.json"), '{"version": 1, "id');
      const expected = { "loops?id=l_nothere": /There is no run l_nothere/, "loops?id=l_broken": /run\.json[^]*l_broken is damaged/ };
      for (const [place, notice] of Object.entries({ ...expected, "memory?agent=nobody": /"nobody" has no data/, nowhere: /no such page/ })) {
        const shown = await open(place);
        assert.match(shown, notice);
        assert.doesNotMatch(shown, /Baseline/);
      }
    });

    it("shows the candidates in flight", async () => {
      repository();
      const gate = path.join(sample.home, "gate");
      const loop = sample.start(...sample.loopWith("Lower the cost", `until test -f '${gate}'; do sleep 0.1; done`, "--parallel", "2"));
      const ended = once(loop, "exit");
      await open("loops");
      await page.getByText("Being written").nth(1).waitFor();
      await cli("loop", "stop", "--repo", sample.project);
      await page.getByRole("heading", { name: "In flight" }).waitFor({ state: "detached" });
      await ended;
    });

    it("gives a job's zone, marks it overdue, and does not count the model's word as success", async () => {
      write(path.join(sample.state, "openclaw.json"), JSON.stringify({ agents: { defaults: { userTimezone: "Asia/Kolkata" } } }));
      await cli("heartbeat", "add", "inbox", "--schedule", "1h", "--prompt", "Check the mail server and archive old mail");
      await cli("heartbeat", "tick", "--job", "inbox", "--agent-cmd", "echo Archived 3 messages");
      await open("heartbeat");
      const row = page.locator('[data-key="job inbox"]');
      assert.match(await row.innerText(), /Next .* UTC\+5:30\s+1 unverified\s+of 1 run/);
      await page.clock.setSystemTime(Date.now() + 2 * 3_600_000);
      await open("heartbeat");
      assert.match(await row.innerText(), /Was due .*\s+Overdue/);
    });

    it("words stored reasons in the page's language, and keeps that and the theme across a restart", async () => {
      repository();
      await cli("heartbeat", "add", "backup", "--schedule", "1h", "--command", "false");
      await cli("heartbeat", "tick", "--job", "backup").catch(() => {});
      await cli("task", "add", "Write", "--check", "false");
      await cli("task", "done", "t1").catch(() => {});
      await cli(...sample.loopWith("Lower the cost", "echo 90 > cost", "--max-iterations", "2", "--guard", "grep -q 100 cost"));
      await open("overview");
      await page.getByLabel("Theme").selectOption("dark");
      await page.getByLabel("Language").selectOption("zh");
      ({ url } = await sample.dashboard());
      assert.doesNotMatch(await open("heartbeat"), /(?<!推进)任务/);
      assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
      await page.locator('[data-key^="ran backup"]').click();
      await sees("命令失败了", sheet());
      await openRow("tasks", /Write/);
      await sees("退出码为 1", sheet());
      assert.match(await open("loops"), /#1 \(守护命令未通过/);
    });
  });
}
