"""A pre-norm Transformer with gated feed-forward layers, as CTranslate2 can run it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

PADDING, START, END, UNKNOWN = 0, 1, 2, 3
MAX_POSITIONS = 256
NORM_EPSILON = 1e-5


@dataclass(frozen=True)
class Shape:
    pieces: int = 8000
    width: int = 256
    encoder_layers: int = 4
    decoder_layers: int = 2

    @property
    def heads(self) -> int:
        return self.width // 64

    @property
    def hidden(self) -> int:
        return self.width * 11 // 4


class Dropout(nn.Module):
    """Cuts masks from one long random pattern: drawing fresh ones costs a CPU a sixth of a step."""

    pattern: Tensor

    def __init__(self, rate: float) -> None:
        super().__init__()
        pattern = (torch.rand(1 << 23) >= rate) / (1 - rate)
        self.register_buffer("pattern", pattern, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        start = int(torch.randint(len(self.pattern) - x.numel(), ()))
        return x * self.pattern[start : start + x.numel()].view_as(x)


def _attend(query: Tensor, key: Tensor, value: Tensor, heads: int, mask: Tensor) -> Tensor:
    query, key, value = (
        torch.unflatten(x, -1, (heads, -1)).transpose(1, 2) for x in (query, key, value)
    )
    weights: Tensor = (query @ key.mT * query.shape[-1] ** -0.5 + mask).softmax(-1)
    return (weights @ value).transpose(1, 2).flatten(2)


class SelfAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.norm = nn.LayerNorm(shape.width, NORM_EPSILON)
        self.query_key_value = nn.Linear(shape.width, 3 * shape.width, bias=False)
        self.output = nn.Linear(shape.width, shape.width, bias=False)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.query_key_value(self.norm(x)).chunk(3, -1)
        return functional.linear(_attend(query, key, value, self.heads, mask), self.output.weight)


class SourceAttention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.norm = nn.LayerNorm(shape.width, NORM_EPSILON)
        self.query = nn.Linear(shape.width, shape.width, bias=False)
        self.key_value = nn.Linear(shape.width, 2 * shape.width, bias=False)
        self.output = nn.Linear(shape.width, shape.width, bias=False)

    def forward(self, x: Tensor, source: Tensor, mask: Tensor) -> Tensor:
        key, value = self.key_value(source).chunk(2, -1)
        attended = _attend(self.query(self.norm(x)), key, value, self.heads, mask)
        return functional.linear(attended, self.output.weight)


class FeedForward(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width, NORM_EPSILON)
        self.gate = nn.Linear(shape.width, shape.hidden, bias=False)
        self.value = nn.Linear(shape.width, shape.hidden, bias=False)
        self.output = nn.Linear(shape.hidden, shape.width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(x)
        return functional.linear(functional.silu(self.gate(x)) * self.value(x), self.output.weight)


class Layer(nn.Module):
    def __init__(self, shape: Shape, reads_source: bool) -> None:
        super().__init__()
        self.self_attention = SelfAttention(shape)
        self.source_attention = SourceAttention(shape) if reads_source else None
        self.feed_forward = FeedForward(shape)


class Network(nn.Module):
    positions: Tensor

    def __init__(self, shape: Shape, dropout: float = 0.05) -> None:
        super().__init__()
        self.shape = shape
        self.embeddings = nn.Parameter(torch.randn(shape.pieces, shape.width) * shape.width**-0.5)
        self.encoder = nn.ModuleList(Layer(shape, False) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(Layer(shape, True) for _ in range(shape.decoder_layers))
        self.encoder_norm = nn.LayerNorm(shape.width, NORM_EPSILON)
        self.decoder_norm = nn.LayerNorm(shape.width, NORM_EPSILON)
        self.dropout = Dropout(dropout)
        angles = torch.arange(MAX_POSITIONS)[:, None] / 500 ** torch.linspace(
            0, 1, shape.width // 2
        )
        self.register_buffer("positions", torch.cat([angles.sin(), angles.cos()], 1))

    def forward(self, source: Tensor, target_so_far: Tensor) -> Tensor:
        """Scores for the piece that follows each position of `target_so_far`."""
        source_mask = (source == PADDING)[:, None, None, :] * -1e4
        length = target_so_far.shape[1]
        causal_mask = torch.full((length, length), -1e4, device=source.device).triu(1)
        memory = self.encoder_norm(self._run(self.encoder, source, source_mask))
        states = self._run(self.decoder, target_so_far, causal_mask, memory, source_mask)
        return functional.linear(self.decoder_norm(states), self.embeddings)

    def _run(self, layers: nn.ModuleList, pieces: Tensor, mask: Tensor, *source: Tensor) -> Tensor:
        embedded = functional.embedding(pieces, self.embeddings) * self.shape.width**0.5
        x: Tensor = self.dropout(embedded + self.positions[: pieces.shape[1]])
        for layer in layers:
            assert isinstance(layer, Layer)
            x = x + self.dropout(layer.self_attention(x, mask))
            if layer.source_attention is not None:
                x = x + self.dropout(layer.source_attention(x, *source))
            x = x + self.dropout(layer.feed_forward(x))
        return x
