"""The dashboard, and the page that calls the line."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from flask import Blueprint, render_template

from dragoman.app.context import store
from dragoman.languages import Language
from dragoman.store import browsing, review, statistics
from dragoman.store.statistics import Day

pages = Blueprint("overview", __name__)

_DAYS = 30


@dataclass(frozen=True)
class Chart:
    title: str
    form: str
    # Of all the days together, and then of each.
    whole: float | None
    values: list[float | None]
    note: str

    @property
    def top(self) -> float:
        """A round figure at or above the highest value."""
        highest = max(filter(None, self.values), default=1)
        step = 10.0 ** math.floor(math.log10(highest))
        return math.ceil(highest / step) * step


@pages.get("/")
def dashboard() -> str:
    days = statistics.daily(store(), datetime.now(UTC).date(), _DAYS)

    def chart(
        title: str, form: str, of: Callable[[Sequence[Day]], float | None], note: str
    ) -> Chart:
        return Chart(title, form, of(days), [of([day]) for day in days], note)

    def error_chart(language: Language, name: str) -> Chart:
        words = _sampled(days, language)[1]
        note = f"In the {words:,} reviewed words of the random sample"
        return chart(
            f"Word errors, {name}", "{:.1f}%", lambda d: _share(*_sampled(d, language)), note
        )

    charts = [
        chart("Calls", "{:,.0f}", lambda some: sum(day.calls for day in some), "On all nodes"),
        chart("Delay", "{:.2f} s", _delay_s, "From the last word to the answer; daily median"),
        chart("Asked again", "{:.0f}%", _asked_again, "Turns that got no translation at once"),
        error_chart("en", "English"),
        error_chart("cs", "Czech"),
    ]
    return render_template(
        "dashboard.html",
        days=days,
        charts=charts,
        live=browsing.list_calls(store(), browsing.Filters(state="in progress"), 20),
        waiting=review.waiting(store()),
        counted_up_to=review.COUNTED_UP_TO,
        acceptability=statistics.acceptability(store()),
    )


@pages.get("/try")
def try_it() -> str:
    return render_template("try.html")


def _share(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


def _asked_again(days: Sequence[Day]) -> float | None:
    return _share(sum(day.asked_again for day in days), sum(day.turns for day in days))


def _delay_s(days: Sequence[Day]) -> float | None:
    turns = sum(day.turns for day in days)
    total_ms = sum((day.median_delay_ms or 0) * day.turns for day in days)
    return total_ms / turns / 1000 if turns else None


def _sampled(days: Sequence[Day], language: Language) -> tuple[int, int]:
    counts = [day.sample.get(language, (0, 0)) for day in days]
    return sum(errors for errors, _ in counts), sum(words for _, words in counts)
