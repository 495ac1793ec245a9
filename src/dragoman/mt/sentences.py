"""From a line as it was heard or typed to clean sentences."""

import re
import unicodedata

from dragoman.languages import Language

# Longer stretches are cut: no model here keeps its place in them.
MAX_WORDS = 60

_HESITATION = {
    # "The ER" is the emergency room.
    "en": r"u+[hm]+|e+rm+|(?<!the )(?<!an )er+|e+h+m*|a+h+|h+m+",
    "cs": r"e+h+m*|e{2,}|é+|h+m+",
}
_STUTTER = {
    "en": r"i|i'm|a|an|the|to|we|my|it|can|and|where|what|how|do|of|for",
    "cs": r"já|my|a|v|na|do|že|ten|kde|jak",
}
_NO_APOSTROPHE = re.compile(
    r"\b(?:(do|does|did|is|are|was|were|ca|wo|have|has|had|could|would|should|must)n(?=t\b)"
    r"|i(?=(?:m|ve)\b)|(?:what|that|where|there)(?=s\b)|(?:you|they)(?=re\b))(?![\w.]*@)",
    re.IGNORECASE,
)
_END = re.compile(r"""[.?!]+["')“”]*\s+|(?<=[a-z]{2})[.?!](?=[A-Z][a-z]+(?:[\s,]|$))""")
_ABBREVIATION = {
    "en": re.compile(r"(?<![\w'])(?:(?i:mrs?|ms|dr|st|mt|prof|vs|approx|e\.g|i\.e)|[A-HJ-Z])$"),
    "cs": re.compile(
        r"(?<!\w)(?:(?i:dr|mudr|ing|mgr|prof|sv|např|tzv|tj|č|ul|nám|tel|cca|p|hl)|[A-Z])$"
    ),
}
NEW_CLAUSE = {
    "en": re.compile(
        r"(?i); |, (?=(?:but|so|because) )"
        r"|,? (?=(?:and|but|so|because) (?:now |then )?"
        r"(?:i|we|he|she|they|there|it(?:'s| is| was))\b)"
    ),
    "cs": re.compile(r"(?i); |,? (?=(?:ale|takže|protože|a pak|a potom) )"),
}
_COMMA = re.compile(", ")
# A small model begins to drop words at the first length, and loses whole clauses at the second.
_EASY_WORDS, _HARD_WORDS = 14, 22
_CLAUSE_WORDS = 5
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def tidy(line: str, language: Language) -> str:
    """Without hesitations and stutters, and in lower case where its capitals mean nothing."""
    text = unicodedata.normalize("NFC", line).translate(str.maketrans("’‘`´{}", "''''()"))
    text = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf"))
    words = text.replace("…", "...").split()
    text = " ".join(words if _capitals_count(words) else map(_lower_unless_code, words))
    hesitation = rf"(?:, )?(?<![\w'@./-])(?:{_HESITATION[language]})(?![\w'@-]|\.\w)(?:,|\.\.\.)?"
    text = re.sub(hesitation, "", text, flags=re.IGNORECASE)
    text = re.sub(rf"(?i)(?<![\w'])({_STUTTER[language]})(?:,? +\1(?![\w'-]))+", r"\1", text)
    if language == "en":
        text = _NO_APOSTROPHE.sub(r"\g<0>'", text)
        text = re.sub(r"\b([Dd])r\b\.?(?= )", r"\1octor", text)
        text = re.sub(r"(?i)\b(mrs?|ms)\.(?= )", r"\1", text)
    return re.sub(r" (?=[,.?!]+(?: |$))", "", " ".join(text.split())).lstrip(",.?! ")


def _capitals_count(words: list[str]) -> bool:
    lettered = [word for word in words if word[0].isalpha() and not re.search(r"\d", word)]
    if all(word.isupper() for word in lettered):
        return False
    odd = sum(bool(re.search(r"[a-z][A-Z]", word)) for word in lettered)
    title_case = len(lettered) > 3 and all(word[0].isupper() for word in lettered)
    return not title_case and odd <= max(1, len(lettered) // 2)


def _lower_unless_code(word: str) -> str:
    return word if re.search(r"[A-Z]\d|\d[A-Z]\d|@", word) else word.lower()


def split_sentences(text: str, language: Language) -> list[str]:
    sentences, start = [], 0
    for end in _END.finditer(text):
        before, after = text[max(start, end.start() - 12) : end.start()], text[end.end() :][:2]
        if not _goes_on(before, end[0].strip(), after, language):
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    sentences.append(text[start:])
    return [part for s in sentences if _LETTER_OR_DIGIT.search(s) for part in _cut_to_size(s)]


def _goes_on(before: str, mark: str, after: str, language: Language) -> bool:
    if mark == "...":
        return not after[:1].isupper()
    if mark != ".":
        return False
    # A Czech ordinal ("5. května"), or a time or a short form in mid-sentence.
    shortened = r"(?i)\b(?:[ap]\.m|etc|hod|min)$" + (r"|\d$" if language == "cs" else "")
    return bool(
        _ABBREVIATION[language].search(before)
        or (re.search(shortened, before) and not after[:1].isupper())
        or (language == "en" and re.search(r"(?i)\w no$", before) and after[:1].isdigit())
    )


def split_clauses(sentence: str, language: Language) -> list[str]:
    """A long sentence as its clauses, each but the last ending in a comma."""
    main_clauses = _cut_at(NEW_CLAUSE[language], sentence, _EASY_WORDS)
    return [clause for main in main_clauses for clause in _cut_at(_COMMA, main, _HARD_WORDS)]


def _cut_at(boundary: re.Pattern[str], text: str, most_words: int) -> list[str]:
    clauses, start = [], 0
    for cut in boundary.finditer(text) if len(text.split()) > most_words else ():
        left, right = text[start : cut.start()], text[cut.end() :]
        is_subject = re.search(r"(?i)\bmy \w+$", left) and right.lower().startswith("and i ")
        if min(len(left.split()), len(right.split())) >= _CLAUSE_WORDS and not is_subject:
            clauses.append(f"{left},")
            start = cut.end()
    return [*clauses, text[start:]]


def _cut_to_size(sentence: str) -> list[str]:
    words = sentence.split()
    return [" ".join(words[at : at + MAX_WORDS]) for at in range(0, len(words), MAX_WORDS)]


def capitalised(text: str) -> str:
    """With a capital at the start of each sentence, but for an address."""
    return re.sub(
        r"(^[\"„(]?|(?<![\d.])(?<![ap]\.m)[.?!] )([^\W\d_])(?![\w.+-]*(?:@|\.\w\w|://))",
        lambda start: start[1] + start[2].upper(),
        text,
    )
