// OpenClaw grants a browser the right to read a plugin's route. Anything more takes the Gateway's own token.
import { t } from "../text.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { button, prose } from "./parts.js";

/** Calls that are refused together share one question. @type {Promise<string> | undefined} */
let asking;

/**
 * Gives "" if the person declines.
 * @param {boolean} refused Whether the last one was wrong.
 */
export function askForGatewayToken(refused) {
  asking ??= new Promise((resolve) => {
    const input = h("input", { type: "password", autofocus: true, autocomplete: "off", "aria-label": t("Gateway token", "Gateway 令牌") });
    const submit = () => dialog.close(input.value.trim());
    const dialog = openDialog("question", t("Unlock with the Gateway's token", "用 Gateway 令牌解锁"), [
      refused && h("p", { class: "banner warn", role: "alert" }, t("The Gateway refused that one.", "Gateway 拒绝了这个令牌。")),
      h(
        "p",
        {},
        prose(
          t(
            "Give the token or password under `gateway.auth` in OpenClaw's config. This page forgets it when closed.",
            "请输入 OpenClaw 配置中 `gateway.auth` 下的令牌或密码。页面关闭后不会保留。",
          ),
        ),
      ),
      input,
      h("div", { class: "actions end" }, button(t("Unlock", "解锁"), submit, "solid")),
    ]);
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // Or it would press the button that gets the focus back.
      submit();
    });
    dialog.addEventListener("close", () => {
      asking = undefined;
      resolve(dialog.returnValue);
    });
  });
  return asking;
}
