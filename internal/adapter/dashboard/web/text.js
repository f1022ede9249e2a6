// Words, numbers and times in the chosen language.
import { chosen } from "./settings.js";

/**
 * @param {string} english
 * @param {string} chinese
 */
export function t(english, chinese) {
  return chosen.language === "zh" ? chinese : english;
}

export function locale() {
  return t(navigator.language.startsWith("en") ? navigator.language : "en", "zh-CN");
}

/** @param {number} value */
export function count(value) {
  return value.toLocaleString(locale());
}

/**
 * An English count with its noun.
 * @param {number} value
 * @param {string} one
 */
export function some(value, one, many = `${one}s`) {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/**
 * A metric with the digits that matter, and all of a whole number's.
 * @param {number | null | undefined} value
 */
export function figure(value, digits = 5) {
  if (typeof value !== "number") return "–";
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-5)) return value.toExponential(2);
  return value.toLocaleString(
    locale(),
    Number.isInteger(value) || size >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits },
  );
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ${t("ms", "毫秒")}`;
  if (ms < 90_000) return `${figure(ms / 1000, 2)} ${t("s", "秒")}`;
  if (ms < 5_400_000) return `${Math.round(ms / 60_000)} ${t("min", "分钟")}`;
  return `${figure(ms / 3_600_000, 2)} ${t("h", "小时")}`;
}

/**
 * A date and time, with the year only when it is another.
 * @param {string | number} time
 * @param {string} [timeZone] By default the browser's.
 */
export function when(time, timeZone) {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleString(locale(), { year, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone });
}

/**
 * The zone that a time was given in, which is the agent's, and need not be the browser's.
 * @param {string} time
 */
export function zoneOf(time) {
  const [, sign, hours, minutes] = /([+-])0?(\d+):(\d\d)$/.exec(time) ?? [];
  return sign ? `UTC${sign}${hours}${minutes === "00" ? "" : `:${minutes}`}` : "UTC";
}

/**
 * A time by the clock that it was given in, so that it agrees with its schedule.
 * @param {string} time
 */
export function whenThere(time) {
  return `${when(`${time.slice(0, 19)}Z`, "UTC")} ${zoneOf(time)}`;
}

/** @param {string} time */
export function isOverdue(time) {
  const graceMs = 5 * 60_000; // A tick comes each minute, and may wait for other work.
  return Date.now() - Date.parse(time) > graceMs;
}

/** @param {string} day As 2027-01-20. */
export function dayName(day) {
  return new Date(day).toLocaleDateString(locale(), { weekday: "long", month: "long", day: "numeric", timeZone: "UTC" });
}

/**
 * A tag as it is shown. One such as date:2026-05-02 gives a day that the text names.
 * @param {string} tag
 */
export function tagName(tag) {
  return tag.startsWith("date:") ? t("for ", "日期 ") + tag.slice("date:".length) : `#${tag}`;
}

/**
 * Cuts text to a width, in which a Chinese character counts twice.
 * @param {string} text
 * @param {number} most
 */
export function clip(text, most) {
  let kept = "";
  for (const character of text.replace(/\s+/g, " ")) {
    if (widthOf(kept + character) > most) return `${kept.trimEnd()}…`;
    kept += character;
  }
  return kept;
}

/** @param {string} text */
export function widthOf(text) {
  return [...text].reduce((sum, character) => sum + (character > "\u2e7f" ? 2 : 1), 0);
}
