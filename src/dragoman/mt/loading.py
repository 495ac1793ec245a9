"""Choosing and loading the model for each direction."""

import logging
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from dragoman.config import Settings
from dragoman.languages import LANGUAGES, Language, other_language
from dragoman.models.cache import ModelCache, ModelChoice, ModelUnavailable
from dragoman.mt.ctranslate import OPUS_VOCABULARIES, OpusModel, TravelModel, convert_opus
from dragoman.mt.engine import Engine
from dragoman.mt.translator import Translator

log = logging.getLogger(__name__)

BUILT_IN = Path(__file__).with_name("builtin")
_JOBS = {"en": "translation to Czech", "cs": "translation to English"}


def load_translator(settings: Settings, sources: Sequence[Language] = LANGUAGES) -> Translator:
    travel_model = cache(TravelModel)
    return Translator({source: _choose(settings, source, travel_model) for source in sources})


def _choose(
    settings: Settings, source: Language, travel_model: Callable[[Path], TravelModel]
) -> tuple[Engine, ModelChoice]:
    models = ModelCache(settings.cache)

    def load(name: str, note: str = "", optional: bool = False) -> tuple[Engine, ModelChoice]:
        folder = BUILT_IN if name == "builtin" else models.fetch(name, optional=optional)
        engine: Engine
        try:
            if (folder / "pieces.model").is_file():
                engine = travel_model(folder)
            elif settings.mt.backend == "transformers":
                engine = _seq2seq_model(folder, source)
            else:
                engine = OpusModel(_converted(folder, models), other_language(source))
        except (RuntimeError, ValueError, OSError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelUnavailable(
                f"the translation model {name} can't be loaded: {cause}"
            ) from error
        return engine, ModelChoice(_JOBS[source], f"{name}@{_version(folder)}", note)

    if named := settings.mt.en_cs if source == "en" else settings.mt.cs_en:
        return load(named)
    try:
        return load(f"Helsinki-NLP/opus-mt-{source}-{other_language(source)}", optional=True)
    except ModelUnavailable as error:
        return load("builtin", note=str(error))


def _seq2seq_model(folder: Path, source: Language) -> Engine:
    try:
        from dragoman.mt.seq2seq import Seq2SeqModel
    except ImportError as error:
        raise ModelUnavailable(
            f"the transformers back end needs {error.name}: run `make install`"
        ) from error
    return Seq2SeqModel(folder, source)


def _converted(folder: Path, models: ModelCache) -> Path:
    if missing := [name for name in OPUS_VOCABULARIES if not (folder / name).is_file()]:
        raise ModelUnavailable(
            f"{folder} holds neither a model of `dragoman mt train` nor OPUS-MT ({missing[0]} is "
            'missing); other kinds need the setting mt.backend = "transformers"'
        )
    if (folder / "model.bin").is_file():
        return folder

    def convert(to: Path) -> None:
        log.info("Converting the translation model, which is done once")
        convert_opus(folder, to)

    return models.derive("opus-mt", [folder], convert)


def _version(folder: Path) -> str:
    """A checksum of the weights' last megabytes: all of a large model would slow every start."""
    checksum = 0
    for path in sorted([*folder.glob("*.bin"), *folder.glob("*.safetensors")]):
        with path.open("rb") as weights:
            weights.seek(max(0, path.stat().st_size - 2**23))
            checksum = zlib.crc32(weights.read(), checksum)
    return f"{checksum:08x}"
