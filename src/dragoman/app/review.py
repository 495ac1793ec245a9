"""Correcting turns, and judging translations blind."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dragoman.app.access import for_administrators
from dragoman.app.calls import waveform
from dragoman.app.context import PAGE_SIZE, done, log_access, store, uploaded
from dragoman.errors import DragomanError
from dragoman.store import comparing, review
from dragoman.store.lanes import Lane

pages = Blueprint("review", __name__)

_VERDICTS = {"yes": True, "no": False}
_SIDES: dict[str, comparing.Side] = {"left": "left", "right": "right"}


@pages.app_template_filter()
def lane(number: int) -> str:
    return Lane(number).name.lower()


@pages.get("/review")
def index() -> str:
    return render_template(
        "queue.html",
        turns=review.queue(store(), g.user.name, PAGE_SIZE),
        waiting=review.waiting(store()),
        counted_up_to=review.COUNTED_UP_TO,
    )


@pages.get("/review/next")
def next_turn() -> ResponseReturnValue:
    if skipped := request.args.get("skip", type=int):
        review.claim(store(), skipped % 2**31, "")
    first = review.queue(store(), g.user.name, 1)
    return redirect(url_for(".turn", turn_id=first[0].id) if first else url_for(".index"), 303)


@pages.get("/review/<id:turn_id>")
def turn(turn_id: int) -> str:
    return _page(turn_id)


@pages.post("/review/<id:turn_id>")
def save(turn_id: int) -> ResponseReturnValue:
    form = request.form
    verdict = _VERDICTS.get(form.get("acceptable", ""))
    edit = review.Edit(form["transcript"], form["translation"], "exclude" in form, verdict)
    try:
        review.save_edit(store(), turn_id, form.get("version", -1, int), g.user.name, edit)
    except review.EditConflict as conflict:
        return _page(
            turn_id, edit, f"{conflict}. Theirs is in the history; yours is not saved"
        ), 409
    except DragomanError as error:
        return _page(turn_id, edit, str(error)), 400
    return done("Excluded." if edit.is_excluded else "Saved.", url_for(".next_turn"))


@pages.get("/compare")
def compare() -> str:
    item, results = comparing.next_to_judge(store()), comparing.results(store())
    return render_template("compare.html", item=item, results=results)


@pages.post("/compare/<id:item>")
def judge(item: int) -> ResponseReturnValue:
    better, acceptable = _SIDES.get(request.form["better"]), request.form.getlist("acceptable")
    comparing.judge(store(), item, g.user.name, better, acceptable)
    return redirect(url_for(".compare"), 303)


@pages.post("/compare")
@for_administrators
def add_comparison() -> ResponseReturnValue:
    with uploaded() as path:
        return done(f"Added {comparing.add_table(store(), path)} sentences.", url_for(".compare"))


@pages.post("/compare/remove")
@for_administrators
def remove_comparison() -> ResponseReturnValue:
    comparing.remove(store(), request.form["first"], request.form["second"])
    return done("The comparison is deleted.", url_for(".compare"))


def _page(turn_id: int, unsaved: review.Edit | None = None, fault: str = "") -> str:
    found = review.find_turn(store(), turn_id)
    if not found or (found.words is None and not found.audio_path):
        abort(404, "There is no such turn, or its words are no longer kept.")
    review.claim(store(), turn_id, g.user.name)
    log_access(f"opened turn {found.number}", found.call_id)
    if found.version:
        texts = (found.transcript, found.corrected_translation)
    else:
        texts = (found.heard or "", found.translation or "")
    return render_template(
        "turn.html",
        turn=found,
        edit=unsaved or review.Edit(*texts, is_acceptable=found.is_acceptable),
        fault=fault,
        history=review.history(store(), turn_id),
        wave=waveform(found, 240),
        marks=review.MARKS,
        longest=review.LONGEST_TEXT,
    )
