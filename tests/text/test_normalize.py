import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.cli import main
from dragoman.text.normalize import normalize

LINE = "Uh, it’s a WELL-known 'bus' _NOISE_ (laugh), 21!"


def run(text, *options):
    return CliRunner().invoke(main, ["normalize", *options], input=text)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "_EHM_HMM_ it's a well known bus laugh twenty one"),
        (["--uc", "--numbers=keep"], "_EHM_HMM_ IT'S A WELL KNOWN BUS LAUGH 21"),
        (["--nononspeech", "--numbers=remove", "--hyphens"], "uh it's a well-known bus laugh"),
        (["--keep-nonspeech"], "_EHM_HMM_ it's a well known bus _NOISE_ laugh twenty one"),
        (["--transcription"], "_EHM_HMM_ it's a well known bus _NOISE_ _LAUGH_ twenty one"),
        (["--punct"], "_EHM_HMM_ , it's a well known ' bus ' ( laugh ) , twenty one !"),
    ],
)
def test_options(options, expected):
    assert run(LINE, *options).stdout == expected + "\n"


def test_empty_lines_go_unless_asked_for():
    assert run("A\n...\nB\n").stdout == "a\nb\n"
    assert run("A\n...\nB\n", "--keepempty").stdout == "a\n\nb\n"


def test_one_column_in_czech():
    result = run("ID-1\tEhm, 2 Jízdenky.\n", "--column=2", "--lang=cs")
    assert result.stdout == "ID-1\t_EHM_HMM_ dvě jízdenky\n"
    assert "Line 1 has no column 2" in run("a b\n", "--column=2").stderr


def test_a_class_token_is_a_word():
    assert normalize("To <place>, by <s> 9:15.", "en") == "to <place> by s nine fifteen"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("aAhuemřŘ '’-_<>.,:019€\t", max_size=20))
def test_normalising_twice_changes_nothing_more(text):
    once = normalize(text, "en")
    assert normalize(once, "en") == once
