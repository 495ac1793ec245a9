"""Calls from the console's page, which the console's process passes on over a private socket.

Binary messages are 16 kHz 16-bit samples, both ways. Text messages are JSON.
"""

import asyncio
import json
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, StringConstraints, ValidationError
from websockets.asyncio.server import ServerConnection, unix_serve
from websockets.exceptions import ConnectionClosed

from dragoman.audio.samples import (
    FRAME_MS,
    FRAME_SAMPLES,
    Audio,
    Chunker,
    Samples,
    from_pcm16,
    to_pcm16,
)
from dragoman.dialogue.call import Call
from dragoman.dialogue.dialogue import Answered
from dragoman.languages import LANGUAGES, Language
from dragoman.service.line import Line
from dragoman.store.review import one_line

# The call's clock follows the microphone's within this much; beyond it, silence is filled in.
_SLACK_S = 0.2
_MOST_FRAMES, _MOST_OUTGOING, _MOST_TYPED = 250, 200, 5
_SILENCE = np.zeros(FRAME_SAMPLES, np.float32)


class _Hello(BaseModel):
    user: str
    has_microphone: bool


class _Input(BaseModel):
    text: Annotated[str, StringConstraints(max_length=500)] = ""
    language: Language = "en"
    key: Annotated[str, StringConstraints(pattern=r"^[0-9*#]?$")] = ""


class BrowserCall:
    """A `FarEnd`, and its own loudspeaker."""

    def __init__(self, hello: _Hello) -> None:
        self.peer = f"sip:{hello.user}@console.invalid"
        self.end_reason = "hung_up"
        self.outgoing: asyncio.Queue[bytes | str] = asyncio.Queue(_MOST_OUTGOING)
        self._has_microphone = hello.has_microphone
        self._is_open = True
        self._frames: deque[Samples] = deque(maxlen=_MOST_FRAMES)
        self._typed: deque[_Input] = deque(maxlen=_MOST_TYPED)
        self._call: Call | None = None
        self._press: Callable[[str], None] = lambda _: None

    @property
    def media(self) -> "BrowserCall":
        return self

    def play(self, audio: Audio) -> None:
        self._send(to_pcm16(audio.resampled().samples))

    def stop(self) -> None:
        self._send(json.dumps({"stop": True}))

    def on_key(self, callback: Callable[[str], None]) -> None:
        self._press = callback

    def begin(self, call_id: str, call: Call) -> None:
        """The page shows the notice of recording. A bystander to a microphone must hear it."""
        self._call, dialogue = call, call.dialogue
        for language in ("en",) if self._has_microphone else LANGUAGES:
            dialogue.mouth.said_at_s[dialogue.consent.notice(language), language] = 0
        self._send(json.dumps({"call": call_id}))
        if self._has_microphone:
            call.greet()

    def caption(self, answered: Answered) -> None:
        turn = answered.turn
        caption = {
            "number": answered.number,
            "language": turn.language,
            "heard": turn.heard,
            "translation": turn.translation,
            "own_words": answered.own_words,
            "delay_s": answered.delay_s,
        }
        self._send(json.dumps({"turn": caption}))

    async def frames(self) -> AsyncIterator[Samples]:
        due = time.monotonic()
        while self._is_open:
            behind_s = time.monotonic() - due
            if behind_s < (-_SLACK_S if self._frames else _SLACK_S):
                await asyncio.sleep(0.01)
                continue
            self._take_typed()
            due += FRAME_MS / 1000
            yield self._frames.popleft() if self._frames else _SILENCE
            await asyncio.sleep(0)

    async def receive(self, connection: ServerConnection) -> None:
        chunker = Chunker(FRAME_SAMPLES)
        with suppress(ConnectionClosed, ValidationError):
            async for message in connection:
                if isinstance(message, bytes):
                    self._frames += chunker.feed(from_pcm16(message))
                else:
                    self._typed.append(_Input.model_validate_json(message))
                await asyncio.sleep(0)
        self._is_open = False

    async def transmit(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                await connection.send(await self.outgoing.get())

    def _take_typed(self) -> None:
        if self._call and self._typed:
            typed = self._typed[0]
            if typed.key:
                self._press(typed.key)
            elif (text := one_line(typed.text)) and not self._call.dialogue.read(
                text, typed.language
            ):
                return
            self._typed.popleft()

    def _send(self, message: bytes | str) -> None:
        try:
            self.outgoing.put_nowait(message)
        except asyncio.QueueFull:
            self._is_open, self.end_reason = False, "failed"


@asynccontextmanager
async def taking_browser_calls(line: Line, path: Path) -> AsyncIterator[None]:
    calls: set[BrowserCall] = set()

    async def answer(connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            call = BrowserCall(_Hello.model_validate_json(await connection.recv()))
            if len(calls) >= line.settings.web.max_calls:
                await connection.send(json.dumps({"fault": "The line is busy. Try again soon."}))
                return
            calls.add(call)
            ways = [asyncio.create_task(way(connection)) for way in (call.receive, call.transmit)]
            try:
                await line.converse(call, call.begin, call.caption)
            finally:
                calls.remove(call)
                for way in ways:
                    way.cancel()

    # At the debug level the library would log what is typed.
    quiet = logging.getLogger("websockets.line")
    quiet.setLevel(logging.ERROR)
    async with unix_serve(answer, str(path), compression=None, close_timeout=1, logger=quiet):
        try:
            yield
        finally:
            for call in calls:
                call.end_reason = "shutdown"
