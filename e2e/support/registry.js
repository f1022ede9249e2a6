// ClawHub on loopback: the requests that `clawhub install`, `clawhub update` and `openclaw plugins install clawhub:…` make.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { sendJson, serve } from "./mocks.js";

const { zipSync } = createRequire(path.join(process.env.GANGLION_TOOLS, "node_modules/clawhub/package.json"))("fflate");
const digest = (kind, bytes, encoding = "hex") => createHash(kind).update(bytes).digest(encoding);

function zipOf(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return zipSync(Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name))])), { level: 0 });
}

/** Serves what `scripts/package` wrote to `dist`, under the version that its release.json has at the time. */
export async function startRegistry(dist) {
  const skill = path.join(dist, "skill/ganglion");
  const dates = { createdAt: 1, updatedAt: 1 };
  const registry = await serve((request, _body, response) => {
    const { version } = JSON.parse(fs.readFileSync(path.join(skill, "plugin/release.json"), "utf8"));
    const archive = fs.readFileSync(path.join(dist, "ganglion-plugin.tgz"));
    const sha256 = digest("sha256", archive);
    const plugin = {
      name: "ganglion",
      displayName: "Ganglion",
      family: "code-plugin",
      channel: "community",
      isOfficial: false,
      latestVersion: version,
      ...dates,
    };
    const owner = { handle: "publisher" };
    const release = `packages/ganglion/versions/${version}`;
    const answers = {
      "skills/ganglion": {
        skill: { slug: "ganglion", displayName: "Ganglion", tags: {}, stats: {}, ...dates },
        latestVersion: { version, createdAt: 1, changelog: "" },
        owner,
      },
      resolve: { match: { version: "0.0.0" }, latestVersion: { version } },
      "packages/ganglion": { package: plugin, owner },
      [`${release}/artifact`]: {
        package: plugin,
        version,
        artifact: {
          kind: "npm-pack",
          sha256,
          size: archive.length,
          npmIntegrity: `sha512-${digest("sha512", archive, "base64")}`,
          npmShasum: digest("sha1", archive),
        },
      },
      [`${release}/security`]: {
        package: plugin,
        release: { version },
        overview: "clean",
        securityAuditUrl: registry.url,
        trust: { scanStatus: "clean", blockedFromDownload: false, reasons: [], pending: false, stale: false },
      },
    };
    const route = new URL(request.url, registry.url).pathname.replace("/api/v1/", "");
    if (route === "download") return response.end(zipOf(skill));
    if (route === `${release}/artifact/download`) return response.writeHead(200, { "X-ClawHub-Artifact-Sha256": sha256 }).end(archive);
    return answers[route] ? sendJson(response, answers[route]) : response.writeHead(404).end("not found");
  });
  return registry;
}
