import { spread, timeEach } from "./data.js";
import { Ganglion } from "./ganglion.js";

export async function latency() {
  const ganglion = new Ganglion();
  await ganglion.load(Array.from({ length: 200 }, (_, i) => ({ id: `m${i}`, text: `第 ${i} 个项目的负责人在 room ${i}` })));
  await ganglion.call("memory.save", { text: "我对花生过敏" });
  const messages = Array.from({ length: 3000 }, (_, i) => (i % 2 ? `我对什么过敏？${i}` : `Please review the change in file number ${i}`));
  for (const event of ["message", "prompt"]) {
    console.log(`${event} hook: ${spread(await timeEach(messages, (text) => ganglion.call(`event.${event}`, { text })))}`);
  }
  await ganglion.close();
  const runs = messages.slice(0, 100);
  console.log(`cold CLI search: ${spread(await timeEach(runs, (text) => ganglion.cli("memory", "search", text)))}`);
  console.log(`cold CLI say 记住: ${spread(await timeEach(runs, (text) => ganglion.cli("say", `记住 ${text} 号`)))}`);
}
