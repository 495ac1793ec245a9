"""Finds the unusual words in corrected transcripts, and what they were taken for."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein
from wordfreq import zipf_frequency

from dragoman.asr.terms import LONGEST_SPAN, SHORTEST_KEY, Term, key_of
from dragoman.names.letters import fold
from dragoman.names.medicines import find_medicines
from dragoman.names.places import Gazetteer
from dragoman.names.sound_distance import as_codes, distances
from dragoman.store.corpus import Utterance
from dragoman.store.review import MARKS

# Zipf frequencies in the language at large: three times in a million words, and a tenth of that.
# One mishearing makes a term of a rare word; an unusual one needs two.
_UNUSUAL_BELOW, _RARE_BELOW = 3.5, 2.5
_MOST_TERMS, _MOST_VARIANTS, _MOST_CLIPS = 300, 10, 10
# For each sound. What is further off than this was an error about something else.
_FURTHEST = 0.6
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


def learn_terms(
    corpus: Sequence[Utterance],
    places: Gazetteer,
    spell: Callable[[Utterance], str] | None = None,
) -> list[Term]:
    """`spell` gives an acoustic model's own letters for a recording."""
    written: dict[str, Counter[str]] = defaultdict(Counter)
    holding: dict[str, list[Utterance]] = defaultdict(list)
    for said in corpus:
        for term, is_first in _unusual(said):
            # A capital at the start of a sentence says little.
            written[term.lower()][term] += 1 if is_first else 100
            holding[term.lower()].append(said)
    terms = []
    for term in sorted(holding, key=lambda term: -len(holding[term])):
        wrong = [said for said in holding[term] if not _holds(said.heard or "", term)]
        is_rare = zipf_frequency(term, holding[term][0].language) < _RARE_BELOW
        # An imported recording was never heard, so one alone shows no need.
        if len(wrong) < 2 and not (is_rare and any(said.heard for said in wrong)):
            continue
        heard = [_taken_for(term, said.text, _without_places(said, places)) for said in wrong]
        clips = [said for said in holding[term] if said.audio][:_MOST_CLIPS]
        spelled = [_taken_for(term, said.text, spell(said)) for said in clips] if spell else []
        text = written[term].most_common(1)[0][0]
        terms.append(Term(text, _commonest(heard, term), _commonest(spelled, term)))
        if len(terms) == _MOST_TERMS:
            break
    return terms


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub("|".join(MARKS), " ", text.replace("’", "'")))


def _without_places(said: Utterance, places: Gazetteer) -> str:
    """A place that the line put in is not what it heard, and must not turn into the term."""
    text = said.heard or ""
    for mention in reversed(places.find(text, said.language)):
        text = text[: mention.start] + text[mention.end :]
    return text


def _holds(text: str, term: str) -> bool:
    return f" {term} " in f" {' '.join(_words(text.lower()))} "


def _unusual(said: Utterance) -> Iterator[tuple[str, bool]]:
    """A listed medicine is never among them: nothing may make one likelier than another."""

    def is_unusual(word: str) -> bool:
        is_rare = zipf_frequency(word, said.language) < _UNUSUAL_BELOW
        return is_rare and not find_medicines(word, said.language)

    runs = itertools.groupby(_words(said.text), lambda word: is_unusual(word.lower()))
    for position, (is_term, run) in enumerate(runs):
        words = list(run)
        # Whisper hears a name of two words best as a whole, and a lexicon needs its parts.
        for term in dict.fromkeys([" ".join(words[:3]), *words] if is_term else []):
            if len(key_of(term)) >= SHORTEST_KEY:
                yield term, position == 0


def _taken_for(term: str, transcript: str, heard: str) -> str | None:
    """The words that sound most like the term, of those that were not heard right."""
    right, words = (_words(fold(" ".join(_words(text)))) for text in (transcript, heard))
    blocks = Levenshtein.opcodes(right, words).as_matching_blocks()
    matched = {at for block in blocks for at in range(block.b, block.b + block.size)}
    spans = [
        " ".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + LONGEST_SPAN, len(words)) + 1)
        if matched.isdisjoint(range(start, end))
    ]
    if not (spans := [span for span in spans if len(key_of(span)) >= SHORTEST_KEY]):
        return None
    costs = distances(key := key_of(term), as_codes([key_of(span) for span in spans]))
    is_heard_right = _holds(" ".join(words), fold(term))
    return None if is_heard_right or costs.min() > _FURTHEST * len(key) else spans[costs.argmin()]


def _commonest(variants: Sequence[str | None], term: str) -> list[str]:
    counts = Counter(variant for variant in variants if variant and variant != fold(term))
    return [variant for variant, _ in counts.most_common(_MOST_VARIANTS)]
