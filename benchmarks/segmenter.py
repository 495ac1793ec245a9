"""F1 of sentence boundaries inside runs of unpunctuated sentences.

    python -m benchmarks.segmenter DATA

DATA holds `checks/`. A run is five rows; its end is not counted.
"""

import itertools
import random
import sys
from pathlib import Path

from benchmarks.translation import read_table, words
from dragoman.mt.sentences import split_sentences
from dragoman.segmenter.punctuation import punctuate
from dragoman.segmenter.stream import words_in


def boundary_scores(lines, language):
    """F1 of sentence ends, and the share of the found ones that have the right mark."""
    lines = random.Random(0).sample(lines, len(lines))
    found = wanted = right = same_mark = 0
    for start in range(0, len(lines), 5):
        sentences = [
            s for line in lines[start : start + 5] for s in split_sentences(line, language)
        ]
        lengths = itertools.accumulate(len(words(sentence).split()) for sentence in sentences[:-1])
        asks = {end: "?" in sentence for end, sentence in zip(lengths, sentences, strict=False)}
        marked = punctuate(words_in(words(" ".join(sentences))), language)[:-1]
        ends = {at: w.text[-1] == "?" for at, w in enumerate(marked, 1) if w.text[-1] in ".?"}
        found, wanted = found + len(ends), wanted + len(asks)
        right += len(ends.keys() & asks.keys())
        same_mark += len(ends.items() & asks.items())
    return 200 * right / (found + wanted), 100 * same_mark / right


if __name__ == "__main__":
    for name, column, language in (("travel", "english", "en"), ("replies", "czech", "cs")):
        rows = read_table(Path(sys.argv[1]) / "checks" / f"{name}.tsv")
        f1, marks = boundary_scores([row[column] for row in rows], language)
        print(f"{name}: F1 {f1:.1f}; statement or question right in {marks:.1f}%")
