"""The worker's engines: loaded, warmed up, and renewed when operators teach the line something."""

import copy
import gc
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from dragoman.asr.listener import Listener, load_quick_model
from dragoman.config import Settings
from dragoman.dialogue.pipeline import Pipeline, load_voices
from dragoman.dialogue.prompts import load_prompts
from dragoman.dialogue.work import Interpret, Translate
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache
from dragoman.models.learned import LEARNED_FILE, read_learned
from dragoman.mt.loading import load_translator
from dragoman.mt.pairs import Pair
from dragoman.names.lists import OWN_LIST

log = logging.getLogger(__name__)

_WATCH_S = 0.5


class Engines:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stamps = self._read_stamps()
        self._lms = read_learned(settings.shared).lms
        voices = load_voices(settings)
        self.prompts = load_prompts(settings.calls, voices, ModelCache(settings.cache))
        # ONNX Runtime loads a model without holding up the interpreter, so both cores can help.
        with ThreadPoolExecutor(1) as aside:
            quick = aside.submit(load_quick_model, settings)
            hello = aside.submit(voices["en"].speak, "Hello.")
            self.pipeline = Pipeline(settings, voices)
            self.pipeline.listener.model_for("cs")
            self.pipeline.serve(Translate("Is the blue train to Brno late again?", "en"))
        quick.result()
        hello.result()
        # The first run of each engine is slow, and no caller should be the one to wait for it.
        self.pipeline.serve(Interpret(self.prompts["recorded", "en"].audio))
        self.pipeline.translator.translate(["Má ten vlak do Brna zase zpoždění?"], "cs")
        # The models' millions of objects would make each full collection a pause in some turn.
        gc.freeze()

    def follow_operators(self, on_models: Callable[[], None]) -> None:
        """Calls `on_models` now, and again whenever other models have taken over."""

        def watch() -> None:
            while True:
                time.sleep(_WATCH_S)
                try:
                    if self._renew():
                        on_models()
                except (DragomanError, OSError) as error:
                    log.error("Going on with the models in use: %s", error)

        on_models()
        threading.Thread(target=watch, daemon=True).start()

    def _renew(self) -> bool:
        before, self._stamps = self._stamps, self._read_stamps()
        if before == self._stamps:
            return False
        learned, has_new_names = read_learned(self._settings.shared), before[0] != self._stamps[0]
        self.pipeline.translator.memory.use(Pair(*pair) for pair in learned.phrases)
        if learned.lms == self._lms and not has_new_names:
            return False
        renewed = copy.copy(self.pipeline)
        renewed.listener = Listener(self._settings)
        if has_new_names:
            renewed.translator = load_translator(self._settings)
        log.info("Now serving: %s", "; ".join(map(str, renewed.listener.models)))
        self.pipeline, self._lms = renewed, learned.lms
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        return True

    def _read_stamps(self) -> list[int | None]:
        return [_changed_ns(self._settings.shared / name) for name in (OWN_LIST, LEARNED_FILE)]


def _changed_ns(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
