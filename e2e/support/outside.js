// The example plugin, loaded from config as any outside plugin is.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { repository } from "./openclaw.js";

async function build(claw, source, id) {
  const binary = path.join(claw.home, id, id);
  await claw.run("go", ["build", "-buildvcs=false", "-o", binary, `./${source}`], { cwd: repository });
  return {
    path: binary,
    sha256: createHash("sha256").update(fs.readFileSync(binary)).digest("hex"),
    skill: path.join(repository, source, "SKILL.md"),
  };
}

const external = (action, input) => ({ tool: "ganglion_external", args: { action, input } });

export function outsidePlugins(claw) {
  it("runs an outside plugin's hook and tool", async () => {
    await claw.configure({
      external: {
        "word-count": { ...(await build(claw, "examples/word-count", "word-count")), config: { shortest_word: 2 } },
        "agent-turn": await build(claw, "e2e/agent-turn", "agent-turn"),
      },
    });
    assert.equal((await claw.chat("count words: a big dog")).reply, "Words: 2");
    const { toolResults } = await claw.chat("how many?", {
      script: [external("list"), external("words.count", { text: "one two three" })],
    });
    assert.match(toolResults[0], /words\.shorten/);
    assert.match(toolResults[1], /"words":3/);
  });

  it("tells it both sides' words at the end of a turn", async () => {
    const tally = async () => (await claw.chat("word tally")).reply.match(/\d+/g).map(Number);
    const before = await tally();
    await claw.chat("please name three colours", { script: [{ tool: "exec", args: { command: "echo not counted" } }, { say: "red green blue" }] });
    assert.deepEqual(await tally(), [before[0] + 4, before[1] + 3]);
  });

  it("lets it reach the agent's own model, and another plugin", async () => {
    const script = [
      external("words.shorten", { text: "The invoices go out on the 25th, as ever" }),
      { say: "Invoices go out on the 25th" },
    ];
    const { requests, toolResults } = await claw.chat("shorten: The invoices go out on the 25th, as ever", { script });
    assert.match(JSON.stringify(requests[1].messages), /Say this in one sentence/);
    assert.match(toolResults[0], /"id":"m_\w+","text":"Invoices go out on the 25th"/);
  });

  it("lets it run an agent turn in a folder, which our hooks leave alone", async () => {
    const dir = fs.mkdtempSync(path.join(claw.home, "project-"));
    const script = [
      external("turn.run", { prompt: "记住 这是内部任务", dir }),
      { tool: "write", args: { path: "made.txt", content: "x" } },
      { say: "written" },
    ];
    const { toolResults } = await claw.chat("run it", { script });
    assert.match(toolResults[0], /"text":"written","tokens":\d+/);
    assert.ok(fs.existsSync(path.join(dir, "made.txt")));
    assert.doesNotMatch(claw.stored(), /内部任务/);
  });
}
