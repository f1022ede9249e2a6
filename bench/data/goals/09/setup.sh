#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4109)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

agents = {f"{n}@example.com": ["Accounts", "Billing", "Devices", "Platform"][i % 4] for i, n in enumerate("ana ben chen dev eli fay gus hana ivo jo kai lena".split())}
table("data/agents.csv", [["Support roster (exported 2024-04-01)"], ["email", "team"]] + dup([list(x) for x in agents.items()], 2), "utf-8-sig")
table("data/sla.tsv", [["priority", "limit"], ["urgent", "4 hours"], ["high", "1 day"], ["normal", "3 days"]], sep="\t")
limit = {"urgent": 240, "high": 1440, "normal": 4320}; clean = []; lines = []
fmt = lambda t: t.strftime(R.choice(["%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M"]))
for i in range(600):
    o = day(80) + timedelta(minutes=R.randrange(1440)); p = R.choice(list(limit))
    for v in range(1, R.randint(1, 3) + 1):
        a = R.choice(list(agents)); done = R.random() < .75
        m = limit[p] if R.random() < .04 else R.randint(10, limit[p] * 3 // 2)
        lines.append(json.dumps({"id": i + 1000, "version": v, "agent": R.choice([a, a.capitalize()]), "priority": R.choice([p, p.upper()]), "status": "closed" if done else "open", "opened": fmt(o), "closed": fmt(o + timedelta(minutes=m)) if done else None}))
    clean.append((a, p, m, done))
write("data/tickets.jsonl", ("\n".join(dup(lines, 20)) + "\n").encode())
PY
