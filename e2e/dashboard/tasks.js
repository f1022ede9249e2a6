// The tasks page.
import assert from "node:assert/strict";
import { it } from "node:test";
import { button, cli, file, nextPoll, open, openRow, page, sees, sheet, write } from "./visit.js";

export function tasksTests() {
  it("shows the script that waits for approval, from its goal too", async () => {
    await cli("task", "add", "Tidy up", "--check", "test -f done");
    await cli("task", "add", "Make the marker", "--parent", "t1", "--check", "test -f done");
    await cli("task", "run", "t1", "--agent-cmd", "echo '<shell>touch done # the marker</shell>'").catch(() => {}); // It exits with 1 while it waits.
    for (const name of [/Tidy up.*t2 waits for approval/, /Make the marker.*Waits for approval/]) {
      await openRow("tasks", name);
      await sees("touch done # the marker", sheet().locator("pre"));
      await sees("ganglion task approve", sheet());
    }
  });

  it("shows on a goal what holds it up, with the way forward", async () => {
    const lines = ["[ ] (t1) Publish", "  [ ] (t2) Draw", "    [!] (t3) Load", "[ ] (t4) Pay", "    after: t99"];
    lines.push("[ ] (t5) Hen", "    after: t6", "[ ] (t6) Egg", "    after: t5", "[ ] (t7) Rest");
    write(file("tasks/tasks.txt", "work"), lines.join("\n"));
    const expected = [
      [/Publish.*Blocked by t3/, "ganglion task edit t3 --reopen --agent work"],
      [/Draw.*Blocked by t3/, "ganglion task done t3 --agent work"],
      [/Pay.*t99, which is missing/, "not in tasks.txt"],
      [/Egg.*Waits in a cycle/, /t6 → t5 → t6/],
    ];
    for (const [name, wayForward] of expected) {
      await openRow("tasks?agent=work", name);
      await sees(wayForward, sheet());
    }
    await button("Close").click();
    await button("Rest t7").waitFor();
  });

  it("keeps the focus and Show more through a redraw", async () => {
    write(file("tasks/tasks.txt"), Array.from({ length: 250 }, (_, i) => `[ ] (t${i + 1}) Box ${i + 1}`).join("\n"));
    await open("tasks");
    await button("Show more (150)").click();
    await button("Show more (50)").focus();
    await cli("task", "edit", "t150", "--title", "The piano");
    await nextPoll();
    await sees("The piano");
    assert.equal(await page.locator(":focus").innerText(), "Show more (50)");
  });
}
