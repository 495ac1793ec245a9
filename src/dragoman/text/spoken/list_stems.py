"""Lists the stems of masculine and neuter nouns afresh, from files of sentence pairs:

python -m dragoman.text.spoken.list_stems corpus/*.tsv
"""

# ruff: noqa: SIM905

import re
import sys
from pathlib import Path

from dragoman.text.spoken.czech_gender import STEMS_FILE


def find_non_feminine_stems(words: set[str]) -> set[str]:
    """Stems that occur with an ending that only masculine and neuter nouns take."""
    stems = set()
    for stem in {re.sub("(em|ům|ů|[aeuyo])$", "", word) for word in words}:
        has = {
            ending for ending in "ů ům em o a u y ou ách ami i í".split() if stem + ending in words
        }
        bare = stem in words or re.sub("(.)$", r"e\1", stem) in words
        only_masculine = has & {"ů", "ům"}
        likely = has & {"em", "o"} or (bare and has & {"u", "y"} and "a" not in has)
        past_tense = re.search("[aeěiy]l$", stem) and not has & {"em", "u"}
        feminine = has & {"ou", "ách", "ami"} or (has >= {"i", "í"} and "u" not in has)
        if only_masculine or (likely and not past_tense and not feminine):
            stems.add(stem)
    return stems - {""}


if __name__ == "__main__":
    czech = " ".join(
        line.partition("\t")[2].lower()
        for name in sys.argv[1:]
        for line in Path(name).read_text(encoding="utf-8").splitlines()
    )
    found = find_non_feminine_stems(set(re.findall(r"[^\W\d_]+", czech)))
    STEMS_FILE.write_text("\n".join(sorted(found)) + "\n", encoding="utf-8")
