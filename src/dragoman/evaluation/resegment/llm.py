"""Re-segmentation by a chat model. Its answer only shows where to cut; no word comes from it."""

import json
import logging
import urllib.request
from collections.abc import Callable, Sequence
from http.client import HTTPException
from importlib.util import find_spec

from rapidfuzz.distance import LCSseq
from tqdm import tqdm

from dragoman.errors import DragomanError
from dragoman.evaluation.resegment.mwer import Segments, mwer_cuts, plain

log = logging.getLogger(__name__)

Chat = Callable[[str], str]

_SEGMENTS_AT_ONCE = 4
_LEAST_KEPT_SHARE = 0.75
_TIMEOUT_S = 300
_PROMPT = """Split the text into exactly {count} lines, so that each line means the same as the \
reference line in that position. Keep every word of the text, in order. Answer with the lines only.

Reference:
{segments}

Text:
{text}"""


def llm_cuts(
    words: Sequence[str], segments: Segments, rough: Sequence[int], chat: Chat
) -> list[int]:
    """A window of segments moves along the text. Where an answer is useless, `rough` cuts stay."""
    cuts, useless = [0, *rough, len(words)], 0
    # A window's last cut is only rough, so the next window begins with its last segment.
    firsts = range(0, len(segments) - 1, _SEGMENTS_AT_ONCE - 1)
    for first in tqdm(firsts, "Asking the model", disable=None):
        window = segments[first : first + _SEGMENTS_AT_ONCE]
        start, last = cuts[first], first + len(window)
        text = words[start : cuts[last]]
        lines = "\n".join(" ".join(segment) for segment in window)
        answer = chat(_PROMPT.format(count=len(window), segments=lines, text=" ".join(text)))
        if (inner := _cuts_in(answer, text, len(window))) is None:
            useless += 1
        else:
            cuts[first + 1 : last] = [start + at for at in inner]
    if useless and useless == len(firsts):
        raise DragomanError(
            "the model never answered with the text in the right number of lines; try a larger one"
        )
    if useless:
        log.warning("%d of %d answers were useless; word alignment cut those", useless, len(firsts))
    return cuts[1:-1]


def _cuts_in(answer: str, words: Sequence[str], count: int) -> list[int] | None:
    lines = [line.split() for line in answer.splitlines() if line.strip() and "```" not in line]
    said = [plain(word) for line in lines for word in line]
    kept = LCSseq.similarity(said, [*map(plain, words)])
    if len(lines) != count or kept < _LEAST_KEPT_SHARE * len(words):
        return None
    return mwer_cuts(words, lines)


def endpoint_chat(url: str, model: str, key: str | None) -> Chat:
    """Any server with OpenAI's chat completions."""
    if not url.startswith(("http://", "https://")):
        raise DragomanError(f"the endpoint {url} must begin with http:// or https://")
    url = url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"

    def chat(prompt: str) -> str:
        body = {"model": model, "temperature": 0, "messages": [{"role": "user", "content": prompt}]}
        request = urllib.request.Request(
            url, json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        if key:
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT_S) as response:
                return str(json.load(response)["choices"][0]["message"]["content"])
        except (OSError, HTTPException) as error:
            raise DragomanError(f"{url} failed: {error}") from error
        except (ValueError, LookupError, TypeError) as error:
            raise DragomanError(f"{url} did not answer with a chat completion") from error

    return chat


def local_chat(name: str) -> Chat:
    """A hub name or a folder."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise DragomanError("a local model needs torch and transformers: run `make install`")
    from transformers import AutoModelForCausalLM, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise DragomanError(f"the model {name} can't be loaded: {cause}") from error
    if not tokenizer.chat_template:
        raise DragomanError(f"the model {name} has no chat template")

    def chat(prompt: str) -> str:
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
        )
        length = inputs["input_ids"].shape[1]
        text_tokens = len(tokenizer.encode(prompt.rpartition("\n")[2]))
        output = model.generate(**inputs, max_new_tokens=2 * text_tokens + 20, do_sample=False)
        return str(tokenizer.decode(output[0, length:], skip_special_tokens=True))

    return chat
