// JSON-RPC 2.0 in both directions, one object a line. internal/adapter/openclaw/bridge is the other end.
import { createInterface } from "node:readline";

/**
 * @typedef {(method: string, params: unknown, signal: AbortSignal) => Promise<unknown>} Server
 * @typedef {object} Message
 * @property {number} [id]
 * @property {string} [method]
 * @property {{id?: number}} [params]
 * @property {unknown} [result]
 * @property {{message: string, data?: {hint?: string}}} [error]
 */

export class Peer {
  #lastId = 0;
  /** @type {Map<number, PromiseWithResolvers<unknown>>} */
  #asked = new Map();
  /** @type {Map<number | undefined, AbortController>} */
  #serving = new Map();
  /** @type {Error | undefined} */
  #closed;
  #output;
  #serve;

  /**
   * @param {NodeJS.ReadableStream} input
   * @param {NodeJS.WritableStream} output
   * @param {Server} serve
   */
  constructor(input, output, serve) {
    this.#output = output;
    this.#serve = serve;
    output.on("error", (error) => this.close(error));
    createInterface({ input }).on("line", (line) => {
      try {
        this.#receive(JSON.parse(line));
      } catch (cause) {
        this.close(new Error("the host sent a line that is not JSON", { cause }));
      }
    });
  }

  /**
   * @param {string} method
   * @param {unknown} params
   * @param {AbortSignal} [signal] Also cancels the work at the other end.
   */
  async request(method, params, signal) {
    if (this.#closed) throw this.#closed;
    signal?.throwIfAborted();
    this.#lastId++;
    const id = this.#lastId;
    const answer = Promise.withResolvers();
    const cancel = () => {
      this.#send({ method: "cancel", params: { id } });
      answer.reject(signal?.reason);
    };
    this.#asked.set(id, answer);
    signal?.addEventListener("abort", cancel);
    this.#send({ id, method, params });
    try {
      return await answer.promise;
    } finally {
      this.#asked.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** @param {Error} reason */
  close(reason) {
    this.#closed ??= reason;
    for (const answer of this.#asked.values()) answer.reject(reason);
    for (const work of this.#serving.values()) work.abort(reason);
  }

  /** @param {object} message */
  #send(message) {
    if (!this.#closed) this.#output.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /** @param {Message} message */
  #receive({ id, method, params, result, error }) {
    if (method === "cancel") this.#serving.get(params?.id)?.abort();
    else if (method) void this.#answer(id, method, params);
    else if (error) this.#asked.get(id ?? 0)?.reject(new Error([error.message, error.data?.hint].filter(Boolean).join("\n")));
    else this.#asked.get(id ?? 0)?.resolve(result);
  }

  /**
   * @param {number | undefined} id
   * @param {string} method
   * @param {unknown} params
   */
  async #answer(id, method, params) {
    const work = new AbortController();
    this.#serving.set(id, work);
    try {
      this.#send({ id, result: await this.#serve(method, params, work.signal) });
    } catch (error) {
      this.#send({ id, error: { code: 1, message: messageOf(error) } });
    } finally {
      this.#serving.delete(id);
    }
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
