"""A sentence as lower-case tokens that remember their place, and the quantities that they spell."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from dragoman.languages import Language
from dragoman.text.numbers.lexicon import Form, Numeral, numerals
from dragoman.text.numbers.units import unit_of

_CLOCK = r"(?<![0-9]:)(?:[01]?[0-9]|2[0-4]):[0-5][0-9](?![0-9])"
_DOTTED = r"(?<![0-9]\.)[0-9]+\.[0-9]+(?!\.?[0-9])"
_GROUPED = r"[1-9][0-9]{{0,2}}(?:{}[0-9]{{3}})+(?![0-9])"
_DIGITS: dict[Language, str] = {
    "en": _GROUPED.format(",") + r"(?:\.[0-9]+)?|[0-9]+(?:st|nd|rd|th)\b",
    "cs": _GROUPED.format(r"[ .\xa0\u202f]") + r"(?:,[0-9]+)?|(?<![0-9],)[0-9]+,[0-9]+(?!,?[0-9])",
}
_FRACTION = r"(?<![0-9]/)(?:1/2|[13]/4)(?!/?[0-9])|[¼½¾]"
_WORD = r"(?:[^\W\d_¼½¾]|[\u0300-\u036f])+"
# A slot such as {place2} is one token, so that its digit is no number.
_OTHER = rf"\{{[\w:]+\}}|[ap]\.m\b\.?|{_WORD}(?:['’]{_WORD})?|\S"

_FRACTIONS = {"1/2": "0.5", "½": "0.5", "1/4": "0.25", "¼": "0.25", "3/4": "0.75", "¾": "0.75"}
_FRACTION_PHRASES: dict[Language, dict[str, str]] = {
    "en": {"three quarters": "0.75", "a quarter": "0.25", "a half": "0.5", "half": "0.5"},
    "cs": {"čtvrt": "0.25", "půl": "0.5"}
    | dict.fromkeys(("tři čtvrtě", "třičtvrtě", "tři čtvrtiny", "tří čtvrtin"), "0.75"),
}
_AND = {"en": "and", "cs": "a"}
_POINT = {"en": ("point",), "cs": ("celá", "celé", "celých", "čárka")}
_SCALES = (10**9, 10**6, 1000, 100)


class Quantity(NamedTuple):
    value: Decimal
    end: int
    form: Form = "cardinal"


class Tokens:
    """Positions are token indexes; one outside the sentence holds the empty word."""

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        pattern = f"{_CLOCK}|{_FRACTION}|{_DIGITS[language]}|{_DOTTED}|[0-9]+|{_OTHER}"
        self.spans = [
            match.span()
            for match in re.finditer(pattern, text, re.IGNORECASE)
            if not self._joins_words(match)
        ]
        self.words = [
            unicodedata.normalize("NFC", text[start:end]).lower().replace("’", "'")
            for start, end in self.spans
        ]
        self._numerals = numerals(language)

    def _joins_words(self, match: re.Match[str]) -> bool:
        start, end = match.span()
        return (
            match[0] in "-‑"
            and self.text[start - 1 : start].isalnum()
            and self.text[end : end + 1].isalpha()
        )

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def gap_before(self, at: int) -> str:
        inside = 0 < at < len(self.words)
        return self.text[self.spans[at - 1][1] : self.spans[at][0]] if inside else " "

    def skip(self, at: int, *phrases: str) -> int | None:
        """The position after the first of the phrases that stands here."""
        for phrase in phrases:
            words = phrase.split()
            if at >= 0 and self.words[at : at + len(words)] == words:
                return at + len(words)
        return None

    def numeral(self, at: int) -> Numeral | None:
        return self._numerals.get(self[at])

    def unit(self, at: int) -> str | None:
        return unit_of(self[at], self.language)

    def in_digits(self, at: int) -> bool:
        return "0" <= self[at][:1] <= "9"

    def quantity(self, at: int, scales: tuple[int, ...] = _SCALES) -> Quantity | None:
        """The longest number that starts here and uses no scale word but these."""
        if not scales:
            return self._simple(at)
        scale = scales[0]
        count = self.quantity(at, scales[1:])
        name_at = count.end if count else at
        if self.language == "en" and self[name_at] == "a" and (not count or count.value < 1):
            name_at += 1
        name = self._scale_word(name_at, scale)
        # "sto" takes no count, so "dvě sto" is two numbers; "set" alone is a game of tennis.
        if not name or (count and (count.form != "cardinal" or self[name_at] == "sto")):
            return count
        if not count and self[name_at] == "set" and self[at - 1] not in ("několika", "několik"):
            return None
        whole = Quantity((count.value if count else Decimal(1)) * scale, name_at + 1, name.form)
        rest_at = whole.end + (self.language == "en" and self[whole.end] == "and")
        rest = None if self.in_digits(rest_at) else self.quantity(rest_at, scales[1:])
        # "Between one hundred and two hundred" is two numbers.
        if name.form != "cardinal" or not rest or self._scale_word(rest.end, scale):
            return whole
        if not 1 <= rest.value < scale:
            return whole
        return Quantity(whole.value + rest.value, rest.end, rest.form)

    def _scale_word(self, at: int, scale: int) -> Numeral | None:
        numeral = self.numeral(at)
        return numeral if numeral and numeral.value == scale else None

    def _simple(self, at: int) -> Quantity | None:
        if fraction := self.fraction(at):
            return fraction
        whole = self._digits(at) if self.in_digits(at) else self.below_hundred(at)
        if not whole or whole.form != "cardinal":
            return whole
        joined = self[whole.end] == _AND[self.language]
        fraction = self.fraction(whole.end + joined)
        if fraction and (joined or self[whole.end] in _FRACTIONS) and not self._hour(fraction.end):
            return Quantity(whole.value + fraction.value, fraction.end)
        if self[whole.end] in _POINT[self.language]:
            decimals, end = "", whole.end + 1
            while part := self.below_hundred(end) or self.oh(end):
                decimals, end = decimals + str(part.value), part.end
            if decimals:
                return Quantity(whole.value + Decimal(f"0.{decimals}"), end)
        return whole

    def _hour(self, at: int) -> bool:
        """Whether the fraction before this belongs to a time: "two and a quarter to four"."""
        numeral = self.numeral(at)
        if numeral:
            return numeral.form == "ordinal"
        return self[at] == "past" or (self[at] in ("to", "na") and bool(self.numeral(at + 1)))

    def fraction(self, at: int) -> Quantity | None:
        for phrase, value in (_FRACTION_PHRASES[self.language] | _FRACTIONS).items():
            if phrase.startswith(self[at]) and (end := self.skip(at, phrase)):
                return Quantity(Decimal(value), end)
        return None

    def oh(self, at: int) -> Quantity | None:
        is_oh = self.language == "en" and self[at] in ("oh", "o")
        return Quantity(Decimal(0), at + 1) if is_oh else None

    def _digits(self, at: int) -> Quantity | None:
        word = self[at]
        if ":" in word:
            return None
        if word[-1].isalpha():
            return Quantity(Decimal(word[:-2]), at + 1, "ordinal")
        if self.language == "en":
            return Quantity(Decimal(word.replace(",", "")), at + 1)
        if re.fullmatch(_DIGITS["cs"], word):
            word = re.sub(r"[\s.]", "", word).replace(",", ".")
        return Quantity(Decimal(word), at + 1)

    def below_hundred(self, at: int) -> Quantity | None:
        """One numeral, or tens with their units. A word such as "pětistovka" may be larger."""
        first, second = self.numeral(at), self.numeral(at + 1)
        if not first or first.value in _SCALES:
            return None
        # A Czech ordinal declines both of its words: "dvacátého prvního".
        both_ordinal = self.language == "cs" and second and first.form == second.form == "ordinal"
        if (
            second
            and first.value in range(20, 100, 10)
            and 0 < second.value < 10
            and (first.form == "cardinal" or both_ordinal)
            and self[at + 1] not in ("once", "twice")
            and self[at + 2] not in ("stě", "sta", "set")
        ):
            return Quantity(Decimal(first.value + second.value), at + 2, second.form)
        return Quantity(Decimal(first.value), at + 1, first.form)
