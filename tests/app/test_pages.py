import io
import re
import sqlite3
from contextlib import closing
from html import unescape

import pytest

from dragoman.app.access import caller_on_socket
from dragoman.app.console import create_app
from dragoman.app.status import LineStatus, Report
from dragoman.names.own_list import OwnList
from dragoman.store import comparing, people, review
from dragoman.store.database import DATABASE_FILE
from tests.support.calls import NASTY, add_call, correct, new_log

PAGES = "/ /try /calls /review /compare /corpus /models /phrases /places /administration /account"
ADMINISTRATORS_ONLY = re.compile(r"/(administration|corpus/|models/|phrases/)|.*erase|/compare/rem")


@pytest.fixture
def log(tmp_path):
    return new_log(tmp_path / "data")


@pytest.fixture
def app(log):
    return create_app(log.settings, LineStatus("sip:line@127.0.0.1"))


class Operator:
    def __init__(self, app, log=None, name="admin", role=people.ADMINISTRATOR):
        self.client = app.test_client()
        if log:
            people.add(log, name, role)
            self.client.get(people.new_link(log, name).removeprefix(log.settings.web.origin))
        self.token = re.search(r'name="csrf_token" value="(.*?)"', self.get("/account").text)[1]

    def get(self, path):
        return self.client.get(path, follow_redirects=True)

    def post(self, path, **form):
        return self.client.post(path, data=form | {"csrf_token": self.token})


def routes(app):
    for rule in app.url_map.iter_rules():
        path = re.sub("<.*?>", "1", re.sub("<any.*?>", "promote", rule.rule))
        if not path.startswith(("/healthz", "/static", "/sign-in")):
            yield from ((method, path) for method in rule.methods & {"GET", "POST"})


def test_every_route_needs_a_sign_in_a_token_and_the_role(app, log):
    stranger, reviewer = Operator(app), Operator(app, log, "eva", people.REVIEWER)
    for method, path in routes(app):
        answer = stranger.post(path) if method == "POST" else stranger.client.get(path)
        assert answer.location.startswith("/sign-in"), path
        assert "default-src 'self'" in answer.headers["Content-Security-Policy"]
        if method == "POST":
            assert "out of date" in reviewer.client.post(path).text, path
        if ADMINISTRATORS_ONLY.match(path):
            answer = reviewer.post(path) if method == "POST" else reviewer.get(path)
            assert answer.status_code == 403, path


def test_the_socket_needs_the_cookie_and_our_origin(app, log):
    cookie = Operator(app, log).client.get_cookie("dragoman").value
    ours = {"host": "here:80", "origin": "http://here:80", "cookie": f"dragoman={cookie}"}
    assert caller_on_socket(app, ours) == "admin"
    for change in ({"origin": "http://here:81"}, {"origin": None}, {"cookie": "dragoman=x"}):
        assert caller_on_socket(app, ours | change) is None


def test_signing_in_changing_the_password_and_signing_out(app, log):
    password, visitor = people.add(log, "eva", people.REVIEWER), Operator(app)
    assert visitor.post("/sign-in", name="eva", password="wrong").status_code == 401
    assert visitor.post("/sign-in?next=//x.invalid", name="Eva", password=password).location == "/"
    visitor.token = re.search(r'name="csrf_token" value="(.*?)"', visitor.get("/").text)[1]
    assert visitor.post("/account", old="wrong", new="x" * 12).status_code == 400
    cookie = visitor.client.get_cookie("dragoman").value
    visitor.post("/sign-out")
    visitor.client.set_cookie("dragoman", cookie)
    assert visitor.client.get("/calls").status_code == 302


def test_markup_stays_text_on_every_page(app, log):
    admin = Operator(app, log)
    assert {admin.get(path).status_code for path in PAGES.split()} == {200}
    call, [first, second, third] = add_call(log, NASTY, NASTY, "Hi", translation=NASTY)
    correct(log, first, f"{NASTY} too", f"{NASTY} too")
    correct(log, third, "Hi <script>", "Ahoj <script>")
    assert admin.post(f"/phrases/{third.id}/approve", version=1).status_code == 303
    table = "source\t<script>A\tB\n" + "\t".join([NASTY] * 3)
    admin.post("/compare", file=(io.BytesIO(table.encode()), "t.tsv"))
    assert admin.post("/places", name="U <script>", kind="sight").status_code == 303
    showing = ["/calls", "/calls?q=script", f"/calls/{call.id}", "/review", "/phrases", "/compare"]
    showing += [f"/review/{first.id}", f"/review/{second.id}", "/places", "/calls?q=<script>"]
    for path in [*showing, *PAGES.split()]:
        page = admin.get(path)
        assert page.status_code == 200
        assert not re.search("<script>|<b x|</textarea><b", page.text), path
        assert path not in showing or "<script>" in unescape(page.text), path


def test_a_late_save_keeps_both_texts_and_listening_is_logged(app, log):
    eva, jan = (Operator(app, log, name, people.REVIEWER) for name in ("eva", "jan"))
    call, [turn, _] = add_call(log, "I have a fever.", "Good day.")
    assert eva.get("/review/next").request.path != jan.get("/review/next").request.path
    assert jan.get(f"/turns/{turn.id}/audio").data[:4] == b"fLaC"
    assert people.accesses(log, 0, 1, call.id)[0][2:4] == ("jan", "listened to turn 1")
    eva.post(f"/review/{turn.id}", version=0, transcript="By Eva", translation="")
    late = jan.post(f"/review/{turn.id}", version=0, transcript="By Jan", translation="")
    assert late.status_code == 409
    assert "By Eva" in late.text and "By Jan</textarea>" in late.text
    assert review.find_turn(log, turn.id).transcript == "By Eva"


def test_a_blind_comparison_counts_a_tie_for_both(app, log):
    admin, rows = Operator(app, log), "".join(f"\ns{n};good;bad" for n in range(8))
    admin.post("/compare", file=(io.BytesIO(f"Source;Alpha;Beta{rows}".encode()), "t.csv"))
    for count in range(8):
        page = admin.get("/compare").text.partition("</form>\n<section")[0]
        item = re.search(r'action="(/compare/\d+)"', page)[1]
        good = "left" if page.index(">good<") < page.index(">bad<") else "right"
        admin.post(item, better=good if count else "neither", acceptable=good)
    assert tuple(comparing.results(log)[0]) == ("Alpha", "Beta", 8, 8, 8, 1, 8, 0)


def test_bad_input_gets_its_cause(app, log):
    admin = Operator(app, log)
    add_call(log, "Hello", number="+44 7700 900123")
    for answer, cause in [
        (admin.get("/calls?since=yesterday"), "since"),
        (admin.get("/review/99999999999999999999"), "Not Found"),
        (admin.post("/models/retrain"), "review some turns"),
        (admin.post("/models/none/promote"), "no finished model"),
        (admin.post("/administration/erase", number="7700 900123"), "country code"),
        (admin.post("/places", file=(io.BytesIO(b""), "my.csv")), ">my.csv holds no names"),
    ]:
        assert answer.status_code in (400, 404) and cause in answer.text
    assert admin.post("/administration/erase", number="0044 7700-900123").status_code == 303
    admin.post("/places", file=(io.BytesIO("Hotel Růže\nPenzion Eva".encode()), "my.txt"))
    admin.post("/places", remove="Penzion Eva")
    assert [place.name for place in OwnList(log.shared).read()] == ["Hotel Růže"]


def test_without_its_database_the_console_says_so_and_health_answers(app, log):
    admin, (call, _) = Operator(app, log), add_call(log, "Hello")
    with closing(sqlite3.connect(log.shared / DATABASE_FILE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "locked" in admin.get(f"/calls/{call.id}").text
    (log.shared / DATABASE_FILE).unlink()
    app.extensions["dragoman"].status.beat(Report(taking_calls=True))
    assert admin.get("/healthz").json == {"taking_calls": True, "faults": []}
    page = admin.get("/")
    assert page.status_code == 503 and "The database can't be used" in unescape(page.text)
    assert not (log.shared / DATABASE_FILE).exists()
