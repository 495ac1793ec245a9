"""A turn that is still being spoken: what goes to the engines at each pause, and when it ends."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from dragoman.dialogue.turn import Part
from dragoman.dialogue.work import Carried, Job, Result
from dragoman.segmenter.punctuation import Ending
from dragoman.vad.utterances import Utterance, as_one

# Shares of `turns.end_silence_ms`.
_SILENCE_SHARES = {Ending.COMPLETE: 0.5, Ending.UNSURE: 1.0, Ending.UNFINISHED: 2.4}
# Words are recognised best with those around them, so speech is heard again from its start after
# each pause. It is settled for good at a sentence's end, given a clear pause or enough speech
# (less, once the turn has proved long), and past the last length wherever it pauses.
_CLEAR_PAUSE_S, _FIRST_PART_S, _LATER_PART_S, _SETTLED_ANYWHERE_S = 0.4, 4.0, 2.0, 8.0
# A reply waits while somebody talks, but a room that never falls quiet must not hold it for ever.
_LONGEST_TURN_S = 150
_ENGINE_TIMEOUT_S = 30


@dataclass
class _Attempt:
    count: int
    utterance: Utterance
    job: Job
    is_confirmed: bool = False

    def confirm(self) -> None:
        if not self.is_confirmed:
            self.is_confirmed = True
            self.job.confirm()


class OpenTurn:
    def __init__(
        self, submit: Callable[[Utterance, Carried | None], Job], end_silence_s: float
    ) -> None:
        self.end_s = 0.0
        self._submit = submit
        self._end_silence_s = end_silence_s
        self._settled: list[Part] = []
        self._waiting: list[Utterance] = []
        self._attempt: _Attempt | None = None

    def add(self, utterance: Utterance, job: Job | None = None) -> None:
        """With `job`, the work on it has been asked for already."""
        self._waiting.append(utterance)
        self.end_s = utterance.end_s
        if job:
            self._attempt = _Attempt(1, utterance, job)

    def advance(self, speaking_since_s: float | None) -> None:
        if attempt := self._attempt:
            later = self._waiting[attempt.count :]
            if (resumed_s := later[0].start_s if later else speaking_since_s) is not None:
                self._settle(attempt, resumed_s - attempt.utterance.end_s, bool(later))
        if self._waiting and not self._attempt:
            count, duration_s = 0, 0.0
            while count < len(self._waiting) and duration_s < _SETTLED_ANYWHERE_S:
                count, duration_s = count + 1, duration_s + self._waiting[count].audio.duration_s
            if speaking_since_s is None or duration_s >= _SETTLED_ANYWHERE_S:
                utterance = as_one(self._waiting[:count])
                job = self._submit(utterance, self._carried(utterance.start_s))
                self._attempt = _Attempt(count, utterance, job)

    def parts_if_ended(self, now_s: float) -> list[Part] | None:
        """For a time when nobody speaks. It leaves the turn as it is, so that it can go on."""
        silent_s, attempt, parts = now_s - self.end_s, self._attempt, [*self._settled]
        if silent_s < self._end_silence_s * _SILENCE_SHARES[Ending.COMPLETE]:
            return None
        if attempt:
            attempt.confirm()
            result = attempt.job.result() if attempt.count == len(self._waiting) else None
            if result is None and silent_s < _ENGINE_TIMEOUT_S:
                return None
            if result is None:
                attempt.job.cancel()
            parts.append(Part(as_one(self._waiting), result or Result(failed=True)))
        endings = [
            p.result.ending for p in parts if p.result.transcript and p.result.transcript.text
        ]
        share = _SILENCE_SHARES[endings[-1] if endings else Ending.UNSURE]
        return parts if silent_s >= self._end_silence_s * share else None

    def take_overflow(self) -> list[Part]:
        parts = self._settled
        if not parts or parts[-1].utterance.end_s - parts[0].utterance.start_s < _LONGEST_TURN_S:
            return []
        self.cancel()
        self._settled = []
        return parts

    def cancel(self) -> None:
        if self._attempt:
            self._attempt.job.cancel()
            self._attempt = None

    def _settle(self, attempt: _Attempt, pause_s: float, is_outdated: bool) -> None:
        """The speaker has gone on since this attempt."""
        duration_s = attempt.utterance.audio.duration_s
        enough_s = _LATER_PART_S if self._settled else _FIRST_PART_S
        must = duration_s >= _SETTLED_ANYWHERE_S
        if must:
            attempt.confirm()
        elif duration_s < enough_s and pause_s < _CLEAR_PAUSE_S:
            return self.cancel()
        if (result := attempt.job.result()) is None:
            return self.cancel() if is_outdated and not must else None
        # After a clear pause the other person may be speaking, and a recognition has one language.
        is_understood = bool(result.units or result.readings)
        least = Ending.UNSURE if pause_s >= _CLEAR_PAUSE_S and is_understood else Ending.COMPLETE
        if must or result.ending >= least:
            self._settled.append(Part(attempt.utterance, result))
            del self._waiting[: attempt.count]
        self._attempt = None
        return None

    def _carried(self, resumed_s: float) -> Carried | None:
        for utterance, result in reversed(self._settled):
            if (heard := result.transcript) and heard.text:
                if not result.units:
                    return None
                *words, last = result.units[-1].words
                last = replace(last, pause_s=resumed_s - utterance.end_s)
                return Carried(heard.language, (*words, last), result.places)
        return None
