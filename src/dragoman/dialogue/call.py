"""What a live call has around its dialogue: a greeting, keys, patience and an end."""

from collections.abc import Callable

from dragoman.audio.samples import Samples
from dragoman.config import CallSettings
from dragoman.dialogue.dialogue import Dialogue
from dragoman.dialogue.mouth import Speech

# A call that has reached its limit may finish the turn that is under way.
_GRACE_S = 30
# The last word must get through the far end's jitter buffer.
_LINGER_S = 0.4


class Call:
    def __init__(
        self, settings: CallSettings, dialogue: Dialogue, on_erase: Callable[[], None]
    ) -> None:
        self.dialogue = dialogue
        self._settings = settings
        self._on_erase = on_erase
        self._mouth, self._script, self._wishes = dialogue.mouth, dialogue.script, dialogue.wishes
        self._ending: str | None = None
        self._busy_until_s = 0.0
        self._quiet_since_s = 0.0
        self._nudged_s: float | None = None
        self._keys: dict[str, Callable[[], list[Speech]]] = {
            "1": self._opt_in,
            "3": self._repeat,
            "4": lambda: self._repeat(slowly=True),
            "5": self._say_what_was_understood,
            "6": lambda: self._toggle("feminine", "feminine", "masculine"),
            "7": lambda: self._toggle("is_paused", "paused", "listening"),
            "8": lambda: self._toggle("english_only", "english_only", "both_ways"),
            "9": self._erase,
        }

    @property
    def end_reason(self) -> str | None:
        """Set once the line has said goodbye, and should hang up."""
        return self._ending if self._mouth.now_s > self._busy_until_s + _LINGER_S else None

    def greet(self) -> None:
        self._mouth.say(self._script.greeting())

    def refuse(self, reason: str) -> None:
        self._end(reason, self._script.prompts("en", reason, "helpline", "emergency"))

    def hear(self, frame: Samples) -> None:
        if self._ending:
            self._mouth.next_frame()
        else:
            self.dialogue.hear(frame)
            self._watch_the_time()
        if self._mouth.is_busy:
            self._busy_until_s = self._mouth.now_s

    def press(self, key: str) -> None:
        self._quiet_since_s, self._nudged_s = self._mouth.now_s, None
        if self._ending or self.dialogue.answer_by_key(key):
            return
        if said := self._keys.get(key, self._help)():
            self._mouth.hold()
            self._mouth.say(self._script.with_notices(said))

    def _watch_the_time(self) -> None:
        """Noise is no sign of life: only words and keys are."""
        now_s, is_idle = self._mouth.now_s, self.dialogue.is_idle
        if self._nudged_s is not None and self.dialogue.last_spoken_to_s > self._nudged_s:
            self._nudged_s = None
        if now_s > self._settings.longest_s + (0 if is_idle else _GRACE_S):
            goodbyes = self._script.prompts("en", "too_long") + self._script.prompts(
                "cs", "too_long"
            )
            self._end("too_long", goodbyes)
        elif is_idle and not self._wishes.is_paused:
            if now_s - max(self._busy_until_s, self._quiet_since_s) < self._settings.silence_s:
                return
            if self._nudged_s is None:
                self._nudged_s = now_s
                self._mouth.say(self._script.prompts("en", "still_there"))
            else:
                self._end("silence", self._script.prompts("en", "silence"))

    def _end(self, reason: str, goodbye: list[Speech]) -> None:
        self._ending, self._busy_until_s = reason, self._mouth.now_s
        self._mouth.say(goodbye)

    def _help(self) -> list[Speech]:
        return self._script.prompts("en", "help", "helpline")

    def _opt_in(self) -> list[Speech]:
        if not self.dialogue.consent.may_opt_in:
            return []
        self.dialogue.consent.decide(is_recording=True)
        return self._script.prompts("en", "recorded")

    def _erase(self) -> list[Speech]:
        self.dialogue.consent.decide(is_recording=False)
        self._on_erase()
        return self._script.prompts("en", "erased")

    def _repeat(self, slowly: bool = False) -> list[Speech]:
        if not (turn := self.dialogue.course.last_translated):
            return self._script.prompts("en", "nothing_yet")
        said = self._script.translation(turn, slowly)
        texts = {speech.text for speech in said}
        self._mouth.hold([speech for speech in self._mouth.coming if speech.text in texts])
        return said

    def _say_what_was_understood(self) -> list[Speech]:
        turn = self.dialogue.course.last_heard
        if not (turn and turn.heard):
            return self._script.prompts("en", "nothing_yet")
        opening = self._script.prompts(turn.language, "i_understood")
        return [*opening, Speech(turn.heard, turn.language)]

    def _toggle(self, wish: str, on: str, off: str) -> list[Speech]:
        setattr(self._wishes, wish, is_on := not getattr(self._wishes, wish))
        return self._script.prompts("en", on if is_on else off)
