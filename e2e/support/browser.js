// The system's Chromium, driven by Playwright.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const macOS = ["/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"];
const named = process.env.GANGLION_CHROMIUM;
const executablePath = (named ? [named] : ["chromium", "chromium-browser", "google-chrome", ...macOS])
  .flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.resolve(folder, name)))
  .find((file) => fs.existsSync(file));
if (named && !executablePath) throw new Error(`GANGLION_CHROMIUM names ${named}, which was not found`);

/** The option of a test that needs a browser. */
export const needsChromium = { skip: !executablePath && "no Chromium was found: install it, or name it in GANGLION_CHROMIUM" };

const options = { executablePath, args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] };
const chromium = () => createRequire(path.join(process.env.GANGLION_TOOLS, "package.json"))("playwright-core").chromium;

export function launch() {
  return chromium().launch(options);
}

/** A browser with a profile of its own, which allows or blocks third-party cookies. */
export function launchProfile(folder, { thirdPartyCookies }) {
  fs.mkdirSync(path.join(folder, "Default"), { recursive: true });
  fs.writeFileSync(
    path.join(folder, "Default/Preferences"),
    JSON.stringify({ profile: { cookie_controls_mode: thirdPartyCookies ? 0 : 1 } }),
  );
  return chromium().launchPersistentContext(folder, { ...options, locale: "en-US" });
}

/** Loads a page of the dashboard from nothing, and gives its text. */
export async function loadAnew(page, address) {
  // A panel that has closed steps back in the history, which would cancel a navigation that starts meanwhile.
  await page.waitForFunction(() => globalThis.history.state !== "panel" || globalThis.document.querySelector("dialog.sheet[open]"));
  await page.goto("about:blank");
  await page.goto(address);
  await page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
  return page.locator("main").innerText();
}
