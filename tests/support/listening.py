"""Judging Czech that a recogniser has heard back, which it always misspells a little."""

import jiwer

from dragoman.text.normalize import normalize


def resembles(heard, said):
    return jiwer.cer(normalize(said, "cs"), normalize(heard, "cs")) < 0.25
