// A new memory, typed on the page.
import { act } from "../../api.js";
import { t } from "../../text.js";
import { action, opener } from "../../ui/action.js";
import { h } from "../../ui/dom.js";
import { field, select } from "../../ui/parts.js";
import { openSheet } from "../../ui/sheet.js";
import { levels } from "./words.js";

export function addButton() {
  return opener(t("Add a memory", "添加记忆"), openNewMemory, "solid");
}

function openNewMemory() {
  const text = h("textarea", { rows: 4, maxlength: 20_000 });
  const usual = t("Private, or secret if it holds a password", "私有；含密码时设为机密");
  const level = select(t("Who sees it", "谁可以看到"), { "": usual, ...levels() }, "", () => {});
  const important = h("input", { type: "checkbox" });

  async function save() {
    if (!text.value.trim()) return void text.focus();
    const saved = await act("memory.save", { text: text.value, privacy: level.value || undefined, important: important.checked });
    sheet.close();
    const replaced = (saved.replaced ?? []).map((old) => old.text && t(`It replaces: ${old.text}`, `它取代了：${old.text}`));
    const asSecret = t("Saved as a secret, under the P0 filter. No turn is given a secret.", "已存为机密，可在 P0 筛选下找到。机密不会附在对话中。");
    const lead = saved.privacy === "P0" ? asSecret : t("Saved.", "已保存。");
    return [lead, ...replaced, saved.privacy !== "P0" && saved.note].filter(Boolean).join("\n");
  }

  const sheet = openSheet(
    t("Add a memory", "添加记忆"),
    field(t("What to remember", "要记住的内容"), text),
    field(t("Who sees it", "谁可以看到"), level),
    h("label", { class: "choice" }, important, t("Important: give it to the agent on every turn", "重要：每轮对话都附上")),
    h("div", { class: "actions" }, action(t("Save", "保存"), save, "solid")),
  );
  text.focus();
}
