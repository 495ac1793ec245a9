from click.testing import CliRunner
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from benchmarks.segmenter import boundary_scores
from benchmarks.translation import read_table
from dragoman.cli import main
from dragoman.segmenter.punctuation import WRITTEN_MARKS, Ending, ending_of, punctuate
from dragoman.segmenter.stream import Word, text_of, words_in

RUN = (
    "i have lost my passport and i need to call the embassy where is the nearest phone "
    "can you help me please my flight leaves tomorrow morning at seven"
)
ODD_WORDS = [
    "i",
    "need",
    "a",
    "room.",
    "Mr.",
    "here.Next",
    "-",
    "...",
    "?",
    "7:30",
    "Žižkov",
    "no,",
]


def segment(text, *options):
    result = CliRunner().invoke(main, ["segment", *options], input=text)
    assert result.exit_code == 0, result.output
    return result.stdout


def bare(words):
    return [word.rstrip(WRITTEN_MARKS) for word in words]


def test_a_run_of_sentences_is_punctuated_and_cut():
    expected = "how much is it? @ i only have euros.\n"
    assert segment("how much is it i only have euros\n") == expected


def test_czech_too():
    assert " @ " in segment("kde je nádraží potřebuji jízdenku\n", "--language", "cs")


@examples(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.sampled_from(ODD_WORDS), max_size=25))
def test_the_same_words_come_out_and_no_unit_is_empty(words):
    units = segment(" ".join(words) + "\n").removesuffix("\n").split(" @ ")
    assert bare(" ".join(units).split()) == bare(words)
    assert all(units) or not words


def test_empty_lines_stay():
    assert segment("\n  \nhello\n").split("\n")[:2] == ["", ""]
    assert segment("") == ""


def test_a_very_long_line_comes_out_in_short_units():
    words = RUN.split() * 300
    units = segment(" ".join(words)).split(" @ ")
    assert bare(" ".join(units).split()) == words
    assert max(len(unit.split()) for unit in units) <= 60


def test_a_mark_depends_on_three_later_words_at_most():
    words = words_in(RUN)
    whole = punctuate(words, "en")
    for count in range(4, len(words)):
        assert punctuate(words[:count], "en")[:-3] == whole[: count - 3]


def test_a_pause_counts_towards_a_mark():
    def marked(pause_s):
        words = [*words_in("call me"), Word("tomorrow", pause_s), *words_in("morning i am busy")]
        return punctuate(words, "en")[2].text

    assert marked(0.0) == "tomorrow"
    assert marked(1.0) != "tomorrow"


def test_written_marks_stay():
    assert text_of(punctuate(words_in("where, is the station!"), "en")) == "where, is the station!"


def test_an_unfinished_sentence_is_told_from_a_finished_one():
    assert ending_of(words_in("I would like to buy a"), "en") is Ending.UNFINISHED
    assert ending_of(words_in("Thank you very much"), "en") is Ending.COMPLETE


def test_sentence_ends_are_found_as_well_as_by_zhou(shared_data):
    rows = read_table(shared_data / "checks" / "travel.tsv")
    assert boundary_scores([row["english"] for row in rows], "en")[0] >= 88.9
