"""The SIP library, set up for this product. Calls appear to the rest as `Connection`."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from baresip import Account, BaresipError, Call, CallState, Config, Event, Runtime, UserAgent

from dragoman.audio.samples import Samples
from dragoman.config import Codec
from dragoman.errors import DragomanError
from dragoman.telephony.media import Media

_POLL_S = 0.008
# Gateways repeat INFO while a key is held, and some send one press both ways.
_SAME_PRESS_S = 0.4
_CODECS = {
    "opus": ("opus/48000/2", "opus/48000/1"),
    "g722": ("g722/16000/1",),
    "pcma": ("pcma",),
    "pcmu": ("pcmu",),
}
_AUDIO_CONFIG = ("audio_jitter_buffer_type adaptive", "audio_jitter_buffer_ms 20-160")


class Connection:
    def __init__(self, call: Call) -> None:
        self._call = call
        self.peer: str = call.peer or ""
        self.media = Media(call.audio)
        self.end_reason = "hung_up"
        call.on(self._note_timeout)

    def on_key(self, callback: Callable[[str], None]) -> None:
        last_reported: dict[str, float] = {}

        def report(event: Any) -> None:
            before, last_reported[event.digit] = last_reported.get(event.digit), time.monotonic()
            if before is None or time.monotonic() - before > _SAME_PRESS_S:
                callback(event.digit)

        self._call.on_dtmf(report)

    async def press(self, keys: str) -> None:
        await self._call.send_dtmf(keys)

    async def frames(self) -> AsyncIterator[Samples]:
        """What the far end says, until the call ends. Audio is sent only while this is read."""
        while self._call.state is not CallState.CLOSED:
            for frame in self.media.exchange():
                yield frame
            await asyncio.sleep(_POLL_S)

    async def hang_up(self) -> None:
        with suppress(BaresipError):
            await self._call.hangup()

    def _note_timeout(self, event: Any) -> None:
        if event.event is Event.CALL_CLOSED and event.text == "rtp stream error":
            self.end_reason = "media_timeout"


@asynccontextmanager
async def running_stack(lines: Sequence[str], **config: Any) -> AsyncIterator[Runtime]:
    # The library's messages quote callers' addresses. What matters reaches us as an error.
    logging.getLogger("baresip").setLevel(logging.CRITICAL)
    runtime = Runtime()
    try:
        await runtime.start(Config(extra_config_text="\n".join([*_AUDIO_CONFIG, *lines]), **config))
    except BaresipError as error:
        raise DragomanError(f"can't start SIP: {error}") from error
    try:
        yield runtime
    finally:
        await runtime.close()


async def create_agent(
    runtime: Runtime,
    codecs: Sequence[Codec],
    catch_all: bool = False,
    srtp: bool = False,
    **account: Any,
) -> UserAgent:
    names = tuple(name for codec in codecs for name in _CODECS[codec])
    extra = ("video_codecs=none", *["mediaenc=srtp"] * srtp, *["catchall=yes"] * catch_all)
    try:
        identity = Account(audio_codecs=names, extra_params=extra, **account).aor()
        if catch_all:
            # An account that names a transport takes calls over no other.
            identity = identity.replace(";transport=udp>", ">")
        # A transfer would have the line dial, at its operator's cost, wherever a caller likes.
        return await UserAgent.create(runtime, identity, transfer_policy="reject")
    except (ValueError, BaresipError) as error:
        raise DragomanError(f"bad SIP account: {error}") from error
