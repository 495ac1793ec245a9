"""The speaker's gender in Czech: ztratil jsem, ztratila jsem.

Models mostly write the masculine, so the feminine is made from it by rule.
"""

import re

_CLAUSE = re.compile(r"(?:(?!\b(?:a|ale|nebo) )[^,.;:?!])+", re.IGNORECASE)
_AUXILIARIES = {"jsem", "bych", "abych", "kdybych"}
_PARTICIPLE = re.compile(r"\w*[aáeěiyu]l|\w{2,}[bdhkstz]l")
_FEMININE_PARTICIPLE = re.compile(r"\w*[aáeěiyubdhkstzš]la")
_NOUN_IN_L = re.compile(
    r"\w+tel|\w+(?:[nitr]ál|bal|mobil)|mobil|manžel|kabel|model|tunel|panel|gel|účel|úhel|uzel|anděl"
    r"|kanál|sál|areál|pedál|festival|obal|e?mail|detail|profil|ventil|textil|styl|titul|konzul|žel"
    r"|bohužel|dál|nadál|opodál|činel|popel|kašel|motocykl|pytel|hostel|karamel|cíl|kýbl|šátl"
)
_WENT = re.compile(r"((?:ne)?(?:při|ode|na|pře|do|vy|za|pro|u|ve|se|obe|po|roze|přede)?š)el")
_COPULA = re.compile(r"(?:ne)?(?:jsem|budu|cítím|připadám|zůstanu)")
_LINKING_PARTICIPLE = re.compile(r"(?:ne)?(?:byl|zůstal|cítil)")
_FIRST_PERSON_VERB = re.compile(r"(?!(?:[vns]ám|[stnj]ím|tu)$)\w+(?:[áí]m|uji|u)|(?:ne)?chci")
_OTHER_SUBJECT = re.compile(r"(?:ne)?(?:má|máš|je|jsi|bude)|není|on|by|bys|\w+[áíes]te")
_WITH_ANY_VERB = {"rád": "ráda", "nerad": "nerada", "sám": "sama"}
# What may follow an adjective that describes the speaker, rather than the next word.
_NO_NOUN = re.compile(
    r"na|v|ve|z|ze|s|se|k|ke|o|od|do|po|pro|za|u|před|proti|bez|kvůli|jako|než|až|už|i|ani|jen|také?"
    r"|taky|tady|tu|zde|tam|dnes|zítra|teď|včera|(?:ne)?(?:jsem|budu|byl)|bych|\w+[aáeěiíou]t|\w+ým"
    r"|dva|dvě|tři|čtyři|pět|deset|celý|celou|vám|pouze|přes|pod|\d+"
)
_PREPOSITION = re.compile(r"na|za|pro|přes|o|v|ve|u|z|ze|s|do|po|jako")
_PREDICATES = {
    "ženatý": "vdaná",
    "cizinec": "cizinka",
    "vdovec": "vdova",
    "otec": "matka",
    "manžel": "manželka",
    "přítel": "přítelkyně",
    "bratr": "sestra",
    "syn": "dcera",
    "důchodce": "důchodkyně",
    "průvodce": "průvodkyně",
    "svědek": "svědkyně",
    "právník": "právnička",
    "zákazník": "zákaznice",
    "začátečník": "začátečnice",
    "čech": "češka",
    "němec": "němka",
    "jist": "jista",
    "dlužen": "dlužna",
    "schopen": "schopna",
    "váš": "vaše",
}
_PREDICATE_RULES = (
    (re.compile(r"(\w+[tgna]|katol)([ií])k"), r"\1\2čka"),
    (re.compile(r"(\w+ist)a"), r"\1ka"),
    (
        re.compile(
            r"(vegetarián|vegan|student|pacient|klient|doktor|inženýr|manažer|kamarád|muslim|brit"
            r"|ir|skot|ind|\w+[čďl]an|\w+(?:[ičd]|ova)tel|\w{3,}[aá]ř|řidič|prodavač)"
        ),
        r"\1ka",
    ),
    (re.compile(r"(\w+(?:ován|dnán|zván|štěn|ášen|aněn|ojen|aven|tčen|aden))"), r"\1a"),
)
_ALLERGIC = re.compile(r"\b(ne)?jsem (také |taky )?alergick[ýá]\b", re.IGNORECASE)


def without_gender(czech: str) -> str:
    return _ALLERGIC.sub(
        lambda m: _like(m[0], f"{m[1] or ''}mám {m[2] or ''}alergii".lower()), czech
    )


def says_a_woman_speaks(czech: str) -> bool:
    return bool(re.search(r"(?i)\b(?:jsem (?:\w+ )?(?:těhotná|vdaná)|kojím)\b", czech))


def is_feminine(czech: str) -> bool:
    """May be fooled by a noun ("jsem u divadla"), so it only ever ranks candidates."""
    for clause in _CLAUSE.findall(czech.lower()):
        words = re.findall(r"\w+", clause)
        marked = any(_FEMININE_PARTICIPLE.fullmatch(word) or word == "ráda" for word in words)
        if marked and _AUXILIARIES & {*words} and not any(map(_is_participle, words)):
            return True
    return False


def in_feminine(czech: str) -> str:
    pieces, done, describing = [], 0, False
    for clause in _CLAUSE.finditer(czech):
        parts = re.split(r"(\w+)", clause[0])
        words = [word.lower() for word in parts[1::2]]
        changes, describing = _changes(words, describing)
        for at, word in changes.items():
            parts[2 * at + 1] = _like(parts[2 * at + 1], word)
        pieces += [czech[done : clause.start()], *parts]
        done = clause.end()
        describing &= czech[done : done + 1] not in ".?!"
    return "".join(pieces) + czech[done:]


def _changes(words: list[str], was_describing: bool) -> tuple[dict[int, str], bool]:
    """The words to change by position, and whether the clause says what the speaker is."""
    changes = {}
    auxiliary = next((at for at, word in enumerate(words) if word in _AUXILIARIES), None)
    participles = [at for at, word in enumerate(words) if _is_participle(word)]
    before = words[auxiliary - 1] if auxiliary else ""
    # After "chtěla bych", a word such as "šál" is no verb.
    if auxiliary is not None and participles and before not in ("chtěla", "potřebovala"):
        verb = min(participles, key=lambda at: abs(at - auxiliary))
        # The past conditional has two: "byl bych zůstal".
        for at in participles if {"byl", "nebyl"} & {*words} else [verb]:
            went = _WENT.fullmatch(words[at])
            changes[at] = f"{went[1]}la" if went else f"{words[at]}a"
        describing = bool(_LINKING_PARTICIPLE.fullmatch(words[verb])) or "být" in words
    else:
        is_past = any(
            _FEMININE_PARTICIPLE.fullmatch(word) and not _PREPOSITION.fullmatch(earlier)
            for earlier, word in zip(["", *words], words, strict=False)
        )
        describing = not is_past and any(map(_COPULA.fullmatch, words))
        # The clause that follows "jsem unavený" may be no more than "a hladový".
        describing |= (
            was_describing
            and 0 < len(words) <= 3
            and words[-1].endswith("ý")
            and (not any(map(_OTHER_SUBJECT.fullmatch, words)) and not participles)
        )
    about_speaker = auxiliary is not None or (
        any(map(_FIRST_PERSON_VERB.fullmatch, words))
        and not (participles or any(map(_OTHER_SUBJECT.fullmatch, words)))
    )
    for at in reversed(range(len(words))):
        word = words[at]
        if about_speaker and word in _WITH_ANY_VERB:
            changes[at] = _WITH_ANY_VERB[word]
        elif (
            describing and at not in changes and not (at and _PREPOSITION.fullmatch(words[at - 1]))
        ):
            stands_alone = at + 1 in (len(words), *changes) or _NO_NOUN.fullmatch(words[at + 1])
            if stands_alone and (feminine := _predicate(word)):
                changes[at] = feminine
    return changes, describing


def _is_participle(word: str) -> bool:
    return bool(_PARTICIPLE.fullmatch(word)) and not _NOUN_IN_L.fullmatch(word)


def _predicate(word: str) -> str | None:
    if word in _PREDICATES:
        return _PREDICATES[word]
    if word.endswith("ý") and word not in ("který", "úterý", "prý"):
        return f"{word[:-1]}á"
    matches = ((pattern.fullmatch(word), ending) for pattern, ending in _PREDICATE_RULES)
    return next((match.expand(ending) for match, ending in matches if match), None)


def _like(model: str, text: str) -> str:
    return text[0].upper() + text[1:] if model[0].isupper() else text
