"""A trained network as a CTranslate2 model folder, and back."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import numpy.typing as npt
import sentencepiece
import torch
from ctranslate2.specs import Activation, TransformerSpec
from ctranslate2.specs.model_spec import index_spec

from dragoman.training.translation.network import Network, Shape

_EMBEDDINGS = "decoder/embeddings/weight"
_TIED = ("encoder/embeddings_0/weight", "decoder/projection/weight")
_MATRICES = {
    "self_attention": ("self_attention", {"query_key_value": "linear_0", "output": "linear_1"}),
    "source_attention": (
        "attention",
        {"query": "linear_0", "key_value": "linear_1", "output": "linear_2"},
    ),
    "feed_forward": ("ffn", {"gate": "linear_0", "value": "linear_0_noact", "output": "linear_1"}),
}
_NORM = {"weight": "layer_norm/gamma", "bias": "layer_norm/beta"}
# In the order of CTranslate2's DataType.
_TYPES = ("float32", "int8", "int16", "int32")


def _variable(parameter: str) -> str:
    """CTranslate2's name for one of the network's parameters."""
    match parameter.split("."):
        case [side, layer, block, part, kind]:
            name, matrices = _MATRICES[block]
            leaf = _NORM[kind] if part == "norm" else f"{matrices[part]}/weight"
            return f"{side}/layer_{layer}/{name}/{leaf}"
        case [norm, kind]:
            return f"{norm.removesuffix('_norm')}/{_NORM[kind]}"
    return _EMBEDDINGS


def export(
    network: Network, vocabulary: sentencepiece.SentencePieceProcessor, folder: Path
) -> None:
    shape = network.shape
    spec = TransformerSpec.from_config(
        (shape.encoder_layers, shape.decoder_layers),
        shape.heads,
        activation=Activation.SWISH,
        ffn_glu=True,
    )
    variables = {_variable(name): weights.data for name, weights in network.named_parameters()}
    variables |= dict.fromkeys(_TIED, variables[_EMBEDDINGS])
    for side in ("encoder", "decoder"):
        variables[f"{side}/position_encodings/encodings"] = network.positions
    for name, weights in variables.items():
        scope, _, attribute = name.rpartition("/")
        # A copy, since quantising overwrites the array that it is given.
        setattr(index_spec(spec, scope), attribute, weights.cpu().numpy().copy())
    pieces = [vocabulary.id_to_piece(index) for index in range(len(vocabulary))]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))
    (folder / "pieces.model").write_bytes(vocabulary.serialized_model_proto())


def read_exported(folder: Path) -> Network:
    """So that training can go on from a model whose checkpoint is not at hand."""
    with (folder / "model.bin").open("rb") as file:
        variables = _read_variables(file)
    pieces, width = variables[_EMBEDDINGS].shape
    encoder_layers, decoder_layers = (
        sum(name.startswith(side) and name.endswith("ffn/linear_1/weight") for name in variables)
        for side in ("encoder", "decoder")
    )
    network = Network(Shape(pieces, width, encoder_layers, decoder_layers))
    for parameter, weights in network.named_parameters():
        name = _variable(parameter)
        scales = variables.get(f"{name}_scale")
        restored = variables[name] if scales is None else variables[name] / scales[:, None]
        weights.data.copy_(torch.tensor(restored))
    return network


def _read_variables(file: BinaryIO) -> dict[str, npt.NDArray[Any]]:
    """The layout is that of `ModelSpec._serialize`; the library has no reader in Python."""

    def number(kind: str) -> int:
        return int(struct.unpack(kind, file.read(struct.calcsize(kind)))[0])

    def text() -> str:
        return file.read(number("H"))[:-1].decode()

    _version, _model, _revision = number("I"), text(), number("I")
    stored = {}
    for _ in range(number("I")):
        name, shape = text(), [number("I") for _ in range(number("B"))]
        kind = _TYPES[number("B")]
        stored[name] = np.frombuffer(file.read(number("I")), kind).reshape(shape)
    for _ in range(number("I")):
        alias, name = text(), text()
        stored[alias] = stored[name]
    return stored
