"""Whether a translation says no as often as its source does.

Each language has words that plainly negate, and words that only may stand for a negation of the
other ("wrong" for "nesprávný", "nikdy" beside a verb that is negated already).
"""

import re

from dragoman.languages import Language
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.words import words_of

_PLAIN_ENGLISH = re.compile(
    r"\w+n't|not|no|never|cannot|no(?:thing|body)(?:'s)?|none|nowhere|neither|without|unless"
)
_LOOSE_ENGLISH = re.compile(
    r"\b(?:un(?!der|cle|i[tfvo])\w+|non\w*|nor|nope|\w+less|hardly|barely|free|fail\w*|lack\w*"
    r"|dis(?:lik|agr|hon|sat|abl)\w+|i[nml](?:poss|valid|corr|edib|legal|acc|suff|conv|polit)\w+"
    r"|wrong|broken|missing|avoid|refus\w+|forbidden|prohibited|out of|except"
    r"|stopped \w+ing|mind)\b"
)
_PLAIN_CZECH = re.compile(r"ne\w*|nikoli|nikoliv")
_LOOSE_CZECH = re.compile(
    r"bez\w*|žádn\w+|nejen\w*|z[aá]k[aá]z\w+|chyb[íě]\w*|mimo|aniž|ledaže|teprve|doš(?:el|l\w)|jedno"
)
# These negate by themselves only where there is no verb: "nic víc".
_CZECH_PRONOUNS = re.compile(r"ni(?:c|kd\w+|ko\w+|kam|kým|č[eíé]\w*|jak)|ani")
_NOT_NEGATED = re.compile(
    r"nebo\w?|než|nech(?:a[ljtm]\w*|á(?:me?|te|š|v\w+|no)?|ť|te|me)?|neteř\w*|nejen\w*|neděl(?:[eiíy]|ní\w*|ích)|nemoc(?:[ií]|n\w+|em)?|nehod[auyěo]\w?"
    r"|nej(?!s[eimto]\w*|d[eouí]\w{0,2}\b|ed\w*|el\w?\b|e[zv]\w*|í\w{0,2}\b|ist|asn|men[ou])\w+|nerv\w*|neuro\w+"
    r"|nebe\w?|neh(?:et|t\w+)|nes(?:u|e|eš|eme|ete|ou|l\w?|te)|nevěst\w+|netopýr\w*|neustál\w+"
    r"|nedávn\w+|nedalek\w+|nezbytn\w+|nesmírn\w+|nealko\w*|neperliv\w+|negativ\w+|neon\w*|nerez(?:ov\w+|u)?"
)
# "Nemáte drobné?" is only polite.
_POLITE_QUESTION = re.compile(
    r"ne\w+(?:te|š)|ne(?:mohl|měl|chtěl|šl|byl|vadil|viděl|našl)\w?|není|nemá|neví"
)
_TAG_QUESTION = re.compile(r", (?:\w+n't \w+|(?:že |nebo )?ne)\?$")
_CLAUSE_END = re.compile(r"[,;.?!]|\b(?:and|but|or|so|because|if|that|when|a|ale|nebo)\b(?<!\ba)")


def negates(text: str, language: Language) -> bool:
    """Takes a lower-case text."""
    return any(
        map(_PLAIN_ENGLISH.fullmatch if language == "en" else _is_negated_czech, words_of(text))
    )


def _is_negated_czech(word: str) -> bool:
    return bool(_PLAIN_CZECH.fullmatch(word)) and not _NOT_NEGATED.fullmatch(word)


def negation_differs(english: str, czech: str, lexicon: Lexicon) -> bool:
    """Takes lower-case texts."""
    english_words, czech_words = words_of(english), words_of(czech)
    negated = list(filter(_is_negated_czech, czech_words))
    most_in_czech = len(negated) + sum(bool(_LOOSE_CZECH.fullmatch(word)) for word in czech_words)
    if negated or len(czech_words) <= 3:
        most_in_czech += sum(bool(_CZECH_PRONOUNS.fullmatch(word)) for word in czech_words)
    # "It doesn't open until ten" is "otevírá až v deset".
    most_in_czech += "až" in czech_words and "until" in english_words
    most_in_english = len(_LOOSE_ENGLISH.findall(english))
    most_in_english += sum(bool(_PLAIN_ENGLISH.fullmatch(word)) for word in english_words)
    least_in_english = sum(
        any(map(_PLAIN_ENGLISH.fullmatch, words_of(clause)))
        for clause in _CLAUSE_END.split(_TAG_QUESTION.sub("", english))
    )
    asks = "?" in czech or "?" in english
    least_in_czech = sum(
        not (asks and _POLITE_QUESTION.fullmatch(word))
        and not _has_own_word(word, english_words, lexicon)
        for word in negated
    ) - bool(_TAG_QUESTION.search(czech))
    return least_in_english > most_in_czech or least_in_czech > most_in_english


def _has_own_word(negated: str, english_words: list[str], lexicon: Lexicon) -> bool:
    """ "Nebezpečný" is "dangerous", which "bezpečný" is not."""
    return len(negated) > 5 and any(
        lexicon.linked(word, negated)
        and not lexicon.linked(word, negated[2:])
        and lexicon.weight(word, "en") > 1.5
        and not _PLAIN_ENGLISH.fullmatch(word)
        for word in english_words
    )
