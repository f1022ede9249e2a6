// One lane for each job, and a mark for each of its runs.
import { clip, t, when } from "../text.js";
import { svg } from "../ui/dom.js";
import { chart, scale, timeTicks } from "./frame.js";

const laneHeight = 30;

/**
 * @param {import("../types.js").Ran[]} runs Oldest first.
 * @param {import("../ui/parts.js").Labels} outcomes
 * @param {(ran: import("../types.js").Ran) => void} pick
 */
export function timeline(runs, outcomes, pick) {
  const jobs = [...new Set(runs.map(({ job }) => job))].sort();
  const times = runs.map(({ time }) => Date.parse(time));
  const to = Math.max(Date.now(), ...times);
  const from = Math.min(to - 3_600_000, ...times);
  const height = jobs.length * laneHeight + 26;
  return chart(t("Runs over time", "各次运行的时间"), height, (width) => {
    const left = width < 500 ? 88 : 130;
    const x = scale(from, to, left + 10, width - 22);
    const y = (/** @type {string} */ job) => (jobs.indexOf(job) + 0.5) * laneHeight;
    const marks = runs.map((ran, i) => {
      const [label, tone] = outcomes[ran.status] ?? [ran.status, ""];
      const mark = svg(
        "rect",
        { class: `mark pick ${tone}`, x: x(times[i]) - 3, y: y(ran.job) - 8, width: 6, height: 16, rx: 2, click: () => pick(ran) },
        svg("title", {}, `${ran.job} · ${when(ran.time)} · ${label}`),
      );
      return { mark, order: Number(tone === "bad") };
    });
    return [
      timeTicks(from, to, (width - left) / 80).map(({ time, label }) => [
        svg("path", { class: "grid", d: `M${x(time)} 0V${height - 24}` }),
        svg("text", { x: x(time), y: height - 6, "text-anchor": "middle" }, label),
      ]),
      jobs.map((job) => [
        svg("text", { class: "label", x: 0, y: y(job) + 4 }, svg("title", {}, job), clip(job, left / 7.5)),
        svg("path", { class: "grid", d: `M${left} ${y(job)}H${width}` }),
      ]),
      // Where runs crowd, a failure stays on top.
      marks.sort((a, b) => a.order - b.order).map(({ mark }) => mark),
    ];
  });
}
