"""Multilingual vectors for texts and their tokens, from a BERT model in int8 on ONNX Runtime."""

import itertools
import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache
from dragoman.models.onnx_graph import Graph
from dragoman.models.onnx_session import open_session
from dragoman.segmenter.lstm import Floats

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS, _BATCH_TOKENS = 256, 512


class Encoder:
    def __init__(self, cache: ModelCache, model: str = DEFAULT_MODEL) -> None:
        published = cache.fetch(model, _FILES)
        inputs = [published / name for name in _FILES]
        folder = cache.derive("encoder", inputs, partial(_convert, published))
        self._tokenizer = Tokenizer.from_file(str(published / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        self._table = np.load(folder / "tokens.npy", mmap_mode="r")
        self._session = open_session(folder / "encoder.onnx")

    def sentence_vectors(self, texts: Sequence[str]) -> Floats:
        """The mean of each text's tokens, of length one."""
        means = {text: tokens.mean(0) for text, tokens in self._encode(texts)}
        return _unit(np.array([means[text] for text in texts]).reshape(-1, self._table.shape[1]))

    def bert_scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """BERTScore's F, in which each token takes the likest token of the other text."""
        tokens = {t: _unit(rows[1:-1]) for t, rows in self._encode([*itertools.chain(*pairs)])}
        scores = np.zeros(len(pairs), np.float32)
        for at, (one, other) in enumerate(pairs):
            if (likeness := tokens[one] @ tokens[other].T).size:
                precision, recall = likeness.max(1).mean(), likeness.max(0).mean()
                scores[at] = 2 * precision * recall / (precision + recall)
        return scores

    def _encode(self, texts: Sequence[str]) -> Iterator[tuple[str, Floats]]:
        """Texts of one length go together, so nothing is padded."""
        rows = {text: self._tokenizer.encode(text).ids for text in texts}
        by_length = sorted(rows, key=lambda text: len(rows[text]))
        for length, group in itertools.groupby(by_length, lambda text: len(rows[text])):
            while batch := list(itertools.islice(group, _BATCH_TOKENS // length)):
                embedded = self._table[[rows[text] for text in batch]].astype(np.float32)
                inputs = {"embedded": embedded, "positions": np.arange(length)}
                yield from zip(batch, self._session.run(None, inputs)[0], strict=True)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True), np.float32)


def _convert(published: Path, folder: Path) -> None:
    config = json.loads((published / "config.json").read_bytes())
    if config.get("model_type") != "bert":
        raise DragomanError(f"{published} holds no BERT model, which is all that the encoder reads")
    saved = load_file(published / "model.safetensors")
    weights = {name.removeprefix("bert."): value for name, value in saved.items()}
    np.save(folder / "tokens.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    graph = Graph(weights)
    width, heads = config["hidden_size"], config["num_attention_heads"]
    table = weights["embeddings.position_embeddings.weight"]
    table = table + weights["embeddings.token_type_embeddings.weight"][0]
    positions = graph.op("Gather", table, graph.input("positions", ["tokens"], np.int64))
    x = graph.op("Add", graph.input("embedded", ["texts", "tokens", width]), positions)
    x = graph.layer_norm(x, "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = [graph.linear(x, f"{layer}.attention.self.{p}") for p in ("query", "key", "value")]
        attended = graph.op("MultiHeadAttention", *parts, num_heads=heads, domain="com.microsoft")
        x = graph.op("Add", x, graph.linear(attended, f"{layer}.attention.output.dense"))
        x = graph.layer_norm(x, f"{layer}.attention.output.LayerNorm")
        inner = graph.gelu(graph.linear(x, f"{layer}.intermediate.dense"))
        x = graph.op("Add", x, graph.linear_by_row(inner, f"{layer}.output.dense"))
        x = graph.layer_norm(x, f"{layer}.output.LayerNorm")
    graph.output("vectors", x)
    graph.save(folder / "encoder.onnx")
