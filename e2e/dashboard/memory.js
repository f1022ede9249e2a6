// The memory and profile pages, in a hurried person's hands.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { button, cli, file, nextPoll, open, openRow, page, question, save, sees, sheet, write } from "./visit.js";

const stored = async (id) => (await cli("memory", "why", id)).results[0];
const level = (privacy) => sheet().getByRole("combobox").selectOption(privacy);

async function correctTo(text) {
  await button("Correct").click();
  await sheet().getByRole("textbox").fill(text);
}

export function memoryTests() {
  it("takes a graph's centre out of it when that is made a secret, or forgotten", async () => {
    const ids = [await save("The boiler is serviced in October", "--tags", "home"), await save("The rent is due on the 5th", "--tags", "home")];
    await save("The bins go out on Monday", "--tags", "home");
    await openRow(`memory?view=graph&id=${ids[0]}`, /boiler/);
    await level("P0");
    await button("Apply").click();
    await sees("That memory is in no graph");
    assert.doesNotMatch(await page.locator("body").innerText(), /boiler|#home/);
    await assert.rejects(cli("memory", "graph", "--id", ids[0]), { stdout: /a secret is in no graph/ });
    assert.deepEqual((await cli("memory", "related", ids[0])).results, []);

    await openRow(`memory?view=graph&id=${ids[1]}`, /rent/);
    await button("Forget").click();
    await button("Forget", question()).click();
    await sees("That memory is in no graph");
    await assert.rejects(cli("memory", "graph", "--id", "m_nothere"), { stdout: /there is no memory/ });
  });

  it("keeps the words of a search among secrets out of the address", async () => {
    await save("The safe opens with walrus", "--privacy", "P0");
    const leaves = [() => page.getByLabel("Privacy").selectOption("P1"), () => page.getByLabel("Graph").check()];
    for (const leave of leaves) {
      await open("memory?privacy=P0");
      await page.getByRole("searchbox").fill("walrus");
      await sees("1 match");
      await page.getByLabel("Tier").selectOption("warm");
      assert.doesNotMatch(page.url(), /walrus/);
      await leave();
      assert.deepEqual([page.url().includes("walrus"), await page.getByRole("searchbox").inputValue()], [false, ""]);
    }
  });

  it("drops a secret that arrives after the agent was switched", async () => {
    await save("The safe opens with walrus", "--privacy", "P0");
    await save("The review is in March", "--agent", "work");
    await openRow("memory?privacy=P0", /Hidden until/);
    const slow = Promise.withResolvers();
    await page.route("**/api", async (route) => {
      if (route.request().postDataJSON().reveal) await slow.promise;
      await route.continue();
    });
    await button("Show").click();
    await button("Close").click();
    await page.getByLabel("Agent").selectOption("work");
    await sees("The review is in March");
    const answered = page.waitForResponse((response) => response.request().postDataJSON().reveal);
    slow.resolve();
    assert.match(await (await answered).text(), /walrus/);
    await page.getByRole("link", { name: "Profile" }).focus();
    assert.deepEqual([await page.locator("dialog").count(), (await page.content()).includes("walrus")], [0, false]);
  });

  it("shows a hidden secret, and asks, before it is shared", async () => {
    const id = await save("The safe opens with walrus", "--privacy", "P0");
    await openRow("memory?privacy=P0", /Hidden until/);
    await level("P4");
    await button("Apply").press("Enter");
    await sees("The safe opens with walrus", question());
    await sees("Anyone who talks to the agent", question());
    await button("Cancel", question()).click();
    assert.equal((await stored(id)).privacy, "P0");
    await button("Apply").press("Enter");
    await button("Share", question()).click();
    await sees("P4 Anyone", sheet().locator(".badge"));
    assert.equal((await stored(id)).privacy, "P4");
  });

  it("saves a correction and a level with either button", async () => {
    const id = await save("The meeting room is on the third floor");
    for (const [name, floor, privacy] of [["Apply", "fifth", "P3"], ["Save", "sixth", "P1"], ["Save", "ninth", "P0"]]) {
      await openRow("memory", /meeting room/);
      await correctTo(`The meeting room is on the ${floor} floor`);
      await level(privacy);
      await button(name).click();
      await sees("Corrected.");
      const now = await stored(id);
      assert.deepEqual([now.text, now.privacy], [`The meeting room is on the ${floor} floor`, privacy]);
    }
  });

  it("asks before a correction that adds a secret is shared", async () => {
    const id = await save("The guest wifi is in the hall");
    await openRow("memory", /guest wifi/);
    await correctTo("The guest wifi password is swordfish");
    await level("P4");
    await button("Save").click();
    await sees("swordfish", question());
    await button("Cancel", question()).click();
    await sees("Hidden until you ask", sheet());
    assert.equal((await stored(id)).privacy, "P0");
  });

  it("drops an edit only when told to, and closes a panel on Back", async () => {
    await save("The meeting room is on the third floor");
    await open("overview");
    await page.getByRole("link", { name: "Memory", exact: true }).click();
    await page.getByRole("button", { name: /meeting room/ }).click();
    await page.goBack();
    await sheet().waitFor({ state: "detached" });
    assert.equal(await page.locator("h1").innerText(), "Memory");

    await page.getByRole("button", { name: /meeting room/ }).click();
    await correctTo("Half a thought");
    const escape = () => sheet().getByRole("textbox").press("Escape");
    for (const leave of [() => page.mouse.click(300, 400), escape, escape, () => page.goBack(), () => page.evaluate("location.hash = '#/notes'")]) {
      await leave();
      await button("Cancel", question()).click();
      assert.equal(await sheet().getByRole("textbox").inputValue(), "Half a thought");
    }
    await button("Close").click();
    await button("Discard").click();
    await page.waitForFunction(() => globalThis.history.state === null);
    await page.getByRole("heading", { name: "Notes" }).waitFor();
  });

  it("does not write over a newer correction unseen", async () => {
    const id = await save("The meeting room is on the third floor");
    await openRow("memory", /meeting room/);
    await correctTo("The meeting room is on the fifth floor");
    await cli("memory", "correct", id, "--text", "The meeting room is in the annex");
    await button("Save").press("Enter");
    await sees("now reads: The meeting room is in the annex", sheet());
    assert.match((await stored(id)).text, /annex/);
    await sees("nothing was saved");
    await button("Save").press("Enter");
    await sees("Corrected.");
    assert.match((await stored(id)).text, /fifth/);
  });

  it("does not share what has become a secret since the panel was opened", async () => {
    const id = await save("The spare key is with the neighbour", "--privacy", "P3");
    for (const privacy of ["P2", "P4"]) {
      await cli("memory", "share", id, "--privacy", "P3");
      await openRow("memory", /spare key/);
      await cli("memory", "share", id, "--privacy", "P0");
      await level(privacy);
      await button("Apply").press("Enter");
      await sees("It is P0 Secret", sheet());
      assert.deepEqual([(await stored(id)).privacy, await sheet().getByRole("combobox").inputValue()], ["P0", "P0"]);
    }
  });

  it("keeps a secret's words out of the history of what replaced them", async () => {
    const id = await save("The wifi password is hunter2xyz");
    await cli("memory", "correct", id, "--text", "The wifi is in the hall");
    await cli("memory", "share", id, "--privacy", "P1");
    await openRow("memory", /in the hall/);
    await sees("The earlier text was a secret", sheet());
    assert.doesNotMatch(await page.content(), /hunter2/);
  });

  it("adds a memory, and keeps counts and lists fresh", async () => {
    await open("memory");
    await button("Add a memory").click();
    await page.getByLabel("What to remember").fill("The spare key is with the neighbour");
    await button("Save").click();
    await sees("1 memory");
    await open("overview");
    await save("The bins go out on Monday");
    await nextPoll();
    await page.getByRole("link", { name: /^Memories 2/ }).waitFor();
    await page.getByRole("button", { name: /spare key/ }).click();
    await button("Forget").click();
    await button("Forget", question()).click();
    await page.getByRole("link", { name: /^Memories 1/ }).waitFor();
  });

  it("names who said another person's memory, and offers no correction", async () => {
    await cli("say", "Remember that the printer needs toner", "--from", "telegram:42");
    const memories = file("memory/daily");
    const day = path.join(memories, fs.readdirSync(memories)[0]);
    write(day, fs.readFileSync(day, "utf8").replace('"P1"', '"P4"'));
    await openRow("memory", /toner.*Said by telegram:42/);
    await sees("Said by telegram:42", sheet());
    assert.equal(await button("Correct").count(), 0);
  });

  it("shows the profile and what was learned, and takes that back", async () => {
    await save("I am allergic to peanuts");
    const old = await save("The user lives in Chengdu.");
    await cli("say", "Last month I moved to Hangzhou, and the flat is lovely");
    const facts = [{ text: "The user lives in Hangzhou.", quote: "Last month I moved to Hangzhou", replaces: [old] }];
    await cli("memory", "learn", "--agent-cmd", `echo '${JSON.stringify({ facts })}'`);
    assert.match(await open("profile"), /every turn[^]*peanuts[^]*Learned lately[^]*in Hangzhou\.\s+Last month I moved to Hangzhou[^]*In place of The user lives in Chengdu/);
    await button("Take back").click();
    await sees("In force again: The user lives in Chengdu.");
    await sees("Nothing has been learned yet");
    await page.getByRole("button", { name: /peanuts/ }).click();
    await button("Take out of the profile").click();
    await sees("The profile is empty");
  });
}
