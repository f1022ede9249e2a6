// Where a memory's words still are after a forget, a correction or a move to P0. It stays up until it is closed.
import { t } from "../../text.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";

/** @param {import("../../types.js").Leftovers[]} results */
export function showLeftovers(...results) {
  const keys = /** @type {const} */ (["also_in", "failures", "unread"]);
  const [places, failures, unread] = keys.map((key) => [...new Set(results.flatMap((result) => result[key] ?? []))]);
  const sections = [
    section(
      t("Ganglion left these alone. Change them yourself if the words must go:", "以下位置 Ganglion 没有改动，如需删除请自行处理："),
      places,
    ),
    section(
      t("These copies could not be erased. Forget the words again in the chat:", "以下副本没能清除，请在聊天中再忘记一次这些词："),
      failures,
    ),
    section(t("These files could not be read, so the words may be there:", "以下文件无法读取，内容可能还在其中："), unread),
  ].flat();
  if (sections.length > 0) openDialog("question", t("The words are still in other places", "其他位置还有这些内容"), sections);
}

/**
 * @param {string} lead
 * @param {string[]} items
 */
function section(lead, items) {
  return items.length > 0
    ? [
        h("p", {}, lead),
        h(
          "ul",
          {},
          items.map((item) => h("li", {}, h("code", {}, item))),
        ),
      ]
    : [];
}
