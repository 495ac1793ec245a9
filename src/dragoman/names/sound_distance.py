"""Sound keys, and what it costs to hear one as another."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# A key has one letter a sound. Vowel length and most glides are too seldom heard right to keep.
_KEY_LETTERS = dict(
    entry.split("=")
    for entry in (  # noqa: SIM905
        "AA=a AE=a AH=@ AO=o AW=au AY=ai EH=e ER=@r EY=e IH=i IY=i OW=o OY=oi UH=u UW=u "
        "CH=C DH=d HH=h JH=J NG=n SH=S TH=t ZH=Z"
    ).split()
)
ALPHABET = "aeiou@bCdfghJklmnprsStvwyzZ"
_VOWELS = "aeiou@"

# Sounds in one group are mistaken for each other at that cost; the lowest cost applies.
_CONFUSIONS = (
    (0.25, "@a @e @o @u @i sz fv SZ CJ vw iy"),
    (0.35, "ao ou ei pb td kg mn CS JZ uw"),
    (0.45, "ae sSzZ CJSZ hk bv"),
    (0.6, "aeiou@ tdCJ lr fvpb yJZ hfg lw hS ln"),
    (0.8, "ptkbdg fs td@ sC rZS rd ey ow ol rw mb nd st"),
)
_OTHER_CONFUSION = 1.3
_WEAK_SOUNDS = {"@": 0.35, "h": 0.4, "y": 0.4, "r": 0.55, "w": 0.55, "t": 0.6, "i": 0.5}
_VOWEL_GAP, _CONSONANT_GAP = 0.6, 0.85


def sound_key(phones: Iterable[str]) -> str:
    letters = "".join(_KEY_LETTERS.get(phone) or phone.lower() for phone in phones)
    return "".join(letter for letter, _ in groupby(letters))


def _substitution_costs() -> Floats:
    costs = np.full((128, 128), _OTHER_CONFUSION, np.float32)
    for cost, groups in reversed(_CONFUSIONS):
        for group in groups.split():
            codes = list(group.encode())
            costs[np.ix_(codes, codes)] = cost
    np.fill_diagonal(costs, 0)
    return costs


def _gap_costs() -> Floats:
    costs = np.zeros(128, np.float32)
    for letter in ALPHABET:
        usual = _VOWEL_GAP if letter in _VOWELS else _CONSONANT_GAP
        costs[ord(letter)] = _WEAK_SOUNDS.get(letter, usual)
    return costs


SUBSTITUTION, GAP = _substitution_costs(), _gap_costs()


def as_codes(keys: list[str]) -> NDArray[np.uint8]:
    """One row a key, padded with zeros, which cost nothing to skip."""
    return np.array(keys, dtype=np.bytes_).view(np.uint8).reshape(len(keys), -1)


def distances(heard: str, codes: NDArray[np.uint8]) -> Floats:
    """The weighted edit distance to each row, computed for all rows at once."""
    columns = codes.T
    skipped = np.zeros((len(columns) + 1, len(codes)), np.float32)
    np.cumsum(GAP[columns], axis=0, out=skipped[1:])
    # Costs are kept less the cost of skipping the key so far. Skipping a sound of the key is then
    # free, and a running minimum down each column does it.
    sounds = list(heard.encode())
    swaps = SUBSTITUTION[sounds][:, columns] - GAP[columns]
    best = np.zeros_like(skipped)
    for sound, swap in zip(sounds, swaps, strict=True):
        swapped = best[:-1] + swap
        best += GAP[sound]
        np.minimum(best[1:], swapped, out=best[1:])
        np.minimum.accumulate(best, axis=0, out=best)
    total: Floats = best[-1] + skipped[-1]
    return total
