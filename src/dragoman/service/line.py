"""One call, over SIP or from the console, from greeting to call log."""

import asyncio
import gc
import logging
import uuid
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime
from typing import Protocol

from dragoman.audio.samples import Samples
from dragoman.config import Settings
from dragoman.dialogue.call import Call
from dragoman.dialogue.dialogue import Answered, Dialogue
from dragoman.dialogue.mouth import Loudspeaker
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.scheduler import Scheduler
from dragoman.service.admission import Admission
from dragoman.service.metrics import Metrics
from dragoman.store.callers import CallerKey
from dragoman.store.journal import Journal
from dragoman.store.records import CallRecord, TurnRecord
from dragoman.vad.detector import make_detector

log = logging.getLogger(__name__)

_LOGGED = {"number", "language", "outcome", "delay_ms", "stage_ms"}
_GOODBYE_S = 90
_LET_GO_S = 1


class FarEnd(Protocol):
    """The caller's side. `peer` is a SIP address, and `end_reason` says why the frames ran out."""

    peer: str
    end_reason: str

    @property
    def media(self) -> Loudspeaker: ...

    def on_key(self, callback: Callable[[str], None]) -> None: ...

    def frames(self) -> AsyncIterator[Samples]:
        """One for every 20 ms, silent or not."""


class Line:
    def __init__(
        self, settings: Settings, scheduler: Scheduler, prompts: Prompts, journal: Journal
    ) -> None:
        self.settings = settings
        self.scheduler = scheduler
        self.journal = journal
        self.metrics = Metrics()
        self._prompts = prompts
        self._caller_key = CallerKey(settings.shared)
        self._admission = Admission(settings.calls, self._caller_key, journal)

    async def converse(
        self,
        far_end: FarEnd,
        begin: Callable[[str, Call], None] = lambda _, call: call.greet(),
        on_answer: Callable[[Answered], None] = lambda _: None,
    ) -> None:
        """`begin` gets the call's id and the call, once it is admitted."""
        caller_hash, caller_suffix = self._caller_key.disguise(far_end.peer)
        record = CallRecord(
            id=uuid.uuid4().hex,
            started_at=datetime.now(UTC),
            caller_hash=caller_hash,
            caller_suffix=caller_suffix,
            node=self.journal.node,
        )

        def log_turn(answered: Answered) -> None:
            turn, audio = _record(answered), answered.turn.audio
            # The question's turn has the recording already, and a typed sentence has none.
            is_new = answered.may_be_kept and not answered.settles_question and audio.duration_s
            self.journal.write(record, turn, audio if is_new else None)
            self.metrics.count_turn(turn)
            fields = {"call": record.id[:8], **turn.model_dump(include=_LOGGED)}
            message = "Call %(call)s, turn %(number)d: %(outcome)s after %(delay_ms).0f ms"
            log.info(message, fields)
            on_answer(answered)

        def note(**changes: object) -> None:
            self.journal.write(record.model_copy(update=changes))

        detector = make_detector(self.settings.turns.vad)
        dialogue = Dialogue(
            self.settings, detector, self.scheduler.submit, self._prompts, far_end.media, log_turn
        )
        call = Call(self.settings.calls, dialogue, lambda: note(erased_at=datetime.now(UTC)))
        note()
        log.info("Call %(call)s began", {"call": record.id[:8]})
        self.metrics.active_calls.inc()
        reason, refusal = "failed", None
        try:
            far_end.on_key(call.press)
            if refusal := await self._admission.refusal(record):
                call.refuse(refusal)
            else:
                begin(record.id, call)
            # On hold the call's own clock stands still, and no media is missed.
            async with asyncio.timeout(self.settings.calls.longest_s + _GOODBYE_S):
                async for frame in far_end.frames():
                    call.hear(frame)
                    if call.end_reason:
                        break
            reason = refusal or call.end_reason or far_end.end_reason
        except TimeoutError:
            reason = "too_long"
        except asyncio.CancelledError:
            reason = "shutdown"
            raise
        finally:
            dialogue.hang_up()
            note(ended_at=datetime.now(UTC), end_reason=reason)
            self.metrics.count_ended_call(reason)
            # A call's detector and resampler hold megabytes and threads, in cycles of so few
            # objects that the collector would leave them for hundreds of calls.
            asyncio.get_running_loop().call_later(_LET_GO_S, gc.collect)
            log.info("Call %(call)s ended: %(reason)s", {"call": record.id[:8], "reason": reason})


def _record(answered: Answered) -> TurnRecord:
    turn, kept = answered.turn, answered.may_be_kept
    translations = [unit.translation for unit in turn.units]
    return TurnRecord(
        number=answered.number,
        start_s=turn.start_s,
        end_s=turn.end_s,
        language=turn.language,
        outcome=str(turn.outcome),
        delay_ms=round(answered.delay_s * 1000),
        stage_ms={stage: round(ms, 1) for stage, ms in turn.stage_ms.items()},
        models={model.job: model.name for result in turn.results for model in result.models},
        recognition_confidence=min((heard.confidence for heard in turn.transcripts), default=None),
        translation_confidence=min((said.confidence for said in translations), default=None),
        heard=turn.heard if kept else None,
        # A doubtful translation is kept too, for review; the outcome tells that it was not spoken.
        translation=turn.best_translation if kept and translations else None,
    )
