import gzip
import math
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.arpa import write_model
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.lm_bootstrap.interpolate import interpolate, tune_weights, with_common_vocabulary
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.lm_bootstrap.prune import prune
from dragoman.lm_bootstrap.texts import sentences_of
from dragoman.lm_bootstrap.vocabulary import restrict
from dragoman.text.tables import read_rows

CORPUS = Path(__file__).parents[2] / "corpus"


def texts(words):
    return st.lists(
        st.lists(st.sampled_from(words), min_size=1, max_size=6), min_size=1, max_size=25
    )


def assert_each_context_sums_to_one(ngrams):
    model = LanguageModel(ngrams)
    words = [*model.words, "unheard"]
    states = frontier = {(), model.sentence_start}
    while frontier:
        frontier = {model.step(state, word)[1] for state, word in product(frontier, words)} - states
        states = states | frontier
    for state in states:
        total = sum(10 ** model.step(state, word)[0] for word in words)
        assert total + 10 ** model.end_score(state) == pytest.approx(1, abs=1e-9)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    texts("abcd"),
    texts("cdef"),
    st.integers(1, 5),
    st.floats(0.01, 0.99),
    st.sampled_from([1e-4, 1e-2, 1.0]),
    st.sets(st.sampled_from("abcdef")),
)
def test_each_context_sums_to_one_after_every_step(one, other, order, weight, threshold, lexicon):
    first = estimate(one, order)
    second = restrict(estimate(other, order), lexicon)
    parts = with_common_vocabulary([first, second], ["extra"])
    mixture = interpolate(parts, [weight, 1 - weight])
    for model in (first, second, *parts, mixture, prune(mixture, threshold)):
        assert_each_context_sums_to_one(model)


@pytest.fixture(scope="module")
def travel():
    """Two texts to learn from, and a third that is like the first."""

    def english(name):
        return list(sentences_of((cells[0] for _, cells in read_rows(CORPUS / name)), "en"))

    transport = english("getting-around.tsv")
    return transport[::2], english("stay-eat-shop.tsv")[::2], transport[1::10]


@pytest.fixture(scope="module")
def parts(travel):
    return with_common_vocabulary([estimate(text, 4) for text in travel[:2]])


@pytest.fixture(scope="module")
def mixture(travel, parts):
    return interpolate(parts, tune_weights(parts, travel[2]))


def perplexity(ngrams, sentences):
    return LanguageModel(ngrams).perplexity(sentences).without_unknown


def test_bigrams_follow_the_formula_of_chen_and_goodman(travel):
    marked = [["<s>", *words, "</s>"] for words in travel[0]]
    bigrams = Counter(pair for words in marked for pair in pairwise(words))
    preceding = Counter(word for _, word in bigrams)

    def smoothed(counts, all_counts, word, shorter):
        n = Counter(all_counts.values())
        y = n[1] / (n[1] + 2 * n[2])
        discount = [0] + [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        saved = sum(discount[min(count, 3)] for count in counts.values())
        kept = counts[word] - discount[min(counts[word], 3)]
        return (kept + saved * shorter) / counts.total()

    model = LanguageModel(estimate(travel[0], 2))
    after_the = Counter({word: count for (first, word), count in bigrams.items() if first == "the"})
    for word in ("train", "please", "unheard"):
        unigram = smoothed(preceding, preceding, word, 1 / (len(preceding) + 1))
        expected = smoothed(after_the, bigrams, word, unigram)
        assert 10 ** model.step(model.step((), "the")[1], word)[0] == pytest.approx(expected)


def test_the_tuned_mixture_beats_its_parts_and_other_weights(travel, parts, mixture):
    rivals = [*parts, interpolate(parts, [0.3, 0.7]), interpolate(parts, [0.99, 0.01])]
    assert perplexity(mixture, travel[2]) < min(perplexity(each, travel[2]) for each in rivals)


def test_a_listed_ngram_has_the_weighted_mean_of_the_parts(travel, parts):
    words = travel[1][0][:3]

    def last_word(ngrams):
        model = LanguageModel(ngrams)
        return 10 ** (model.score(words, end=False) - model.score(words[:-1], end=False))

    expected = 0.25 * last_word(parts[0]) + 0.75 * last_word(parts[1])
    assert last_word(interpolate(parts, [1, 3])) == pytest.approx(expected)


def test_pruning_halves_the_model_at_little_cost(travel, mixture):
    pruned = prune(mixture, 3e-6)
    assert sum(pruned.counts) < sum(mixture.counts) / 2
    assert perplexity(pruned, travel[2]) < 1.15 * perplexity(mixture, travel[2])


@pytest.mark.parametrize("threshold", [0, 1e-5, 1])
def test_kenlm_loads_the_file_and_agrees(tmp_path, travel, mixture, threshold):
    kenlm = pytest.importorskip("kenlm")
    path = tmp_path / "lm.arpa"
    write_model(prune(mixture, threshold), path)
    theirs, ours = kenlm.Model(str(path)), LanguageModel.load(path)
    scores = [theirs.score(" ".join(words)) for words in travel[2]]
    assert [ours.score(words) for words in travel[2]] == pytest.approx(scores, abs=1e-3)
    expected = 10 ** (-sum(scores) / sum(len(words) + 1 for words in travel[2]))
    assert ours.perplexity(travel[2]).with_unknown == pytest.approx(expected, rel=1e-5)


def test_the_arpa_text_alone_gives_the_same_model(tmp_path, travel, mixture):
    write_model(mixture, tmp_path / "lm.arpa")
    (tmp_path / "copy.gz").write_bytes(gzip.compress((tmp_path / "lm.arpa").read_bytes(), 1))
    parsed = LanguageModel.load(tmp_path / "copy.gz").perplexity(travel[2])
    assert parsed.without_unknown == pytest.approx(perplexity(mixture, travel[2]), rel=1e-5)


def test_a_replaced_arpa_file_counts_more_than_the_old_arrays(tmp_path):
    path = tmp_path / "lm.arpa"
    write_model(estimate([["old"]], 2), path)
    path.write_text("\\data\\\nngram 1=2\n\n\\1-grams:\n-0.5 new\n-0.2 </s>\n\n\\end\\\n")
    assert math.isclose(LanguageModel.load(path).score(["new"]), -0.7)
    path.write_text("\\data\\\nngram 1=3\n\n\\1-grams:\n-0.5 new\n")
    with pytest.raises(DragomanError, match="3 1-grams"):
        LanguageModel.load(path)
