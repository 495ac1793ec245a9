"""The dashboard's figures, a day at a time."""

from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import func, select

from dragoman.languages import Language
from dragoman.store.browsing import midnight
from dragoman.store.database import Store
from dragoman.store.records import IMPORTED
from dragoman.store.schema import IN_CORPUS, LATEST_EDIT, calls, edits, turns

_REVIEWED = turns.join(calls).join(edits, LATEST_EDIT)


@dataclass(frozen=True)
class Day:
    day: date
    calls: int
    turns: int
    asked_again: int
    median_delay_ms: float | None
    # Errors and words in the reviewed part of the random sample.
    sample: dict[Language, tuple[int, int]]


def daily(store: Store, last: date, count: int) -> list[Day]:
    days = [last - timedelta(days=back) for back in reversed(range(count))]
    sums = (func.sum(edits.c.word_errors), func.sum(edits.c.word_count))
    samples = store.rows(
        select(turns.c.day, turns.c.language, *sums)
        .select_from(_REVIEWED)
        .where(IN_CORPUS, edits.c.word_count.is_not(None), edits.c.saved_at >= midnight(days[0]))
        .group_by(turns.c.day, turns.c.language)
    )
    figures = []
    with store.engine.connect() as database:
        for day in days:
            began = calls.c.started_at
            that_day = (began >= midnight(day)) & (began < midnight(day + timedelta(days=1)))
            is_real = calls.c.end_reason.is_distinct_from(IMPORTED)
            taken = database.execute(select(func.count()).where(that_day, is_real)).scalar_one()
            spoken = (turns.c.day == day) & (turns.c.outcome != IMPORTED)
            counts = select(func.count(), func.count().filter(turns.c.outcome != "translated"))
            total, asked_again = database.execute(counts.where(spoken)).one()
            delays = select(turns.c.delay_ms).where(spoken).order_by(turns.c.delay_ms)
            median = database.scalar(delays.offset(total // 2).limit(1))
            sample = {row.language: (row[2], row[3]) for row in samples if row.day == day}
            figures.append(Day(day, taken, total, asked_again, median, sample))
    return figures


def acceptability(store: Store) -> tuple[int, int]:
    """Of the sample's translations, how many were acceptable, and how many were judged."""
    counts = select(func.count().filter(edits.c.is_acceptable), func.count(edits.c.is_acceptable))
    [(acceptable, judged)] = store.rows(
        counts.select_from(_REVIEWED).where(IN_CORPUS, edits.c.word_count.is_not(None))
    )
    return acceptable, judged
