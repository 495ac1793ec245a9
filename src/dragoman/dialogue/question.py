"""Answers to the line's questions: which of two places, and whether it heard right."""

from dataclasses import replace

from dragoman.dialogue.cues import is_only_cue, opens_with_cue
from dragoman.dialogue.turn import Outcome, Turn

ANSWER_KEYS = ("1", "2")


def settled_by_key(asked: Turn, key: str) -> Turn:
    choice = ANSWER_KEYS.index(key)
    if asked.outcome is Outcome.WHICH_PLACE:
        return asked.meaning(asked.readings[choice])
    return replace(asked, is_confirmed=not choice)


def settled_by_words(asked: Turn, answer: str) -> Turn | None:
    """None where the words are no answer, but a new turn."""
    language = asked.language
    if asked.outcome is Outcome.WHICH_PLACE:
        meant = [is_only_cue(cue, answer, language) for cue in ("first", "second")]
    else:
        # "Yes, fifteen" may well correct a fifty, so only a bare yes will do.
        responds = any(opens_with_cue(cue, answer, language) for cue in ("yes", "no"))
        meant = [is_only_cue("yes", answer, language), responds]
    return settled_by_key(asked, ANSWER_KEYS[meant.index(True)]) if any(meant) else None
