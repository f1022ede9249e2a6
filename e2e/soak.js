// The soak on its own, for scripts/prove.
import path from "node:path";
import { after, before, describe } from "node:test";
import { OpenClaw, repository } from "./support/openclaw.js";
import { soakInTheGateway } from "./support/soak.js";

const claw = await OpenClaw.create();
after(() => claw.close());

describe("the whole pack", () => {
  before(async () => {
    await claw.run(path.join(repository, "scripts/install"), []);
    await claw.start();
    await claw.chat("Good morning");
  });
  soakInTheGateway(claw);
});
