// The `ganglion` command of the ClawHub skill, whose files cannot be executable: node ganglion.mjs --help
import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

// The skill holds the plugin in a subfolder. In a clone it is the clone.
const below = path.join(import.meta.dirname, "plugin");
const root = existsSync(below) ? below : import.meta.dirname;
/** @type {typeof import("./entry/launch.js")} */
const { launch, stateDirOf } = await import(pathToFileURL(path.join(root, "entry/launch.js")).href);
process.exitCode = await launch(root, stateDirOf(process.env), process.argv.slice(2));
