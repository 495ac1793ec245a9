"""Words that a model swaps for their neighbours, to the listener's harm: left, Tuesday, mg.

In `contrasts.tsv`, `kept` names the language whose word is so plain in meaning that the other side
must have its match. Any other word only may not turn into another of its group.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from dragoman.languages import Language, other_language
from dragoman.names.word_lists import read_list

# Said in the other order, "left, not right" has all its words and the opposite meaning.
_ORDERED_GROUPS = ("side", "compass", "weekday", "allergen")


@dataclass(frozen=True, eq=False)
class _Meaning:
    group: str
    kept: str
    patterns: dict[Language, str]


@cache
def _meanings() -> list[_Meaning]:
    rows = read_list(Path(__file__).with_suffix(".tsv"))
    return [_Meaning(group, kept, {"en": en, "cs": cs}) for group, kept, en, cs in rows]


@cache
def _patterns(language: Language) -> list[tuple[re.Pattern[str], _Meaning]]:
    return [
        (re.compile(rf"(?<![^\W\d])(?<!')(?:{meaning.patterns[language]})\b"), meaning)
        for meaning in _meanings()
    ]


@lru_cache(maxsize=256)
def _found(text: str, language: Language) -> dict[_Meaning, str]:
    """In the order of the text."""
    matches = [
        (m, meaning) for pattern, meaning in _patterns(language) if (m := pattern.search(text))
    ]
    return {meaning: m[0] for m, meaning in sorted(matches, key=lambda found: found[0].start())}


def changed_contrasts(source: str, language: Language, target: str) -> Iterator[str]:
    """Takes lower-case texts."""
    said, written = _found(source, language), _found(target, other_language(language))
    added = {meaning: word for meaning, word in written.items() if meaning not in said}
    for meaning, word in said.items():
        if meaning in written:
            continue
        if swap := next(
            (new for other, new in added.items() if other.group == meaning.group), None
        ):
            yield f"'{word}' became '{swap}'"
        elif meaning.kept in ("both", language):
            yield f"'{word}' is lost"
    for meaning, word in added.items():
        if meaning.kept in ("both", other_language(language)):
            yield f"'{word}' was not said"
    for group in _ORDERED_GROUPS:
        shared = [meaning for meaning in said if meaning.group == group and meaning in written]
        if shared != [meaning for meaning in written if meaning in shared]:
            yield f"'{said[shared[0]]}' and '{said[shared[1]]}' changed places"
