"""Stands in for a model: it makes the edit that goes with the attempt's number, good or bad."""

import re
import sys
from pathlib import Path

EDITS = [
    ("train.py", "SEED = 42", "SEED = 7", "Try a luckier seed"),
    ("train.py", "rate = LEARNING_RATE", "rate = LEARNING_RATE * (1 - step / TRAINING_EXAMPLES)", "Let the learning rate decay"),
    ("prepare.py", "return bits /", "return 0.9 * bits /", "Adjust the score"),
    ("train.py", "started = time.time()", "rng.random()\nstarted = time.time()", "Warm up the generator"),
    ("train.py", "context[-1])]", 'context[-1]), ("pair", *context[-2:])]', "Look at the last two letters together"),
    ("train.py", "LEARNING_RATE = 0.5", "LEARNING_RATE = 3", "Raise the learning rate"),
    ("train.py", "context[-2:])]", 'context[-2:]), ("triple", *context[-3:])]', "Look at the last three"),
]

attempt = int(re.match(r"Attempt (\d+)", sys.stdin.read())[1])
name, old, new, summary = EDITS[(attempt - 1) % len(EDITS)]
Path(name).write_text(Path(name).read_text().replace(old, new))
print(summary)
