// task-tree, on OpenClaw's own model, with real Python.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { STRANGER, until } from "./openclaw.js";

const python = (code, more = "") => ({ say: `${more}<python>\n${code}\n</python><msg>完成了</msg>` });
const total = (column) =>
  `import csv\nopen('runs', 'a').write('x')\n` +
  `print(sum(int(r['${column}']) for r in csv.DictReader(open('销售.csv'))), file=open('total.txt', 'w'))`;

export function tasksInTheGateway(claw) {
  const inWorkspace = (name) => path.join(claw.workspace, name);

  it("splits a CSV analysis, repairs it, resumes it after a kill, and closes it on its check", async (t) => {
    fs.mkdirSync(claw.workspace, { recursive: true });
    fs.writeFileSync(inWorkspace("销售.csv"), "月份,金额\n1,5\n2,16\n");
    const from = claw.model.requests.length;
    const asked = claw.told(/全部批准 \w{6}/);
    const split = { say: "<task>求销售总额<check>test -s total.txt</check></task><task>写出 out.csv</task>" };
    assert.match((await claw.chat("拆解任务 分析 销售.csv，检查：`grep -qx 21 out.csv`", { script: [split] })).reply, /正在.*处理/);
    const [approval] = (await asked).match(/全部批准 \w{6}/);
    await claw.chat(approval, { from: STRANGER });
    assert.ok(!fs.existsSync(inWorkspace("runs")));

    const ended = claw.told(/t1 .*已验证/);
    const hang = python("import time\nopen('hanging', 'w')\ntime.sleep(600)");
    const script = [
      python(total("amount")),
      python(total("金额"), "<error>列名是中文的“金额”</error>"),
      hang,
      python("open('out.csv', 'w').write(open('total.txt').read())\nprint('总额 21')"),
      { say: "<msg>销售总额是 21。</msg>" },
    ];
    await claw.chat(approval, { script });
    await until("the second part", () => fs.existsSync(inWorkspace("hanging")));
    process.kill(claw.descendants(/serve-plugin task-tree$/)[0].pid, "SIGKILL");
    t.diagnostic(await ended);
    assert.match(await ended, /t3 写出 out\.csv — 未经验证[^]*总额 21[^]*回答：销售总额是 21/);
    assert.match(JSON.stringify(claw.model.requests.slice(from)), /Traceback[^]*KeyError: 'amount'/);
    assert.equal(fs.readFileSync(inWorkspace("runs"), "utf8"), "xx");
  });

  it("takes /task, and has the lesson in the next run's prompt", async () => {
    const from = claw.model.requests.length;
    const ended = claw.told(/t4 .*(unverified|未经验证)/);
    await claw.chat("/task chart 销售总额 by month --yes", { script: [python("print('charted')"), { say: "Drawn." }] });
    assert.match(await ended, /charted/);
    assert.match(JSON.stringify(claw.model.requests[from]), /列名是中文的/);
  });

  it("lets the agent track its own work by tool", async () => {
    const task = (args) => ({ tool: "ganglion_task", args });
    const { toolResults } = await claw.chat("Track the release", {
      script: [task({ action: "add", title: "Release" }), task({ action: "next" }), task({ action: "done", id: "t5" })],
    });
    assert.match(toolResults[2], /"status":"done","verified":false/);
  });

  it("makes a list of a goal that is no program, and ticks it off by chat", async () => {
    const listed = claw.told(/这些步骤由你来做/);
    await claw.chat("拆解任务 周末搬家", { script: [{ say: "<todo>预约搬家公司</todo><todo>打包厨房</todo>" }] });
    assert.match(await listed, /\[ \] t7 预约搬家公司/);
    assert.match((await claw.chat("打包厨房做完了")).reply, /\[x\] t8 打包厨房/);
    assert.match((await claw.chat("done t7")).reply, /\[x\] t6 周末搬家/);
  });
}
