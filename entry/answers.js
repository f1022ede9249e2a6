// Reads what the model said out of a session's transcript.

/** @typedef {{role?: string, content?: string | {type?: string, text?: string}[]}} TranscriptMessage */

/**
 * Gives the model's words since the person's last message, without its reasoning and its tool calls.
 * @param {unknown[]} transcript
 */
export function answerIn(transcript) {
  const messages = /** @type {TranscriptMessage[]} */ (transcript);
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const answers = messages.slice(asked + 1).filter(({ role }) => role === "assistant");
  return answers.flatMap(textsOf).join("\n").trim();
}

/** @param {TranscriptMessage} message */
function textsOf({ content = [] }) {
  if (typeof content === "string") return [content];
  return content.filter(({ type }) => type === "text").map(({ text = "" }) => text);
}
