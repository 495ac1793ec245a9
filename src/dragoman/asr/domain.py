"""What both recognisers know of their subject: a language model and the names."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dragoman.asr.terms import Term, read_terms
from dragoman.config import Settings
from dragoman.corpus_files import corpus_files
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.models.cache import ModelCache
from dragoman.models.learned import read_learned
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
    language: Language = "en"
    terms: tuple[Term, ...] = ()
    # Of a retrained model, where what is made from it is kept for all nodes.
    folder: Path | None = None


def load_domain(settings: Settings, language: Language = "en") -> Domain:
    if promoted := read_learned(settings.shared).lms.get(language):
        return retrained_domain(settings, language, settings.shared / promoted)
    return configured_domain(settings, language)


def retrained_domain(settings: Settings, language: Language, folder: Path) -> Domain:
    if not (arpa := folder / _ARPA).is_file():
        raise DragomanError(f"the promoted language model is missing: there is no file {arpa}")
    lm, gazetteer = LanguageModel.load(arpa), Gazetteer.load(settings.shared / OWN_LIST)
    return Domain(lm, arpa, folder.name, gazetteer, language, read_terms(folder), folder)


def configured_domain(settings: Settings, language: Language) -> Domain:
    setting = "lm" if language == "en" else "czech_lm"
    if named := getattr(settings.asr, setting):
        arpa = named / _ARPA if named.is_dir() else named
        if not arpa.is_file():
            raise DragomanError(f"asr.{setting} names no language model: there is no file {arpa}")
        version = f"{named.name}@{ModelCache.version(str(arpa), arpa)}"
    else:
        folder = ModelCache(settings.cache).derive(
            f"lm-{language}", [_RECIPE, *corpus_files()], partial(_build_default, language)
        )
        arpa, version = folder / _ARPA, f"default@{folder.name[-8:]}"
    gazetteer = Gazetteer.load(settings.shared / OWN_LIST)
    return Domain(LanguageModel.load(arpa), arpa, version, gazetteer, language)


def _build_default(language: Language, folder: Path) -> None:
    from dragoman.asr.domain_default import write_default_model

    write_default_model(language, folder / _ARPA)
