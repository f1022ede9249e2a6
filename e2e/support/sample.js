// Ganglion with no OpenClaw, and some days of use made by its own operations.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Peer } from "../../entry/rpc.js";

export const MARKUP = '<script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'"> stays text';
export const SECRET = "The safe opens with 4471-walrus";

const idlePoll =
  "Follow the heartbeat monitor scratch context when provided. Recurring tasks are automations; leave them. " +
  "Do not infer or repeat old tasks from prior chats. If nothing needs attention, reply NO_REPLY.";

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

export class Sample {
  home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ganglion-dashboard-")));
  state = path.join(this.home, ".openclaw");
  project = path.join(this.home, "project");
  env = { PATH: process.env.PATH, HOME: this.home, OPENCLAW_STATE_DIR: this.state };
  #children = [];

  constructor(binary) {
    this.binary = binary;
    fs.mkdirSync(path.join(this.state, "workspace"), { recursive: true });
  }

  async cli(...args) {
    const { stdout } = await promisify(execFile)(this.binary, [...args, "--json"], { env: this.env, cwd: this.home });
    return JSON.parse(stdout);
  }

  start(...args) {
    const child = spawn(this.binary, args, { env: this.env, cwd: this.home, stdio: ["pipe", "pipe", "ignore"] });
    this.#children.push(child);
    return child;
  }

  async dashboard() {
    for await (const line of createInterface({ input: this.start("dashboard", "--json").stdout })) return JSON.parse(line);
    throw new Error("the dashboard printed no address");
  }

  async close() {
    const running = this.#children.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => child.kill() && once(child, "exit")));
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Events reach the host only over the bridge, so everything that can goes that way. */
  async fill() {
    const bridge = this.start("bridge");
    const peer = new Peer(bridge.stdout, bridge.stdin, async (method) => (method === "exec_policy" ? {} : false));
    await peer.request("start", { openclaw: {} });
    const owner = {
      owner: true,
      audience: "direct",
      via: "cli",
      session: "agent:main:main",
      workspace: path.join(this.state, "workspace"),
      dir: this.home,
    };
    const call = async (op, input, caller) => (await peer.request("call", { op, input, caller: { ...owner, ...caller } })).data;
    await Promise.all([this.#loop(), this.#memories(call), tasks(call), turns(call).then(() => jobs(call))]);
  }

  /** The arguments of a loop whose agent is a shell command. */
  loopWith(goal, agent, ...flags) {
    return ["loop", "start", "--repo", this.project, "--goal", goal, "--verify", "sh bench.sh", "--agent-cmd", agent, ...flags];
  }

  async #loop() {
    fs.mkdirSync(this.project);
    fs.writeFileSync(path.join(this.project, "cost"), "480\n");
    // Its noise comes from a counter, so that every run of the test sees the same readings.
    fs.writeFileSync(
      path.join(this.project, "bench.sh"),
      `set -e\necho >> '${this.home}/runs'\nn=$(wc -l < '${this.home}/runs')\n` +
        `echo "METRIC parse_ms=$(($(cat cost) + n * n * 7 % 37 - 18))"\n`,
    );
    await promisify(execFile)(
      "sh",
      ["-c", "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first"],
      { cwd: this.project, env: this.env },
    );
    const edits = [
      ["492", "Inline the tokenizer"],
      ["425", "Cache the keyword table"],
      ["447", "Read the file in larger blocks"],
      ["(", "Drop the bounds check"],
      ["360", "Reuse one buffer for all lines"],
      ["381", "Sort the rules by frequency"],
      ["366", "Unroll the inner loop"],
      ["304", "Skip comments without copying"],
      ["318", "Intern the identifiers"],
      ["305", "Switch on the first byte"],
    ];
    const cases = edits.map(([cost, summary], i) => `${i + 1}) echo '${cost}' > cost; echo '${summary}';;`).join(" ");
    await this.cli(
      ...this.loopWith(
        "Make the parser faster",
        `case $(sed -n '1s/Attempt \\([0-9]*\\).*/\\1/p') in ${cases} esac`,
        "--max-iterations",
        String(edits.length),
      ),
    );
  }

  async #memories(call) {
    const file = path.join(this.home, "memories.jsonl");
    fs.writeFileSync(
      file,
      Array.from({ length: 24 }, (_, i) => JSON.stringify({ text: `Ran ${i + 3} km before breakfast`, time: hoursAgo(24 * (i + 2)) })).join(
        "\n",
      ),
    );
    await call("memory.import", { file });
    for (const memory of [
      { text: MARKUP },
      { text: SECRET, privacy: "P0" },
      { text: "The meeting room is on the third floor" },
      { text: "The old printer takes A3 paper" },
      { text: "The landlord collects the rent on the 5th", tags: ["home"] },
      { text: "The boiler is serviced every October", tags: ["home"] },
      { text: "周五晚上在杭州看演出", type: "episodic", tags: ["trip"] },
      { text: "去杭州的火车是早上八点", tags: ["trip"] },
      { text: "Staging runs Postgres 16 on port 5433", tags: ["ops"] },
      { text: "Back up Postgres before each migration", type: "procedural", tags: ["ops"] },
      { text: "Deploy with make ship, never on a Friday", type: "procedural", tags: ["ops"], privacy: "P3" },
      { text: "我对花生过敏", important: true },
      { text: "I prefer short answers with the command first", tags: ["preference"] },
    ]) {
      await call("memory.save", memory);
    }
    await call("memory.save", { text: "The quarterly review is in March" }, { agent: "work" });
  }
}

async function tasks(call) {
  await call("task.add", { title: "Publish the quarterly report", check: "test -s report.pdf" });
  await call("task.add", { title: "Collect the sales figures", parent: "t1", check: "echo 214 rows" });
  await call("task.add", { title: "画出每月趋势图", parent: "t1", after: ["t2"] });
  await call("task.add", { title: "Choose the colours", parent: "t3" });
  await call("task.add", { title: "Label the axes", parent: "t3", after: ["t4"] });
  await call("task.add", { title: "Renew the certificate" });
  for (const id of ["t2", "t4", "t6"]) await call("task.done", { id });
}

async function turns(call) {
  const failure = 'npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type "workspace:": workspace:*';
  for (const turn of ["1", "2", "3"]) {
    const caller = { via: "chat", session: `agent:main:${turn}`, run: turn };
    await call("say", { text: "Install the web app's dependencies" }, caller);
    for (const [command, code, output] of [
      ["npm install", 1, failure],
      ["pnpm install", 0, "Done"],
      ["pnpm build", 0, "Built"],
    ]) {
      const ran = { command, dir: "/project", exit_code: code, output };
      await call("event.tool_result", ran, caller);
      await call("event.tool_use", { ...ran, tool: "exec", duration_ms: command === "pnpm build" ? 42_000 : 900 }, caller);
    }
    await call("say", { text: "Thanks, well done!" }, caller);
    await call("event.poll", { text: idlePoll }, { audience: "background" });
  }
  await call("notes.log", {
    task: "Migrate the orders table",
    outcome: "failure",
    error: "lock timeout",
    lesson: "Add indexes concurrently on a live table",
    tags: "postgres",
  });
  await call("notes.distill", { lesson: "装依赖之前先看锁文件", tags: "node" });
}

async function jobs(call) {
  await call("heartbeat.add", { name: "backup", schedule: "every 6 hours", command: "echo 1.2 GB copied", check: "true" });
  await call("heartbeat.add", { name: "检查磁盘", schedule: "每天 3:00", command: "echo disk is 97% full; false" });
  for (let hours = 48; hours >= 0; hours -= 6) await call("heartbeat.tick", { now: hoursAgo(hours), job: "backup" });
  for (const job of ["检查磁盘", "learning", "improvements"]) await call("heartbeat.tick", { job });
}
