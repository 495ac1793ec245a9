"""Choosing and loading the model for each direction."""

import logging
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from dragoman.config import Settings
from dragoman.languages import LANGUAGES, Language, other_language
from dragoman.models.cache import ModelCache, ModelChoice, ModelUnavailable
from dragoman.models.learned import read_learned
from dragoman.mt.ctranslate import OPUS_VOCABULARIES, OpusModel, TravelModel, convert_opus
from dragoman.mt.engine import Engine
from dragoman.mt.gate import Gate
from dragoman.mt.general import GeneralTranslator
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.memory import PhraseMemory
from dragoman.mt.pairs import Pair
from dragoman.mt.reading import Reader
from dragoman.mt.translator import Direction, Translator
from dragoman.mt.travel import TravelTranslator
from dragoman.names.lists import OWN_LIST
from dragoman.names.places import Gazetteer

log = logging.getLogger(__name__)

BUILT_IN = Path(__file__).with_name("builtin")
_JOBS = {"en": "translation to Czech", "cs": "translation to English"}


def load_translator(settings: Settings, sources: Sequence[Language] = LANGUAGES) -> Translator:
    loader = _Loader(settings)
    directions = {source: loader.choose(source) for source in sources}
    memory = PhraseMemory.of_corpus(ModelCache(settings.cache))
    memory.use(Pair(*pair) for pair in read_learned(settings.shared).phrases)
    return Translator(directions, memory)


class _Loader:
    """The two directions share what they can."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.mt
        self._models = ModelCache(settings.cache)
        self._gazetteer = Gazetteer.load(settings.shared / OWN_LIST)
        self._lexicon = cache(Lexicon.load)
        self._travel_model = cache(TravelModel)

    def choose(self, source: Language) -> Direction:
        if named := self._settings.en_cs if source == "en" else self._settings.cs_en:
            return self._load(named, source)
        try:
            preferred = f"Helsinki-NLP/opus-mt-{source}-{other_language(source)}"
            return self._load(preferred, source, optional=True)
        except ModelUnavailable as error:
            return self._load("builtin", source, note=str(error))

    def _load(
        self, name: str, source: Language, note: str = "", optional: bool = False
    ) -> Direction:
        folder = BUILT_IN if name == "builtin" else self._models.fetch(name, optional=optional)
        translator: TravelTranslator | GeneralTranslator
        try:
            if (folder / "pieces.model").is_file():
                model = self._travel_model(folder)
                translator = TravelTranslator(model, self._lexicon(folder), Gate.load(folder))
            else:
                translator = GeneralTranslator(
                    self._engine(folder, source), self._lexicon(BUILT_IN)
                )
        except Exception as error:  # Each library has errors of its own for a damaged file.
            cause = str(error).strip().partition("\n")[0]
            raise ModelUnavailable(
                f"the translation model {name} can't be loaded: {cause}"
            ) from error
        choice = ModelChoice(_JOBS[source], f"{name}@{_version(folder)}", note)
        return Direction(translator, Reader(self._gazetteer, translator.lexicon), choice)

    def _engine(self, folder: Path, source: Language) -> Engine:
        if self._settings.backend == "transformers":
            from dragoman.mt.seq2seq import Seq2SeqModel

            return Seq2SeqModel(folder, source)
        return OpusModel(_converted(folder, self._models), other_language(source))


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
