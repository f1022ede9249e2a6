// The runs, and one of them in full.
import { read } from "../../api.js";
import { keepInAddress } from "../../route.js";
import { clip, t, when } from "../../text.js";
import { h } from "../../ui/dom.js";
import { card, empty, select, warnings } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { runView } from "./run.js";

/** @param {URLSearchParams} params */
export function loopsPage(params) {
  let wanted = params.get("id");
  /** @type {{key: string, summary: import("../../types.js").Summary} | undefined} */
  let known;

  // The list is small and a history can be large, so a poll fetches the history only when the list shows a change.
  async function load() {
    const { runs, damage } = await read("loop.list");
    const listed = wanted ? runs.find(({ id }) => id === wanted) : runs.at(0);
    if (!listed) return { runs, damage, wanted, run: undefined };
    const key = JSON.stringify(listed);
    if (known?.key !== key) known = { key, summary: await read("loop.summary", { id: listed.id }) };
    return { runs, damage, wanted, run: known.summary };
  }

  return region(
    load,
    ({ runs, damage, run }, refresh) => {
      const options = runs.map(({ id, goal, started_at: at }) => [id, `${when(at)} · ${clip(goal, 70)}`]);
      if (!run) options.unshift(["", t("Choose a run", "选择一次迭代")]);
      const picker = select(t("Run", "迭代"), options, run?.id ?? "", (id) => {
        wanted = id;
        keepInAddress({ id });
        void refresh();
      });
      return [
        warnings(damage ? [damage] : []),
        options.length > 1 && h("div", { class: "toolbar" }, picker),
        run ? runView(run) : card("", wanted ? noSuchRun(wanted, damage) : noLoops()),
      ];
    },
    ({ run }) => (run && ["running", "waiting"].includes(run.status) ? 1500 : 5000),
  ).node;
}

/**
 * @param {string} id
 * @param {string} [damage]
 */
function noSuchRun(id, damage) {
  const name = clip(id, 40);
  const notice = damage?.includes(id)
    ? empty("trouble", t(`The run ${name} is damaged`, `迭代 ${name} 的记录已损坏`), t("Its file is named above.", "上方列出了它的文件。"))
    : empty("trouble", t(`There is no run ${name}`, `没有 ${name} 这次迭代`), t("It may have been cleaned away, or be another agent's.", "它可能已被清理，或属于另一个智能体。"));
  return h("div", { role: "alert" }, notice);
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
