"""A trained network as a CTranslate2 model folder."""

import copy
from pathlib import Path
from typing import Any

import sentencepiece
from ctranslate2.specs import Activation, TransformerSpec
from torch import nn

from dragoman.training.translation.network import Layer, Network


def export(
    network: Network, vocabulary: sentencepiece.SentencePieceProcessor, folder: Path
) -> None:
    # Quantising overwrites the arrays that it is given.
    network = copy.deepcopy(network)
    shape = network.shape
    spec = TransformerSpec.from_config(
        (shape.encoder_layers, shape.decoder_layers),
        shape.heads,
        activation=Activation.SWISH,
        ffn_glu=True,
    )
    embeddings = network.embeddings.detach().cpu().numpy()
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = embeddings
    for side, layers, norm in (
        (spec.encoder, network.encoder, network.encoder_norm),
        (spec.decoder, network.decoder, network.decoder_norm),
    ):
        side.position_encodings.encodings = network.positions.cpu().numpy()
        _copy_norm(norm, side.layer_norm)
        for layer, layer_spec in zip(layers, side.layer, strict=True):
            assert isinstance(layer, Layer)
            _copy_layer(layer, layer_spec)
    pieces = [vocabulary.id_to_piece(index) for index in range(len(vocabulary))]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))
    (folder / "pieces.model").write_bytes(vocabulary.serialized_model_proto())


def _copy_layer(layer: Layer, spec: Any) -> None:
    own, feed_forward = layer.self_attention, layer.feed_forward
    _copy_norm(own.norm, spec.self_attention.layer_norm)
    _copy_matrices([own.query_key_value, own.output], spec.self_attention.linear)
    if source := layer.source_attention:
        _copy_norm(source.norm, spec.attention.layer_norm)
        _copy_matrices([source.query, source.key_value, source.output], spec.attention.linear)
    _copy_norm(feed_forward.norm, spec.ffn.layer_norm)
    _copy_matrices(
        [feed_forward.gate, feed_forward.value, feed_forward.output],
        [spec.ffn.linear_0, spec.ffn.linear_0_noact, spec.ffn.linear_1],
    )


def _copy_norm(norm: nn.LayerNorm, spec: Any) -> None:
    spec.gamma, spec.beta = norm.weight.detach().cpu().numpy(), norm.bias.detach().cpu().numpy()


def _copy_matrices(matrices: list[nn.Linear], specs: list[Any]) -> None:
    for matrix, spec in zip(matrices, specs, strict=True):
        spec.weight = matrix.weight.detach().cpu().numpy()
