import { svg } from "./dom.js";

const ring = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const paths = {
  overview: "M4 4h6v8H4zM14 4h6v4h-6zM14 12h6v8h-6zM4 16h6v4H4z",
  memory: "M6 4h12v17l-6-4-6 4z",
  profile: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 21a7.5 6.5 0 0 1 15 0",
  agenda: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  bell: "M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20.5h4",
  loops: "M4 12a8 8 0 0 1 14-5.3L20 9M20 4v5h-5M20 12a8 8 0 0 1-14 5.3L4 15M4 20v-5h5",
  heartbeat: "M3 12h4l3-7 4 14 3-7h4",
  notes: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3",
  tasks: "M3 6l2 2 3-4M3 16l2 2 3-4M12 7h9M12 17h9",
  mood: `${ring}M8.5 14.5a4.5 4.5 0 0 0 7 0M9 9.5v.5M15 9.5v.5`,
  health: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM9 12l2 2 4-4",
  done: `${ring}M8 12.5l3 3 5-6`,
  open: ring,
  trouble: `${ring}M12 7.5V13M12 16v.5`,
  off: `${ring}M8 12h8`,
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  close: "M6 6l12 12M18 6L6 18",
  fold: "M9 6l6 6-6 6",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name, tone = "") {
  return svg("svg", { class: `icon ${tone}`, viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: paths[name] }));
}
