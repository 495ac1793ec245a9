"""Deletes what has had its time, soon after the start and then every hour."""

import logging
import time
from datetime import UTC, datetime

from flask import Flask
from sqlalchemy.exc import DBAPIError

from dragoman.errors import DragomanError
from dragoman.store.erasure import expire, repeat_erasures
from dragoman.store.snapshot import drop_old_backups

log = logging.getLogger(__name__)

_FIRST_AFTER_S, _EVERY_S = 5, 3600


def keep_house(app: Flask) -> None:
    time.sleep(_FIRST_AFTER_S)
    is_first = True
    while True:
        try:
            store, now = app.extensions["dragoman"].store(), datetime.now(UTC)
            if count := expire(store, now):
                log.info("The words of %d turns have expired", count)
            if is_first:
                repeat_erasures(store)
                is_first = False
            drop_old_backups(store.shared, now)
        except (DragomanError, DBAPIError, OSError) as error:
            log.error("Old recordings can't be deleted now: %s", getattr(error, "orig", error))
        time.sleep(_EVERY_S)
