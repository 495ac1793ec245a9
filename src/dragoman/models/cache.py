"""Models in the user's cache: downloaded once, converted once, then used offline."""

import hashlib
import logging
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from dragoman.errors import DragomanError

log = logging.getLogger(__name__)

_WHOLE_REPOSITORY = ("*.json", "*.spm", "*.model", "*.txt", "*.safetensors", "pytorch_model*.bin")
_UNUSED_S = 90 * 24 * 3600

# Each of these was run with this release. Other models follow their main branch when first fetched.
_REVISIONS = {
    "facebook/wav2vec2-base-960h": "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}


class ModelUnavailable(DragomanError):
    pass


@dataclass(frozen=True)
class ModelChoice:
    """Which model serves a job; `note` says why, where it is not the preferred one."""

    job: str
    name: str
    note: str = ""

    def __str__(self) -> str:
        return f"{self.job}: {self.name}" + (f" ({self.note})" if self.note else "")


@dataclass(frozen=True)
class ModelCache:
    root: Path

    def fetch(self, source: str, files: Sequence[str] = (), *, optional: bool = False) -> Path:
        """The folder that holds `files` (or all model files) of a hub model or a user's folder.

        A failure to fetch an `optional` model is remembered until `forget_failures`, so that
        commands which go on with another model do not wait for the network each time.
        """
        if (folder := Path(source).expanduser()).is_dir():
            if missing := [name for name in files if not (folder / name).is_file()]:
                raise ModelUnavailable(f"the model folder {folder} lacks {', '.join(missing)}")
            return folder
        if source.startswith(("/", ".", "~")):
            raise ModelUnavailable(f"the model folder {source} does not exist")
        name = _entry_name(source, source, _REVISIONS.get(source), files)
        failure = self.root / "unavailable" / name
        if optional and failure.exists() and not (self.root / "downloads" / name).is_dir():
            raise ModelUnavailable(failure.read_text())
        try:
            return _made_once(
                self.root / "downloads" / name, lambda to: _download(source, files, to)
            )
        except ModelUnavailable as error:
            failure.parent.mkdir(exist_ok=True)
            failure.write_text(str(error))
            raise

    @staticmethod
    def version(source: str, folder: Path) -> str:
        """The pinned revision, or else a mark that changes with the files."""
        return (_REVISIONS.get(source) or _digest(_stamp(folder)))[:8]

    def forget_failures(self) -> None:
        shutil.rmtree(self.root / "unavailable", ignore_errors=True)

    def derive(self, label: str, inputs: Sequence[object], build: Callable[[Path], None]) -> Path:
        """The folder that `build` fills; built anew when an input or a path's files change."""
        stamps = [_stamp(item) if isinstance(item, Path) else item for item in inputs]
        folder = self.root / "derived" / _entry_name(label, *stamps)
        if not folder.is_dir():
            self._forget_unused()
        _made_once(folder, build)
        with suppress(OSError):  # A cache may be read-only.
            Path(f"{folder}.lock").touch()
        return folder

    def _forget_unused(self) -> None:
        """Each release and each retraining leaves converted models behind."""
        for lock in self.root.glob("derived/*.lock"):
            with suppress(OSError):
                if lock.stat().st_mtime < time.time() - _UNUSED_S:
                    # Renamed first, or a removal that was cut short would pass for a whole entry.
                    shutil.rmtree(lock.with_suffix("").rename(lock.with_suffix(".partial")))
                    lock.unlink()


def _stamp(path: Path) -> list[tuple[str, int, int]]:
    files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
    return [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def _entry_name(label: str, *identity: object) -> str:
    return f"{label.replace('/', '--')}-{_digest(identity)}"


def _digest(identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:12]


def _made_once(folder: Path, build: Callable[[Path], None]) -> Path:
    """A folder gets its name only when whole, so work that was interrupted is simply redone."""
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            build(partial)
            partial.rename(folder)
    return folder


def _download(repository: str, files: Sequence[str], folder: Path) -> None:
    import huggingface_hub

    log.info("Fetching %s", " ".join([repository, *files[-1:]]))
    try:
        huggingface_hub.snapshot_download(
            repository,
            revision=_REVISIONS.get(repository),
            allow_patterns=list(files or _WHOLE_REPOSITORY),
            local_dir=folder,
        )
    except Exception as error:  # The hub client raises its own, its HTTP client's and OS errors.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelUnavailable(f"{repository} can't be fetched from the hub: {cause}") from error
    if missing := [name for name in files or ["config.json"] if not (folder / name).is_file()]:
        raise ModelUnavailable(f"the hub did not serve {missing[0]} of {repository}")
