// One Go host process: started on first use, and again if it dies or freezes.
import { AsyncResource } from "node:async_hooks";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { findBinary } from "./binary.js";
import { withoutMarks } from "./marks.js";
import { messageOf, Peer } from "./rpc.js";

const pingAfterMs = 2_000;
const pingTimeoutMs = 3_000;
const stopTimeoutMs = 4_000;
const crashBudget = 5;
const crashWindowMs = 10 * 60_000;

/**
 * @typedef {object} HostOptions
 * @property {string} root The plugin's folder.
 * @property {string} stateDir
 * @property {object} start The params of the bridge's "start".
 * @property {import("./rpc.js").Server} serve
 * @property {import("./types.js").Logger} logger
 * @typedef {{child: import("node:child_process").ChildProcess, peer: Peer}} Running
 */

export class Host {
  /** Why there is no binary to run, once that is certain. @type {string | undefined} */
  failure;
  /** Whether this is the Gateway, where work can go on after the call that starts it. */
  resident = false;
  #options;
  /** @type {Promise<string> | undefined} */
  #binary;
  /** @type {Promise<void> | undefined} */
  #building;
  /** @type {Promise<Running> | undefined} */
  #running;
  /** @type {number[]} */
  #crashes = [];

  /** @param {HostOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** Finds or builds the binary, so that the first turn need not. */
  async prepare() {
    await this.#findBinary();
    await this.#building;
    if (this.failure) throw new Error(this.failure);
  }

  /**
   * @param {"call" | "tool" | "approval" | "dashboard"} method
   * @param {object} params
   * @param {AbortSignal} [signal]
   */
  async request(method, params, signal) {
    const file = await this.#findBinary();
    if (this.failure) throw new Error(this.failure);
    if (this.#building) throw new Error("Ganglion is still building itself, which takes a minute or two");
    this.#running ??= outsideAnyScope(() => this.#start(file));
    return watched(await this.#running, method, params, signal);
  }

  /** Ends the process and its plugins. A later request starts another. */
  async stop() {
    const stopping = this.#running;
    this.#running = undefined;
    const child = (await stopping?.catch(() => undefined))?.child;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    const force = setTimeout(() => child.kill("SIGKILL"), stopTimeoutMs);
    child.stdin?.end();
    await once(child, "exit");
    clearTimeout(force);
  }

  #findBinary() {
    const { root, stateDir, logger } = this.#options;
    /** @param {unknown} error */
    const fail = (error) => {
      this.failure = messageOf(error);
      logger.error(`ganglion: ${this.failure}`);
      return "";
    };
    this.#binary ??= findBinary(root, stateDir).then(({ file, build }) => {
      if (build) {
        logger.info("ganglion: building from source; turns go on without it meanwhile");
        this.#building = build()
          .then(() => logger.info(`ganglion: built ${file}`), fail)
          .then(() => {
            this.#building = undefined;
          });
      }
      return file;
    }, fail);
    return this.#binary;
  }

  /** @param {string} file */
  #start(file) {
    const { stateDir, start, serve, logger } = this.#options;
    this.#crashes = this.#crashes.filter((at) => Date.now() - at < crashWindowMs);
    if (this.#crashes.length >= crashBudget) throw new Error(`the host crashed ${crashBudget} times, and rests for up to ten minutes`);
    const env = { ...withoutMarks(process.env), OPENCLAW_STATE_DIR: stateDir, GANGLION_OPENCLAW_MAIN: process.argv[1] };
    const child = spawn(file, ["bridge"], { env, windowsHide: true });
    // An idle host must not keep `openclaw agent --local` from ending. It ends when its input does.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) /** @type {{unref(): void}} */ (handle).unref();
    createInterface({ input: child.stderr }).on("line", (line) => {
      const level = /^level=(DEBUG|INFO) /.test(line) ? "info" : "warn";
      logger[level](`ganglion: ${line}`);
    });
    const running = { child, peer: new Peer(child.stdout, child.stdin, serve) };
    const started = watched(running, "start", { ...start, resident: this.resident }).then(() => running);
    /** @param {string} how */
    const ended = (how) => {
      running.peer.close(new Error(`the host ended (${how})`));
      if (this.#running !== started) return;
      this.#running = undefined;
      this.#crashes.push(Date.now());
    };
    child.on("error", (error) => ended(error.message));
    child.on("exit", (code, signal) => ended(String(signal ?? code)));
    started.catch(() => child.kill("SIGKILL"));
    return started;
  }
}

/**
 * The host outlives the hook or the reload that starts it, and OpenClaw refuses model calls that
 * inherit an ended scope. A snapshot from the service's start will not do: after a config reload
 * that scope has ended too. Node has no call for an empty context, so this drops the captured one.
 * @template T
 * @param {() => T} work
 */
function outsideAnyScope(work) {
  const resource = new AsyncResource("ganglion");
  for (const key of Object.getOwnPropertySymbols(resource)) {
    if (key.description === "context_frame") Reflect.deleteProperty(resource, key);
  }
  return resource.runInAsyncScope(work);
}

/**
 * Makes a request, and kills a host that stops answering pings meanwhile. The timer also keeps Node alive.
 * @param {Running} running
 * @param {string} method
 * @param {object} params
 * @param {AbortSignal} [signal]
 */
async function watched({ child, peer }, method, params, signal) {
  const watchdog = setInterval(() => {
    let answered = false;
    const note = () => {
      answered = true;
    };
    const killIfSilent = () => {
      if (!answered) child.kill("SIGKILL");
    };
    peer.request("ping", {}).then(note, note);
    // setImmediate lets an answer in first, if it was Node that stood still.
    setTimeout(() => setImmediate(killIfSilent), pingTimeoutMs).unref();
  }, pingAfterMs);
  try {
    return await peer.request(method, params, signal);
  } finally {
    clearInterval(watchdog);
  }
}
