"""Prints the figures of docs/names.md: `python benchmarks/names.py [--extra DIR/names.tsv]`."""

import csv
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from dragoman.languages import LANGUAGES
from dragoman.names.declension import all_forms, preposition_family
from dragoman.names.lists import read_travel_places
from dragoman.names.places import Gazetteer
from dragoman.names.sound_index import SoundIndex

REPOSITORY = Path(__file__).parents[1]


def milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def median_ms(work: Callable[[str], object], inputs: Sequence[str]) -> float:
    return statistics.median(milliseconds(lambda text=text: work(text)) for text in inputs)


def report_rules() -> None:
    places = read_travel_places()
    forms = statistics.mean(
        guess == listed
        for place in places
        for guess, listed in zip(all_forms(place.name)[1:], place.forms[1:], strict=True)
    )
    families = statistics.mean(preposition_family(p.name) == p.family for p in places)
    print(f"rules alone: {forms:.1%} of case forms, {families:.1%} of prepositions")


def report_finding(gazetteer: Gazetteer, show_finds: bool) -> None:
    text = "".join(p.read_text(encoding="utf-8") for p in sorted(REPOSITORY.glob("corpus/*.tsv")))
    pairs = [line.split("\t") for line in re.sub(r"\{.*?\}", "X", text).splitlines()]
    for case in (str, str.lower):
        # A place that only one side of a translated pair names is a false find, or a miss.
        unmatched = {language: Counter[str]() for language in LANGUAGES}
        for english, czech, *_ in pairs:
            in_english = {m.place.name for m in gazetteer.find(case(english), "en")}
            in_czech = {m.place.name for m in gazetteer.find(case(czech), "cs")}
            unmatched["en"].update(in_english - in_czech)
            unmatched["cs"].update(in_czech - in_english)
        for language, names in unmatched.items():
            how = "as written" if case is str else "lower-cased"
            print(f"{language}, {how}: {names.total()} one-sided finds in {len(pairs)} pairs")
            if show_finds:
                print("   ", dict(names.most_common()))
    for column, language in enumerate(LANGUAGES):
        sentences = [pair[column] for pair in pairs[::20]]
        took = median_ms(lambda text, language=language: gazetteer.find(text, language), sentences)
        print(f"find, {language}: {took:.2f} ms a sentence")


def report_sounds(gazetteer: Gazetteer) -> None:
    started = time.process_time()
    index = SoundIndex(gazetteer.places)
    print(f"sound index: built in {time.process_time() - started:.1f} s")
    with (REPOSITORY / "tests/names/misheard.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    heard = [row["heard"] for row in rows]
    print(f"search: {median_ms(index.search, heard):.2f} ms")
    sentences = [f"how do I get to {name} from here" for name in heard[::5]]
    print(f"all spans: {median_ms(lambda s: index.search_spans(s.split()), sentences):.1f} ms")
    for source in ("written", "whisper"):
        ranked = [
            (row["name"], [place.name for place, _ in index.search(row["heard"], 10)])
            for row in rows
            if row["source"] == source
        ]
        first = statistics.mean(names[:1] == [name] for name, names in ranked)
        among = statistics.mean(name in names for name, names in ranked)
        print(f"{len(ranked)} {source}: first {first:.1%}, in the first ten {among:.1%}")


@click.command()
@click.option("--extra", type=click.Path(exists=True, path_type=Path), help="Imported names.")
@click.option("--show-finds", is_flag=True, help="List the one-sided finds.")
def main(extra: Path | None, show_finds: bool) -> None:
    print(f"load: {milliseconds(lambda: Gazetteer.load(extra)):.0f} ms")
    gazetteer = Gazetteer.load(extra)
    for language in LANGUAGES:
        took = milliseconds(lambda language=language: gazetteer.find("Brno", language))
        print(f"first find among {len(gazetteer.places)} places, {language}: {took:.0f} ms")
    report_rules()
    report_finding(gazetteer, show_finds)
    report_sounds(gazetteer)


if __name__ == "__main__":
    main()
