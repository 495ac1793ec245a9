"""Engines on CTranslate2: the travel model, and OPUS-MT."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from dragoman.languages import Language, other_language
from dragoman.models.cache import ModelUnavailable
from dragoman.models.device import has_gpu
from dragoman.mt.engine import TARGET_TAGS, Hypothesis, longest_output
from dragoman.mt.model_text import direction_tag

OPUS_VOCABULARIES = ("source.spm", "target.spm")

_MAX_PIECES = 250
BATCH_ROWS = 12
# Each worker takes one batch on one thread, so a single sentence never uses more than one core.
WORKERS = min(os.cpu_count() or 1, 4)


def _load(folder: Path, device: str = "cpu") -> ctranslate2.Translator:
    return ctranslate2.Translator(
        str(folder), device, compute_type="int8", intra_threads=1, inter_threads=WORKERS
    )


def _search(
    model: ctranslate2.Translator, rows: list[list[str]], beam: int, pieces: SentencePieceProcessor
) -> list[list[Hypothesis]]:
    results = model.translate_batch(
        rows,
        beam_size=beam,
        num_hypotheses=beam,
        max_batch_size=BATCH_ROWS,
        max_input_length=_MAX_PIECES,
        max_decoding_length=longest_output(max(map(len, rows), default=0)),
        length_penalty=0,
        disable_unk=True,
        return_scores=True,
    )
    return [
        [
            # OPUS-MT's output may hold source pieces, which the target vocabulary leaves as is.
            Hypothesis(pieces.decode(row).replace("▁", " ").strip(), score, len(row) + 1)
            for row, score in zip(result.hypotheses, result.scores, strict=True)
        ]
        for result in results
    ]


class TravelModel:
    """A model of `dragoman mt train`: both directions, in the text of `model_text`."""

    def __init__(self, folder: Path) -> None:
        self._model = _load(folder)
        self._pieces = SentencePieceProcessor(model_file=str(folder / "pieces.model"))

    def translate(
        self, texts: Sequence[str], source: Language, beam: int
    ) -> list[list[Hypothesis]]:
        return _search(self._model, [self._row(text, source) for text in texts], beam, self._pieces)

    def score(
        self, rows: Sequence[tuple[str, str]], source: Language
    ) -> list[list[tuple[str, float]]]:
        """For each source and target: the target's words and log probabilities.

        A punctuation mark counts as a word, and so does the end of the text.
        """
        results = self._model.score_batch(
            [self._row(text, source) for text, _ in rows],
            [self._pieces.encode(target, out_type=str) for _, target in rows],
            max_batch_size=BATCH_ROWS,
            max_input_length=_MAX_PIECES,
        )
        return [_by_word(result.tokens, result.log_probs) for result in results]

    def _row(self, text: str, source: Language) -> list[str]:
        return [direction_tag(other_language(source)), *self._pieces.encode(text, out_type=str)]


def _by_word(pieces: list[str], log_probabilities: list[float]) -> list[tuple[str, float]]:
    words: list[tuple[str, float]] = []
    for piece, score in zip(pieces, log_probabilities, strict=True):
        if words and (piece[0].isalnum() or piece[0] in "'-"):
            words[-1] = (words[-1][0] + piece, words[-1][1] + score)
        else:
            words.append((piece.lstrip("▁"), score))
    return words


class OpusModel:
    """One direction of OPUS-MT, from a folder that `convert_opus` has filled."""

    def __init__(self, folder: Path, target: Language) -> None:
        self._model = _load(folder, "cuda" if has_gpu() else "cpu")
        self._source_pieces, self._target_pieces = (
            SentencePieceProcessor(model_file=str(folder / name)) for name in OPUS_VOCABULARIES
        )
        known = {
            piece
            for path in folder.glob("*_vocabulary.json")
            for piece in json.loads(path.read_bytes())
        }
        self._tags = [tag for tag in TARGET_TAGS[target] if tag in known][:1]

    def translate(
        self, texts: Sequence[str], source: Language, beam: int
    ) -> list[list[Hypothesis]]:
        rows = [
            [*self._tags, *self._source_pieces.encode(text, out_type=str), "</s>"] for text in texts
        ]
        return _search(self._model, rows, beam, self._target_pieces)


def convert_opus(published: Path, folder: Path) -> None:
    """Runs in a child process, which keeps torch and transformers out of the service."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelUnavailable("converting it needs torch and transformers: run `make install`")
    command = [sys.executable, "-m", "ctranslate2.converters.transformers", "--force"]
    command += ["--model", str(published), "--output_dir", str(folder), "--quantization", "int8"]
    child = subprocess.run(
        [*command, "--copy_files", *OPUS_VOCABULARIES],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise ModelUnavailable(f"the model in {published} can't be converted: {cause}")
