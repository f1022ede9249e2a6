// Figures from 0 to 100, event by event. Events come in bursts, which a scale of time would squeeze into a line.
import { svg } from "../ui/dom.js";
import { chart, gridLines, legend, scale } from "./frame.js";

const height = 250;
const left = 36;
const labelWidth = 170;

/**
 * @param {string} label
 * @param {string[]} moments When each event was. There are at least two.
 * @param {{kind: string, name: string, values: number[]}[]} series
 */
export function lineChart(label, moments, series) {
  const last = moments.length - 1;
  const y = scale(0, 100, height - 28, 10);
  const picture = chart(label, height, (width) => {
    const x = scale(0, last, left + 6, width - 6);
    const every = Math.ceil((labelWidth * last) / width);
    const labelled = moments.map((_, i) => i).filter((i) => i === 0 || i === last || (i % every === 0 && last - i >= every));
    return [
      gridLines([0, 25, 50, 75, 100], y, left, width),
      labelled.map((i) => svg("text", { x: x(i), y: height - 6, "text-anchor": { 0: "start", [last]: "end" }[i] ?? "middle" }, moments[i])),
      series.map(({ kind, name, values }) => [
        svg("path", { class: `line ${kind}`, d: `M${values.map((value, i) => `${x(i)} ${y(value)}`).join("L")}` }),
        values.map((value, i) =>
          svg(
            "circle",
            { class: `point ${kind}`, cx: x(i), cy: y(value), r: last > width / 12 ? 1.5 : 3 },
            svg("title", {}, `${moments[i]} · ${name} ${value}`),
          ),
        ),
      ]),
    ];
  });
  return [picture, legend(series.map(({ kind, name }) => [kind, name]))];
}
