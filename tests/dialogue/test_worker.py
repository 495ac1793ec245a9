import pytest

from dragoman.audio.samples import silence
from dragoman.dialogue.worker import Abandoned, Backlog, Cancel, Confirm, Submit


def test_confirmed_turns_go_before_older_speculation():
    backlog = Backlog()
    for request in [*(Submit(job, silence(0)) for job in range(4)), Confirm(3), Confirm(2)]:
        backlog.apply(request)
    order = []
    for _ in range(4):
        order.append(backlog.most_urgent()[0])
        backlog.apply(Cancel(order[-1]))
    assert order == [2, 3, 0, 1]


def test_cancelled_work_stops_and_a_late_confirmation_does_not_revive_it():
    backlog = Backlog()
    for request in (Submit(0, silence(0)), Submit(1, silence(0)), Cancel(0), Confirm(0)):
        backlog.apply(request)
    with pytest.raises(Abandoned):
        backlog.check_wanted(0)
    assert backlog.most_urgent()[0] == 1
