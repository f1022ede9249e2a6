// The agent's mood now, and what has moved it.
import { read } from "../api.js";
import { lineChart } from "../charts/lines.js";
import { count, t, when } from "../text.js";
import { h } from "../ui/dom.js";
import { badgeOf, card, empty, list, meta, tiles } from "../ui/parts.js";
import { region } from "../ui/region.js";

const listedMoments = 10;

/** @returns {import("../ui/parts.js").Labels} */
const moods = () => ({
  calm: [t("Calm", "平静"), ""],
  content: [t("Content", "不错"), "good"],
  pleased: [t("Pleased", "愉快"), "good"],
  low: [t("Low", "低落"), "warn"],
  tense: [t("Tense", "紧张"), "bad"],
});

/** @returns {Record<string, string>} */
const events = () => ({
  praise: t("You praised it", "你表扬了它"),
  complaint: t("You complained", "你表达了不满"),
  correction: t("You corrected it", "你纠正了它"),
  success: t("A command worked", "命令成功"),
  recovery: t("A command worked after a failure", "失败后成功"),
  failure: t("A command failed", "命令失败"),
});

/** @param {import("../types.js").Moment} moment */
function momentRow({ event, time, mood }) {
  return h("li", { class: "row" }, h("span", { class: "grow" }, events()[event] ?? event), meta(badgeOf(moods(), mood), when(time)));
}

export function moodPage() {
  return region(
    () => read("persona.state"),
    (now) => {
      if (now.mood === undefined) {
        return card(
          "",
          empty(
            "off",
            t("Emotion is turned off", "情感系统已关闭"),
            t(
              "Set `persona.emotion.enabled` to true in Ganglion's config.",
              "请在 Ganglion 的配置中把 `persona.emotion.enabled` 设为 true。",
            ),
          ),
        );
      }
      const { history } = now;
      const names = { energy: t("Energy", "精力"), connection: t("Connection", "默契"), stress: t("Stress", "压力") };
      const kinds = /** @type {const} */ (["energy", "connection", "stress"]);
      const times = [...history.map(({ time }) => when(time)), t("Now", "现在")];
      const series = kinds.map((kind) => ({ kind, name: names[kind], values: [...history, now].map((moment) => moment[kind]) }));
      const title = t("Over time, event by event", "随每个事件的变化");
      return [
        tiles([
          {
            label: t("Mood", "心情"),
            value: moods()[now.mood]?.[0] ?? now.mood,
            note: t(`Level ${now.level}, ${count(now.xp)} XP`, `等级 ${now.level}，经验 ${count(now.xp)}`),
          },
          ...kinds.map((kind) => ({
            label: names[kind],
            value: now[kind],
            note: h("progress", { class: kind, value: now[kind], max: 100, "aria-hidden": "true" }),
          })),
        ]),
        history.length === 0
          ? card(
              "",
              empty(
                "mood",
                t("Nothing has moved it yet", "心情还没有变化"),
                t("Praise, complaints and the agent's commands will show here.", "表扬、不满和命令的成败都会显示在这里。"),
              ),
            )
          : [
              card(title, lineChart(title, times, series)),
              card(t("What moved it", "起因"), list(history.slice(-listedMoments).reverse().map(momentRow))),
            ],
      ];
    },
  ).node;
}
