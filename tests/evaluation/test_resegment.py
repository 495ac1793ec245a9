import json
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from benchmarks.resegmentation import boundary_errors, by_mweralign
from benchmarks.translation import read_table, words
from dragoman.evaluation.resegment import encoder as encoder_module
from dragoman.evaluation.resegment.encoder import Encoder
from dragoman.evaluation.resegment.methods import resegment
from dragoman.evaluation.resegment.mwer import cut, mwer_cuts
from dragoman.models.cache import ModelCache

SOURCE = "Where is the station?\nI need a doctor.\nThe soup is cold.\nWe are leaving tomorrow.\n"
REFERENCE = "Kde je nádraží?\nPotřebuji lékaře.\nTa polévka je studená.\nZítra odjíždíme.\n"
TRUTH = ["kde najdu nádraží", "potřebuju doktora", "polévka je úplně studená", "odjíždíme zítra"]
OUTPUT = " ".join(TRUTH)
LETTERS = st.lists(st.sampled_from("abcd"), max_size=6)
ODD_LINES = st.lists(st.sampled_from(["ano", "Vlak.", "…", "7", "train", "@"]), max_size=4).map(
    " ".join
)


@pytest.fixture(scope="module")
def cache(settings):
    """With it, the encoder loads only once."""
    cache = ModelCache(settings.cache)
    encoder = Encoder(cache)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoder_module, "Encoder", lambda _: encoder)
        yield cache


@pytest.fixture(scope="module")
def travel(shared_data):
    rows = read_table(shared_data / "checks" / "travel.tsv")
    return [words(row["czech2"]) for row in rows], [row["czech"] for row in rows]


def errors(lines, segments):
    return sum(Levenshtein.distance(*pair) for pair in zip(lines, segments, strict=True))


@examples(derandomize=True, max_examples=200, deadline=None)
@given(LETTERS, st.lists(LETTERS, min_size=1, max_size=4))
def test_mwer_finds_the_fewest_errors(output, segments):
    least = Levenshtein.distance(output, [word for segment in segments for word in segment])
    assert errors(cut(output, mwer_cuts(output, segments)), segments) == least


def test_mwer_has_the_edit_distance_of_mweralign(travel):
    truth, reference = travel
    output, segments = " ".join(truth).split(), [words(line).split() for line in reference]
    theirs = [line.split() for line in by_mweralign(" ".join(truth), reference)]
    assert errors(cut(output, mwer_cuts(output, segments)), segments) == errors(theirs, segments)


def test_mwer_keeps_its_place_in_a_long_document_with_a_gap():
    rng = random.Random(0)
    segments = [[str(rng.randrange(5000)) for _ in range(10)] for _ in range(5000)]
    truth = [[] if 1000 <= at < 1200 else [*s[:4], "x", *s[6:]] for at, s in enumerate(segments)]
    output = [word for segment in truth for word in segment]
    found = cut(output, mwer_cuts(output, segments))
    assert sum(one != other for one, other in zip(found, truth, strict=True)) <= 4


def test_the_ensemble_makes_half_the_errors_of_mweralign_at_most(travel, cache):
    truth, reference = travel
    ours = resegment(" ".join(truth), reference, None, "ensemble", cache)
    theirs = by_mweralign(" ".join(truth), reference)
    assert 2 * boundary_errors(ours, truth) <= boundary_errors(theirs, truth)


@pytest.mark.parametrize(
    "options",
    [
        "--reference ref",
        "--source src",
        "--reference ref --source src",
        "--reference ref --method similarity",
        "--reference ref --method similarity --measure bertscore",
        "--source src --method similarity",
    ],
)
def test_a_paraphrase_is_cut_by_its_meaning(evaluate, cache, options):
    result = evaluate(f"resegment {options}", OUTPUT, ref=REFERENCE, src=SOURCE)
    assert result.stdout.splitlines() == TRUTH


def test_a_sentence_that_was_left_out_gets_an_empty_line(cache):
    truth = ["Kde je nádraží?", "", "Polévka je studená.", "Odjíždíme zítra."]
    assert resegment(" ".join(truth), REFERENCE.splitlines(), None, "ensemble", cache) == truth


@examples(derandomize=True, max_examples=40, deadline=None)
@given(
    ODD_LINES.filter(bool),
    st.lists(ODD_LINES, min_size=1, max_size=5).filter(any),
    st.sampled_from(["mwer", "similarity", "ensemble"]),
)
def test_no_word_changes_and_each_segment_gets_a_line(cache, output, reference, method):
    lines = resegment(output, reference, None, method, cache)
    assert len(lines) == len(reference)
    assert not any(line for line, wanted in zip(lines, reference, strict=True) if not wanted)
    assert " ".join(lines).split() == output.split()


@pytest.mark.parametrize(
    ("options", "output", "message"),
    [
        ("--reference ref", " \n", "standard input is empty"),
        ("--reference ref --source short", OUTPUT, "ref has 4, short has 1"),
        ("--source short --method mwer", OUTPUT, "mwer needs a --reference"),
        ("--reference ref --method llm", OUTPUT, "needs a --model"),
        ("--reference ref --method llm --model m --endpoint here", OUTPUT, "must begin with http"),
        ("", OUTPUT, "give --reference"),
    ],
)
def test_bad_input_is_refused(refusal, options, output, message):
    assert message in refusal(f"resegment {options}", output, ref=REFERENCE, short="Hello")


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked.append((self.path, self.headers["Authorization"], body))
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps(server.answer).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status = [], 200
        server.command = (
            "resegment --reference ref --method llm --model small --api-key sesame "
            f"--endpoint http://127.0.0.1:{server.server_port}/v1"
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def completion(text):
    return {"choices": [{"message": {"content": text}}]}


def test_a_chat_model_places_cuts_and_changes_no_word(evaluate, endpoint):
    endpoint.answer = completion(
        "1. Kde najdu\n2. nádraží potřebuji doktora\n\n"
        "3. Polévka je úplně studená!\n4. odjíždíme zítra"
    )
    result = evaluate(endpoint.command, OUTPUT, ref=REFERENCE)
    assert result.stdout.splitlines() == ["kde najdu", "nádraží potřebuju doktora", *TRUTH[2:]]
    [(path, key, body)] = endpoint.asked
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer sesame", "small")
    assert REFERENCE in body["messages"][0]["content"]


def test_a_useless_answer_leaves_its_window_to_word_alignment(evaluate, endpoint, caplog):
    endpoint.answer = completion("\n".join(TRUTH))
    result = evaluate(endpoint.command, f"{OUTPUT} ano ne", ref=REFERENCE + "Ano.\nNe.\n")
    assert result.stdout.splitlines()[4:] == ["ano", "ne"]
    assert "1 of 2 answers were useless" in caplog.text + result.stderr


@pytest.mark.parametrize(
    ("status", "answer", "message"),
    [
        (200, completion(REFERENCE), "never answered with the text"),
        (200, {"hello": 1}, "did not answer with a chat completion"),
        (401, {}, "HTTP Error 401"),
    ],
)
def test_an_endpoint_that_fails_is_named(refusal, endpoint, status, answer, message):
    endpoint.status, endpoint.answer = status, answer
    assert message in refusal(endpoint.command, OUTPUT, ref=REFERENCE)
