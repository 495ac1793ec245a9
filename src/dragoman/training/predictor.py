"""Trains the online form of a splitting method on that method's cuts."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from dragoman.errors import DragomanError
from dragoman.segmenter.grammar import TAGS
from dragoman.segmenter.predictor import LOOKAHEADS, UNKNOWN, features
from dragoman.segmenter.stream import Word
from dragoman.segmenter.tagger import bare
from dragoman.training.punctuation import save_network

log = logging.getLogger(__name__)

Labelled = tuple[Sequence[Word], Sequence[int]]

_MOST_WORDS, _LEAST_COUNT = 2000, 3
_BATCH_SENTENCES = 32
_EPOCHS, _LEAST_STEPS = 4, 200
_IGNORED = -1
# The paper's weight for its rare boundaries. Methods that cut often need none.
_MOST_CUT_WEIGHT, _USUAL_CUT_SHARE = 3.0, 0.25


class _Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, 24)
        self.tags = nn.Embedding(2 * len(TAGS), 8)
        self.lstm = nn.LSTM(32, 64, batch_first=True)
        self.cuts = nn.Linear(64, len(LOOKAHEADS))
        self.dropout = nn.Dropout(0.1)
        nn.init.normal_(self.words.weight, std=0.1)

    def forward(self, inputs: Tensor) -> Tensor:
        embedded = torch.cat([self.words(inputs[..., 0]), self.tags(inputs[..., 1])], -1)
        return cast(Tensor, self.cuts(self.lstm(self.dropout(embedded))[0]))


def _batch(sentences: Sequence[Labelled], ids: dict[str, int]) -> tuple[Tensor, Tensor]:
    length = max(len(words) for words, _ in sentences)
    inputs = np.zeros((len(sentences), length, 2), np.int64)
    targets = np.full((len(sentences), length, len(LOOKAHEADS)), _IGNORED, np.float32)
    for row, (words, cuts) in enumerate(sentences):
        inputs[row, : len(words)] = features(words, ids)
        for k in LOOKAHEADS:
            targets[row, k : len(words), k - 1] = [c in cuts for c in range(1, len(words) - k + 1)]
    return torch.from_numpy(inputs), torch.from_numpy(targets)


def train_predictor(sentences: Sequence[Labelled], output: Path) -> None:
    sentences = sorted((s for s in sentences if len(s[0]) > 1), key=lambda s: len(s[0]))
    if not (cuts := sum(len(cuts) for _, cuts in sentences)):
        raise DragomanError("no sentence has a cut inside it, so there is nothing to learn")
    rng = random.Random(0)
    torch.manual_seed(0)
    counts = Counter(bare(word.text) for words, _ in sentences for word in words)
    vocabulary = [word for word, count in counts.most_common(_MOST_WORDS) if count >= _LEAST_COUNT]
    ids = {word: number for number, word in enumerate(vocabulary, UNKNOWN + 1)}
    starts = range(0, len(sentences), _BATCH_SENTENCES)
    batches = [_batch(sentences[start : start + _BATCH_SENTENCES], ids) for start in starts]
    weight = np.clip(_USUAL_CUT_SHARE * counts.total() / cuts, 1, _MOST_CUT_WEIGHT)
    loss_of = nn.BCEWithLogitsLoss(reduction="sum", pos_weight=torch.tensor(weight))
    network = _Network(len(ids) + 1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    epochs = max(_EPOCHS, _LEAST_STEPS // len(batches))
    order = [batch for _ in range(epochs) for batch in rng.sample(batches, len(batches))]
    log.info("Learning %d cuts in %d sentences, in %d steps", cuts, len(sentences), len(order))
    for step, (inputs, targets) in enumerate(order):
        optimiser.param_groups[0]["lr"] = 0.01 * (1 - step / len(order))
        counted = targets != _IGNORED
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(network(inputs)[counted], targets[counted]) / 1000)
        optimiser.step()
    save_network(network, vocabulary, output)
