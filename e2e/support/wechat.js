// A scripted WeChat service on loopback, for Tencent's real plugin. It has direct chats only.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Channel } from "./channel.js";
import { sendJson, serve } from "./mocks.js";

const id = "openclaw-weixin";
const account = "scratch-im-bot";

export class WeChat extends Channel {
  owner = "boss@im.wechat";
  guest = "guest@im.wechat";
  #inbox = [];
  #count = 0;

  async join() {
    this.service = await serve(async ({ url }, { msg }, response) => {
      if (url.endsWith("/sendmessage")) this.sent.push({ chat: msg.to_user_id, text: msg.item_list[0].text_item.text });
      if (!url.endsWith("/getupdates")) return sendJson(response, { ret: 0 });
      const deadline = Date.now() + 5000;
      while (this.#inbox.length === 0 && Date.now() < deadline) await sleep(50);
      sendJson(response, { ret: 0, msgs: this.#inbox.splice(0), get_updates_buf: String(this.#count) });
    });
    // What a login by QR code leaves behind.
    const accounts = path.join(this.claw.state, id, "accounts");
    fs.mkdirSync(accounts, { recursive: true });
    fs.writeFileSync(`${accounts}.json`, JSON.stringify([account]));
    fs.writeFileSync(path.join(accounts, `${account}.json`), JSON.stringify({ token: "scratch", baseUrl: this.service.url, userId: this.owner }));
    this.loadPlugin("@tencent-weixin/openclaw-weixin", id);
    this.claw.editConfig((config) => {
      config.commands.ownerAllowFrom.push(`${id}:${this.owner}`);
      config.channels[id] = { channelConfigUpdatedAt: new Date().toISOString() };
    });
  }

  /** Pairs the guest. OpenClaw would not start with this file there, so it comes afterwards. */
  admitGuest() {
    const file = path.join(this.claw.state, "credentials", `${id}-${account}-allowFrom.json`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify({ version: 1, allowFrom: [this.owner, this.guest] }));
  }

  close() {
    this.service?.close();
  }

  receive(text, { from = this.owner } = {}) {
    const number = String(++this.#count);
    const header = { message_id: number, context_token: `context${number}`, message_type: 1, create_time_ms: Date.now() };
    this.#inbox.push({ ...header, from_user_id: from, item_list: [{ type: 1, text_item: { text } }] });
  }
}
