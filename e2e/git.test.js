import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { OpenClaw, repository, until } from "./support/openclaw.js";
import { soakInTheGateway } from "./support/soak.js";

const claw = await OpenClaw.create();
after(() => claw.close());

/** A repository with the working tree's files, so that uncommitted work is tested too. */
async function commitWorkingTree() {
  const copy = path.join(claw.home, "source");
  const files = await claw.run("git", ["-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: repository });
  for (const file of files.split("\0").filter((name) => name && fs.existsSync(path.join(repository, name)))) {
    fs.cpSync(path.join(repository, file), path.join(copy, file));
  }
  for (const command of [["init"], ["add", "."], ["commit", "-m", "Snapshot"]]) {
    await claw.run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...command], { cwd: copy });
  }
  return copy;
}

describe("installed as source from a git URL", () => {
  before(async () => {
    await claw.run("openclaw", ["plugins", "install", `git:${pathToFileURL(await commitWorkingTree())}`, "--force", "--accept-capabilities"]);
    claw.editConfig((config) => (config.plugins.entries.ganglion.hooks = { allowConversationAccess: true }));
  });

  it("builds its binary once, while turns go on", async () => {
    await claw.start();
    assert.equal((await claw.chat("你好", { script: [{ say: "answered" }] })).reply, "answered");
    await until("the build", () => /ganglion: built /.test(claw.log), 600_000);
  });

  it("remembers, and does not build again on a reload", async () => {
    assert.match((await claw.chat("记住 我对花生过敏")).reply, /已记住/);
    await claw.configure({ persona: { enabled: false } });
    assert.match((await claw.chat("记得我对什么过敏吗？")).reply, /花生/);
    assert.equal(claw.log.match(/ganglion: building from source/g).length, 1);
  });

  soakInTheGateway(claw);
});
