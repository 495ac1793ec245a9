"""What both recognisers know of their subject: a language model and the names."""

from dataclasses import dataclass
from pathlib import Path

from dragoman.config import Settings
from dragoman.corpus_files import corpus_files
from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.models.cache import ModelCache
from dragoman.names.lists import OWN_LIST
from dragoman.names.places import Gazetteer

# Each stands for any name of its kind. A user's model need not have them.
PLACE, MEDICINE, PERSON = "<place>", "<medicine>", "<person>"

_ARPA = "lm.arpa"
# Raise it when the default model is made differently, and users' caches are rebuilt.
_RECIPE = 1


@dataclass(frozen=True)
class Domain:
    lm: LanguageModel
    arpa: Path
    version: str
    gazetteer: Gazetteer


def load_domain(settings: Settings) -> Domain:
    if named := settings.asr.lm:
        arpa = named / _ARPA if named.is_dir() else named
        if not arpa.is_file():
            raise DragomanError(f"asr.lm names no language model: there is no file {arpa}")
        version = f"{named.name}@{ModelCache.version(str(arpa), arpa)}"
    else:
        folder = ModelCache(settings.cache).derive("lm", [_RECIPE, *corpus_files()], _build_default)
        arpa, version = folder / _ARPA, f"default@{folder.name[-8:]}"
    return Domain(LanguageModel.load(arpa), arpa, version, Gazetteer.load(settings.data / OWN_LIST))


def _build_default(folder: Path) -> None:
    from dragoman.asr.domain_default import write_default_model

    write_default_model(folder / _ARPA)
