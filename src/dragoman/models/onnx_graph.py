"""Writing ONNX graphs with int8 products straight from a model's weights, without torch."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx
from onnx import helper, numpy_helper

Array = npt.NDArray[Any]
Operand = str | Array | list[int] | float

_CONTRIB = "com.microsoft"
# Seven bits: without VNNI, x86 adds pairs of byte products in 16 bits, which full bytes overflow.
_LARGEST_LEVEL = 63


class Graph:
    """Values are named by strings; any other operand becomes a constant."""

    def __init__(self, weights: Mapping[str, Array], in_int8: bool = True) -> None:
        self.weights = weights
        self._in_int8 = in_int8
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._names = (f"v{number}" for number in itertools.count())

    def input(self, name: str, shape: Sequence[int | str], kind: type = np.float32) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _element_type(kind), shape))
        return name

    def output(self, name: str, value: str, kind: type = np.float32) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, _element_type(kind), None))

    def ops(self, kind: str, results: int, *operands: Operand, **attributes: Any) -> list[str]:
        names = [next(self._names) for _ in range(results)]
        self._nodes.append(
            helper.make_node(kind, [*map(self._name, operands)], names, **attributes)
        )
        return names

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        return self.ops(kind, 1, *operands, **attributes)[0]

    def layer_norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.weight_and_bias(name), epsilon=1e-5)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=_CONTRIB)

    def weight_and_bias(self, *names: str) -> tuple[Array, Array]:
        """Several layers' are stacked, so that one product serves them all."""
        weights = [self.weights[f"{name}.weight"] for name in names]
        biases = [
            self.weights.get(f"{name}.bias", np.zeros(len(weight), np.float32))
            for name, weight in zip(names, weights, strict=True)
        ]
        return np.concatenate(weights), np.concatenate(biases)

    def linear(self, x: str, *names: str) -> str:
        return self._product(x, *self.weight_and_bias(*names))

    def _product(self, x: str, weight: Array, bias: Array) -> str:
        if not self._in_int8:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        scales = np.abs(weight).max(1) / _LARGEST_LEVEL + 1e-12
        levels = np.rint(weight.T / scales).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, levels, scales, "", bias, domain=_CONTRIB)

    def linear_by_row(self, x: str, name: str) -> str:
        """Where a few rows are huge, and one scale for all would flatten the rest."""
        weight, bias = self.weight_and_bias(name)
        peaks = self.op("Max", self.op("ReduceMax", x, [-1]), 1.0)
        product = self._product(self.op("Div", x, peaks), weight, np.zeros_like(bias))
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def save(self, path: Path) -> None:
        graph = helper.make_graph(
            self._nodes, path.stem, self._inputs, self._outputs, self._constants
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=9), path)

    def _name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        kind = {list: np.int64, float: np.float32}.get(type(operand))
        self._constants.append(
            numpy_helper.from_array(np.asarray(operand, kind), next(self._names))
        )
        return self._constants[-1].name


def _element_type(kind: type) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(kind))
