"""The corpus as Kaldi data folders, Lhotse manifests or a table, in constant memory."""

import csv
import gzip
import io
import json
import logging
import shutil
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import soundfile

from dragoman.errors import DragomanError
from dragoman.store.corpus import Utterance
from dragoman.store.headed_table import as_cell
from dragoman.text.normalize import Options, normalize

log = logging.getLogger(__name__)

TABLE = "corpus.tsv"

_AUDIO = "audio"
_AS_TRANSCRIBED = Options(transcription=True)
_COLUMNS = ("id", "call", "split", "language", "seconds", "reviewed", "file", "text", "translation")
_BLOCK_BYTES = 1 << 16


@dataclass(frozen=True)
class _Clip:
    path: str
    samples: int
    rate_hz: int

    @property
    def seconds(self) -> float:
        return self.samples / self.rate_hz


class _Manifests(ExitStack):
    """Each file is made when its first line comes."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[str, IO[str]] = {}
        self._speakers: dict[str, str] = {}

    def kaldi(self, said: Utterance, clip: _Clip) -> None:
        values = {
            "wav.scp": clip.path,
            "text": normalize(said.text, said.language, _AS_TRANSCRIBED),
            "utt2spk": said.speaker,
            "utt2lang": said.language,
            "utt2dur": clip.seconds,
            "reco2dur": clip.seconds,
        }
        for name, value in values.items():
            self._file(f"{said.split}/{name}").write(f"{said.id} {value}\n")
        speakers, last = self._file(f"{said.split}/spk2utt"), self._speakers.get(said.split)
        if last is None:
            self.callback(speakers.write, "\n")
        if last != said.speaker:
            speakers.write(f"\n{said.speaker}" if last else said.speaker)
        speakers.write(f" {said.id}")
        self._speakers[said.split] = said.speaker

    def lhotse(self, said: Utterance, clip: _Clip) -> None:
        recording = {
            "sources": [{"type": "file", "channels": [0], "source": clip.path}],
            "sampling_rate": clip.rate_hz,
            "num_samples": clip.samples,
            "channel_ids": [0],
        }
        supervision = {
            "recording_id": said.id,
            "start": 0,
            "channel": 0,
            "text": said.text,
            "language": said.language,
            "speaker": said.speaker,
            "custom": {"translation": said.translation, "reviewed": said.is_reviewed},
        }
        for name, fields in (("recordings", recording), ("supervisions", supervision)):
            line = json.dumps({"id": said.id, "duration": clip.seconds, **fields})
            self._file(f"{name}_{said.split}.jsonl.gz").write(f"{line}\n")

    def tsv(self, said: Utterance, clip: _Clip) -> None:
        is_new = not self._files
        table = csv.writer(self._file(TABLE), csv.excel_tab, lineterminator="\n")
        if is_new:
            table.writerow(_COLUMNS)
        about = (said.id, said.call_id, said.split, said.language, f"{clip.seconds:.2f}")
        texts = map(as_cell, (clip.path, said.text, said.translation))
        table.writerow([*about, "yes" if said.is_reviewed else "no", *texts])

    def _file(self, name: str) -> IO[str]:
        if name not in self._files:
            path = self._folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            opened: Callable[..., IO[str]] = gzip.open if name.endswith(".gz") else open
            self._files[name] = self.enter_context(opened(path, "wt", encoding="utf-8", newline=""))
        return self._files[name]


def export(corpus: Iterable[Utterance], form: str, out: Path) -> int:
    """Into a folder; or a table goes to `NAME.tsv`, with `NAME-audio/` beside it."""
    is_file = form == "tsv" and out.suffix == ".tsv"
    folder, audio = (out.parent, f"{out.stem}-{_AUDIO}") if is_file else (out, _AUDIO)
    # An older export may hold calls that have been erased since.
    for path in (out, folder / audio):
        if path.is_file() or any(path.glob("*")):
            raise DragomanError(f"{path} is there already; remove it, or choose another name")
    root, count = "" if form == "tsv" else f"{folder.resolve()}/", 0
    (folder / audio).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for name, wav in _recordings(corpus, form, Path(scratch), root, audio):
            (folder / name).write_bytes(wav)
            count += 1
        for made in Path(scratch).iterdir():
            shutil.move(made, out if is_file else folder)
    return count


def export_as_tar(corpus: Iterable[Utterance], form: str) -> Iterator[bytes]:
    """Its paths count from the unpacked folder. `TarFile` would remember every member."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, wav in _recordings(corpus, form, Path(scratch), "", _AUDIO):
            yield b"".join(_member(name, len(wav), io.BytesIO(wav)))
        for path in filter(Path.is_file, Path(scratch).rglob("*")):
            with path.open("rb") as file:
                yield from _member(str(path.relative_to(scratch)), path.stat().st_size, file)
    yield bytes(tarfile.RECORDSIZE)


def _recordings(
    corpus: Iterable[Utterance], form: str, folder: Path, root: str, audio: str
) -> Iterator[tuple[str, bytes]]:
    """Each as a WAV file, which is all that Kaldi reads. Meanwhile the manifests fill `folder`."""
    with _Manifests(folder) as manifests:
        describe = {"kaldi": manifests.kaldi, "lhotse": manifests.lhotse, "tsv": manifests.tsv}
        for said in corpus:
            if not said.audio:
                continue
            try:
                samples, rate_hz = soundfile.read(said.audio, dtype="int16")
            except soundfile.LibsndfileError:
                log.warning("Leaving out %s, which is missing or damaged", said.audio)
                continue
            name, wav = f"{audio}/{said.id}.wav", io.BytesIO()
            soundfile.write(wav, samples, rate_hz, "PCM_16", format="WAV")
            describe[form](said, _Clip(root + name, len(samples), rate_hz))
            yield name, wav.getvalue()


def _member(name: str, size: int, content: IO[bytes]) -> Iterator[bytes]:
    header = tarfile.TarInfo(f"corpus/{name}")
    header.size, header.mode, header.mtime = size, 0o600, int(time.time())
    yield header.tobuf()
    yield from iter(lambda: content.read(_BLOCK_BYTES), b"")
    yield bytes(-size % tarfile.BLOCKSIZE)
