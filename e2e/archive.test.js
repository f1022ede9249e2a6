import assert from "node:assert/strict";
import { createRequire } from "node:module";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { dashboardInTheGateway } from "./support/dashboard.js";
import { heartbeatInTheGateway } from "./support/heartbeat.js";
import { loopInTheGateway } from "./support/loop.js";
import { killTheGateway, mainJob } from "./support/main-job.js";
import { memoryInTheGateway } from "./support/memory.js";
import { notesInTheGateway } from "./support/notes.js";
import { personaInTheGateway } from "./support/persona.js";
import { tasksInTheGateway } from "./support/tasks.js";
import { OpenClaw, repository } from "./support/openclaw.js";
import { outsidePlugins } from "./support/outside.js";

const claw = await OpenClaw.create();
after(() => claw.close());

describe("installed from a packed archive by scripts/install", () => {
  let output;
  before(async () => {
    output = await claw.run(path.join(repository, "scripts/install"), []);
    await claw.start();
  });

  it("verifies", () => {
    assert.match(output, /✓ Ganglion is in OpenClaw's config, with conversation access[^]*✓ memory-system/);
  });

  mainJob(claw);
  memoryInTheGateway(claw);
  notesInTheGateway(claw);
  loopInTheGateway(claw);
  heartbeatInTheGateway(claw);
  tasksInTheGateway(claw);
  personaInTheGateway(claw);
  dashboardInTheGateway(claw);
  outsidePlugins(claw);

  it("serves a real MCP client the same memories", async () => {
    const require = createRequire(path.join(process.env.GANGLION_TOOLS, "package.json"));
    const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
    const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command: claw.binary, args: ["mcp"], env: claw.env }));
    try {
      const names = (await client.listTools()).tools.map(({ name }) => name);
      assert.deepEqual(["memory_search", "words_count", "turn_run"].map((name) => names.includes(name)), [true, true, false]);
      const found = await client.callTool({ name: "memory_search", arguments: { query: "花生", limit: 1 } });
      assert.equal(found.structuredContent.results[0].text, "我对花生过敏");
      const refused = await client.callTool({ name: "memory_search", arguments: { query: "花生", limit: 0 } });
      assert.deepEqual([refused.isError, refused.structuredContent.error.field], [true, "limit"]);
      await client.callTool({ name: "memory_save", arguments: { text: "My locker is number 318" } });
    } finally {
      await client.close();
    }
    assert.match((await claw.chat("Which locker is mine?")).attached, /318/);
  });

  killTheGateway(claw);

  it("recalls after that kill, under `openclaw agent --local`, which still ends by itself", async () => {
    assert.match((await claw.agent("你还记得我对什么过敏吗", "--local")).reply, /花生/);
  });
});
