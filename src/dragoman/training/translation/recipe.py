"""From sentence pairs to a model folder that can serve."""

import logging
import pickle
from collections.abc import Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.mt.pairs import Pair
from dragoman.training.translation.calibration import calibrate
from dragoman.training.translation.export import export
from dragoman.training.translation.network import Shape
from dragoman.training.translation.trainer import Trainer

log = logging.getLogger(__name__)

# A few hundred pairs would be lost among the corpus's, each seen only a few times.
_OWN_REPEATS = 4


def train_model(
    corpus: Sequence[Pair],
    own: Sequence[Pair],
    folder: Path,
    checkpoint: Path,
    steps: int,
    start: Shape | Path,
    prefixes: Sequence[Pair] = (),
) -> None:
    # A folder that can't be made is better found out before the hours of training than after.
    folder.mkdir(parents=True, exist_ok=True)
    resumes = checkpoint.exists()
    try:
        trainer = Trainer([*corpus, *[*own] * _OWN_REPEATS, *prefixes], checkpoint, start)
    except (pickle.UnpicklingError, EOFError, LookupError, RuntimeError) as error:
        what = f"{checkpoint} is not a usable checkpoint" if resumes else "training can't start"
        raise DragomanError(f"{what}: {str(error).partition(chr(10))[0]}") from error
    if trainer.step >= steps:
        log.warning(
            "%s has had %d steps already; raise --steps to train on", checkpoint, trainer.step
        )
    elif resumes:
        log.info("Going on from step %d of %s, with its shape", trainer.step, checkpoint)
    trainer.train(steps)
    export(trainer.average, trainer.vocabulary, folder)
    calibrate(folder, [*corpus, *own])
