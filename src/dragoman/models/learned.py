"""What operators have taught the line. It is a file, so that no engine needs the database."""

import os
from pathlib import Path

from pydantic import BaseModel, ValidationError

from dragoman.errors import DragomanError
from dragoman.languages import Language

LEARNED_FILE = "learned.json"


class Learned(BaseModel, frozen=True):
    # Folders of promoted language models, relative to the shared folder.
    lms: dict[Language, str] = {}
    # English and Czech, the oldest first.
    phrases: list[tuple[str, str]] = []


def read_learned(shared: Path) -> Learned:
    try:
        return Learned.model_validate_json((shared / LEARNED_FILE).read_bytes())
    except FileNotFoundError:
        return Learned()
    except ValidationError:
        raise DragomanError(f"{shared / LEARNED_FILE} is damaged; move it away") from None


def write_learned(shared: Path, learned: Learned) -> None:
    partial = shared / f"{LEARNED_FILE}.{os.urandom(4).hex()}"
    with partial.open("w", encoding="utf-8") as file:
        file.write(learned.model_dump_json())
        file.flush()
        os.fsync(file.fileno())
    partial.replace(shared / LEARNED_FILE)
