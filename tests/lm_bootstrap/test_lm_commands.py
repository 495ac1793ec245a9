import gzip
import json
import logging
from pathlib import Path

import pytest
from click.testing import CliRunner

from dragoman.cli import main
from dragoman.lm_bootstrap.build import build
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.lm_bootstrap.recipe import Corpus, Recipe, load_recipe
from dragoman.lm_bootstrap.select import Limits, Selector, select

TRAVEL = "Where is the station?\nWhere is the bus stop?\nIs the bus at the station?\n"
FARM = "The cows eat grass.\nThe cows are in the barn.\nWhere is the barn?\n"
RECIPE = """order = 3
tune = "dev.txt"
[[corpus]]
path = "travel.txt"
[[corpus]]
path = "farm.txt"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("travel.txt").write_text(TRAVEL)
    Path("farm.txt").write_text(FARM)
    Path("dev.txt").write_text("Where is the bus?\n")
    Path("recipe.toml").write_text(RECIPE)


def lm(arguments):
    return CliRunner().invoke(main, ["lm", *arguments.split()])


def test_three_line_corpora_give_a_model_that_records_its_making():
    assert lm("build recipe.toml -o out").stdout == "out/lm.arpa\n"
    record = json.loads(Path("out/lm.json").read_text())
    travel, farm = record["corpora"]
    assert travel["weight"] > farm["weight"]
    assert set(record["sha256"]) == {"dev.txt", "travel.txt", "farm.txt"}
    assert json.loads(lm("perplexity out dev.txt --json").stdout) == record["perplexity"]


def test_a_change_reruns_only_what_follows_it(caplog):
    def steps():
        caplog.clear()
        with caplog.at_level(logging.INFO, "dragoman"):
            build(load_recipe(Path("recipe.toml")), Path("out"), Path("cache"))
        return [record.args[0] for record in caplog.records]

    assert steps() == ["text", "text", "estimate", "estimate", "interpolate", "prune"]
    Path("farm.txt").write_text(FARM)
    assert steps() == []
    Path("recipe.toml").write_text("prune = 0.01\n" + RECIPE)
    assert steps() == ["prune"]
    Path("farm.txt").write_text(FARM + "Hens lay eggs.\n")
    assert steps() == ["text", "estimate", "interpolate", "prune"]


def test_columns_class_tokens_and_word_lists():
    Path("pairs.tsv").write_text("To {PLACE} by tram\tDo {PLACE:to}\nTo <place> by bus\tJeď\n")
    Path("lexicon.txt").write_text("TO  T UW\nBY(2)  B AY\nbus\n")
    Path("more.txt").write_text("Ferry\n")
    recipe = Recipe(
        corpus=[Corpus(path=Path("*.tsv"), column=1)],
        replace={r"\{PLACE\}": "<place>"},
        lexicon=Path("lexicon.txt"),
        extra_words=Path("more.txt"),
    )
    model = LanguageModel.load(build(recipe, Path("out"), Path("cache")))
    assert set(model.words) == {"to", "<place>", "by", "bus", "ferry"}
    assert model.score(["to", "<place>"], end=False) > model.score(["to", "bus"], end=False)


def test_a_recipe_can_select():
    Path("recipe.toml").write_text(RECIPE + 'select = {like = "travel.txt", max_perplexity = 20}')
    assert lm("build recipe.toml -o out").exit_code == 0
    assert json.loads(Path("out/lm.json").read_text())["corpora"][1]["sentences"] == 1


def test_the_example_recipe_is_valid():
    recipe = load_recipe(Path(__file__).parents[2] / "configs" / "lm-recipe.toml")
    assert all(text.files() for text in (*recipe.corpus, recipe.tune))


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (RECIPE.replace("farm.txt", "absent.txt"), "there is no file absent.txt"),
        (RECIPE.replace("farm.txt", "empty.txt"), "empty.txt: it has no words"),
        (RECIPE.replace("dev.txt", "empty.txt"), "empty.txt, has no words"),
        (
            RECIPE.replace("order = 3", "order = 9"),
            "order: Input should be less than or equal to 5",
        ),
        (RECIPE.replace('tune = "dev.txt"', ""), "several corpora need `tune`"),
        (RECIPE + "colum = 1", "corpus 2 colum: no such field"),
        (RECIPE + "column = 2", "farm.txt has no column 2"),
        (RECIPE + "weight = 2", "every corpus, or to none"),
        ('lexicon = "empty.txt"\n' + RECIPE, "holds no word of the corpora"),
        ("order 3", "not valid TOML"),
    ],
)
def test_a_bad_recipe_gets_a_plain_message(recipe, message):
    Path("empty.txt").write_text("...\n")
    Path("recipe.toml").write_text(recipe)
    assert message in lm("build recipe.toml -o out").stderr


@pytest.mark.parametrize("limit", ["--max-perplexity 8", "--max-cross-entropy-difference -0.5"])
def test_selection_prints_like_lines_as_they_were_written(limit):
    too_long = "Where is the bus " * 9
    pool = f"WHERE is the bus stop!\nThe station\n\n{too_long}\n" + "Stop stop at at\n" * 20 + FARM
    Path("pool.gz").write_bytes(gzip.compress(pool.encode()))
    kept = lm(f"select --like travel.txt {limit} pool.gz").stdout.splitlines()
    assert [line for line in kept if line != "Where is the barn?"] == ["WHERE is the bus stop!"]


def test_two_unknown_words_in_five_are_too_many():
    selector = Selector([["a", "b", "c"]], Limits())
    assert selector.keep("a b c x y\na b c a x") == "a b c a x\n"


def test_workers_keep_the_order():
    selector = Selector([["where", "is", "the", "bus", "stop"]], Limits(max_perplexity=50))
    blocks = [f"Where is the bus stop {n}\n{FARM}" for n in range(20)]
    kept = list(select(selector, blocks, workers=2))
    assert kept == list(select(selector, blocks, workers=1))
    assert kept[19].startswith("Where is the bus stop 19\n")


@pytest.mark.parametrize("damage", [lambda data: data[:-12], lambda data: data[:10] + b"\xff" * 40])
def test_a_damaged_archive_is_named(damage):
    Path("pool.gz").write_bytes(damage(gzip.compress(FARM.encode())))
    assert "pool.gz is damaged" in lm("select --like travel.txt --max-perplexity 9 pool.gz").stderr
