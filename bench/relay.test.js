import assert from "node:assert/strict";
import { it } from "node:test";
import { sendJson, serve } from "../e2e/support/mocks.js";
import { relay } from "./relay.js";

/** Asks a scripted endpoint through the relay. */
async function ask(t, input, handler, waitMs = 600_000) {
  const endpoint = await serve(handler);
  const lost = [];
  const relayed = await relay(`${endpoint.url}/v1/`, waitMs, (cause) => lost.push(cause));
  t.after(() => [endpoint, relayed].forEach(({ server }) => server.close().closeAllConnections()));
  const answer = await fetch(`${relayed.url}/embeddings`, {
    method: "POST",
    headers: { authorization: "Bearer key" },
    body: JSON.stringify({ input }),
  });
  return { status: answer.status, retryAfter: answer.headers.get("retry-after"), text: await answer.text(), lost };
}

const refuse = (_request, _body, response) => response.writeHead(429, { "retry-after": "7" }).end("later");

it("passes on a query with its key, and brings back the answer", async (t) => {
  const data = [{ index: 0, embedding: [1, 2] }];
  const echo = (request, body, response) =>
    sendJson(response, { data, heard: `${request.url} ${request.headers.authorization} ${JSON.stringify(body)}` });
  const { text, lost } = await ask(t, ["车位"], echo);
  assert.deepEqual(JSON.parse(text).data, data);
  assert.equal(JSON.parse(text).heard, '/v1/embeddings Bearer key {"input":["车位"]}');
  assert.deepEqual(lost, []);
});

it("tells of a query that is late, refused or cut off", async (t) => {
  assert.deepEqual((await ask(t, ["a"], () => {}, 20)).lost, ["it took over 20 ms"]);
  assert.deepEqual((await ask(t, ["a"], refuse)).lost, ["it answered 429"]);
  assert.deepEqual((await ask(t, ["a"], (request) => request.socket.destroy())).lost, ["it could not be reached"]);
});

it("tells of a query whose answer is a success with no vector", async (t) => {
  for (const text of ["", "<html>", "null", '{"error":"busy"}', '{"data":[]}', '{"data":[{"embedding":[]}]}', '{"data":[{"embedding":"AAA"}]}']) {
    assert.deepEqual((await ask(t, ["a"], (_request, _body, response) => response.end(text))).lost, ["its answer held none"], text);
  }
});

it("leaves a refused batch to Ganglion", async (t) => {
  assert.deepEqual(await ask(t, ["a", "b"], refuse), { status: 429, retryAfter: "7", text: "later", lost: [] });
});
