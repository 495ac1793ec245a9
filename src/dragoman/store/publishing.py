"""Copies what operators have decided into the file that the engines watch."""

from collections.abc import Callable

from filelock import FileLock
from sqlalchemy import select

from dragoman.models.learned import LEARNED_FILE, read_learned, write_learned
from dragoman.store.database import Store
from dragoman.store.schema import models, phrases

MODELS_FOLDER = "models"


def publish_phrases(store: Store) -> None:
    approved = select(phrases.c.english, phrases.c.czech).order_by(phrases.c.approved_at)
    _publish(store, "phrases", lambda: [tuple(pair) for pair in store.rows(approved)])


def publish_models(store: Store) -> None:
    """For each language, the one that was promoted last."""
    promoted = select(models).where(models.c.promoted_at.is_not(None)).order_by("promoted_at")
    _publish(
        store,
        "lms",
        lambda: {model.language: f"{MODELS_FOLDER}/{model.name}" for model in store.rows(promoted)},
    )


def _publish(store: Store, field: str, read: Callable[[], object]) -> None:
    """The database is read under the lock, so the last writer has the latest state."""
    with FileLock(store.shared / f"{LEARNED_FILE}.lock"):
        before = read_learned(store.shared)
        if (after := before.model_copy(update={field: read()})) != before:
            write_learned(store.shared, after)
