"""Whether the quick model's English may stand, or the careful model must listen too."""

from dragoman.asr.domain import Domain
from dragoman.asr.recogniser import Transcript
from dragoman.asr.terms import TermIndex
from dragoman.names.medicines import find_medicines
from dragoman.text.normalize import Normalizer

# The least confidence of a draft, and of each of its words; then the same under load.
_USUAL, _HURRIED = (0.75, 0.5), (0.6, 0.2)
_WELL_KNOWN = 2
_LONGEST_TAIL_S = 0.9


class DraftJudge:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._normalizer = Normalizer("en")
        self._terms = TermIndex(domain.terms)

    def stands(self, draft: Transcript, duration_s: float, hurried: bool = False) -> bool:
        """Only plain words that were plainly heard: names need the careful model."""
        # The quick model at times stops after a first clause, and is quite sure of it.
        if not draft.words or draft.words[-1].end_s <= duration_s - _LONGEST_TAIL_S:
            return False
        least_confidence, least_for_word = _HURRIED if hurried else _USUAL
        text = draft.text
        if draft.confidence < least_confidence or find_medicines(text, "en"):
            return False
        if self._terms.near(text.split()):
            return False
        for mention in reversed(self._domain.gazetteer.find(text, "en")):
            place, written = mention.place, text[mention.start : mention.end].removeprefix("the ")
            if place.fame < _WELL_KNOWN or written not in (place.name, *place.english):
                return False
            text = text[: mention.start] + text[mention.end :]
        are_known = all(word in self._domain.lm for word in self._normalizer.words(text))
        return are_known and all(word.certainty >= least_for_word for word in draft.words)
