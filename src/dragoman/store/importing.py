"""Recordings with a table of transcripts, into the corpus."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from unicodedata import normalize

from dragoman.audio.files import read_audio, stream_audio
from dragoman.audio.samples import SPEECH_RATE_HZ, to_pcm16
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.store.browsing import find_call, turns_of
from dragoman.store.call_log import CallLog
from dragoman.store.headed_table import read_table
from dragoman.store.records import IMPORTED, CallRecord, TurnRecord
from dragoman.store.review import LONGEST_TEXT, Edit, save_edit

LONGEST_S = 60

_REQUIRED = {
    "file": ("file", "filename", "file name", "path", "audio", "recording"),
    "text": ("text", "transcript", "transcription", "sentence"),
}
_OPTIONAL = {name: (name,) for name in ("translation", "language", "call", "speaker", "reviewed")}
_LANGUAGES: dict[str, Language] = {
    "en": "en",
    "english": "en",
    "cs": "cs",
    "cz": "cs",
    "czech": "cs",
}


@dataclass(frozen=True)
class Entry:
    path: Path
    digest: str
    call_id: str
    language: Language
    edit: Edit


def read_entries(table: Path, language: Language, folder: Path | None = None) -> list[Entry]:
    """Every row and recording is checked, so a fault stops the import before it begins."""
    entries: dict[str, Entry] = {}
    for line, row in read_table(table, _REQUIRED, _OPTIONAL)[1]:
        try:
            entry = _entry(row, language, folder or table.parent)
            if entries.setdefault(entry.digest, entry).edit != entry.edit:
                raise DragomanError("an earlier row gives this recording another text")
        except DragomanError as error:
            raise DragomanError(f"{table}, line {line}: {error}") from None
    return list(entries.values())


def add_entries(log: CallLog, entries: Sequence[Entry], author: str) -> int:
    """Returns how many were new or changed."""
    return sum(_add(log, entry, author) for entry in entries)


def _entry(row: dict[str, str], usual: Language, folder: Path) -> Entry:
    if not (row["file"] and row["text"]):
        raise DragomanError("a row needs a file and its text")
    edit = Edit(row["text"], row.get("translation", ""))
    if max(len(edit.transcript), len(edit.translation)) > LONGEST_TEXT:
        raise DragomanError(f"a text may have at most {LONGEST_TEXT} characters")
    if not (language := _LANGUAGES.get(row.get("language", "").lower() or usual)):
        raise DragomanError(f"the language {row['language']!r} is neither en nor cs")
    if row.get("reviewed", "").lower() in ("no", "false", "0"):
        raise DragomanError("nobody has reviewed this text; check it, and write yes")
    path, sound, length = folder / row["file"].replace("\\", "/"), hashlib.sha256(), 0
    for samples in stream_audio(path):
        sound.update(to_pcm16(samples))
        if (length := length + len(samples)) > LONGEST_S * SPEECH_RATE_HZ:
            raise DragomanError(f"{path} is over {LONGEST_S} s long; give one turn a file")
    if not length:
        raise DragomanError(f"{path} holds no sound")
    digest = sound.hexdigest()[:32]
    # One speaker's recordings make one call, and so stay on one side of the split.
    group = normalize("NFKC", row.get("call") or row.get("speaker", "")).lower().rstrip(".")
    named = hashlib.sha256(group.encode()).hexdigest()[:32]
    return Entry(path, digest, digest if group in ("", "unknown") else named, language, edit)


def _add(log: CallLog, entry: Entry, author: str) -> bool:
    known = find_call(log, entry.call_id)
    if known and known.erased_at:
        return False
    others = turns_of(log, entry.call_id)
    turn = next((t for t in others if t.models.get("recording") == entry.digest), None)
    if not (turn and turn.audio_path):
        started_at, audio = known.started_at if known else datetime.now(UTC), read_audio(entry.path)
        start_s = turn.start_s if turn else others[-1].end_s if others else 0
        record = TurnRecord(
            number=turn.number if turn else len(others) + 1,
            start_s=start_s,
            end_s=start_s + audio.duration_s,
            language=entry.language,
            outcome=IMPORTED,
            delay_ms=0,
            stage_ms={},
            models={"recording": entry.digest},
        )
        log.save(
            CallRecord(id=entry.call_id, started_at=started_at, end_reason=IMPORTED), record, audio
        )
        turn = turns_of(log, entry.call_id)[record.number - 1]
    is_same = Edit(turn.transcript, turn.corrected_translation) == entry.edit
    # A table never undoes what an operator has done to the turn since.
    if is_same or not turn.audio_path or turn.author not in (None, author):
        return False
    save_edit(log, turn.id, turn.version, author, entry.edit)
    return True
