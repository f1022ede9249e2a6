// Runs the `ganglion` command for someone who has only the package: through the skill's launcher, or as `openclaw ganglion`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { findBinary } from "./binary.js";
import { asLaunched, markGateway } from "./marks.js";
import { messageOf } from "./rpc.js";
import { mayBeScheduled } from "./schedules.js";

/**
 * OpenClaw's state folder, by the rules of Go's config.Locate.
 * @param {NodeJS.ProcessEnv} env
 */
export function stateDirOf(env) {
  const setting = (/** @type {string} */ name) => env[name]?.trim().replace(/^(undefined|null)$/, "") || undefined;
  const expand = (/** @type {string} */ place, /** @type {string} */ home) => path.resolve(place.replace(/^~(?=$|[/\\])/, () => home));
  const profile = setting("OPENCLAW_PROFILE") ?? "default";
  const usual = profile.toLowerCase() === "default" ? "~/.openclaw" : `~/.openclaw-${profile}`;
  const home = expand(setting("OPENCLAW_HOME") ?? "~", setting("HOME") ?? os.homedir());
  return expand(setting("OPENCLAW_STATE_DIR") ?? usual, home);
}

/**
 * @param {string} root The plugin's folder.
 * @param {string} stateDir
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {Promise<number>} The exit code.
 */
export async function launch(root, stateDir, args, env = process.env) {
  try {
    const { file, build } = await findBinary(root, stateDir);
    await build?.();
    const marked = { ...env, GANGLION_PACKAGE: root };
    if (mayBeScheduled(env, stateDir)) markGateway(marked);
    const child = spawn(file, args, { stdio: "inherit", env: marked });
    process.on("SIGTERM", () => child.kill("SIGTERM"));
    // A terminal interrupts the child too, and a second interrupt would end it before it has tidied up.
    process.on("SIGINT", () => {
      if (!process.stdin.isTTY) child.kill("SIGINT");
    });
    const [code] = await once(child, "exit");
    return code ?? 1;
  } catch (cause) {
    const error = {
      code: "unavailable",
      message: messageOf(cause),
      hint: "Install Ganglion again, and check that OpenClaw's state folder can be written.",
    };
    if (args.includes("--json")) console.log(JSON.stringify({ error }));
    else console.error(`ganglion: ${error.message}\n${error.hint}`);
    return 1;
  }
}

/** @param {import("./types.js").Api} api */
export function registerCli(api) {
  /** @type {{name: string, description: string, hasSubcommands: boolean}[]} */
  const [command] = JSON.parse(readFileSync(new URL("../openclaw.plugin.json", import.meta.url), "utf8")).cliCommands;
  api.registerCli(
    ({ program }) => {
      program
        .command(command.name)
        .description(command.description)
        .helpOption(false)
        .allowUnknownOption()
        .argument("[words...]")
        .action(async (/** @type {string[]} */ words) => {
          const root = api.rootDir ?? path.dirname(import.meta.dirname);
          process.exitCode = await launch(root, stateDirOf(process.env), words, asLaunched(process.env));
        });
    },
    { descriptors: [command] },
  );
}
