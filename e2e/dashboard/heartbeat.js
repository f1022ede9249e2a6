// The jobs and the agenda.
import assert from "node:assert/strict";
import path from "node:path";
import { it } from "node:test";
import { button, cli, file, open, page, question, sample, save, sees, sheet, write } from "./visit.js";

export function heartbeatTests() {
  for (const name of ["Accept", "Dismiss"]) {
    it(`answers one proposal for two taps on ${name}`, async () => {
      const proposal = (id) => ({ id, kind: "slow", title: `Proposal ${id}`, time: new Date().toISOString() });
      write(file("heartbeat/learned.json"), JSON.stringify({ version: 2, open: ["p_1", "p_2", "p_3"].map(proposal), closed: [] }));
      await open("heartbeat");
      await button(name).first().scrollIntoViewIfNeeded();
      const { x, y } = await button(name).first().boundingBox();
      // The taps carry their own times, 200 ms apart, so that a slow machine can still let the next row move under the second.
      const input = await page.context().newCDPSession(page);
      const began = Date.now() / 1000;
      const tap = async (timestamp) => {
        for (const type of ["mousePressed", "mouseReleased"]) {
          await input.send("Input.dispatchMouseEvent", { type, x: x + 9, y: y + 9, button: "left", clickCount: 1, timestamp });
        }
      };
      await tap(began);
      await page.getByText("Proposal p_1", { exact: true }).waitFor({ state: "detached" });
      assert.equal((await button(name).first().boundingBox()).y, y);
      await tap(began + 0.2);
      await button("Dismiss").last().press("Enter");
      await page.getByText("Proposal p_3", { exact: true }).waitFor({ state: "detached" });
      assert.deepEqual((await cli("heartbeat", "proposals")).proposals.map(({ id }) => id), ["p_2"]);
    });
  }

  it("shows the agenda, and moves and deletes a reminder", async () => {
    await save("The dentist is tomorrow");
    // In the small hours a reminder for "tomorrow" is asked about.
    const day = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10);
    await cli("heartbeat", "remind", "Water the plants", "--at", `${day} 8am`);
    assert.match(await open("agenda"), /Nothing is running[^]*The dentist is tomorrow/);
    await button("Move").click();
    await sheet().getByRole("textbox").fill(`${day} 10:30am`);
    await page.keyboard.press("Enter");
    await sees("10:30", page.locator("b.figure"));
    await button("Delete").click();
    await button("Delete", question()).click();
    await sees("No reminder is set");
    assert.deepEqual((await cli("heartbeat", "reminders")).reminders, []);
  });

  it("gives a job's zone, marks it overdue, and does not count the model's word as success", async () => {
    write(path.join(sample.state, "openclaw.json"), JSON.stringify({ agents: { defaults: { userTimezone: "Asia/Kolkata" } } }));
    await cli("heartbeat", "add", "inbox", "--schedule", "1h", "--prompt", "Check the mail server and archive old mail");
    await cli("heartbeat", "tick", "--job", "inbox", "--agent-cmd", "echo Archived 3 messages");
    await open("heartbeat");
    const row = page.locator('[data-key="job inbox"]');
    assert.match(await row.innerText(), /Next .* UTC\+5:30\s+1 unverified\s+of 1 run/);
    await page.clock.setSystemTime(Date.now() + 2 * 3_600_000);
    await open("heartbeat");
    assert.match(await row.innerText(), /Was due .*\s+Overdue/);
  });
}
