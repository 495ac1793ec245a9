"""How often a Czech number, put into digits, is spoken in the form that its writer used."""

from collections import Counter
from pathlib import Path

import click

from dragoman.text.numbers import czech_words, find_numbers
from dragoman.text.spoken import spoken_form


def regular_forms(value: int, kind: str) -> set[str]:
    spell = czech_words.ordinal if kind == "ordinal" else czech_words.cardinal
    return {spell(value, case, g) for case in czech_words.Case for g in czech_words.GENDERS}


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--show", is_flag=True, help="Print the sentences that came out differently.")
def main(files: list[Path], show: bool) -> None:
    """FILES hold Czech sentences, alone or as the last tab-separated column."""
    total: Counter[str] = Counter()
    same: Counter[str] = Counter()
    for line in (line for path in files for line in path.read_text("utf-8").splitlines()):
        sentence = line.rpartition("\t")[2]
        for number in find_numbers(sentence, "cs"):
            head, tail = sentence[: number.start], sentence[number.end :]
            written = sentence[number.start : number.end].lower()
            # Before no word, "jednou" or "druhý" is seldom something that one writes in digits.
            if not (number.value.isdecimal() and tail[:2].strip().isalpha()):
                continue
            if written not in regular_forms(int(number.value), number.kind):
                continue
            spoken = spoken_form(
                head + number.value + "." * (number.kind == "ordinal") + tail, "cs"
            )
            is_same = spoken.lower() == spoken_form(sentence, "cs").lower()
            row = "one" if written.startswith("jedn") or written == "jeden" else number.kind
            total[row] += 1
            same[row] += is_same
            if show and not is_same:
                print(sentence, spoken, sep="\t")
    for row, count in total.most_common():
        print(f"{row:10} {same[row] / count:6.1%} of {count}")


if __name__ == "__main__":
    main()
