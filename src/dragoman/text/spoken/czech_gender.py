"""Whether a Czech noun is feminine, which its ending alone does not tell: lístky, jízdenky."""

import re
from functools import cache
from pathlib import Path

STEMS_FILE = Path(__file__).with_name("non_feminine_stems.txt")
# The locative softens a stem's last consonant: "patro, v patře", "rok, v roce".
_HARD_CONSONANT = {"ř": "r", "c": "k"}


@cache
def _non_feminine_stems() -> frozenset[str]:
    return frozenset(STEMS_FILE.read_text(encoding="utf-8").split())


def is_feminine(noun: str) -> bool:
    stems = _non_feminine_stems()
    stem = re.sub("[aeěiouyí]$", "", noun)
    if stem == noun:
        soft = re.search("([cčďjňřšťž]|st|ev|el)$", noun) and not noun.endswith(("ec", "č"))
        return bool(soft) and noun not in stems
    if re.search("(išt[ěi]|[ntžčřl]í|dítě|vejce|(ák|ík|or|ér|ýr)[aeuy])$", noun):
        return False
    hardened = stem[:-1] + _HARD_CONSONANT.get(stem[-1:], stem[-1:]) if noun[-1] == "e" else stem
    return stem not in stems and (hardened not in stems or noun.endswith(("ice", "nce")))
