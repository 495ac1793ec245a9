"""Boundary errors and times of re-segmentation.

    python -m benchmarks.resegmentation errors DATA [METHOD] | ratings DATA | times DATA

DATA holds `checks/` and `text/eval/`. One translation is joined, in lower case and without marks,
and cut against the other.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.translation import read_table, words
from dragoman.config import load_settings
from dragoman.evaluation.ratings import correlations
from dragoman.evaluation.resegment.methods import resegment
from dragoman.evaluation.scores import chrf
from dragoman.models.cache import ModelCache

SIZES = (("mwer", 10_000), ("mwer", 100_000), ("ensemble", 1000), ("ensemble", 10_000))


def boundary_errors(lines, truth):
    """How many cuts are not exactly where they were."""
    found, right = (itertools.accumulate(len(t.split()) for t in side) for side in (lines, truth))
    return sum(one != other for one, other in zip(found, right, strict=True))


def by_mweralign(output, reference):
    import mweralign  # It sets up logging for the whole process.

    return mweralign.align_texts("\n".join(map(words, reference)), output).split("\n")


def errors(data, only=""):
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
            if not label.startswith(only):
                continue
            lines = resegment(" ".join(truth), *texts, method, cache, measure)
            print(f"  {label}", boundary_errors(lines, truth), flush=True)


def ratings(data):
    """How chrF follows the model-labelled ratings of `travel-ratings.tsv`, after each method."""
    rows = read_table(Path(__file__).with_name("travel-ratings.tsv"))
    czech = {row["english"]: row["czech"] for row in read_table(data / "checks" / "travel.tsv")}
    reference, truth = [czech[r["english"]] for r in rows], [words(r["output"]) for r in rows]
    cache = ModelCache(load_settings().cache)
    for method in ("true", "mwer", "similarity", "ensemble"):
        lines = (
            truth
            if method == "true"
            else resegment(" ".join(truth), reference, None, method, cache)
        )
        scores = chrf(lines, [[words(line)] for line in reference]).by_segment
        found = correlations(scores, [float(row["rating"]) for row in rows])
        print(method, *(f"{name} {value:.2f}" for name, value in found.items()))


def times(data):
    """The whole command, on news. The output lacks every fourth word of the reference."""
    text = (data / "text/eval/newstest2019-ntrex.tsv").read_text()
    news = [line.split("\t")[1] for line in text.splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        for method, size in SIZES:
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
    {"errors": errors, "ratings": ratings, "times": times}[sys.argv[1]](
        Path(sys.argv[2]), *sys.argv[3:]
    )
