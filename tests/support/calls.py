"""Stored calls for tests of what operators do with them."""

import uuid
from datetime import UTC, datetime, timedelta

import numpy as np

from dragoman.audio.samples import Audio
from dragoman.config import load_settings
from dragoman.store import browsing, review
from dragoman.store.call_log import CallLog
from dragoman.store.callers import CallerKey
from dragoman.store.corpus import split_of
from dragoman.store.lanes import is_sampled
from dragoman.store.records import CallRecord, TurnRecord

TONE = Audio((np.sin(np.arange(8000) / 9) / 4).astype(np.float32))
NASTY = """=HYPERLINK("x") <script>alert(1)</script> </textarea><b x='y'> "quoted" & {{7*7}}"""


def new_log(folder, **options):
    folder.mkdir(exist_ok=True)
    return CallLog(load_settings(options={"data": folder, **options}))


def call_id(split="train", sampled=False):
    """Of a call in that part of the corpus, whose first turn alone may be in the random sample."""
    while True:
        id_ = uuid.uuid4().hex
        in_sample = [is_sampled(id_, number) for number in range(1, 11)]
        if split_of(id_) == split and in_sample == [sampled] + [False] * 9:
            return id_


def add_call(log, *heard, number="+420777123456", days_ago=0, id_=None, audio=None, **fields):
    """Returns the call, and its turns as they are stored."""
    caller_hash, suffix = CallerKey(log.shared).disguise(f"tel:{number}")
    call = CallRecord(
        id=id_ or call_id(),
        started_at=datetime.now(UTC) - timedelta(days=days_ago),
        caller_hash=caller_hash,
        caller_suffix=suffix,
        end_reason="hung_up",
    )
    for at, text in enumerate(heard):
        usual = {
            "language": "en",
            "outcome": "translated",
            "translation": "Překlad.",
            "recognition_confidence": 0.9,
        }
        turn = TurnRecord(
            number=at + 1,
            start_s=3 * at,
            end_s=3 * at + 1,
            delay_ms=600,
            stage_ms={"recognition": 200},
            models={},
            heard=text,
            **usual | fields,
        )
        log.save(call, turn, audio[at] if audio else TONE)
    return call, browsing.turns_of(log, call.id)


def correct(log, turn, transcript, translation="", **fields):
    version = review.find_turn(log, turn.id).version
    review.save_edit(log, turn.id, version, "eva", review.Edit(transcript, translation, **fields))
