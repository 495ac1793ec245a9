"""One port for the pages, which Flask serves in threads, and for the browser's calls."""

import asyncio
import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from urllib.parse import parse_qs

import soxr
import uvicorn
from a2wsgi import WSGIMiddleware
from flask import Flask
from websockets.asyncio.client import ClientConnection, unix_connect
from websockets.exceptions import WebSocketException

from dragoman.app.access import caller_on_socket
from dragoman.app.console import create_app
from dragoman.app.housekeeping import keep_house
from dragoman.app.status import LineStatus
from dragoman.audio.samples import SPEECH_RATE_HZ, from_pcm16, to_pcm16
from dragoman.config import Settings

SOCKET_PATH = "/try/socket"

_LARGEST_MESSAGE = 1 << 15
_RATES_HZ = range(8000, 192_001)


def make_server(settings: Settings, status: LineStatus, line_socket: Path) -> uvicorn.Server:
    app = create_app(settings, status)
    threading.Thread(target=keep_house, args=(app,), daemon=True).start()
    pages = WSGIMiddleware(cast(Any, app), workers=16)
    # Pages that wait for a locked database must not keep the health check waiting.
    health = WSGIMiddleware(cast(Any, app), workers=1)

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "websocket":
            await _call(app, line_socket, scope, receive, send)
        else:
            await (health if scope["path"] == "/healthz" else pages)(scope, receive, send)

    # Addresses hold sign-in links and the words that were searched for, so none is logged.
    config = uvicorn.Config(
        serve,
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=_LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
    )
    return uvicorn.Server(config)


async def _call(app: Flask, line_socket: Path, scope: Any, receive: Any, send: Any) -> None:
    await receive()
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    query = parse_qs(scope["query_string"].decode("latin-1"))
    rate = query.get("rate", [""])[0][:6]
    is_valid = scope["path"] == SOCKET_PATH and rate.isdecimal() and int(rate) in _RATES_HZ
    if not (is_valid and (user := await asyncio.to_thread(caller_on_socket, app, headers))):
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    # uvicorn raises an OSError too, for a browser that has gone.
    with suppress(OSError, WebSocketException):
        async with unix_connect(str(line_socket), max_size=None, compression=None) as line:
            await line.send(json.dumps({"user": user, "has_microphone": "microphone" in query}))
            inward = asyncio.create_task(_to_line(receive, line, int(rate)))
            try:
                async for message in line:
                    kind = "text" if isinstance(message, str) else "bytes"
                    await send({"type": "websocket.send", kind: message})
            finally:
                inward.cancel()
    with suppress(OSError, RuntimeError):
        await send({"type": "websocket.close"})


async def _to_line(receive: Any, line: ClientConnection, rate_hz: int) -> None:
    resampler = soxr.ResampleStream(rate_hz, SPEECH_RATE_HZ, 1, quality="LQ")
    with suppress(WebSocketException, ValueError):
        while (message := await receive())["type"] == "websocket.receive":
            if (pcm := message.get("bytes")) is None:
                await line.send(message["text"])
            elif len(samples := resampler.resample_chunk(from_pcm16(pcm))):
                await line.send(to_pcm16(samples))
    await line.close()
