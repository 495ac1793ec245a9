"""ARPA files, and the copy in arrays that stands beside one so that it loads quickly."""

import hashlib
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.ngrams import NEVER, SPECIAL_WORDS, Level, Ngrams, key_of
from dragoman.lm_bootstrap.texts import read_lines


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_model(model: Ngrams, path: Path) -> None:
    """The ARPA file, and the arrays under the same name with `.npz`."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(_arpa_lines(model))
    model.save(path.with_suffix(".npz"), arpa_hash=file_hash(path))


def read_model(path: Path) -> Ngrams:
    """Any ARPA file, plain or compressed; from the arrays if they were made with this very file."""
    if (copy := path.with_suffix(".npz")).exists():
        with np.load(copy) as arrays:
            if arrays.get("arpa_hash") == file_hash(path):
                return Ngrams.load(copy)
    try:
        return _parse(line for line in read_lines(path) if line.strip())
    except (ValueError, LookupError, StopIteration) as error:
        raise DragomanError(f"{path} is not a whole ARPA model: {error}") from error


def _arpa_lines(model: Ngrams) -> Iterator[str]:
    yield "\\data\\\n"
    yield from (f"ngram {n}={count}\n" for n, count in enumerate(model.counts, start=1))
    texts, words = [""], model.vocabulary
    for n, level in enumerate(model.levels, start=1):
        yield f"\n\\{n}-grams:\n"
        pairs = zip(level.contexts.tolist(), level.words.tolist(), strict=True)
        texts = [f"{texts[context]} {words[word]}".lstrip() for context, word in pairs]
        for text, log_prob, backoff in zip(
            texts, level.log_probs.tolist(), level.log_backoffs.tolist(), strict=True
        ):
            yield f"{log_prob:.6f}\t{text}" + (f"\t{backoff:.6f}\n" if backoff else "\n")
    yield "\n\\end\\\n"


def _parse(lines: Iterator[str]) -> Ngrams:
    if not any(line.strip() == "\\data\\" for line in lines):
        raise ValueError("it has no \\data\\ line")
    counts = []
    while match := re.fullmatch(r"ngram\s+\d+\s*=\s*(\d+)", next(lines).strip()):
        counts.append(int(match[1]))
    ids = {word: id_ for id_, word in enumerate(SPECIAL_WORDS)}
    levels: list[Level] = []
    for n, count in enumerate(counts, start=1):
        rows = (line.split() for line in islice(lines, count))
        levels.append(_level(rows, n, count, levels, ids))
        if not next(lines, "").startswith("\\"):
            raise ValueError(f"it does not hold the {count} {n}-grams that its head promises")
    if not levels:
        raise ValueError("its head counts no n-grams")
    return Ngrams(list(ids), levels)


def _level(
    rows: Iterator[list[str]], n: int, count: int, below: list[Level], ids: dict[str, int]
) -> Level:
    words, logs = [], []
    for row in rows:
        if len(row) not in (n + 1, n + 2):
            raise ValueError(f"'{' '.join(row)}' is not one of its {count} {n}-grams")
        words += [ids.setdefault(word, len(ids)) for word in row[1 : n + 1]]
        logs += [float(row[0]), float(row[n + 1]) if len(row) > n + 1 else 0.0]
    if n == 1:  # A model of a closed vocabulary lacks <unk>.
        absent = set(range(len(SPECIAL_WORDS))).difference(words)
        words += absent
        logs += [NEVER, 0.0] * len(absent)
    columns = np.array(words, dtype=np.int64).reshape(-1, n).T
    contexts = np.zeros(columns.shape[1], dtype=np.int64)
    for level, column in zip(below, columns, strict=False):
        contexts = level.find(contexts, column)
    if (contexts < 0).any() or (below and len(ids) > len(below[0].keys)):
        raise ValueError(f"it lists a {n}-gram without its context or one of its words")
    keys, order = np.unique(key_of(contexts, columns[-1]), return_index=True)
    log_probs, log_backoffs = np.array(logs).reshape(-1, 2)[order].T.copy()
    return Level(keys, log_probs, log_backoffs)
