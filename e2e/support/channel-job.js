// The main job, as it must go in each chat app. `word` keeps one app's memories apart from another's.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { until } from "./openclaw.js";

export function mainJobOn(channel, word) {
  const { claw, owner, guest, group } = channel;

  it("saves, recalls and forgets, for the owner and a guest apart", async () => {
    const saved = await channel.chat(`记住 我的自行车在${word}车棚`);
    assert.deepEqual([/已记住/.test(saved.reply), saved.requests.length], [true, 0]);
    assert.match((await channel.chat("Remember that my bike is blue", { from: guest })).reply, /remembered: my bike/i); // One guest is on two apps.
    const theirs = await channel.chat("Where is my bike? 我的自行车在哪", { from: guest });
    assert.deepEqual(["is blue", "车棚"].map((text) => theirs.attached.includes(text)), [true, false]);
    if (group) assert.doesNotMatch((await channel.chat("我的自行车在哪？", { group })).attached, /车棚/);
    assert.match((await channel.chat("你还记得我的自行车在哪吗")).reply, new RegExp(`${word}车棚`));
    assert.match((await channel.chat(`忘记 我的自行车在${word}车棚`)).reply, /已忘记/);
    assert.doesNotMatch(claw.stored(), /车棚/);
  });

  it("learns a fact said in passing", async () => {
    const quote = `我在${word}学游泳`;
    claw.model.propose = (prompt) => (prompt.includes(quote) ? [{ text: `用户在${word}学游泳。`, quote, cues: ["运动"] }] : []);
    await channel.chat(`${quote}，换气总是呛水，有什么办法`);
    await channel.chat("/new");
    await until("the fact", () => claw.stored().includes(`用户在${word}学游泳`), 60_000);
  });

  it("sends a guest's reminder, and a loop's notices, to the chat that asked", async () => {
    const reminded = channel.told(/⏰/);
    await channel.chat("2秒后提醒我关火", { from: guest });
    assert.ok((await reminded).chat.includes(guest));

    const repo = path.join(claw.home, "project");
    if (!fs.existsSync(repo)) await makeProject(claw, repo);
    const ended = channel.told(/已结束/);
    await channel.chat("自动迭代 降低耗时 make test", { script: [{ tool: "write", args: { path: "cost", content: "80" } }, { say: "加了缓存" }] });
    assert.match((await ended).text, /100 → 80/);
    assert.ok((await ended).chat.includes(owner));
    assert.deepEqual(claw.telegram.sent, []); // That is the first owner listed.
  });
}

async function makeProject(claw, repo) {
  fs.mkdirSync(repo);
  fs.writeFileSync(path.join(repo, "cost"), "100");
  fs.writeFileSync(path.join(repo, "Makefile"), "test:\n\t@echo METRIC total_ms=$$(cat cost)\n");
  for (const command of [["init"], ["add", "."], ["commit", "-m", "First"]]) {
    await claw.run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...command], { cwd: repo });
  }
}
