"""Serves a BERT sentence-transformers model as /v1/embeddings on loopback, for `scripts/bench meaning`.

usage: python embeddings.py MODEL_FOLDER PORT      needs numpy, scipy, safetensors and tokenizers<1
"""
import functools
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import ndtr
from tokenizers import Tokenizer

folder, port = Path(sys.argv[1]), int(sys.argv[2])
config = json.loads((folder / "config.json").read_text())
# Transposed once, as the products below need them.
weights = {name: np.ascontiguousarray(w.T) if name.startswith("encoder") else w for name, w in load_file(folder / "model.safetensors").items()}
tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
tokenizer.no_padding()
tokenizer.enable_truncation(128)  # As sentence-transformers does for this model.
known = {}


def dense(x, name):
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def norm(x, name):
    x = x - x.mean(-1, keepdims=True)
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + config["layer_norm_eps"]) * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def attend(*qkv):
    q, k, v = (m.reshape(len(m), config["num_attention_heads"], -1).swapaxes(0, 1) for m in qkv)
    scores = q @ k.swapaxes(1, 2) * q.shape[-1] ** -0.5
    scores = np.exp(scores - scores.max(-1, keepdims=True))
    return (scores / scores.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(qkv[0].shape)


def embed(texts):
    """Mean-pooled vectors. The texts' tokens go through each layer together, and attend within their own text."""
    ids = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    by_text = functools.partial(np.split, indices_or_sections=np.cumsum([len(i) for i in ids])[:-1])
    words, places, kinds = (weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type"))
    x = norm(np.concatenate([words[i] + places[: len(i)] + kinds[0] for i in ids]), "embeddings.LayerNorm")
    for n in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{n}"
        mixed = np.concatenate(list(map(attend, *(by_text(dense(x, f"{layer}.attention.self.{name}")) for name in ("query", "key", "value")))))
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output.LayerNorm")
        wide = dense(x, f"{layer}.intermediate.dense")
        x = norm(x + dense(wide * ndtr(wide), f"{layer}.output.dense"), f"{layer}.output.LayerNorm")
    return [tokens.mean(0) for tokens in by_text(x)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, embed(new)))
        body = json.dumps({"data": [{"index": i, "embedding": known[text].tolist()} for i, text in enumerate(texts)]}).encode()
        self.send_response(200)
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()
