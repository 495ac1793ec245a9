"""Translating with a general model such as OPUS-MT, which knows no slots and is not calibrated."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.languages import other_language
from dragoman.mt.checks import find_faults
from dragoman.mt.engine import Engine, Hypothesis
from dragoman.mt.items import Item
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.name_items import PREPOSITION_ROLES
from dragoman.mt.reading import Sentence
from dragoman.mt.sentences import capitalised
from dragoman.mt.translation import Translation
from dragoman.mt.words import words_of
from dragoman.names.declension import CASES

_BEAM = 4
# The geometric mean of the pieces' probabilities. A cautious guess, not a measurement.
_MIN_CONFIDENCE = 0.4
# A word that the corpus translates more than 96 times in 100 has to be there.
_ESSENTIAL_WEIGHT = 3.3
_QUESTION = {
    "en": re.compile(
        r"(?:wh(?:at|ere|en|ich|ose|o|y)|how|is|are|am|was|were|does|did|can|could|may|will|would"
        r"|shall|should|has|(?:do|have) (?:you|i|we|they))\b"
    ),
    "cs": re.compile(r"(?:kde|kdy|kam|kdo|co|jak[áéýo]?u?|kolik|proč|kter[áéý]|odkud|v kolik)\b"),
}


@dataclass(frozen=True)
class GeneralTranslator:
    engine: Engine
    lexicon: Lexicon
    is_small = False

    def translate(self, sentences: Sequence[Sentence]) -> list[Translation]:
        if not sentences:
            return []
        texts = [self._as_written(sentence) for sentence in sentences]
        guesses = self.engine.translate(texts, sentences[0].language, _BEAM)
        return [
            min((self._verdict(sentence, guess) for guess in row), key=lambda t: len(t.doubts))
            for sentence, row in zip(sentences, guesses, strict=True)
        ]

    def _as_written(self, sentence: Sentence) -> str:
        """With capitals and a last mark, as the model expects, and places in Czech spelling."""
        text, language = sentence.text, sentence.language
        if text.islower():
            text = self.lexicon.with_capitals(text, language)
        for item in reversed(sentence.items):
            if item.kind == "code" or (item.kind in ("name", "place") and language == "en"):
                text = text[: item.start] + item.render("nom") + text[item.end :]
        if text[-1].isalnum():
            text += "?" if _QUESTION[language].match(text.lower()) else "."
        return capitalised(text)

    def _verdict(self, sentence: Sentence, hypothesis: Hypothesis) -> Translation:
        text, doubts = hypothesis.text, []
        for item in sentence.items:
            if item.kind == "place":
                text = _with_place_mended(text, sentence, item)
            if item.kind not in ("n", "time") and not _comes_out(item, text):
                doubts.append(f"'{item.render('nom')}' is lost")
        doubts += find_faults(sentence, text, self.lexicon) + self._lost_words(sentence, text)
        confidence = 0.0 if doubts else math.exp(hypothesis.log_probability / hypothesis.pieces)
        if not doubts and confidence < _MIN_CONFIDENCE:
            doubts.append("the model is unsure")
        return Translation(text, not doubts, round(confidence, 3), tuple(doubts))

    def _lost_words(self, sentence: Sentence, text: str) -> list[str]:
        """Only where no word is left over that may be a synonym which the corpus lacks."""
        language, target = sentence.language, other_language(sentence.language)
        said, written = words_of(sentence.slotted(in_words=False).text), words_of(text.lower())
        if any(weight > 1.5 for _, weight in self.lexicon.unmatched(written, target, said)):
            return []
        lost = self.lexicon.unmatched(said, language, written)
        return [f"'{word}' is lost" for word, weight in lost if weight >= _ESSENTIAL_WEIGHT]


def _comes_out(item: Item, text: str) -> bool:
    forms = {item.render(case) for case in CASES}
    if item.kind == "name":
        # A person's name may take a Czech ending, or lose one.
        return all(
            word[: max(3, len(word) - 3)].lower() in text.lower() for word in forms.pop().split()
        )
    return any(form.lower() in text.lower() for form in forms)


def _with_place_mended(text: str, sentence: Sentence, item: Item) -> str:
    """Models leave a rare name as they found it: "do Kutná Hora", "to Kutné Hory"."""
    if sentence.language == "cs":
        said = sentence.text[item.start : item.end]
        name = said.partition(" ")[2] if item.role else said
        return re.sub(rf"(?i)\b{re.escape(name)}\b", lambda _: item.render("nom"), text)
    forms = "|".join(
        sorted((re.escape(item.render(case)) for case in CASES), key=len, reverse=True)
    )
    pattern = rf"(?i)\b({'|'.join(PREPOSITION_ROLES)}) (?:{forms})\b"
    return re.sub(pattern, lambda match: item.render(PREPOSITION_ROLES[match[1].lower()]), text)
