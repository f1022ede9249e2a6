// A loop's readings, and the best so far in a band of one standard deviation each way.
import { figure, t } from "../text.js";
import { svg } from "../ui/dom.js";
import { chart, gridLines, legend, scale, ticks } from "./frame.js";

/**
 * @param {import("../types.js").Run} run
 * @param {number} height
 * @param {(iteration: number) => void} pick
 */
export function metricChart({ baseline, history, metric = "", noise = 0 }, height, pick) {
  if (baseline === null) return undefined;
  const values = [baseline, ...history.flatMap((attempt) => attempt.metric ?? [])];
  const least = Math.min(...values);
  const most = Math.max(...values);
  const margin = noise || (least === most ? Math.max(1, Math.abs(least) / 10) : 0);
  const levels = ticks(least >= 0 ? Math.max(0, least - margin) : least - margin, most + margin, 5);
  const unread = history.some((attempt) => attempt.metric === null);
  const top = 10;
  const lane = height - 34;
  const bottom = unread ? lane - 22 : lane + 6;
  const y = scale(levels[0], levels[levels.length - 1], bottom, top);
  const left = 18 + 7.5 * Math.max(...levels.map((level) => figure(level, 8).length));
  const steps = [
    { iteration: 0, metric: baseline },
    ...history.flatMap((one) => (one.result === "keep" && one.metric !== null ? { iteration: one.iteration, metric: one.metric } : [])),
  ];

  const picture = chart(t(`${metric} by attempt`, `各次尝试的 ${metric}`), height, (width) => {
    const last = Math.max(history.length, 1);
    const x = scale(0, last, left + 8, width - 20);
    const radius = history.length > width / 10 ? 2.5 : 4.5;
    const bands = steps.map((step, i) => {
      const start = x(step.iteration);
      const end = steps[i + 1] ? x(steps[i + 1].iteration) : width;
      return `M${start} ${y(step.metric + noise)}H${end}V${Math.min(bottom, y(step.metric - noise))}H${start}z`;
    });
    return [
      gridLines(levels, y, left, width),
      ticks(0, last, Math.min(last, width / 60))
        .filter((n) => n <= last)
        .map((n) => svg("text", { x: x(n), y: height - 6, "text-anchor": "middle" }, n)),
      noise > 0 && svg("path", { class: "band", d: bands.join("") }),
      svg("path", {
        class: "line best",
        d: `M${x(0)} ${y(baseline)}${steps.map((step) => `H${x(step.iteration)}V${y(step.metric)}`).join("")}H${width}`,
      }),
      svg(
        "circle",
        { class: "dot baseline", cx: x(0), cy: y(baseline), r: radius },
        svg("title", {}, `${t("Baseline", "基线")} ${figure(baseline)}`),
      ),
      history.map(({ iteration, result, metric: value }) => {
        const cx = x(iteration);
        const cy = value === null ? lane : y(value);
        const mark = ["keep", "discard"].includes(result)
          ? svg("circle", { class: `dot ${result}`, cx, cy, r: radius })
          : svg("path", { class: "cross", d: `M${cx - 3.5} ${cy - 3.5}l7 7m0-7l-7 7` });
        return svg(
          "g",
          { class: "pick", click: () => pick(iteration) },
          svg("title", {}, `#${iteration}  ${figure(value)}`),
          svg("circle", { class: "target", cx, cy, r: 11 }),
          mark,
        );
      }),
    ];
  });
  return [
    picture,
    legend([
      ["keep", t("Kept", "保留")],
      ["discard", t("Discarded", "丢弃")],
      ["failed", t("Crashed or rejected", "出错或被拒")],
      ["best", t("Best so far", "当前最佳")],
      noise > 0 && ["band", `${t("Noise", "噪声")} ±${figure(noise, 2)}`],
    ]),
  ];
}
