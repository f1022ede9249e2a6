// A memory's text and level. Either button saves both, and neither writes over a change that was made meanwhile.
import { act, Failure, read, reveal } from "../../api.js";
import { clip, t } from "../../text.js";
import { action, opener } from "../../ui/action.js";
import { confirmed } from "../../ui/dialog.js";
import { fill, h } from "../../ui/dom.js";
import { part } from "../../ui/evidence.js";
import { button, select } from "../../ui/parts.js";
import { showLeftovers } from "./leftovers.js";
import { attributes, authorName, textOf } from "./line.js";
import { levels, reaches } from "./words.js";

/** @typedef {import("../../types.js").Memory} Memory */
/** @typedef {import("../../types.js").Changed} Changed */

/** @param {Memory} memory */
export function isChangeable({ tier, status, by }) {
  return tier !== "workspace" && status !== "superseded" && !by;
}

/**
 * @param {Memory} memory
 * @param {boolean} withSecret
 */
async function fetchAgain({ id }, withSecret) {
  const { versions = [] } = await (withSecret ? reveal : read)("memory.history", { id });
  return versions.find((version) => version.id === id);
}

/**
 * @param {string} text
 * @param {string} level
 */
function mayPublish(text, level) {
  return confirmed(
    t(`Make this secret ${levels()[level]}?`, `要把这条机密改为“${levels()[level]}”吗？`),
    [h("span", { class: "quote excerpt" }, text), reaches()[level], t(" It will no longer be encrypted.", "它将不再加密。")],
    t("Share", "共享"),
  );
}

/**
 * @param {Memory} opened
 * @param {{reopen: (memory: Memory) => void, close: () => void}} panel
 */
export function editor(opened, panel) {
  /** As the panel last saw it. */
  let memory = opened;
  /** @type {HTMLTextAreaElement | undefined} */
  let input;
  const head = h("div", { class: "stack" });
  const newer = h("p", { class: "banner warn", role: "alert", hidden: true });
  const reach = h("p", { class: "muted small" });
  const apply = action(t("Apply", "应用"), save, "solid");
  const title = t("Who sees it", "谁可以看到");
  const level = select(title, levels(), memory.privacy, showReach);
  level.disabled = apply.disabled;
  showText();
  showReach();

  function showReach() {
    reach.textContent = reaches()[level.value];
    apply.hidden = level.value === memory.privacy;
  }

  function showText() {
    input = undefined;
    const first = memory.withheld ? action(t("Show", "显示"), show, "solid") : isChangeable(memory) && opener(t("Correct", "更正"), edit);
    fill(
      head,
      h("p", { class: "quote" }, textOf(memory)),
      attributes(memory),
      memory.tier !== "workspace" && h("div", { class: "actions" }, first, action(t("Forget", "遗忘"), forget, "danger")),
    );
  }

  function edit() {
    input = h("textarea", { "aria-label": t("Text", "内容"), rows: 5, maxlength: 20_000 }, memory.text);
    fill(head, input, h("div", { class: "actions" }, action(t("Save", "保存"), save, "solid"), button(t("Cancel", "取消"), showText)));
    input.focus();
  }

  async function show() {
    memory = (await fetchAgain(memory, true)) ?? memory;
    showText();
  }

  /** The narrower of the two levels is in force while the text changes. */
  async function save() {
    const before = memory.privacy;
    const privacy = level.value;
    const text = input && input.value !== input.defaultValue ? input.value.trim() : undefined;
    if (text === "") return t("A memory needs some text. Forget erases it.", "记忆不能为空。要删除它，请用“遗忘”。");
    /** @type {Changed[]} */
    const results = [];
    /** @param {Changed} result */
    const take = (result, seen = memory.text) => {
      results.push(result);
      memory = { ...result, text: seen, withheld: memory.withheld };
    };
    /** @param {string} [was] */
    const share = (was) => act("memory.share", { id: memory.id, privacy, was, was_privacy: memory.privacy });
    try {
      if (privacy < before) take(await share());
      if (text) take(await act("memory.correct", { id: memory.id, text, was: memory.text }), text);
      const agreed = privacy > before && (await textToShare(privacy));
      if (agreed) take(await share(agreed));
    } catch (error) {
      if (error instanceof Failure && error.code === "invalid_input") await catchUp();
      throw error;
    }
    const last = results.at(-1);
    if (!last) return privacy > before ? undefined : showText();
    panel.reopen(last);
    showLeftovers(...results);
    const said = [text && t("Corrected.", "已更正。"), last.privacy !== before && reaches()[last.privacy]];
    return last.note ?? said.filter(Boolean).join(" ");
  }

  /**
   * A secret is shared only once the person has seen it and said yes.
   * @param {string} privacy
   */
  async function textToShare(privacy) {
    if (memory.privacy !== "P0") return memory.text;
    const { text } = (await fetchAgain(memory, true)) ?? memory;
    return head.isConnected && (await mayPublish(text, privacy)) ? text : "";
  }

  /** Shows how the memory now stands, beside the person's own text, which a second Save then puts in its place. */
  async function catchUp() {
    const now = await fetchAgain(memory, memory.privacy === "P0" && !memory.withheld);
    if (!now) return;
    const isSealed = now.withheld && !memory.withheld;
    newer.hidden = !isSealed && now.text === memory.text && now.privacy === memory.privacy;
    const lead = t(`It was changed meanwhile. It is ${levels()[now.privacy]}`, `它刚被修改过，现在是“${levels()[now.privacy]}”`);
    fill(newer, lead, now.withheld ? t(".", "。") : [t(", and now reads: ", "，内容是："), now.text]);
    // A level that was chosen to follow the old one must be chosen again.
    const chosen = now.privacy === memory.privacy ? level.value : now.privacy;
    for (const option of level.options) option.defaultSelected = option.value === now.privacy;
    level.value = chosen;
    memory = now;
    showReach();
    if (!input) showText();
  }

  async function forget() {
    const quoted = memory.withheld ? "" : `“${clip(memory.text, 160)}”\n`;
    const whose = memory.by ? t(`${authorName(memory)} said it. `, `这是 ${authorName(memory)} 说的。`) : "";
    const agreed = await confirmed(
      t("Forget this memory?", "要遗忘这条记忆吗？"),
      quoted + whose + t("It is erased for good. This cannot be undone.", "它将被永久删除，无法撤销。"),
      t("Forget", "遗忘"),
    );
    if (!agreed) return undefined;
    const result = await act("memory.forget", { query: memory.id });
    panel.close();
    showLeftovers(result);
    return result.forgotten.length === 0 ? t("It was gone already.", "这条记忆已不存在。") : t("Forgotten.", "已遗忘。");
  }

  async function stopSharing() {
    memory = await act("memory.share", { id: memory.id, privacy: "P1" });
    named?.remove();
    if (!input) showText();
    return reaches().P1;
  }

  const named = memory.shared_with ? action(t(`Stop sharing with ${memory.shared_with}`, `不再分享给 ${memory.shared_with}`), stopSharing) : undefined;
  return [newer, head, isChangeable(memory) && part(title, h("div", { class: "actions" }, level, apply, named), reach)];
}
