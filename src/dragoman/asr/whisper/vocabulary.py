"""Whisper's tokens."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from dragoman.languages import Language


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        added = self._tokenizer.get_added_tokens_decoder()
        self._special: dict[str, int] = {token.content: at for at, token in added.items()}
        [self.end] = self.special("endoftext")
        self.languages = slice(*self.special("en", "translate"))
        # The mark for no speech has two names in published tokenizers, but always this place.
        self.no_speech = self.special("notimestamps")[0] - 1

    def special(self, *names: str) -> list[int]:
        return [self._special[f"<|{name}|>"] for name in names]

    def prompt(self, language: Language, said_before: str = "") -> list[int]:
        before = [*self.special("startofprev"), *self.encode(said_before)] if said_before else []
        return before + self.special("startoftranscript", language, "transcribe", "notimestamps")

    def encode(self, words: str) -> list[int]:
        return list(self._tokenizer.encode(f" {words}", add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return " ".join(self._tokenizer.decode(list(tokens)).split())

    def starts_word(self, token: int) -> bool:
        return bool(self._tokenizer.decode([token]).startswith(" "))

    def is_punctuation(self, token: int) -> bool:
        return not self._tokenizer.decode([token]).strip(".,?!;:…")

    def in_other_scripts(self) -> list[int]:
        """Tokens that neither English nor Czech is written with. Parts of a letter don't count."""
        texts = self._tokenizer.decode_batch([[token] for token in range(self.end)])
        return [at for at, text in enumerate(texts) if any(c > "ɏ" and c.isalpha() for c in text)]
