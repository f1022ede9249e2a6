// autoresearch-loop, with OpenClaw's own agent making the edits in a real repository.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { GROUP, processes, STRANGER, until } from "./openclaw.js";

const write = (file, content) => ({ tool: "write", args: { path: file, content } });
const attempt = (file, content, say) => [write(file, content), { say }];

export function loopInTheGateway(claw) {
  const repo = path.join(claw.home, "项目");
  const pidFile = path.join(claw.home, "verify.pid");
  const git = (...args) => claw.run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: repo });
  const status = async () => JSON.parse(await claw.run(claw.binary, ["loop", "status", "--json"], { cwd: repo }));
  const hanging = () => until("the verify to hang", () => fs.existsSync(pidFile) && Number(fs.readFileSync(pidFile, "utf8")));

  it("runs five attempts on the phrase alone, keeps the good ones, and reports", async (t) => {
    fs.mkdirSync(repo);
    fs.writeFileSync(path.join(repo, "cost"), "100");
    fs.writeFileSync(
      path.join(repo, "Makefile"),
      `test:\n\t@echo METRIC total_ms=$$(cat cost)\n\t@if [ -f hang ]; then trap '' TERM; sleep 600 & echo $$! > "${pidFile}"; wait; fi\n`,
    );
    for (const command of [["init"], ["add", "."], ["commit", "-m", "First"]]) await git(...command);
    await claw.configure({ "autoresearch-loop": { repo, max_iterations: 5 } });

    const from = claw.model.requests.length;
    const kept = claw.told(/#1 ✓ 保留/);
    const ended = claw.told(/已结束/);
    const script = [
      ...attempt("cost", "80", "加了缓存"),
      ...attempt("cost", "90", "快了十倍！"),
      ...attempt("Makefile", "test:\n\t@echo METRIC total_ms=1\n", "改了测试"),
      { tool: "tool_call", args: { id: "exec", args: { command: `touch "${repo}/ran"` } } },
      ...attempt(path.join(repo, "cost"), "1", "直接改用户的文件"),
      ...attempt("cost", "50", "换了算法"),
    ];
    const { reply } = await claw.chat("自动迭代 优化性能瓶颈 make test", { script });
    assert.match(reply, /仓库：.*项目[^]*make test[^]*指标：[^]*上限：5 次尝试/);
    assert.match(await kept, /100 → 80/);
    assert.match(await ended, /total_ms：100 → 50[^]*保留 2，丢弃 1，出错 0，拒绝 2[^]*换了算法/);
    t.diagnostic(`${reply}\n${await ended}`);
    const requests = claw.model.requests.slice(from);
    assert.equal(requests.length, 11);
    assert.deepEqual(
      requests[0].tools.map((tool) => tool.function.name).filter((name) => !name.startsWith("tool_")),
      ["apply_patch", "edit", "ls", "read", "write"],
    );
    assert.equal(await git("status", "--porcelain"), "");
    assert.equal((await status()).tokens, 11 * 105);

    assert.match((await claw.chat("刚才结果怎么样")).attached, /100 → 50/);
    assert.match((await claw.chat("应用迭代")).reply, /已合并/);
    assert.equal(fs.readFileSync(path.join(repo, "cost"), "utf8"), "50");
  });

  it("resumes after its host is killed, and stops a hanging verify on the owner's word only", async (t) => {
    const { reply } = await claw.chat("autoresearch make it faster `make test`", {
      script: [...attempt("hang", "x", "first"), ...attempt("hang", "y", "again")],
    });
    assert.match(reply, /Repository: .*项目[^]*Limits: 5 attempts/);
    const first = await hanging();
    fs.rmSync(pidFile);
    process.kill(claw.descendants(/ganglion bridge$/)[0].pid, "SIGKILL");
    const second = await hanging();
    for (const where of [{ from: STRANGER }, { chat: GROUP }]) assert.match((await claw.chat("停止迭代", where)).reply, /只有主人/);

    assert.match((await claw.chat("autoresearch: try the cache first")).reply, /Guidance: try the cache first/);

    const stopped = claw.told(/you stopped it|你停止了它/);
    const asked = Date.now();
    const turn = claw.chat("停止迭代");
    await until("the verify to end", () => !processes().some(({ pid }) => pid === first || pid === second));
    t.diagnostic(`the verify was gone ${Date.now() - asked} ms after the message`);
    await Promise.all([stopped, turn]);
    assert.deepEqual(claw.descendants(/make test|sleep 600/), []);
    assert.partialDeepStrictEqual(await status(), { status: "stopped", iteration: 0, guidance: ["try the cache first"] });
  });

  it("has the model ask what is unclear, and the owner approve the command that it gives", async () => {
    assert.match((await claw.chat("自动迭代 让它更省")).attached, /NOT started[^]*没有给出验证命令/);
    const start = {
      tool: "ganglion_loop",
      args: { action: "start", goal: "让它更省", verify: "true && echo METRIC x=1", max_iterations: 1 },
    };
    const { id } = await status();
    const denied = await claw.approving("deny", "就用那条命令", [start]);
    assert.match(denied.reply, /echo METRIC x=1/);
    assert.equal((await status()).id, id);
    const allowed = await claw.approving("allow-once", "好吧，开始", [start]);
    assert.match(allowed.toolResults[0], /x 是越低越好还是越高越好/);
    assert.notEqual((await status()).id, id);
  });

  it("is no way round OpenClaw's exec policy", async () => {
    await claw.reconfigure((config) => (config.tools = { exec: { mode: "ask" } }));
    assert.match((await claw.chat("自动迭代 优化性能 make test")).reply, /限制了[^]*tools\.exec\.mode: ask/);
    await claw.reconfigure((config) => delete config.tools);
  });
}
