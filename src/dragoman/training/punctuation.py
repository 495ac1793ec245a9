"""Trains the segmenter's network on runs of the corpus's sentences.

python -m dragoman.training.punctuation en|cs [FOLDER]
"""

import logging
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from dragoman.languages import Language
from dragoman.mt.pairs import CORPUS_SLOT, read_corpus
from dragoman.mt.sentences import NEW_CLAUSE, split_sentences
from dragoman.names.lists import read_travel_places
from dragoman.names.medicines import all_medicines
from dragoman.processes import configure_logging
from dragoman.segmenter.tagger import (
    BUILT_IN,
    END,
    ENDINGS,
    LOOKAHEAD,
    UNKNOWN,
    Mark,
    bare,
    features,
)
from dragoman.text.spoken import spell_numbers

log = logging.getLogger("dragoman.training")

Marked = list[tuple[str, Mark]]

_EPOCHS = {"en": 5, "cs": 3}
_LEAST_COUNT = 4
_RUNS_PER_BATCH = 48
_IGNORED = -100
_JOINERS = {
    "en": ("and", "and", "but", "but", "so", "because", "and then"),
    "cs": ("a", "a", "ale", "ale", "takže", "protože", "a pak"),
}
_JOINED_SHARE = 0.08
# The corpus has many lone words. Inside a run they would teach that any word may end a sentence.
_FRAGMENT_WORDS, _FRAGMENT_SHARE = 2, 0.15


class _Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, 64)
        self.endings = nn.Embedding(ENDINGS, 64)
        self.lstm = nn.LSTM(64, 192, batch_first=True)
        self.marks = nn.Linear(192, (LOOKAHEAD + 1) * len(Mark))
        self.dropout = nn.Dropout(0.1)
        for table in (self.words, self.endings):
            nn.init.normal_(table.weight, std=0.2)

    def forward(self, inputs: Tensor) -> Tensor:
        ids = inputs[..., 0]
        ids = ids.masked_fill((torch.rand(ids.shape) < 0.02) & (ids != END), UNKNOWN)
        states, _ = self.lstm(self.dropout(self.words(ids) + self.endings(inputs[..., 1])))
        return cast(Tensor, self.marks(states)).reshape(-1, len(Mark))


def _marked_lines(language: Language, rng: random.Random) -> Iterator[Marked]:
    places, medicines = read_travel_places(), all_medicines()

    def filling(slot: re.Match[str]) -> str:
        if slot[1] == "PLACE":
            return rng.choice(places).form(slot[3] or "nom")
        if slot[1] in ("MED", "NAME"):
            return rng.choice(medicines).english
        number = str(int(10 ** rng.uniform(0.7, 3)))
        return spell_numbers(number, language) if rng.random() < 0.5 else number

    for pair in read_corpus():
        text = CORPUS_SLOT.sub(filling, pair.side(language))
        sentences = split_sentences(text, language)
        if line := [word for sentence in sentences for word in _marked(sentence, language)]:
            yield line


def _marked(sentence: str, language: Language) -> Marked:
    clause_starts = {cut.end() for cut in NEW_CLAUSE[language].finditer(sentence)}
    marked = [
        (word, Mark.CLAUSE if found.end() + 1 in clause_starts else Mark(found[0][-1] in ",;:"))
        for found in re.finditer(r"\S+", sentence)
        if (word := bare(found[0]))
    ]
    return [*marked[:-1], (marked[-1][0], Mark.QUESTION if "?" in sentence else Mark.STOP)]


def _runs(lines: Sequence[Marked], language: Language, rng: random.Random) -> list[Marked]:
    runs: list[Marked] = [[]]
    for line in rng.sample(lines, len(lines)):
        run = runs[-1]
        if run and len(line) <= _FRAGMENT_WORDS and rng.random() > _FRAGMENT_SHARE:
            runs.insert(-1, line)
            continue
        if run and run[-1][1] is Mark.STOP and rng.random() < _JOINED_SHARE:
            run[-1] = (run[-1][0], Mark.CLAUSE)
            run += [(word, Mark.NONE) for word in rng.choice(_JOINERS[language]).split()]
        run += line
        if rng.random() < 0.15 or len(run) > 60:
            runs.append([])
    return [run for run in runs if run]


def _batch(runs: Sequence[Marked], ids: dict[str, int]) -> tuple[Tensor, Tensor]:
    length = max(map(len, runs)) + LOOKAHEAD
    inputs = np.full((len(runs), length, 2), (END, 0))
    targets = np.full((len(runs), length, LOOKAHEAD + 1), _IGNORED)
    for row, run in enumerate(runs):
        words, marks = zip(*run, strict=True)
        inputs[row, : len(run)] = features(words, ids)
        for seen in range(LOOKAHEAD + 1):
            targets[row, seen : seen + len(run), seen] = marks
    return torch.from_numpy(inputs), torch.from_numpy(targets).flatten()


def train_tagger(language: Language, folder: Path) -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    lines = list(_marked_lines(language, rng))
    counts = Counter(word for line in lines for word, _ in line)
    vocabulary = [word for word, count in counts.most_common() if count >= _LEAST_COUNT]
    ids = {word: number for number, word in enumerate(vocabulary, END + 1)}
    network = _Network(END + 1 + len(ids))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    for epoch in range(epochs := _EPOCHS[language]):
        runs = sorted(_runs(lines, language, rng), key=len)
        starts = range(0, len(runs), _RUNS_PER_BATCH)
        total = 0.0
        for step, start in enumerate(rng.sample(starts, len(starts))):
            optimiser.param_groups[0]["lr"] = 0.01 * (1 - (epoch + step / len(starts)) / epochs)
            inputs, targets = _batch(runs[start : start + _RUNS_PER_BATCH], ids)
            # Summed, or a word of a short run would count for more than one of a long run.
            loss = nn.functional.cross_entropy(network(inputs), targets, reduction="sum") / 5000
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            total += loss.item()
        log.info("epoch %d of %d: loss %.3f", epoch + 1, epochs, total / len(starts))
    save_network(network, vocabulary, folder / f"{language}.npz")


def save_network(network: nn.Module, vocabulary: Sequence[str], path: Path) -> None:
    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    weights["vocabulary"] = np.frombuffer("\n".join(vocabulary).encode(), np.uint8)
    np.savez_compressed(path, allow_pickle=False, **weights)


if __name__ == "__main__":
    configure_logging()
    train_tagger(cast(Language, sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else BUILT_IN)
