"""Fits the weights of re-segmentation's ensemble, as a conditional random field.

    python -m benchmarks.fit_resegmentation DATA

DATA holds `text/parallel/tatoeba.tsv`, which is cut against our own translation of it. So are the
corpus's sentences that have two unlike translations, one against the other. Each document comes
bare, with some of its marks, and with the source alone.
"""

import itertools
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from rapidfuzz import fuzz

from dragoman.config import load_settings
from dragoman.evaluation.resegment.encoder import Encoder
from dragoman.evaluation.resegment.mwer import plain
from dragoman.evaluation.resegment.semantic import WEIGHTS, Document, shortlist, weighed
from dragoman.models.cache import ModelCache
from dragoman.mt.loading import load_translator
from dragoman.mt.pairs import read_corpus


def documents(pairs, rng):
    """The output's true segments, and the text to cut it against."""
    translator = load_translator(load_settings())
    versions = defaultdict(set)
    for pair in read_corpus():
        if "{" not in pair.english and len(pair.czech.split()) > 3:
            versions[pair.english].add(pair.czech)
    twice = [(english, *sorted(czech)[:2]) for english, czech in versions.items() if len(czech) > 1]
    sets = [rng.sample(sorted(twice, key=lambda row: fuzz.ratio(*row[1:]))[:600], 200)]
    for source, size in (("en", 240), ("cs", 100)):
        given, human = zip(
            *(p[:: 1 if source == "en" else -1] for p in rng.sample(pairs, size)), strict=True
        )
        machine = [each.text for each in translator.translate(given, source)]
        sets.append(list(zip(given, human, machine, strict=True)))
    for rows in sets:
        given, output, reference = ([row[n].split() for row in rows] for n in range(3))
        bare, some = [[*map(plain, words)] for words in output], len(rows) // 3
        some_marks = [rng.choice(both) for both in zip(bare, output, output, strict=True)]
        yield bare, reference
        yield some_marks[:some], reference[:some]
        yield bare[-some:], given[-some:]


def examples(pairs, encoder):
    """For each document: its signs as [segment, start, end, sign], and the right path."""
    for truth, text in documents(pairs, random.Random(0)):
        document = Document([*itertools.chain(*truth)], [text], encoder)
        windows = document.windows()
        tables = [weighed(signs, WEIGHTS) for signs in document.signs(windows, True)]
        right = [0, *itertools.accumulate(map(len, truth))]
        short = shortlist(windows, tables, 3, np.inf)[0]
        places = [np.union1d(some, [at]) for some, at in zip(short, right, strict=True)]
        values = np.zeros((len(text), 4, 4, len(WEIGHTS)))
        barred = np.full((len(text), 4, 4), -1e4)
        likeness = document.similarities(places, "sentence")
        for n, (signs, alike) in enumerate(
            zip(document.signs(places, True), likeness, strict=True)
        ):
            rows, columns = alike.shape
            barred[n, :rows, :columns] = signs["backward"].clip(-1e4)
            for k, name in enumerate(WEIGHTS):
                values[n, :rows, :columns, k] = (signs | {"similarity": alike}).get(name, 0)
        path = [int(np.searchsorted(some, at)) for some, at in zip(places, right, strict=True)]
        yield torch.tensor(values), torch.tensor(barred), path


def loss(data, weights):
    total = 0.5 * ((weights - torch.tensor([*WEIGHTS.values()])) ** 2 / 4).sum()
    for values, barred, path in data:
        scores = values @ weights + barred
        forward = scores[0, 0]
        for table in scores[1:]:
            forward = torch.logsumexp(forward[:, None] + table, 0)
        total = total + forward[0] - scores[range(len(scores)), path[:-1], path[1:]].sum()
    return total


if __name__ == "__main__":
    lines = (Path(sys.argv[1]) / "text/parallel/tatoeba.tsv").read_text().splitlines()
    encoder = Encoder(ModelCache(load_settings().cache))
    data = list(examples([line.split("\t") for line in lines], encoder))
    weights = torch.tensor([*WEIGHTS.values()], dtype=torch.float64, requires_grad=True)
    search = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")

    def step():
        search.zero_grad()
        (value := loss(data, weights)).backward()
        return value

    search.step(step)
    for name, weight in zip(WEIGHTS, weights.tolist(), strict=True):
        print(f'    "{name}": {weight:.1f},')
