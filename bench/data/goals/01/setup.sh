#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4101)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

clean = []
for store in ["austin", "boston", "denver"]:
    rows = []
    for i in range(500):
        d = day(182); cents = R.randint(500, 350000); st = R.choice(["completed"] * 4 + ["cancelled", "pending"])
        clean.append((store, d, cents, st))
        rows.append([f"{store[0].upper()}{i:04}", d.strftime(R.choice(["%Y-%m-%d", "%m/%d/%Y", "%d %b %Y"])), f"${cents/100:,.2f}", R.choice([st, st.upper(), st + " "])])
    table(f"data/sales/{store}.csv", [["order_id", "date", "amount", "status"]] + dup(rows, 30), "utf-8-sig" if store == "boston" else "utf-8")
PY
