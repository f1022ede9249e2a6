// heartbeat, beside OpenClaw's own scheduled poll.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { GROUP, OWNER, STRANGER, until } from "./openclaw.js";

export function heartbeatInTheGateway(claw) {
  const ganglion = async (...args) => JSON.parse(await claw.run(claw.binary, [...args, "--json"]));
  const pollEvery = (every) => claw.reconfigure((config) => (config.agents.defaults.heartbeat.every = every));
  const pollsEnded = async () =>
    JSON.parse((await claw.invokeTool("ganglion_heartbeat", { action: "status" })).text.match(/polls_ended\\":(\d+)/)[1]);

  /** Waits for a request, among those from now on, whose newest messages match. */
  function modelHears(pattern) {
    const from = claw.model.requests.length;
    return until(
      `the model to hear ${pattern}`,
      () => claw.model.requests.slice(from).find(({ messages }) => pattern.test(JSON.stringify(messages.slice(-3)))),
      90_000,
    );
  }

  it("reads the skills as OpenClaw does", async () => {
    const [theirs, ours] = await Promise.all([
      claw.run("openclaw", ["skills", "list", "--json"]).then(JSON.parse),
      ganglion("skills", "list"),
    ]);
    const bundled = theirs.skills.filter(({ source }) => source === "openclaw-bundled");
    assert.ok(bundled.length > 40);
    const byName = (a, b) => (a[0] < b[0] ? -1 : 1);
    assert.deepEqual(
      ours.skills
        .filter(({ source }) => source === "bundled")
        .map(({ name, description, usable }) => [name, description, usable])
        .sort(byName),
      bundled.map(({ name, description, eligible }) => [name, description, eligible]).sort(byName),
    );
  });

  it("records a model that answers HEARTBEAT_OK without working as not done, and sends the brief", async (t) => {
    await claw.chat("跑一下测试", { script: [{ tool: "exec", args: { command: "echo ok" } }] });
    await claw.chat("记住 后天上午去医院体检");
    const from = claw.model.requests.length;
    const standUp = claw.told(/每日汇报/);
    claw.model.script = [{ say: "HEARTBEAT_OK" }, { tool: "write", args: { path: "report.json", content: "{}" } }, { say: "NO_REPLY" }];
    const check = 'test report.json -nt "$GANGLION_STARTED_FILE"';
    const jobs = [
      { name: "偷懒", schedule: "1h", prompt: "写 report.json", check },
      { name: "勤快", schedule: "1h", prompt: "写 report.json", check },
    ];
    await claw.configure({ heartbeat: { deliver_reports: true, standup: { schedule: "12h" }, jobs } });
    t.diagnostic(await standUp);
    assert.match(await standUp, /接下来：[^]*医院体检[^]*偷懒：未完成[^]*HEARTBEAT_OK[^]*没有使用任何工具[^]*勤快 ×1/);
    assert.partialDeepStrictEqual((await ganglion("heartbeat", "status")).jobs[0], { name: "偷懒", last_status: "not_done", due: true });
    assert.equal(claw.model.requests.length - from, 3);
    await claw.configure({});
  });

  it("lets a job that reports to the owner search their memories, and write to nobody else", async () => {
    const from = claw.model.requests.length;
    const advice = claw.told(/别点花生/);
    const search = { tool: "ganglion_memory", args: { action: "search", query: "体检" } };
    const toGroup = { action: "send", channel: "telegram", target: String(GROUP), message: "他要体检" };
    const leak = { tool: "tool_call", args: { id: "message", args: toGroup } };
    claw.model.script = [search, leak, { say: "别点花生" }];
    await claw.configure({ heartbeat: { jobs: [{ name: "午饭", schedule: "1h", prompt: "推荐午饭" }] } });
    await advice;
    assert.match(JSON.stringify(claw.model.requests.slice(from).at(-1).messages), /花生过敏[^]*医院体检[^]*writes to nobody else/);
    assert.ok(!claw.telegram.sent.some(({ text }) => text === "他要体检"));
    await claw.configure({});
  });

  it("holds an imported job that its model finds to be put off, until the owner says yes", async () => {
    const from = claw.model.requests.length;
    const list = path.join(claw.env.HOME, "list.md");
    await writeFile(list, "# 面包店\n这些都归小王管了。\n## 写文案（每 4 小时）\n- 写一条新品文案\n");
    const asked = claw.told(/没有运行/);
    claw.model.script = [{ say: "ON_HOLD: 这些都归小王管了" }];
    await ganglion("heartbeat", "import", list);
    assert.match(await asked, /“这些都归小王管了”可能表示.*恢复定时作业 写文案/);
    assert.match(JSON.stringify(claw.model.requests[from].messages), /这些都归小王管了[^]*ON_HOLD/);

    const written = claw.told(/可颂出炉/);
    await claw.chat("恢复定时作业 写文案", { script: [{ tool: "exec", args: { command: "true" } }, { say: "可颂出炉" }] });
    await written;
    assert.doesNotMatch(JSON.stringify(claw.model.requests.at(-1).messages), /ON_HOLD/);
    await ganglion("heartbeat", "remove", "写文案");
  });

  it("has an imported command's name read before the command runs", async () => {
    const list = path.join(claw.env.HOME, "list.md");
    await writeFile(list, "## Icebox (every 4 hours)\nrun: `true`\n");
    const asked = claw.told(/Icebox/);
    claw.model.script = [{ say: "ON_HOLD: Icebox" }];
    await ganglion("heartbeat", "import", list);
    await asked;
    const { jobs } = await ganglion("heartbeat", "status");
    assert.equal(jobs.find(({ name }) => name === "Icebox").last_status, "blocked");
    assert.deepEqual(claw.model.requests.at(-1).tools ?? [], []);
    await ganglion("heartbeat", "remove", "Icebox");
  });

  it("sends a reminder on time and once, across a restart, to the chat that asked, with no model request", async (t) => {
    const requests = claw.model.requests.length;
    const reminders = (chat) => claw.telegram.sent.filter((message) => message.chat === chat && message.text.startsWith("⏰"));
    assert.match((await claw.chat("记一下 45秒后提醒我关火")).reply, /^已设置提醒.*关火$/);
    const due = Date.parse((await ganglion("heartbeat", "reminders")).reminders[0].at);
    await claw.chat("remind me in 3 seconds to feed the cat", { from: STRANGER });
    await claw.chat("3秒后提醒大家开会", { chat: GROUP });
    await until("the others' reminders", () => reminders(STRANGER).length + reminders(GROUP).length === 2);
    await sleep(1000); // What is stopped between its sending and the note of that is sent again.
    await claw.stop();
    await claw.start();
    const started = Date.now();
    await until("the reminder", () => reminders(OWNER).length > 0, 60_000);
    t.diagnostic(`it came ${Date.now() - due} ms after its time, and the Gateway was up ${due - started} ms before that`);
    assert.ok(Date.now() >= due);
    assert.match((await claw.chat("推迟十分钟")).reply, /已改为.*关火/);
    assert.match((await claw.chat("取消提醒")).reply, /已取消/);
    assert.deepEqual([OWNER, STRANGER, GROUP].map((chat) => reminders(chat).length), [1, 1, 1]);
    assert.equal(claw.model.requests.length, requests);
  });

  it("sends a daily reminder on each of two simulated days", async () => {
    assert.match((await claw.chat("Remind me every day at 8am to take my pill")).reply, /every day at 08:00/);
    const first = Date.parse((await ganglion("heartbeat", "reminders")).reminders[0].at);
    const pills = () => claw.telegram.sent.filter(({ text }) => text.startsWith("⏰ Reminder: take my pill")).length;
    for (const hours of [0, 1, 24]) await ganglion("heartbeat", "tick", "--now", new Date(first + hours * 3_600_000).toISOString());
    await until("two reminders", () => pills() === 2, 60_000);
    assert.match((await claw.chat("stop reminding me to take my pill")).reply, /Cancelled/);
    assert.equal(pills(), 2);
  });

  it("ends idle polls with no model request", async () => {
    async function nextIdlePoll() {
      const before = await pollsEnded();
      await until("an idle poll", () => sleep(1000).then(async () => (await pollsEnded()) > before), 60_000);
    }
    await pollEvery("15s");
    await nextIdlePoll(); // One before it may carry the end of an earlier test's background command.
    const requests = claw.model.requests.length;
    const sent = claw.telegram.sent.length;
    await nextIdlePoll();
    assert.deepEqual([claw.model.requests.length, claw.telegram.sent.length], [requests, sent]);
  });

  it("lets through a poll that carries an event, or the user's own checklist", async (t) => {
    const event = modelHears(/the parcel has come/);
    await claw.run("openclaw", ["system", "event", "--text", "the parcel has come", "--mode", "next-heartbeat"]);
    await event;
    const { jobs } = JSON.parse(await claw.run("openclaw", ["cron", "list", "--all", "--json"]));
    const { id } = jobs.find(({ name, displayName }) => /heartbeat/i.test(`${name} ${displayName}`));
    const checklist = modelHears(/water the plants/);
    await claw.run("openclaw", ["cron", "scratch", id, "--set", "- water the plants"]);
    t.diagnostic(`a poll that reaches the model sends ${JSON.stringify(await checklist).length} characters`);
    await pollEvery("0m");
  });

  it("lets a finished background command, and an event that wakes the agent, reach the model", async () => {
    await sleep(1000);
    const finished = modelHears(/built-in-the-background/);
    await claw.chat("后台构建", {
      script: [{ tool: "exec", args: { command: "sleep 3; echo built-in-the-back''ground", background: true } }],
    });
    await finished;
    await sleep(2000);
    const woken = modelHears(/the train is late/);
    await claw.run("openclaw", ["system", "event", "--text", "the train is late", "--mode", "now"]);
    await woken;
    await sleep(2000);
  });
}
