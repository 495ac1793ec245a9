"""What the line says, and to whom: translations, questions, apologies and notices."""

from collections.abc import Callable, Iterable

from dragoman.dialogue.consent import Consent
from dragoman.dialogue.mouth import Speech
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.turn import Outcome, Turn
from dragoman.languages import Language, other_language

_FAILURES_BEFORE_ADVICE = 2


class Script:
    def __init__(
        self, prompts: Prompts, consent: Consent, is_covered: Callable[[str, Language], bool]
    ) -> None:
        """`is_covered` tells whether a prompt has been said, or is about to be."""
        self._prompts = prompts
        self._consent = consent
        self._is_covered = is_covered
        self._owes_notices = False

    def prompts(self, language: Language, *names: str, must_be_heard: bool = False) -> list[Speech]:
        found = ((name, self._prompts.get((name, language))) for name in names)
        return [Speech(p.text, language, p.audio, name, must_be_heard) for name, p in found if p]

    def greeting(self) -> list[Speech]:
        self._owes_notices = True
        notice = self._consent.notice("en")
        return self.prompts("en", "introduction", notice, "emergency", "press_for_help")

    def translation(self, turn: Turn, slowly: bool = False) -> list[Speech]:
        target = other_language(turn.language)
        return [
            Speech(text, target, None if slowly else unit.speech, None, True, slowly)
            for unit in turn.units
            if (text := unit.translation.text)
        ]

    def answer(self, turn: Turn, failures_in_a_row: int) -> list[Speech]:
        speaker, listener = turn.language, other_language(turn.language)
        if turn.outcome is Outcome.TRANSLATED:
            said = self.translation(turn)
        elif turn.outcome and turn.outcome.is_question:
            said = self._question(turn)
            # The question comes last, so that nothing stands between it and its answer.
            if self._is_covered("introduction", listener) or listener == "en":
                said = self.prompts(listener, "checking") + said
            return said
        else:
            # Only a visitor can have asked for English alone.
            speaker = "en" if turn.outcome is Outcome.NOT_ENGLISH else speaker
            said = self.prompts(speaker, str(turn.outcome))
            if failures_in_a_row and failures_in_a_row % _FAILURES_BEFORE_ADVICE == 0:
                said += self.prompts(speaker, "try_something_else", "helpline")
            said += self.prompts(other_language(speaker), "untranslated")
        if not turn.tells_of_danger:
            return self.with_notices(said, turn)
        if not self._is_covered("danger", speaker):
            advice = self.prompts(speaker, "danger", must_be_heard=True)
            advice += self.prompts(other_language(speaker), "danger", must_be_heard=True)
            said = said + advice if turn.outcome is Outcome.TRANSLATED else advice + said
        # Nothing may hold up a call for help: the notices wait for a calmer turn.
        return said

    def with_notices(self, said: list[Speech], turn: Turn | None = None) -> list[Speech]:
        """The local's precede the first Czech; the visitor's, if missed, follow a translation."""
        if not self._owes_notices:
            return said
        first_czech = next((at for at, speech in enumerate(said) if speech.language == "cs"), None)
        if first_czech is not None or (turn and turn.language == "cs"):
            names = self._owed("cs", ["introduction", self._consent.notice("cs")])
            at = len(said) if first_czech is None else first_czech
            said = [*said[:at], *self.prompts("cs", *names, must_be_heard=True), *said[at:]]
        if turn and turn.outcome is Outcome.TRANSLATED:
            notices = {self._consent.notice("en")} - {"not_recorded"}
            said = said + self.prompts("en", *self._owed("en", notices))
        return said

    def _owed(self, language: Language, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self._is_covered(name, language)]

    def _question(self, turn: Turn) -> list[Speech]:
        speaker = turn.language
        if turn.outcome is Outcome.READ_BACK:
            before, after = self.prompts(speaker, "did_you_say", "read_back")
            return [before, Speech(turn.doubtful_words, speaker), after]
        before, between, after = self.prompts(speaker, "did_you_mean", "or", "which_place")
        # In the Czech voice, which can tell them apart; they are still meant for the visitor.
        first, second = (Speech(reading.place, "cs") for reading in turn.readings)
        return [before, first, between, second, after]
