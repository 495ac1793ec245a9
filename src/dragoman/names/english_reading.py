"""How an English reader would say a word: a Czech name, or what a recogniser made of one."""

import re
from functools import cache, lru_cache

from dragoman.names.czech_phones import Phones
from dragoman.names.letters import folded_words
from dragoman.names.word_lists import FOLDER, read_list
from dragoman.text.numbers.english_words import cardinal

# At each letter the first pattern that matches gives the phones. V is a vowel, C a consonant,
# and LONG what makes the vowel before it long, as in "late".
_RULES = """
a: augh=AO; a[uw]=AO; a[iy]r=EH R; a[iy]=EY; a[ah]r?(?!V)=AA; are$=EH R; arr?(?=V)=AA R; ar=AA R
a: a(?=ll$|lk|lt)=AO; a(?=LONG)=EY; a$=AH; a=AE
b: bb?=B
c: ch(?=[rl])=K; ch=CH; c[kq]=K; cz=CH; cc(?=[eiy])=K S; c(?=[eiy])=S; cc?=K
d: dge?=JH; dd?=D
e: eau=OW; eigh=EY; e[ea]r=IH R; e[ea]=IY; ey$=IY; e[iy]=EY; e[uw]=UW; eh(?!V)=EH
e: err?(?=V)=EH R; err?=ER; e(?=LONG)=IY; SILENT_E=; e$=IY; e=EH
f: ff?=F
g: ^gh=G; gh=; gn$=N; g(?=e$|es$|y)=JH; gue$=G; gg?=G
h: (?<=V)h(?!V)=; h=HH
i: igh=AY; ie(?=s?$)=IY; ie=IY; irr?(?!V)=ER; i(?=LONG|nd$|ld$)=AY; i(?=V|$)=IY; i=IH
j: j=JH
k: ^kn=N; kh=HH; kk?=K
l: (?<=C)le(?=s?$)=AH L; ll?=L
m: mb$=M; mm?=M
n: ng(?!V)=NG; nn?=N
o: ough=OW; oo(?=[kd])=UH; oo=UW; o[ae]=OW; o[iy]=OY; our=AO R; ow$=OW; ow=AW; ou=OW
o: oh(?!V)=OW; ore$=AO R; orr?=AO R; o(?=LONG|$|ld)=OW; o=AA
p: ph=F; pp?=P
q: que$=K; qu=K W; q=K
r: rr?h?=R
s: sch=SH; sh=SH; sz=SH; ssion=SH AH N; sion=ZH AH N; (?<=[bdglmnrvwe])s$=Z; ss?=S
t: tch=CH; tion=SH AH N; ture$=CH ER; th=TH; tz=T S; tt?=T
u: urr?(?!V)=ER; uh(?!V)=AH; u[ei]=UW; uy=AY; u(?=CV|$|V)=UW; u=AH
v: vv?=V
w: ^wr=R; wh?=W
x: ^x=Z; x=K S
y: y(?=[aeiou])=Y; y(?=LONG)=AY; LONE_Y=AY; y$=IY; y=IH
z: zh=ZH; zz?=Z
"""
_SHORTHAND = {
    "LONG": "[^aeiouyrwx]e[sd]?$",
    "SILENT_E": "(?:(?<=VC)|(?<=VCC)|(?<=VCCC))e(?=$|(?<![cghsxz]e)s$|(?<![dt]e)d$)",
    "LONE_Y": "(?:(?<=^C)|(?<=^CC)|(?<=^CCC))y$",
    "V": "[aeiouy]",
    "C": "[^aeiouy]",
}
_NO_VOWEL_BESIDE = re.compile(r"(?<=[^aeiouy])(r|l(?!l))(?=[^aeiouyhr]|$)(?<![lr]l)(?<!rr)")


def spoken_words(text: str) -> list[str]:
    """Without capitals or diacritics, and with numbers in words."""
    return folded_words(re.sub("[0-9]{1,4}", lambda digits: f" {cardinal(int(digits[0]))} ", text))


def read_text(text: str) -> Phones:
    return tuple(phone for word in spoken_words(text) for phone in read_aloud(word))


@lru_cache(maxsize=32768)
def read_aloud(folded_word: str) -> Phones:
    if known := _irregular_words().get(folded_word):
        return known
    # A reader gives "Brno" and "Vltava" the vowel that they seem to lack.
    word = _NO_VOWEL_BESIDE.sub(r"u\1", folded_word)
    phones: list[str] = []
    at = 0
    while at < len(word):
        pattern, sounds = _rules().get(word[at], (None, []))
        match = pattern and pattern.match(word, at)
        if match and match.lastindex:
            phones += sounds[match.lastindex - 1]
        at = match.end() if match else at + 1
    return tuple(phones)


@cache
def _rules() -> dict[str, tuple[re.Pattern[str], list[list[str]]]]:
    by_letter: dict[str, list[list[str]]] = {}
    for line in _RULES.strip().splitlines():
        by_letter.setdefault(line[0], []).extend(r.rsplit("=", 1) for r in line[3:].split("; "))
    compiled = {}
    for letter, rules in by_letter.items():
        pattern = "|".join(f"({letters})" for letters, _ in rules)
        for short, full in _SHORTHAND.items():
            pattern = pattern.replace(short, full)
        compiled[letter] = re.compile(pattern), [phones.split() for _, phones in rules]
    return compiled


@cache
def _irregular_words() -> dict[str, Phones]:
    return {word: tuple(phones.split()) for word, phones in read_list(FOLDER / "english-words.tsv")}
