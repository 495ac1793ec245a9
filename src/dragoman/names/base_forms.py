"""The nominative of a declined Czech name that no list holds.

Every word that the rules would decline into the given form is a candidate, and the one that ends
most like the listed places wins.
"""

import math
import re
from collections import Counter
from functools import cache

from dragoman.names.declension import LINKING_WORDS, decline
from dragoman.names.lists import GEONAMES, read_places, read_travel_places
from dragoman.names.paradigms import is_adjective

_CASES_AFTER = {
    "gen": "do z ze od ode u kolem okolo blízko poblíž vedle bez",
    "dat": "k ke ku proti naproti",
    "acc": "na přes pro mimo",
    "loc": "v ve na o po při",
    "ins": "za před nad pod mezi s se",
}
_NOMINATIVE_ENDINGS = ("", "a", "e", "ě", "o", "y", "á", "é", "ý", "í", "um")
_ADJECTIVE_ENDING = re.compile(r"(?:[éí]ho|[éí]mu|[ýí]mi|[ýí]ch|[éýí]m|ou|[aáeéěiíouyý])$")
_UNSOFTENED = {"c": "k", "z": "h", "ř": "r", "š": "ch", "n": "ň", "t": "ť", "d": "ď"}
_CONTEXT_LETTERS = 5


def base_form(declined: str, preposition: str) -> str:
    """ "Horní Lhotě" after "v" gives "Horní Lhota". With no preposition, any case may be meant."""
    cases = [case for case, after in _CASES_AFTER.items() if preposition.lower() in after.split()]
    cases = cases or ["nom", *_CASES_AFTER]
    return re.sub(r"[^-\s](?:[^-]*[^-\s])?", lambda half: _phrase(half[0], cases), declined)


def _phrase(declined: str, cases: list[str]) -> str:
    words = declined.split()
    fixed_from = next((n for n, w in enumerate(words) if w.lower() in LINKING_WORDS), len(words))
    candidates = [
        " ".join([*leading, noun, *words[head + 1 :]])
        for head in range(min(fixed_from, 3))
        for leading in _leading_words(words[:head])
        for noun in _nouns(words[head])
    ]
    fitting = [c for c in candidates if any(decline(c, case).split() == words for case in cases)]
    return max(fitting, key=_log_likelihood, default=declined)


def _leading_words(words: list[str]) -> list[list[str]]:
    """The adjectives in each gender, and the words as they stand."""
    stems = [_ADJECTIVE_ENDING.sub("", word) for word in words]
    options = [words]
    for hard, possessive in (("ý", "ův"), ("á", "ova"), ("é", "ovo"), ("é", "ovy")):
        adjectives = [
            stem + "í"
            if word[len(stem) :].startswith("í")
            else stem[:-2] + possessive
            if stem.endswith("ov") and len(stem) > 4
            else stem + hard
            for word, stem in zip(words, stems, strict=True)
        ]
        if adjectives not in options and all(map(is_adjective, adjectives)):
            options.append(adjectives)
    return options


def _nouns(word: str) -> list[str]:
    stems = [word[: len(word) - cut] for cut in range(min(4, len(word) - 1))]
    stems += [stem[:-1] + _UNSOFTENED[stem[-1]] for stem in stems if stem[-1] in _UNSOFTENED]
    with_e = [stem[:-1] + "e" + stem[-1] for stem in stems]
    without_e = [stem[:-2] + stem[-1] for stem in stems if stem[-2] == "e"]
    lengthened = [stem[:-2] + "ů" + stem[-1] for stem in stems if stem[-2] == "o"]
    whole = [stem + ending for stem in stems + without_e for ending in _NOMINATIVE_ENDINGS]
    return list(dict.fromkeys([word, *whole, *with_e, *lengthened]))


def _log_likelihood(name: str) -> float:
    """Under a letter n-gram model that reads each word from its end."""
    counts = _ending_counts()
    total = 0.0
    for word in name.lower().split():
        padded = f"^{word}$"
        for at in range(len(padded) - 1):
            probability = 1 / 40
            for length in range(1, min(_CONTEXT_LETTERS, len(padded) - at) + 1):
                gram = padded[at : at + length]
                probability = (counts[gram] + 5 * probability) / (counts[gram[1:]] + 5)
            total += math.log(probability)
    return total


@cache
def _ending_counts() -> Counter[str]:
    # The name that a local gives and no list holds is most often a village's.
    places = [*read_travel_places(), *read_places(GEONAMES)]
    names = (place.name.lower() for place in places if place.kind not in ("street", "stop"))
    words = [f"^{word}$" for name in names for word in name.split()]
    return Counter(
        word[at : at + length]
        for word in words
        for length in range(_CONTEXT_LETTERS + 1)
        for at in range(len(word) - length + 1)
    )
