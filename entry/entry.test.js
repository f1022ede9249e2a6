import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, it } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { answerIn } from "./answers.js";
import { findBinary } from "./binary.js";
import { Callers } from "./callers.js";
import { Host } from "./host.js";
import { inboundMessageOf, wordsOf } from "./inbound.js";
import { stateDirOf } from "./launch.js";
import { identityOf } from "./people.js";
import { editsOf, outcomeOf } from "./results.js";
import { platform } from "./unpack.js";

describe("who is asking", () => {
  const main = { trigger: "user", runId: "r1", agentId: "main", sessionKey: "agent:main:main" };
  const dm = { ...main, channel: "telegram", senderId: "111", chatId: "111" };
  const inGateway = () => Object.assign(new Callers(), { inGateway: true });
  const brief = ({ owner, audience }) => [owner, audience];

  it("is unknown until OpenClaw has said", () => {
    assert.deepEqual(brief(inGateway().ofTurn(dm)), [undefined, "group"]);
    assert.deepEqual(brief(inGateway().ofTurn(main)), [undefined, "direct"]);
    assert.deepEqual(brief(new Callers().ofTurn(main)), [true, "direct"]);
    assert.deepEqual(brief(new Callers().ofTurn({ ...dm, senderId: undefined })), [true, "direct"]);
  });

  // Sources: the inbound contexts of @openclaw/discord, slack and whatsapp 2026.9.5, @soimy/dingtalk 3.6.7 and openclaw-weixin 2.4.9.
  it("is read from each channel's own shape", () => {
    const discord = { Provider: "discord", SenderId: "41", SenderName: "Sam", NativeChannelId: "77" };
    const slack = { Provider: "slack", SenderId: "U41", SenderName: "Sam", NativeChannelId: "D77", OriginatingTo: "user:U41" };
    const whatsApp = { Provider: "whatsapp", SenderId: "+15550001111", SenderName: "Sam", GroupSubject: "Home" };
    const dingTalk = { Provider: "dingtalk", SenderId: "staff41", SenderName: "小林", GroupSubject: "家", GroupChannel: "agent:main:x" };
    const weChat = { Provider: "openclaw-weixin", From: "a@im.wechat", To: "a@im.wechat" };
    const config = { session: { identityLinks: { sam: ["Discord:41", "slack:u41"] } }, commands: { ownerAllowFrom: ["discord:41"] } };
    for (const [message, chatId, expected] of [
      [{ ...discord, ChatType: "channel", GroupSubject: "#general" }, "77", { audience: "group", name: "Sam", chat_name: "#general" }],
      [{ ...slack, ChatType: "direct" }, "D77", { audience: "direct", owner: false, joined: "owner discord:41 slack:u41" }],
      [{ ...whatsApp, ChatType: "group", OriginatingTo: "120@g.us" }, "120@g.us", { audience: "group", chat_name: "Home", joined: undefined }],
      [{ ...dingTalk, ChatType: "group", OriginatingTo: "cid7" }, "cid7", { audience: "group", name: "小林", chat_name: "家" }],
      [{ ...weChat, ChatType: "direct" }, "a@im.wechat", { audience: "direct", owner: false, sender: "a@im.wechat" }],
    ]) {
      const callers = inGateway();
      const identity = identityOf(message, config);
      const where = { sessionKey: main.sessionKey, channel: message.Provider };
      callers.receive({ ...where, senderId: message.SenderId ?? identity.sender }, inboundMessageOf(message, false, identity));
      assert.partialDeepStrictEqual(callers.ofTurn({ ...main, ...where, senderId: message.SenderId, chatId }), { chat: chatId, ...expected });
    }
  });

  it("keeps apart two people who share a session", () => {
    const callers = inGateway();
    callers.receive({ ...dm, runId: undefined }, { owner: true, chatType: "direct" });
    callers.receive({ ...dm, runId: undefined, senderId: "222" }, { owner: false, chatType: "direct" });
    assert.deepEqual(brief(callers.ofTurn(dm)), [true, "direct"]);
    callers.begin({ ...dm, runId: "r2", senderId: "222" });
    assert.deepEqual(brief(callers.ofSession({ sessionKey: main.sessionKey })), [false, "direct"]);
    assert.deepEqual(brief(callers.ofSession(main)), [false, "group"]);
  });

  it("matches a turn to its message by chat and words, where the channel names no run", () => {
    const callers = inGateway();
    const unnamed = { ...dm, runId: undefined };
    callers.receive(unnamed, {
      owner: true,
      chatType: "group",
      chats: ["chat:team"],
      prompt: "[id: 1]\nJo: where?",
      typed: "where?",
      quoted: "theirs",
    });
    callers.receive(unnamed, { owner: true, chatType: "direct", chats: ["user:111"], prompt: "[id: 1]\nJo: where?", typed: "where?" });
    const turns = ["team", "111", "named otherwise"].map((chatId) => ({ ...dm, runId: chatId, chatId }));
    assert.deepEqual(
      turns.map((turn) => callers.ofTurn(turn).audience),
      ["group", "direct", "group"],
    );
    assert.deepEqual(
      turns
        .slice(0, 2)
        .map((turn) => callers.open(turn, "[id: 1]\nJo: where?"))
        .map(({ text, quoted }) => [text, quoted]),
      [
        ["where?", "theirs"],
        ["where?", undefined],
      ],
    );
  });

  it("does not take a message that had no turn of its own for a part of a later one", () => {
    const callers = inGateway();
    callers.receive({ ...dm, runId: undefined }, { owner: true, chatType: "direct", prompt: "1", typed: "1" });
    for (const prompt of ["[media attached: img1.png]", '[Replying to: "1"]\n\nno', "Queued #1\nhello"]) {
      assert.equal(callers.open({ ...dm, runId: prompt }, prompt).text, prompt);
    }
  });

  it("takes a message's words from the channel's own fields", () => {
    const words = (message, prompt) => wordsOf(prompt, inboundMessageOf(message, true));
    assert.equal(words({ agentText: "Jo: @My Bot hi", rawText: "@My Bot hi", BotUsername: "My Bot" }, "Jo: @My Bot hi").text, "hi");
    assert.equal(words({ rawText: "hi", ForwardedFrom: "Ana" }, "hi").forwarded, true);
    assert.equal(words({ rawText: "[Audio]", media: [{}] }, "[Audio]\nTranscript:\nhi").text, "[Audio]\nTranscript:\nhi");
  });

  it("does not take one web client's rights for the next's", () => {
    const callers = inGateway();
    const web = { ...main, channel: "webchat", senderId: "cli" };
    callers.receive(web, { owner: true, chatType: "direct" });
    assert.equal(callers.ofTurn(web).owner, true);
    assert.equal(callers.ofTurn({ ...web, runId: "r2" }).owner, undefined);
  });

  it("counts jobs, subagents and other sessions as background, and nobody's", () => {
    for (const origin of [
      { trigger: "heartbeat" },
      { trigger: undefined },
      { sessionKey: "agent:main:subagent:x" },
      { sessionKey: "agent:main:ganglion:x" },
      { sessionKey: "agent:main:internal-session-effects:review" },
      { inputProvenance: { kind: "inter_session" } },
    ]) {
      assert.deepEqual(brief(new Callers().ofTurn({ ...main, ...origin })), [false, "background"]);
    }
  });

  it("knows a group by its session, and incognito", () => {
    assert.deepEqual(brief(new Callers().ofTurn({ ...main, sessionKey: "agent:main:telegram:group:-1" })), [true, "group"]);
    assert.ok(new Callers().ofTurn({ ...main, sessionKey: "agent:main:dashboard:incognito-1" }).incognito);
  });

  it("forgets a turn that has ended", () => {
    const callers = new Callers();
    callers.begin(main);
    assert.deepEqual(brief(callers.ofSession(main)), [true, "direct"]);
    callers.end(main);
    assert.deepEqual(brief(callers.ofSession(main)), [false, "group"]);
  });
});

describe("the model's answer", () => {
  const user = (content) => ({ role: "user", content });
  const assistant = (content) => ({ role: "assistant", content });
  const text = (words) => ({ type: "text", text: words });

  it("is what it said since the person's last message", () => {
    const transcript = [user("one?"), assistant("old"), user("two?"), assistant(" first"), assistant([text("second"), text("third\n")])];
    assert.equal(answerIn(transcript), "first\nsecond\nthird");
  });

  it("leaves out reasoning, tool calls and their results", () => {
    const working = assistant([{ type: "thinking", text: "hmm" }, text("Looking."), { type: "toolCall", name: "read" }]);
    const result = { role: "toolResult", content: [text("the file")] };
    assert.equal(answerIn([user("well?"), working, result, assistant([text("Found it.")])]), "Looking.\nFound it.");
  });

  it("is empty when the model has said nothing since", () => {
    assert.equal(answerIn([]), "");
    assert.equal(answerIn([assistant("old"), user("well?")]), "");
    assert.equal(answerIn([user("well?"), { role: "assistant" }, assistant([{ type: "text" }]), {}]), "");
  });

  it("is all that it said when no message of the person's is left", () => {
    assert.equal(answerIn([{ role: "system", content: "rules" }, assistant("hello")]), "hello");
  });
});

describe("with no binary", () => {
  async function failureIn(root, t) {
    const stateDir = fs.mkdtempSync(path.join(os.tmpdir(), "ganglion-"));
    const { PATH } = process.env;
    t.after(() => {
      process.env.PATH = PATH;
      fs.rmSync(stateDir, { recursive: true });
    });
    process.env.PATH = stateDir;
    const errors = [];
    const host = new Host({ root, stateDir, logger: { info() {}, error: (line) => errors.push(line) } });
    await assert.rejects(host.prepare());
    await assert.rejects(host.request("call", {}), { message: host.failure });
    assert.equal(errors.length, 1);
    return errors[0];
  }

  it("a source checkout says that Go is missing", async (t) => {
    assert.match(await failureIn(path.dirname(import.meta.dirname), t), /Go is missing/);
  });

  it("a package says that it is for another platform", async (t) => {
    assert.match(await failureIn(import.meta.dirname, t), new RegExp(`no binary for ${process.platform}`));
  });
});

describe("a packed release", () => {
  const program = Buffer.from("a program");
  function installed(t, packed) {
    const stateDir = fs.mkdtempSync(path.join(os.tmpdir(), "ganglion-"));
    t.after(() => fs.rmSync(stateDir, { recursive: true }));
    const root = path.join(stateDir, "extensions/ganglion");
    fs.mkdirSync(path.join(root, "bin"), { recursive: true });
    fs.writeFileSync(
      path.join(root, "release.json"),
      JSON.stringify({ binaries: { [platform]: createHash("sha256").update(program).digest("hex"), "plan9-mips": "0" } }),
    );
    for (const name of [platform, "plan9-mips"]) fs.writeFileSync(path.join(root, "bin", `${name}.br`), packed);
    return { root, stateDir };
  }

  it("is unpacked once, by callers that overlap too, and drops the other platforms", async (t) => {
    const { root, stateDir } = installed(t, brotliCompressSync(program));
    const [{ file }] = await Promise.all([findBinary(root, stateDir), findBinary(root, stateDir)]);
    assert.deepEqual([fs.readFileSync(file), fs.readdirSync(path.dirname(file)).length], [program, 1]);
    assert.deepEqual(fs.readdirSync(path.join(root, "bin")), [`${platform}.br`]);
    fs.rmSync(path.join(root, "bin"), { recursive: true });
    assert.deepEqual(await findBinary(root, stateDir), { file });
  });

  it("is refused when it is altered or cut short", async (t) => {
    for (const packed of [brotliCompressSync("another program"), brotliCompressSync(program).subarray(0, 5)]) {
      const { root, stateDir } = installed(t, packed);
      await assert.rejects(findBinary(root, stateDir), /does not match its checksum/);
      assert.deepEqual(fs.readdirSync(path.join(stateDir, "ganglion/bin")), []);
    }
  });

  it("goes to the state folder that OpenClaw uses", () => {
    const places = [
      {},
      { OPENCLAW_PROFILE: "work" },
      { OPENCLAW_HOME: "~/other" },
      { OPENCLAW_STATE_DIR: "~/state", OPENCLAW_PROFILE: "work" },
    ];
    assert.deepEqual(
      places.map((env) => stateDirOf({ HOME: "/h", ...env })),
      ["/h/.openclaw", "/h/.openclaw-work", "/h/other/.openclaw", "/h/state"].map((place) => path.resolve(place)),
    );
  });
});

describe("a tool's result", () => {
  const text = (output) => ({ content: [{ type: "text", text: output }], details: output });

  it("gives what a runtime with no exit code does have", () => {
    const headed = "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nmake: *** Error 1\n";
    assert.deepEqual(outcomeOf(text(headed), "codex"), { exit_code: 2, output: "make: *** Error 1\n", no_exit_code: false });
    assert.deepEqual(outcomeOf(text("Exit code: 9 is in the log"), "codex").no_exit_code, true);
    assert.equal(outcomeOf(text("exec denied"), "openclaw"), undefined);
  });

  it("says what each edit changed", () => {
    const input = "*** Begin Patch\n*** Update File: a.py\n@@\n keep\n-old\n+new\n*** Add File: b.py\n+hello\n*** End Patch";
    assert.deepEqual(editsOf({ input }, text("")), [
      { edited: "a.py", change: "-old\n+new" },
      { edited: "b.py", change: "+hello" },
    ]);
    const edited = { content: [], details: { patch: "--- a.py\n+++ a.py\n@@ -1 +1 @@\n-x\n+y\n" } };
    assert.deepEqual(editsOf({ path: "a.py" }, edited), [{ edited: "a.py", change: "-x\n+y" }]);
  });
});
