"""The list of calls, the search, and one call."""

from pathlib import Path

import numpy as np
import soundfile
from flask import Blueprint, abort, g, render_template, request, send_file, url_for
from pydantic import ValidationError
from werkzeug import Response

from dragoman.app.access import for_administrators
from dragoman.app.context import PAGE_SIZE, done, log_access, store
from dragoman.errors import DragomanError
from dragoman.store import browsing, erasure, people, review
from dragoman.store.corpus import split_of
from dragoman.store.database import Record

pages = Blueprint("calls", __name__)

# As `dialogue.turn.Outcome` names them, and as an operator would.
OUTCOMES = {
    "translated": "Translated",
    "read_back": "Read back",
    "which_place": "Asked which place",
    "not_heard": "Not heard",
    "not_translated": "Not translated",
    "not_english": "Not English",
    "denied": "Denied",
    "failed": "Failed",
    "imported": "Imported",
}
_BARS = 400


@pages.app_template_filter()
def outcome(name: str) -> str:
    return OUTCOMES.get(name, name)


@pages.get("/calls")
def index() -> str:
    try:
        filters = browsing.Filters.model_validate({k: v for k, v in request.args.items() if v})
    except ValidationError as error:
        raise DragomanError(f"the filter {error.errors()[0]['loc'][0]!r} is not valid") from None
    find = browsing.search_turns if filters.concern_turns else browsing.list_calls
    return render_template(
        "calls.html",
        filters=filters,
        found=find(store(), filters, PAGE_SIZE),
        states=browsing.STATES,
        outcomes=OUTCOMES,
    )


@pages.get("/calls/<call_id>")
def show(call_id: str) -> str:
    call, turns = _call(call_id), browsing.turns_of(store(), call_id)
    log_access("opened", call_id)
    ended_s = (call.ended_at - call.started_at).total_seconds() if call.ended_at else 0
    length_s = max(1, ended_s, *(turn.end_s + turn.delay_ms / 1000 for turn in turns))
    waves = {
        turn.id: waveform(turn, max(3, round(_BARS * (turn.end_s - turn.start_s) / length_s)))
        for turn in turns
    }
    return render_template(
        "call.html",
        call=call,
        turns=turns,
        waves=waves,
        length_s=length_s,
        split=split_of(call_id),
        accesses=people.accesses(store(), 0, 20, call_id) if g.is_administrator else [],
    )


@pages.get("/turns/<id:turn_id>/audio")
def audio(turn_id: int) -> Response:
    turn = review.find_turn(store(), turn_id)
    if not (turn and (path := _recording(turn))):
        abort(404, "This turn has no recording.")
    log_access(f"listened to turn {turn.number}", turn.call_id)
    return send_file(path.resolve(), "audio/flac")


@pages.post("/calls/<call_id>/exclude")
def exclude(call_id: str) -> Response:
    undo = "undo" in request.form
    review.exclude_call(store(), _call(call_id).id, None if undo else g.user.name)
    log_access("took back in" if undo else "excluded", call_id)
    then = (
        url_for("review.next_turn")
        if "go_on" in request.form
        else url_for(".show", call_id=call_id)
    )
    return done(f"The call is {'back in' if undo else 'left out of'} review and the corpus.", then)


@pages.post("/calls/<call_id>/erase")
@for_administrators
def erase(call_id: str) -> Response:
    call = _call(call_id)
    if "whole_number" in request.form and call.caller_hash:
        count = erasure.erase_caller(store(), call.caller_hash)
    else:
        erasure.erase_call(store(), call_id)
        count = 1
    log_access(f"erased {count} call(s)", call_id)
    return done(f"Erased {count} call(s).", url_for(".show", call_id=call_id))


def waveform(turn: Record, bars: int) -> list[float]:
    """Heights from 0 to 1."""
    try:
        samples = soundfile.read(path, dtype="float32")[0] if (path := _recording(turn)) else []
    except soundfile.LibsndfileError:
        return []
    if len(samples) < bars:
        return []
    peaks = np.abs(samples[: len(samples) // bars * bars]).reshape(bars, -1).max(1)
    return [round(float(peak), 2) for peak in peaks / max(peaks.max(), 0.01)]


def _recording(turn: Record) -> Path | None:
    path = store().shared / turn.audio_path if turn.audio_path else None
    return path if path and path.is_file() else None


def _call(call_id: str) -> Record:
    return browsing.find_call(store(), call_id) or abort(404, "There is no such call.")
