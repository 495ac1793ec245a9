"""What `dragoman doctor` tries. Each check says what it found, or raises with the cause."""

import shutil
import tempfile
import urllib.error
import urllib.request
from collections.abc import Callable
from functools import cache

from dragoman.asr.listener import Listener
from dragoman.config import Settings
from dragoman.dialogue.prompts import load_prompts
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.models.cache import ModelCache
from dragoman.mt.loading import load_translator
from dragoman.network import listen_tcp
from dragoman.store.database import has_database, open_database
from dragoman.telephony.server import check_port
from dragoman.tts.loading import load_synthesiser

Check = Callable[[], object]

_LEAST_FREE_BYTES = 100 << 20


def model_checks(settings: Settings) -> list[Check]:
    models = ModelCache(settings.cache)
    models.forget_failures()

    voice = cache(lambda language: load_synthesiser(settings, language))
    listener = cache(lambda: Listener(settings))

    def speech(language: Language) -> object:
        load_prompts(settings.calls, {language: voice(language)}, models)
        _expect(voice(language).speak("Taxi.").duration_s > 0.3, voice(language).model, "is mute")
        return voice(language).model

    def recognition(language: Language, sentence: str, telling: str) -> object:
        heard = listener().listen(voice(language).speak(sentence)).text
        model = listener().model_for(language)
        _expect(telling in heard.lower(), model, f"misheard a test sentence as {heard!r}")
        return model

    def translation(source: Language, sentence: str) -> object:
        translator = load_translator(settings, [source])
        _expect(
            bool(translator.translate([sentence], source)[0].text),
            translator.models[source],
            "gives no text",
        )
        return translator.models[source]

    return [
        lambda: speech("en"),
        lambda: speech("cs"),
        lambda: recognition("en", "This call is recorded.", "record"),
        lambda: recognition("cs", "Dobrý den, jak se dnes máte?", "den"),
        lambda: translation("en", "Is the blue train late again?"),
        lambda: translation("cs", "Má ten modrý vlak zase zpoždění?"),
    ]


def machine_checks(settings: Settings) -> list[Check]:
    def data_folder() -> str:
        data = settings.data.absolute()
        existing = next(folder for folder in [data, *data.parents] if folder.exists())
        try:
            tempfile.TemporaryFile(dir=existing).close()
        except OSError as error:
            raise DragomanError(f"can't write to {existing}: {error.strerror}") from error
        free = shutil.disk_usage(existing).free
        _expect(free > _LEAST_FREE_BYTES, data, "is on a full disk")
        if has_database(settings):
            open_database(settings).dispose()
        return f"data folder: {data} ({free / 1e9:.1f} GB free)"

    def ports() -> str:
        sip, web = settings.sip.listen, settings.web.listen
        try:
            console = listen_tcp(web, "the console")
        except DragomanError:
            if not _is_dragoman(f"http://{web}/healthz"):
                raise
            return f"the service is running, with its console at http://{web}/"
        with console:
            check_port(sip)
        return f"ports: {sip} for SIP and {web} for the console are free"

    return [data_folder, ports]


def _expect(holds: bool, subject: object, otherwise: str) -> None:
    if not holds:
        raise DragomanError(f"{subject} {otherwise}")


def _is_dragoman(health_url: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(health_url, timeout=2) as answer:
            return b"taking_calls" in answer.read(200)
    except urllib.error.HTTPError as refusal:
        return b"taking_calls" in refusal.read(200)
    except OSError:
        return False
