"""An engine on `transformers`, for any sequence-to-sequence model that the user names."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from dragoman.languages import Language, other_language
from dragoman.mt.engine import TARGET_TAGS, Hypothesis, longest_output

_BATCH_ROWS = 16
# Each language's name for the tokenizer, and its token: NLLB, mBART-50 and M2M100.
_LANGUAGE_CODES: tuple[dict[Language, tuple[str, str]], ...] = (
    {"en": ("eng_Latn", "eng_Latn"), "cs": ("ces_Latn", "ces_Latn")},
    {"en": ("en_XX", "en_XX"), "cs": ("cs_CZ", "cs_CZ")},
    {"en": ("en", "__en__"), "cs": ("cs", "__cs__")},
)


class Seq2SeqModel:
    def __init__(self, folder: Path, source: Language) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
        known, target = self._tokenizer.get_vocab(), other_language(source)
        self._prefix = next((f"{tag} " for tag in TARGET_TAGS[target] if tag in known), "")
        self._options = {}
        for codes in _LANGUAGE_CODES:
            if codes[target][1] in known:
                self._tokenizer.src_lang = codes[source][0]
                self._options = {"forced_bos_token_id": known[codes[target][1]]}

    def translate(
        self, texts: Sequence[str], source: Language, beam: int
    ) -> list[list[Hypothesis]]:
        batches = (
            texts[start : start + _BATCH_ROWS] for start in range(0, len(texts), _BATCH_ROWS)
        )
        # Only beam search reports the score of a whole sequence.
        return [guesses for batch in batches for guesses in self._search(batch, max(beam, 2))]

    def _search(self, texts: Sequence[str], beam: int) -> list[list[Hypothesis]]:
        rows = self._tokenizer(
            [self._prefix + text for text in texts],
            return_tensors="pt",
            padding=True,
            truncation=True,
        )
        with torch.inference_mode():
            output = self._model.generate(
                input_ids=rows.input_ids,
                attention_mask=rows.attention_mask,
                num_beams=beam,
                num_return_sequences=beam,
                do_sample=False,
                length_penalty=0.0,
                max_length=longest_output(rows.input_ids.shape[1]),
                output_scores=True,
                return_dict_in_generate=True,
                **self._options,
            )
        hypotheses = [
            Hypothesis(text.strip(), score, pieces)
            for text, score, pieces in zip(
                self._tokenizer.batch_decode(output.sequences, skip_special_tokens=True),
                output.sequences_scores.tolist(),
                (output.beam_indices >= 0).sum(1).tolist(),
                strict=True,
            )
        ]
        return [hypotheses[start : start + beam] for start in range(0, len(hypotheses), beam)]
