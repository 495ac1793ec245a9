import subprocess
import sys

import pytest
from click.testing import CliRunner

from dragoman.cli import main
from dragoman.config import load_settings
from dragoman.errors import DragomanError
from dragoman.mt.pairs import Pair
from dragoman.segmenter.methods import OFFLINE, ONLINE, TEACHERS, Methods, load_segmenter
from dragoman.segmenter.stable_prefix import stable_prefixes
from dragoman.segmenter.stream import Word, text_of, units_of, words_in
from dragoman.training.teachers import prefix_pairs, taught_sentences

TURN = words_in(
    "Excuse me, I left my bag on the train from Brno and I need it because my pills are in it. "
    "Mr. Novák said that you can phone the driver. Can you do it now?"
)
PAIRS = [
    Pair("I have a ticket, but I lost my passport.", "Mám jízdenku, ale ztratil jsem pas."),
    Pair("We need a room for two nights.", "Potřebujeme pokoj na dvě noci."),
]


@pytest.fixture(scope="module")
def methods(settings):
    return Methods(settings)


def shown(words, cuts):
    return " @ ".join(map(text_of, units_of(words, cuts)))


def cut(methods, name, text):
    return shown(words_in(text), methods.get(name).cuts(words_in(text), "en"))


@pytest.mark.parametrize("name", [name for name in (*ONLINE, *OFFLINE) if name != "annotation"])
def test_cuts_rise_and_lie_inside_the_turn(methods, name):
    segmenter = methods.get(name)
    cuts = segmenter.cuts(TURN, "en")
    assert cuts == sorted(set(cuts) & set(range(1, len(TURN))))
    assert bool(cuts) == (name != "turn")
    assert (segmenter.lookahead is None) == (name in OFFLINE)
    assert segmenter.cuts([], "en") == segmenter.cuts(TURN[:1], "cs") == []


@pytest.mark.parametrize("name", ONLINE)
def test_an_online_cut_is_made_within_the_lookahead_and_never_taken_back(methods, name):
    segmenter = methods.get(name)
    final = segmenter.cuts(TURN, "en")
    for heard in range(1, len(TURN)):
        due = {at for at in final if at + max(segmenter.lookahead, 1) <= heard}
        assert due <= set(segmenter.cuts(TURN[:heard], "en")) <= set(final)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("word", "No, @ thanks. @ Goodbye."),
        ("punctuation", "No, @ not today. @ Goodbye."),
        ("sentence", "No, ask Mr. Novák. @ Goodbye."),
        ("pos", "Yes, @ I need a ticket @ for the night train."),
        ("pos:1", "Yes, @ I need a ticket @ for the night train."),
        ("pos:5", "Yes, @ I need a ticket for the night train."),
        ("chunks", "I need a doctor @ because my son has a fever."),
    ],
)
def test_rules(methods, name, expected):
    assert cut(methods, name, expected.replace(" @", "")) == expected


def test_silence_cuts_at_pauses_and_not_at_marks(methods):
    words = [Word("Well,", 0.02), Word("I", 0.0), Word("need", 0.4), Word("help.", 1.0)]
    assert methods.get("silence").cuts(words, "en") == [3]


def test_alignment_does_not_cut_across_a_change_of_order(methods):
    words = words_in("I need a train ticket today.")
    cuts = methods.aligner.uncrossed_cuts(words, "Potřebuji jízdenku na vlak dnes.", "en")
    assert shown(words, cuts) == "I need @ a train ticket @ today."


def test_only_a_boundary_of_most_interpreters_stays(methods):
    words = words_in("I have a ticket but I lost my passport and I need help.")
    outputs = [
        "Mám jízdenku, ale ztratil jsem pas a potřebuji pomoc.",
        "Mám jízdenku @ ale ztratil jsem pas a potřebuji pomoc.",
        "Mám jízdenku ale ztratil jsem pas potřebuji pomoc.",
    ]
    assert methods.aligner.clause_cuts(words, outputs[0], "en") == {4, 9}
    assert methods.aligner.agreed_cuts(words, outputs, "en") == [4]


def test_an_interpreter_who_turns_the_clauses_round_has_not_cut(methods):
    words = words_in("I need help because I lost my passport.")
    assert not methods.aligner.clause_cuts(words, "Ztratil jsem pas, potřebuji pomoc.", "en")


def test_a_prefix_is_stable_if_it_begins_the_whole_translation():
    czech = [
        "Já.",
        "Chci.",
        "Chci červený.",
        "Chci červenou tašku.",
        "Chci červenou tašku, prosím.",
    ]
    words = words_in("I want red bag please.")
    assert stable_prefixes(lambda *_: czech, words, "en") == {2: "Chci", 4: "Chci červenou tašku,"}


def test_prefixes_to_train_on_are_beginnings_of_sentences(settings):
    prefixes = prefix_pairs(PAIRS, 2, settings)
    assert 1 <= len(prefixes) <= 6
    for prefix in prefixes:
        assert any(pair.english.startswith(prefix.english + " ") for pair in PAIRS)
        assert prefix.czech
        assert not prefix.czech.endswith(".")


@pytest.mark.parametrize("teacher", TEACHERS)
def test_a_teacher_cuts_between_two_clauses(settings, teacher):
    [(_, cuts)] = taught_sentences(teacher, PAIRS[:1], 1, settings)
    assert 4 in cuts


@pytest.mark.parametrize("name", OFFLINE)
def test_an_offline_method_is_refused_for_the_line(name):
    with pytest.raises(DragomanError, match="needs the whole turn"):
        load_segmenter(load_settings(options={"turns.segmenter": name}))


@pytest.mark.parametrize("name", ["best", "pos:0", "pos:6", "word:1", "model.npz"])
def test_an_unknown_method_is_refused(methods, name):
    with pytest.raises(DragomanError, match="there is no segmenter"):
        methods.get(name)


def test_a_file_that_is_no_model_is_refused(methods, tmp_path):
    (tmp_path / "notes.npz").write_text("notes")
    with pytest.raises(DragomanError, match="is no model"):
        methods.get(f"{tmp_path}/notes.npz:1")


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("annotation", "@ write to @ @ a@b.cz @", "write to @ a@b.cz."),
        ("chunks", "i need a ticket for the train", "i need a ticket @ for the train."),
    ],
)
def test_the_command_takes_offline_methods(name, line, expected):
    assert CliRunner().invoke(main, ["segment", "--method", name], input=line).stdout == (
        expected + "\n"
    )


def test_a_method_is_learned_from_annotation(methods, tmp_path):
    things = ["tea", "soup", "bread", "water", "cake", "beer"]
    lines = [
        f"I would like some {one} @ with {other} on the side." for one in things for other in things
    ]
    (tmp_path / "marked.txt").write_text("\n".join(lines))
    model = tmp_path / "own.npz"
    command = ["eval", "learn", "--annotation", str(tmp_path / "marked.txt"), "-o", str(model)]
    assert CliRunner().invoke(main, command).exit_code == 0
    for lookahead in (1, 3):
        assert cut(methods, f"{model}:{lookahead}", lines[0].replace(" @", "")) == lines[0]


def test_the_line_loads_no_tagger_that_it_does_not_use():
    program = (
        "import sys, dragoman.segmenter.punctuation; assert 'ctranslate2' not in sys.modules;"
        "import dragoman.segmenter.methods; assert not {'nltk', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
