"""The measurements of docs/language-models.md. POOL is a folder of English `.txt` files."""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

import click

from dragoman.lm_bootstrap.build import build
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.lm_bootstrap.recipe import Corpus, Recipe, Selection, Text
from dragoman.lm_bootstrap.texts import read_lines, sentences_of
from dragoman.mt.pairs import read_pairs
from dragoman.text.tables import read_rows

CORPUS = Path(__file__).parents[1] / "corpus"
SEED_SENTENCES, HELD_OUT_SENTENCES = 5000, 1000
# The corpus's other files teach general words, and would tune a model away from travel.
TRAVEL_FILES = ("dialogues", "getting", "help", "mishaps", "people", "stay", "visitor")
PATH = click.Path(path_type=Path)


@click.group()
def main() -> None:
    pass


def written(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)
    return path


def travel_sentences() -> list[str]:
    """English without slots, each sentence once, in a fixed random order."""
    paths = (path for path in CORPUS.glob("*.tsv") if path.name.startswith(TRAVEL_FILES))
    pairs = (pair for path in paths for pair in read_pairs(path))
    english = sentences_of((pair.english for pair in pairs if "{" not in pair.english), "en")
    sentences = sorted({" ".join(words) for words in english})
    random.Random(0).shuffle(sentences)
    return sentences


@main.command()
@click.argument("pool", type=PATH)
@click.argument("test", type=PATH)
@click.option("--column", default=2, help="The column of TEST, a table with a header, to score.")
@click.option("-o", "--output", required=True, type=PATH, help="Gets a folder for each model.")
def experiment(pool: Path, test: Path, column: int, output: Path) -> None:
    """Selected against random text, and a mixture against its parts."""
    output.mkdir(parents=True, exist_ok=True)
    travel = travel_sentences()
    tune = written(output / "tune.txt", (travel.pop() for _ in range(HELD_OUT_SENTENCES)))
    held_out = [travel.pop().split() for _ in range(HELD_OUT_SENTENCES)]
    seed = Text(path=written(output / "seed.txt", travel[:SEED_SENTENCES]))
    general = [
        " ".join(words) for words in sentences_of(read_lines(*sorted(pool.glob("*.txt"))), "en")
    ]
    random.Random(0).shuffle(general)
    # Perplexities can be compared only over one vocabulary.
    words = {word for sentence in travel + general for word in sentence.split()}
    vocabulary = written(output / "words.txt", sorted(words))
    scored = list(sentences_of((cells[column - 1] for _, cells in read_rows(test)[1:]), "en"))

    def measure(name: str, *corpora: Corpus, prune: float = 0) -> int:
        recipe = Recipe(
            corpus=list(corpora), tune=Text(path=tune), extra_words=vocabulary, prune=prune
        )
        arpa = build(recipe, output / name, output / "steps")
        record = json.loads(arpa.with_suffix(".json").read_text(encoding="utf-8"))
        size = sum(corpus["words"] for corpus in record["corpora"])
        weights = " ".join(f"{corpus['weight']:.2f}" for corpus in record["corpora"])
        model = LanguageModel.load(arpa)
        scores = "".join(
            f"{model.perplexity(text).without_unknown:9.1f}" for text in (held_out, scored)
        )
        print(f"{name:28} {size:9} {sum(record['ngrams']):9}{scores}  {weights}")
        return size

    def random_text(size: int) -> Corpus:
        lines = []
        for line in general:
            if (size := size - len(line.split())) < 0:
                break
            lines.append(line)
        return Corpus(path=written(output / "random.txt", lines))

    print(f"{'model':28} {'words':>9} {'n-grams':>9}{'held out':>9}{'test':>9}  weights")
    whole = Corpus(path=pool / "*.txt")
    for name, selection in {
        "perplexity-80": Selection(like=seed, max_perplexity=80),
        "difference-0": Selection(like=seed, max_cross_entropy_difference=0),
    }.items():
        selected = Corpus(path=whole.path, select=selection)
        measure(f"random-as-{name}", random_text(measure(name, selected)))
    parts = [Corpus(path=written(output / "travel.txt", travel)), selected, whole]
    measure("whole-pool", whole)
    measure("travel-corpus", parts[0])
    measure("mixture", *parts)
    measure("mixture-pruned-1e-7", *parts, prune=1e-7)


@main.command()
@click.argument("pool", type=PATH)
@click.option("--lines", default=10_000_000, help="POOL is repeated up to this length.")
def selection(pool: Path, lines: int) -> None:
    """The speed and memory of the whole command `dragoman lm select`."""
    with tempfile.TemporaryDirectory() as scratch:
        seed = written(Path(scratch, "seed.txt"), travel_sentences()[:SEED_SENTENCES])
        repeated = (line for path in cycle(sorted(pool.glob("*.txt"))) for line in read_lines(path))
        text = written(Path(scratch, "pool.txt"), islice(repeated, lines))
        command = [Path(sys.executable).with_name("dragoman"), "lm", "select", "--like", seed]
        start = time.perf_counter()
        subprocess.run(
            [*command, "--max-perplexity=80", text], stdout=subprocess.DEVNULL, check=True
        )
        seconds = time.perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{lines} lines in {seconds:.1f} s: {lines / seconds:,.0f} a second")
    print(f"{lines / (usage.ru_utime + usage.ru_stime):,.0f} a second of CPU time")
    print(f"largest process: {usage.ru_maxrss / 1024:.0f} MB (on Linux)")


@main.command()
@click.argument("arpa", type=PATH)
def queries(arpa: Path) -> None:
    """The CPU time to load a model and to score a word."""
    sentences = [sentence.split() for sentence in travel_sentences()[:HELD_OUT_SENTENCES]]
    start = time.process_time()
    model = LanguageModel.load(arpa)
    loaded = time.process_time()
    for words in sentences:
        model.score(words)
    per_word = (time.process_time() - loaded) / sum(len(words) + 1 for words in sentences)
    print(f"load {(loaded - start) * 1e3:.0f} ms, a word {per_word * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
