"""Learning the lexicon: IBM Model 1 in both directions, trained to agree (Liang et al., 2006)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dragoman.languages import LANGUAGES, Language
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.model_text import to_model_text
from dragoman.mt.pairs import CORPUS_SLOT, Pair
from dragoman.mt.words import WORD, stem, words_of

_ROUNDS = 5
_UNALIGNED = 0.01
_MIN_ALIGNED = 0.3
_MIN_SHARE = 0.08
# Until its own pairs say otherwise, a word is taken to be translated nine times in ten.
_PRIOR_PAIRS, _PRIOR_LOST = 3, 0.1


def learn_lexicon(pairs: Sequence[Pair]) -> Lexicon:
    texts = {
        language: [CORPUS_SLOT.sub("0", pair.side(language)) for pair in pairs]
        for language in LANGUAGES
    }
    words = {
        language: [words_of(to_model_text(text)) for text in texts[language]] for language in texts
    }
    stems = {
        language: [list(dict.fromkeys(stem(word, language) for word in row)) for row in rows]
        for language, rows in words.items()
    }
    counts = {language: _count(rows) for language, rows in stems.items()}
    links, lost = _align(stems, {language: list(counts[language]) for language in counts})
    weights = {}
    for language, totals in counts.items():
        shares = (lost[language] + _PRIOR_PAIRS * _PRIOR_LOST) / (
            np.array(list(totals.values())) + _PRIOR_PAIRS
        )
        weights[language] = dict(zip(totals, (-np.log(shares)).round(1).tolist(), strict=True))
    return Lexicon(
        word_counts={language: _count(rows) for language, rows in words.items()},
        stem_counts=counts,
        capitalised={language: _capitalised(rows) for language, rows in texts.items()},
        links=links,
        weights=weights,
    )


def _count(rows: Iterable[list[str]]) -> dict[str, int]:
    return Counter(word for row in rows for word in row)


def _capitalised(texts: Iterable[str]) -> dict[str, str]:
    spellings = _count(
        WORD.findall(sentence)[1:] for text in texts for sentence in re.split(r'[.?!:"„] ?', text)
    )
    commonest = {word.lower(): word for word in sorted(spellings, key=spellings.__getitem__)}
    return {lower: word for lower, word in commonest.items() if word != lower}


def _align(
    rows: dict[Language, list[list[str]]], stems: dict[Language, list[str]]
) -> tuple[dict[str, str], dict[Language, NDArray[np.float64]]]:
    """The links, and how often each stem stands in a pair without any of its links."""
    # A token is one stem in one pair; a cell is an English and a Czech token of the same pair.
    token_stems = {}
    for language in LANGUAGES:
        numbers = {stem: number for number, stem in enumerate(stems[language])}
        token_stems[language] = np.array([numbers[s] for row in rows[language] for s in row])
    english, czech = (np.array([len(row) for row in rows[language]]) for language in LANGUAGES)
    sizes = english * czech
    pair = np.repeat(np.arange(len(sizes)), sizes)
    across, down = np.divmod(np.arange(sizes.sum()) - (sizes.cumsum() - sizes)[pair], czech[pair])
    tokens = {
        "en": (english.cumsum() - english)[pair] + across,
        "cs": (czech.cumsum() - czech)[pair] + down,
    }
    # The two languages mostly say things in the same order.
    nearness = np.exp(-2 * abs((across + 0.5) / english[pair] - (down + 0.5) / czech[pair]))
    keys = token_stems["en"][tokens["en"]] * len(stems["cs"]) + token_stems["cs"][tokens["cs"]]
    keys, cell_link = np.unique(keys, return_inverse=True)
    link_stems = dict(zip(LANGUAGES, np.divmod(keys, len(stems["cs"])), strict=True))

    aligned = np.bincount(cell_link).astype(np.float64)
    for _ in range(_ROUNDS):
        agreement = np.ones(len(cell_link))
        for given, explained in (LANGUAGES, LANGUAGES[::-1]):
            table = aligned / (np.bincount(link_stems[given], aligned) + 0.1)[link_stems[given]]
            odds = table[cell_link] * nearness
            agreement *= (
                odds / (np.bincount(tokens[explained], odds) + _UNALIGNED)[tokens[explained]]
            )
        aligned = np.bincount(cell_link, np.sqrt(agreement)).astype(np.float64)

    rarer = np.minimum(*(np.bincount(token_stems[side])[link_stems[side]] for side in LANGUAGES))
    kept = (aligned >= _MIN_ALIGNED) & (aligned >= _MIN_SHARE * rarer)
    links: dict[str, str] = defaultdict(lambda: " ")
    for left, right in zip(link_stems["en"][kept], link_stems["cs"][kept], strict=True):
        links[stems["en"][left]] += f"{stems['cs'][right]} "
    lost = {}
    for side in LANGUAGES:
        matches = np.bincount(tokens[side], kept[cell_link], len(token_stems[side]))
        lost[side] = np.bincount(token_stems[side], matches == 0).astype(np.float64)
    return dict(links), lost
