"""Faults that rule a translation out, whatever the model thinks of it."""

import re
from collections import Counter
from itertools import pairwise

from dragoman.languages import other_language
from dragoman.mt.contrasts import changed_contrasts
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.negation import negation_differs
from dragoman.mt.reading import Sentence
from dragoman.mt.words import words_of
from dragoman.names.declension import CASES
from dragoman.text.numbers import same_numbers


def find_faults(sentence: Sentence, translation: str, lexicon: Lexicon) -> list[str]:
    language = sentence.language
    if not any(map(str.isalnum, translation)):
        return ["the model wrote nothing"]
    source, target = sentence.text, translation
    for item in reversed(sentence.items):
        # "Nerudova" is no negation, and "Severní" no direction.
        if item.kind in ("place", "name", "med", "code"):
            forms = [form for form in {item.render(case) for case in CASES} if form in translation]
            for form in forms:
                target = re.sub(rf"(?<!\w){re.escape(form)}(?!\w)", "x", target)
            if forms or item.kind != "code":
                source = f"{source[: item.start]}x{source[item.end :]}"
    faults = []
    if not same_numbers(source, language, target, other_language(language)):
        faults.append("the numbers differ")
    source, target = source.lower(), target.lower()
    english, czech = (source, target) if language == "en" else (target, source)
    if negation_differs(english, czech, lexicon):
        faults.append("a negation is lost or added")
    if _repeats(target) > _repeats(source):
        faults.append("words are repeated")
    return [*faults, *changed_contrasts(source, language, target)]


def _repeats(text: str) -> bool:
    """A word twice in a row, or two words twice in a row, or any pair of words three times."""
    pairs = list(pairwise(words_of(text)))
    return (
        any(first == second and len(first) > 3 for first, second in pairs)
        or any(
            early == late and "x" not in early
            for early, late in zip(pairs, pairs[2:], strict=False)
        )
        or any(count > 2 and len("".join(pair)) > 6 for pair, count in Counter(pairs).items())
    )
