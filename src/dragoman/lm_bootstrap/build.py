"""Following a recipe, with each step's result kept under a hash of what went into it."""

import json
import logging
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import dragoman.text
from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.arpa import file_hash, write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.lm_bootstrap.interpolate import interpolate, tune_weights, with_common_vocabulary
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.lm_bootstrap.ngrams import Ngrams
from dragoman.lm_bootstrap.prune import prune
from dragoman.lm_bootstrap.recipe import Corpus, Recipe, Text
from dragoman.lm_bootstrap.select import Selector, select
from dragoman.lm_bootstrap.texts import read_lines, sentences_of
from dragoman.lm_bootstrap.vocabulary import restrict
from dragoman.models.cache import ModelCache
from dragoman.text.normalize import normalize

log = logging.getLogger(__name__)

ARPA, ARRAYS, RECORD = "lm.arpa", "lm.npz", "lm.json"
_TEXT = "text.txt"

Record = dict[str, Any]


def build(recipe: Recipe, out_dir: Path, cache_dir: Path) -> Path:
    """Returns `lm.arpa`, beside which stand `lm.npz` and `lm.json`, the record of its making."""
    steps = _Steps(recipe, ModelCache(cache_dir))
    texts = [steps.text(corpus) for corpus in recipe.corpus]
    parts = [steps.estimate(text) for text in texts]
    if recipe.lexicon:
        parts = [steps.restrict(part, recipe.lexicon) for part in parts]
    mixture = steps.interpolate(parts)
    final = steps.finish(mixture)

    weighed = _record(mixture)["corpora"]
    record = _record(final) | {
        "corpora": [
            {"name": corpus.name or corpus.path.stem} | _record(text) | weight
            for corpus, text, weight in zip(recipe.corpus, texts, weighed, strict=True)
        ],
        "recipe": recipe.model_dump(mode="json", exclude_none=True),
        "sha256": {str(path): digest for path, digest in steps.hashes.items()},
    }
    out_dir.mkdir(parents=True, exist_ok=True)
    # Each file appears whole, as a running service may read it at any moment.
    draft = out_dir / "lm.partial"
    for name in (ARRAYS, ARPA):
        shutil.copyfile(final / name, draft).replace(out_dir / name)
    draft.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(out_dir / RECORD)
    return out_dir / ARPA


class _Steps:
    """Each step returns the folder of its result; the folder's name holds the hash."""

    def __init__(self, recipe: Recipe, store: ModelCache) -> None:
        self._recipe = recipe
        self._store = store
        self.hashes: dict[Path, str] = {}
        # Every file is looked at here, so that a wrong path stops the build before any long step.
        self._tune = self._identity(recipe.tune) if recipe.tune else None
        for path in filter(None, (recipe.lexicon, recipe.extra_words)):
            self._identity(Text(path=path))
        for corpus in recipe.corpus:
            self._identity(corpus)

    def text(self, corpus: Corpus) -> Path:
        selection = corpus.select

        def make(folder: Path) -> Record:
            blocks = self._blocks(corpus)
            if selection:
                seed = list(self._sentences(selection.like))
                pool = _lines(self._blocks(corpus))
                selector = Selector(seed, selection.limits, self._recipe.language, pool)
                blocks = select(selector, blocks)
            sentences = words = 0
            with (folder / _TEXT).open("w", encoding="utf-8") as file:
                for sentence in sentences_of(_lines(blocks), self._recipe.language):
                    file.write(" ".join(sentence) + "\n")
                    sentences, words = sentences + 1, words + len(sentence)
            if not words:
                cause = "no line passes the limits of `select`" if selection else "it has no words"
                raise DragomanError(f"nothing can be learned from {corpus.path}: {cause}")
            return {"sentences": sentences, "words": words}

        chosen_by = selection and (self._identity(selection.like), selection.limits)
        return self._step("text", corpus.path.name, [self._identity(corpus), chosen_by], make)

    def estimate(self, text: Path) -> Path:
        def make(folder: Path) -> Record:
            with (text / _TEXT).open(encoding="utf-8") as lines:
                return _saved(estimate(map(str.split, lines), self._recipe.order), folder)

        return self._step("estimate", text.name, [text.name, self._recipe.order], make)

    def restrict(self, part: Path, lexicon: Path) -> Path:
        def make(folder: Path) -> Record:
            return _saved(restrict(Ngrams.load(part / ARRAYS), set(self._words(lexicon))), folder)

        return self._step("restrict", part.name, [part.name, self.hashes[lexicon]], make)

    def interpolate(self, parts: list[Path]) -> Path:
        extra = self._recipe.extra_words
        given = [corpus.weight or 1 for corpus in self._recipe.corpus]
        tunes = len(parts) > 1 and self._recipe.corpus[0].weight is None

        def make(folder: Path) -> Record:
            models = [Ngrams.load(part / ARRAYS) for part in parts]
            if not any(model.ids for model in models):
                raise DragomanError(f"{self._recipe.lexicon} holds no word of the corpora")
            models = with_common_vocabulary(models, self._words(extra) if extra else ())
            weights = tune_weights(models, self._tuning_text()) if tunes else given
            corpora = [
                {"weight": weight / sum(weights)} | self._measured(model)
                for model, weight in zip(models, weights, strict=True)
            ]
            return _saved(interpolate(models, weights), folder) | {"corpora": corpora}

        inputs = [
            [part.name for part in parts],
            self._tune,
            tunes,
            given,
            extra and self.hashes[extra],
        ]
        return self._step("interpolate", f"{len(parts)} models", inputs, make)

    def finish(self, mixture: Path) -> Path:
        threshold = self._recipe.prune

        def make(folder: Path) -> Record:
            model = Ngrams.load(mixture / ARRAYS)
            model = prune(model, threshold) if threshold else model
            write_model(model, folder / ARPA)
            return {"ngrams": model.counts} | self._measured(model)

        return self._step("prune", f"at {threshold:g}", [mixture.name, threshold], make)

    def _step(
        self, name: str, subject: str, inputs: list[object], make: Callable[[Path], Record]
    ) -> Path:
        def recorded(folder: Path) -> None:
            log.info("Language model: %s %s", name, subject)
            (folder / RECORD).write_text(json.dumps(make(folder)), encoding="utf-8")

        return self._store.derive(f"lm-{name}", [_code_hashes(), *inputs], recorded)

    def _identity(self, text: Text) -> object:
        """All that decides the words of a text; where its files lie is no part of that."""
        files = text.files()
        self.hashes |= {path: file_hash(path) for path in files if path not in self.hashes}
        replaced = [(pattern.pattern, new) for pattern, new in self._recipe.replace.items()]
        return [self.hashes[path] for path in files], text.column, replaced, self._recipe.language

    def _blocks(self, text: Text) -> Iterator[str]:
        for block in text.blocks():
            for pattern, new in self._recipe.replace.items():
                block = pattern.sub(new.replace("\\", r"\\"), block)
            yield block

    def _sentences(self, text: Text) -> Iterator[list[str]]:
        return sentences_of(_lines(self._blocks(text)), self._recipe.language)

    def _tuning_text(self) -> list[list[str]]:
        tune = self._recipe.tune
        sentences = list(self._sentences(tune)) if tune else []
        if tune and not sentences:
            raise DragomanError(f"the text to tune on, {tune.path}, has no words")
        return sentences

    def _measured(self, model: Ngrams) -> Record:
        sentences = self._tuning_text()
        return (
            {"perplexity": asdict(LanguageModel(model).perplexity(sentences))} if sentences else {}
        )

    def _words(self, path: Path) -> Iterator[str]:
        """The first word of each line, which also reads CMUdict: "READ(2)  R EH D"."""
        for line in read_lines(path):
            if entry := re.match(r"\s*([^\s(,;]+)", line):
                yield from normalize(entry[1], self._recipe.language).split()


def _lines(blocks: Iterator[str]) -> Iterator[str]:
    return (line for block in blocks for line in block.split("\n"))


def _saved(model: Ngrams, folder: Path) -> Record:
    model.save(folder / ARRAYS)
    return {"ngrams": model.counts}


def _record(folder: Path) -> Record:
    record: Record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
    return record


@cache
def _code_hashes() -> list[str]:
    """A release that normalises or estimates differently must not reuse old results."""
    folders = (Path(__file__).parent, Path(dragoman.text.__file__).parent)
    return [file_hash(path) for folder in folders for path in sorted(folder.rglob("*.py"))]
