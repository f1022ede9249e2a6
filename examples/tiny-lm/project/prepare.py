"""The data and the score. The text is the language reference that comes with Python."""

import math
import re
from pydoc_data.topics import topics

ALPHABET = " abcdefghijklmnopqrstuvwxyz"
CONTEXT = 8
TRAINING_EXAMPLES = 30_000
VALIDATION_EXAMPLES = 6_000

# Many paragraphs stand in several topics. Each is taken once, so that none is in both halves.
_paragraphs = sorted({re.sub("[^a-z]+", " ", p.lower()) for text in topics.values() for p in text.split("\n\n")})


def _encode(paragraphs):
    return [ALPHABET.index(letter) for letter in " ".join(" ".join(paragraphs).split())]


_training = _encode(p for i, p in enumerate(_paragraphs) if i % 8)
_validation = _encode(_paragraphs[::8])


def examples(rng):
    """Yields the training examples: the letters so far, and the next one."""
    for _ in range(TRAINING_EXAMPLES):
        at = rng.randrange(CONTEXT, len(_training))
        yield _training[at - CONTEXT : at], _training[at]


def evaluate_bpb(predict):
    """Gives the bits for each letter of unseen text. predict(context) gives a weight for each letter."""
    step = (len(_validation) - CONTEXT) // VALIDATION_EXAMPLES
    bits = 0.0
    for at in range(CONTEXT, CONTEXT + step * VALIDATION_EXAMPLES, step):
        weights = predict(_validation[at - CONTEXT : at])
        assert len(weights) == len(ALPHABET) and min(weights) >= 0
        bits -= math.log2(weights[_validation[at]] / sum(weights))
    return bits / VALIDATION_EXAMPLES
