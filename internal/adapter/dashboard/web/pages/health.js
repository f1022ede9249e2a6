// What `ganglion doctor` finds.
import { Failure, read } from "../api.js";
import { count, some, t } from "../text.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { badge, button, card, list, meta, prose } from "../ui/parts.js";
import { region } from "../ui/region.js";

/** @typedef {import("../types.js").Finding} Finding */

const worstFirst = ["error", "warning", "ok"];

async function load() {
  const { findings } = await read("doctor");
  // With a bad config only doctor answers, and it names the fault.
  const { plugins } = await read("plugins.list").catch((error) =>
    error instanceof Failure && error.code === "invalid_config" ? { plugins: [] } : Promise.reject(error),
  );
  return { findings, plugins };
}

export function healthPage() {
  /** @type {(found: Awaited<ReturnType<typeof load>>, refresh: () => Promise<void>) => import("../ui/dom.js").Child} */
  const draw = ({ findings, plugins }, refresh) => {
    const problems = findings.filter(({ severity }) => severity !== "ok").length;
    const others = findings
      .filter(({ check }) => !plugins.some(({ id }) => id === check))
      .sort((a, b) => worstFirst.indexOf(a.severity) - worstFirst.indexOf(b.severity));
    const problemOf = (/** @type {string} */ id) => findings.find(({ check, severity }) => check === id && severity !== "ok");
    const verdict =
      problems > 0 ? t(`${some(problems, "thing")} to look at`, `有 ${count(problems)} 项需要留意`) : t("All is well", "一切正常");
    return [
      h("div", { class: "heading" }, h("h2", { class: "large" }, verdict), button(t("Check again", "重新检查"), refresh)),
      h(
        "div",
        { class: "columns" },
        others.length > 0 &&
          card(
            t("Checks", "检查项"),
            list(others.map((finding) => h("li", { class: "row top" }, mark(finding), h("span", { class: "grow" }, wording(finding))))),
          ),
        plugins.length > 0 && card(t("Plugins", "插件"), list(plugins.map((plugin) => pluginRow(plugin, problemOf(plugin.id))))),
      ),
    ];
  };
  return region(load, draw, () => 0).node; // A check reads every file, so it is not polled.
}

/** @param {Finding} finding */
function mark({ severity }) {
  return severity === "ok" ? icon("done", "good") : icon("trouble", severity === "warning" ? "warn" : "bad");
}

/** @param {Finding} finding */
function wording({ message, hint }) {
  return [h("span", {}, prose(message)), hint && h("span", { class: "muted small" }, prose(hint))];
}

/**
 * @param {import("../types.js").Plugin} plugin
 * @param {Finding | undefined} problem
 */
function pluginRow({ id, enabled, version, external }, problem) {
  const working = problem ? badge(t("Faulty", "有故障"), "bad") : badge(t("Working", "正常"), "good");
  return h(
    "li",
    { class: "row" },
    h("span", { class: "grow" }, id, problem && wording(problem)),
    meta(external && t("Outside plugin", "外部插件"), version, enabled ? working : badge(t("Off", "已关闭"))),
  );
}
