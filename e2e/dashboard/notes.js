// The notes page.
import assert from "node:assert/strict";
import path from "node:path";
import { it } from "node:test";
import { button, cli, openRow, page, sample, write } from "./visit.js";

export function notesTests() {
  it("lists a retired note, and restores it", async () => {
    const note = { id: "exp_old", timestamp: "2020-01-01T09:00:00", task: "Build with the old compiler", outcome: "failure" };
    write(path.join(sample.state, "memory/experiments/experiments.jsonl"), `${JSON.stringify(note)}\n`);
    await cli("notes", "prune");
    await openRow("notes", /old compiler.*Retired/);
    await button("Restore").click();
    await page.getByRole("heading", { name: "Retired" }).waitFor({ state: "detached" });
    assert.equal((await cli("notes", "stats")).retired, 0);
  });
}
