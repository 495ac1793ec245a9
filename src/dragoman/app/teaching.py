"""What the line learns from operators: the corpus, language models, phrases and places."""

import logging

from filelock import FileLock
from flask import Blueprint, Response, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dragoman.app.access import for_administrators
from dragoman.app.context import PAGE_SIZE, context, done, log_access, skipped, store, uploaded
from dragoman.app.process import end_with_parent
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.languages import LANGUAGES
from dragoman.names.importing import LONGEST_NAME, read_names
from dragoman.names.letters import fold
from dragoman.names.own_list import OwnList
from dragoman.names.place import KINDS, Place
from dragoman.processes import start_child
from dragoman.store import corpus, exporting, phrase_book, review, trained
from dragoman.store.database import Store

log = logging.getLogger(__name__)

pages = Blueprint("teaching", __name__)

_FORMATS = {"kaldi": "Kaldi data folders", "lhotse": "Lhotse manifests", "tsv": "A table (TSV)"}
_MODEL_ACTIONS = {
    "promote": (trained.promote, "promoted"),
    "rollback": (trained.roll_back, "rolled back"),
    "delete": (trained.discard, "deleted"),
}


@pages.get("/corpus")
def corpus_page() -> str:
    counts, seconds = corpus.sizes(store())
    return render_template(
        "corpus.html", counts=counts, seconds=seconds, splits=corpus.SPLITS, formats=_FORMATS
    )


@pages.post("/corpus/export")
@for_administrators
def export() -> Response:
    form, language = request.form["format"], request.form.get("language") or None
    if form not in _FORMATS or language not in (None, *LANGUAGES):
        abort(400, "There is no such format or language.")
    log_access(f"exported the corpus as {form}")
    said = corpus.utterances(store(), language, "unreviewed" in request.form)
    return Response(
        exporting.export_as_tar(said, form),
        headers={"Content-Disposition": f"attachment; filename=corpus-{form}.tar"},
        mimetype="application/x-tar",
    )


@pages.get("/models")
def models() -> str:
    is_running = _is_retraining()
    return render_template(
        "models.html",
        is_running=is_running,
        history=trained.history(store()),
        in_use={model.name for model in trained.in_use(store()).values()},
    )


@pages.post("/models/retrain")
@for_administrators
def retrain() -> ResponseReturnValue:
    if _is_retraining():
        raise DragomanError("a retraining is running already")
    if not any(review.spoken_words(u.text, u.language) for u in corpus.utterances(store())):
        raise DragomanError("there is nothing to learn from: review some turns first")
    log_access("started retraining")
    context().retraining = start_child(_retrain, context().settings, g.user.name)
    return done("Retraining has begun. Calls go on with the models in use.", url_for(".models"))


@pages.post("/models/<name>/<any(promote, rollback, delete):action>")
@for_administrators
def change_model(name: str, action: str) -> ResponseReturnValue:
    change, past = _MODEL_ACTIONS[action]
    change(store(), name)
    log_access(f"{past} the model {name}")
    return done(f"{name} is {past}.", url_for(".models"))


@pages.get("/phrases")
def phrases() -> str:
    pairs = [
        (t, phrase_book.pair_of(t)) for t in phrase_book.candidates(store(), skipped(), PAGE_SIZE)
    ]
    return render_template(
        "phrases.html",
        candidates=[(turn, pair, phrase_book.faults_of(*pair)) for turn, pair in pairs],
        approved=phrase_book.approved(store(), skipped(), PAGE_SIZE),
        skip=skipped(),
    )


@pages.post("/phrases/<id:turn_id>/approve")
@for_administrators
def approve(turn_id: int) -> ResponseReturnValue:
    phrase_book.approve(store(), turn_id, request.form.get("version", 0, int) % 2**31, g.user.name)
    log_access(f"approved phrase {turn_id}")
    return done("Approved. The line uses it from now on.", url_for(".phrases"))


@pages.post("/phrases/<id:turn_id>/withdraw")
@for_administrators
def withdraw(turn_id: int) -> ResponseReturnValue:
    phrase_book.withdraw(store(), turn_id)
    log_access(f"withdrew phrase {turn_id}")
    return done("The phrase is no longer used.", url_for(".phrases"))


@pages.get("/places")
def places() -> str:
    wanted = fold(request.args.get("q", "").strip())
    own = [place for place in OwnList(store().shared).read() if wanted in fold(place.name)]
    shown = own[skipped() : skipped() + PAGE_SIZE]
    return render_template("places.html", places=shown, total=len(own), skip=skipped(), kinds=KINDS)


@pages.post("/places")
def change_places() -> ResponseReturnValue:
    own = OwnList(store().shared)
    with FileLock(f"{own.path}.lock"):
        if name := request.form.get("remove"):
            own.remove([name])
            outcome = "removed a place"
        else:
            outcome = f"added {own.add(_given_places())} place(s)"
    log_access(outcome)
    return done(f"You {outcome}. The line follows in a moment.", url_for(".places"))


def _given_places() -> list[Place]:
    if "file" in request.files:
        with uploaded() as path:
            return read_names(path)
    name, kind = review.one_line(request.form["name"]), request.form["kind"]
    fame = request.form.get("fame", 1, int)
    if len(name) > LONGEST_NAME or not name[:1].isalnum() or not any(map(str.isalpha, name)):
        raise DragomanError(f"a name begins with a letter, and has up to {LONGEST_NAME} characters")
    if kind not in KINDS or fame not in range(4):
        abort(400, "There is no such kind or fame.")
    return [Place(name, kind, fame)]


def _is_retraining() -> bool:
    """A run of this console's counts before it has got as far as the lock."""
    own = context().retraining
    return bool(own and own.is_alive()) or trained.is_running(store())


def _retrain(settings: Settings, author: str) -> None:
    end_with_parent()
    from dragoman.training.retraining import retrain

    try:
        retrain(Store(settings), author)
    except (DragomanError, OSError) as error:
        log.error("Retraining failed: %s", error)
