// The loops page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { button, cli, open, openRow, page, repository, sample, sees, sheet } from "./visit.js";

export function loopsTests() {
  it("leads with a failed holdout, and lists every file of an attempt", async () => {
    repository();
    const edit = "seq 60000 > 'a big 表.txt'; echo 90 > cost; for n in $(seq 11); do echo $n > part$n; done; echo Add a table";
    const { id } = await cli(...sample.loopWith("Lower the cost", edit, "--max-iterations", "1", "--holdout", "echo overfitted; false"));
    const shown = await open("loops");
    assert.match(await page.locator("main .stack > :first-child").first().innerText(), /^The holdout FAILED[^]*overfitted/);
    assert.doesNotMatch(shown, /Completed|To merge it/);
    assert.match(await open("overview"), /The holdout FAILED/);

    await openRow("loops", /Add a table.*13 files \+60,012 −1/);
    await sheet().locator("summary", { hasText: "cost" }).click();
    await sees("-100", sheet());
    assert.match(await sheet().innerText(), /a big 表\.txt\s+\+60,000 −0[^]*part9/);
    assert.equal(await sheet().locator("summary").count(), 13);
    const report = execFileSync(sample.binary, ["loop", "report", id], { env: sample.env, encoding: "utf8" });
    assert.match(report, /<\/h1><p class="alarm"[^]*13 files[^]*a big 表\.txt \+60000 −0[^]*part9 \+1[^]*\+90/);
  });

  it("applies a run without the keep that fails its holdout", async () => {
    repository();
    const edits = "if test -e cheat; then echo 80 > cost; echo Cache; else touch cheat; echo Cheat; fi";
    const verify = "echo METRIC cost=$(($(cat cost) - $(ls | grep -c cheat)))";
    const flags = ["--goal", "Lower the cost", "--verify", verify, "--holdout", "test ! -e cheat", "--max-iterations", "2"];
    await cli("loop", "start", "--repo", sample.project, "--agent-cmd", edits, ...flags);
    await open("loops");
    await button("Leave out a keep").click();
    await button("Merge").press("Enter");
    await sees("fails the holdout", sheet());
    await page.getByLabel("#1 Cheat").uncheck();
    await button("Merge").press("Enter");
    await sees("Left out: #1");
    assert.equal(fs.readFileSync(path.join(sample.project, "cost"), "utf8"), "80\n");
    assert.ok(!fs.existsSync(path.join(sample.project, "cheat")));
    assert.equal(await button("Apply").count(), 0);
  });

  it("shows the candidates in flight", async () => {
    repository();
    const gate = path.join(sample.home, "gate");
    const loop = sample.start(...sample.loopWith("Lower the cost", `until test -f '${gate}'; do sleep 0.1; done`, "--parallel", "2"));
    const ended = once(loop, "exit");
    await open("loops");
    await page.getByText("Being written").nth(1).waitFor();
    await cli("loop", "stop", "--repo", sample.project);
    await page.getByRole("heading", { name: "In flight" }).waitFor({ state: "detached" });
    await ended;
  });
}
