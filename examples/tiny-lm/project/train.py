"""Learns to predict the next letter, by softmax regression on the letters before it."""

import math
import random
import time
from collections import defaultdict

from prepare import ALPHABET, TRAINING_EXAMPLES, evaluate_bpb, examples

SEED = 42
LEARNING_RATE = 0.5
INIT_SCALE = 0.1

rng = random.Random(SEED)
weights = defaultdict(lambda: [rng.gauss(0, INIT_SCALE) for _ in ALPHABET])


def features(context):
    return [("last", context[-1])]


def predict(context):
    logits = [sum(column) for column in zip(*(weights[feature] for feature in features(context)))]
    top = max(logits)
    scores = [math.exp(logit - top) for logit in logits]
    total = sum(scores)
    return [score / total for score in scores]


started = time.time()
for step, (context, letter) in enumerate(examples(rng)):
    rate = LEARNING_RATE
    gradient = predict(context)
    gradient[letter] -= 1
    for feature in features(context):
        weights[feature] = [weight - rate * slope for weight, slope in zip(weights[feature], gradient)]

val_bpb = evaluate_bpb(predict)
print("---")
print(f"val_bpb:          {val_bpb:.6f}")
print(f"training_seconds: {time.time() - started:.2f}")
print(f"num_params:       {len(weights) * len(ALPHABET)}")
print(f"num_steps:        {TRAINING_EXAMPLES}")
