"""Fits the weights by which the `whisper` recogniser chooses a place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from dragoman.asr.whisper.place_proposals import Candidate

_WEIGHT_PENALTY = 0.5
# Sentences without a place are the usual case on a call, and a place invented there does harm.
_ABSENT_WEIGHT = 2.0
_MISSED_WEIGHT = 0.05


@dataclass(frozen=True)
class Case:
    """`right` marks the candidates that are the place that was said, on the words that said it."""

    candidates: Sequence[Candidate]
    right: Sequence[bool]
    names_a_place: bool


def fit(cases: Sequence[Case]) -> dict[str, float]:
    """Where the place that was said is not among the candidates, it is right to choose none."""
    cases = [case for case in cases if case.candidates]
    names = list(cases[0].candidates[0].features)
    # Column nought stands for leaving the words alone.
    shape = (len(cases), 1 + max(len(case.candidates) for case in cases))
    features = np.zeros((*shape, len(names)))
    priors = np.zeros(shape)
    exists, right = np.zeros(shape, bool), np.zeros(shape, bool)
    for row, case in enumerate(cases):
        count = len(case.candidates) + 1
        features[row, 1:count] = [[c.features[name] for name in names] for c in case.candidates]
        priors[row, 1:count] = [candidate.prior for candidate in case.candidates]
        exists[row, :count] = True
        right[row, :count] = [not any(case.right), *case.right]
    spread = features[:, 1:][exists[:, 1:]].std(0)
    spread[spread == 0] = 0.1
    scaled = torch.tensor(features / spread)
    importance = torch.tensor([_importance(case) for case in cases])
    weights = torch.zeros(len(names), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = scaled @ weights + torch.tensor(priors)
        everything, wanted = (
            scores.masked_fill(torch.tensor(~m), -np.inf).logsumexp(1) for m in (exists, right)
        )
        value = (
            importance * (everything - wanted)
        ).sum() + _WEIGHT_PENALTY * weights.square().sum()
        torch.autograd.backward(value)
        return value

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return dict(zip(names, (weights.detach().numpy() / spread).round(4).tolist(), strict=True))


def _importance(case: Case) -> float:
    if not case.names_a_place:
        return _ABSENT_WEIGHT
    return 1.0 if any(case.right) else _MISSED_WEIGHT
