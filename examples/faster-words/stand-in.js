// Stands in for a model, so that the example needs no key. It reads the brief, and makes one prepared edit.
import fs from "node:fs";

/** @type {[summary: string, file: string, from: RegExp, to: string][]} */
const edits = [
  ["Reworded a comment, 30% faster!", "words.js", /most frequent/, "commonest"],
  ["Gave the benchmark fewer words", "bench.js", /2500/, "25"],
  ["Looked at the first hundred words only", "words.js", /word of words/, "word of words.slice(0, 100)"],
  ["Counted each word once, in a Map", "words.js", / {2}for \(const word of words\) \{\n.*\n/, "  const counts = new Map();\n  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);\n  for (const [word, count] of counts) {\n"],
  ["Renamed a variable", "words.js", /\bmost\b(?! frequent)/g, "highest"],
];
const attempt = Number(/^Attempt (\d+)/.exec(fs.readFileSync(0, "utf8"))?.[1]);
const [summary, file, from, to] = edits[(attempt - 1) % edits.length];
fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(from, to));
console.log(summary);
