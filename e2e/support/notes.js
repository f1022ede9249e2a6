// experiment-notes, with commands that OpenClaw really runs.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { GROUP, STRANGER, until } from "./openclaw.js";

const exec = (command) => ({ tool: "exec", args: { command } });

export function notesInTheGateway(claw) {
  function script(name, size) {
    const file = path.join(claw.workspace, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      `[ "$1" = --big-heap ] && exit 0\necho "$(date) [pid $$] error: out of memory at ${size} MB in $PWD/${name}" >&2\nexit 3\n`,
    );
    return `sh ${name}`;
  }

  it("hands a fix to a new chat when its error returns, with no search", async () => {
    const first = script("one/build.sh", 512);
    await claw.chat("编译报表服务", { script: [exec(first), exec("ls"), exec(`${first} --big-heap`)] });
    await claw.chat("/new");
    const { toolResults } = await claw.chat("Run the other job", { script: [exec(script("two/pack.sh", 2048))] });
    assert.equal(toolResults.length, 1);
    assert.match(toolResults[0], /2048 MB[^]*<ganglion-notes>[^]*What worked: sh one\/build\.sh --big-heap/);
    assert.match((await claw.chat("再编译一次报表服务")).attached, /--big-heap/);
  });

  it("gives a stranger and a group no notes", async () => {
    for (const where of [{ from: STRANGER }, { chat: GROUP }]) {
      const steps = [exec("sh two/pack.sh"), { tool: "ganglion_notes", args: { action: "search", query: "memory" } }];
      const { attached, toolResults } = await claw.chat("编译报表服务", { ...where, script: steps });
      assert.match(toolResults[1], /is for the owner|仅限主人/);
      assert.doesNotMatch([attached, ...toolResults].join(), /big-heap/);
    }
  });

  it("pairs a missing command with the edit that mended it, and says stop at the third failure", async () => {
    fs.writeFileSync(path.join(claw.workspace, "job.sh"), "nosuchtool\n");
    const mend = { tool: "write", args: { path: "job.sh", content: "true\n" } };
    const { toolResults } = await claw.chat("Start the nightly job", {
      script: [exec("sh job.sh"), exec("sh job.sh"), exec("sh job.sh"), mend, exec("sh job.sh")],
    });
    assert.deepEqual(
      toolResults.slice(0, 3).map((result) => /change your approach/.test(result)),
      [false, false, true],
    );
    assert.match(claw.stored("memory/experiments"), /nosuchtool[^"]*not found","fix":"edit job\.sh: [^"]*true"/);
  });

  /** An install that takes a second, and fails until its toolchain is there. */
  function install(name) {
    const error = `echo "error: cannot link: library '${name}' of the toolchain for this target is missing" >&2`;
    fs.writeFileSync(path.join(claw.workspace, `${name}.sh`), `sleep 1\n[ -e ${name}.ready ] || { ${error}; exit 1; }\n`);
    return { tool: "exec", args: { command: `sh ${name}.sh`, yieldMs: 50 } };
  }

  async function hintInANewChat(name) {
    fs.rmSync(path.join(claw.workspace, `${name}.ready`));
    await claw.chat("/new");
    return (await claw.chat("Again, please", { script: [exec(`sh ${name}.sh 2>&1 | tail -5`)] })).toolResults[0];
  }

  it("learns from an install that fails in the background, and knows its error behind `| tail`", async () => {
    const { toolResults } = await claw.chat("安装依赖", { script: [install("polled")] });
    const [, sessionId] = toolResults[0].match(/session ([\w-]+)/);
    const poll = { tool: "process", args: { action: "poll", sessionId, timeout: 10_000 } };
    await claw.chat("继续", { script: [poll, exec("touch polled.ready"), exec("sh polled.sh")] });
    assert.match(await hintInANewChat("polled"), /What worked: touch polled\.ready/);
  });

  it("does so when nobody polls it, and across a restart of the plugin", async () => {
    await claw.chat("Install the rest", { script: [install("alone"), exec("sleep 3")] });
    await until("the failure to be heard of", () => claw.stored("ganglion/notes/open").includes("alone.sh"));
    process.kill(claw.descendants(/serve-plugin experiment-notes$/)[0].pid, "SIGKILL");
    await claw.chat("Mend it", { script: [exec("ls"), exec("touch alone.ready"), exec("sh alone.sh")] });
    assert.match(await hintInANewChat("alone"), /What worked: touch alone\.ready/);
  });

  it("turns a correction into a lesson", async () => {
    await claw.chat("安装前端依赖");
    await claw.chat("不对，应该用 pnpm");
    await claw.chat("/new");
    assert.match((await claw.chat("把前端依赖安装一下")).attached, /应该用 pnpm/);
  });
}
