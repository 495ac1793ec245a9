"""Re-segmentation by a method's name."""

from collections.abc import Sequence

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
    texts = [[line.split() for line in lines] for lines in (reference, source) if lines]
    if method == "mwer" and not reference:
        raise DragomanError("mwer needs a --reference; the other methods can do with a --source")
    if method == "mwer" or (chat and reference):
        cuts = mwer_cuts(words, texts[0])
    else:
        cuts = _by_meaning(words, texts, method, cache, measure)
    if chat:
        cuts = llm_cuts(words, texts[0], cuts, chat)
    return [" ".join(segment) for segment in cut(words, cuts)]


def _by_meaning(
    words: Sequence[str], texts: Sequence[Segments], method: str, cache: ModelCache, measure: str
) -> list[int]:
    # mWER alone should not wait for ONNX Runtime to load.
    from dragoman.evaluation.resegment.encoder import Encoder
    from dragoman.evaluation.resegment.semantic import Document, ensemble_cuts, similarity_cuts

    if method == "ensemble":
        return ensemble_cuts(Document(words, texts, Encoder(cache)), measure)
    return similarity_cuts(Document(words, texts[:1], Encoder(cache)), measure)
