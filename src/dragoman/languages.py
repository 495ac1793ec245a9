"""The two languages of the line."""

from typing import Literal

Language = Literal["en", "cs"]
LANGUAGES: tuple[Language, ...] = ("en", "cs")


def other_language(language: Language) -> Language:
    return "cs" if language == "en" else "en"
