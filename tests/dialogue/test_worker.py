import os
import signal
from contextlib import closing

import pytest

from dragoman.dialogue import scheduler
from dragoman.dialogue.work import Interpret, Say
from dragoman.dialogue.worker import Abandoned, Backlog, Cancel, Confirm, Submit
from tests.support.programs import eventually


def test_confirmed_turns_go_before_older_speculation():
    backlog = Backlog()
    for request in [*(Submit(job, Say("", "en")) for job in range(4)), Confirm(3), Confirm(2)]:
        backlog.apply(request)
    order = []
    for _ in range(4):
        order.append(backlog.most_urgent()[0])
        backlog.apply(Cancel(order[-1]))
    assert order == [2, 3, 0, 1]


def test_cancelled_work_stops_and_a_late_confirmation_does_not_revive_it():
    backlog = Backlog()
    for request in (Submit(0, Say("", "en")), Submit(1, Say("", "en")), Cancel(0), Confirm(0)):
        backlog.apply(request)
    with pytest.raises(Abandoned):
        backlog.check_wanted(0)
    assert backlog.most_urgent()[0] == 1


def test_a_hung_worker_is_replaced(settings, english_voice, monkeypatch):
    speech = Interpret(english_voice.speak("Thank you very much."))
    with closing(scheduler.Scheduler(settings)) as engines:
        engines.started.result()
        hung = engines.worker_pid
        os.kill(hung, signal.SIGSTOP)
        given_up, waiting = engines.submit(speech), engines.submit(speech)
        monkeypatch.setattr(scheduler, "_HUNG_AFTER_S", 0)
        given_up.cancel()
        assert eventually(waiting.result).failed
        eventually(lambda: engines.is_ready and engines.worker_pid != hung)
        assert (
            "děkuj" in eventually(engines.submit(speech).result).units[0].translation.text.lower()
        )
