import pytest

from dragoman.mt.reading import Sentence
from dragoman.mt.stakes import is_high_stakes


@pytest.mark.parametrize(
    ("text", "language", "high"),
    [
        ("She has stopped breathing.", "en", True),
        ("Don't open that.", "en", True),
        ("Is there a fireplace?", "en", False),
        ("Tam nechoďte.", "cs", True),
        ("Jednu tabletu ráno.", "cs", True),
        ("V neděli máme zavřeno.", "cs", False),
    ],
)
def test_negation_health_and_danger_raise_the_stakes(text, language, high):
    assert is_high_stakes(Sentence(text, language, [])) == high
