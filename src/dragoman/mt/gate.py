"""How likely the travel model's translation is to be right: a logistic model of a few signals."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

FILE_NAME = "gate.json"


class Signals(NamedTuple):
    """Each grows with doubt. Losses are negative log probabilities."""

    mean_loss: float
    total_loss: float
    # The same for the source, as a translation of the candidate.
    mean_return_loss: float
    worst_return_loss: float
    # The lexicon's weights of source words without a translation, and of words without a source.
    lost: float
    invented: float
    # Of the source word that the model has seen least.
    rarity: float
    # Words of the candidate that the training text never had, which are often no words at all.
    coined: float


@dataclass(frozen=True)
class Gate:
    """The defaults only serve to collect the signals from which the real ones are fitted."""

    bias: float = 3.0
    weights: tuple[float, ...] = (1.0, 0.05, 0.5, 0.1, 0.2, 0.2, 1.0, 0.5)
    threshold: float = 0.5
    high_stakes_threshold: float = 0.5

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved = json.loads((folder / FILE_NAME).read_bytes())
        weights = tuple(saved["weights"][name] for name in Signals._fields)
        return cls(saved["bias"], weights, saved["threshold"], saved["high_stakes_threshold"])

    def save(self, folder: Path) -> None:
        saved = asdict(self) | {"weights": dict(zip(Signals._fields, self.weights, strict=True))}
        (folder / FILE_NAME).write_text(json.dumps(saved, indent=2) + "\n")

    def confidence(self, signals: Signals) -> float:
        doubt = sum(weight * signal for weight, signal in zip(self.weights, signals, strict=True))
        return (1 + math.tanh((self.bias - doubt) / 2)) / 2
