"""Which turns an operator should hear first."""

import zlib
from enum import IntEnum

from dragoman.mt.stakes import concerns_health
from dragoman.store.database import Record
from dragoman.store.records import IMPORTED, TurnRecord

_SAMPLE_ONE_IN = 10
_DOUBTFUL_BELOW = 0.7


class Lane(IntEnum):
    MEDICAL = 0
    DOUBTFUL = 1
    SAMPLE = 2
    OTHER = 3


def is_sampled(call_id: str, number: int) -> bool:
    """A call's id is random, so this has nothing to do with what was said."""
    return zlib.crc32(f"{call_id}/{number}".encode()) % _SAMPLE_ONE_IN == 0


def lane_of(call_id: str, turn: TurnRecord | Record) -> int | None:
    """A sampled turn is in no other lane, or hard turns would weigh more in the error rate."""
    if not turn.audio_path or turn.outcome == IMPORTED:
        return None
    if is_sampled(call_id, turn.number):
        return Lane.SAMPLE.value
    if concerns_health(turn.heard or "", turn.language):
        return Lane.MEDICAL.value
    was_sure = (turn.recognition_confidence or 0) >= _DOUBTFUL_BELOW
    return (Lane.OTHER if was_sure and turn.outcome == "translated" else Lane.DOUBTFUL).value
