"""Run with the work folder as the current directory."""
import csv
import re
import sys

OUTPUT = 'balances.csv'
COLUMNS = ['customer_id', 'name', 'balance']
TOLERANCE = [0, None, 0.005]
KEY_COLUMNS = 1
ORDERED = True
EXPECTED = [
    [10, 'Birch Café', 11958.04],
    [34, 'Pine Freight', 10137.0],
    [14, 'Cedar Freight', 8426.34],
    [17, 'Elm Foods, Inc.', 8130.47],
    [26, 'Oak Labs', 7277.71],
    [39, 'Willow Freight', 6744.44],
    [27, 'Oak Foods, Inc.', 6483.43],
    [15, 'Cedar Café', 6450.81],
    [2, 'Alder Foods, Inc.', 5884.07],
    [31, 'Pine Labs', 5202.91],
    [35, 'Pine Café', 4856.13],
    [40, 'Willow Café', 4846.21],
    [29, 'Oak Freight', 4834.16],
    [38, 'Willow Media', 4575.94],
    [18, 'Elm Media', 4434.76],
    [33, 'Pine Media', 3552.74],
    [28, 'Oak Media', 3387.71],
    [11, 'Cedar Labs', 3265.84],
    [9, 'Birch Freight', 2806.59],
    [21, 'Maple Labs', 2735.71],
    [25, 'Maple Café', 2682.67],
    [36, 'Willow Labs', 2543.2],
    [1, 'Alder Labs', 1997.04],
    [24, 'Maple Freight', 1812.34],
    [16, 'Elm Labs', 1683.38],
    [3, 'Alder Media', 1446.38],
    [8, 'Birch Media', 1113.8],
    [23, 'Maple Media', 844.02],
    [5, 'Alder Café', 773.29],
    [19, 'Elm Freight', 286.02],
    [37, 'Willow Foods, Inc.', 268.46],
    [12, 'Cedar Foods, Inc.', 196.66],
]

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
