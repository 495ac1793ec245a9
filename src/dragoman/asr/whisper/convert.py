"""From a Whisper checkpoint in the transformers layout to an encoder and a cached decoder.

Every attention over audio takes extra keys and values as inputs, with a bias on their scores.
`network.py` passes a summary of the silence that the cut window leaves out.
"""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from dragoman.asr.whisper.vocabulary import Vocabulary
from dragoman.errors import DragomanError
from dragoman.models.onnx_graph import Graph

log = logging.getLogger(__name__)

_HEAD_SIZE = 64
_CANDIDATES = 8


def convert(source: Path, folder: Path, in_int8: bool) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    generation = json.loads((source / "generation_config.json").read_text(encoding="utf-8"))
    if config.get("model_type") != "whisper" or "lang_to_id" not in generation:
        raise DragomanError(f"{source} is not a multilingual Whisper model")
    log.info("Converting Whisper, which is done once")
    weights = {
        name.removeprefix("model."): tensor.astype(np.float32, copy=False)
        for name, tensor in load_file(source / "model.safetensors").items()
    }
    _encoder(Graph(weights, in_int8), config).save(folder / "encoder.onnx")
    generation["suppress_tokens"] += Vocabulary(source).in_other_scripts()
    _decoder(Graph(weights, in_int8), config, generation).save(folder / "decoder.onnx")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, folder / name)


def _encoder(graph: Graph, config: dict[str, Any]) -> Graph:
    heads = config["encoder_attention_heads"]
    x = graph.input("mel", [1, config["num_mel_bins"], "frames"])
    for number, stride in ((1, 1), (2, 2)):
        kernel, bias = graph.weight_and_bias(f"encoder.conv{number}")
        x = graph.gelu(graph.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    x = graph.op("Transpose", graph.op("Squeeze", x, [0]))
    length = graph.op("Shape", x, end=1)
    positions = graph.op("Slice", graph.weights["encoder.embed_positions.weight"], [0], length)
    x = graph.op("Add", x, positions)
    score_bias = graph.input("score_bias", ["keys"])

    def by_head(rows: str) -> str:
        return graph.op("Transpose", graph.op("Reshape", rows, [0, heads, -1]), perm=[1, 0, 2])

    def with_padding(rows: str, name: str) -> str:
        padding = graph.input(f"padding.{name}", [heads, "padding", _HEAD_SIZE])
        whole = graph.op("Concat", by_head(rows), padding, axis=1)
        graph.output(name, whole)
        return whole

    for layer in range(config["encoder_layers"]):
        name = f"encoder.layers.{layer}"
        query, key, value = _query_key_value(graph, x, name)
        key, value = with_padding(key, f"key{layer}"), with_padding(value, f"value{layer}")
        mixed, _ = _attend(graph, by_head(query), key, value, score_bias)
        mixed = graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])
        x = graph.op("Add", x, graph.linear(mixed, f"{name}.self_attn.out_proj"))
        x = _feed_forward(graph, x, name)
    x = graph.layer_norm(x, "encoder.layer_norm")
    for layer in range(config["decoder_layers"]):
        name = f"decoder.layers.{layer}.encoder_attn"
        with_padding(graph.linear(x, f"{name}.k_proj"), f"audio_key{layer}")
        with_padding(graph.linear(x, f"{name}.v_proj"), f"audio_value{layer}")
    return graph


def _decoder(graph: Graph, config: dict[str, Any], generation: dict[str, Any]) -> Graph:
    """Each row goes on from the cached row that `parents` names; all rows hear the same audio."""
    heads = config["decoder_attention_heads"]
    tokens = graph.input("tokens", ["rows", "new"], np.int64)
    positions = graph.input("positions", ["new"], np.int64)
    parents = graph.input("parents", ["rows"], np.int64)
    causal_bias = graph.input("causal_bias", ["new", "total"])
    score_bias = graph.input("score_bias", ["keys"])
    # The checkpoints were trained in half precision, so this halves the table and loses nothing.
    embeddings = graph.weights["decoder.embed_tokens.weight"].astype(np.float16)
    x = graph.op("Cast", graph.op("Gather", embeddings, tokens), to=1)
    x = graph.op(
        "Add", x, graph.op("Gather", graph.weights["decoder.embed_positions.weight"], positions)
    )
    shape = graph.op("Shape", x)

    def by_head(rows: str) -> str:
        return graph.op(
            "Transpose", graph.op("Reshape", rows, [0, 0, heads, -1]), perm=[0, 2, 1, 3]
        )

    def with_past(rows: str, name: str) -> str:
        past = graph.input(f"past.{name}", ["past_rows", heads, "past", _HEAD_SIZE])
        whole = graph.op("Concat", graph.op("Gather", past, parents), by_head(rows), axis=2)
        graph.output(name, whole)
        return whole

    alignments = []
    for layer in range(config["decoder_layers"]):
        name = f"decoder.layers.{layer}"
        query, key, value = _query_key_value(graph, x, name)
        key, value = with_past(key, f"key{layer}"), with_past(value, f"value{layer}")
        mixed, _ = _attend(graph, by_head(query), key, value, causal_bias)
        mixed = graph.op("Reshape", graph.op("Transpose", mixed, perm=[0, 2, 1, 3]), shape)
        x = graph.op("Add", x, graph.linear(mixed, f"{name}.self_attn.out_proj"))

        query = graph.layer_norm(x, f"{name}.encoder_attn_layer_norm")
        query = graph.linear(query, f"{name}.encoder_attn.q_proj")
        query = graph.op("Reshape", query, [-1, heads, _HEAD_SIZE])
        key = graph.input(f"audio_key{layer}", [heads, "keys", _HEAD_SIZE])
        value = graph.input(f"audio_value{layer}", [heads, "keys", _HEAD_SIZE])
        mixed, attention = _attend(
            graph, graph.op("Transpose", query, perm=[1, 0, 2]), key, value, score_bias
        )
        mixed = graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), shape)
        x = graph.op("Add", x, graph.linear(mixed, f"{name}.encoder_attn.out_proj"))
        x = _feed_forward(graph, x, name)
        if aligned := [head for at, head in generation["alignment_heads"] if at == layer]:
            alignments.append(graph.op("Gather", attention, aligned))

    x = graph.op("Slice", x, graph.input("first_scored", [1], np.int64), [1 << 30], [1])
    logits = graph.linear(graph.layer_norm(x, "decoder.layer_norm"), "decoder.embed_tokens")
    scores = graph.op("LogSoftmax", logits)
    banned = np.zeros(len(embeddings), np.float32)
    banned[generation["suppress_tokens"]] = banned[generation["eos_token_id"] + 1 :] = -np.inf
    best_scores, best_tokens = graph.ops("TopK", 2, graph.op("Add", scores, banned), [_CANDIDATES])
    graph.output("scores", scores)
    graph.output("best_scores", best_scores)
    graph.output("best_tokens", best_tokens, np.int64)
    graph.output(
        "alignment",
        graph.op("ReduceMean", graph.op("Concat", *alignments, axis=0), [0], keepdims=0),
    )
    return graph


def _query_key_value(graph: Graph, x: str, layer: str) -> list[str]:
    x = graph.layer_norm(x, f"{layer}.self_attn_layer_norm")
    x = graph.linear(x, *(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
    return graph.ops("Split", 3, x, axis=-1, num_outputs=3)


def _attend(graph: Graph, query: str, key: str, value: str, bias: str) -> tuple[str, str]:
    scores = graph.op(
        "FusedMatMul", query, key, transB=1, alpha=_HEAD_SIZE**-0.5, domain="com.microsoft"
    )
    attention = graph.op("Softmax", graph.op("Add", scores, bias))
    return graph.op("MatMul", attention, value), attention


def _feed_forward(graph: Graph, x: str, layer: str) -> str:
    hidden = graph.linear(graph.layer_norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
    return graph.op("Add", x, graph.linear_by_row(graph.gelu(hidden), f"{layer}.fc2"))
