"""A sentence with its items as slots, and their way back into the translation."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dragoman.languages import Language
from dragoman.mt.items import Item
from dragoman.mt.model_text import SLOT, SLOTS_PER_KIND, to_model_text
from dragoman.names.declension import with_preposition
from dragoman.text.spoken import spoken_form

_FILLED = re.compile(rf"(?:\b([vszkVSZK])e? )?{SLOT.pattern}(\.(?=.))?")
_GLUED = re.compile(r"\}(?!krát|let|denn|minut|hodin|měsíč|týden)\w")


@dataclass(frozen=True)
class Slotted:
    """`text` is model text. With more items of a kind than labels, the labels come round again."""

    text: str
    items: dict[str, list[Item]]

    @classmethod
    def of(
        cls, sentence: str, items: Sequence[Item], as_words: Callable[[Item], bool]
    ) -> "Slotted":
        parts, done = [], 0
        labelled: dict[str, list[Item]] = defaultdict(list)
        seen: Counter[str] = Counter()
        for item in items:
            if item.words is not None and as_words(item):
                stand_in = item.words
            else:
                label = f"{item.kind}{seen[item.kind] % SLOTS_PER_KIND + 1}"
                seen[item.kind] += 1
                labelled[label].append(item)
                stand_in = f"{{{label}}}" + (f":{item.role}" if item.role else "")
            parts += [sentence[done : item.start], stand_in]
            done = item.end
        return cls(to_model_text("".join(parts) + sentence[done:]), dict(labelled))

    def keeps_slots(self, translation: str) -> bool:
        labels = Counter(kind + number for kind, number, _ in SLOT.findall(translation))
        expected = {label: len(items) for label, items in self.items.items()}
        return labels == expected and not _GLUED.search(translation)

    def fill(self, translation: str, target: Language) -> str:
        """A slot that the model made up is left out."""
        waiting = {label: iter(items) for label, items in self.items.items()}

        def filled(slot: re.Match[str]) -> str:
            preposition, kind, number, role, stop = slot.groups("")
            item = next(waiting.get(kind + number, iter(())), None)
            if item is None:
                return preposition + stop
            text, after = item.render(role or "nom"), translation[slot.end() :]
            is_ordinal = text.endswith(".")
            if item.spell and not after[:1].isalpha():
                text = item.spell(translation[: slot.start()] + preposition + " ", after)
            text += "" if is_ordinal else stop
            # A role such as "to" brings its own preposition.
            if not preposition or (kind == "place" and role in ("to", "in", "from")):
                return text
            return f"{_vocalised(preposition, text) if target == 'cs' else preposition} {text}"

        text = " ".join(_FILLED.sub(filled, translation).split())
        text = re.sub(r"(?<=\d) (?=krát\b)", "", text)
        return re.sub(r"(?<=\d\.)\.$|(?<=\() | (?=[,.?!](?: |$))", "", text)


def _vocalised(preposition: str, phrase: str) -> str:
    """ "Ve 2:30" but "v 5:30". "S" takes its vowel where "z" does."""
    spoken = spoken_form(phrase, "cs") if phrase[0].isdigit() else phrase
    takes_vowel = with_preposition(preposition.lower().replace("s", "z"), spoken)[1] == "e"
    return preposition + "e" * takes_vowel
