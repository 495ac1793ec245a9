"""The case forms of one Czech noun or adjective, guessed from its ending."""

import re
from typing import Literal, NamedTuple

# Masculine, feminine, neuter; the plurals of all three share their adjective endings.
Gender = Literal["m", "f", "n", "plural"]


class Forms(NamedTuple):
    nom: str
    gen: str
    dat: str
    acc: str
    loc: str
    ins: str


def unchanged(text: str) -> Forms:
    return Forms(*[text] * 6)


_VOWELS = "aáeéěiíoóuúůyý"
_SOFT = "cčďjňřšťž"

# Adjective endings in the order of Forms, after the nominative.
_HARD_ADJECTIVE = {
    "m": "ého ému ý ém ým",
    "f": "é é ou é ou",
    "n": "ého ému é ém ým",
    "plural": "ých ým é ých ými",
}
_SOFT_ADJECTIVE = {
    "m": "ího ímu í ím ím",
    "f": "í í í í í",
    "n": "ího ímu í ím ím",
    "plural": "ích ím í ích ími",
}
_POSSESSIVE = {
    "m": "a u - ě ým",
    "f": "y ě u ě ou",
    "n": "a u o ě ým",
    "plural": "ých ým y ých ými",
}

# Most names in -ice are plural. Those that began as common nouns are singular, like "ulice".
_SINGULAR_ICE = re.compile(
    r"(?:(?:bystř|skal|kapl|řeč|^ul|^orl|^troj|^vin|stan|^pol)ice|(?:[eždčlšmtv]|us|ez)nice)$"
)
_PLURAL_E = re.compile(r"(?:[iínrv]ce|lázně|[aáí]ře|peče|oše|[aáě]je|yje|sle)$")
_FEMININE_CONSONANT = re.compile(
    r"(?:[ňďť]|[eouúílr]č|[lč]av|ves|bram|im|[oaěe]ř|[aáeěuoí]ž|[aiíuo]š|[pr]ast|[nv]ost|[uno]c"
    r"|myšl|[ao]pol|[bk]ev|^pec)$"
)
_MASCULINE_ANYWAY = re.compile(r"(?:hošť|kůň)$")
# Masculine nouns whose genitive ends in -a, and those whose locative ends in -e or -ě.
_GENITIVE_A = re.compile(
    r"(?:ov|[íý]n|oun|ejn|[pb][eu]rk|^řím|\wbor|dvůr|kostel|klášter|les|svět)$"
)
_LOCATIVE_E = re.compile(
    r"(?:ov|[íý]n|oun|ejn|^řím|hrad|brod|most|dvůr|dům|důl|kostel|klášter|les|svět|ezd|ál|át|vald)$"
)
_FLEETING_E = re.compile(
    rf"(?<=[^{_VOWELS}])[eě](?=[kcčňv]$)|(?<=v)e(?=s$)|(?<=z)e(?=ď$)|(?<=ok)e(?=t$)"
)
# Plurals in -y are mostly of the type of Poděbrady; these are like "hory" and like "sady".
_FEMININE_PLURAL = re.compile(r"(?:[kh]y|hory|skály|stěny|iny|[^l]avy|dry|dby|vny|ény)$")
_MASCULINE_PLURAL = re.compile(
    r"(?:níky|sady|vary|mlýny|hřbitovy|schody|vrchy|lesy|mosty|hamry|dvory|domy|hrady)$"
    r"|^[^aáeéěiíoóuúůyý]+[aáeéěiíoóuúůyý]+[^k]y$(?<!hory)(?<!skály)(?<!stěny)"
)
# Czech has no paradigm for these: Miami, Sydney, Bordeaux, Glasgow, Cambridge, Los Angeles.
_FOREIGN_ENDING = re.compile(
    r"(?:[aeo]y|[iuúůw]|[aio]ux|oo|ee|dge|lle|ttle|rne|^nice|ires|eles|ans)$"
)


def is_adjective(word: str) -> bool:
    """True where the ending allows it; "náměstí" passes too, so the caller weighs the position."""
    return bool(re.search(r"(?:[ýáéí]|ův|ov[aoy]|[^aeo]in[aoy])$", word.lower())) and len(word) > 3


def adjective_forms(word: str, gender: Gender) -> Forms:
    ending = word[-1].lower()
    if ending == "í":
        return _with_endings(word, word[:-1], _SOFT_ADJECTIVE[gender])
    if ending in "ýáé":
        forms = _with_endings(word, word[:-1], _HARD_ADJECTIVE[gender])
    else:
        stem = word[:-2] + "ov" if ending == "v" else word[:-1]
        forms = _with_endings(word, stem, _POSSESSIVE[gender])
    return forms if gender == "f" else forms._replace(acc=word)


def gender_of(noun: str, adjective: str = "") -> Gender:
    """An adjective settles it where it can: "Česká Kamenice", but "České Velenice"."""
    word, hint = noun.lower(), adjective[-1:].lower()
    if hint in ("ý", "v"):
        return "m"
    if hint in ("á", "a"):
        return "plural" if word.endswith(("pole", "lada", "luka")) else "f"
    if hint == "o":
        return "n"
    if word.endswith(("o", "í", "é", "iště", "pole")) or _is_latin_neuter(word):
        return "n"
    if word.endswith("y") or hint in ("é", "y"):
        return "plural"
    if word.endswith(("e", "ě")):
        return "plural" if _PLURAL_E.search(word) and not _SINGULAR_ICE.search(word) else "f"
    if word.endswith(("a", "á")):
        return "f"
    return "f" if _FEMININE_CONSONANT.search(word) and not _MASCULINE_ANYWAY.search(word) else "m"


def noun_forms(noun: str, gender: Gender) -> Forms:
    word = noun.lower()
    if word[-1] in "ýáé":
        return adjective_forms(noun, gender)
    if not word.isalpha() or len(word) < 2 or _FOREIGN_ENDING.search(word):
        return unchanged(noun)
    if gender == "plural":
        return _plural(noun)
    if word.endswith("í"):
        return unchanged(noun) if gender == "f" else unchanged(noun)._replace(ins=noun + "m")
    if _is_latin_neuter(word):
        return _with_endings(noun, noun[:-2], "a u um u em")
    if word.endswith("o"):
        takes_e = re.search(r"(?:[nv]|st|dl|[^r]l|er|ýt)o$", word) and not word.endswith("slo")
        forms = _with_endings(noun, noun[:-1], "a u o u em")
        return forms._replace(loc=_before_e(noun[:-1])) if takes_e else forms
    if word.endswith("a"):
        return _feminine_in_a(noun)
    if word.endswith(("e", "ě")):
        stem = _soft_stem(noun)
        return _with_endings(noun, stem, "e i e i em" if gender == "n" else "e i i i í")
    return _feminine_in_consonant(noun) if gender == "f" else _masculine(noun)


def _is_latin_neuter(word: str) -> bool:
    return word.endswith("um") and not word.endswith("chlum")


def _feminine_in_a(noun: str) -> Forms:
    stem = noun[:-1]
    if noun.lower().endswith("ova") and len(noun) > 5:
        return adjective_forms(noun, "f")
    if stem[-1] == "i":
        return _with_endings(noun, stem, "e i i i í")
    if stem[-1] == "j":
        return _with_endings(noun, stem, "e i u i ou")
    forms = _with_endings(noun, stem, "i e u e ou" if stem[-1] in _SOFT[1:] else "y e u e ou")
    return forms._replace(dat=_before_e(stem), loc=_before_e(stem))


def _feminine_in_consonant(noun: str) -> Forms:
    stem = _without_fleeting_e(noun) if noun.lower() != "pec" else noun
    if re.search(r"(?:st|ves|zeď|čtvrť|av|m)$", noun.lower()):
        return _with_endings(noun, stem, "i i - i í")._replace(acc=noun)
    return _with_endings(noun, stem, "e i - i í")._replace(acc=noun)


def _masculine(noun: str) -> Forms:
    word = noun.lower()
    stem = re.sub(r"ů(?=.$)", "o", _without_fleeting_e(noun))
    if word[-1] in _SOFT:
        return _with_endings(noun, stem, "e i - i em")._replace(acc=noun)
    genitive = "a" if _GENITIVE_A.search(word) else "u"
    forms = _with_endings(noun, stem, f"{genitive} u - u em")._replace(acc=noun)
    return forms._replace(loc=_before_e(stem)) if _LOCATIVE_E.search(word) else forms


def _plural(noun: str) -> Forms:
    word, stem = noun.lower(), noun[:-1]
    if word.endswith(("e", "ě")):
        if re.search(r"(?:[^ií]c|áj)e$", word):
            return _with_endings(noun, stem, "ů ům e ích i")
        forms = _with_endings(noun, _soft_stem(noun), "í ím e ích emi")
        return forms._replace(gen=stem) if word.endswith(("ce", "je", "ře")) else forms
    if _MASCULINE_PLURAL.search(word):
        forms = _with_endings(noun, stem, "ů ům y ech y")
        return forms._replace(loc=_before_e(stem)[:-1] + "ích") if stem[-1] in "kh" else forms
    feminine = _FEMININE_PLURAL.search(word)
    forms = _with_endings(noun, stem, "- ám y ách ami" if feminine else "- ům y ech y")
    # With no ending, a final cluster gets an e: Stodůlky, Stodůlek.
    genitive = re.sub(rf"(?<=[^{_VOWELS}])(?=[bklnr]$)", "e", stem)
    return forms._replace(gen=_spelled(genitive), acc=noun)


def _without_fleeting_e(noun: str) -> str:
    """Písek, Písku; a word with no other vowel keeps its e."""
    match = _FLEETING_E.search(noun.lower())
    if match is None:
        return noun
    head, tail = noun[: match.start()], noun[match.end() :]
    if match[0] == "ě":
        return noun if head[-1] not in "dtn" else head[:-1] + "ďťň"["dtn".index(head[-1])] + tail
    keeps_e = not re.search(f"[{_VOWELS}rl]", head.lower()) and tail not in ("s", "ď")
    return noun if keeps_e else head + tail


def _soft_stem(noun: str) -> str:
    """In "Volyně" the ě shows that the n is soft."""
    stem = noun[:-1]
    if noun.endswith("ě") and stem[-1] in "dtn":
        return stem[:-1] + "ďťň"["dtn".index(stem[-1])]
    return stem


def _before_e(stem: str) -> str:
    """The stem with the ending -e, which softens it: Praha, Praze; Hora, Hoře; Brno, Brně."""
    for hard, soft in (("ch", "š"), ("k", "c"), ("h", "z"), ("g", "z"), ("r", "ř")):
        if stem.endswith(hard):
            return stem.removesuffix(hard) + soft + "e"
    return _spelled(stem + ("ě" if stem[-1] in "bdfmnptv" else "e"))


def _with_endings(nominative: str, stem: str, endings: str) -> Forms:
    return Forms(nominative, *(_spelled(stem + ending.strip("-")) for ending in endings.split()))


def _spelled(word: str) -> str:
    """Before e and i, the hook of ď, ť and ň moves to the vowel or goes."""
    return re.sub(
        "([ďťň])([eií])", lambda m: "dtn"["ďťň".index(m[1])] + m[2].replace("e", "ě"), word
    )
