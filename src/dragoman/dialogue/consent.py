"""Whether what a person says may be kept."""

import math
from typing import Literal

from dragoman.dialogue.turn import Turn

_AGREE_KEY = "1"
# The notice is in English, so a local who answers in Czech has not had it.
_LEAST_ENGLISH_PROBABILITY = 0.9


class Consent:
    """Follows the recording notice through a call. Times are seconds into the call."""

    def __init__(self, mode: Literal["on", "opt-in", "off"]) -> None:
        self.notice = {"on": "recorded", "opt-in": "may_we_record", "off": "not_recorded"}[mode]
        self._notice_ends_s = math.inf

    @property
    def notice_is_owed(self) -> bool:
        return self.notice != "not_recorded" and self._notice_ends_s == math.inf

    def notice_queued(self, ends_s: float) -> None:
        self._notice_ends_s = ends_s

    def line_cut_short(self, now_s: float) -> None:
        if now_s < self._notice_ends_s:
            self._notice_ends_s = math.inf

    def agrees_by(self, key: str) -> bool:
        """True when this key opts in; the notice that the call is recorded is then owed."""
        if key != _AGREE_KEY or self.notice != "may_we_record":
            return False
        self.notice, self._notice_ends_s = "recorded", math.inf
        return True

    def covers(self, turn: Turn) -> bool:
        surely_english = all(
            (heard := unit.transcript)
            and heard.language == "en"
            and heard.language_probability >= _LEAST_ENGLISH_PROBABILITY
            for unit in turn.units
        )
        return surely_english and self.notice == "recorded" and turn.start_s >= self._notice_ends_s
