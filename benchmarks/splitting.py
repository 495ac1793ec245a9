"""Quality against delay of every splitting method, on turns of five travel sentences.

    python -m benchmarks.splitting DATA OUT [options of `dragoman eval splits`]

DATA holds `checks/`. `travel-splits.txt` has the model-labelled `@` cuts of its sentences.
"""

import sys
from pathlib import Path

from benchmarks.translation import is_right, read_table
from dragoman.cli import main
from dragoman.config import load_settings
from dragoman.mt.loading import load_translator
from dragoman.mt.translation import joined
from dragoman.segmenter.methods import Methods
from dragoman.segmenter.stream import text_of, units_of, words_in


def safety(data):
    """How the line's checks fare on units, for the methods that lose little chrF."""
    methods, translator = Methods(load_settings()), load_translator(load_settings())
    critical = read_table(data / "checks" / "critical.tsv")
    replies = [row["czech"] for row in read_table(data / "checks" / "replies.tsv")]

    def translated(name, text, language):
        units = units_of(words_in(text), methods.get(name).cuts(words_in(text), language))
        return joined(translator.translate([*map(text_of, units)], language))

    for name in ("sentence", "clauses", "punctuation", "interpreters:1", "interpreters:4"):
        results = [(row, translated(name, row["english"], "en")) for row in critical]
        spoken = [is_right(row, said.text) for row, said in results if said.confident]
        refused = sum(not translated(name, text, "cs").confident for text in replies)
        print(
            f"{name}: of {len(critical)} critical sentences, {sum(spoken)} spoken right and "
            f"{spoken.count(False)} wrong; {refused} of {len(replies)} Czech replies refused"
        )


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:3])
    safety(data)
    lines = Path(__file__).with_name("travel-splits.txt").read_text().splitlines()
    marked = {line.replace(" @", ""): line for line in lines}
    rows = [
        (marked.get(row["english"], row["english"]), row["czech"], row["czech2"])
        for row in read_table(data / "checks" / "travel.tsv")
    ]
    out.mkdir(parents=True, exist_ok=True)
    table = out / "turns.tsv"
    table.write_text("".join("\t".join(r) + "\n" for r in [("english", "czech", "czech2"), *rows]))
    rescored = ["--rescore", "punctuation", "--rescore", "chunks:2", "--rescore", "interpreters:1"]
    main(["eval", "splits", str(table), "-o", str(out), *(sys.argv[3:] or rescored)])
