#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4103)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

clean = []; lines = []
for i in range(3000):
    e = R.choice(["/health", "/api/users/{id}", "/api/orders", "/api/orders/{id}", "/api/orders/{id}/items", "/api/v2/search"])
    st = R.choice([200] * 14 + [304, 404, 500, 503]); ms = int(R.lognormvariate(5.3, 1)) + 1
    ts = (T0 + timedelta(seconds=i * 37)).isoformat() + "Z"
    clean.append((e, st, ms))
    p = e.replace("{id}", str(R.randint(1, 9999))) + R.choice(["", "", "?page=2"])
    lines.append(f"{ts} GET {p} {st} " + (f"{ms/1000:.3f}s" if ms >= 1000 else f"{ms}ms"))
    if R.random() < .02: lines.append(R.choice([f"{ts} WARN pool exhausted", f"{ts} GET /api/ord", ""]))
write("logs/api.log.1.gz", gzip.compress(("\n".join(lines[:1400]) + "\n").encode(), mtime=0))
write("logs/api.log", ("\n".join(lines[1400:]) + "\n").encode())
PY
