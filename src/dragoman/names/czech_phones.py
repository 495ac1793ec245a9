"""Czech spelling to phones, and those to the English phones of CMUdict.

A Czech phone is written as the letter that usually spells it; x is ch, ʒ and ǯ are the voiced c
and č, Ř is the voiceless ř, and A, E and O are the diphthongs au, eu and ou.
"""

import re

from dragoman.names.letters import fold

Phones = tuple[str, ...]

_SPELLING = [
    (re.compile(letters), phones)
    for letters, phones in (
        ("x", "ks"),
        ("sch(?=[wlmn])", "š"),
        ("ch", "x"),
        ("qu?", "kv"),
        ("w", "v"),
        ("th", "t"),
        ("d(?=[ěií])", "ď"),
        ("t(?=[ěií])", "ť"),
        ("n(?=[ěií])", "ň"),
        ("mě", "mňe"),
        ("(?<=[bpvf])ě", "je"),
        ("[ěäö]", "e"),
        ("[yü]", "i"),
        ("ý", "í"),
        ("ů", "ú"),
        ("i(?=[aáeéiíou])", "ij"),
        ("ou", "O"),
        ("au", "A"),
        ("eu", "E"),
        ("dž", "ǯ"),
        ("[dt]s(?=k)", "c"),
        (r"([^aeiou])\1", r"\1"),
    )
]
_VOICED, _VOICELESS = "bdďgvzžhʒǯř", "ptťkfsšxcčŘ"
_DEVOICE, _VOICE = str.maketrans(_VOICED, _VOICELESS), str.maketrans(_VOICELESS, _VOICED)

# Table 2.2 of Cífka's thesis (2016): the nearest English phones to those that only Czech has.
_CZECH_ONLY = "c=T S,ť=CH,ď=JH,ň=N,r=R,ř=ZH,Ř=SH,o=AO,A=AW,E=AE UW,O=OW"
_SHARED = (
    "a=AH,á=AA,e=EH,é=EH,i=IH,í=IY,ó=AO,u=UH,ú=UW,b=B,č=CH,d=D,f=F,g=G,h=HH,x=HH,j=Y,k=K,l=L,m=M,"
    "n=N,p=P,s=S,š=SH,t=T,v=V,z=Z,ž=ZH,ʒ=D Z,ǯ=JH"
)
_ENGLISH = {entry[0]: tuple(entry[2:].split()) for entry in f"{_CZECH_ONLY},{_SHARED}".split(",")}
_VOWELS = "aáeéiíoóuúAEO"
# English has no syllable without a vowel, so "Brno" and "Plzeň" get one.
_SYLLABIC = re.compile(rf"(?<=[^{_VOWELS}])[rl](?![{_VOWELS}])")


def czech_phones(word: str, voiced_end: bool = False) -> str:
    """`voiced_end` keeps the v of "Zbraslav", as a foreigner does."""
    phones = word.lower()
    for letters, replacement in _SPELLING:
        phones = letters.sub(replacement, phones)
    return _assimilated("".join(p if p in _ENGLISH else fold(p) for p in phones), voiced_end)


def english_phones(czech: str) -> Phones:
    english: list[str] = []
    for at, phone in enumerate(czech):
        if _SYLLABIC.match(czech, at):
            english += ["ER"] if phone == "r" else ["AH", "L"]
        else:
            english += _ENGLISH.get(phone, ())
    return tuple(english)


def _assimilated(phones: str, voiced_end: bool) -> str:
    """A cluster takes the voicing of its last consonant, and a word's end is voiceless."""
    backwards, voicing = [], {} if voiced_end else _DEVOICE
    for written in reversed(phones):
        phone = written.translate(voicing)
        backwards.append(phone)
        # v and ř yield to their neighbours, but do not pass their own voice on.
        voices = phone in _VOICED and phone not in "vř"
        voicing = _VOICE if voices else _DEVOICE if phone in _VOICELESS else {}
    return re.sub(f"(?<=[{_VOICELESS}])ř", "Ř", "".join(reversed(backwards)))
