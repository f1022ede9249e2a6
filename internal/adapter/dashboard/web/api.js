// Calls to Ganglion's operations.
import { currentAgent } from "./route.js";
import { chosen, inGateway, sandboxed } from "./settings.js";
import { t } from "./text.js";
import { askForGatewayToken } from "./ui/unlock.js";

/** @typedef {import("./types.js").Results} Results */

const address = new URL("api", import.meta.url);
/** The Gateway's token, once a change has needed it. It is never stored. */
let bearer = "";

/** Has a "change" event after each change that this page makes. */
export const changes = new EventTarget();

export class Failure extends Error {
  /** @param {{code: string, message: string, hint: string}} report */
  constructor({ code, message, hint }) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/**
 * @template {keyof Results} Op
 * @param {Op} op
 * @param {object} [input]
 * @returns {Promise<Results[Op]>}
 */
export function read(op, input = {}) {
  // The grant that OpenClaw gives a browser is good for GET alone.
  return send({ op, input }, !inGateway || bearer !== "");
}

/**
 * Reads what may tell of a secret, and so must not be asked for by GET. With shown, a P0 memory comes with its words.
 * @template {keyof Results} Op
 * @param {Op} op
 * @param {object} input
 * @returns {Promise<Results[Op]>}
 */
export function reveal(op, input, shown = true) {
  return send({ op, input, reveal: shown }, true);
}

/**
 * Makes a change.
 * @template {keyof Results} Op
 * @param {Op} op
 * @param {object} input
 * @returns {Promise<Results[Op]>}
 */
export async function act(op, input) {
  try {
    return await send({ op, input }, true);
  } finally {
    // A refusal too may mean that the page is stale. The wait lets the caller close its panel first.
    setTimeout(() => changes.dispatchEvent(new Event("change")));
  }
}

/**
 * @param {object} call
 * @param {boolean} post
 */
async function send(call, post) {
  const agent = currentAgent();
  const body = JSON.stringify({ ...call, agent, language: chosen.language });
  let response = await request(body, post);
  let answer = await response.json().catch(() => ({}));
  // Our own refusals have a code, and the Gateway's have none.
  while (inGateway && !sandboxed && response.status === 401 && !answer.error?.code) {
    bearer = await askForGatewayToken(bearer !== "");
    if (!bearer) throw new Failure({ code: "denied", message: t("This needs the Gateway's token", "这需要 Gateway 的令牌"), hint: "" });
    response = await request(body, true);
    answer = await response.json().catch(() => ({}));
  }
  // Whatever was to follow, another call or something shown, would now be under the wrong agent.
  if (agent !== currentAgent()) throw new Failure({ code: "abandoned", message: "", hint: "" });
  if (!response.ok) throw new Failure({ code: "failed", message: `HTTP ${response.status}`, hint: "", ...answer.error });
  return answer;
}

/**
 * @param {string} body
 * @param {boolean} post
 */
async function request(body, post) {
  try {
    if (!post) return await fetch(`${address}?${new URLSearchParams({ call: body })}`, { credentials: "include" });
    const headers = { "Content-Type": "application/json", ...(bearer && { Authorization: `Bearer ${bearer}` }) };
    return await fetch(address, { method: "POST", headers, body });
  } catch {
    const hint = inGateway
      ? t("Check that the Gateway is running, and reload.", "请确认 Gateway 正在运行，然后重新加载。")
      : t("Run `ganglion dashboard` again, and open the new address.", "请重新运行 `ganglion dashboard`，并打开新的地址。");
    throw new Failure({ code: "unavailable", message: t("Ganglion does not answer", "Ganglion 没有响应"), hint });
  }
}
