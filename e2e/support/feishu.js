// A scripted Feishu service on loopback, for OpenClaw's real Feishu plugin.
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import path from "node:path";
import { Channel } from "./channel.js";
import { sendJson } from "./mocks.js";
import { freePort, until } from "./openclaw.js";

export const BOSS = "ou_boss";
export const COLLEAGUE = "ou_colleague";
const names = { [BOSS]: "主人", [COLLEAGUE]: "小林" };
const bot = { id: "ou_bot", name: "助手" };
const encryptKey = "scratch";

/** The plugin speaks only https. */
async function makeCertificate(claw) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => path.join(claw.home, name));
  await claw.run("openssl", [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-days",
    "2",
    "-subj",
    "/CN=127.0.0.1",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
    "-keyout",
    key,
    "-out",
    cert,
  ]);
  claw.env.NODE_EXTRA_CA_CERTS = cert;
  return { key: fs.readFileSync(key), cert: fs.readFileSync(cert) };
}

export class Feishu extends Channel {
  owner = BOSS;
  guest = COLLEAGUE;
  group = "oc_team";
  #messages = new Map();

  /** Installs the plugin, and makes BOSS an owner. Call it before the Gateway starts. */
  async join() {
    const { claw } = this;
    this.webhookPort = await freePort();
    const cache = path.join(claw.home, "npm");
    fs.cpSync(path.join(process.env.GANGLION_TOOLS, "npm"), cache, { recursive: true });
    await claw.run("openclaw", ["plugins", "install", process.env.GANGLION_FEISHU, "--accept-capabilities"], {
      env: { ...claw.env, npm_config_cache: cache },
    });
    this.server = https.createServer(await makeCertificate(claw), async (request, response) => {
      const body = Buffer.concat(await request.toArray()).toString();
      sendJson(response, { code: 0, ...this.#answer(request.method, request.url.split("?")[0], JSON.parse(body || "{}")) });
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    claw.editConfig((config) => {
      config.commands.ownerAllowFrom.push(`feishu:${BOSS}`);
      config.channels.feishu = this.#config();
    });
  }

  close() {
    this.server?.close().closeAllConnections();
  }

  #config() {
    const webhook = { connectionMode: "webhook", webhookPort: this.webhookPort, verificationToken: "scratch", encryptKey };
    const access = { dmPolicy: "allowlist", allowFrom: Object.keys(names), groupPolicy: "open" };
    return {
      enabled: true,
      appId: "cli_scratch",
      appSecret: "scratch",
      domain: `https://127.0.0.1:${this.server.address().port}`,
      streaming: { mode: "off" },
      ...webhook,
      ...access,
    };
  }

  #answer(method, route, body) {
    const last = route.split("/").at(-1);
    if (last.endsWith("access_token") || route.includes("access_token/")) {
      return { tenant_access_token: "scratch", app_access_token: "scratch", expire: 7200 };
    }
    if (route.includes("/bot/")) {
      return { bot: { open_id: bot.id, app_name: bot.name }, data: { pingBotInfo: { botID: bot.id, botName: bot.name } } };
    }
    if (route.includes("/contact/")) return { data: { user: { name: names[last] } } };
    if (method === "GET" && this.#messages.has(last)) return { data: { items: [this.#messages.get(last)] } };
    if (method === "POST" && ["messages", "reply"].includes(last)) this.sent.push({ chat: body.receive_id, text: body.content });
    return { data: { message_id: `om_sent${this.sent.length}`, reaction_id: "reaction", items: [] } };
  }

  /** Keeps a message that the plugin can ask for, and gives its id. */
  #store(from, chat, type, content) {
    const id = `om_${this.#messages.size + 1}`;
    const sender = { id: from, id_type: "open_id", sender_type: "user" };
    this.#messages.set(id, { message_id: id, chat_id: chat, msg_type: type, body: { content }, sender, create_time: String(Date.now()) });
    return id;
  }

  /** Delivers a message. `replyTo` is what the colleague had written, and `card` takes the text's place. @_user_2 mentions the colleague. */
  async receive(text, { from = BOSS, group, replyTo, card } = {}) {
    const chat = group ?? `oc_direct_${from}`;
    const type = card ? "interactive" : "text";
    const content = JSON.stringify(card || { text: group ? `@_user_1 ${text}` : text });
    const message = {
      parent_id: replyTo && this.#store(COLLEAGUE, chat, "text", JSON.stringify({ text: replyTo })),
      message_id: this.#store(from, chat, type, content),
      message_type: type,
      content,
      chat_id: chat,
      chat_type: group ? "group" : "p2p",
      create_time: String(Date.now()),
      mentions: group && [bot, { id: COLLEAGUE, name: names[COLLEAGUE] }].map(({ id, name }, i) => ({ key: `@_user_${i + 1}`, id: { open_id: id }, name }))
        .filter(({ key }) => content.includes(key)),
    };
    const header = {
      event_id: `event_${message.message_id}`,
      event_type: "im.message.receive_v1",
      token: "scratch",
      app_id: "cli_scratch",
      create_time: message.create_time,
    };
    await this.#post(
      JSON.stringify({ schema: "2.0", header, event: { sender: { sender_id: { open_id: from }, sender_type: "user" }, message } }),
    );
  }

  async #post(body) {
    const stamp = String(Math.floor(Date.now() / 1000));
    const nonce = String(this.#messages.size);
    const signature = createHash("sha256")
      .update(stamp + nonce + encryptKey + body)
      .digest("hex");
    const headers = {
      "content-type": "application/json",
      "x-lark-request-timestamp": stamp,
      "x-lark-request-nonce": nonce,
      "x-lark-signature": signature,
    };
    const response = await until("the webhook", () =>
      fetch(`http://127.0.0.1:${this.webhookPort}/feishu/events`, { method: "POST", headers, body }).catch(() => undefined),
    );
    if (!response.ok) throw new Error(`the webhook answered ${response.status}: ${await response.text()}`);
  }
}
