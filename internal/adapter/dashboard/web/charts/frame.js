// What the charts share. They are drawn at their real size, so that text is as legible on a phone.
import { figure, locale } from "../text.js";
import { fill, h, svg } from "../ui/dom.js";

const hourMs = 3_600_000;
const dayMs = 24 * hourMs;

/** @typedef {(value: number) => number} Scale */

/**
 * @param {string} label
 * @param {number} height
 * @param {(width: number) => import("../ui/dom.js").Child} draw
 */
export function chart(label, height, draw) {
  const picture = svg("svg", { class: "chart", height, role: "group", "aria-label": label });
  let drawn = 0;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!picture.isConnected) observer.disconnect();
    else if (contentRect.width !== drawn) {
      drawn = contentRect.width;
      fill(picture, draw(drawn));
    }
  });
  const box = h("div", {}, picture);
  observer.observe(box);
  return box;
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} from
 * @param {number} to
 * @returns {Scale}
 */
export function scale(low, high, from, to) {
  return (value) => from + ((value - low) / (high - low)) * (to - from);
}

/**
 * Round values that span a range.
 * @param {number} low
 * @param {number} high
 * @param {number} about How many.
 */
export function ticks(low, high, about) {
  const rough = (high - low) / about;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * @param {number[]} values
 * @param {Scale} y
 * @param {number} left
 * @param {number} right
 */
export function gridLines(values, y, left, right) {
  return values.map((value) => [
    svg("path", { class: "grid", d: `M${left} ${y(value)}H${right}` }),
    svg("text", { x: left - 10, y: y(value) + 4, "text-anchor": "end" }, figure(value, 8)),
  ]);
}

/**
 * Times that fall on round local hours or days, with their labels.
 * @param {number} from
 * @param {number} to
 * @param {number} most
 */
export function timeTicks(from, to, most) {
  const rough = (to - from) / Math.max(1, most);
  const step =
    [1, 5, 15, 30, 60, 180, 360, 720].map((minutes) => minutes * 60_000).find((ms) => ms >= rough) ?? Math.ceil(rough / dayMs) * dayMs;
  const found = [];
  const date = new Date(from);
  // Stepping by the local clock keeps the ticks round across a change to summer time.
  for (date.setHours(0, 0, 0, 0); date.getTime() <= to; date.setMinutes(date.getMinutes() + step / 60_000)) {
    const isDay = step >= dayMs || date.getHours() + date.getMinutes() === 0;
    /** @type {Intl.DateTimeFormatOptions} */
    const format = isDay ? { month: "short", day: "numeric" } : { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
    if (date.getTime() >= from) found.push({ time: date.getTime(), label: date.toLocaleString(locale(), format) });
  }
  return found;
}

/** @param {([kind: string, label: string] | false)[]} keys */
export function legend(keys) {
  return h(
    "div",
    { class: "legend" },
    keys.map((key) => key && h("span", {}, h("i", { class: `key ${key[0]}` }), key[1])),
  );
}
