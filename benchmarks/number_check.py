"""How often `same_numbers` passes true pairs of the corpus, and stops pairs that were spoiled."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from dragoman.mt.pairs import read_pairs
from dragoman.text.numbers import Number, czech_words, find_numbers, same_numbers

CORPUS = Path(__file__).parents[1] / "corpus"


def other_number(number: Number, chance: random.Random) -> str:
    if number.kind == "time":
        hour, minute = number.value.split(":")
        return f"{(int(hour) + chance.choice((1, 11))) % 24}:{minute}"
    value = int(float(number.value))
    other = chance.choice([n for n in (value - 1, value + 1, value * 10) if 0 < n != value])
    return (czech_words.ordinal if number.kind == "ordinal" else czech_words.cardinal)(other)


def spoiled(czech: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    numbers = find_numbers(czech, "cs")
    if numbers:
        number = chance.choice(numbers)
        head, tail = czech[: number.start], czech[number.end :]
        yield "one number changed", head + other_number(number, chance) + tail
        yield "one number left out", head + tail
    if len(numbers) == 2 and numbers[0].value != numbers[1].value:
        a, b = numbers
        parts = (0, a.start), (b.start, b.end), (a.end, b.start), (a.start, a.end), (b.end, None)
        yield "two numbers swapped", "".join(czech[start:end] for start, end in parts)


@click.command()
@click.option("--every", default=1, help="Take one pair in this many.")
@click.option("--show", help="Print the pairs of this row that were judged wrongly.")
def main(every: int, show: str | None) -> None:
    chance = random.Random(0)
    total: Counter[str] = Counter()
    right: Counter[str] = Counter()
    pairs = [pair for path in sorted(CORPUS.glob("*.tsv")) for pair in read_pairs(path)]
    for pair in pairs[::every]:
        cases = [("true pair", pair.czech), *spoiled(pair.czech, chance)]
        if len(cases) > 1 or find_numbers(pair.english, "en"):
            cases.append(("true pair with a number", pair.czech))
        for row, czech in cases:
            is_right = same_numbers(pair.english, "en", czech, "cs") == row.startswith("true")
            total[row] += 1
            right[row] += is_right
            if row == show and not is_right:
                print(pair.english, czech, sep="\t")
    for row, count in total.items():
        print(f"{row:24} {right[row] / count:7.2%} judged right of {count}")


if __name__ == "__main__":
    main()
