"""The subword vocabulary, and examples as tensors of like length."""

import io
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sentencepiece
import torch

from dragoman.languages import LANGUAGES
from dragoman.mt.model_text import ROLES, SLOT_KINDS, SLOTS_PER_KIND, direction_tag
from dragoman.mt.pairs import Pair
from dragoman.training.translation.examples import Example, make_example
from dragoman.training.translation.network import END, MAX_POSITIONS, PADDING, START, UNKNOWN

_BATCH_PIECES = 1400


@dataclass(frozen=True)
class Batch:
    source: torch.Tensor
    target: torch.Tensor


def train_vocabulary(pairs: Sequence[Pair], pieces: int) -> bytes:
    rng = random.Random(0)
    slots = [f"▁{{{kind}{n + 1}}}" for kind in SLOT_KINDS for n in range(SLOTS_PER_KIND)]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(
            make_example([p], side, rng).target for p in pairs for side in LANGUAGES
        ),
        model_writer=model,
        vocab_size=pieces,
        hard_vocab_limit=False,
        character_coverage=1.0,
        required_chars="0123456789%&/+",
        split_digits=True,
        control_symbols=[direction_tag(language) for language in LANGUAGES],
        user_defined_symbols=slots + [f":{role}" for role in ROLES],
        pad_id=PADDING,
        bos_id=START,
        eos_id=END,
        unk_id=UNKNOWN,
        minloglevel=2,
    )
    return model.getvalue()


def make_batches(
    examples: Iterable[Example],
    vocabulary: sentencepiece.SentencePieceProcessor,
    rng: random.Random,
) -> list[Batch]:
    rows = []
    for example in examples:
        tag = vocabulary.piece_to_id(direction_tag(example.target_language))
        source = [tag, *vocabulary.encode(example.source)]
        target = [START, *vocabulary.encode(example.target), END]
        if max(len(source), len(target)) <= MAX_POSITIONS:
            rows.append((source, target))
    rng.shuffle(rows)
    # Source lengths run up and down in turn, so a batch that spans two target lengths pads little.
    rows.sort(key=lambda row: (len(row[1]), len(row[0]) * (-1) ** len(row[1])))
    batches, start, size = [], 0, 0
    for end, (source, target) in enumerate(rows, 1):
        size += len(source) + len(target)
        if size >= _BATCH_PIECES or end == len(rows):
            sources, targets = zip(*rows[start:end], strict=True)
            batches.append(Batch(_padded(sources), _padded(targets)))
            start, size = end, 0
    rng.shuffle(batches)
    return batches


def _padded(rows: Sequence[list[int]]) -> torch.Tensor:
    length = max(map(len, rows))
    return torch.tensor([row + [PADDING] * (length - len(row)) for row in rows])
