import importlib
import json
from importlib.util import find_spec

import pytest

from dragoman.evaluation.delay import expected_times, lateness
from dragoman.evaluation.splits import compare_cuts

TABLE = """english\tczech\tczech2
I have a ticket, @ but I lost my passport.\tMám jízdenku, ale ztratil jsem pas.\tMám lístek, ne pas.
Where is @ the police station?\tKde je policejní stanice?\tKde najdu policii?
My train leaves @ at seven.\tMůj vlak odjíždí v sedm.\tVlak mi jede v sedm.
Can you help me, please?\tMůžete mi pomoct, prosím?\tPomůžete mi, prosím?
"""
SOURCE = "P 0 50 Good\nC 0 100 Good morning\n"


@pytest.fixture
def agrees_with_sltev(evaluate, monkeypatch):
    # SLTev's commands need pkg_resources, which setuptools has dropped. Its modules do not.
    monkeypatch.syspath_prepend(find_spec("SLTev").submodule_search_locations[0])
    files, delays, flickers = (
        importlib.import_module(f"{name}_modules") for name in ("files", "delay", "flicker")
    )

    def check(output, transcript, *references):
        options = "".join(f" --reference {path}" for path in references)
        ours = json.loads(
            evaluate(f"delay {output} --transcript {transcript} --json{options}").stdout
        )
        shown, spoken = files.read_candidate_file(output), files.read_ostt_file(transcript)
        wanted = [files.read_reference_file(path) for path in references]
        tables = [delays.get_timestamps_table(spoken, each) for each in wanted]
        total, missed = delays.time_based_evaluation(tables, shown, spoken)
        length = sum(len(line) - 1 for each in wanted for line in each) / len(wanted)
        assert total > 0
        assert ours["delay"] == pytest.approx(
            {"total": total, "per_word": total / length, "missed_words": missed}
        )
        assert ours["flicker"] == pytest.approx(
            {
                "revisions": flickers.calc_flicker_score(shown),
                "per_segment": flickers.calc_flicker_score(shown) / len(shown),
                "per_word": flickers.calc_average_flickers_per_tokens(shown),
                "mean_of_segments": flickers.calc_average_flickers_per_sentence(shown),
            }
        )

    return check


def test_sltev_agrees_on_its_own_sample(agrees_with_sltev, shared_data):
    names = ("sample.en.cs.slt", "sample.en.OStt", "sample.cs.OSt")
    agrees_with_sltev(*(shared_data / "text/eval/sltev" / name for name in names))


def test_the_worked_example_of_ryslink():
    """Table 2.1. It rounds each time to a whole number; the first word starts at 760."""
    reference = ["Wir", "würden", "gern", "unser", "Unternehmen", "vorstellen"]
    expected = expected_times([760, 782, 805, 827, 846, 919, 961, 1062], reference)
    assert list(expected.values()) == pytest.approx([786, 812, 836, 895, 954, 1062], abs=0.7)
    shown = {"Wir": 800, "möchten": 870, "unser": 1200, "Unternehmen": 1200, "vorstellen": 910}
    assert lateness({word: round(time) for word, time in expected.items()}, shown) == (565, 2)


def test_speech_counts_complete_lines_alone(evaluate):
    files = {
        "out": "P 60 0 50 Dobré ano\nC 300 0 100 Dobré ráno",
        "src": SOURCE,
        "ref": "Dobré ráno",
    }
    command = "delay out --transcript src --reference ref --json --mode "
    captions, speech = (
        json.loads(evaluate(command + m, **files).stdout) for m in ("captions", "speech")
    )
    assert (captions["delay"]["total"], captions["flicker"]["revisions"]) == (10 + 200, 1)
    assert (speech["delay"]["total"], speech["flicker"]["revisions"]) == (250 + 200, 0)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"out": "C 120 0 Dobré ráno"}, "out, line 1: expected `P|C SHOWN START END text`"),
        ({"out": "\nC 1:20 0 100 Dobré"}, "out, line 2: expected"),
        ({"out": "C nan 0 100 Dobré"}, "line 1: expected"),
        ({"out": "Dobré ráno"}, "line 1: expected"),
        ({"out": "C 120 100 0 Dobré"}, "ends at 0, before its start"),
        ({"out": "C 0 100 120 Dobré"}, "before its speech begins"),
        ({"out": "P 120 0 100 Dobré"}, "no complete one"),
        ({"out": "C 120 0 100"}, "out holds no text"),
        ({"out": ""}, "out holds no text"),
        ({"src": "C 50 100 Good\nC 0 40 morning"}, "line 2: it starts before"),
        ({"ref": "Dobré\nráno"}, "src has 1, ref has 2"),
    ],
)
def test_bad_input_gets_no_score(refusal, files, message):
    good = {"out": "C 120 0 100 Dobré ráno", "src": SOURCE, "ref": "Dobré ráno"}
    assert message in refusal("delay out --transcript src --reference ref", **good | files)


def test_cuts_are_shared_granular_or_unique():
    assert compare_cuts([2, 4, 7], [4, 6], 9) == (1, 1, 1)
    assert compare_cuts([], [4], 9) == (0, 0, 0)


def test_methods_are_compared_and_sltev_reads_their_files(evaluate, agrees_with_sltev, tmp_path):
    names = ("turn", "clauses", "word", "pos:1", "pos:3", "annotation", "interpreters")
    options = "".join(f" --method {name}" for name in names)
    result = evaluate(f"splits table --join 4 -o out --rescore pos:1{options}", table=TABLE)
    assert "annotation (oracle)" in result.stdout
    found = json.loads((tmp_path / "out/splits.json").read_text())
    turn, clauses, word, early, late, marked = (found["methods"][name] for name in names[:6])
    assert word["wait, s"] == 0 < early["wait, s"] < late["wait, s"] < turn["wait, s"]
    assert clauses["speech delay, s"] < turn["speech delay, s"] / 2
    assert word["chrF"] < clauses["chrF"] == pytest.approx(turn["chrF"], abs=1)
    assert turn["caption flicker"] == 0 < word["caption flicker"]
    assert marked["words a unit"] == pytest.approx(24 / 7)
    assert found["methods"]["pos:1 + LM"]["wait, s"] == early["wait, s"]
    assert found["agreement"]["annotation"]["word"]["shared"] == 100
    assert found["agreement"]["word"]["annotation"]["granular"] == 85
    for picture in ("quality-delay", "agreement", "timeline"):
        assert (tmp_path / f"out/{picture}.png").read_bytes().startswith(b"\x89PNG")
    references = ["out/sltev/reference1.txt", "out/sltev/reference2.txt"]
    for name in ("turn.speech", "pos-1.speech", "pos-1.captions"):
        agrees_with_sltev(f"out/sltev/{name}.slt", "out/sltev/source.OStt", *references)


def test_a_transcript_gives_real_times(evaluate):
    command = "splits src --reference ref --method turn"
    header, _, row = evaluate(command, src=SOURCE, ref="Dobré ráno").stdout.splitlines()[:3]
    cells = ([cell.strip() for cell in line.split("|")] for line in (header, row))
    assert dict(zip(*cells, strict=True))["wait, s"] == "0.25"


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("english\tczech\nHello there\t\nHi\tAhoj", "", "line 2: the column czech has no words"),
        ("a\tb\nHello\tAhoj", "", "needs a header"),
        ("english\tczech\nHello\tAhoj", "--method annotation", "has no @"),
        (TABLE, "--method best", "there is no segmenter"),
        (TABLE, "--method pos --language cs", "English only"),
    ],
)
def test_a_bad_comparison_is_refused(refusal, table, options, message):
    assert message in refusal(f"splits table {options}", table=table)
