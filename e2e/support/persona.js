// persona: each of its five systems changes the request or the reply, and nothing when it is off.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { textOf } from "./mocks.js";

const exec = (command) => ({ tool: "exec", args: { command } });
const failures = [exec("sh -c 'exit 3'"), exec("sh -c 'exit 4'"), exec("sh -c 'exit 5'"), { say: "All done." }];
const correction = "不对，我说的是北京的仓库";

export function personaInTheGateway(claw) {
  const precious = path.join(claw.home, "precious.txt");
  const personaFiles = () => ["IDENTITY.md", "USER.md", "SOUL.md"].map((name) => fs.readFileSync(path.join(claw.workspace, name), "utf8"));
  const everything = (enabled) => ({
    persona: {
      bootstrap: { enabled },
      emotion: { enabled },
      input: { enabled },
      cognition: { enabled, guard: true },
      output: { enabled, failure_line: true },
    },
  });
  let filesBefore;

  it("leaves OpenClaw's first-run talk alone, and adds at most 6,000 characters to every request", async (t) => {
    await claw.configure(everything(true));
    const { requests } = await claw.chat("Good morning");
    filesBefore = personaFiles();
    const inFreshWorkspace = JSON.stringify(claw.model.requests.slice(0, 3));
    assert.match(inFreshWorkspace, /BOOTSTRAP\.md/);
    assert.doesNotMatch(inFreshWorkspace, /<ganglion-persona>/);
    const { tools, skills } = claw.addedTo(requests[0]);
    t.diagnostic(`tools ${tools.length}, skills ${skills.join("").length}`);
    assert.equal(skills.length, 6);
    assert.ok(tools.length > 1_000 && tools.length + skills.join("").length <= 6_000);
  });

  it("sets itself up in chat, passes over an unrelated request, and learns a style", async () => {
    assert.match((await claw.chat("设置人设")).reply, /我叫什么名字/);
    assert.match((await claw.chat("叫你小竹吧")).reply, /✓ 小竹/);
    assert.equal((await claw.chat("帮我查一下明天的航班")).requests.length, 1);
    assert.match((await claw.chat("继续设置人设")).reply, /角色/);
    assert.match((await claw.chat("开始")).reply, /小竹 · 个人助理/);
    await claw.chat("简洁一点");
    await claw.chat("/new");
    const { attached, requests } = await claw.chat("What is a mutex?");
    assert.match(attached, /You are 小竹[^]*Be direct[^]*Keep answers short/);
    assert.doesNotMatch(textOf(requests[0].messages[0]), /小竹/);
  });

  it("lets the model rename it in the owner's own words, and in no others", async () => {
    const rename = (name) => ({ tool: "ganglion_persona", args: { action: "set", name, manner: "像朋友一样" } });
    const { toolResults } = await claw.chat("你以后叫大白吧，说话像朋友一样", { script: [rename("大白"), rename("小黑")] });
    assert.match(toolResults[1], /小黑/);
    assert.match((await claw.chat("今天吃什么")).attached, /You are 大白[^]*像朋友一样/);
  });

  it("dates a memory, and points out a correction", async () => {
    assert.match((await claw.chat("记住 明天体检")).reply, /明天体检 \[\d{4}-\d\d-\d\d\]/);
    assert.match((await claw.chat(correction)).attached, /The user is correcting you/);
  });

  it("says when the last command still fails, lists what ran, and slows down", async () => {
    assert.match(
      (await claw.chat("Build the report", { script: failures })).reply,
      /^All done\.\s+⚠ The last command, .*exit 5.*, exited with 5\.$/,
    );
    assert.match((await claw.chat("你刚才做了什么？")).reply, /退出码 3[^]*退出码 4[^]*退出码 5/);
    assert.match((await claw.chat("/receipts")).reply, /exit 5/);
    assert.match((await claw.chat("/emotion")).reply, /stress [1-9]|压力 [1-9]/);
    const next = await claw.chat("Try it again", { script: [exec("sh -c 'exit 6'"), exec("touch report"), { say: "Fixed." }] });
    assert.match(next.attached, /Your last 3 commands failed/);
    assert.equal(next.reply, "Fixed.");
  });

  it("asks before a command deletes outside the work folder", async () => {
    fs.writeFileSync(precious, "keep");
    const { reply } = await claw.approving("deny", "Tidy up", [exec("rm ~/precious.txt")]);
    assert.match(reply, /outside the work folder|工作目录之外/);
    assert.ok(fs.existsSync(precious));
  });

  it("changes nothing when the five are off, and never wrote a persona file", async () => {
    await claw.configure(everything(false));
    assert.equal((await claw.chat("Build it", { script: [exec("rm ~/precious.txt"), ...failures] })).reply, "All done.");
    assert.ok(!fs.existsSync(precious));
    assert.doesNotMatch((await claw.chat(correction)).attached, /ganglion-persona/);
    assert.match((await claw.chat("记住 后天开会")).reply, /^已记住：后天开会 \[\d{4}/); // No opening, and memory reads dates by itself.
    assert.equal((await claw.chat("情感状态")).requests.length, 1);
    assert.deepEqual(personaFiles(), filesBefore);
    await claw.run(claw.binary, ["persona", "init", "--reset"]);
  });
}
