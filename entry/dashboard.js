// The dashboard as a Gateway route, and as the Control UI tab through which a browser gets a grant for that route.
import { randomBytes } from "node:crypto";
import { liveConfig } from "./config.js";
import { messageOf } from "./rpc.js";

/** @typedef {import("node:http").IncomingMessage} Request */
/** @typedef {{status: number, headers: Record<string, string[]>, body?: string}} Answer */

const route = "/plugins/ganglion";
const ownerScope = "operator.admin";
const relayedHeaders = ["host", "origin", "sec-fetch-site"];
/** Past the host's own limit, so that it is the host that words the refusal. */
const maxRelayedBytes = 1 << 20;

/**
 * @param {import("./types.js").Api} api
 * @param {import("./shared.js").Shared} shared
 */
export function registerDashboard(api, shared) {
  api.session.controls.registerControlUiDescriptor({
    surface: "tab",
    id: "dashboard",
    label: "Ganglion",
    description: "Memory, loops, heartbeat, notes and tasks",
    icon: "brain",
    group: "agent",
    slug: "ganglion",
    path: `${route}/`,
    requiredScopes: [ownerScope],
  });
  api.registerHttpRoute({
    path: route,
    match: "prefix",
    auth: "gateway",
    gatewayRuntimeScopeSurface: "trusted-operator",
    async handler(request, response) {
      const { status, headers, body } = (await isOwner(request))
        ? await relay(request, response).catch((error) => failure(503, "unavailable", messageOf(error), "Run `ganglion doctor`."))
        : failure(403, "denied", "the dashboard is for the owner", `Sign in to OpenClaw with ${ownerScope}.`);
      response.writeHead(status, headers).end(Buffer.from(body ?? "", "base64"));
      return true;
    },
  });

  /**
   * @param {Request} request
   * @param {import("node:http").ServerResponse} response
   */
  async function relay(request, response) {
    const left = new AbortController();
    response.on("close", () => left.abort());
    const config = liveConfig(api);
    const listed = Object.keys(config.agents?.entries ?? {});
    const agents = listed.length > 0 ? listed : ["main"];
    shared.dashboardToken ??= randomBytes(16).toString("hex");
    const params = {
      route,
      token: shared.dashboardToken,
      method: request.method,
      url: request.url,
      headers: Object.fromEntries(relayedHeaders.map((name) => [name, request.headers[name]])),
      body: (await bodyOf(request)).toString("base64"),
      agent: agents.includes("main") ? "main" : agents[0],
      workspaces: Object.fromEntries(agents.map((agent) => [agent, api.runtime.agent.resolveAgentWorkspaceDir(config, agent)])),
    };
    return /** @type {Answer} */ (await shared.host.request("dashboard", params, left.signal));
  }
}

/**
 * The tab's grant is given to owners only, but always carries operator.read alone. OpenClaw takes it on a GET with no bearer.
 * @param {Request} request
 */
async function isOwner({ method, headers }) {
  const { getPluginRuntimeGatewayRequestScope } = await import("openclaw/plugin-sdk/plugin-runtime");
  const scopes = getPluginRuntimeGatewayRequestScope()?.client?.connect.scopes ?? [];
  const hasTabGrant = method === "GET" && !headers.authorization && Boolean(headers.cookie) && scopes.join() === "operator.read";
  return scopes.includes(ownerScope) || hasTabGrant;
}

/** @param {Request} request */
async function bodyOf(request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxRelayedBytes) break;
  }
  request.resume();
  return Buffer.concat(chunks);
}

/**
 * @param {number} status
 * @param {string} code
 * @param {string} message
 * @param {string} hint
 * @returns {Answer}
 */
function failure(status, code, message, hint) {
  return {
    status,
    headers: { "Content-Type": ["application/json"] },
    body: Buffer.from(JSON.stringify({ error: { code, message, hint } })).toString("base64"),
  };
}
