/**
 * The most frequent word, and of two such the one that comes first.
 * @param {string[]} words
 */
export function commonest(words) {
  let best = "";
  let most = 0;
  for (const word of words) {
    const count = words.filter((other) => other === word).length;
    if (count > most) [best, most] = [word, count];
  }
  return best;
}
