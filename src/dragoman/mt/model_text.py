"""The text that the built-in model reads and writes; training and serving share it.

All of it is lower case. What must be copied stands as a numbered slot, `{n1}`, and in Czech
output a slot may carry its role: `{place1}:to` is "do Brna", `{med1}:loc` is "ibuprofenu".
"""

import re
import unicodedata

from dragoman.languages import Language

SLOT_KINDS = ("n", "time", "code", "name", "med", "place")
SLOTS_PER_KIND = 4
ROLES = ("to", "in", "from", "nom", "gen", "dat", "acc", "loc", "ins")
SLOT = re.compile(rf"\{{({'|'.join(SLOT_KINDS)})(\d)\}}(?::({'|'.join(ROLES)}))?")

_PLAIN_MARKS = str.maketrans("’‘`´–—", "''''--", '"„“”«»')


def direction_tag(target: Language) -> str:
    return f"<2{target}>"


def to_model_text(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS)).lower()
    # A slot is one piece only with the space before it.
    return " ".join(plain.replace("{", " {").split())


def without_punctuation(text: str) -> str:
    """Model text as a recogniser without punctuation would give it."""
    return " ".join(re.sub(r"[.,;:!?()]+(?=\s|$)|\(|\s-\s", " ", text).split())
