"""Cutting English between parts of speech or phrase chunks (Ryšlink 2022, 4.5 and 4.6)."""

import itertools
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from dragoman.errors import DragomanError
from dragoman.segmenter.simple import is_punctuated
from dragoman.segmenter.stream import Word

# The thesis's table 5.1: after a key, a cut comes before any of its values.
_POS_RULES = {
    "NOUN": ("CCONJ", "PRON", "SCONJ", "ADV", "VERB", "AUX", "ADP"),
    "PROPN": ("CCONJ", "VERB", "AUX", "ADP"),
    "ADJ": ("SCONJ",),
    "VERB": ("SCONJ", "CCONJ"),
    "CCONJ": ("DET", "PRON", "NOUN", "VERB", "ADP", "ADV"),
}
_CHUNK_RULES = {
    "NP": ("SBAR", "NP", "PP"),
    "VP": ("VP", "SBAR"),
    "ADVP": ("NP",),
    "ADJP": ("SBAR",),
}
# By the start of the Penn tag; the first that fits counts.
_UNIVERSAL = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV",
    "WRB": "ADV", "PRP": "PRON", "WP": "PRON", "WDT": "PRON", "EX": "PRON", "DT": "DET",
    "PDT": "DET", "CC": "CCONJ", "IN": "ADP", "TO": "ADP", "RP": "ADP", "CD": "NUM", "UH": "INTJ",
}  # fmt: skip
TAGS = ("X", "SCONJ", *dict.fromkeys(_UNIVERSAL.values()))
# Penn's tags tell neither of these kinds apart.
_SUBORDINATOR = re.compile("because|if|that|whether|while|(?:al)?though|unless|since")
_AUXILIARY = re.compile("am|is|are|was|were|be|been|does|did|has")
_CLITIC = re.compile(r"(?i)(?<=\w)'(?:s|m|re|ve|d|ll)$|[^\w']")
_CONTEXT_WORDS = 6


class _Parsed(NamedTuple):
    tag: str
    chunk: str
    opens_chunk: bool


@cache
def english_tagger() -> Any:
    try:
        from textblob import en
    except ImportError as error:
        raise DragomanError("parts of speech need the `eval` extra: run `make install`") from error
    return en


def _tokens(written: Sequence[str]) -> list[str]:
    return [_CLITIC.sub("", word.replace("’", "'")) or word for word in written]


def _universal(token: str, penn: str) -> str:
    if penn == "IN" and _SUBORDINATOR.fullmatch(token.lower()):
        return "SCONJ"
    if _AUXILIARY.fullmatch(token.lower()):
        return "AUX"
    return next((tag for start, tag in _UNIVERSAL.items() if penn.startswith(start)), "X")


def usual_tags(written: Sequence[str]) -> list[str]:
    """Each word's commonest part of speech, which no later word changes."""
    return [_universal(*tagged) for tagged in english_tagger().parser.find_tags(_tokens(written))]


@lru_cache(maxsize=1 << 14)
def _parse(written: tuple[str, ...]) -> list[_Parsed]:
    english = english_tagger()
    # Without something after it, the last word would be tagged as the end of a sentence.
    tagged = english.lexicon.context.apply(english.parser.find_tags([*_tokens(written), "..."]))[
        :-1
    ]
    parsed: list[_Parsed] = []
    for token, penn, chunk, *_ in english.parser.find_chunks(tagged):
        tag = _universal(token, penn)
        if tag == "SCONJ":
            parsed.append(_Parsed(tag, "SBAR", True))
        elif chunk == "O":
            # A word outside any chunk joins the one before it.
            parsed.append(_Parsed(tag, parsed[-1].chunk if parsed else "", False))
        else:
            parsed.append(_Parsed(tag, chunk[2:], chunk[0] == "B"))
    return parsed


def _pairs(words: Sequence[Word]) -> "enumerate[tuple[_Parsed, _Parsed]]":
    return enumerate(itertools.pairwise(_parse(tuple(word.text for word in words))), 1)


def pos_cuts(words: Sequence[Word]) -> list[int]:
    return [
        at
        for at, (left, right) in _pairs(words)
        if is_punctuated(words[at - 1]) or right.tag in _POS_RULES.get(left.tag, ())
    ]


def chunk_cuts(words: Sequence[Word]) -> list[int]:
    return [
        at
        for at, (left, right) in _pairs(words)
        if right.opens_chunk and right.chunk in _CHUNK_RULES.get(left.chunk, ())
    ]


def sequential_cuts(
    cuts: Callable[[Sequence[Word]], list[int]], lookahead: int, words: Sequence[Word]
) -> list[int]:
    """Each cut is decided on the words up to `lookahead` past it (the thesis's algorithm 5)."""
    return [
        at
        for at in range(1, len(words))
        if min(at, _CONTEXT_WORDS) in cuts(words[max(0, at - _CONTEXT_WORDS) : at + lookahead])
    ]
