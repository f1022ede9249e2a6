"""Run with the work folder as the current directory."""
import csv
import re
import sys

OUTPUT = 'stock_diff.csv'
COLUMNS = ['SKU', '账面数', '实盘数', '差异']
TOLERANCE = [None, 0, 0, 0]
KEY_COLUMNS = 1
ORDERED = True
EXPECTED = [
    ['SP-002', 2671, 2659, -12],
    ['SP-014', 5377, 0, -5377],
    ['SP-015', 4172, 4169, -3],
    ['SP-017', 5970, 5975, 5],
    ['SP-018', 4787, 4784, -3],
    ['SP-020', 4960, 0, -4960],
    ['SP-021', 3812, 3800, -12],
    ['SP-022', 5758, 5755, -3],
    ['SP-023', 4835, 4823, -12],
    ['SP-025', 4836, 4841, 5],
    ['SP-028', 5637, 5625, -12],
    ['SP-030', 4866, 4871, 5],
    ['SP-031', 3146, 3134, -12],
    ['SP-036', 2922, 2910, -12],
    ['SP-040', 2739, 2744, 5],
    ['SP-044', 4496, 0, -4496],
    ['SP-048', 5659, 5656, -3],
    ['SP-049', 3473, 0, -3473],
    ['SP-052', 3553, 3558, 5],
    ['SP-057', 7189, 7194, 5],
    ['SP-060', 3711, 3708, -3],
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
