// Follows the commands that OpenClaw has moved to the background, which it does with any that takes over ten seconds.

/**
 * @typedef {import("./types.js").Caller} Caller
 * @typedef {{command: string, dir?: string, caller: Caller, session: string, since: number, heard?: boolean}} Running
 * @typedef {{command: string, dir?: string, exit_code: number, output: string, fragment: true}} Ended
 */

/** An event waits in its queue only until the wake that it causes has begun. */
const lookEveryMs = 25;
const longestMs = 2 * 60 * 60_000;
const mostFollowed = 100;
/** All that OpenClaw says of a command that nobody polled. The output is 180 characters from near its end, on one line. */
const exitEvent = /^Exec (?:completed|failed) \((.{1,8}), code (\d+)\)(?: :: (.*))?/;

export class Background {
  /** @type {Map<string, Running>} By OpenClaw's id for the process. */
  #running = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {string} id
   * @param {Running} running
   * @param {() => void} look Is called often, until every command's end has been heard of.
   */
  follow(id, running, look) {
    this.#running.set(id, running);
    for (const [old, { since }] of this.#running) {
      if (this.#running.size > mostFollowed || Date.now() - since > longestMs) this.#running.delete(old);
    }
    clearInterval(this.#timer);
    this.#timer = setInterval(() => {
      look();
      const awaited = [...this.#running.values()].some(({ heard, since }) => !heard && Date.now() - since < longestMs);
      if (!awaited) clearInterval(this.#timer);
    }, lookEveryMs).unref();
  }

  /**
   * Gives a command that a poll has found ended, once.
   * @param {string} id
   */
  take(id) {
    const running = this.#running.get(id);
    this.#running.delete(id);
    return running;
  }

  /**
   * Gives the commands whose ends wait in their sessions' queues. A later poll may still bring all of their output.
   * @param {(session: string) => string[]} eventsOf
   * @returns {{caller: Caller, ended: Ended}[]}
   */
  unpolled(eventsOf) {
    return [...this.#running].flatMap(([id, running]) => {
      const { command, dir, caller, session, heard } = running;
      const match = heard ? undefined : eventsOf(session).map((event) => exitEvent.exec(event)).find((found) => found?.[1] === id.slice(0, 8));
      if (!match) return [];
      running.heard = true;
      return [{ caller, ended: { command, dir, exit_code: Number(match[2]), output: match[3] ?? "", fragment: true } }];
    });
  }
}
