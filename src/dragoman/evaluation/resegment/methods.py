"""Re-segmentation by a method's name."""

from collections.abc import Sequence
from itertools import compress

from dragoman.errors import DragomanError
from dragoman.evaluation.resegment.llm import Chat, llm_cuts
from dragoman.evaluation.resegment.mwer import Segments, cut, mwer_cuts
from dragoman.models.cache import ModelCache


def resegment(
    output: str,
    reference: Sequence[str] | None,
    source: Sequence[str] | None,
    method: str,
    cache: ModelCache,
    measure: str = "sentence",
    chat: Chat | None = None,
) -> list[str]:
    """The output's words, unchanged, in a line for each of the reference's or the source's."""
    words = output.split()
    given = [lines for lines in (reference, source) if lines]
    # An empty line takes no words.
    texts = [[line.split() for line in compress(lines, given[0])] for lines in given]
    if method == "mwer" and not reference:
        raise DragomanError("mwer needs a --reference; the other methods can do with a --source")
    if method == "mwer" or (chat and reference):
        cuts = mwer_cuts(words, texts[0])
    else:
        cuts = _by_meaning(words, texts, method, cache, measure)
    if chat:
        cuts = llm_cuts(words, texts[0], cuts, chat)
    segments = iter(cut(words, cuts))
    return [" ".join(next(segments)) if line else "" for line in given[0]]


def _by_meaning(
    words: Sequence[str], texts: Sequence[Segments], method: str, cache: ModelCache, measure: str
) -> list[int]:
    # mWER alone should not wait for ONNX Runtime to load.
    from dragoman.evaluation.resegment.encoder import Encoder
    from dragoman.evaluation.resegment.semantic import Document, ensemble_cuts, similarity_cuts

    if method == "ensemble":
        return ensemble_cuts(Document(words, texts, Encoder(cache)), measure)
    return similarity_cuts(Document(words, texts[:1], Encoder(cache)), measure)
