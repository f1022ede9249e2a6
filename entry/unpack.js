// Unpacks this platform's binary from a release, once, and checks it against the release's checksum.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { brotliDecompress } from "node:zlib";

/** @typedef {{binaries: Record<string, string>}} Release Go's setup.Release. */

export const platform = `${process.platform}-${process.arch}`;
const maxOutputLength = 200 << 20;

/**
 * @param {string} root The plugin's folder.
 * @returns {Release | undefined} Nothing in a source checkout.
 */
export function releaseIn(root) {
  const file = path.join(root, "release.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

/**
 * @param {string} root
 * @param {string} checksum
 * @param {string} file Where to write it.
 */
export async function unpack(root, checksum, file) {
  const packed = path.join(root, "bin", `${platform}.br`);
  const program = await promisify(brotliDecompress)(await fs.readFile(packed), { maxOutputLength }).catch(() => "");
  if (createHash("sha256").update(program).digest("hex") !== checksum) {
    throw new Error(`${packed} does not match its checksum, so it was not run`);
  }
  await fs.writeFile(file, program, { mode: 0o700, flush: true });
}

/**
 * OpenClaw copies a plugin's folder on each load, so its install keeps only this platform's binary.
 * @param {string} root
 * @param {string} stateDir
 */
export function dropOtherPlatforms(root, stateDir) {
  if (path.relative(path.join(stateDir, "extensions"), root) !== "ganglion") return;
  for (const other of Object.keys(releaseIn(root)?.binaries ?? {})) {
    try {
      if (other !== platform) rmSync(path.join(root, "bin", `${other}.br`), { force: true });
    } catch {
      // A read-only install only loads more slowly.
    }
  }
}
