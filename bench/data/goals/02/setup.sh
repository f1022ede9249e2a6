#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4102)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

staff = {i: R.choice(["研发部", "市场部", "销售部", "财务部", "行政部"]) for i in range(1, 81)}
table("data/员工名单.csv", [["工号", "姓名", "部门"]] + [[f"{i:05}", R.choice("王李张刘陈") + R.choice("伟芳敏静磊") + R.choice("华明军丽"), d] for i, d in staff.items()], "utf-8-sig")
clean = [(f"BX{i:05}", R.randint(1, 85), R.randint(2000, 900000), R.choice(["已通过"] * 3 + ["已驳回", "审批中"])) for i in range(1200)]
rows = dup([[n, R.choice([str(e), f"{e:05}"]), f"{c/100:,.2f}", s] for n, e, c, s in clean], 50)
table("data/报销明细.csv", [["2024年上半年报销明细表"], ["单号", "工号", "金额（元）", "审批状态"]] + rows + [["合计", "", f"{sum(float(r[2].replace(',', '')) for r in rows):,.2f}", ""]], "gbk")
PY
