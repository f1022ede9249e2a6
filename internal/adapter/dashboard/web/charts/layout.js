// Places a graph's labelled nodes. It uses no chance, so one graph always looks the same.

/** @typedef {{x: number, y: number, width: number}} Box A node's middle, and its label's width. */

const rounds = 260;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));
const boxHeight = 40;

/**
 * Moves the boxes: links pull, all push, and labels give way to each other.
 * @param {Box[]} boxes
 * @param {[Box, Box][]} links
 * @param {number} width
 * @param {number} height
 */
export function arrange(boxes, links, width, height) {
  const spacing = 0.5 * Math.sqrt((width * height) / boxes.length);
  boxes.forEach((box, i) => {
    const reach = 0.45 * Math.sqrt((i + 0.5) / boxes.length);
    box.x = width * (0.5 + reach * Math.cos(i * goldenAngle));
    box.y = height * (0.5 + reach * Math.sin(i * goldenAngle));
  });
  for (let round = 0; round < rounds; round++) {
    const heat = Math.max(0, 1 - round / (0.8 * rounds));
    for (const [a, b] of links) separate(a, b, (distance) => -0.25 * heat * (distance - spacing));
    boxes.forEach((a, i) => {
      for (const b of boxes.slice(i + 1)) {
        separate(a, b, (distance) => heat * Math.min(20, (8 * spacing ** 2) / distance ** 2));
        if (heat < 0.5) uncover(a, b);
      }
      a.x = clamp(a.x + 0.006 * heat * (width / 2 - a.x), a.width / 2, width - a.width / 2);
      a.y = clamp(a.y + 0.012 * heat * (height / 2 - a.y), boxHeight / 2, height - boxHeight);
    });
  }
}

/**
 * @param {Box} a
 * @param {Box} b
 * @param {(distance: number) => number} by How far each moves from the other.
 */
function separate(a, b, by) {
  const dx = b.x - a.x || 0.1;
  const dy = b.y - a.y;
  const distance = Math.hypot(dx, dy);
  move(a, b, (dx / distance) * by(distance), (dy / distance) * by(distance));
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function uncover(a, b) {
  const across = (a.width + b.width) / 2 + 8 - Math.abs(b.x - a.x);
  const down = boxHeight - Math.abs(b.y - a.y);
  if (across <= 0 || down <= 0) return;
  if (across < down) move(a, b, (Math.sign(b.x - a.x) * across) / 2, 0);
  else move(a, b, 0, ((Math.sign(b.y - a.y) || 1) * down) / 2);
}

/**
 * @param {Box} a
 * @param {Box} b
 * @param {number} dx
 * @param {number} dy
 */
function move(a, b, dx, dy) {
  a.x -= dx;
  a.y -= dy;
  b.x += dx;
  b.y += dy;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
