// From `clawhub install` to an uninstall, on a machine with no Go.
// `scripts/prove release` gives it a whole release, which ClawHub would take, in place of a quick one for this platform.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { textOf } from "./support/mocks.js";
import { GROUP, OpenClaw, OWNER, repository, STRANGER, until } from "./support/openclaw.js";
import { startRegistry } from "./support/registry.js";

const wholeRelease = process.env.GANGLION_E2E_DIST;
const claw = await OpenClaw.create();
const dist = path.join(claw.home, "dist");
const registry = await startRegistry(dist);
after(async () => {
  registry.close();
  await claw.close();
});

const launcher = path.join(claw.workspace, "skills/@publisher/ganglion/ganglion.mjs");
const included = path.join(claw.state, "session.json5");
const installed = (name) => path.join(claw.state, "extensions/ganglion", name);
const ganglion = (...args) => claw.run("node", [launcher, ...args]);
const clawhub = (...args) => claw.run("clawhub", [...args, "--workdir", claw.workspace, "--registry", registry.url, "--no-input"]);
const thisPlatform = [`${process.platform}-${process.arch}.br`];
/** OpenClaw stamps each write with its version and the time. */
const settings = () => ({ ...claw.config, meta: undefined });

describe("installed from ClawHub", () => {
  let original;
  before(async () => {
    if (wholeRelease) fs.cpSync(wholeRelease, dist, { recursive: true });
    else await claw.run(path.join(repository, "scripts/package"), ["--host", "--quick", "--out", dist]);
    claw.hideGo();
    claw.env.OPENCLAW_CLAWHUB_URL = registry.url;
    fs.writeFileSync(included, "{ mainKey: 'main' }");
    claw.editConfig((config) => Object.assign(config, { commands: undefined, session: { $include: "./session.json5" } }));
    claw.editConfig((config) => (config.memory.search = { provider: "openai-compatible", model: "e", remote: { baseUrl: `${claw.model.url}/v1`, apiKey: "x" } }));
    // OpenClaw's first write spells out some defaults of its own.
    await claw.run("openclaw", ["config", "set", "agents.defaults.userTimezone", "Asia/Shanghai"]);
    original = settings();
  });

  it("lets the agent use every plugin through the skill alone", async () => {
    await assert.rejects(claw.run("go", ["version"]), { code: "ENOENT" });
    await clawhub("install", "@publisher/ganglion");
    await claw.start();
    const lines = ["say '记住 我对花生过敏'", "notes stats", "loop list", "heartbeat status", "task add 整理发票", "persona state"];
    const script = lines.map((line) => ({ tool: "exec", args: { command: `node "${launcher}" ${line} --json >/dev/null && echo worked` } }));
    const { requests, toolResults } = await claw.turn(() => claw.run("openclaw", ["agent", "--agent", "main", "--message", "记住 我对花生过敏"]), script);
    assert.deepEqual(textOf(requests[0].messages[0]).match(/<name>(ganglion|persona)</g), ["<name>ganglion<"]);
    assert.deepEqual(toolResults.map((result) => result.trim()), lines.map(() => "worked"));
    assert.match(claw.stored(), /我对花生过敏/);
  });

  it("gives a scheduled job no private memory through the skill alone", async () => {
    const added = await claw.run("openclaw", ["cron", "add", "--name", "look", "--every", "24h", "--message", "Look it up", "--no-deliver", "--json"]);
    const from = claw.model.requests.length;
    claw.model.script = [{ tool: "exec", args: { command: `node "${launcher}" memory search 过敏 --json`, yieldMs: 60_000 } }];
    await claw.run("openclaw", ["cron", "run", JSON.parse(added).id]);
    const result = await until("the job's search", () => claw.model.requests.slice(from).at(-1)?.messages.find(({ role }) => role === "tool"));
    assert.deepEqual(JSON.parse(textOf(result)).results, []);
  });

  it("changes nothing in OpenClaw until it is told to", async () => {
    assert.match(await ganglion("plugins", "disable", "heartbeat"), /heartbeat .* off/);
    await assert.rejects(ganglion("heartbeat", "status"), /turned off/);
    await ganglion("plugins", "enable", "heartbeat");
    await assert.rejects(ganglion("setup"), ({ stdout }) => /reads every message[^]*Install the plugin[^]*--yes/.test(stdout));
    assert.deepEqual(settings(), original);
  });

  it("sets up under a running Gateway, and then 记住 needs no model", async (t) => {
    const output = await ganglion("setup", "--yes", "--owner", String(OWNER), "--separate-sessions", "--accept", "guard");
    assert.match(output, /✓ Ganglion is in OpenClaw's config, with conversation access[^]*Ready/);
    assert.deepEqual(fs.readdirSync(installed("bin")), thisPlatform);
    assert.deepEqual(claw.config.plugins.entries.ganglion.config, { heartbeat: { enabled: true }, persona: { cognition: { guard: true } } });
    assert.match(fs.readFileSync(included, "utf8"), /per-channel-peer/);
    await claw.stop();
    await claw.start();
    const { reply, requests } = await claw.chat("记住 我的车位是 B2-117");
    assert.match(reply, /已记住/);
    assert.equal(requests.length, 0);
    const next = await claw.chat("我对什么过敏？");
    assert.match(next.attached, /花生/);
    const { tools, skills } = claw.addedTo(next.requests[0]);
    t.diagnostic(`tools ${tools.length}, skills ${skills.join("").length}`);
    assert.equal(skills.length, 7);
    assert.ok(tools.length + skills.join("").length <= 6_000, `${tools.length} and ${skills.join("").length} characters`);
  });

  it("answers slash commands with no model, each for who asked and where", async () => {
    const from = claw.model.requests.length;
    assert.ok(["remember", "recall", "goals"].every((name) => claw.telegram.menu.includes(name)), claw.telegram.menu.join());
    assert.match((await claw.chat("/remember My locker is 318")).reply, /locker is 318/);
    assert.match((await claw.chat("/recall 车位")).reply, /B2-117/);
    assert.match((await claw.chat("/task")).reply, /整理发票/);
    assert.match((await claw.chat("/ganglion")).reply, /✓ memory-system/);
    assert.doesNotMatch((await claw.chat("/recall@agent_bot locker", { chat: GROUP })).reply, /318/);
    assert.doesNotMatch((await claw.chat("/recall locker", { from: STRANGER })).reply, /318/);
    assert.match((await claw.chat("/jobs", { from: STRANGER })).reply, /is for the owner/);
    await claw.chat("/remember 团建定在周五", { from: STRANGER, chat: GROUP });
    assert.match((await claw.chat("记得团建定在哪天吗？", { chat: GROUP })).reply, /周五/);
    assert.match((await claw.agent("/recall locker")).reply, /318/);
    assert.equal(claw.model.requests.length, from);
  });

  it("has skills that OpenClaw accepts, each behind its plugin's switch", async () => {
    await ganglion("plugins", "disable", "persona");
    const { eligible } = JSON.parse(await claw.run("openclaw", ["skills", "check", "--json"]));
    const ours = ["ganglion", ...fs.readdirSync(installed("skills"))];
    assert.deepEqual(ours.filter((name) => !eligible.includes(name)), ["persona"]);
  });

  it("imports an old tool's memories, and its settings through OpenClaw", async () => {
    const day = path.join(claw.workspace, "memory/daily/2026-05-02.jsonl");
    fs.mkdirSync(path.dirname(day), { recursive: true });
    fs.writeFileSync(day, `{"content":"喜欢喝普洱","privacy":"P3","timestamp":"2026-05-02T01:15:00.000Z"}\n{torn\n`);
    fs.writeFileSync(path.join(claw.state, "config.json"), `{"memory": {"dormant_days": 45}}`);
    const { imported, unread } = JSON.parse(await ganglion("import", "--json"));
    assert.deepEqual([imported, unread, claw.config.plugins.entries.ganglion.config["memory-system"]], [1, 1, { dormant_days: 45 }]);
    assert.equal(JSON.parse(await ganglion("import", "--json")).imported, 0);
    assert.equal(JSON.parse(await ganglion("memory", "search", "普洱", "--json")).results[0].privacy, "P1");
  });

  it("attaches a paraphrase, through the endpoint of OpenClaw's own memory search", async () => {
    await ganglion("memory", "save", "自行车停在北门车棚");
    await until("the tick to embed", () => claw.model.embedded.includes("自行车停在北门车棚"), 90_000);
    await until("the paraphrase", async () => /Relevant:[^]*北门/.test((await claw.chat("Where did I leave my bike?")).attached), 60_000);
    assert.doesNotMatch((await claw.chat("Explain how tides work")).attached, /Relevant:/);
  });

  it("is safe to repeat, and upgrades in place with the data and the settings kept", async () => {
    await claw.stop();
    const configured = settings();
    assert.equal(JSON.parse(await ganglion("setup", "--yes", "--owner", `telegram:${OWNER}`, "--json")).changed, false);
    const release = path.join(dist, "skill/ganglion/plugin/release.json");
    const published = fs.readFileSync(release, "utf8");
    fs.writeFileSync(release, JSON.stringify({ ...JSON.parse(published), version: "9.0.0" }));
    await clawhub("update", "@publisher/ganglion");
    fs.writeFileSync(release, published);
    assert.equal(JSON.parse(await ganglion("setup", "--yes", "--json")).plan.install, "9.0.0");
    assert.match(fs.readFileSync(installed("release.json"), "utf8"), /9\.0\.0/);
    assert.deepEqual(settings(), configured);
    assert.match(await ganglion("memory", "search", "车位"), /B2-117/);
  });

  it("uninstalls though its config is bad, leaving OpenClaw's as it was and the data where it is", async () => {
    claw.editConfig((config) => (config.plugins.entries.ganglion.config.persona.enabled = "maybe"));
    await assert.rejects(ganglion("setup", "--yes"), /persona/);
    await ganglion("setup", "--uninstall", "--yes");
    const standby = path.join(claw.state, "ganglion/config.json");
    fs.writeFileSync(standby, fs.readFileSync(standby, "utf8").replace('"maybe"', "false"));
    assert.deepEqual(settings(), original);
    assert.doesNotMatch(fs.readFileSync(included, "utf8"), /dmScope/);
    assert.ok(!fs.existsSync(installed("")));
    assert.match(claw.stored(), /B2-117/);
  });

  if (!wholeRelease) return;

  it("passes clawhub's validation and dry-run publish, as a plugin and as a skill", async () => {
    const plugin = path.join(dist, "skill/ganglion/plugin");
    const copy = path.join(claw.home, "to validate");
    fs.cpSync(plugin, copy, { recursive: true });
    assert.match(await clawhub("package", "validate", copy, "--openclaw", path.join(process.env.GANGLION_TOOLS, "node_modules/openclaw")), /PASS/);
    const source = ["--source-repo", "publisher/ganglion", "--source-commit", "0".repeat(40)];
    assert.equal(JSON.parse(await clawhub("package", "publish", path.join(dist, "ganglion-plugin.tgz"), "--dry-run", "--json", ...source)).family, "code-plugin");
    assert.equal(JSON.parse(await clawhub("skill", "publish", path.dirname(plugin), "--version", "0.1.0", "--dry-run", "--json")).status, "would-publish");
  });

  it("installs as a ClawHub plugin too, and finds the same data", async () => {
    await clawhub("uninstall", "@publisher/ganglion", "--yes");
    await claw.run("openclaw", ["plugins", "install", "clawhub:ganglion", "--accept-capabilities"]);
    assert.match(await claw.run("openclaw", ["ganglion", "setup", "--yes", "--owner", `telegram:${OWNER}`]), /Ready/);
    assert.deepEqual(fs.readdirSync(installed("bin")), thisPlatform);
    assert.equal(claw.config.plugins.entries.ganglion.config["memory-system"].dormant_days, 45);
    await claw.start();
    assert.match((await claw.chat("Remember that my kettle is green")).reply, /kettle is green/);
    assert.match((await claw.chat("记得我的车位吗？")).reply, /B2-117/);
  });
});
