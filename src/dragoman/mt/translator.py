"""A line of speech in, its translation and whether to trust it out."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dragoman.languages import Language
from dragoman.models.cache import ModelChoice
from dragoman.mt.ctranslate import TravelModel
from dragoman.mt.engine import Engine
from dragoman.mt.model_text import to_model_text


@dataclass(frozen=True)
class Translation:
    """`text` is the best candidate even when it is not `confident`; `doubts` then say why."""

    text: str
    confident: bool
    confidence: float
    doubts: tuple[str, ...] = ()


class Translator:
    def __init__(self, engines: Mapping[Language, tuple[Engine, ModelChoice]]) -> None:
        self._engines = {source: engine for source, (engine, _) in engines.items()}
        self.models = {source: choice for source, (_, choice) in engines.items()}

    def translate(
        self, lines: Sequence[str], source: Language, *, feminine: bool = False
    ) -> list[Translation]:
        return [self._line(line, source) for line in lines]

    def _line(self, line: str, source: Language) -> Translation:
        engine = self._engines[source]
        if isinstance(engine, TravelModel):
            line = to_model_text(line)
        sentences = [part for part in re.split(r"(?<=[.?!])\s", line) if re.search(r"\w", part)]
        best = [guesses[0] for guesses in engine.translate(sentences, source, 4)]
        confidence = min((math.exp(h.log_probability / h.pieces) for h in best), default=1.0)
        text = " ".join(h.text[:1].upper() + h.text[1:] for h in best)
        doubts = ("the model is unsure",) if confidence < 0.4 else ()
        return Translation(text, not doubts, confidence, doubts)
