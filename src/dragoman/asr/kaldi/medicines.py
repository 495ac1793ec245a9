"""A medicine is named only when the sound leaves no doubt. Otherwise it is written as heard."""

from dataclasses import replace

import numpy as np

from dragoman.asr.kaldi.alignment import misfits
from dragoman.asr.kaldi.letters import Scores, greedy_text
from dragoman.asr.kaldi.lexicon import medicine_entries
from dragoman.asr.kaldi.search import Token

# In nats, set on synthetic speech.
# The first keeps a medicine that is not listed from being taken for one that is.
_MOST_MISFIT = 12.0
_LEAST_LEAD = 12.0


class MedicineCheck:
    def __init__(self) -> None:
        entries = list(medicine_entries())
        self._spellings = [entry.spelling for entry in entries]
        self._names = np.array([entry.text for entry in entries])
        # A user's language model may hold a medicine as an ordinary word.
        self._by_spelling = {entry.spelling: entry.text for entry in entries}

    def checked(self, token: Token, scores: Scores) -> Token:
        if (name := self._by_spelling.get(token.entry.spelling)) is None:
            return token
        frames = scores[token.start : token.end]
        costs = misfits(frames, self._spellings)
        own, other = costs[self._names == name].min(), costs[self._names != name].min()
        if own <= _MOST_MISFIT and other - own >= _LEAST_LEAD:
            return token
        return replace(token, text=greedy_text(frames), doubtful=True)
