"""A line of speech in, its translation and whether to trust it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from dragoman.languages import Language, other_language
from dragoman.models.cache import ModelChoice
from dragoman.mt.gender import in_feminine, says_a_woman_speaks, without_gender
from dragoman.mt.memory import PhraseMemory
from dragoman.mt.model_text import SLOT, to_model_text
from dragoman.mt.reading import Reader, Sentence
from dragoman.mt.sentences import MAX_WORDS, capitalised, split_clauses, split_sentences, tidy
from dragoman.mt.translation import Translation, joined

__all__ = ["Direction", "Translation", "Translator"]

MAX_LINE_LENGTH = 20_000
MAX_SENTENCE_LENGTH = 800


class SentenceTranslator(Protocol):
    @property
    def is_small(self) -> bool:
        """A small model needs slips respelled, and long sentences cut into clauses."""

    def translate(self, sentences: Sequence[Sentence]) -> list[Translation]: ...


@dataclass(frozen=True)
class Direction:
    translator: SentenceTranslator
    reader: Reader
    model: ModelChoice


class Translator:
    """`memory` takes further pairs at any time; `models` says what serves each source language."""

    def __init__(self, directions: Mapping[Language, Direction], memory: PhraseMemory) -> None:
        self._directions = directions
        self.memory = memory
        self.models = {source: direction.model for source, direction in directions.items()}

    def translate(
        self,
        lines: Sequence[str],
        source: Language,
        *,
        feminine: bool = False,
        places: Sequence[str] = (),
    ) -> list[Translation]:
        """`places` are names in the lines that the recogniser has marked, so need no context."""
        rows = [self._parts(line, source, places) for line in lines]
        waiting = [part for row in rows for part, _ in row if isinstance(part, Sentence)]
        answers = iter(self._directions[source].translator.translate(waiting))
        translations = (
            joined(
                [_ended(next(answers) if isinstance(p, Sentence) else p, mark) for p, mark in row]
            )
            for row in rows
        )
        return [_finished(translation, source, feminine) for translation in translations]

    def _parts(
        self, line: str, source: Language, places: Sequence[str]
    ) -> list[tuple[Translation | Sentence, str]]:
        """Each sentence, from the memory or ready for the model, and its last character."""
        if len(line) > MAX_LINE_LENGTH:
            return [(_refusal(f"the line is over {MAX_LINE_LENGTH} characters"), "")]
        text = tidy(line, source)
        sentences = split_sentences(text, source)
        if sentences and (known := self.memory.look_up(to_model_text(text), source)):
            return [(Translation(known, True, 1.0), "")]
        is_too_long = any(len(sentence.split()) == MAX_WORDS for sentence in sentences)
        if self._directions[source].translator.is_small:
            sentences = [clause for whole in sentences for clause in split_clauses(whole, source)]
        parts = [(self._recall(part.rstrip(","), source, places), part[-1]) for part in sentences]
        return [*parts, (_refusal("a sentence is too long"), "")] if is_too_long else parts

    def _recall(self, text: str, source: Language, places: Sequence[str]) -> Translation | Sentence:
        if len(text) > MAX_SENTENCE_LENGTH:
            return _refusal(f"a sentence is over {MAX_SENTENCE_LENGTH} characters")
        if known := self.memory.look_up(to_model_text(text), source):
            return Translation(known, True, 1.0)
        direction = self._directions[source]
        sentence = direction.reader.read(
            text, source, respell=direction.translator.is_small, places=places
        )
        slotted = sentence.slotted()
        # A name or a number by itself needs no model.
        is_bare = SLOT.sub("", slotted.text).strip(" .?!") == "" and ":" not in slotted.text
        if known := slotted.text if is_bare else self.memory.look_up(slotted.text, source):
            return Translation(slotted.fill(known, other_language(source)), True, 1.0)
        return sentence


def _refusal(reason: str) -> Translation:
    return Translation("", False, 0.0, (reason,))


def _ended(translation: Translation, mark: str) -> Translation:
    """A clause goes on after its comma; in Czech only the mark may make a question."""
    if mark in ("?", ",") and translation.text:
        return replace(translation, text=translation.text.rstrip(".!?,") + mark)
    return translation


def _finished(translation: Translation, source: Language, feminine: bool) -> Translation:
    text = translation.text
    if source == "en":
        text = without_gender(text)
        text = in_feminine(text) if feminine or says_a_woman_speaks(text) else text
    return replace(translation, text=capitalised(text))
