// The scripted parts, on loopback: the model, the chat service, and a proxy that leads nowhere.
import { once } from "node:events";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export async function serve(handler) {
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    await handler(request, body.startsWith("{") ? JSON.parse(body) : {}, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { server, close, url: `http://127.0.0.1:${server.address().port}` };
}

export function sendJson(response, value) {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
}

export function textOf({ content }) {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}

/** Where the person's newest message is. OpenClaw may put a message of its own after it. */
export function promptIndex({ messages }) {
  return messages.findLastIndex((message) => message.role === "user" && !textOf(message).startsWith("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT"));
}

/**
 * An OpenAI-compatible server. Each request takes the next step of `script`: a tool call {tool, args}, or a reply {say}.
 * Learning can ask at any time, so its prompts are kept apart, and `propose` gives their facts. Its embeddings know one topic.
 */
export async function startModel() {
  const model = { requests: [], script: [], embedded: [], learning: [], propose: () => [] };
  const { url, close } = await serve((request, body, response) => {
    if (request.url.endsWith("/embeddings")) {
      const texts = [body.input].flat();
      model.embedded.push(...texts);
      return sendJson(response, {
        data: texts.map((text, index) => ({ index, embedding: /自行车|bike/.test(text) ? [1, 1, 0] : [1, 0, 1] })),
      });
    }
    if (!request.url.endsWith("/chat/completions")) return response.writeHead(404).end("{}");
    const prompt = textOf(body.messages.at(-1));
    const isLearning = prompt.includes("<ganglion-messages>");
    (isLearning ? model.learning : model.requests).push(body);
    const id = `call${model.requests.length}`;
    const { tool, args, say = "ok" } = isLearning ? { say: JSON.stringify({ facts: model.propose(prompt) }) } : (model.script.shift() ?? {});
    const message = tool
      ? { role: "assistant", tool_calls: [{ index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } }] }
      : { role: "assistant", content: say };
    const finish_reason = tool ? "tool_calls" : "stop";
    const usage = { prompt_tokens: 100, completion_tokens: 5, total_tokens: 105 };
    if (!body.stream) return sendJson(response, { id, model: body.model, choices: [{ index: 0, message, finish_reason }], usage });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of [{ choices: [{ index: 0, delta: message }] }, { choices: [{ index: 0, delta: {}, finish_reason }], usage }]) {
      response.write(`data: ${JSON.stringify({ id, model: body.model, object: "chat.completion.chunk", ...chunk })}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  });
  return Object.assign(model, { url, close });
}

/** Enough of Telegram's bot API for real channel turns. A chat with a negative id is a group. */
export async function startTelegram() {
  const updates = [];
  let lastId = 1000;
  const chatOf = (id) => (Number(id) < 0 ? { id: Number(id), type: "supergroup", title: "Team" } : { id: Number(id), type: "private" });
  const now = () => Math.floor(Date.now() / 1000);
  const telegram = {
    sent: [],
    polls: 0,
    menu: [],
    onSend: () => {},
    receive(from, chat, text) {
      const entities = [...text.matchAll(/^\/[\w@]+/g)].map(([command]) => ({ type: "bot_command", offset: 0, length: command.length }));
      lastId++;
      updates.push({
        update_id: lastId,
        message: {
          message_id: lastId,
          date: now(),
          text,
          entities,
          chat: chatOf(chat),
          from: { id: from, is_bot: false, first_name: `User${from}` },
        },
      });
    },
  };
  async function answer(method, body) {
    if (method === "getMe") return { id: 999, is_bot: true, first_name: "Agent", username: "agent_bot" };
    if (method === "getWebhookInfo") return { url: "" };
    if (method === "setMyCommands") telegram.menu.push(...body.commands.map(({ command }) => command));
    if (method === "getChat") return chatOf(body.chat_id);
    if (method === "getUpdates") {
      telegram.polls++;
      for (let wait = 0; wait < 10 && updates.length === 0; wait++) await sleep(50);
      return updates.splice(0);
    }
    if (!/^send(Rich)?Message/.test(method)) return true;
    telegram.onSend();
    telegram.sent.push({ chat: Number(body.chat_id), text: body.text });
    lastId++;
    return { message_id: lastId, date: now(), chat: chatOf(body.chat_id), text: body.text };
  }
  const { url, close } = await serve(async (request, body, response) => {
    sendJson(response, { ok: true, result: await answer(request.url.split("?")[0].split("/").pop(), body) });
  });
  return Object.assign(telegram, { url, close });
}

/** Takes the requests that OpenClaw makes whatever its config says, and refuses them. */
export async function startDeadEnd() {
  const deadEnd = await serve((_request, _body, response) => response.writeHead(404).end());
  deadEnd.server.on("connect", (_request, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  return deadEnd;
}
