"""Kaldi's decoders over the graph, and the words and times of the paths that they find."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import kaldi_decoder
import kaldifst
import numpy as np

from dragoman.asr.kaldi.graph import INPUTS
from dragoman.asr.kaldi.letters import BLANK, WORD_END, Scores, Spelled, greedy_text, spelled_words
from dragoman.asr.kaldi.lexicon import SOME_PERSON, SOME_PLACE, Entry
from dragoman.config import KaldiSettings

_NEVER = -1000.0
_PLACE, _PERSON = INPUTS.index(SOME_PLACE), INPUTS.index(SOME_PERSON)
_LATTICE_LETTERS = 4
# In nats. On the telephone the model misses letters more often than it adds them.
_BLANK_COST = 1.0
_PERSON_LETTER_COST = 3.0


@dataclass(frozen=True)
class Token(Spelled):
    """An entry of the lexicon, where it was heard."""

    entry: Entry
    # Less the log probability of the path's letters, since the token before.
    surprise: float
    doubtful: bool = False


@dataclass(frozen=True)
class Path:
    tokens: tuple[Token, ...]
    cost: float
    letters: tuple[int, ...]


class Search:
    def __init__(
        self, graph: kaldifst.StdConstFst, entries: Sequence[Entry], settings: KaldiSettings
    ) -> None:
        self._graph = graph
        self._entries = entries
        self._settings = settings

    def best(self, scores: Scores, places: Collection[Spelled] = ()) -> Path | None:
        """With SOME_PLACE in each of the given spans. None if no path in the beam is whole."""
        columns = _columns(scores)
        for span in places:
            frames = columns[span.start : span.end]
            likeliest = frames.max(axis=1)
            frames[:], frames[:, _PLACE] = _NEVER, likeliest
        options = kaldi_decoder.FasterDecoderOptions(self._settings.beam, self._settings.max_active)
        decoder = kaldi_decoder.FasterDecoder(self._graph, options)
        decoder.decode(self._decodable(columns))
        if not decoder.reached_final():
            return None
        path = self._path(_tropical(decoder.get_best_path()[1])[0], scores)
        marked = sum(token.entry.spelling == SOME_PLACE for token in path.tokens)
        return path if marked == len(places) else None

    def near(self, best: Path, scores: Scores) -> list[Path]:
        """The n best sequences of entries within the lattice beam.

        The lattice decoder has no limit on its active states, and can take many seconds over
        unclear speech. So in each frame it gets only the likeliest letters and that of `best`.
        """
        settings, columns = self._settings, _columns(scores)
        allowed = columns >= np.sort(columns)[:, [-_LATTICE_LETTERS]]
        allowed[np.arange(len(columns)), best.letters] = True
        config = kaldi_decoder.LatticeSimpleDecoderConfig(settings.beam, settings.lattice_beam)
        decoder = kaldi_decoder.LatticeSimpleDecoder(self._graph, config)
        if not decoder.decode(self._decodable(np.where(allowed, columns, _NEVER))):
            return []
        letters, words = _tropical(decoder.get_raw_lattice()[1])
        kaldifst.rmepsilon(words)
        words = kaldifst.determinize(words, weight=str(settings.lattice_beam))
        kaldifst.arcsort(letters, "olabel")
        return [
            self._path(kaldifst.shortest_path(kaldifst.compose(letters, sentence)), scores)
            for sentence in _sentences(words, settings.n_best)
        ]

    def _decodable(self, columns: Scores) -> kaldi_decoder.DecodableCtc:
        return kaldi_decoder.DecodableCtc(columns * self._settings.acoustic_scale)

    def _path(self, linear: kaldifst.StdVectorFst, scores: Scores) -> Path:
        _, inputs, outputs, weight = kaldifst.get_linear_symbol_sequence(linear)
        letters = [label - 1 for label in inputs]
        surprises = [
            -float(frame[letter] if letter < len(frame) else frame.max())
            for frame, letter in zip(scores, letters[:-1], strict=True)
        ]
        words = iter(spelled_words(letters, INPUTS))
        tokens, since = [], 0
        # Labels beyond the lexicon are the tokens of the classes.
        for entry in (self._entries[at - 1] for at in outputs if at <= len(self._entries)):
            own = [next(words) for _ in entry.spelling.split()]
            start, end = own[0].start, own[-1].end
            text, surprise = entry.text, sum(surprises[since:end])
            if entry.spelling == SOME_PERSON:
                text = greedy_text(favouring_letters(scores[start:end])).capitalize()
                surprise += _PERSON_LETTER_COST * len(text)
            if text or entry.spelling == SOME_PLACE:
                tokens.append(Token(text, start, end, entry, surprise))
                since = end
        if tokens:
            tokens[-1] = replace(tokens[-1], surprise=tokens[-1].surprise + sum(surprises[since:]))
        return Path(tuple(tokens), weight.value, tuple(letters))


def favouring_letters(scores: Scores) -> Scores:
    favoured = scores.copy()
    favoured[:, BLANK] -= _BLANK_COST
    return favoured


def _columns(scores: Scores) -> Scores:
    """A score for each input of the graph, and one more frame, in which the last word may end."""
    columns = np.full((len(scores) + 1, len(INPUTS)), _NEVER, np.float32)
    columns[:-1, : scores.shape[1]] = favouring_letters(scores)
    any_letter = scores[:, WORD_END + 1 :].max(axis=1) - _PERSON_LETTER_COST
    columns[:-1, _PERSON] = np.maximum(any_letter, columns[:-1, BLANK])
    columns[-1, [BLANK, WORD_END]] = 0
    return columns


def _tropical(lattice: kaldifst.Lattice) -> tuple[kaldifst.StdVectorFst, kaldifst.StdVectorFst]:
    """With the two costs summed: the lattice itself, and an acceptor of its outputs."""
    whole, outputs = [], []
    for line in lattice.to_str(show_weight_one=True).splitlines():
        *fields, costs = line.split()
        fields.append(str(sum(map(float, costs.split(",")))))
        whole.append(" ".join(fields))
        outputs.append(" ".join(fields[:2] + fields[3:]))
    return kaldifst.compile("\n".join(whole)), kaldifst.compile("\n".join(outputs), acceptor=True)


def _sentences(words: kaldifst.StdVectorFst, count: int) -> list[kaldifst.StdVectorFst]:
    """The best paths, without their costs."""
    paths = kaldifst.lattice_to_nbest(words, n=count)
    return [kaldifst.make_linear_acceptor(kaldifst.get_linear_symbol_sequence(p)[2]) for p in paths]
