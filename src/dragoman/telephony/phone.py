"""The test phone: places a call, speaks when the line is quiet, and times the replies."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import numpy as np
from baresip import BaresipError, Event, Runtime, StackEvent

from dragoman.audio.samples import FRAME_MS, FRAME_SAMPLES, Audio, Chunker, Samples, joined
from dragoman.config import Codec
from dragoman.errors import DragomanError
from dragoman.telephony.stack import Connection, create_agent, running_stack
from dragoman.vad.detector import SileroDetector

_ANSWER_TIMEOUT_S = 10
_GREETING_TIMEOUT_S = 3
_REPLY_TIMEOUT_S = 15
# Longer than any pause between the line's sentences.
_QUIET_S = 1.0
_SOUND_LEVEL = 0.01
_SETTLED = (Event.CALL_ESTABLISHED, Event.CALL_CLOSED)


@dataclass(frozen=True)
class Reply:
    """The delay runs from the last word sent to the first sound received; None for no reply.

    It is negative where the line began to answer before the recording had ended.
    """

    delay_s: float | None
    audio: Audio

    def __str__(self) -> str:
        if self.delay_s is None:
            return "no reply"
        if self.delay_s < 0:
            return "the reply began at a pause before the last word"
        return f"reply after {self.delay_s * 1000:.0f} ms"


class Phone:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._frames = connection.frames()

    async def hear_greeting(self) -> Audio:
        return (await self._listen(time.monotonic(), _GREETING_TIMEOUT_S)).audio

    async def say(self, speech: Audio) -> Reply:
        last_word_s = _last_word_s(speech)
        self.connection.media.play(speech)
        timeout_s = speech.duration_s - last_word_s + _REPLY_TIMEOUT_S
        return await self._listen(time.monotonic() + last_word_s, timeout_s)

    async def _listen(self, since: float, timeout_s: float) -> Reply:
        frames: list[Samples] = []
        onsets: list[float] = []
        last_sound = -np.inf
        async for frame in self._frames:
            now = time.monotonic()
            if np.abs(frame).max() > _SOUND_LEVEL:
                if now - last_sound > _QUIET_S:
                    onsets.append(now)
                last_sound = now
            if onsets:
                frames.append(frame)
            answered = last_sound > since
            if now > (last_sound + _QUIET_S if answered else since + timeout_s):
                return Reply(onsets[-1] - since if onsets else None, joined(map(Audio, frames)))
        raise DragomanError("the line hung up")


def _last_word_s(speech: Audio) -> float:
    """The last frame that is both speech and within 30 dB of the loudest: a detector alone lags."""
    frames = Chunker(FRAME_SAMPLES).feed(speech.resampled().samples)
    detector = SileroDetector()
    voiced = np.array([detector.speech_probability(frame) > 0.5 for frame in frames], bool)
    power = np.array([np.square(frame).mean() for frame in frames])
    spoken = np.flatnonzero(voiced & (power > power.max(initial=0) / 1000))
    return float(spoken[-1] + 1) * FRAME_MS / 1000 if len(spoken) else speech.duration_s


@dataclass(frozen=True)
class Dialler:
    """Places calls to one address, several at once if need be."""

    runtime: Runtime
    uri: str

    @asynccontextmanager
    async def call(
        self, codecs: Sequence[Codec], user: str = "dragoman-call"
    ) -> AsyncIterator[Phone]:
        agent = await create_agent(
            self.runtime, codecs, user=user, domain="dragoman.invalid", password="", reg_interval=0
        )
        # A quick answer can come before `dial` returns, and the call object would miss it.
        events: asyncio.Queue[StackEvent] = asyncio.Queue()
        agent.on(lambda event: events.put_nowait(event) if event.event in _SETTLED else None)
        try:
            call = await agent.dial(self.uri)
            outcome = await asyncio.wait_for(events.get(), _ANSWER_TIMEOUT_S)
        except TimeoutError:
            raise DragomanError(
                f"no answer from {self.uri}: is `dragoman serve` running?"
            ) from None
        except (BaresipError, ValueError) as error:
            raise DragomanError(f"the call to {self.uri} failed: {error}") from error
        if outcome.event is Event.CALL_CLOSED:
            raise DragomanError(f"the call to {self.uri} failed: {outcome.text}")
        connection = Connection(call)
        try:
            yield Phone(connection)
        finally:
            await connection.hang_up()


@asynccontextmanager
async def dialler(uri: str) -> AsyncIterator[Dialler]:
    parts = re.fullmatch(
        r"(sips?:)?([^@\s]+@)?(\[[\da-f:]+\]|[\w.-]+)((?::\d+)?(?:;\S+)?)", uri, re.I
    )
    if not parts:
        raise DragomanError(f"{uri!r} is not a SIP address such as sip:dragoman@127.0.0.1:5060")
    scheme, user, host, rest = parts.groups()
    host = "127.0.0.1" if host.lower() == "localhost" else host
    # The library's search for an interface skips loopback.
    loopback = "::1" if host == "[::1]" else "127.0.0.1" if re.match(r"127\.\d", host) else None
    async with running_stack([], net_interface=loopback, max_concurrent_calls=None) as runtime:
        yield Dialler(runtime, f"{(scheme or 'sip:').lower()}{user or 'dragoman@'}{host}{rest}")
