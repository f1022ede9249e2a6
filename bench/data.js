// Reading the data sets, and reporting figures.
import fs from "node:fs";
import path from "node:path";

/**
 * @typedef {{id: string, text: string, time?: string, speaker?: string, session?: string}} Memory
 * @typedef {{query: string, gold: string[], category?: string}} Query
 * @typedef {{name: string, memories: Memory[], queries: Query[]}} Store
 */

export const scratch = process.env.GANGLION_BENCH ?? "";

/** @param {string} file */
export function readLines(file) {
  return fs
    .readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}

/**
 * Each pair of NAME.memories.jsonl and NAME.queries.jsonl in a folder is one store.
 * @param {string} folder
 * @returns {Store[]}
 */
export function readStores(folder) {
  const suffix = ".memories.jsonl";
  return fs
    .readdirSync(folder)
    .filter((file) => file.endsWith(suffix))
    .map((file) => {
      const name = file.slice(0, -suffix.length);
      return { name, memories: readLines(path.join(folder, file)), queries: readLines(path.join(folder, `${name}.queries.jsonl`)) };
    });
}

/** @param {number[]} values */
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * @param {number[]} values
 * @param {number} share
 */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** @param {number[]} times */
export const spread = (times) => `p50 ${percentile(times, 0.5).toFixed(2)} ms, p99 ${percentile(times, 0.99).toFixed(2)} ms`;

/**
 * The share of a query's gold memories that were found.
 * @param {Query} query
 * @param {string[]} found
 */
export const recallOf = ({ gold }, found) => gold.filter((id) => found.includes(id)).length / gold.length;

/**
 * @template T
 * @param {T[]} inputs
 * @param {(input: T) => unknown} work
 * @returns {Promise<number[]>} Milliseconds for each input, one after another.
 */
export async function timeEach(inputs, work) {
  const times = [];
  for (const input of inputs) {
    const started = performance.now();
    await work(input);
    times.push(performance.now() - started);
  }
  return times;
}
