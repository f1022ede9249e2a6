// The server under the benchmarks' own embeddings endpoints.
import { once } from "node:events";
import http from "node:http";

/**
 * Listens on a free port of loopback, and gives each request to `answer` with its body read.
 * @param {(body: {input: string[]}, response: http.ServerResponse, request: http.IncomingMessage) => Promise<void>} answer
 */
export async function serveEmbeddings(answer) {
  const server = http.createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    await answer(body, response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}` };
}
