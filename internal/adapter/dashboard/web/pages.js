// The pages, in the order of the menu.
import { agendaPage } from "./pages/agenda.js";
import { healthPage } from "./pages/health.js";
import { heartbeatPage } from "./pages/heartbeat/page.js";
import { loopsPage } from "./pages/loops/page.js";
import { addButton } from "./pages/memory/add.js";
import { memoryPage } from "./pages/memory/page.js";
import { moodPage } from "./pages/mood.js";
import { notesPage } from "./pages/notes.js";
import { overviewPage } from "./pages/overview.js";
import { profilePage } from "./pages/profile.js";
import { tasksPage } from "./pages/tasks/page.js";
import { t } from "./text.js";
import { card, empty } from "./ui/parts.js";

/**
 * @typedef {object} Page
 * @property {import("./ui/icons.js").IconName} id
 * @property {string} title
 * @property {string} about
 * @property {(params: URLSearchParams) => Node} draw
 * @property {() => Node} [button] Stands beside the title.
 */

/** @returns {Page[]} */
export function pages() {
  return [
    {
      id: "overview",
      title: t("Overview", "总览"),
      about: t("What your agent knows, and what it has been doing.", "智能体记得什么，最近在做什么。"),
      draw: overviewPage,
    },
    {
      id: "memory",
      title: t("Memory", "记忆"),
      about: t("Find or add a memory, and correct, share or forget it.", "查找或添加记忆，并可更正、共享或遗忘。"),
      draw: memoryPage,
      button: addButton,
    },
    {
      id: "profile",
      title: t("Profile", "档案"),
      about: t("What your agent always has in mind, and what it has picked up from talk.", "智能体时刻记着的事，和从聊天中学到的事。"),
      draw: profilePage,
    },
    {
      id: "agenda",
      title: t("Agenda", "日程"),
      about: t("What is coming, and what you will be reminded of.", "接下来的安排，以及到时会提醒你的事。"),
      draw: agendaPage,
    },
    {
      id: "loops",
      title: t("Loops", "迭代"),
      about: t("Every edit is measured, and only a real gain is kept.", "每次改动都经过测量，只保留真实的提升。"),
      draw: loopsPage,
    },
    {
      id: "heartbeat",
      title: t("Heartbeat", "心跳"),
      about: t("Scheduled work, with a receipt for each run.", "定时作业，每次运行都有凭据。"),
      draw: heartbeatPage,
    },
    {
      id: "notes",
      title: t("Notes", "笔记"),
      about: t("What was tried, what mended it, and whether that helped again.", "试过什么，怎么修好的，后来是否还管用。"),
      draw: notesPage,
    },
    {
      id: "tasks",
      title: t("Tasks", "任务"),
      about: t("A task is verified only when its check has passed.", "检查命令通过后，任务才算已验证。"),
      draw: tasksPage,
    },
    {
      id: "mood",
      title: t("Mood", "心情"),
      about: t("Moved by your words and by how commands go. It settles with time.", "随你的话和命令的成败而变化，并随时间平复。"),
      draw: moodPage,
    },
    {
      id: "health",
      title: t("Health", "状态"),
      about: t("Each plugin, and the set-up round it.", "各个插件及其运行环境。"),
      draw: healthPage,
    },
  ];
}

/** @returns {Page} */
export function missingPage() {
  const draw = () => card("", empty("trouble", t("There is no such page", "没有这个页面"), t("Choose one from the menu.", "请从菜单中选择。")));
  return { id: "trouble", title: t("Not found", "未找到"), about: "", draw };
}
