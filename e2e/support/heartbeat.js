// heartbeat, beside OpenClaw's own scheduled poll.
import assert from "node:assert/strict";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "./openclaw.js";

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

  it("records a model that answers HEARTBEAT_OK without working as not done, and sends the stand-up", async (t) => {
    await claw.chat("跑一下测试", { script: [{ tool: "exec", args: { command: "echo ok" } }] });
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
    assert.match(await standUp, /已验证 1 次[^]*勤快 ×1[^]*偷懒：未完成[^]*HEARTBEAT_OK[^]*没有使用任何工具[^]*exec ×\d/);
    assert.partialDeepStrictEqual((await ganglion("heartbeat", "status")).jobs[0], { name: "偷懒", last_status: "not_done", due: true });
    assert.equal(claw.model.requests.length - from, 3);
    await claw.configure({});
  });

  it("ends idle polls with no model request", async () => {
    const requests = claw.model.requests.length;
    const sent = claw.telegram.sent.length;
    const before = await pollsEnded();
    await pollEvery("15s");
    await until("two polls", async () => {
      await sleep(1000);
      return (await pollsEnded()) >= before + 2;
    });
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
