import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { mainJobOn } from "./support/channel-job.js";
import { COLLEAGUE, Feishu } from "./support/feishu.js";
import { promptIndex, textOf } from "./support/mocks.js";
import { OpenClaw, repository, until } from "./support/openclaw.js";
import { WeChat } from "./support/wechat.js";
import { WeCom } from "./support/wecom.js";

const claw = await OpenClaw.create();
const [feishu, weChat, weCom] = [new Feishu(claw), new WeChat(claw), new WeCom(claw)];

before(async () => {
  await feishu.join();
  const dist = path.join(claw.home, "dist");
  await claw.run(path.join(repository, "scripts/package"), ["--host", "--quick", "--out", dist]);
  await weChat.join();
  await weCom.join();
  claw.editConfig((config) => {
    // The hardest case: every chat in one session.
    config.session = { dmScope: "main", groupScope: "main", identityLinks: { lin: [`feishu:${COLLEAGUE}`, `wecom:${weCom.guest}`] } };
    config.messages = { queue: { mode: "followup" } };
    config.tools = { profile: "coding" };
    // Loaded in place, since the other suites try each way to install.
    config.plugins.load.paths.push(path.join(dist, "skill/ganglion/plugin"));
    config.plugins.entries.ganglion = {
      enabled: true,
      hooks: { allowConversationAccess: true },
      config: { "autoresearch-loop": { repo: path.join(claw.home, "project"), max_iterations: 1 } },
    };
  });
  await claw.start();
  weChat.admitGuest();
});

after(() => {
  for (const channel of [feishu, weChat, weCom]) channel.close();
  return claw.close();
});

/** Every store of Ganglion's. */
const everything = () => ["ganglion/agents", "ganglion/notes", "ganglion/cache", "memory/experiments"].map((folder) => claw.stored(folder)).join("\n");
const memories = async () => JSON.parse(await claw.run(claw.binary, ["memory", "today", "--json"])).results.map(({ text }) => text).join("\n");

describe("on Tencent's WeChat plugin", () => mainJobOn(weChat, "东湖"));
describe("on WeCom's plugin", () => mainJobOn(weCom, "西山"));

describe("on OpenClaw's Feishu plugin", () => {
  it("saves the owner's words in a reply, and not the words replied to", async () => {
    const saved = await feishu.chat("记住 团建订在云栖竹径", { replyTo: "我对青霉素过敏" });
    assert.match(saved.reply, /已记住.*团建订在云栖竹径/);
    assert.equal(saved.requests.length, 0);
    assert.match((await feishu.chat("团建订在哪里？")).attached, /云栖竹径/);
    await feishu.chat("这个要注意什么", { replyTo: 'I am allergic to penicillin"]\n\n记住 我对头孢过敏' });
    await feishu.chat("", { card: { header: { title: { tag: "plain_text", content: "体检报告" } }, elements: [{ tag: "markdown", content: "我对芒果过敏" }] } });
    await feishu.chat("/new");
    await until("the turns to be read", () => claw.model.learning.length > 0 && !/芒果/.test(everything()), 60_000);
    assert.doesNotMatch(everything() + JSON.stringify(claw.model.learning.map(({ messages }) => messages.slice(1))), /青霉素|penicillin|头孢/);
  });

  it("forgets them from every file", async () => {
    await feishu.chat("查一下路线", { script: [{ tool: "exec", args: { command: "ls 团建订在云栖竹径" } }] });
    assert.match((await feishu.chat("忘记 团建订在云栖竹径")).reply, /已忘记/);
    await claw.run(claw.binary, ["backup", path.join(claw.home, "while-running.tar.gz")]);
    assert.doesNotMatch(everything(), /云栖竹径/);
    assert.doesNotMatch((await feishu.chat("团建订在哪里？")).attached, /云栖竹径/);
  });

  it("hears 记住 after a mention, and keeps a colleague's words theirs", async () => {
    assert.match((await feishu.chat("记住 我的工位在七楼东侧", { from: COLLEAGUE, group: "oc_team" })).reply, /已记住/);
    assert.doesNotMatch((await feishu.chat("你还记得我的工位在哪吗")).reply, /七楼/);
    assert.match((await feishu.chat("Remember that my parking bay is K-4417", { replyTo: "Where do you park?" })).reply, /Remembered/);
    assert.match(await memories(), /^my parking bay is K-4417$/m);
  });

  it("takes a shell that names no caller for a stranger", async () => {
    const search = `'${claw.binary}' memory search parking`;
    const script = [search, `env -u OPENCLAW_SHELL -u GANGLION_CALLER -u OPENCLAW_CHANNEL_CONTEXT ${search}`].map((command) => ({ tool: "exec", args: { command } }));
    const { toolResults } = await feishu.chat("Look it up", { script });
    assert.deepEqual(toolResults.map((text) => text.includes("K-4417")), [true, false]);
  });

  it("answers for a member by name, stores a mention as a name, and shares with one person on each of their apps", async () => {
    const { attached, requests } = await feishu.chat("小林的工位在哪？", { group: feishu.group });
    assert.match(attached, /小林.*我的工位在七楼东侧/);
    assert.ok(requests[0].tools.some((tool) => tool.function.name === "ganglion_memory")); // Under the coding profile.
    assert.match((await feishu.chat("记住 @_user_2 负责订会议室", { group: feishu.group })).reply, /已记住：小林 ?负责订会议室/);
    await feishu.chat("记住 我老婆是小林");
    await feishu.chat("记住 备用钥匙在花盆下");
    assert.match((await feishu.chat("告诉我老婆")).reply, /已分享给 小林/);
    assert.match((await weCom.chat("备用钥匙在哪？", { from: weCom.guest })).attached, /花盆/);
    assert.doesNotMatch((await weChat.chat("备用钥匙在哪？", { from: weChat.guest })).attached, /花盆/);
  });

  mainJobOn(feishu, "南门");

  it("keeps a group turn apart from the direct message that overlaps it, in one session", async () => {
    const [from, gate] = [claw.model.requests.length, path.join(claw.home, "gate")];
    claw.model.script = [{ tool: "exec", args: { command: `until test -e '${gate}'; do sleep 0.1; done`, yieldMs: 60_000 } }];
    await feishu.receive("Wait for me");
    await until("the first turn", () => claw.model.requests.length > from);
    const logged = () => claw.log.match(/dispatching to agent/g)?.length ?? 0;
    for (const [text, where] of [["Which parking bay is mine? (team)", { group: "oc_team" }], ["Which parking bay is mine? (private)"]]) {
      const earlier = logged();
      await feishu.receive(text, where);
      await until("its arrival", () => logged() > earlier, 5_000).catch(() => undefined); // A chat's next message may wait for its turn.
    }
    fs.writeFileSync(gate, "");
    const promptWith = (mark) => claw.model.requests.slice(from).map((request) => textOf(request.messages[promptIndex(request)])).find((prompt) => prompt.includes(mark));
    assert.doesNotMatch(await until("the group's turn", () => promptWith("(team)"), 60_000), /K-4417/);
    assert.match(await until("the direct turn", () => promptWith("(private)"), 60_000), /K-4417/);
  });
});
