"""From a wav2vec 2.0 checkpoint in the transformers layout to one int8 graph."""

import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from dragoman.errors import DragomanError
from dragoman.models.onnx_graph import Array, Graph

log = logging.getLogger(__name__)

_LAYOUT = {"model_type": "wav2vec2", "feat_extract_norm": "group", "do_stable_layer_norm": False}
_POSITIONS = "encoder.pos_conv_embed.conv"


def convert(source: Path, folder: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    weights = {
        name.removeprefix("wav2vec2."): tensor.astype(np.float32, copy=False)
        for name, tensor in load_file(source / "model.safetensors").items()
    }
    if {key: config.get(key) for key in _LAYOUT} != _LAYOUT or "lm_head.weight" not in weights:
        raise DragomanError(f"{source} is not a CTC model laid out like wav2vec2-base-960h")
    log.info("Converting wav2vec 2.0 to int8")
    graph = Graph(weights)
    x = _features(graph, graph.input("samples", [1, 1, "length"]), config)
    x = graph.layer_norm(x, "feature_projection.layer_norm")
    x = _float_linear(graph, x, "feature_projection.projection")
    x = graph.layer_norm(graph.op("Add", x, _positions(graph, x, config)), "encoder.layer_norm")
    for layer in range(config["num_hidden_layers"]):
        x = _layer(graph, x, f"encoder.layers.{layer}", config)
    graph.output("scores", graph.op("LogSoftmax", _float_linear(graph, x, "lm_head")))
    graph.save(folder / "model.onnx")


def _features(graph: Graph, x: str, config: dict[str, Any]) -> str:
    """A row for each 20 ms. A convolution is a product with its taps side by side."""
    first = "feature_extractor.conv_layers.0"
    x = graph.op(
        "Conv", x, *graph.weight_and_bias(f"{first}.conv"), strides=config["conv_stride"][:1]
    )
    x = graph.op("InstanceNormalization", x, *graph.weight_and_bias(f"{first}.layer_norm"))
    x = graph.gelu(graph.op("Transpose", graph.op("Squeeze", x, [0])))
    for layer, stride in enumerate(config["conv_stride"][1:], start=1):
        kernel, bias = graph.weight_and_bias(f"feature_extractor.conv_layers.{layer}.conv")
        width = kernel.shape[2]
        ends = [*range(1 - width, 0), 2**31]
        taps = [graph.op("Slice", x, [at], [end], [0], [stride]) for at, end in enumerate(ends)]
        flat = kernel.transpose(0, 2, 1).reshape(len(kernel), -1)
        x = graph.gelu(_product(graph, graph.op("Concat", *taps, axis=1), flat, bias))
    return x


def _positions(graph: Graph, x: str, config: dict[str, Any]) -> str:
    # torch has had two names for the halves of a normalised weight.
    halves = ["weight_g", "weight_v"]
    if f"{_POSITIONS}.weight_g" not in graph.weights:
        halves = ["parametrizations.weight.original0", "parametrizations.weight.original1"]
    length, direction = (graph.weights[f"{_POSITIONS}.{half}"] for half in halves)
    kernel = length * direction / np.linalg.norm(direction, axis=(0, 1))
    width = config["num_conv_pos_embeddings"]
    x = graph.op(
        "Conv",
        graph.op("Unsqueeze", graph.op("Transpose", x), [0]),
        kernel,
        graph.weights[f"{_POSITIONS}.bias"],
        group=config["num_conv_pos_embedding_groups"],
        pads=[width // 2, (width - 1) // 2],
    )
    return graph.gelu(graph.op("Transpose", graph.op("Squeeze", x, [0])))


def _layer(graph: Graph, x: str, name: str, config: dict[str, Any]) -> str:
    heads = config["num_attention_heads"]
    projected = _linear(graph, x, *(f"{name}.attention.{part}_proj" for part in "qkv"))
    by_head = graph.op(
        "Transpose", graph.op("Reshape", projected, [0, 3 * heads, -1]), perm=[1, 0, 2]
    )
    query, key, value = graph.ops("Split", 3, by_head, num_outputs=3)
    scale = (config["hidden_size"] / heads) ** -0.5
    scores = graph.op("FusedMatMul", query, key, transB=1, alpha=scale, domain="com.microsoft")
    mixed = graph.op("MatMul", graph.op("Softmax", scores), value)
    mixed = graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])
    x = graph.op("Add", x, _linear(graph, mixed, f"{name}.attention.out_proj"))
    x = graph.layer_norm(x, f"{name}.layer_norm")
    hidden = graph.gelu(_linear(graph, x, f"{name}.feed_forward.intermediate_dense"))
    x = graph.op("Add", x, _linear(graph, hidden, f"{name}.feed_forward.output_dense"))
    return graph.layer_norm(x, f"{name}.final_layer_norm")


def _linear(graph: Graph, x: str, *names: str) -> str:
    return _product(graph, x, *graph.weight_and_bias(*names))


def _product(graph: Graph, x: str, weight: Array, bias: Array) -> str:
    """Each frame is scaled by itself. With one scale for all, loud frames drown the quiet ones.

    Unsigned weights can use all eight bits: their products do not overflow on any x86.
    """
    scales = np.abs(weight).max(1) / 127 + 1e-12
    levels = (np.rint(weight.T / scales) + 128).astype(np.uint8)
    zeros = np.full(len(scales), 128, np.uint8)
    peaks = graph.op("Add", graph.op("ReduceMax", graph.op("Abs", x), [1]), 1e-12)
    x = graph.op("Div", x, peaks)
    x = graph.op("DynamicQuantizeMatMul", x, levels, scales, zeros, domain="com.microsoft")
    return graph.op("Add", graph.op("Mul", x, peaks), bias)


def _float_linear(graph: Graph, x: str, name: str) -> str:
    return graph.op("Gemm", x, *graph.weight_and_bias(name), transB=1)
