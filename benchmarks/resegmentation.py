"""Boundary errors and times of re-segmentation.

    python -m benchmarks.resegmentation errors|times DATA

DATA holds `checks/` and `text/eval/`. One translation is joined, in lower case and without marks,
and cut against the other.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mweralign

from benchmarks.translation import read_table, words
from dragoman.config import load_settings
from dragoman.evaluation.resegment.methods import resegment
from dragoman.models.cache import ModelCache


def boundary_errors(lines, truth):
    """How many cuts are not exactly where they were."""
    found, right = (itertools.accumulate(len(t.split()) for t in side) for side in (lines, truth))
    return sum(one != other for one, other in zip(found, right, strict=True))


def by_mweralign(output, reference):
    return mweralign.align_texts("\n".join(map(words, reference)), output).split("\n")


def errors(data):
    cache = ModelCache(load_settings().cache)
    for name, own, other in (("travel", "czech", "english"), ("replies", "english", "czech")):
        rows = read_table(data / "checks" / f"{name}.tsv")
        written, reference, source = (
            [r[column] for r in rows] for column in (f"{own}2", own, other)
        )
        bare = [*map(words, written)]
        print(f"{name}, of {len(rows) - 1} cuts")
        print("  mweralign", boundary_errors(by_mweralign(" ".join(bare), reference), bare))
        for label, truth, texts, method, measure in (
            ("mwer", bare, (reference, None), "mwer", "sentence"),
            ("similarity", bare, (reference, None), "similarity", "sentence"),
            ("similarity, BERTScore", bare, (reference, None), "similarity", "bertscore"),
            ("similarity, source alone", bare, (None, source), "similarity", "sentence"),
            ("ensemble", bare, (reference, None), "ensemble", "sentence"),
            ("ensemble, with source", bare, (reference, source), "ensemble", "sentence"),
            ("ensemble, source alone", bare, (None, source), "ensemble", "sentence"),
            ("ensemble, punctuated", written, (reference, None), "ensemble", "sentence"),
        ):
            lines = resegment(" ".join(truth), *texts, method, cache, measure)
            print(f"  {label}", boundary_errors(lines, truth), flush=True)


def times(data):
    """The whole command, on news. The output lacks every fourth word of the reference."""
    text = (data / "text/eval/newstest2019-ntrex.tsv").read_text()
    news = [line.split("\t")[1] for line in text.splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        for method, size in itertools.product(("mwer", "ensemble"), (10_000, 100_000)):
            totals = itertools.accumulate(len(line.split()) for line in news * 3)
            lines = [line for line, total in zip(news * 3, totals, strict=True) if total <= size]
            (reference := Path(folder) / "reference").write_text("\n".join(lines))
            output = [word for at, word in enumerate(words(" ".join(lines)).split()) if at % 4]
            command = [
                "dragoman",
                "eval",
                "resegment",
                "--method",
                method,
                "--reference",
                reference,
            ]
            started = time.perf_counter()
            subprocess.run(
                command, input=" ".join(output).encode(), capture_output=True, check=True
            )
            print(f"{method}, {size} words: {time.perf_counter() - started:.1f} s", flush=True)


if __name__ == "__main__":
    {"errors": errors, "times": times}[sys.argv[1]](Path(sys.argv[2]))
