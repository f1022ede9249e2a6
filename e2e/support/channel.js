// What the scripted chat services have in common.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "./openclaw.js";

export class Channel {
  /** What the plugin has sent, each as {chat, text}. */
  sent = [];

  constructor(claw) {
    this.claw = claw;
  }

  /** Has OpenClaw load one of the plugins that scripts/tools.sh fetched. */
  loadPlugin(name, id) {
    this.claw.editConfig((config) => {
      config.plugins ??= { entries: {} };
      config.plugins.load ??= { paths: [] };
      config.plugins.load.paths.push(path.join(process.env.GANGLION_CHANNELS, "node_modules", name));
      config.plugins.entries[id] = { enabled: true };
    });
  }

  /** One whole turn, as OpenClaw.chat gives it. */
  chat(text, { script, ...how } = {}) {
    return this.claw.turn(async () => {
      const seen = this.sent.length;
      await this.receive(text, how);
      const reply = await until(`a reply to ${text}`, () => this.sent[seen], 90_000);
      await sleep(500);
      return reply.text;
    }, script);
  }

  /** Waits for a message, among those sent from now on. */
  told(pattern) {
    const seen = this.sent.length;
    return until(`a message like ${pattern}`, () => this.sent.slice(seen).find(({ text }) => pattern.test(text)), 60_000);
  }
}
