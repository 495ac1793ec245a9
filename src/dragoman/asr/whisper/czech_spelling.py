"""Mends Whisper's Czech non-words, most of which are a letter or two off."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from dragoman.lm_bootstrap.model import State

Scorer = Callable[[State, str], tuple[float, State]]

# Costs are in base 10, like the language model's scores. Within a group, letters sound the same,
# or nearly so on the telephone, which also cuts off most of a hiss.
_ALIKE = {
    0.7: "iy íý uú uů úů",
    1.5: "aá eé eě ií yý iý yí oó sz šž td pb kg fv tť dď nň",
    2.5: "sc sš zž cč řž řš rř sf hv mn ae ei ou",
}
_ANY_EDIT = 3.8
_LETTERS = "aábcčdďeéěfghiíjklmnňoóprřsštťuúůvyýzž"
_SHORTEST, _SHORTEST_FOR_ANY_EDIT = 4, 6
# A word that is rarer than this may be a misspelling that the word list has picked up too.
_COMMON_ENOUGH = -6.5
_CLEAR_LEAD = 0.3
_WORD = re.compile(r"([^\W\d_]+)(\W*)")
_SWAPS = [
    (old, new, cost)
    for cost, groups in _ALIKE.items()
    for pair in groups.split()
    for old, new in itertools.permutations(pair, 2)
]


def respelled(written: Sequence[str], start: State, score: Scorer) -> list[str]:
    """`score` gives a lower-case word's log probability, and the state after it."""
    mended, state = [], start
    for at, text in enumerate(written):
        if parts := _WORD.fullmatch(text):
            word, marks = parts[1].lower(), parts[2]
            following = _WORD.match(" ".join(written[at + 1 : at + 2]).lower())
            if len(word) >= _SHORTEST and score((), word)[0] < _COMMON_ENOUGH:
                word = _likeliest(word, state, following[1] if following else None, score)
            if word != parts[1].lower():
                text = (word.capitalize() if text[0].isupper() else word) + marks
            state = start if marks.startswith((".", "?", "!")) else score(state, word)[1]
        mended.append(text)
    return mended


def _likeliest(word: str, state: State, following: str | None, score: Scorer) -> str:
    costs: dict[str, float] = {}
    for other, cost in sorted(_neighbours(word), key=lambda pair: -pair[1]):
        costs[other] = cost

    def merit(other: str) -> float:
        own, after = score(state, other)
        return own + (score(after, following)[0] if following else 0) - costs[other]

    unknown = score((), "")[0]
    known = [other for other in costs if other == word or score((), other)[0] > unknown]
    (best_merit, best), *rest = sorted(((merit(other), other) for other in known), reverse=True)
    return best if not rest or best_merit > rest[0][0] + _CLEAR_LEAD else word


def _neighbours(word: str) -> Iterator[tuple[str, float]]:
    yield word, 0.0
    for once, cost in _swapped(word):
        yield once, cost
        yield from (
            (twice, cost + more) for twice, more in _swapped(once) if cost + more < _ANY_EDIT
        )
    # The first letters are left alone, since a "ne" there turns the word into its opposite.
    for at in range(2, len(word) + 1) if len(word) >= _SHORTEST_FOR_ANY_EDIT else ():
        for middle in ("", *_LETTERS):
            yield word[:at] + middle + word[at + 1 :], _ANY_EDIT
            yield word[:at] + middle + word[at:], _ANY_EDIT


def _swapped(word: str) -> Iterator[tuple[str, float]]:
    for old, new, cost in _SWAPS:
        at = word.find(old)
        while at >= 0:
            yield word[:at] + new + word[at + 1 :], cost
            at = word.find(old, at + 1)
