"""Review, erasure, expiry and backups, on both kinds of database."""

import itertools
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest
from sqlalchemy import create_engine

from dragoman.config import load_settings
from dragoman.errors import DragomanError
from dragoman.models.learned import read_learned
from dragoman.store import browsing, erasure, people, phrase_book, review, statistics, trained
from dragoman.store.backup import back_up, restore
from dragoman.store.browsing import Filters
from dragoman.store.call_log import CallLog
from dragoman.store.corpus import utterances
from dragoman.store.database import _engine, migrate
from dragoman.store.lanes import Lane
from tests.support.calls import add_call, call_id, correct, new_log
from tests.support.postgres import postgres

_NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def server_url():
    with postgres() as server:
        yield server.url


@pytest.fixture(params=["sqlite", "postgresql"])
def options(request):
    if request.param == "sqlite":
        return {}
    server, name = request.getfixturevalue("server_url"), f"test{next(_NUMBERS)}"
    engine = create_engine(server.replace(":", "+psycopg:", 1), isolation_level="AUTOCOMMIT")
    with engine.connect() as database:
        database.exec_driver_sql(f"CREATE DATABASE {name}")
    return {"store.url": server.removesuffix("postgres") + name}


@pytest.fixture
def log(tmp_path, options):
    return new_log(tmp_path / "data", **options)


def found(log, **filters):
    return [turn.heard for turn in browsing.search_turns(log, Filters(**filters), 50)]


def files_holding(folder, word):
    return [path.name for path in folder.rglob("*") if path.is_file() and word in path.read_bytes()]


def approved_call(log, word, **options):
    call, [turn] = add_call(log, f"Where is {word}?", **options)
    correct(log, turn, f"Where is the {word}?", f"Kde je {word}?")
    phrase_book.approve(log, turn.id, 1, "admin")
    return call


def add_model(log, *calls):
    with trained.sole_run(log):
        name = trained.begin(log, "en", "admin")
        (trained.folder_of(log, name) / "lm.arpa").write_text("a model")
        trained.finish(log, name, [call.id for call in calls], {"turns": 1})
    return name


def test_search_finds_words_as_they_are_typed_and_lists_come_in_pages(log):
    old, _ = add_call(log, "The station?", days_ago=3, translation="Nádraží?", number="+44123")
    new, [_, turn] = add_call(log, "No stations here.", "A turtle", outcome="not_heard")
    correct(log, turn, "A trdelník")
    assert found(log, q="STATION") == ["No stations here.", "The station?"]
    assert (
        found(log, q='"nadrazi" (the*') == found(log, q="station", caller="123") == ["The station?"]
    )
    assert found(log, q="station", until=old.started_at.date()) == ["The station?"]
    assert found(log, q="trdelnik", outcome="not_heard") == ["A turtle"]
    assert found(log, q="%") == found(log, q="station turtle") == found(log, language="cs") == []
    [first] = browsing.list_calls(log, Filters(), 1)
    [second] = browsing.list_calls(log, Filters(after_call=first.id), 5)
    assert (first.id, first.turns, second.id, second.opening) == (new.id, 2, old.id, "The station?")


def test_the_queue_puts_risk_first_and_only_the_sample_gives_the_error_rate(log):
    _, [medical, plain] = add_call(log, "I am allergic to penicillin.", "Good day.")
    add_call(log, "A turtle", "More", outcome="not_heard")
    _, [sampled] = add_call(log, "one two tree four", id_=call_id(sampled=True))
    prank, _ = add_call(log, "My heart hurts, ha ha.")
    review.exclude_call(log, prank.id, "eva")
    lanes = [Lane.MEDICAL, Lane.DOUBTFUL, Lane.SAMPLE, Lane.DOUBTFUL, Lane.OTHER]
    assert [turn.lane for turn in review.queue(log, "eva", 9)] == lanes
    review.claim(log, medical.id, "eva")
    assert review.queue(log, "jan", 1)[0].lane == Lane.DOUBTFUL
    correct(log, plain, "All of this was wrong.")
    correct(log, medical, "_NOISE_", is_excluded=True)
    assert review.queue(log, "eva", 1)[0].id == sampled.id
    correct(log, sampled, "_EHM_HMM_ One, 2, three four.", is_acceptable=True)
    [today] = statistics.daily(log, datetime.now(UTC).date(), 1)
    assert (today.calls, today.turns, today.asked_again, today.median_delay_ms) == (4, 6, 2, 600)
    assert (today.sample, statistics.acceptability(log)) == ({"en": (1, 4)}, (1, 1))
    assert {said.heard for said in utterances(log)} == {plain.heard, sampled.heard}


def test_of_operators_who_save_at_once_one_wins_and_the_others_are_told(log):
    _, [turn] = add_call(log, "A turtle")
    together = threading.Barrier(4)

    def save(name):
        together.wait()
        try:
            return review.save_edit(log, turn.id, 0, name, review.Edit(name)) or name
        except review.EditConflict:
            return None

    with ThreadPoolExecutor(4) as pool:
        [winner] = filter(None, pool.map(save, "abcd"))
    correct(log, turn, "Later")
    history = [(edit.author, edit.transcript) for edit in review.history(log, turn.id)]
    assert history == [("eva", "Later"), (winner, winner)]


def test_a_phrase_must_pass_the_checks_and_goes_with_its_edit(log):
    _, [turn] = add_call(log, "Take two.")
    for version, (czech, fault) in enumerate(
        [("Vezměte tři.", "numbers"), ("Neberte dva.", "negation")]
    ):
        correct(log, turn, "Take two.", czech)
        with pytest.raises(DragomanError, match=fault):
            phrase_book.approve(log, turn.id, version + 1, "admin")
    correct(log, turn, "_INHALE_ Take two.", "Vezměte dva.")
    with pytest.raises(DragomanError, match="changed"):
        phrase_book.approve(log, turn.id, 2, "admin")
    phrase_book.approve(log, turn.id, 3, "admin")
    assert read_learned(log.shared).phrases == [("Take two.", "Vezměte dva.")]
    correct(log, turn, "Take two.", "Vezměte sto.")
    assert read_learned(log.shared).phrases == []


def test_erasure_reaches_all_that_came_of_a_call_and_outlasts_a_restore(log, tmp_path):
    by_key = approved_call(log, "zzkey", number="+1555")
    by_number = approved_call(log, "zznumber", number="+44123")
    kept = approved_call(log, "zzkept")
    clean, unused, serving = add_model(log, kept), add_model(log, by_key), add_model(log, by_number)
    for name in (clean, serving):
        trained.promote(log, name)
    password = people.add(log, "eva", people.REVIEWER)
    back_up(log, tmp_path / "backup.tar")
    log.save(by_key.model_copy(update={"erased_at": datetime.now(UTC)}), None, None)
    assert erasure.erase_caller(log, by_number.caller_hash) == 1
    # A node's journal brings a call that began before the erasure.
    add_call(log, "zznumber late", number="+44123", days_ago=1)
    add_call(log, "After the backup")

    def check(log):
        assert [said.call_id for said in utterances(log)] == [kept.id]
        assert read_learned(log.shared).phrases == [("Where is the zzkept?", "Kde je zzkept?")]
        assert files_holding(log.shared, b"zznumber") == files_holding(log.shared, b"zzkey") == []
        assert not browsing.list_calls(log, Filters(caller="123"), 5)
        assert not trained.folder_of(log, unused).exists()
        assert trained.in_use(log)["en"].state == trained.OUTDATED

    check(log)
    with pytest.raises(DragomanError, match="--replace"):
        restore(log.settings, tmp_path / "backup.tar")
    log.engine.dispose()
    restore(log.settings, tmp_path / "backup.tar", replace=True)
    check(log := CallLog(log.settings))
    assert [path.name[:32] for path in log.shared.glob("recordings/*/*")] == [kept.id]
    assert people.sign_in(log, "eva", password, "here")
    trained.roll_back(log, serving)
    assert read_learned(log.shared).lms == {"en": f"models/{clean}"}
    assert not trained.folder_of(log, serving).exists()
    add_call(log, "A new call", number="+44123")
    assert found(log, q="new") == ["A new call"]


def test_a_backup_taken_while_calls_run_restores_into_an_empty_folder(log, tmp_path):
    call = approved_call(log, "station")
    trained.promote(log, add_model(log, call))
    with ThreadPoolExecutor(1) as line:
        writing = line.submit(lambda: [add_call(log, "Hello", "Again") for _ in range(8)])
        back_up(log, tmp_path / "backup.tar")
        writing.result()
    restore(elsewhere := load_settings(options={"data": tmp_path / "new"}), tmp_path / "backup.tar")
    copy = CallLog(elsewhere)
    assert found(copy, q="station") == ["Where is station?"]
    assert all(said.audio.is_file() for said in utterances(copy, unreviewed=True))
    assert read_learned(copy.shared) == read_learned(log.shared)
    assert (copy.shared / "caller.key").read_bytes() == (log.shared / "caller.key").read_bytes()
    (tmp_path / "cut.tar").write_bytes((tmp_path / "backup.tar").read_bytes()[:5000])
    with pytest.raises(DragomanError, match="damaged"):
        restore(elsewhere, tmp_path / "cut.tar", replace=True)


def test_words_expire_and_those_in_the_corpus_later(log):
    add_call(log, "fresh", days_ago=89)
    add_call(log, "stale", days_ago=91)
    approved_call(log, "corpus", days_ago=91)
    approved_call(log, "ancient", days_ago=731)
    assert erasure.expire(log, datetime.now(UTC)) == 2
    assert set(found(log, language="en")) == {"fresh", "Where is corpus?", None}
    assert len(list(log.shared.glob("recordings/*/*"))) == 2
    assert len(read_learned(log.shared).phrases) == 1


def test_an_older_database_is_backed_up_first_and_its_time_starts_with_the_upgrade(
    tmp_path, options
):
    settings = load_settings(options={"data": tmp_path, **options})
    with _engine(settings).begin() as database:
        migrate(database, "0001")
        database.exec_driver_sql(
            "INSERT INTO calls (id, started_at) VALUES ('a', '2020-01-02 03:00:00')"
        )
        database.exec_driver_sql(
            "INSERT INTO turns VALUES (1, 'a', 1, 0, 1, 'en', 'not_heard', 5, '{}', '{}', "
            "0.2, NULL, 'An old word', NULL, 'recordings/a.flac')"
        )
    log = CallLog(settings)
    [backup] = tmp_path.glob("backups/*0001.tar")
    assert tarfile.is_tarfile(backup)
    assert found(log, q="old", until=date(2020, 1, 2)) == ["An old word"]
    assert len(review.queue(log, "eva", 5)) == 1
    assert erasure.expire(log, datetime.now(UTC) + timedelta(days=89)) == 0
    assert erasure.expire(log, datetime.now(UTC) + timedelta(days=91)) == 1
    log.engine.dispose()
    restore(settings, backup, replace=True)
    assert found(CallLog(settings), q="old") == ["An old word"]


def test_sign_in_attempts_are_limited_and_a_link_works_once(log):
    link = people.first_link(log).rpartition("/")[2]
    assert people.signed_in(log, link) is None
    session = people.sign_in_by_link(log, link)
    assert people.signed_in(log, session).role == people.ADMINISTRATOR
    assert people.sign_in_by_link(log, link) is people.first_link(log) is None
    password = people.set_password(log, "Admin")
    assert people.signed_in(log, session) is None
    assert files_holding(log.shared, password.encode()) == []
    assert not any(people.sign_in(log, "admin", "wrong", f"address {n}") for n in range(5))
    with pytest.raises(people.TooManyAttempts):
        people.sign_in(log, "admin", password, "another")
    with pytest.raises(DragomanError, match="only administrator"):
        people.remove(log, "admin")
