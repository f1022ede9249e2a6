// Stands between Ganglion and an embeddings endpoint. Ganglion goes on by keywords, in silence, when a query's
// vector is late or refused, which a benchmark would report as poor recall by meaning.
import { serveEmbeddings } from "./endpoint.js";

/**
 * Passes each request on, and tells of a query that got no vector in time. A batch may be slow or refused: Ganglion tries it again.
 * @param {string} url
 * @param {number} waitMs
 * @param {(cause: string) => void} onLostQuery
 */
export function relay(url, waitMs, onLostQuery) {
  return serveEmbeddings(async (body, response, request) => {
    const isQuery = body.input.length === 1;
    const { authorization } = request.headers;
    try {
      const answer = await fetch(`${url.replace(/\/$/, "")}${request.url}`, {
        method: "POST",
        headers: { "content-type": "application/json", ...(authorization && { authorization }) },
        body: JSON.stringify(body),
        signal: isQuery ? AbortSignal.timeout(waitMs) : null,
      });
      const text = await answer.text();
      if (isQuery && !answer.ok) onLostQuery(`it answered ${answer.status}`);
      else if (isQuery && !holdsVector(text)) onLostQuery("its answer held none");
      const retryAfter = answer.headers.get("retry-after");
      response.writeHead(answer.status, retryAfter ? { "retry-after": retryAfter } : {}).end(text);
    } catch (error) {
      const isLate = error instanceof Error && error.name === "TimeoutError";
      if (isQuery) onLostQuery(isLate ? `it took over ${waitMs} ms` : "it could not be reached");
      response.writeHead(502).end(`${url}: ${error}`);
    }
  });
}

/** @param {string} text */
function holdsVector(text) {
  try {
    const { data } = /** @type {{data: {embedding: number[]}[]}} */ (JSON.parse(text));
    return data.length === 1 && Number.isFinite(data[0].embedding[0]);
  } catch {
    return false;
  }
}
