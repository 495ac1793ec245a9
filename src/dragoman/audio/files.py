"""Audio files in any format that FFmpeg reads, and WAV files out."""

import itertools
import wave
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

import av
import numpy as np
from av.container import InputContainer

from dragoman.audio.samples import SPEECH_RATE_HZ, Audio, Samples, joined, to_pcm16
from dragoman.errors import DragomanError

# FFmpeg also reads playlists, which name other files and URLs. These formats hold only audio.
_FORMATS = "wav,w64,flac,mp3,ogg,mov,aac,amr,aiff,caf,au,matroska,asf"


def stream_audio(path: Path) -> Iterator[Samples]:
    """The file as mono at the speech rate, a little at a time."""
    try:
        with (
            path.open("rb") as file,
            av.open(
                file, "r", options={"format_whitelist": _FORMATS}, metadata_errors="ignore"
            ) as media,
        ):
            if not media.streams.audio:
                raise DragomanError(f"{path} holds no audio")
            # Recordings that were joined end to end may change their rate or channels.
            for _, frames in itertools.groupby(_frames(media), _format):
                resampler = av.AudioResampler("fltp", rate=SPEECH_RATE_HZ)
                for frame in itertools.chain(frames, [None]):
                    yield from _mono(resampler.resample(frame))
    except av.FFmpegError as error:
        raise DragomanError(
            f"{path} is empty, damaged or not audio (WAV, FLAC, MP3, OGG or M4A)"
        ) from error
    except OSError as error:
        raise DragomanError(f"can't read {path}: {error.strerror}") from error


def _frames(media: InputContainer) -> Iterator[av.AudioFrame]:
    """An MP3 may have padding or tags among its frames; other formats may not."""
    ignored = (av.InvalidDataError,) if media.format.name == "mp3" else ()
    for packet in media.demux(media.streams.audio[0]):
        with suppress(*ignored):
            yield from packet.decode()


def _format(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _mono(frames: list[av.AudioFrame]) -> Iterator[Samples]:
    return (np.nan_to_num(frame.to_ndarray().mean(0, np.float32)) for frame in frames)


def check_audio(paths: Iterable[Path]) -> None:
    """Finds an unreadable file before any work is spent on those before it."""
    for path in paths:
        # What is read from a pipe is gone.
        if not path.is_fifo():
            next(stream_audio(path), None)


def read_audio(path: Path) -> Audio:
    return joined(map(Audio, stream_audio(path)))


class WavWriter:
    """Opens the file at once, so that a bad path shows before the work is done."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("wb")
        except OSError as error:
            raise DragomanError(f"can't write {path}: {error.strerror}") from error
        self._wav = wave.Wave_write(self._file)
        self._wav.setparams((1, 2, SPEECH_RATE_HZ, 0, "NONE", ""))

    def write(self, audio: Audio) -> None:
        self._wav.writeframes(to_pcm16(audio.resampled().samples))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._file:
            self._wav.close()
