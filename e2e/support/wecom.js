// A scripted WeCom service on loopback, for its makers' real plugin.
import { once } from "node:events";
import { createRequire } from "node:module";
import path from "node:path";
import { Channel } from "./channel.js";
import { until } from "./openclaw.js";

const { WebSocketServer } = createRequire(path.join(process.env.GANGLION_CHANNELS, "package.json"))("ws");

export class WeCom extends Channel {
  owner = "ZhangWei";
  guest = "LiNa";
  group = "wr_team";
  #count = 0;

  async join() {
    this.server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    this.server.on("connection", (socket) => socket.on("message", (frame) => this.#acknowledge(socket, JSON.parse(frame))));
    await once(this.server, "listening");
    this.loadPlugin("@wecom/wecom-openclaw-plugin", "wecom-openclaw-plugin");
    this.claw.editConfig((config) => {
      config.commands.ownerAllowFrom.push(`wecom:${this.owner}`);
      const access = { dmPolicy: "allowlist", allowFrom: [this.owner, this.guest], groupPolicy: "open" };
      config.channels.wecom = { enabled: true, botId: "bot", secret: "scratch", websocketUrl: `ws://127.0.0.1:${this.server.address().port}`, ...access };
    });
  }

  close() {
    this.server?.close();
  }

  /** A reply comes as a stream, whose last frame has all of it. A message of the bot's own comes as Markdown. */
  #acknowledge(socket, { headers, body: { stream, markdown, chatid } = {} }) {
    const text = stream?.finish ? stream.content : markdown?.content;
    if (text) this.sent.push({ chat: chatid, text });
    socket.send(JSON.stringify({ headers, errcode: 0, errmsg: "ok" }));
  }

  async receive(text, { from = this.owner, group } = {}) {
    const socket = await until("the plugin to connect", () => [...this.server.clients].at(-1));
    const number = ++this.#count;
    const where = group ? { chattype: "group", chatid: group } : { chattype: "single" };
    const said = { msgtype: "text", text: { content: group ? `@助手 ${text}` : text } };
    const body = { msgid: `message${number}`, aibotid: "bot", from: { userid: from }, ...where, ...said };
    socket.send(JSON.stringify({ cmd: "aibot_msg_callback", headers: { req_id: `request${number}` }, body }));
  }
}
