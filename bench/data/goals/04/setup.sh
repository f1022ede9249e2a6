#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4104)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

tests = [f"u{i}" for i in R.sample(range(200), 8)]
write("test_accounts.txt", ("# 内部测试账号\n" + "\n".join(tests) + "\n").encode())
clean = []
for platform in ["ios", "android"]:
    lines = []
    for i in range(900):
        t = (T0 + timedelta(seconds=R.randrange(14 * 86400))).replace(tzinfo=timezone.utc)
        u = None if R.random() < .04 else f"u{R.randrange(200)}"; k = R.choice(["view", "view", "click", "purchase"])
        clean.append((t, u, k))
        e = {"event_id": f"{platform[0]}{i}", "type": k}
        e.update({"ts": t.astimezone(timezone(timedelta(hours=R.choice([0, 8])))).isoformat(), "user_id": u} if platform == "ios" else {"ts": int(t.timestamp()) * 1000, "user": {"id": u}})
        lines.append(json.dumps(e))
    write(f"events/{platform}.jsonl", ("\n".join(dup(lines + ['{"event_id": "x9", "ty'] * 5, 60)) + "\n").encode())
PY
