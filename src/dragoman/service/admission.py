"""Which callers are turned away: the blocklist, and the limit on calls a day."""

import asyncio
from collections import deque
from contextlib import suppress
from datetime import timedelta

from sqlalchemy.exc import SQLAlchemyError

from dragoman.config import CallSettings
from dragoman.store.callers import CallerKey
from dragoman.store.journal import Journal
from dragoman.store.records import CallRecord

_DAY = timedelta(days=1)
_DATABASE_WAIT_S = 0.3


class Admission:
    def __init__(self, settings: CallSettings, key: CallerKey, journal: Journal) -> None:
        self._limit = settings.per_number_a_day
        self._blocked = {key.of_typed(number) for number in settings.blocked if number}
        self._journal = journal
        self._taken: deque[CallRecord] = deque()

    async def refusal(self, call: CallRecord) -> str | None:
        """Withheld numbers have no hash, and so count as one caller."""
        if call.caller_hash in self._blocked:
            return "blocked"
        if not self._limit:
            return None
        since, ids = call.started_at - _DAY, set[str]()
        # The store knows of other nodes and earlier runs, but a caller is not kept waiting for it.
        if call_log := self._journal.call_log:
            with suppress(TimeoutError, SQLAlchemyError):
                stored = asyncio.to_thread(call_log.calls_from, call.caller_hash, since)
                ids = await asyncio.wait_for(stored, _DATABASE_WAIT_S)
        while self._taken and self._taken[0].started_at < since:
            self._taken.popleft()
        ids |= {taken.id for taken in self._taken if taken.caller_hash == call.caller_hash}
        if len(ids - {call.id}) >= self._limit:
            return "too_many_calls"
        self._taken.append(call)
        return None
