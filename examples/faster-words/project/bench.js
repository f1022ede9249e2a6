import assert from "node:assert/strict";
import { commonest } from "./words.js";

assert.equal(commonest(["b", "a", "a", "b", "c"]), "b");
const words = Array.from({ length: 2500 }, (_, i) => `w${(i * i) % 977}`).concat(Array(20).fill("winner"));
const started = performance.now();
const found = commonest(words);
const elapsed = performance.now() - started;
assert.equal(found, "winner");
console.log(`METRIC search_ms=${elapsed}`);
