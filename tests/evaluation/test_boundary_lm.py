import math

import pytest

from dragoman.asr.domain import load_domain
from dragoman.evaluation.boundary_lm import boundary_log_odds, choose


@pytest.fixture(scope="module")
def lm(settings):
    return load_domain(settings, "cs").lm


def test_the_score_is_what_the_words_before_the_boundary_add(lm):
    state = lm.sentence_start
    for word in ("mám", "alergii", "na"):
        state = lm.step(state, word)[1]
    gain = lm.step(state, "ořechy")[0] - lm.step((), "ořechy")[0]
    found = boundary_log_odds(lm, ["mám", "alergii", "na"], ["ořechy"])
    assert found == pytest.approx(math.log(10) * gain)


def test_a_unit_takes_the_form_that_follows_the_one_before(lm):
    forms = [("Voda.", 0.0), ("Vody.", 0.5), ("Vodou.", 0.5)]
    assert choose(lm, [[("Sklenici", 0.0)], forms]) == ["Sklenici", "Vody."]
    assert choose(lm, [[("Sklenici", 0.0)], [forms[0], ("Vody.", 20.0)]])[1] == "Voda."
