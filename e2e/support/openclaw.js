// A real OpenClaw in a scratch home, offline, with a scripted model and chat service.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { promptIndex, startDeadEnd, startModel, startTelegram, textOf } from "./mocks.js";

export const repository = path.resolve(import.meta.dirname, "../..");
export const OWNER = 111;
export const STRANGER = 222;
export const GROUP = -100500;
const token = "scratch-token";

export async function until(what, check, timeoutMs = 180_000) {
  const deadline = Date.now() + timeoutMs;
  while (Date.now() < deadline) {
    const result = await check();
    if (result) return result;
    await sleep(100);
  }
  throw new Error(`gave up waiting for ${what}`);
}

export function processes() {
  return execFileSync("ps", ["-axww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.match(/^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)/))
    .filter((match) => match && !match[3].startsWith("Z"))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

export async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class OpenClaw {
  log = "";

  static async create() {
    const claw = new OpenClaw();
    claw.home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ganglion 测试 ")));
    claw.state = path.join(claw.home, ".openclaw");
    claw.workspace = path.join(claw.state, "workspace");
    [claw.model, claw.telegram, claw.deadEnd, claw.port] = await Promise.all([startModel(), startTelegram(), startDeadEnd(), freePort()]);
    const [GOCACHE, GOMODCACHE] = execFileSync("go", ["env", "GOCACHE", "GOMODCACHE"], { encoding: "utf8" }).split("\n");
    claw.env = {
      PATH: process.env.PATH,
      HOME: claw.home,
      // The stand-up runs by itself in the hour from 20:00, and a test needs it not to have.
      TZ: [19, 20].includes(new Date().getUTCHours()) ? "Asia/Shanghai" : "UTC",
      GOCACHE,
      GOMODCACHE,
      GOPROXY: "off",
      GOFLAGS: process.env.GOFLAGS,
      CGO_ENABLED: "0",
      npm_config_offline: "true",
      OPENCLAW_NO_AUTO_UPDATE: "1",
      OPENCLAW_OFFLINE: "1",
      OPENCLAW_DISABLE_BONJOUR: "1",
      OPENCLAW_CLAWHUB_URL: claw.deadEnd.url,
      DO_NOT_TRACK: "1",
      CLAWHUB_DISABLE_TELEMETRY: "1",
    };
    fs.mkdirSync(claw.state);
    fs.writeFileSync(claw.#configFile, JSON.stringify(claw.#offlineConfig()));
    return claw;
  }

  /** The terminal's command, once the binary has been unpacked. */
  get binary() {
    return path.join(this.state, "ganglion/bin/ganglion");
  }

  get config() {
    return JSON.parse(fs.readFileSync(this.#configFile, "utf8"));
  }

  /** Puts all programs but Go on the PATH, through one folder of links. */
  hideGo() {
    const links = path.join(this.home, "programs");
    fs.mkdirSync(links);
    const seen = new Set(["go", "gofmt"]);
    for (const folder of this.env.PATH.split(path.delimiter).filter((name) => fs.existsSync(name))) {
      for (const name of fs.readdirSync(folder)) {
        if (seen.has(name)) continue;
        seen.add(name);
        fs.symlinkSync(path.resolve(folder, name), path.join(links, name));
      }
    }
    this.env.PATH = links;
  }

  /** Our tool schemas and skill entries, as the model got them in a request. */
  addedTo(request) {
    const ours = /<name>(ganglion|memory-system|experiment-notes|autoresearch-loop|heartbeat|task-tree|persona)</;
    return {
      tools: JSON.stringify(request.tools.filter((tool) => tool.function.name.startsWith("ganglion_"))),
      skills: textOf(request.messages[0])
        .match(/<skill>[^]*?<\/skill>/g)
        .filter((entry) => ours.test(entry)),
    };
  }

  get #configFile() {
    return path.join(this.state, "openclaw.json");
  }

  #offlineConfig() {
    const provider = {
      baseUrl: `${this.model.url}/v1`,
      apiKey: "x",
      api: "openai-completions",
      models: [{ id: "m", name: "m", contextWindow: 1_000_000, maxTokens: 4096 }],
    };
    return {
      update: { checkOnStart: false, auto: { enabled: false } },
      telemetry: { enabled: false },
      discovery: { mdns: { mode: "off" } },
      proxy: { proxyUrl: this.deadEnd.url },
      logging: { file: path.join(this.home, "openclaw.log") },
      memory: { search: { provider: "none" } },
      skills: { workshop: { autonomous: { mode: "off" } } },
      gateway: { mode: "local", bind: "loopback", port: this.port, auth: { mode: "token", token } },
      models: { catalogRefresh: { enabled: false }, providers: { mock: provider } },
      agents: { defaults: { model: { primary: "mock/m" }, heartbeat: { every: "0m" }, compaction: { qualityGuard: { enabled: false } } } },
      commands: { ownerAllowFrom: [`telegram:${OWNER}`] },
      channels: {
        telegram: {
          enabled: true,
          botToken: "999:fake",
          apiRoot: this.telegram.url,
          dmPolicy: "allowlist",
          allowFrom: [String(OWNER), String(STRANGER)],
          groupPolicy: "open",
          groups: { "*": { requireMention: false } },
          streaming: { mode: "off" },
        },
      },
    };
  }

  editConfig(edit) {
    const { config } = this;
    edit(config);
    fs.writeFileSync(this.#configFile, JSON.stringify(config));
  }

  /** Changes Ganglion's config under a running Gateway, and waits for the reload. */
  configure(config) {
    return this.reconfigure((whole) => (whole.plugins.entries.ganglion.config = config));
  }

  async reconfigure(edit) {
    const from = this.log.length;
    this.editConfig(edit);
    await until("the reload", () => /hot reload applied/.test(this.log.slice(from)));
  }

  async run(program, args, options = {}) {
    const running = promisify(execFile)(program, args, { env: this.env, cwd: this.home, timeout: 300_000, maxBuffer: 1 << 26, ...options });
    running.child.stdin.end();
    return (await running).stdout;
  }

  async start(env = this.env) {
    const from = this.log.length;
    this.gateway = spawn("openclaw", ["gateway", "run"], { env, cwd: this.home, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.gateway.stdout, this.gateway.stderr]) stream.setEncoding("utf8").on("data", (text) => (this.log += text));
    const { polls } = this.telegram;
    await until("the Gateway", () => {
      if (this.gateway.exitCode !== null) throw new Error(`the Gateway exited:\n${this.log.slice(from)}`);
      return this.telegram.polls > polls && /\bready\b/.test(this.log.slice(from));
    });
  }

  /** The processes under the Gateway whose command matches. */
  descendants(pattern = /./) {
    const all = processes();
    const family = all.filter(({ pid }) => pid === this.gateway?.pid);
    for (const member of family) family.push(...all.filter(({ parent }) => parent === member.pid));
    return family.filter(({ command }) => pattern.test(command));
  }

  /** Signals OpenClaw's own processes only, so that Ganglion's have to end by themselves. */
  async stop(signal = "SIGTERM") {
    const own = this.descendants().filter(({ command }) => !/ganglion (bridge|serve-plugin)/.test(command));
    for (const { pid } of own) {
      try {
        process.kill(pid, signal);
      } catch {
        // It ended with its parent.
      }
    }
    await until("the Gateway to end", () => !processes().some(({ pid }) => own.some((one) => one.pid === pid)));
    this.gateway = undefined;
  }

  async close() {
    await this.stop("SIGKILL");
    for (const mock of [this.model, this.telegram, this.deadEnd]) mock.close();
    if (process.env.GANGLION_E2E_LOG) fs.appendFileSync(process.env.GANGLION_E2E_LOG, this.log);
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Runs one turn, with the model following `script`, and reports what the model was sent. */
  async turn(send, script = []) {
    const from = this.model.requests.length;
    this.model.script = [...script];
    const reply = await send();
    const requests = this.model.requests.slice(from);
    const last = requests.at(-1);
    const prompt = last ? textOf(last.messages[promptIndex(last)]) : "";
    return {
      reply,
      requests,
      attached: [...prompt.matchAll(/<ganglion-(\w+)>[^]*?<\/ganglion-\1>/g)].map(([block]) => block).join("\n"),
      toolResults:
        last?.messages
          .slice(promptIndex(last))
          .filter(({ role }) => role === "tool")
          .map(textOf) ?? [],
    };
  }

  /** A Telegram message, by default from the owner in their direct chat. */
  chat(text, { from = OWNER, chat = from, script } = {}) {
    return this.turn(async () => {
      const seen = this.telegram.sent.length;
      this.telegram.receive(from, chat, text);
      const sent = await until(`a reply to ${text}`, () => this.telegram.sent.slice(seen).find((message) => message.chat === chat));
      await sleep(500); // A message that arrives while the turn winds down is steered into it.
      return sent.text;
    }, script);
  }

  /** Waits for a message to the owner, among those sent from now on. Call it before what causes the message. */
  async told(pattern) {
    const seen = this.telegram.sent.length;
    const message = await until(
      `a message like ${pattern}`,
      () => this.telegram.sent.slice(seen).find(({ chat, text }) => chat === OWNER && pattern.test(text)),
      90_000,
    );
    return message.text;
  }

  /** A turn in which the owner answers one approval request. */
  approving(decision, text, script) {
    return this.turn(async () => {
      const asked = this.told(/\/approve \S+/);
      const finished = this.told(/^finished$/);
      this.telegram.receive(OWNER, OWNER, text);
      const question = await asked;
      this.telegram.receive(OWNER, OWNER, `${question.match(/\/approve \S+/)[0]} ${decision}`);
      await finished;
      await sleep(500);
      return question;
    }, [...script, { say: "finished" }]);
  }

  /** A turn through `openclaw agent`. */
  agent(text, ...flags) {
    return this.turn(() => this.run("openclaw", ["agent", "--agent", "main", "--message", text, ...flags]));
  }

  async invokeTool(tool, args) {
    const response = await fetch(`http://127.0.0.1:${this.port}/tools/invoke`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ tool, args }),
    });
    return { status: response.status, text: await response.text() };
  }

  /** Every file of Ganglion's data, as one text. */
  stored(folder = "ganglion/agents") {
    const root = path.join(this.state, folder);
    const files = fs.existsSync(root)
      ? fs.readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
      : [];
    return files.map((file) => fs.readFileSync(path.join(file.parentPath, file.name), "utf8")).join("\n");
  }
}
