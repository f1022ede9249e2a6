// Linked memories. What several share is drawn once, as a hub, so that five memories make five lines and not ten.
import { clip, t, tagName, widthOf } from "../text.js";
import { svg } from "../ui/dom.js";
import { chart, legend } from "./frame.js";
import { arrange } from "./layout.js";

/** @typedef {import("../types.js").Memory} Memory */
/** @typedef {import("./layout.js").Box & {label: string, memory?: Memory, near: Set<Spot>}} Spot */

const characterWidth = 6.6;

/**
 * @param {import("../types.js").Network} network
 * @param {string} focus A memory to mark.
 * @param {(memory: Memory) => void} pick
 */
export function graph(network, focus, pick) {
  const narrow = innerWidth < 700;
  const { spots, links } = connect(network, narrow ? 18 : 28);
  const height = Math.max(380, Math.min(760, spots.length * (narrow ? 30 : 17)));
  const picture = chart(t("Linked memories", "相互关联的记忆"), height, (width) => {
    arrange(spots, links, width, height);
    const lines = links.map(([a, b]) =>
      svg("path", { class: `edge ${a.memory && b.memory ? "replaces" : ""}`, d: `M${a.x} ${a.y}L${b.x} ${b.y}` }),
    );
    const nodes = spots.map((spot) => (spot.memory ? memoryNode(spot, spot.memory, focus, pick) : hub(spot)));
    /** @param {Spot} [spot] */
    const light = (spot) => {
      nodes.forEach((node, i) => node.classList.toggle("dim", spot !== undefined && spot !== spots[i] && !spot.near.has(spots[i])));
      lines.forEach((line, i) => line.classList.toggle("dim", spot !== undefined && !links[i].includes(spot)));
    };
    nodes.forEach((node, i) => {
      for (const event of ["pointerenter", "focus"]) node.addEventListener(event, () => light(spots[i]));
      for (const event of ["pointerleave", "blur"]) node.addEventListener(event, () => light());
    });
    return [lines, nodes];
  });
  return [
    picture,
    legend([
      ["keep", t("Memory", "记忆")],
      ["hub", t("Shared person, thing or tag", "共同的人、事物或标签")],
      ["replaces", t("Replaced", "取代关系")],
    ]),
  ];
}

/**
 * @param {import("../types.js").Network} network
 * @param {number} labelLength
 */
function connect({ nodes, edges }, labelLength) {
  /** @type {Map<string, Spot>} */
  const spots = new Map();
  /** @type {[Spot, Spot][]} */
  const links = [];
  /**
   * @param {string} key
   * @param {string} text
   * @param {Memory} [memory]
   */
  const spotFor = (key, text, memory) => {
    const label = clip(text, labelLength);
    const spot = spots.get(key) ?? { x: 0, y: 0, width: widthOf(label) * characterWidth + 18, label, memory, near: new Set() };
    spots.set(key, spot);
    return spot;
  };
  /** @type {(a: Spot, b: Spot) => void} */
  const link = (a, b) => {
    if (!a.near.has(b)) links.push([a, b]);
    a.near.add(b);
    b.near.add(a);
  };
  for (const { from, to, kind, via } of edges) {
    const ends = nodes
      .filter(({ id }) => id === from || id === to)
      .map((memory) => spotFor(`memory ${memory.id}`, memory.text, memory));
    if (via) for (const end of ends) link(end, spotFor(`${kind} ${via}`, kind === "tag" ? tagName(via) : via));
    else if (ends.length === 2) link(ends[0], ends[1]);
  }
  return { spots: [...spots.values()], links };
}

/** @param {Spot} spot */
function hub({ x, y, width, label }) {
  return svg(
    "g",
    { class: "hub" },
    svg("rect", { x: x - width / 2, y: y - 11, width, height: 22, rx: 11 }),
    svg("text", { x, y: y + 4, "text-anchor": "middle" }, label),
  );
}

/**
 * @param {Spot} spot
 * @param {Memory} memory
 * @param {string} focus
 * @param {(memory: Memory) => void} pick
 */
function memoryNode({ x, y, label }, memory, focus, pick) {
  /** @param {Event} event */
  const keydown = (event) => {
    if (!(event instanceof KeyboardEvent) || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    pick(memory);
  };
  return svg(
    "g",
    { class: `node pick ${memory.id === focus ? "focus" : ""}`, role: "button", tabindex: 0, click: () => pick(memory), keydown },
    svg("title", {}, memory.by && `${memory.by_name ?? memory.by}: `, clip(memory.text, 300)),
    svg("circle", { class: "target", cx: x, cy: y, r: 13 }),
    svg("circle", { class: `dot ${memory.status === "superseded" ? "discard" : "keep"}`, cx: x, cy: y, r: 5.5 }),
    svg("text", { x, y: y + 21, "text-anchor": "middle" }, label),
  );
}
