import pytest

from dragoman.config import MtSettings, Settings
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.loading import BUILT_IN, load_translator
from dragoman.mt.reading import Reader
from dragoman.names.places import Gazetteer


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon.load(BUILT_IN)


@pytest.fixture(scope="session")
def reader(lexicon):
    return Reader(Gazetteer.load(), lexicon)


@pytest.fixture(scope="session")
def built_in_settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translation")
    return Settings(cache=folder, data=folder, mt=MtSettings(en_cs="builtin", cs_en="builtin"))


@pytest.fixture(scope="session")
def translator(built_in_settings):
    return load_translator(built_in_settings)
