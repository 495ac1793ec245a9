"""The training loop and its checkpoints."""

import copy
import itertools
import logging
import os
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import sentencepiece
import torch
from torch import Tensor
from torch.nn import functional

from dragoman.languages import LANGUAGES, Language
from dragoman.mt.pairs import Pair
from dragoman.training.translation.batches import Batch, make_batches, train_vocabulary
from dragoman.training.translation.examples import make_example, one_epoch
from dragoman.training.translation.export import read_exported
from dragoman.training.translation.muon import WEIGHT_DECAY, muon_step
from dragoman.training.translation.network import PADDING, Network, Shape

log = logging.getLogger(__name__)

_PEAK_RATE = 3e-3
_WARM_UP_STEPS = 100
_DECAY_SHARE = 0.6
_BATCHES_PER_STEP = 4
_STEPS_PER_CHECKPOINT = 50
_STEPS_PER_VALIDATION = 250


class Trainer:
    """Goes on from `checkpoint` if it exists. Else `start` is a new model's shape, or a model."""

    def __init__(self, pairs: Sequence[Pair], checkpoint: Path, start: Shape | Path) -> None:
        self._pairs = [pair for pair in pairs if not pair.is_development]
        self._development = [pair for pair in pairs if pair.is_development]
        self._checkpoint = checkpoint
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        saved = torch.load(checkpoint, self._device) if checkpoint.exists() else None
        self.step: int = saved["step"] if saved else 0
        torch.manual_seed(self.step)
        if saved:
            proto, network = saved["vocabulary"], Network(Shape(**saved["shape"]))
        elif isinstance(start, Path):
            proto, network = (start / "pieces.model").read_bytes(), read_exported(start)
        else:
            proto = train_vocabulary(self._pairs, start.pieces)
            pieces = len(sentencepiece.SentencePieceProcessor(model_proto=proto))
            network = Network(replace(start, pieces=pieces))
        self.vocabulary = sentencepiece.SentencePieceProcessor(model_proto=proto)
        self._network = network.to(self._device)
        self.average = copy.deepcopy(self._network).eval()
        embeddings, *others = self._weights = list(self._network.parameters())
        self._matrices = [weights for weights in others if weights.ndim == 2]
        self._momenta = [torch.zeros_like(weights) for weights in self._matrices]
        self._adam = torch.optim.AdamW(
            [
                {"params": [embeddings], "weight_decay": WEIGHT_DECAY},
                {"params": [weights for weights in others if weights.ndim == 1], "weight_decay": 0},
            ],
            betas=(0.9, 0.98),
            fused=True,
        )
        if saved:
            self._network.load_state_dict(saved["network"])
            self.average.load_state_dict(saved["average"])
            self._adam.load_state_dict(saved["adam"])
            self._momenta = saved["momenta"]

    def train(self, total_steps: int) -> None:
        # A thread to a batch scales better than threads within each small product, and one
        # that another program slows down does not hold up the rest.
        torch.set_num_threads(1)
        workers = min(_BATCHES_PER_STEP, os.cpu_count() or 1) if self._device.type == "cpu" else 1
        batches = self._endless_batches()
        losses, started = [], time.monotonic()
        with ThreadPoolExecutor(workers) as pool:
            while self.step < total_steps:
                self.step += 1
                decay = (total_steps - self.step + 1) / (_DECAY_SHARE * total_steps)
                rate = _PEAK_RATE * min(self.step / _WARM_UP_STEPS, decay, 1)
                losses.append(
                    self._learn([*itertools.islice(batches, _BATCHES_PER_STEP)], rate, pool)
                )
                if self.step % _STEPS_PER_CHECKPOINT == 0 or self.step == total_steps:
                    self._save()
                    log.info(
                        "step %d of %d: loss %.3f, %.2f s a step",
                        self.step,
                        total_steps,
                        sum(losses) / len(losses),
                        (time.monotonic() - started) / len(losses),
                    )
                    losses, started = [], time.monotonic()
                if self._development and self.step % _STEPS_PER_VALIDATION == 0:
                    from_english, from_czech = pool.map(self._development_loss, LANGUAGES)
                    log.info(
                        "development loss: %.3f to Czech, %.3f to English", from_english, from_czech
                    )

    def _endless_batches(self) -> Iterator[Batch]:
        rng = random.Random(self.step)
        while True:
            yield from make_batches(one_epoch(self._pairs, rng), self.vocabulary, rng)

    def _learn(self, batches: list[Batch], rate: float, pool: ThreadPoolExecutor) -> float:
        pieces = sum(map(_target_pieces, batches))

        def differentiate(batch: Batch) -> tuple[float, tuple[Tensor, ...]]:
            loss = self._loss(self._network, batch, smoothing=0.1) / pieces
            return loss.item(), torch.autograd.grad(loss, self._weights)

        losses, gradients = zip(*pool.map(differentiate, batches), strict=True)
        for weights, (first, *rest) in zip(
            self._weights, zip(*gradients, strict=True), strict=True
        ):
            weights.grad = first
            for gradient in rest:
                first.add_(gradient)
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        for group in self._adam.param_groups:
            group["lr"] = rate
        updates = [pool.submit(self._adam.step)] + [
            pool.submit(muon_step, weights.data, weights.grad, momentum, rate)
            for weights, momentum in zip(self._matrices, self._momenta, strict=True)
            if weights.grad is not None
        ]
        for update in updates:
            update.result()
        # A running average of the weights, which is what gets shipped.
        for average, weights in zip(self.average.parameters(), self._weights, strict=True):
            average.data.lerp_(weights.data, max(0.01, 10 / (self.step + 9)))
        return float(sum(losses))

    def _loss(self, network: Network, batch: Batch, smoothing: float) -> Tensor:
        source, target = batch.source.to(self._device), batch.target.to(self._device)
        return functional.cross_entropy(
            network(source, target[:, :-1]).flatten(0, 1),
            target[:, 1:].flatten(),
            ignore_index=PADDING,
            label_smoothing=smoothing,
            reduction="sum",
        )

    def _development_loss(self, source_language: Language) -> float:
        rng = random.Random(0)
        examples = [make_example([pair], source_language, rng) for pair in self._development]
        batches = make_batches(examples, self.vocabulary, rng)
        with torch.no_grad():
            total = sum(self._loss(self.average, batch, smoothing=0).item() for batch in batches)
        return total / sum(map(_target_pieces, batches))

    def _save(self) -> None:
        self._checkpoint.parent.mkdir(parents=True, exist_ok=True)
        partial = self._checkpoint.with_suffix(".partial")
        state = {
            "step": self.step,
            "shape": asdict(self._network.shape),
            "vocabulary": self.vocabulary.serialized_model_proto(),
            "network": self._network.state_dict(),
            "average": self.average.state_dict(),
            "adam": self._adam.state_dict(),
            "momenta": self._momenta,
        }
        torch.save(state, partial)
        partial.replace(self._checkpoint)


def _target_pieces(batch: Batch) -> int:
    return int((batch.target[:, 1:] != PADDING).sum())
