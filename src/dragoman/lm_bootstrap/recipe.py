"""What a language model is made from. `configs/lm-recipe.toml` explains each field."""

import glob
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.lm_bootstrap.select import Limits
from dragoman.lm_bootstrap.texts import read_blocks
from dragoman.text.tables import read_rows, read_text

_ROWS_PER_BLOCK = 10_000


def _beside_recipe(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context or Path()
    return folder / path.expanduser()


RecipePath = Annotated[Path, AfterValidator(_beside_recipe)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Text(_Table):
    """The lines of a file, or one column of a table, counted from 1. `*` matches several files."""

    path: RecipePath
    column: int | None = Field(default=None, ge=1)

    def files(self) -> list[Path]:
        if self.path.is_file():
            return [self.path]
        matches = sorted(glob.glob(str(self.path)))  # noqa: PTH207 - Path.glob takes no absolute one
        if files := [Path(match) for match in matches if Path(match).is_file()]:
            return files
        raise DragomanError(f"there is no file {self.path}")

    def blocks(self) -> Iterator[str]:
        for path in self.files():
            yield from self._column_blocks(path, self.column) if self.column else read_blocks(path)

    @staticmethod
    def _column_blocks(path: Path, column: int) -> Iterator[str]:
        rows = read_rows(path)
        cells = [row[column - 1].replace("\n", " ") for _, row in rows if len(row) >= column]
        if rows and not cells:
            raise DragomanError(f"{path} has no column {column}")
        for start in range(0, len(cells), _ROWS_PER_BLOCK):
            yield "\n".join(cells[start : start + _ROWS_PER_BLOCK])


def _path_alone(value: object) -> object:
    return {"path": value} if isinstance(value, str | Path) else value


TextOrPath = Annotated[Text, BeforeValidator(_path_alone)]


class Selection(_Table):
    like: TextOrPath
    max_perplexity: float | None = Field(default=None, gt=0)
    max_cross_entropy_difference: float | None = None
    min_words: int = Field(default=Limits.min_words, ge=1)
    max_words: int = Field(default=Limits.max_words, ge=1)
    max_unknown_share: float = Field(default=Limits.max_unknown_share, gt=0)

    @property
    def limits(self) -> Limits:
        return Limits(**self.model_dump(exclude={"like"}))


class Corpus(Text):
    name: str | None = None
    weight: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    select: Selection | None = None


class Recipe(_Table):
    corpus: list[Corpus] = Field(min_length=1)
    order: int = Field(default=3, ge=1, le=5)
    language: Language = "en"
    tune: TextOrPath | None = None
    lexicon: RecipePath | None = None
    extra_words: RecipePath | None = None
    replace: dict[re.Pattern[str], str] = Field(default_factory=dict)
    prune: float = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        weighted = {corpus.weight is not None for corpus in self.corpus}
        if len(weighted) > 1:
            raise ValueError("give a weight to every corpus, or to none")
        if weighted == {False} and len(self.corpus) > 1 and not self.tune:
            raise ValueError("several corpora need `tune`, a text to set their weights by")
        return self


def load_recipe(path: Path) -> Recipe:
    """Relative paths start from the recipe's folder."""
    try:
        return Recipe.model_validate(tomllib.loads(read_text(path)), context=path.parent)
    except tomllib.TOMLDecodeError as error:
        raise DragomanError(f"{path} is not valid TOML: {error}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        cause = "no such field" if fault["type"] == "extra_forbidden" else fault["msg"]
        message = ": ".join(filter(None, (str(path), place, cause.removeprefix("Value error, "))))
        raise DragomanError(message) from None
