// Finds the ganglion binary: a release's, or one built from a source checkout.
import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { dropOtherPlatforms, platform, releaseIn, unpack } from "./unpack.js";

const exe = process.platform === "win32" ? ".exe" : "";
const sourceFolders = ["cmd", "internal", "kit", "manifest", "plugins", "sdk", "skills"];
const buildTimeoutMs = 15 * 60_000;
/** The Gateway may still run an older one than the skill's launcher does. */
const keptBuilds = 3;

/**
 * @param {string} root The plugin's folder.
 * @param {string} stateDir
 * @returns {Promise<{file: string, build?: () => Promise<void>}>} With `build` if the file has yet to be made.
 */
export async function findBinary(root, stateDir) {
  const fileFor = (/** @type {string} */ hash) => path.join(stateDir, "ganglion", "builds", hash.slice(0, 16), `ganglion${exe}`);
  const checksum = releaseIn(root)?.binaries[platform];
  if (checksum) {
    const file = fileFor(checksum);
    if (!existsSync(file)) await place(file, (partial) => unpack(root, checksum, partial));
    dropOtherPlatforms(root, stateDir);
    return { file };
  }
  if (!existsSync(path.join(root, "go.mod"))) {
    throw new Error(`this package has no binary for ${platform}. Run scripts/install from a source checkout on this machine`);
  }
  const file = fileFor(await sourceHash(root));
  return existsSync(file) ? { file } : { file, build: () => place(file, (partial) => compile(root, partial)) };
}

/**
 * Puts a binary in place whole, and makes it the terminal's `ganglion` too.
 * @param {string} file
 * @param {(partial: string) => Promise<void>} make
 */
async function place(file, make) {
  const builds = path.dirname(path.dirname(file));
  const command = path.join(builds, "..", "bin", path.basename(file));
  const partial = `${file}.${randomUUID()}.partial`;
  for (const target of [file, command]) await fs.mkdir(path.dirname(target), { recursive: true, mode: 0o700 });
  try {
    await make(partial);
    // Windows will not replace a file that is running, which means that another process was first.
    await fs.rename(partial, file).catch((error) => existsSync(file) || Promise.reject(error));
    await fs
      .link(file, partial)
      .then(() => fs.rename(partial, command))
      .catch(() => {});
  } finally {
    await fs.rm(partial, { force: true });
  }
  await removeOld(builds).catch(() => {}); // Windows keeps a build that is still running; the next one removes it.
}

/** @param {string} builds */
async function removeOld(builds) {
  const folders = (await fs.readdir(builds)).map((name) => path.join(builds, name));
  const newestFirst = folders.toSorted((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of newestFirst.slice(keptBuilds)) await fs.rm(folder, { recursive: true });
}

/** @param {string} root */
async function sourceHash(root) {
  const files = ["go.mod", "go.sum"];
  for (const folder of sourceFolders) {
    const entries = await fs.readdir(path.join(root, folder), { recursive: true, withFileTypes: true });
    files.push(...entries.filter((entry) => entry.isFile()).map((entry) => path.relative(root, path.join(entry.parentPath, entry.name))));
  }
  const hash = createHash("sha256").update(platform);
  for (const file of files.sort()) hash.update(file).update(await fs.readFile(path.join(root, file)));
  return hash.digest("hex").slice(0, 16);
}

/**
 * @param {string} root
 * @param {string} file
 */
async function compile(root, file) {
  try {
    await promisify(execFile)("go", ["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file, "./cmd/ganglion"], {
      cwd: root,
      env: { ...process.env, CGO_ENABLED: "0" },
      timeout: buildTimeoutMs,
      windowsHide: true,
    });
  } catch (cause) {
    if (/** @type {NodeJS.ErrnoException} */ (cause).code !== "ENOENT") throw cause;
    throw new Error(
      "Go is missing. Ganglion was installed from source, and needs Go 1.26 or later on the Gateway's PATH to build itself once. " +
        "Install Go and restart the Gateway, or install a packed archive",
      { cause },
    );
  }
}
