"""From sentence pairs to what the model is shown: labelled slots and a speaker's slips."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dragoman.languages import LANGUAGES, Language, other_language
from dragoman.mt.model_text import SLOT, SLOTS_PER_KIND, to_model_text, without_punctuation
from dragoman.mt.pairs import CORPUS_SLOT, Pair

# Czech is the harder language to write, and the one that the visitor can't check.
_INTO_ENGLISH_SHARE = 0.8
_JOINED_SHARE = 0.04
_HESITATIONS = {"en": ("uh", "um", "er", "erm", "hmm", "eh"), "cs": ("ehm", "hm", "eee", "hmm")}


@dataclass(frozen=True)
class Example:
    source: str
    target: str
    target_language: Language


def one_epoch(pairs: Sequence[Pair], rng: random.Random) -> Iterator[Example]:
    for pair in pairs:
        for language in LANGUAGES if rng.random() < _INTO_ENGLISH_SHARE else LANGUAGES[:1]:
            joined = [pair, rng.choice(pairs)] if rng.random() < _JOINED_SHARE else [pair]
            example = make_example(joined, language, rng)
            source = with_slips(example.source, language, rng)
            yield Example(source, example.target, example.target_language)


def make_example(pairs: Sequence[Pair], source_language: Language, rng: random.Random) -> Example:
    """Joins the pairs, and gives each slot a label that is the same on both sides."""
    free_labels: dict[str, list[int]] = defaultdict(lambda: _labels(rng))
    english, czech = [], []
    for pair in pairs:
        labels: dict[tuple[str, int], int] = {}
        english.append(_label_slots(pair.english, labels, free_labels))
        czech.append(_label_slots(pair.czech, labels, free_labels))
    source, target = (english, czech) if source_language == "en" else (czech, english)
    return Example(
        SLOT.sub(lambda slot: _as_heard(slot, rng), to_model_text(" ".join(source))),
        to_model_text(" ".join(target)),
        other_language(source_language),
    )


def _labels(rng: random.Random) -> list[int]:
    """Shuffled at times, or the model would seldom see the later labels."""
    labels = list(range(1, SLOTS_PER_KIND + 1))
    if rng.random() < 0.4:
        rng.shuffle(labels)
    return labels


def _label_slots(
    text: str, labels: dict[tuple[str, int], int], free_labels: dict[str, list[int]]
) -> str:
    seen: Counter[str] = Counter()

    def label(slot: re.Match[str]) -> str:
        kind, number, role = slot[1].lower(), slot[2], slot[3]
        key = (kind + number, seen[kind + number])
        seen[kind + number] += 1
        if key not in labels:
            labels[key] = free_labels[kind].pop(0)
            free_labels[kind].append(labels[key])
        return f"{{{kind}{labels[key]}}}" + (f":{role}" if role else "")

    return CORPUS_SLOT.sub(label, text)


def _as_heard(slot: re.Match[str], rng: random.Random) -> str:
    bare, role = f"{{{slot[1]}{slot[2]}}}", slot[3]
    # The three roles that hold a preposition are plain from it; bare cases are at times, too.
    keeps_role = role in ("to", "in", "from") or (role is not None and rng.random() < 0.5)
    return slot[0] if keeps_role else bare


def with_slips(text: str, language: Language, rng: random.Random) -> str:
    """The text as it may come from a hesitant foreigner through a recogniser."""
    if rng.random() < 0.4:
        text = without_punctuation(text)
    words = text.split() or [text]
    position = rng.randrange(len(words))
    slip = rng.random()
    if slip < 0.02:
        words.insert(position, rng.choice(_HESITATIONS[language]) + rng.choice(("", ",")))
    elif slip < 0.03 and words[position].isalpha() and len(words[position]) < 4:
        words.insert(position, words[position])
    elif slip < 0.06:
        words[position] = _misspelled(words[position], rng)
    elif slip < 0.10 and language == "en":
        words = [word for word in words if word not in ("a", "an", "the")] or words
    elif slip < 0.12 and language == "en":
        words = [word.replace("n't", "nt") for word in words]
    elif slip < 0.08:
        words = [unicodedata.normalize("NFD", w).encode("ascii", "ignore").decode() for w in words]
    return " ".join(words)


def _misspelled(word: str, rng: random.Random) -> str:
    if len(word) < 6 or not word.isalpha():
        return word
    at = rng.randrange(2, len(word) - 1)
    middle = rng.choice((word[at + 1], word[at + 1] + word[at], word[at] + word[at : at + 2]))
    return word[:at] + middle + word[at + 2 :]
