// What following one link gains and costs: on public sets, and on made-up questions that each need two memories.
import path from "node:path";
import { mean, readStores, recallOf } from "./data.js";
import { Ganglion } from "./ganglion.js";

/** @typedef {import("./data.js").Store} Store */

const english = {
  roles: (
    "dentist landlord manager tutor mechanic accountant neighbour lawyer plumber coach " +
    "barber cousin vet nanny architect broker tailor gardener pharmacist electrician"
  ).split(" "),
  names:
    "Alder Birch Cedar Dahlia Elm Fern Garnet Hazel Iris Juniper Kestrel Laurel Maple Nettle Olive Poppy Quince Rowan Sorrel Tansy".split(
      " ",
    ),
  facts: ["phone number", "birthday", "address"],
  role: (/** @type {string} */ role, /** @type {string} */ name) => `My ${role} is ${name}`,
  fact: (/** @type {string} */ name, /** @type {string} */ fact, /** @type {number} */ value) => `${name}'s ${fact} is ${value}`,
  ask: (/** @type {string} */ role, /** @type {string} */ fact) => `What is my ${role}'s ${fact}?`,
};
const chinese = {
  roles: "牙医 房东 主管 家教 修车工 会计 邻居 律师 水管工 教练 理发师 表弟 兽医 保姆 设计师 中介 裁缝 园丁 药剂师 电工".split(" "),
  names: "青松 翠柏 红枫 白桦 银杏 紫藤 丹桂 金橘 玉兰 海棠 芙蓉 茉莉 梧桐 杜鹃 石榴 樱桃 蔷薇 芭蕉 木棉 琵琶".split(" "),
  facts: ["手机号", "生日", "住址"],
  role: (/** @type {string} */ role, /** @type {string} */ name) => `我的${role}是${name}`,
  fact: (/** @type {string} */ name, /** @type {string} */ fact, /** @type {number} */ value) => `${name}的${fact}是 ${value}`,
  ask: (/** @type {string} */ role, /** @type {string} */ fact) => `我的${role}的${fact}是什么？`,
};

/**
 * @param {typeof english} words
 * @returns {Store}
 */
function chains(words) {
  const pairs = words.roles.flatMap((role, who) =>
    words.facts.map((fact, what) => ({ role, fact, name: words.names[who], who, id: `f${who}-${what}` })),
  );
  return {
    name: "chains",
    memories: [
      ...words.roles.map((role, who) => ({ id: `r${who}`, text: words.role(role, words.names[who]) })),
      ...pairs.map(({ id, name, fact }, i) => ({ id, text: words.fact(name, fact, 1000 + i) })),
    ],
    queries: pairs.map(({ id, role, fact, who }) => ({ query: words.ask(role, fact), gold: [`r${who}`, id] })),
  };
}

/** @param {string} data */
export async function links(data) {
  /** @type {[string, Store[], number][]} */
  const sets = [
    ["locomo", readStores(path.join(data, "locomo")), 10],
    ["memorybank-zh", readStores(path.join(data, "memorybank-zh")), 5],
    ["cmrc-zh", readStores(path.join(data, "cmrc-zh")), 10],
    ["chains", [chains(english), chains(chinese)], 3],
  ];
  for (const [set, stores, limit] of sets) {
    for (const follow of [false, true]) {
      const recalls = [];
      for (const { memories, queries } of stores) {
        const ganglion = new Ganglion({ "memory-system": { follow_links: follow } });
        await ganglion.load(memories);
        for (const query of queries) recalls.push({ ...query, recall: recallOf(query, await ganglion.search(query.query, limit)) });
        await ganglion.close();
      }
      const multiHop = recalls.filter(({ category }) => category === "multi-hop").map(({ recall }) => recall);
      const overall = mean(recalls.map(({ recall }) => recall)).toFixed(3);
      const ofMultiHop = multiHop.length ? `; ${multiHop.length} multi-hop: ${mean(multiHop).toFixed(3)}` : "";
      console.log(`${set} R@${limit}, links ${follow ? "on" : "off"}: ${overall}${ofMultiHop}`);
    }
  }
}
