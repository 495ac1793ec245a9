"""The built-in model, through all that a call uses."""

import json
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.mt.memory import PhraseMemory
from dragoman.mt.pairs import Pair


def one(translator, line, source="en", **options):
    return translator.translate([line], source, **options)[0]


@pytest.mark.parametrize(
    ("source", "line", "parts"),
    [
        ("en", "We are going from Zlín to Kutná Hora.", ["ze Zlína", "do Kutné Hory"]),
        ("en", "UH I NEED 2 ROOMS IN BRNO", ["dva pokoje", "v Brně"]),
        ("en", "The room costs 1,250 CZK.", ["1250 korun"]),
        ("en", "My phone number is +44 7700 900123.", [r"\+44 7700 900123"]),
        ("en", "I am allergic to ibuprofen.", ["alergii na ibuprofen"]),
        ("en", "I have a car. Where is the park? Thank you.", ["auto", r"park\?", "Děkuj|Díky"]),
        ("cs", "Vlak do Kutné Hory jede v 6:30.", ["to Kutná Hora", "6:30"]),
    ],
)
def test_what_must_survive_does_so_in_order(translator, source, line, parts):
    translation = one(translator, line, source)
    assert re.search(".*".join(f"(?:{part})" for part in parts), translation.text)
    assert translation.confident


def test_a_call_may_ask_for_feminine_forms(translator):
    assert one(translator, "I lost my red bag.").text.startswith("Ztratil jsem")
    assert one(translator, "I lost my red bag.", feminine=True).text.startswith("Ztratila jsem")


@pytest.mark.parametrize("line", ["", "   ", "...", "?!", "Um, uh."])
def test_no_words_give_no_words(translator, line):
    assert one(translator, line).text == ""


@pytest.mark.parametrize(
    "line", ["I have a glorpish snarfblat.", "word " * 100, "1," * 5000, "a" * 30_000], ids=len
)
def test_what_the_model_cannot_know_is_not_spoken(translator, line):
    translation = one(translator, line)
    assert not translation.confident
    assert translation.doubts


_PIECES = "I not 5 2nd 7pm 1,5 Brno {n1} :to € - . ? , ' <2cs> 漢 😀 \0 ² ½ @ a.cz v půl Kč pan"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from([*_PIECES.split(), *" " * 20]), max_size=10).map("".join),
    st.sampled_from(["en", "cs"]),
)
def test_any_line_gets_one_line_without_slots(translator, line, source):
    translation = one(translator, line, source)
    assert not {"{", "\n"} & {*translation.text}
    assert translation.confident == (not translation.doubts)


def test_the_corpus_answers_first_and_fills_its_slots(translator):
    translation = one(translator, "when does the bus to venice leave")
    assert (translation.text, translation.confidence) == ("Kdy jede autobus do Benátek?", 1)
    assert one(translator, "The dose is 75 mcg.").text == "Dávka je 75 mikrogramů."


def test_the_memory_minds_the_marks_that_change_the_meaning():
    memory = PhraseMemory()
    earlier = [Pair("No, parking here.", "Ne, parkuji tady."), Pair("It's free.", "Je to volné.")]
    memory.use([*earlier, Pair("It's free.", "Je to zdarma.")])
    assert memory.look_up("it's free", "en") == "Je to zdarma."
    assert memory.look_up("it's free?", "en") is None
    assert memory.look_up("no parking here.", "en") is None


def test_the_command_answers_each_line_before_the_next_comes(translator, built_in_settings):
    program = "from dragoman.cli import main; import sys; main(standalone_mode=False); "
    program += "assert not {'torch', 'transformers'} & set(sys.modules)"
    variables = {"DRAGOMAN_CACHE": str(built_in_settings.cache), "DRAGOMAN_MT__EN_CS": "builtin"}
    with subprocess.Popen(
        [sys.executable, "-c", program, "translate", "--json"],
        env=os.environ | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as command:
        command.stdin.write(b"\xef\xbb\xbfI come from Denmark.\r\n")
        command.stdin.flush()
        assert json.loads(command.stdout.readline())["text"] == "Pocházím z Dánska."
        rest, warnings = command.communicate(b"\nThe snarfblat is glorpish")
    assert [json.loads(line)["confident"] for line in rest.splitlines()] == [True, False]
    assert b"line 3 is doubtful" in warnings
    assert command.returncode == 0
