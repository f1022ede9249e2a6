// The memories, as a list or as a graph.
import { read } from "../../api.js";
import { graph } from "../../charts/graph.js";
import { keepInAddress } from "../../route.js";
import { count, some, t } from "../../text.js";
import { fill, h } from "../../ui/dom.js";
import { card, empty, list, searchBox, segments, select } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { memoryRow } from "./line.js";
import { openMemory } from "./sheet.js";
import { levels, tiers, types } from "./words.js";

const pageSize = 25;

/** @typedef {{view: string, query: string, tier: string, type: string, privacy: string, id: string, page: string}} State */

/** @param {URLSearchParams} params */
export function memoryPage(params) {
  /** @type {State} */
  const state = { view: "", query: "", tier: "", type: "", privacy: "", id: "", page: "", ...Object.fromEntries(params) };
  const content = h("div");
  const filters = h(
    "div",
    { class: "filters" },
    select(t("Tier", "层级"), { "": t("All tiers", "全部层级"), ...tiers() }, state.tier, (tier) => change({ tier })),
    select(t("Type", "类型"), { "": t("All types", "全部类型"), ...types() }, state.type, (type) => change({ type })),
    select(t("Privacy", "隐私级别"), { "": t("All but P0", "P0 以外"), ...levels() }, state.privacy, (privacy) => change({ privacy })),
  );
  let shown = mount();

  function mount() {
    filters.hidden = state.view === "graph";
    const made = filters.hidden ? graphView(state) : listView(state, change);
    fill(content, made.node);
    return made;
  }

  /** @param {Partial<State>} changes */
  function change(changes) {
    Object.assign(state, { page: "", id: "" }, changes);
    // The words of a search among secrets stay out of the browser's history.
    keepInAddress({ ...state, query: state.privacy === "P0" ? "" : state.query });
    if (changes.view === undefined) void shown.refresh();
    else shown = mount();
  }

  const views = segments(t("View", "视图"), { "": t("List", "列表"), graph: t("Graph", "关系图") }, state.view, (view) => change({ view }));
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "toolbar" },
      searchBox(t("Search memories", "搜索记忆"), state.query, (query) => change({ query })),
      filters,
      views,
    ),
    content,
  );
}

/**
 * @param {State} state
 * @param {(changes: Partial<State>) => void} change
 */
function listView(state, change) {
  async function load() {
    const { query, tier, type, privacy } = state;
    const given = Object.fromEntries(Object.entries({ query, tier, type, privacy }).filter(([, value]) => value));
    const browse = async (/** @type {number} */ page) => ({
      page,
      narrowed: Object.keys(given).length > 0,
      ...(await read("memory.browse", { ...given, limit: pageSize, offset: (page - 1) * pageSize })),
    });
    const found = await browse(Math.max(1, parseInt(state.page, 10) || 1));
    return found.results.length === 0 && found.page > 1 ? browse(Math.ceil(found.total / pageSize) || 1) : found;
  }
  /** @param {number} page */
  function turnTo(page) {
    change({ page: String(page) });
    scrollTo(0, 0);
  }
  return region(load, ({ total, results, page, narrowed }, refresh) => {
    if (total === 0) {
      return card(
        "",
        narrowed
          ? empty(
              "memory",
              t("No memory matches", "没有匹配的记忆"),
              t("Try other words, or fewer filters.", "请换个说法，或减少筛选条件。"),
            )
          : noMemories(),
      );
    }
    const pages = Math.ceil(total / pageSize);
    /** @type {(label: string, to: number) => HTMLElement} */
    const turn = (label, to) =>
      h("button", { type: "button", class: "button", "data-key": label, disabled: to < 1 || to > pages, click: () => turnTo(to) }, label);
    const heading = state.query
      ? t(`${some(total, "match", "matches")}, the best first`, `${count(total)} 条结果，按相关度排列`)
      : t(some(total, "memory", "memories"), `${count(total)} 条记忆`);
    const pager =
      pages > 1 &&
      h(
        "div",
        { class: "actions end" },
        h("span", { class: "muted small" }, `${count(page)} / ${count(pages)}`),
        turn(t("Previous", "上一页"), page - 1),
        turn(t("Next", "下一页"), page + 1),
      );
    return card(
      "",
      h("h2", { role: "status" }, heading),
      list(results.map((memory) => memoryRow(memory, () => openMemory(memory, refresh)))),
      pager,
    );
  });
}

/** @param {State} state */
function graphView(state) {
  return region(
    () => read("memory.graph", { id: state.id, query: state.query, limit: innerWidth < 700 ? 14 : 30 }),
    (network, refresh) =>
      card(
        "",
        network.edges.length > 0
          ? graph(network, state.id, (memory) => openMemory(memory, refresh))
          : empty(
              "memory",
              t("No links here", "这里没有关联"),
              t(
                "Memories are linked when they share a person, a thing or a tag.",
                "提到同一个人、同一件事物或带有相同标签的记忆会相互关联。",
              ),
            ),
      ),
  );
}

export function noMemories() {
  return empty(
    "memory",
    t("Nothing is remembered yet", "还没有任何记忆"),
    t("Tell your agent “Remember that I am allergic to peanuts”.", "对智能体说“记住 我对花生过敏”试试。"),
  );
}
