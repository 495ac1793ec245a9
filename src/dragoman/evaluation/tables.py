"""Results as text and as JSON."""

import json
from collections.abc import Sequence

from dragoman.evaluation.scores import Estimate

Table = Sequence[Sequence[str]]


def markdown(table: Table) -> str:
    """The first row is the header. Columns line up, so it reads well in a terminal too."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    rows = [table[0], ["-" * width for width in widths], *table[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def as_json(results: object) -> str:
    return json.dumps(_named(results), ensure_ascii=False, indent=1, default=str)


def _named(value: object) -> object:
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, dict):
        return {key: _named(item) for key, item in value.items()}
    return [*map(_named, value)] if isinstance(value, list) else value
