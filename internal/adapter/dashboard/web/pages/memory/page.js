// The memories, as a list or as a graph.
import { Failure, read, reveal } from "../../api.js";
import { graph } from "../../charts/graph.js";
import { keepInAddress, linkTo } from "../../route.js";
import { count, some, t } from "../../text.js";
import { fill, h } from "../../ui/dom.js";
import { card, empty, list, searchBox, segments, select } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { memoryRow } from "./line.js";
import { openMemory } from "./sheet.js";
import { levels, tiers, types } from "./words.js";

const pageSize = 25;
const pollMs = 5000;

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
  const search = searchBox(t("Search memories", "搜索记忆"), state.query, (query) => change({ query }));
  let shown = mount();

  function mount() {
    filters.hidden = state.view === "graph";
    const made = filters.hidden ? graphView(state) : listView(state, change);
    fill(content, made.node);
    return made;
  }

  /** @param {Partial<State>} changes */
  function change(changes) {
    const wasSecret = state.privacy === "P0" && !filters.hidden;
    Object.assign(state, { page: "", id: "" }, changes);
    // Words that were typed among the secrets go no further: not into the browser's history, and not into another search.
    if (wasSecret && (state.privacy !== "P0" || state.view === "graph")) {
      state.query = "";
      search.value = "";
    }
    keepInAddress({ ...state, query: state.privacy === "P0" ? "" : state.query });
    if (changes.view === undefined) void shown.refresh();
    else shown = mount();
  }

  const views = segments(t("View", "视图"), { "": t("List", "列表"), graph: t("Graph", "关系图") }, state.view, (view) => change({ view }));
  return h(
    "div",
    { class: "stack" },
    h("div", { class: "toolbar" }, search, filters, views),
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
    /** @param {object} input */
    const ask = (input) => (query && privacy === "P0" ? reveal("memory.browse", input, false) : read("memory.browse", input));
    const browse = async (/** @type {number} */ page) => ({
      page,
      narrowed: Object.keys(given).length > 0,
      ...(await ask({ ...given, limit: pageSize, offset: (page - 1) * pageSize })),
    });
    const found = await browse(Math.max(1, parseInt(state.page, 10) || 1));
    return found.results.length === 0 && found.page > 1 ? browse(Math.ceil(found.total / pageSize) || 1) : found;
  }
  /** @param {number} page */
  function turnTo(page) {
    change({ page: String(page) });
    scrollTo(0, 0);
  }
  /** @param {Awaited<ReturnType<typeof load>>} found */
  function draw({ total, results, page, narrowed }) {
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
      list(results.map((memory) => memoryRow(memory, openMemory))),
      pager,
    );
  }
  // A search is not polled, since it may cost a call to an embeddings endpoint.
  return region(load, draw, () => (state.query ? 0 : pollMs));
}

/** @param {State} state */
function graphView(state) {
  async function load() {
    try {
      return await read("memory.graph", { id: state.id, query: state.query, limit: innerWidth < 700 ? 14 : 30 });
    } catch (error) {
      if (state.id && error instanceof Failure && ["not_found", "denied"].includes(error.code)) return null;
      throw error;
    }
  }
  return region(load, (network) => card("", network ? picture(network, state.id) : noCentre()), () => 0);
}

/**
 * @param {import("../../types.js").Network} network
 * @param {string} centre
 */
function picture(network, centre) {
  const hint = t("Memories are linked when they share a person, a thing or a tag.", "提到同一个人、同一件事物或带有相同标签的记忆会相互关联。");
  return network.edges.length > 0 ? graph(network, centre, openMemory) : empty("memory", t("No links here", "这里没有关联"), hint);
}

function noCentre() {
  return empty(
    "memory",
    t("That memory is in no graph", "这条记忆不在关系图中"),
    t("It has been forgotten, or is a secret, or never was.", "它已被遗忘、已设为机密，或从未存在。"),
    h("a", { href: linkTo("memory", { view: "graph" }) }, t("See the newest memories", "查看最新的记忆")),
  );
}

export function noMemories() {
  return empty(
    "memory",
    t("Nothing is remembered yet", "还没有任何记忆"),
    t("Tell your agent “Remember that I am allergic to peanuts”.", "对智能体说“记住 我对花生过敏”试试。"),
  );
}
