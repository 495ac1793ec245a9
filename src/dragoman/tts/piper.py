"""Piper's neural voices."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.audio.samples import Audio, joined
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache, ModelUnavailable

if TYPE_CHECKING:
    import piper

_REPOSITORY = "rhasspy/piper-voices"


def find_voice(name: str, cache: ModelCache, optional: bool) -> Path:
    """The model file of a voice on the hub, such as `cs_CZ-jirka-medium`, or of the user's own."""
    if name.endswith(".onnx"):
        file = Path(name).expanduser().absolute()
        source, relative = str(file.parent), file.name
    elif parts := re.fullmatch(r"([a-z]+)(_[A-Z]+)-(\w+)-(\w+)", name):
        language, region, speaker, quality = parts.groups()
        source, relative = (
            _REPOSITORY,
            f"{language}/{language}{region}/{speaker}/{quality}/{name}.onnx",
        )
    else:
        raise ModelUnavailable(f"{name!r} is neither a Piper voice's name nor an .onnx file")
    return cache.fetch(source, [f"{relative}.json", relative], optional=optional) / relative


class PiperVoice:
    def __init__(self, model: Path) -> None:
        self._model = model

    @cached_property
    def _voice(self) -> "piper.PiperVoice":
        """Loaded late: a voice that only says cached prompts need never take up memory."""
        import piper

        from dragoman.models.onnx_session import open_session

        try:
            config = piper.PiperConfig.from_dict(
                json.loads(Path(f"{self._model}.json").read_bytes())
            )
            return piper.PiperVoice(session=open_session(self._model), config=config)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise DragomanError(f"{self._model} is not a Piper voice: {error}") from error

    def synthesise(self, sentence: str) -> Audio:
        # Piper would take text in double square brackets for phonemes.
        chunks = self._voice.synthesize(re.sub(r"[\[\]]", " ", sentence))
        return joined(Audio(chunk.audio_float_array, chunk.sample_rate) for chunk in chunks)
