// What must hold however Ganglion was installed.
import assert from "node:assert/strict";
import { it } from "node:test";
import { OWNER, processes, STRANGER, until } from "./openclaw.js";

const plugin = /ganglion serve-plugin memory-system$/;
const host = /ganglion bridge$/;

export const memoryTool = (args) => ({ tool: "ganglion_memory", args });

export function mainJob(claw) {
  it("puts 记住 on disk before the reply, with no model request", async () => {
    let onDiskAtReply;
    claw.telegram.onSend = () => (onDiskAtReply ??= claw.stored());
    const { reply, requests } = await claw.chat("记住 我对花生过敏");
    assert.match(reply, /已记住：我对花生过敏（m_\w+）/);
    assert.match(onDiskAtReply, /我对花生过敏/);
    assert.equal(requests.length, 0);
  });

  it("keeps a stranger's 记住 apart from the owner's", async () => {
    assert.match((await claw.chat("记住 我对芒果过敏", { from: STRANGER })).reply, /已记住/);
    const theirs = await claw.chat("我对什么过敏？", { from: STRANGER });
    assert.match(theirs.attached, /芒果/);
    assert.doesNotMatch(theirs.attached, /花生/);
    // Delivers the owner's notice, so that only recall can bring the fact to the next session.
    assert.doesNotMatch((await claw.chat("我对什么过敏？")).attached, /芒果/);
  });

  it("attaches the fact to a later turn, in a new session", async () => {
    await claw.chat("/new");
    const { attached, requests } = await claw.chat("我对什么过敏？");
    assert.match(attached, /Relevant:\n- \[.*\] 我对花生过敏/);
    assert.doesNotMatch(JSON.stringify(requests), /芒果/);
  });

  it("lets the agent call the memory tool", async () => {
    const { toolResults, requests } = await claw.chat("My bike lock is the red one, keep track of it", {
      script: [
        memoryTool({ action: "save", text: "My bike lock is the red one" }),
        memoryTool({ action: "search", query: "bike lock", limit: 1 }),
      ],
    });
    assert.ok(requests[0].tools.some((tool) => tool.function.name === "ganglion_memory"));
    assert.match(JSON.stringify(requests[0].messages[0]), /memory-system/);
    assert.match(toolResults[1], /"text":"My bike lock is the red one"/);
    assert.match((await claw.chat("Which bike lock is mine?")).attached, /the red one/);
  });

  for (const [name, pattern] of [
    ["plugin", plugin],
    ["host", host],
  ]) {
    for (const signal of ["SIGKILL", "SIGSTOP"]) {
      it(`loses no turn to a ${name} that got ${signal}`, async () => {
        const [{ pid }] = claw.descendants(pattern);
        process.kill(pid, signal);
        assert.equal((await claw.chat("今天做点什么好", { script: [{ say: "answered" }] })).reply, "answered");
        assert.match((await claw.chat("记得我对什么过敏吗？")).reply, /花生/);
        assert.ok(!processes().some((one) => one.pid === pid));
        assert.equal(claw.descendants(pattern).length, 1);
      });
    }
  }

  it("removes the process, the tool and the skill on enabled: false, and brings them back", async () => {
    await claw.configure({ "memory-system": { enabled: false } });
    await claw.chat("/new");
    const { requests } = await claw.chat("记住 这条不该保存", { from: OWNER });
    assert.equal(requests.length, 1);
    assert.doesNotMatch(JSON.stringify(requests[0]), /ganglion_memory|memory-system/);
    assert.doesNotMatch(claw.stored(), /这条不该保存/);
    assert.deepEqual(claw.descendants(plugin), []);

    await claw.configure({});
    assert.match((await claw.chat("我对什么过敏？")).attached, /花生/);
    assert.equal(claw.descendants(host).length, 1);
  });
}

/** Leaves the Gateway stopped. */
export function killTheGateway(claw) {
  it("runs one host and one plugin, and neither outlives a SIGKILLed Gateway", async () => {
    const ours = [...claw.descendants(host), ...claw.descendants(plugin)];
    assert.equal(ours.length, 2);
    process.kill(ours[1].pid, "SIGSTOP");
    await claw.stop("SIGKILL");
    await until("our processes to end", () => !processes().some(({ pid }) => ours.some((one) => one.pid === pid)), 20_000);
  });
}
