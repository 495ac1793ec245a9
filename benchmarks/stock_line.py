"""The line that stock parts give, to compare against. It does not even translate.

Silero with half a second of silence ends a turn, faster-whisper (int8, its defaults; base for
English, small for Czech) recognises it, and a Festival `text2wave` process reads out what it heard.
"""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

from faster_whisper import WhisperModel

from dragoman.audio.files import read_audio
from dragoman.audio.samples import FRAME_MS, Audio, joined, silence
from dragoman.config import Settings, load_settings
from dragoman.languages import Language
from dragoman.models.cache import ModelCache
from dragoman.telephony.server import SipServer, listening
from dragoman.telephony.stack import Connection
from dragoman.vad.detector import SileroDetector
from dragoman.vad.utterances import UtteranceDetector, as_one

_END_SILENCE_S = 0.5


class StockRecogniser:
    def __init__(self, settings: Settings, threads: int = 0, language: Language = "en") -> None:
        cache, self._language = ModelCache(settings.cache), language
        source = cache.fetch("openai/whisper-base" if language == "en" else "openai/whisper-small")

        def convert(folder: Path) -> None:
            from ctranslate2.converters import TransformersConverter

            converter = TransformersConverter(str(source), copy_files=["tokenizer.json"])
            converter.convert(str(folder), quantization="int8", force=True)

        folder = cache.derive("faster-whisper", [source], convert)
        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=threads)

    def transcribe(self, audio: Audio) -> str:
        # Told the language, as our line is; detecting it would cost a second pass of the encoder.
        segments, _ = self._model.transcribe(audio.samples, language=self._language)
        return "".join(segment.text for segment in segments).strip()


def read_out(text: str) -> Audio:
    with tempfile.NamedTemporaryFile(suffix=".wav") as wave:
        command = ["text2wave", "-eval", "(voice_czech_machac)", "-o", wave.name]
        subprocess.run(command, input=text.encode("iso-8859-2", "ignore"), check=True)
        return read_audio(Path(wave.name))


async def serve(settings: Settings, language: Language) -> None:
    recogniser = StockRecogniser(settings, settings.asr.threads or 0, language)
    recogniser.transcribe(joined([read_out("Ano."), silence(1)]))

    async def converse(connection: Connection) -> None:
        ear = UtteranceDetector(SileroDetector())
        turn, replies, now_s = [], set(), 0.0

        async def reply(audio: Audio) -> None:
            if text := await asyncio.to_thread(recogniser.transcribe, audio):
                connection.media.play(await asyncio.to_thread(read_out, text))

        async for frame in connection.frames():
            now_s += FRAME_MS / 1000
            turn += filter(None, [ear.feed(frame)])
            if turn and ear.start_s is None and now_s - turn[-1].end_s >= _END_SILENCE_S:
                replies.add(asyncio.create_task(reply(as_one(turn).audio)))
                turn = []

    async with listening(settings.sip, SipServer(converse)):
        print(f"Call sip:stock@{settings.sip.listen}", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    options = {"sip.listen": sys.argv[1], "sip.max_calls": 100}
    asyncio.run(serve(load_settings(options=options), sys.argv[2]))
