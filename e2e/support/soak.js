// Turns under faults, with all six plugins on. GANGLION_SOAK gives the number of turns; scripts/prove asks for 1,000.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { processes, STRANGER, until } from "./openclaw.js";

const turns = Number(process.env.GANGLION_SOAK ?? 12);
const ours = /ganglion (bridge|serve-plugin \S+)$/;
const writers = 20;
const stores = {
  memory: { write: (token) => ["memory", "save", token], list: ["memory", "export"], field: "text" },
  sealed: { write: (token) => ["memory", "save", token, "--privacy", "P0"], list: ["memory", "export"], field: "text" },
  notes: {
    write: (token) => ["notes", "log", "--task", token, "--outcome", "failure"],
    list: ["notes", "search", "beside", "--limit", "100"],
    field: "task",
  },
  jobs: {
    write: (token) => ["heartbeat", "add", token, "--schedule", "7d", "--command", "true"],
    list: ["heartbeat", "status"],
    field: "name",
  },
  tasks: { write: (token) => ["task", "add", token], list: ["task", "list"], field: "title" },
};

/** Memory that is the processes' own, in MB, and their open files. */
function usage(pids) {
  const sum = (measure) => pids.reduce((total, pid) => total + measure(`/proc/${pid}`), 0);
  const anonymous = (folder) => Number(fs.readFileSync(`${folder}/status`, "utf8").match(/RssAnon:\s*(\d+)/)[1]) / 1024;
  return { processes: pids.length, megabytes: Math.round(sum(anonymous)), files: sum((folder) => fs.readdirSync(`${folder}/fd`).length) };
}

const gatewayUsage = (claw) =>
  usage(
    claw
      .descendants(/openclaw/)
      .filter(({ command }) => !ours.test(command))
      .map(({ pid }) => pid),
  );

/** With four digits a word is taken for a password, and sealed. */
const wordOf = (n) => `soak${n % 1000}${n < 1000 ? "z" : "y"}`;

/** Runs one turn of the mix, and gives the word that it saved, if any. */
async function mixedTurn(claw, n) {
  const say = { say: `answer ${n}` };
  claw.model.requests.length = 0;
  if (n % 25 === 24) await claw.chat("/new");
  if (n % 4 === 0) {
    const { reply } = await claw.chat(`记住 ${wordOf(n)} 放在柜子里`, { script: [say] });
    if (reply.includes("已记住")) return [wordOf(n)];
    assert.equal(reply, say.say);
  } else {
    const script = n % 8 === 1 ? [{ tool: "exec", args: { command: `sh -c 'echo error ${n}; exit ${n % 3}'` } }, say] : [say];
    assert.equal(
      (await claw.chat(`Where is ${wordOf(n - (n % 4))} kept?`, { script, ...(n % 8 === 7 && { from: STRANGER }) })).reply,
      say.say,
    );
  }
  return [];
}

const reloadsAt = (n) => n % 100 === 10;

/** A plugin that does nothing, and whose config can change. */
export function addEmptyPlugin(claw) {
  const folder = path.join(claw.home, "empty");
  const files = {
    "package.json": JSON.stringify({ name: "empty", version: "1.0.0", type: "module", openclaw: { extensions: ["./index.js"] } }),
    "openclaw.plugin.json": JSON.stringify({ id: "empty", activation: { onStartup: true }, configSchema: { type: "object" } }),
    "index.js": `export default { id: "empty", register(api) { api.on("before_prompt_build", () => {}); } };`,
  };
  fs.mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  claw.editConfig(
    (config) =>
      (config.plugins = { load: { paths: [folder] }, entries: { empty: { enabled: true, hooks: { allowConversationAccess: true } } } }),
  );
}

/** The same turns and reloads with the empty plugin, which tells OpenClaw's own growth from ours. */
export function soakAlone(claw) {
  it(`answers ${turns} turns`, async (t) => {
    const samples = [];
    for (let n = 0; n < turns; n++) {
      if (reloadsAt(n)) await claw.reconfigure((config) => (config.plugins.entries.empty.config = { n }));
      assert.deepEqual(await mixedTurn(claw, n), []);
      if (n % 100 === 99) samples.push({ turn: n + 1, gateway: gatewayUsage(claw) });
    }
    t.diagnostic(JSON.stringify(samples));
  });
}

export function soakInTheGateway(claw) {
  const seen = new Set();
  const acknowledged = [];
  let state = 1;
  function pick(list) {
    state = (state * 48271) % 2147483647;
    return list[state % list.length];
  }
  function alive() {
    const pids = claw.descendants(ours).map(({ pid }) => pid);
    for (const pid of pids) seen.add(pid);
    return pids;
  }
  const turn = async (n) => acknowledged.push(...(await mixedTurn(claw, n)));

  async function injure(n) {
    if (reloadsAt(n)) await claw.configure({ "memory-system": { dormant_days: 31 + n } });
    else if (n % 20 === 3 || n % 20 === 7) process.kill(pick(alive()), n % 20 === 3 ? "SIGKILL" : "SIGSTOP");
  }

  it(`answers ${turns} turns while plugins are killed, frozen and reloaded, and does not grow`, async (t) => {
    const samples = [];
    for (let n = 0; n < turns; n++) {
      await injure(n);
      await turn(n);
      if (n % 100 === 99 && process.platform === "linux") samples.push({ turn: n + 1, ...usage(alive()), gateway: gatewayUsage(claw) });
    }
    t.diagnostic(JSON.stringify(samples));
    for (const sample of samples) {
      const [first] = samples;
      assert.ok(sample.megabytes / sample.processes < 1.5 * (first.megabytes / first.processes));
      assert.ok(sample.files / sample.processes < 1.5 * (first.files / first.processes));
    }
  });

  it(`loses nothing while ${writers} processes write to each store beside the Gateway`, async () => {
    const tokens = Object.fromEntries(
      Object.keys(stores).map((name) => [name, Array.from({ length: writers }, (_, n) => `beside${name}${n}z`)]),
    );
    for (const [round, [name, { write }]] of Object.entries(stores).entries()) {
      await Promise.all([turn(4 * (turns + round)), ...tokens[name].map((token) => claw.run(claw.binary, write(token)))]);
    }
    tokens.memory.push(...acknowledged);
    for (const [name, { list, field }] of Object.entries(stores)) {
      const listing = await claw.run(claw.binary, [...list, "--json"]);
      assert.deepEqual(
        tokens[name].filter((token) => listing.split(new RegExp(`"${field}": ?"${token}`)).length !== 2),
        [],
      );
    }
  });

  it("leaves no process behind", async () => {
    alive();
    await claw.stop();
    await until("our processes to end", () => !processes().some(({ pid, command }) => seen.has(pid) && ours.test(command)), 20_000);
  });
}
