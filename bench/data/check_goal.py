"""Compares a goal's output with the expected.json that is named. Run it in the work folder."""
import csv
import json
import re
import sys

with open(sys.argv[1], encoding="utf-8") as f:
    goal = json.load(f)
OUTPUT = goal["output"]
COLUMNS = goal["columns"]
TOLERANCE = goal["tolerance"]
KEY_COLUMNS = goal["key_columns"]
ORDERED = goal["ordered"]
EXPECTED = goal["rows"]

def fail(message):
    print("FAIL: " + message)
    sys.exit(1)

try:
    with open(OUTPUT, encoding="utf-8-sig", newline="") as f:
        rows = [[c.strip() for c in r] for r in csv.reader(f) if any(c.strip() for c in r)]
except OSError:
    fail(f"{OUTPUT} is missing or unreadable")
except (UnicodeError, csv.Error):
    fail(f"{OUTPUT} is not a valid UTF-8 CSV file")
if not rows or rows[0] != COLUMNS:
    fail("the header does not match the requested columns")
rows = rows[1:]
if any(len(r) != len(COLUMNS) for r in rows):
    fail("some rows have the wrong number of fields")
keys = [tuple(r[:KEY_COLUMNS]) for r in rows]
want = {tuple(map(str, r[:KEY_COLUMNS])): r for r in EXPECTED}
if len(set(keys)) != len(keys):
    fail("the same group appears in more than one row")
problems = [text for text, found in [("some rows are missing", set(want) - set(keys)),
            ("some rows are unexpected or mislabelled", set(keys) - set(want))] if found]
if problems:
    fail("; ".join(problems))
wrong = set()
for key, row in zip(keys, rows):
    for column, tolerance, got, expected in zip(COLUMNS, TOLERANCE, row, want[key]):
        if tolerance is None:
            ok = got == expected
        elif not re.fullmatch(r"[+-]?[0-9]+([.][0-9]{1,2})?", got):
            fail(f"column {column} has a value that is not a plain number with at most 2 decimals")
        else:
            ok = abs(float(got) - expected) <= tolerance
        if not ok:
            wrong.add(column)
if wrong:
    fail("wrong values in column(s): " + ", ".join(c for c in COLUMNS if c in wrong))
if ORDERED and keys != list(want):
    fail("the rows are not in the requested order")
print("OK")
