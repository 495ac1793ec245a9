"""One SIP call, from greeting to call log."""

import asyncio
import itertools
import logging
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from dragoman.config import Settings
from dragoman.dialogue.dialogue import Answered, Dialogue
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.scheduler import Scheduler
from dragoman.store.callers import CallerKey
from dragoman.store.journal import Journal
from dragoman.store.records import CallRecord, TurnRecord
from dragoman.telephony.stack import Connection
from dragoman.vad.detector import make_detector

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Line:
    settings: Settings
    scheduler: Scheduler
    prompts: Prompts
    journal: Journal
    caller_key: CallerKey

    async def converse(self, connection: Connection) -> None:
        caller_hash, caller_suffix = self.caller_key.disguise(connection.peer)
        call = CallRecord(
            id=uuid.uuid4().hex,
            started_at=datetime.now(UTC),
            caller_hash=caller_hash,
            caller_suffix=caller_suffix,
        )
        numbers = itertools.count(1)

        def log_turn(answered: Answered) -> None:
            turn = _record(answered, next(numbers))
            self.journal.write(call, turn, answered.turn.audio if answered.may_be_kept else None)
            log.info(
                "Call %.8s, turn %d: %s after %.0f ms",
                call.id,
                turn.number,
                turn.outcome,
                turn.delay_ms,
            )

        dialogue = Dialogue(
            self.settings,
            make_detector(self.settings.turns.vad),
            self.scheduler.submit,
            self.prompts,
            connection.media,
            log_turn,
        )
        self.journal.write(call)
        log.info("Call %.8s began", call.id)
        reason = "failed"
        try:
            connection.on_key(dialogue.press)
            dialogue.greet()
            async for frame in connection.frames():
                dialogue.hear(frame)
            reason = connection.end_reason
        except asyncio.CancelledError:
            reason = "shutdown"
            raise
        finally:
            dialogue.hang_up()
            self.journal.write(
                call.model_copy(update={"ended_at": datetime.now(UTC), "end_reason": reason})
            )
            log.info("Call %.8s ended: %s", call.id, reason)


def _record(answered: Answered, number: int) -> TurnRecord:
    turn, kept = answered.turn, answered.may_be_kept
    translations = [unit.translation for unit in turn.units if unit.translation]
    return TurnRecord(
        number=number,
        start_s=turn.start_s,
        end_s=turn.end_s,
        language=turn.language,
        outcome=str(turn.outcome),
        delay_ms=round(answered.delay_s * 1000),
        stage_ms={stage: round(ms, 1) for stage, ms in turn.stage_ms.items()},
        models={model.job: model.name for unit in turn.units for model in unit.models},
        recognition_confidence=min((heard.confidence for heard in turn.transcripts), default=None),
        translation_confidence=min((said.confidence for said in translations), default=None),
        heard=turn.heard if kept else None,
        # A doubtful translation is kept too, for review; the outcome tells that it was not spoken.
        translation=" ".join(said.text for said in translations) if kept and translations else None,
    )
