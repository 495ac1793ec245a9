"""Blind comparison of two systems' translations (Cífka 2016, 3.2.2)."""

import secrets
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from sqlalchemy import func, select

from dragoman.errors import DragomanError
from dragoman.store.database import Record, Store
from dragoman.store.headed_table import read_table
from dragoman.store.review import LONGEST_TEXT
from dragoman.store.schema import comparisons

MOST_SENTENCES = 5000

Side = Literal["left", "right"]


def add_table(store: Store, path: Path) -> int:
    """A column `source`, and one for each system, headed with its name."""
    header, rows = read_table(path, {"source": ("source",)}, {})
    systems = [name for name in header if name and name != "source"]
    if len(systems) != 2:
        raise DragomanError(f"{path} needs just three columns: source, and one for each system")
    if len(rows) > MOST_SENTENCES:
        raise DragomanError(f"{path} has over {MOST_SENTENCES} sentences")
    items = []
    for line, row in rows:
        texts = {"source": row["source"], "first": row[systems[0]], "second": row[systems[1]]}
        if not all(0 < len(text) <= LONGEST_TEXT for text in texts.values()):
            raise DragomanError(
                f"{path}, line {line}: each of the three cells needs 1 to {LONGEST_TEXT} characters"
            )
        items.append(texts | {"is_swapped": secrets.choice((False, True))})
    new = comparisons.insert().values(first_system=systems[0], second_system=systems[1])
    with store.writing() as database:
        database.execute(new, items)
    return len(items)


def next_to_judge(store: Store) -> Record | None:
    return store.row(select(comparisons).filter_by(judge=None).order_by(func.random()).limit(1))


def judge(
    store: Store, item: int, name: str, better: Side | None, acceptable: Collection[str]
) -> None:
    with store.writing() as database:
        unjudged = select(comparisons.c.is_swapped).filter_by(id=item, judge=None)
        if (is_swapped := database.scalar(unjudged.with_for_update())) is None:
            raise DragomanError("somebody else has judged that sentence meanwhile")
        first, second = ("right", "left") if is_swapped else ("left", "right")
        verdict = {
            "judge": name,
            "better": (None, first, second).index(better),
            "first_acceptable": first in acceptable,
            "second_acceptable": second in acceptable,
        }
        database.execute(comparisons.update().filter_by(id=item).values(verdict))


def results(store: Store) -> Sequence[Record]:
    """A tie counts for both systems."""
    item, count = comparisons.c, func.count()
    return store.rows(
        select(
            item.first_system,
            item.second_system,
            count.label("sentences"),
            func.count(item.judge).label("judged"),
            count.filter(item.better != 2).label("first_as_good"),
            count.filter(item.better != 1).label("second_as_good"),
            count.filter(item.first_acceptable).label("first_acceptable"),
            count.filter(item.second_acceptable).label("second_acceptable"),
        ).group_by(item.first_system, item.second_system)
    )


def remove(store: Store, first_system: str, second_system: str) -> None:
    study = comparisons.delete().filter_by(first_system=first_system, second_system=second_system)
    with store.writing() as database:
        database.execute(study)
