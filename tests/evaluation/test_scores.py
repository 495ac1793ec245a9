import json

import jiwer
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate.ribes_score import sentence_ribes

from dragoman.evaluation import scores
from dragoman.evaluation.ratings import correlations, read_ratings
from dragoman.evaluation.ribes import ribes

OUTPUTS = ["Kde je hlavní nádraží v Brně?", "", "Chci dvě jízdenky do Prahy, prosím.", "Ano."]
FIRST = ["Kde je v Brně hlavní nádraží?", "Děkuji.", "Chci dva lístky do Prahy, prosím.", "Ano."]
SECOND = ["Kde je hlavní nádraží?", "Díky moc.", "Dvě jízdenky do Prahy.", "Jo."]
WORDS = st.lists(st.sampled_from("abcde"), min_size=1, max_size=12)


def lines(texts):
    return "\n".join(texts) + "\n"


def test_scores_agree_with_sacrebleu_and_jiwer(evaluate, tmp_path):
    command = "score --reference a --reference b --json --segments out"
    found = json.loads(evaluate(command, lines(OUTPUTS), a=lines(FIRST), b=lines(SECOND)).stdout)
    for name, score in (("BLEU", sacrebleu.corpus_bleu), ("chrF", sacrebleu.corpus_chrf)):
        assert found[name]["value"] == pytest.approx(score(OUTPUTS, [FIRST, SECOND]).score)
    assert found["WER"]["value"] == pytest.approx(100 * jiwer.wer(FIRST, OUTPUTS))
    rows = [row.split("\t") for row in (tmp_path / "out").read_text().splitlines()[1:]]
    for row, output, *references in zip(rows, OUTPUTS, FIRST, SECOND, strict=True):
        assert row[1] == f"{sacrebleu.sentence_bleu(output, references).score:.2f}"
        assert row[2] == f"{sacrebleu.sentence_chrf(output, references).score:.2f}"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(WORDS, st.lists(WORDS, min_size=1, max_size=2))
def test_ribes_agrees_with_nltk(output, references):
    assert ribes(output, references) == pytest.approx(sentence_ribes(references, output))


def test_an_interval_has_the_width_that_theory_gives():
    value, low, high = scores.percentage([(at % 2, 1) for at in range(400)]).estimate()
    assert (value, low, high) == pytest.approx((50, 45.1, 54.9), abs=0.7)


def test_a_small_steady_gain_is_told_from_chance():
    before, after = scores.mean(range(50)), scores.mean([value + 0.5 for value in range(50)])
    assert after.estimate().low < before.value
    assert after.gain_over(before) == pytest.approx((0.5, 0.5, 0.5))


def test_correlations_with_ties():
    found = correlations([1, 2, 2, 10], [1, 3, 2, 4])
    assert found["Pearson"] == pytest.approx(13.5 / (52.75 * 5) ** 0.5)
    assert found["Spearman"] == pytest.approx(4.5 / (4.5 * 5) ** 0.5)
    assert correlations([1, 1, 1], [1, 2, 3])["Pearson"] is None


def test_ratings_are_correlated_with_each_metric(evaluate):
    command = "score --reference a --ratings r --json --bertscore"
    found = json.loads(evaluate(command, lines(OUTPUTS), a=lines(FIRST), r="80\n0\n70\n100").stdout)
    assert found["chrF"]["Pearson"] > 0.9
    assert found["BERTScore"]["Spearman"] > 0.7
    assert found["WER"]["Pearson"] < 0


@pytest.mark.parametrize(
    "text", ["1,5\n2,5\n3,5\n", "Ratings of May\n\nSegment;Rating\n2;2,5\n1;1,5\n;\n3;3,5\n"]
)
def test_ratings_as_a_spreadsheet_saves_them(tmp_path, text):
    (tmp_path / "ratings").write_text(text)
    assert read_ratings(tmp_path / "ratings", 3) == [1.5, 2.5, 3.5]


@pytest.mark.parametrize(
    ("output", "reference", "ratings", "message"),
    [
        ("a\nb\n", "a\nb\nc\n", "1\n2\n3", "standard input has 2, a has 3"),
        ("\n\n\n", "a\nb\nc\n", "1\n2\n3", "standard input is empty"),
        ("a\nb\nc\n", "a\n\nc\n", "1\n2\n3", "a, line 2: the reference is empty"),
        ("a\nb\nc\n", "a\nb\nc\n", "1\n2\n", "2 ratings for 3 segments"),
        ("a\nb\nc\n", "a\nb\nc\n", "1\nnan\n3", "line 2: 'nan' is not a rating"),
        ("a\nb\nc\n", "a\nb\nc\n", "segment,rating\n1,1\n2,2\n2,3", "no rating for segment 3"),
        ("a\nb\nc\n", "a\nb\nc\n", "2\n2\n2", "not all equal"),
    ],
)
def test_bad_input_gets_no_score(refusal, output, reference, ratings, message):
    assert message in refusal("score --reference a --ratings r", output, a=reference, r=ratings)
