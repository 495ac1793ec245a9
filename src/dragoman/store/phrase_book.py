"""Reviewed translations that an administrator has approved for use word for word."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache

from sqlalchemy import select

from dragoman.errors import DragomanError
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.negation import negation_differs
from dragoman.store.database import Record, Store
from dragoman.store.publishing import publish_phrases
from dragoman.store.review import MARKS, TURNS
from dragoman.store.schema import IN_CORPUS, edits, phrases, turns
from dragoman.text.numbers import same_numbers

_CANDIDATES = TURNS.where(
    IN_CORPUS, edits.c.translation != "", turns.c.id.not_in(select(phrases.c.turn_id))
)


def pair_of(turn: Record) -> tuple[str, str]:
    """English and Czech."""
    said, translation = (
        " ".join(word for word in text.split() if word.strip(".,?!") not in MARKS)
        for text in (turn.transcript, turn.corrected_translation)
    )
    return (said, translation) if turn.language == "en" else (translation, said)


def faults_of(english: str, czech: str) -> list[str]:
    checks = {
        "one side has no words": not all(any(map(str.isalnum, side)) for side in (english, czech)),
        "braces would be taken for a slot": any(brace in english + czech for brace in "{}"),
        "the numbers differ": not same_numbers(english, "en", czech, "cs"),
        "a negation is lost or added": negation_differs(english.lower(), czech.lower(), _lexicon()),
    }
    return [fault for fault, is_found in checks.items() if is_found]


def candidates(store: Store, skip: int, count: int) -> Sequence[Record]:
    """Those whose translation an operator has changed, the latest first."""
    changed = _CANDIDATES.where(edits.c.translation.is_distinct_from(turns.c.translation))
    return store.rows(changed.order_by(edits.c.saved_at.desc()).offset(skip).limit(count))


def approved(store: Store, skip: int, count: int) -> Sequence[Record]:
    latest = select(phrases).order_by(phrases.c.approved_at.desc())
    return store.rows(latest.offset(skip).limit(count))


def approve(store: Store, turn_id: int, seen_version: int, administrator: str) -> None:
    seen = _CANDIDATES.where(turns.c.id == turn_id, turns.c.version == seen_version)
    with store.writing() as database:
        if not (turn := database.execute(seen.with_for_update(of=turns)).first()):
            raise DragomanError("the turn has changed meanwhile; look at it again")
        english, czech = pair_of(turn)
        if faults := faults_of(english, czech):
            raise DragomanError(f"it can't be approved: {'; '.join(faults)}")
        new = phrases.insert().values(turn_id=turn_id, english=english, czech=czech)
        database.execute(new.values(approved_by=administrator, approved_at=datetime.now(UTC)))
    publish_phrases(store)


def withdraw(store: Store, turn_id: int) -> None:
    with store.writing() as database:
        database.execute(phrases.delete().filter_by(turn_id=turn_id))
    publish_phrases(store)


@cache
def _lexicon() -> Lexicon:
    from dragoman.mt.loading import BUILT_IN  # Slow to import, and no other page needs it.

    return Lexicon.load(BUILT_IN)
