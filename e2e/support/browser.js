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

export function launch() {
  const { chromium } = createRequire(path.join(process.env.GANGLION_TOOLS, "package.json"))("playwright-core");
  return chromium.launch({ executablePath, args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}
