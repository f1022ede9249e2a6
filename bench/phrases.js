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

/** @param {string} file Lines of {message, for_model, memory}. `memory` is what a recall or a forget is about, and is saved first. */
export async function swallowed(file) {
  const count = { forModel: 0, swallowed: 0, plain: 0, answered: 0 };
  for (const { message, for_model: isForModel, memory } of readLines(file)) {
    const ganglion = new Ganglion();
    if (memory) await ganglion.call("memory.save", { text: memory });
    const { handled } = await /** @type {Promise<{handled: boolean}>} */ (ganglion.call("event.message", { text: message, dry_run: true }));
    await ganglion.close();
    count[isForModel ? "forModel" : "plain"]++;
    if (handled) count[isForModel ? "swallowed" : "answered"]++;
    if (handled === isForModel && process.env.GANGLION_MISSES) console.log(`  ${handled ? "swallowed" : "passed on"}: ${message}`);
  }
  console.log(`${count.swallowed} of ${count.forModel} messages for the model swallowed; ${count.answered} of ${count.plain} plain ones answered`);
}
