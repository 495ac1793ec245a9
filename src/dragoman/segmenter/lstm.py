"""Running a small LSTM that torch has trained, in NumPy."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def read_network(weights_file: Path) -> tuple[list[str], dict[str, Floats]]:
    """The vocabulary, and the weights under torch's names."""
    with np.load(weights_file) as saved:
        weights = {name: saved[name].astype(np.float32) for name in saved if name != "vocabulary"}
        return saved["vocabulary"].tobytes().decode().split("\n"), weights


def lstm_outputs(embedded: Floats, weights: Mapping[str, Floats], layer: str) -> Floats:
    """What the linear `layer` makes of the state after each input."""
    # einsum and a product with a vector stay off the BLAS threads, which would go on spinning.
    inputs = np.einsum("te,ge->tg", embedded, weights["lstm.weight_ih_l0"])
    inputs += weights["lstm.bias_ih_l0"] + weights["lstm.bias_hh_l0"]
    recurrent = weights["lstm.weight_hh_l0"]
    states = np.zeros((len(inputs) + 1, recurrent.shape[1]), np.float32)
    cell = states[0]
    for at, given in enumerate(inputs):
        gates = (given + recurrent @ states[at]).reshape(4, -1)
        admit, forget, _, emit = (1 + np.tanh(gates / 2)) / 2
        cell = forget * cell + admit * np.tanh(gates[2])
        states[at + 1] = emit * np.tanh(cell)
    scores: Floats = np.einsum("th,mh->tm", states[1:], weights[f"{layer}.weight"])
    return scores + weights[f"{layer}.bias"]
