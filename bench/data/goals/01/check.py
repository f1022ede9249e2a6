"""Run with the work folder as the current directory."""
import csv
import re
import sys

OUTPUT = 'monthly_revenue.csv'
COLUMNS = ['store', 'month', 'orders', 'revenue']
TOLERANCE = [None, None, 0, 0.005]
KEY_COLUMNS = 2
ORDERED = True
EXPECTED = [
    ['austin', '2024-01', 52, 91855.69],
    ['austin', '2024-02', 55, 97441.94],
    ['austin', '2024-03', 73, 139251.97],
    ['austin', '2024-04', 59, 107991.01],
    ['austin', '2024-05', 45, 87884.3],
    ['austin', '2024-06', 62, 110474.43],
    ['boston', '2024-01', 55, 94742.64],
    ['boston', '2024-02', 51, 90821.21],
    ['boston', '2024-03', 58, 106604.75],
    ['boston', '2024-04', 64, 107124.32],
    ['boston', '2024-05', 43, 87118.86],
    ['boston', '2024-06', 44, 83166.69],
    ['denver', '2024-01', 68, 117090.33],
    ['denver', '2024-02', 37, 68701.68],
    ['denver', '2024-03', 63, 116680.57],
    ['denver', '2024-04', 57, 107712.83],
    ['denver', '2024-05', 57, 117977.39],
    ['denver', '2024-06', 59, 90705.05],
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
