#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4107)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

sensors = [{"id": f"S{i}", "site": ["Bergen", "Dayton", "Graz", "Leeds"][i % 4], "unit": "F" if i % 3 == 1 else "C"} for i in range(8)]
write("data/sensors.json", json.dumps({"sensors": sensors}, indent=2).encode())
clean = []; first = []; later = []
for s in sensors:
    for h in range(300):
        t = T0 + timedelta(hours=h)
        for rev in range(1, R.choice([1] * 8 + [2, 3]) + 1):
            c = R.gauss(3 + int(s["id"][1]) / 2, 2)
            v = None if R.random() < .06 else round(c * 1.8 + 32 if s["unit"] == "F" else c, 1)
            text = R.choice(["", "NA", "-999"]) if v is None else str(v)
            if rev == 1: first.append([s["id"], t.isoformat(), rev, text])
            else: later.append([s["id"], t.strftime("%d.%m.%Y %H:%M"), rev, text.replace(".", ",")])
        clean.append((s, v))
head = [["sensor", "time", "revision", "value"]]
table("data/readings/logger.csv", [["# ColdTrack export v3"]] + head + first)
table("data/readings/corrections.csv", head + dup(later, 0), "utf-8-sig", ";")
PY
