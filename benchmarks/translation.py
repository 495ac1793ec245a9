"""The figures of docs/translation.md.

    python -m benchmarks.translation DATA [FIGURE...] [--sample N] [--model NAME]

DATA holds `checks/` and `text/eval/`. Scores are taken on lower-cased words, without punctuation.
"""

import argparse
import csv
import random
import re
import statistics
import time
from functools import cache
from pathlib import Path

import sacrebleu

from dragoman.config import load_settings
from dragoman.languages import LANGUAGES, other_language
from dragoman.mt.loading import load_translator
from dragoman.mt.pairs import read_corpus
from dragoman.names.lists import read_travel_places
from dragoman.names.places import Place
from dragoman.segmenter.punctuation import with_marks


def words(text):
    return " ".join(re.findall(r"\w+(?:['.,:]\w+)*", text.lower().replace("’", "'")))


def read_table(path, columns=None):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, columns, delimiter="\t", quoting=csv.QUOTE_NONE))


def share(flags):
    return f"{100 * statistics.fmean(flags):.1f}%"


@cache
def corpus_sentences(language):
    return {words(pair.side(language)) for pair in read_corpus()}


def bleu(translator, options):
    for name, language, source, references in (
        ("travel", "en", "english", ("czech", "czech2")),
        ("replies", "cs", "czech", ("english", "english2")),
    ):
        rows = read_table(options.data / "checks" / f"{name}.tsv")
        wanted = [[words(row[column]) for row in rows] for column in references]
        for style, prepare in (("as written", str), ("no case or punctuation", words)):
            lines = [with_marks(prepare(row[source]), language) for row in rows]
            results = translator.translate(lines, language)
            texts = [words(result.text) for result in results]
            score = sacrebleu.corpus_bleu(texts, wanted, tokenize="none").score
            print(
                f"{name}, {style}: BLEU {score:.1f}, {share(r.confident for r in results)} spoken"
            )


def general(translator, options):
    for name in ("tatoeba-test", "flores200-devtest"):
        rows = read_table(options.data / "text" / "eval" / f"{name}.tsv", LANGUAGES)
        rows = random.Random(0).sample(rows, min(options.sample or len(rows), len(rows)))
        for language in LANGUAGES:
            results = translator.translate([row[language] for row in rows], language)
            everything = list(zip(rows, results, strict=True))
            unseen = [
                (r, t)
                for r, t in everything
                if words(r[language]) not in corpus_sentences(language)
            ]
            for part, scored in (("all", everything), ("not in the corpus", unseen)):
                texts = [result.text for _, result in scored]
                wanted = [row[other_language(language)] for row, _ in scored]
                plain = sacrebleu.corpus_chrf([*map(words, texts)], [[*map(words, wanted)]])
                print(
                    f"{name} from {language}, {part} ({len(scored)}): chrF {plain.score:.1f}; "
                    f"as written, BLEU {sacrebleu.corpus_bleu(texts, [wanted]).score:.1f} "
                    f"and chrF {sacrebleu.corpus_chrf(texts, [wanted]).score:.1f}; "
                    f"{share(result.confident for _, result in scored)} spoken"
                )


def is_right(row, translation):
    text = translation.lower()
    is_whole = all(re.search(must, text) for must in row["must"].split(" && "))
    return is_whole and not (row["must_not"] and re.search(row["must_not"], text))


def critical(translator, options):
    rows = read_table(options.data / "checks" / "critical.tsv")
    results = translator.translate([row["english"] for row in rows], "en")
    verdicts = [(is_right(row, t.text), t.confident) for row, t in zip(rows, results, strict=True)]
    print(
        f"critical ({len(rows)}): {share(right for right, _ in verdicts)} right, "
        f"{share(right and spoken for right, spoken in verdicts)} right and spoken, "
        f"{share(spoken and not right for right, spoken in verdicts)} wrong and spoken"
    )


def names(translator, options):
    rows = read_table(options.data / "checks" / "names.tsv")
    results = translator.translate([row["english"] for row in rows], "en")
    found = (
        f" {words(row['inflected'])} " in f" {words(t.text)} "
        for row, t in zip(rows, results, strict=True)
    )
    print(f"names ({len(rows)}): {share(found)} in the right form")
    by_rule = (
        listed == made
        for place in read_travel_places()
        for listed, made in zip(place.forms[1:], Place.by_rule(place.name).forms[1:], strict=True)
    )
    print(f"case forms of the listed places: {share(by_rule)} by rule alone")


def reading(translator, options):
    """Prints 200 spoken translations, for a reader to say which keep the meaning."""
    lines = [
        (language, row[column])
        for name, language, column in (("travel", "en", "english"), ("replies", "cs", "czech"))
        for row in read_table(options.data / "checks" / f"{name}.tsv")
    ]
    random.Random(0).shuffle(lines)
    spoken = []
    for language, line in lines:
        (result,) = translator.translate([line], language)
        spoken.append(result.confident)
        if result.confident:
            print(f"{line}\t{result.text}")
        if sum(spoken) == 200:
            break
    print(f"reading: {share(not flag for flag in spoken)} of {len(spoken)} were asked again")


def speed(translator, options):
    lines = [row["english"] for row in read_table(options.data / "checks" / "travel.tsv")]
    translator.translate(["A sentence about Brno, to warm up."], "en")
    times = []
    for line in lines[: options.sample]:
        started = time.perf_counter()
        translator.translate([line], "en")
        times.append(time.perf_counter() - started)
    started, cpu_started = time.perf_counter(), time.process_time()
    translator.translate(lines, "en")
    wall, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    print(
        f"one sentence: {1000 * statistics.median(times):.0f} ms at the median; a batch: "
        f"{len(lines) / wall:.0f} sentences a second, {1000 * cpu / len(lines):.1f} ms of CPU each"
    )


def main():
    figures = {f.__name__: f for f in (bleu, general, critical, names, speed, reading)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("figures", nargs="*", help=f"of {', '.join(figures)}; all but the last")
    parser.add_argument("--sample", type=int, help="sentences of each general test set")
    parser.add_argument("--model", default="builtin", help='a trained folder, or "configured"')
    options = parser.parse_args()
    model = None if options.model == "configured" else options.model
    translator = load_translator(load_settings(options={"mt.en_cs": model, "mt.cs_en": model}))
    print(*translator.models.values(), sep="\n")
    for name in options.figures or list(figures)[:-1]:
        figures[name](translator, options)


if __name__ == "__main__":
    main()
