"""Lists and searches of the call log. Each reads one page, however long the log is."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, func, literal, select, tuple_

from dragoman.languages import Language
from dragoman.store.database import Record, Store
from dragoman.store.records import IMPORTED
from dragoman.store.review import TURNS
from dragoman.store.schema import calls, turns
from dragoman.store.word_index import holding

State = Literal["in progress", "ended", "excluded", "erased", "imported"]

_STATES: dict[State, ColumnElement[bool]] = {
    "in progress": calls.c.end_reason.is_(None),
    "ended": calls.c.end_reason != IMPORTED,
    "excluded": calls.c.excluded_by.is_not(None),
    "erased": calls.c.erased_at.is_not(None),
    "imported": calls.c.end_reason == IMPORTED,
}
STATES = tuple(_STATES)
_FEW_CALLS = 1000


class Filters(BaseModel):
    q: str = Field(default="", max_length=200)
    outcome: str = Field(default="", pattern=r"^\w*$")
    language: Language | None = None
    state: State | None = None
    since: date | None = Field(default=None, ge=date(2000, 1, 1))
    until: date | None = Field(default=None, ge=date(2000, 1, 1), lt=date(9000, 1, 1))
    # The last three digits, or a hash.
    caller: str = Field(default="", pattern=r"^(\d{1,3}|[0-9a-f]{64})?$")
    # The last call or turn of the page before.
    after_call: str = Field(default="", pattern=r"^\w*$")
    after_turn: int | None = Field(default=None, ge=0, lt=2**31)

    @property
    def concern_turns(self) -> bool:
        return bool(self.q.strip() or self.outcome or self.language)


def find_call(store: Store, call_id: str) -> Record | None:
    return store.row(select(calls).filter_by(id=call_id)) if call_id.isalnum() else None


def turns_of(store: Store, call_id: str) -> Sequence[Record]:
    return store.rows(TURNS.where(turns.c.call_id == call_id).order_by(turns.c.number))


def list_calls(store: Store, filters: Filters, count: int) -> Sequence[Record]:
    """The newest first, each with its count of turns and its first words."""
    page = select(calls).where(*_of_calls(filters))
    if last := find_call(store, filters.after_call):
        position = tuple_(literal(last.started_at, calls.c.started_at.type), literal(last.id))
        page = page.where(tuple_(calls.c.started_at, calls.c.id) < position)
    shown = page.order_by(calls.c.started_at.desc(), calls.c.id.desc()).limit(count).subquery()
    own = turns.c.call_id == shown.c.id
    opening = select(turns.c.heard).where(own, turns.c.heard != "").order_by("number").limit(1)
    return store.rows(
        select(
            shown,
            select(func.count()).where(own).scalar_subquery().label("turns"),
            opening.scalar_subquery().label("opening"),
        ).order_by(shown.c.started_at.desc(), shown.c.id.desc())
    )


def search_turns(store: Store, filters: Filters, count: int) -> Sequence[Record]:
    query = TURNS.where(*(of_calls := _of_calls(filters)))
    with store.engine.connect() as database:
        key: ColumnElement[int] = turns.c.id
        if filters.q.strip():
            query, key = holding(database, query, filters.q, filters.language, filters.outcome)
        elif filters.outcome:
            # Of the two indexes, the outcome's is the narrower.
            query = query.where(turns.c.outcome == filters.outcome)
            query = query.where((turns.c.language + "").startswith(filters.language or ""))
        else:
            query = query.where(turns.c.language == filters.language)
        # Either of these spares the index of words a walk through every turn with a common word.
        some = select(calls.c.id).where(*of_calls).limit(_FEW_CALLS)
        if of_calls and len(few := database.scalars(some).all()) < _FEW_CALLS:
            theirs = select(turns.c.id).where(turns.c.call_id.in_(few))
            query = query.where((key + 0 if filters.q.strip() else key).in_(theirs))
        elif filters.until:
            newest = select(func.max(turns.c.id + 0)).where(turns.c.day <= filters.until)
            query = query.where(key <= (database.scalar(newest) or 0))
        if filters.after_turn is not None:
            query = query.where(key < filters.after_turn)
        return database.execute(query.order_by(key.desc()).limit(count)).all()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def _of_calls(filters: Filters) -> list[ColumnElement[bool]]:
    conditions = [_STATES[filters.state]] if filters.state else []
    if filters.since:
        conditions.append(calls.c.started_at >= midnight(filters.since))
    if filters.until:
        conditions.append(calls.c.started_at < midnight(filters.until + timedelta(days=1)))
    if caller := filters.caller:
        column = calls.c.caller_suffix if len(caller) <= 3 else calls.c.caller_hash
        conditions.append(column == caller)
    return conditions
