#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4106)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

subjects = ["语文", "数学", "英语"]; clean = []; resit = []
for ci, cls in enumerate(["一班", "二班", "三班"]):
    order = R.sample(subjects, 3); rows = []
    for i in range(48):
        sid = f"2024{ci+1}{i+1:02}"; row = [sid]
        for s in order:
            v = None if R.random() < .08 else R.randint(38, 100)
            row.append(R.choice(["缺考", ""]) if v is None else R.choice([str(v)] * 5 + [f"{v}分"]))
            if (v is None or v < 60) and R.random() < .5:
                v = R.randint(45, 80); resit.append([sid, s, v])
            clean.append((cls, s, v))
        rows.append(row)
    table(f"data/成绩/{cls}.csv", [[cls + "期末成绩单"], []][:ci] + [["学号"] + order] + dup(rows, 3), ["utf-8-sig", "gbk", "utf-8"][ci])
table("data/补考.tsv", [["学号", "科目", "补考成绩"]] + resit, sep="\t")
PY
