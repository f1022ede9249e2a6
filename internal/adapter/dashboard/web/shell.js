// What stands round every page: the menu, and the choice of agent, language and theme.
import { currentAgent, linkTo } from "./route.js";
import { agents, choose, chosen, sandboxed } from "./settings.js";
import { t } from "./text.js";
import { h } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { prose, select } from "./ui/parts.js";

/**
 * @param {import("./pages.js").Page[]} pages
 * @param {import("./pages.js").Page} current
 * @param {(focus: string) => void} redraw
 */
export function sidebar(pages, current, redraw) {
  /**
   * @param {"language" | "theme"} name
   * @param {string} label
   * @param {Record<string, string>} options
   */
  const choice = (name, label, options) =>
    Object.assign(
      select(label, options, chosen[name], (value) => {
        choose(name, value);
        redraw(name);
      }),
      { id: name },
    );
  const choosable = [...new Set([...agents, currentAgent()])];
  return h(
    "aside",
    {},
    h(
      "a",
      { class: "brand", href: linkTo("overview") },
      h("img", { src: new URL("icon.svg", import.meta.url).href, alt: "", width: 26, height: 26 }),
      h("span", {}, "Ganglion"),
    ),
    h(
      "nav",
      { "aria-label": t("Pages", "页面") },
      pages.map(({ id, title }) => h("a", { href: linkTo(id), "aria-current": id === current.id && "page" }, icon(id), title)),
    ),
    h(
      "div",
      { class: "choices" },
      choosable.length > 1 &&
        select(
          t("Agent", "智能体"),
          choosable.map((agent) => [agent, innerWidth < 860 ? agent : t(`Agent: ${agent}`, `智能体：${agent}`)]),
          currentAgent(),
          (agent) => {
            location.hash = linkTo(current.id, { agent });
          },
        ),
      choice("language", t("Language", "语言"), { en: "English", zh: "中文" }),
      choice("theme", t("Theme", "主题"), { auto: t("Auto", "自动"), light: t("Light", "浅色"), dark: t("Dark", "深色") }),
    ),
  );
}

export function readOnlyNotice() {
  const address = `${location.protocol}//${location.host}${location.pathname}`;
  return (
    sandboxed &&
    h(
      "p",
      { class: "banner" },
      prose(
        t(
          `OpenClaw lets this tab read only. To make changes, open \`${address}\` in a new browser tab.`,
          `OpenClaw 只允许此标签页读取。如需修改，请在浏览器的新标签页中打开 \`${address}\`。`,
        ),
      ),
    )
  );
}
