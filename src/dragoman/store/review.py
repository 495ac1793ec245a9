"""The queue of turns to check, and operators' corrections."""

import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from rapidfuzz.distance import Levenshtein
from sqlalchemy import func, or_, select

from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.store.database import Record, Store
from dragoman.store.lanes import Lane, is_sampled, lane_of
from dragoman.store.publishing import publish_phrases
from dragoman.store.schema import LATEST_EDIT, calls, edits, phrases, turns
from dragoman.store.word_index import indexed_words
from dragoman.text.normalize import HESITATION, normalize

MARKS = (HESITATION, "_NOISE_", "_LAUGH_", "_INHALE_", "_SIL_")
LONGEST_TEXT = 2000
COUNTED_UP_TO = 10_000

_SAMPLE_EVERY = 3
_CLAIM = timedelta(minutes=5)

# Each turn with its call, and with its latest edit if it has one.
TURNS = (
    select(
        turns,
        calls.c.started_at,
        calls.c.excluded_by,
        edits.c.transcript,
        edits.c.translation.label("corrected_translation"),
        edits.c.is_excluded,
        edits.c.is_acceptable,
        edits.c.author,
    )
    .join_from(turns, calls)
    .outerjoin(edits, LATEST_EDIT)
)


class EditConflict(DragomanError):
    pass


@dataclass(frozen=True)
class Edit:
    transcript: str
    translation: str = ""
    is_excluded: bool = False
    is_acceptable: bool | None = None


def one_line(text: str) -> str:
    """Without control characters, which no export format could hold."""
    visible = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def spoken_words(text: str, language: Language) -> list[str]:
    return [word for word in normalize(text, language).split() if word != HESITATION]


def word_errors(reference: str, heard: str, language: Language) -> tuple[int, int]:
    """How many errors, in how many words."""
    words = spoken_words(reference, language)
    return Levenshtein.distance(words, spoken_words(heard, language)), len(words)


def find_turn(store: Store, turn_id: int) -> Record | None:
    return store.row(TURNS.where(turns.c.id == turn_id))


def history(store: Store, turn_id: int) -> Sequence[Record]:
    return store.rows(select(edits).filter_by(turn_id=turn_id).order_by(edits.c.version.desc()))


def queue(store: Store, operator: str, count: int) -> list[Record]:
    """The newest of each lane first, without those that somebody else has open."""
    is_free = or_(
        turns.c.claimed_by.is_(None),
        turns.c.claimed_by == operator,
        turns.c.claimed_until < datetime.now(UTC),
    )
    free = TURNS.where(is_free).order_by(turns.c.id.desc()).limit(count)
    medical, doubtful, sample, other = (
        iter(store.rows(free.where(turns.c.lane == lane.value))) for lane in Lane
    )
    # The count moves on with each save, so the sample's place comes round to the front.
    [(saved,)] = store.rows(select(func.count()).select_from(edits))
    mixed: list[Record] = []
    for urgent in [*medical, *doubtful]:
        if (saved + len(mixed) + 1) % _SAMPLE_EVERY == 0:
            mixed += islice(sample, 1)
        mixed.append(urgent)
    return [*mixed, *sample, *other][:count]


def waiting(store: Store) -> dict[Lane, int]:
    counts = {}
    for lane in Lane:
        some = select(turns.c.id).filter_by(lane=lane.value).limit(COUNTED_UP_TO).subquery()
        [(counts[lane],)] = store.rows(select(func.count()).select_from(some))
    return counts


def claim(store: Store, turn_id: int, operator: str) -> None:
    """Keeps it out of other people's queues for a few minutes."""
    claimed = {"claimed_by": operator, "claimed_until": datetime.now(UTC) + _CLAIM}
    with store.writing() as database:
        database.execute(turns.update().filter_by(id=turn_id).values(claimed))


def save_edit(store: Store, turn_id: int, seen_version: int, author: str, edit: Edit) -> None:
    transcript, translation = one_line(edit.transcript), one_line(edit.translation)
    if max(len(transcript), len(translation)) > LONGEST_TEXT:
        raise DragomanError(f"a text may have at most {LONGEST_TEXT} characters")
    if not (transcript or edit.is_excluded):
        raise DragomanError("write what was said, or _SIL_ or _NOISE_, or exclude the turn")
    with store.writing() as database:
        turn = database.execute(select(turns).filter_by(id=turn_id).with_for_update()).first()
        if not turn or (turn.words is None and not turn.audio_path):
            raise DragomanError("this turn's words are no longer kept")
        if turn.version != seen_version:
            raise EditConflict("somebody else has saved this turn meanwhile")
        fields = asdict(edit) | {"transcript": transcript, "translation": translation}
        if is_sampled(turn.call_id, turn.number) and turn.audio_path and turn.heard is not None:
            counts = word_errors(transcript, turn.heard, turn.language)
            fields["word_errors"], fields["word_count"] = counts
        version, now = seen_version + 1, datetime.now(UTC)
        signed = edits.insert().values(turn_id=turn_id, version=version, author=author)
        database.execute(signed.values(saved_at=now, **fields))
        words = indexed_words(turn, transcript, translation)
        reviewed = turns.update().filter_by(id=turn_id)
        database.execute(reviewed.values(version=version, words=words, lane=None))
        # What was approved was the text before this edit.
        had_phrase = database.execute(phrases.delete().filter_by(turn_id=turn_id)).rowcount
    if had_phrase:
        publish_phrases(store)


def exclude_call(store: Store, call_id: str, author: str | None) -> None:
    """With no author, the call is taken back in."""
    with store.writing() as database:
        database.execute(calls.update().filter_by(id=call_id).values(excluded_by=author))
        for turn in database.execute(select(turns).filter_by(call_id=call_id)).all():
            lane = None if author or turn.version else lane_of(call_id, turn)
            database.execute(turns.update().filter_by(id=turn.id).values(lane=lane))
            if author:
                database.execute(phrases.delete().filter_by(turn_id=turn.id))
    publish_phrases(store)
