"""Cutting where the translation so far will not have to change (Ryšlink 2022, 4.7)."""

from collections.abc import Callable, Sequence

from dragoman.languages import Language
from dragoman.mt.model_text import to_model_text, without_punctuation
from dragoman.mt.translator import Translator
from dragoman.segmenter.stream import Word, text_of

Translate = Callable[[Sequence[str], Language], list[str]]

_MOST_REMEMBERED = 200_000


class RememberingTranslate:
    """Methods ask for the same few words again and again."""

    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        self._known: dict[tuple[str, Language], str] = {}

    def __call__(self, texts: Sequence[str], language: Language) -> list[str]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        new = [text for text in dict.fromkeys(texts) if (text, language) not in self._known]
        for text, translation in zip(new, self._translator.translate(new, language), strict=True):
            self._known[text, language] = translation.text
        return [self._known[text, language] for text in texts]


def stable_prefixes(
    translate: Translate, words: Sequence[Word], language: Language
) -> dict[int, str]:
    """By each cut, the start of the whole translation that the words before it already give.

    Marks and capitals are not compared: a model ends any fragment as if it were a sentence.
    """
    *partial, whole = translate([text_of(words[: at + 1]) for at in range(len(words))], language)
    final, stable, longest = _plain(whole), {}, 0
    for at, said in enumerate(map(_plain, partial), 1):
        if longest < len(said) < len(final) and said == final[: len(said)]:
            longest = len(said)
            stable[at] = " ".join(whole.split()[:longest])
    return stable


def _plain(text: str) -> list[str]:
    return [without_punctuation(to_model_text(word)) for word in text.split()]
