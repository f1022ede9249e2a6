// Finds the ganglion binary: the packaged one, or one built from a source checkout.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

const exe = process.platform === "win32" ? ".exe" : "";
const sourceFolders = ["cmd", "internal", "manifest", "plugins", "sdk", "skills"];
const buildTimeoutMs = 15 * 60_000;

/**
 * @param {string} root The plugin's folder.
 * @param {string} stateDir
 * @returns {Promise<{file: string, build?: () => Promise<void>}>} With `build` if the file has yet to be made.
 */
export async function findBinary(root, stateDir) {
  const packaged = path.join(root, "bin", `${process.platform}-${process.arch}`, `ganglion${exe}`);
  if (existsSync(packaged)) return { file: packaged };
  if (!existsSync(path.join(root, "go.mod"))) {
    throw new Error(`this package has no binary for ${process.platform}-${process.arch}. Run scripts/install from a source checkout on this machine`);
  }
  const file = path.join(stateDir, "ganglion", "builds", await sourceHash(root), `ganglion${exe}`);
  return existsSync(file) ? { file } : { file, build: () => build(root, file) };
}

/** @param {string} root */
async function sourceHash(root) {
  const files = ["go.mod", "go.sum"];
  for (const folder of sourceFolders) {
    const entries = await fs.readdir(path.join(root, folder), { recursive: true, withFileTypes: true });
    files.push(...entries.filter((entry) => entry.isFile()).map((entry) => path.relative(root, path.join(entry.parentPath, entry.name))));
  }
  const hash = createHash("sha256").update(process.platform + process.arch);
  for (const file of files.sort()) hash.update(file).update(await fs.readFile(path.join(root, file)));
  return hash.digest("hex").slice(0, 16);
}

/**
 * @param {string} root
 * @param {string} file
 */
async function build(root, file) {
  const folder = path.dirname(file);
  const partial = `${file}.${process.pid}.partial`;
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await promisify(execFile)("go", ["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", partial, "./cmd/ganglion"], {
      cwd: root,
      env: { ...process.env, CGO_ENABLED: "0" },
      timeout: buildTimeoutMs,
      windowsHide: true,
    });
  } catch (cause) {
    if (/** @type {NodeJS.ErrnoException} */ (cause).code !== "ENOENT") throw cause;
    throw new Error("Go is missing. Ganglion was installed from source, and needs Go 1.26 or later on the Gateway's PATH to build itself once. Install Go and restart the Gateway, or install a packed archive", { cause });
  }
  await fs.rename(partial, file);
  for (const other of await fs.readdir(path.dirname(folder))) {
    // Windows keeps a build that is still running; the next build removes it.
    if (other !== path.basename(folder)) await fs.rm(path.join(path.dirname(folder), other), { recursive: true }).catch(() => {});
  }
}
