// The soak on its own, and its control, for scripts/prove.
import path from "node:path";
import { after, before, describe } from "node:test";
import { OpenClaw, repository } from "./support/openclaw.js";
import { soakAlone, soakInTheGateway } from "./support/soak.js";

const alone = process.env.GANGLION_SOAK_ALONE === "1";
const claw = await OpenClaw.create();
after(() => claw.close());

describe(alone ? "OpenClaw alone" : "the whole pack", () => {
  before(async () => {
    if (!alone) await claw.run(path.join(repository, "scripts/install"), []);
    await claw.start();
    await claw.chat("Good morning");
  });
  (alone ? soakAlone : soakInTheGateway)(claw);
});
