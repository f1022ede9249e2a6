#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4110)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

rate = {}; rows = []
for n in range(60):
    d = T0 + timedelta(days=n)
    if d.weekday() < 5:
        now = {c: round(b * R.uniform(.98, 1.02), 4) for c, b in [("USD", 7.15), ("EUR", 7.8), ("JPY", 4.85)]}
        rows += [[f"{d:%Y%m%d}", c, 100 if c == "JPY" else 1, r] for c, r in now.items()]
    rate[d] = dict(now, JPY=now["JPY"] / 100, CNY=1)
table("data/汇率.csv", [["日期", "币种", "外币单位", "折合人民币"]] + rows[::-1], "gbk")
clean = []; web = []; app = []; log = []
for i in range(1400):
    d = day(60); cur = R.choice(["USD", "EUR", "JPY", "CNY"]); cat = R.choice(["家居", "服饰", "数码", "美妆", "户外", "母婴"])
    amt = R.randint(900, 90000) if cur == "JPY" else R.randint(900, 200000) / 100
    tries = R.choice([[]] * 15 + [["SUCCESS"], ["FAILED"], ["FAILED", "SUCCESS"]])
    log += [f"{d + timedelta(days=3 + j):%Y-%m-%d} 10:00:00 refund order=D{i:05} result={r}" for j, r in enumerate(tries)]
    clean.append((d, cur, cat, amt, tries))
    if i % 2: web.append([f"D{i:05}", f"{d.year}/{d.month}/{d.day}", cat, cur, f"{amt:,}"])
    else: app.append([cat, f"D{i:05}", amt, cur.lower(), f"{d:%Y-%m-%d}"])
table("data/orders/web.csv", [["订单号", "下单日期", "类目", "币种", "金额"]] + dup(web, 30), "utf-8-sig")
table("data/orders/app.tsv", [["category", "order_no", "amount", "currency", "order_date"]] + dup(app, 30), sep="\t")
write("data/refunds.log", ("\n".join(sorted(log)) + "\n").encode())
PY
