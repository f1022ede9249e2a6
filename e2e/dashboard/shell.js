// What all pages share: the address, the config, the language, and Health.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { button, cli, file, open, openRow, page, repository, restart, sample, save, sees, sheet, write } from "./visit.js";

export function shellTests() {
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
    await restart();
    assert.doesNotMatch(await open("heartbeat"), /(?<!推进)任务/);
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    await page.locator('[data-key^="ran backup"]').click();
    await sees("命令失败了", sheet());
    await openRow("tasks", /Write/);
    await sees("退出码为 1", sheet());
    assert.match(await open("loops"), /#1 \(守护命令未通过/);
  });
}
