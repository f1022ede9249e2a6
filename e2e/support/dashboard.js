// The dashboard as a Gateway route, and as a person reaches it from OpenClaw's Control UI.
import assert from "node:assert/strict";
import path from "node:path";
import { it } from "node:test";
import { launchProfile, needsChromium } from "./browser.js";

export function dashboardInTheGateway(claw) {
  const origin = () => `http://127.0.0.1:${claw.port}`;
  const route = () => `${origin()}/plugins/ganglion/`;
  const token = () => claw.config.gateway.auth.token;

  it("serves the dashboard behind the Gateway's auth", async () => {
    const authorization = `Bearer ${token()}`;
    assert.equal((await fetch(route())).status, 401);
    const page = await (await fetch(route(), { headers: { authorization } })).text();
    const api = `${origin()}${page.match(/src="(.*)main\.js"/)[1]}api`;
    const body = JSON.stringify({ op: "memory.browse", input: { query: "花生" } });
    const post = (url, headers, content = body) => fetch(url, { method: "POST", headers, body: content });
    assert.match(await (await post(api, { authorization })).text(), /我对花生过敏/);
    const refusals = [
      post(api, {}),
      post(`${route()}wrong/api`, { authorization }),
      post(api, { authorization, origin: "https://example.com" }),
      post(api, { authorization }, " ".repeat(300_000)),
    ];
    assert.deepEqual(
      (await Promise.all(refusals)).map(({ status }) => status),
      [401, 401, 403, 413],
    );
  });

  async function openTab(t, thirdPartyCookies) {
    const browser = await launchProfile(path.join(claw.home, `browser-${thirdPartyCookies}`), { thirdPartyCookies });
    t.after(() => browser.close());
    browser.setDefaultTimeout(90_000);
    const controlUi = await browser.newPage();
    await controlUi.goto(`${origin()}/ganglion#token=${token()}`);
    return { browser, tab: controlUi.frameLocator('iframe[title="Ganglion"]') };
  }

  it("shows the dashboard, to read, in a tab of the Control UI", needsChromium, async (t) => {
    const { tab } = await openTab(t, true);
    await tab.getByRole("link", { name: "Memory", exact: true }).click();
    await tab.getByRole("searchbox").fill("花生");
    await tab
      .getByRole("button", { name: /过敏.*Score/ })
      .first()
      .click();
    assert.ok(await tab.getByRole("button", { name: "Forget" }).isDisabled());
    assert.equal(await tab.locator(".banner code").textContent(), route());
  });

  it("leads from that tab to a page of its own, which takes a change with the Gateway's token", needsChromium, async (t) => {
    await claw.chat("Remember that the spare key is under the blue pot");
    assert.match(claw.stored("ganglion/agents/main/memory"), /under the blue pot/);
    const { browser, tab } = await openTab(t, false);
    const link = tab.getByRole("link", { name: "Open the dashboard" });
    await link.waitFor();
    const page = await browser.newPage();
    await page.goto(`${await link.evaluate(({ href }) => href)}#/memory?query=spare+key`);
    await page.getByRole("button", { name: /blue pot/ }).click();
    await page.getByRole("button", { name: "Forget" }).click();
    await page.getByRole("dialog", { name: "Forget this memory?" }).getByRole("button", { name: "Forget" }).click();
    await page.getByLabel("Gateway token").fill(token());
    await page.keyboard.press("Enter");
    await page.getByText("Forgotten.").waitFor();
    assert.doesNotMatch(claw.stored("ganglion/agents/main/memory"), /under the blue pot/);
  });
}
