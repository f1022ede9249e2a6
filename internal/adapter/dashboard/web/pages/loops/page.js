// The runs, and one of them in full.
import { read } from "../../api.js";
import { keepInAddress } from "../../route.js";
import { clip, t, when } from "../../text.js";
import { h } from "../../ui/dom.js";
import { card, empty, select } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { runView } from "./run.js";

/** @param {URLSearchParams} params */
export function loopsPage(params) {
  let wanted = params.get("id");
  /** @type {{key: string, summary: import("../../types.js").Summary} | undefined} */
  let known;

  // The list is small and a history can be large, so a poll fetches the history only when the list shows a change.
  async function load() {
    const { runs } = await read("loop.list");
    const listed = runs.find(({ id }) => id === wanted) ?? runs.at(0);
    if (!listed) return { runs, run: undefined };
    const key = JSON.stringify(listed);
    if (known?.key !== key) known = { key, summary: await read("loop.summary", { id: listed.id }) };
    return { runs, run: known.summary };
  }

  return region(
    load,
    ({ runs, run }, refresh) => {
      if (!run) return card("", noLoops());
      const picker = select(
        t("Run", "迭代"),
        runs.map(({ id, goal, started_at: at }) => [id, `${when(at)} · ${clip(goal, 70)}`]),
        run.id,
        (id) => {
          wanted = id;
          keepInAddress({ id });
          void refresh();
        },
      );
      picker.dataset.key = "run";
      return [runs.length > 1 && h("div", { class: "toolbar" }, picker), runView(run, refresh)];
    },
    ({ run }) => (run && ["running", "waiting"].includes(run.status) ? 1500 : 5000),
  ).node;
}

export function noLoops() {
  return empty(
    "loops",
    t("No loop has run yet", "还没有任何迭代"),
    t(
      "Say “autoresearch speed up the parser `npm run bench`”, or use `ganglion loop start`.",
      "可以说“自动迭代 优化性能 `npm run bench`”，或运行 `ganglion loop start`。",
    ),
  );
}
