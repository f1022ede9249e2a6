#!/usr/bin/env bash
set -euo pipefail
python3 - <<'PY'
import csv, gzip, io, json, random, sqlite3
from datetime import datetime, timedelta, timezone
from pathlib import Path

R = random.Random(4105)
T0 = datetime(2024, 1, 1)
def day(n): return T0 + timedelta(days=R.randrange(n))
def dup(rows, n):
    rows = rows + R.sample(rows, n); R.shuffle(rows); return rows
def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_bytes(data)
def table(path, rows, enc="utf-8", sep=","):
    s = io.StringIO(); csv.writer(s, delimiter=sep).writerows(rows); write(path, s.getvalue().encode(enc))

names = [f"{a} {b}" for a in ["Alder", "Birch", "Cedar", "Elm", "Maple", "Oak", "Pine", "Willow"] for b in ["Labs", "Foods, Inc.", "Media", "Freight", "Café"]]
inv = [(f"INV-{i:04}", R.randint(1, 40), R.randint(10000, 600000), R.choice(["issued"] * 8 + ["void", "VOID"])) for i in range(400)]
db = sqlite3.connect("billing.db")
db.executescript("DROP TABLE IF EXISTS customers; DROP TABLE IF EXISTS invoices; CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT); CREATE TABLE invoices(invoice_no TEXT PRIMARY KEY, customer_id INTEGER, total_cents INTEGER, status TEXT);")
db.executemany("INSERT INTO customers VALUES (?,?)", enumerate(names, 1)); db.executemany("INSERT INTO invoices VALUES (?,?,?,?)", inv); db.commit(); db.close()
pay = [("INV-9001", 45000, "settled")]
for n, c, t, s in inv:
    for part in R.choice([[t]] * 6 + [[t // 2, t - t // 2]] * 3 + [[t // 3], []]):
        if R.random() < .1: pay.append((n, part, "failed"))
        pay.append((n, part, "settled"))
table("data/payments.tsv", [["payment_id", "invoice", "amount_usd", "state"]] + dup([[f"P{i}", R.choice([n, n.lower(), " " + n]), f"{c/100:,.2f}", s] for i, (n, c, s) in enumerate(pay)], 25), sep="\t")
PY
