// OpenClaw's entry to Ganglion: it starts the Go host, says who is asking, and relays. The product is in Go.
import { registerApprovals } from "./entry/approvals.js";
import { registerCommandWatch } from "./entry/commands.js";
import { registerDashboard } from "./entry/dashboard.js";
import { registerHooks } from "./entry/hooks.js";
import { registerCli } from "./entry/launch.js";
import { registerPolls } from "./entry/polls.js";
import { attach } from "./entry/shared.js";
import { registerSlashCommands } from "./entry/slash.js";
import { registerMemorySearch, registerTools } from "./entry/tools.js";

export default {
  id: "ganglion",
  name: "Ganglion",
  /** @param {import("./entry/types.js").Api} api */
  register(api) {
    registerCli(api);
    if (api.registrationMode === "cli-metadata") return;
    const shared = attach(api);
    registerSlashCommands(api, shared);
    registerHooks(api, shared);
    registerPolls(api, shared);
    registerCommandWatch(api, shared);
    registerApprovals(api, shared);
    registerTools(api, shared);
    registerMemorySearch(api, shared);
    registerDashboard(api, shared);
  },
};
