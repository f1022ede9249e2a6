// The soak on its own, and its control, for scripts/prove.
import path from "node:path";
import { after, before, describe } from "node:test";
import { OpenClaw, repository } from "./support/openclaw.js";
import { addEmptyPlugin, soakAlone, soakInTheGateway } from "./support/soak.js";

const alone = process.env.GANGLION_SOAK_ALONE === "1";
const claw = await OpenClaw.create();
after(() => claw.close());

describe(alone ? "OpenClaw with an empty plugin" : "the whole pack", () => {
  before(async () => {
    if (alone) addEmptyPlugin(claw);
    else await claw.run(path.join(repository, "scripts/install"), []);
    await claw.start();
    await claw.chat("Good morning");
  });
  (alone ? soakAlone : soakInTheGateway)(claw);
});
