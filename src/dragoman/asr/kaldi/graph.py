"""The decoding graph: CTC's rules, the lexicon and the language model, composed into one.

Its inputs are letters, counted from 1, and its outputs are entries of the lexicon, likewise.
"""

import json
import logging
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import kaldifst
import kaldilm
from kaldifst import StdVectorFst

from dragoman.asr.domain import MEDICINE, PERSON, PLACE, Domain
from dragoman.asr.kaldi.letters import LETTERS
from dragoman.asr.kaldi.lexicon import SOME_PERSON, SOME_PLACE, Entry, lexicon, respelled
from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.arpa import read_model, write_model
from dragoman.lm_bootstrap.ngrams import Ngrams
from dragoman.models.cache import ModelCache
from dragoman.names.medicines import all_medicines

log = logging.getLogger(__name__)

INPUTS = LETTERS + SOME_PLACE + SOME_PERSON

# Raise it when the graph is made differently, and users' caches are rebuilt.
_RECIPE = 1
_GRAPH, _LEXICON = "graph.fst", "lexicon.json"
# What each class costs, in nats, with a model that does not know it.
_CLASSES = {PLACE: 6.0, MEDICINE: 8.0, PERSON: 8.0}
_BACKOFF = "#0"
# Labels from here on are never heard. They keep apart paths that spell the same letters.
_FIRST_MARK = len(INPUTS) + 1
_LABELS = {letter: label for label, letter in enumerate(INPUTS, start=1)}


def load_graph(domain: Domain, cache: ModelCache) -> tuple[kaldifst.StdConstFst, list[Entry]]:
    names = [(place.name, place.fame, place.english) for place in domain.gazetteer.places]
    # A retrained model never changes, and its folder may be mounted anywhere.
    inputs = [_RECIPE, None if domain.folder else domain.arpa, names, all_medicines()]
    cache = ModelCache(domain.folder) if domain.folder else cache
    folder = cache.derive("kaldi-graph", inputs, lambda to: _build(domain, to))
    entries = [Entry(*entry) for entry in json.loads((folder / _LEXICON).read_bytes())]
    return kaldifst.StdConstFst.read(str(folder / _GRAPH)), entries


def _build(domain: Domain, folder: Path) -> None:
    log.info("Building the decoding graph")
    model = read_model(domain.arpa)
    entries = lexicon(model.ids, domain.gazetteer.places)
    if entries[0].word_class:
        raise DragomanError(f"{domain.arpa} holds no word that English letters can spell")
    labels = {e.text: label for label, e in enumerate(entries, start=1) if not e.word_class}
    entries += respelled(domain.terms, labels)
    silent = [_BACKOFF, *_CLASSES]
    others = [*silent, *(word for word in model.vocabulary if word not in labels)]
    labels |= {word: label for label, word in enumerate(dict.fromkeys(others), len(entries) + 1)}
    speller, marks = _speller(entries, [labels[word] for word in silent])
    graph = _composed(speller, _grammar(model, labels, entries))
    kaldifst.determinize_star(graph, use_log=True)
    kaldifst.minimize_encoded(graph)
    graph = _composed(_ctc_rules(marks), graph)
    if not kaldifst.StdConstFst(graph).write(str(folder / _GRAPH)):
        raise DragomanError(f"the decoding graph can't be written to {folder}")
    (folder / _LEXICON).write_text(json.dumps(entries))


def _grammar(model: Ngrams, labels: dict[str, int], entries: Sequence[Entry]) -> StdVectorFst:
    """Every arc of a class leads to one state, and its members lead on from there.

    The words before a name are forgotten after it, so the graph holds each name only once.
    """
    text = _arpa_as_fst(model, labels)
    plain = kaldifst.compile(text, keep_state_numbering=True)

    def following(state: int, word: str) -> int:
        arcs = kaldifst.ArcIterator(plain, state)
        return next((int(arc.nextstate) for arc in arcs if arc.ilabel == labels[word]), state)

    no_history = following(plain.start, _BACKOFF)
    for opened, (word_class, cost) in enumerate(_CLASSES.items(), start=plain.num_states):
        token, closed = labels[word_class], following(no_history, word_class)
        text = re.sub(rf"\t\d+(?=\t{token}\t{token}\b)", f"\t{opened}", text)
        if word_class not in model.ids:
            text += f"{no_history} {opened} {token} {token} {cost}\n"
        text += "".join(
            f"{opened} {closed} {label} {label} {entry.cost}\n"
            for label, entry in enumerate(entries, start=1)
            if entry.word_class == word_class
        )
    return kaldifst.compile(text + "".join(_respelling_arcs(text, labels, entries)))


def _respelling_arcs(text: str, labels: dict[str, int], entries: Sequence[Entry]) -> Iterator[str]:
    """A copy of each of a word's arcs for each further spelling of it."""
    further: dict[int, list[int]] = {}
    for label, entry in enumerate(entries, start=1):
        if not entry.word_class and labels[entry.text] != label:
            further.setdefault(labels[entry.text], []).append(label)
    for line in text.splitlines() if further else ():
        match line.split():
            case [source, target, word, _, *cost]:
                for label in further.get(int(word), ()):
                    total = sum(map(float, cost)) + entries[label - 1].cost
                    yield f"{source} {target} {label} {label} {total}\n"


def _arpa_as_fst(model: Ngrams, labels: dict[str, int]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        arpa, symbols = Path(scratch, "lm.arpa"), Path(scratch, "words.txt")
        # Written afresh: the user's file may be compressed, and Kaldi aborts on what it can't read.
        write_model(model, arpa)
        lines = (f"{word} {label}\n" for word, label in {"<eps>": 0, **labels}.items())
        symbols.write_text("".join(lines), encoding="utf-8")
        return str(
            kaldilm.arpa2fst(str(arpa), disambig_symbol=_BACKOFF, read_symbol_table=str(symbols))
        )


def _speller(entries: Sequence[Entry], silent: Sequence[int]) -> tuple[StdVectorFst, range]:
    """From letters to entries, and the marks that it uses."""
    arcs = [f"0 0 {mark} {word}" for mark, word in enumerate(silent, start=_FIRST_MARK)]
    alike: Counter[tuple[str, str]] = Counter()
    shared = Counter((entry.word_class, entry.spelling) for entry in entries)
    for label, entry in enumerate(entries, start=1):
        inputs = [_LABELS[letter] for letter in entry.spelling.replace(" ", "|") + "|"]
        # A name may also be the first words of a longer one.
        if shared[key := (entry.word_class, entry.spelling)] > 1 or entry.word_class or entry.cost:
            inputs.append(_FIRST_MARK + len(silent) + alike[key])
            alike[key] += 1
        states = [0, *range(len(arcs), len(arcs) + len(inputs) - 1), 0]
        arcs += (
            f"{states[at]} {states[at + 1]} {letter} {0 if at else label}"
            for at, letter in enumerate(inputs)
        )
    marks = range(_FIRST_MARK, _FIRST_MARK + len(silent) + max(alike.values()))
    return kaldifst.compile("\n".join([*arcs, "0"])), marks


def _ctc_rules(marks: range) -> StdVectorFst:
    """From a letter a frame to the letters meant. A state is the letter of the last frame."""
    blank = _LABELS[LETTERS[0]]
    arcs = [
        f"{last} {letter} {letter} {0 if letter in (last, blank) else letter}"
        for last in _LABELS.values()
        for letter in _LABELS.values()
    ]
    arcs += (f"{last} {last} 0 {mark}" for last in _LABELS.values() for mark in marks)
    return kaldifst.compile("\n".join([*arcs, *map(str, _LABELS.values())]))


def _composed(first: StdVectorFst, second: StdVectorFst) -> StdVectorFst:
    kaldifst.arcsort(first, "olabel")
    kaldifst.arcsort(second, "ilabel")
    return kaldifst.compose(first, second)
