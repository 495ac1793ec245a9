"""Festival's Czech voice `machac`, in a process that stays up between sentences.

It is driven over pipes, since Festival's own server runs Scheme for whoever connects.
"""

import io
import re
import select
import shutil
import subprocess
import tempfile
import unicodedata
import weakref
from pathlib import Path

import soundfile

from dragoman.audio.samples import Audio
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelUnavailable

_PACKAGES = "festival festival-czech festvox-czech-machac"
_TIMEOUT_S = 20
_CZECH_LETTERS = "áčďéěíňóřšťúůýžÁČĎÉĚÍŇÓŘŠŤÚŮÝŽ"
_SOUND_ALIKE = str.maketrans({"ß": "ss", "ł": "l", "Ł": "L", "ø": "e", "Ø": "E", "æ": "e"})


class FestivalVoice:
    def __init__(self) -> None:
        self._process = self._start()

    def synthesise(self, sentence: str) -> Audio:
        if self._process.poll() is not None:
            self._process = self._start()
        with tempfile.TemporaryDirectory(prefix="dragoman-") as folder:
            wave = Path(folder, "sentence.wav")
            command = f'(utt.save.wave (SynthText "{_plain(sentence)}") "{wave}" \'riff)'
            if not _run(self._process, command):
                _stop(self._process)
                raise DragomanError("Festival failed to say a sentence")
            return Audio(*soundfile.read(io.BytesIO(wave.read_bytes()), dtype="float32"))

    def _start(self) -> subprocess.Popen[bytes]:
        if shutil.which("festival"):
            process = subprocess.Popen(
                ["festival", "--pipe"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                # Or Ctrl-C at the terminal would end it while the last calls still need it.
                start_new_session=True,
            )
            weakref.finalize(self, _stop, process)
            if _run(process, "(voice_czech_machac)"):
                return process
        raise ModelUnavailable(
            f"Festival's Czech voice is not installed (Debian: sudo apt-get install {_PACKAGES})"
        )


def _run(process: subprocess.Popen[bytes], expression: str) -> bool:
    assert process.stdin and process.stdout
    guarded = f'(unwind-protect (begin {expression} (format t "+")) (format t "-")) (fflush nil)\n'
    try:
        process.stdin.write(guarded.encode("iso-8859-2"))
    except BrokenPipeError:
        return False
    ready, _, _ = select.select([process.stdout], [], [], _TIMEOUT_S)
    return bool(ready) and process.stdout.read(4096).endswith(b"+")


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()


def _plain(sentence: str) -> str:
    """Only letters that the voice knows and plain punctuation, so nothing can leave the quotes."""
    letters = (
        letter if letter in _CZECH_LETTERS else unicodedata.normalize("NFKD", letter)
        for letter in unicodedata.normalize("NFC", sentence).translate(_SOUND_ALIKE)
    )
    unaccented = re.sub("[\u0300-\u036f'’]", "", "".join(letters))
    return re.sub(f"[^A-Za-z{_CZECH_LETTERS}.,;:?!]+", " ", unaccented)
