"""Spells medicines, and doubts one where another would fit the audio too. It never swaps them."""

from collections.abc import Sequence

import numpy as np

from dragoman.asr.whisper.hearing import Beam, Correction, HeardWord, Hearing, text_of
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.names.english_reading import read_text
from dragoman.names.medicines import all_medicines, find_medicines
from dragoman.names.sound_distance import as_codes, distances, sound_key

_LONGEST_SPAN = 3
# Sound distances: two weak vowels; and about two consonants, as from clonazepam to lorazepam.
_SAME_SOUND = 0.7
_SOUNDS_ALIKE = 2.6
_CLEAR_LEAD = 1.0
_SHORTEST_KEY = 6
_RIVALS = 3
# In log probability: the medicine that was heard must be seven times as likely as any other.
_ACOUSTIC_LEAD = 2.0


class MedicineSpeller:
    def __init__(self, lm: LanguageModel) -> None:
        self._lm = lm
        self._names = [medicine.english for medicine in all_medicines()]
        self._codes = as_codes([sound_key(read_text(name)) for name in self._names])

    def corrections(
        self, hearing: Hearing, beam: Beam, words: Sequence[HeardWord]
    ) -> list[Correction]:
        found: list[Correction] = []
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_SPAN, len(words)) + 1):
                if start >= (found[-1].end if found else 0) and (
                    name := self._name(words[start:end])
                ):
                    is_sure = self._leads_its_rivals(name, hearing, beam, words[start].first)
                    found.append(Correction(start, end, name, is_sure))
        return found

    def _name(self, span: Sequence[HeardWord]) -> str | None:
        text = text_of(span).rstrip(".,?!;:")
        if mentions := find_medicines(text, "en"):
            return text if mentions[0].end - mentions[0].start == len(text) else None
        if all(word.strip(".,") in self._lm or not word.isalpha() for word in text.lower().split()):
            return None
        if len(key := sound_key(read_text(text))) < _SHORTEST_KEY:
            return None
        costs = distances(key, self._codes)
        nearest, next_nearest = np.argsort(costs)[:2]
        is_clear = (
            costs[nearest] <= _SAME_SOUND and costs[next_nearest] >= costs[nearest] + _CLEAR_LEAD
        )
        return self._names[nearest] if is_clear else None

    def _leads_its_rivals(self, name: str, hearing: Hearing, beam: Beam, first_token: int) -> bool:
        own = find_medicines(name, "en")[0].medicine.english
        costs = distances(sound_key(read_text(name)), self._codes)
        alike = [
            self._names[at] for at in np.argsort(costs)[: _RIVALS + 1] if costs[at] <= _SOUNDS_ALIKE
        ]
        if not (rivals := [other for other in alike if other != own]):
            return True
        # The rivals are named first, which favours them, so the test errs towards asking again.
        names = [*rivals, name]
        endings = [(first_token, hearing.vocabulary.encode(each)) for each in names]
        *others, heard = map(sum, hearing.score(beam, endings, hint=", ".join(names) + "."))
        return heard > max(others) + _ACOUSTIC_LEAD
