// A glance at everything. Each part loads by itself, so a slow or absent plugin holds up no other.
import { Failure, read } from "../api.js";
import { metricChart } from "../charts/metric.js";
import { linkTo } from "../route.js";
import { count, figure, t } from "../text.js";
import { h } from "../ui/dom.js";
import { card, list, meta, tiles } from "../ui/parts.js";
import { region } from "../ui/region.js";
import { noRuns, runRow } from "./heartbeat/jobs.js";
import { openAttempt } from "./loops/attempt.js";
import { noLoops } from "./loops/page.js";
import { alarmOf, gain, stateOf } from "./loops/run.js";
import { memoryRow } from "./memory/line.js";
import { noMemories } from "./memory/page.js";
import { openMemory } from "./memory/sheet.js";
import { withAllBelow } from "./tasks/standing.js";

const listed = 4;

export function overviewPage() {
  const memories = region(
    () => read("memory.browse", { limit: listed }),
    ({ results }) =>
      linked(
        t("Newest memories", "最新的记忆"),
        "memory",
        results.length > 0 ? list(results.map((memory) => memoryRow(memory, openMemory))) : noMemories(),
      ),
  );
  const runs = region(
    () => read("heartbeat.history", { limit: listed }),
    ({ ran }) => linked(t("Latest jobs", "最近的定时作业"), "heartbeat", ran.length > 0 ? list(ran.toReversed().map(runRow)) : noRuns()),
  );
  return h("div", { class: "stack" }, figures(), latestLoop(), h("div", { class: "columns even" }, memories.node, runs.node));
}

/**
 * @param {string} title
 * @param {string} page
 * @param {import("../ui/dom.js").Child[]} content
 */
function linked(title, page, ...content) {
  return card(
    "",
    h("div", { class: "heading" }, h("h2", { class: "grow" }, title), h("a", { href: linkTo(page) }, t("See all", "查看全部"))),
    content,
  );
}

/**
 * A count, or why there is none.
 * @param {Promise<number>} loading
 */
function orReason(loading) {
  return loading.then(count, (error) => (error instanceof Failure && error.code === "disabled" ? t("Off", "已关闭") : "–"));
}

function figures() {
  function load() {
    const status = read("heartbeat.status");
    const counts = [
      read("memory.browse", { limit: 1 }).then(({ total }) => total),
      read("task.list").then(({ tasks }) => withAllBelow(tasks).filter((task) => task.status !== "done").length),
      status.then(({ open_proposals: open }) => open),
      status.then(({ polls_ended: ended }) => ended),
    ];
    return Promise.all(counts.map(orReason));
  }
  return region(load, ([memories, tasks, proposals, polls]) =>
    tiles([
      { label: t("Memories", "记忆"), value: memories, note: t("not counting secrets", "不含机密"), href: linkTo("memory") },
      { label: t("Open tasks", "未完成的任务"), value: tasks, note: t("in the task tree", "任务树中"), href: linkTo("tasks", { show: "open" }) },
      { label: t("Proposals", "建议"), value: proposals, note: t("waiting for you", "等你处理"), href: linkTo("heartbeat") },
      {
        label: t("Model calls avoided", "省去的模型调用"),
        value: polls,
        note: t("idle polls, last 7 days", "近 7 天的空闲轮询"),
        href: linkTo("heartbeat"),
      },
    ]),
  ).node;
}

function latestLoop() {
  async function load() {
    const latest = (await read("loop.list")).runs.at(0);
    return latest ? read("loop.summary", { id: latest.id }) : null;
  }
  return region(
    load,
    (run) => {
      if (!run) return linked(t("Latest loop", "最近的迭代"), "loops", noLoops());
      const progress = run.baseline !== null && `${run.metric ?? ""} ${figure(run.baseline)} → ${figure(run.best)}`;
      return linked(
        run.goal,
        "loops",
        alarmOf(run),
        meta(stateOf(run), progress, gain(run), t(`Kept ${run.successes} of ${run.iteration}`, `保留 ${run.successes}/${run.iteration}`)),
        metricChart(run, 210, (iteration) => openAttempt(run, iteration)),
      );
    },
    (run) => (run?.status === "running" ? 3000 : 15_000),
  ).node;
}
