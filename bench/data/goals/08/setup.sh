#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4108)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

items = [(f"SP-{i:03}", R.randint(3000, 6000), R.choice([6, 12, 24])) for i in range(1, 61)]
db = sqlite3.connect("warehouse.db")
db.executescript("DROP TABLE IF EXISTS products; CREATE TABLE products(sku TEXT PRIMARY KEY, opening_pcs INTEGER, pcs_per_box INTEGER);")
db.executemany("INSERT INTO products VALUES (?,?,?)", items); db.commit(); db.close()
book = {s: o for s, o, _ in items}; rows = []
for i in range(1800):
    s, _, box = R.choice(items); d = day(105); k = R.choice(["入库", "出库", "出库", "退货"]); u = R.choice(["件", "箱"]); q = R.randint(1, 20)
    if d.month <= 3: book[s] += q * (box if u == "箱" else 1) * (-1 if k == "出库" else 1)
    rows.append([f"L{i:05}", R.choice([f"{d:%Y-%m-%d}", f"{d.year}/{d.month}/{d.day}", f"{d.year}年{d.month}月{d.day}日"]), R.choice([s, s.lower(), s + " "]), k, q, u])
table("data/流水.csv", [["流水号", "日期", "SKU", "类型", "数量", "单位"]] + dup(rows, 70), "gbk")
count = {s: b + R.choice([0] * 9 + [-12, -3, 5]) for s, b in book.items() if R.random() > .05}
table("data/盘点.tsv", [["一季度盘点表"], ["SKU", "实盘（件）"]] + [[s, f"{c:,}"] for s, c in count.items()], "utf-8-sig", "\t")
PY
