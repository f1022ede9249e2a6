import { readLines } from "./data.js";
import { Ganglion } from "./ganglion.js";

/** @param {string} file Lines of {message, intent}. */
export async function phrases(file) {
  const ganglion = new Ganglion();
  const count = { phrases: 0, recognised: 0, lookAlikes: 0, triggered: 0 };
  for (const { message, intent } of readLines(file)) {
    const verdict = await /** @type {Promise<{intent: string}>} */ (ganglion.call("event.message", { text: message, dry_run: true }));
    count[intent === "none" ? "lookAlikes" : "phrases"]++;
    if (verdict.intent !== "none" && intent === "none") count.triggered++;
    if (verdict.intent === intent && intent !== "none") count.recognised++;
  }
  await ganglion.close();
  console.log(
    `${count.recognised} of ${count.phrases} phrases recognised; ${count.triggered} of ${count.lookAlikes} look-alikes triggered`,
  );
}
