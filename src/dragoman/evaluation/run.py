"""A test set through the line's own dialogue, scored as in Cífka's tables 3.1, 3.3 and 3.4."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tqdm import tqdm

from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.config import Settings
from dragoman.dialogue.pipeline import Pipeline, load_voices
from dragoman.dialogue.recording import interpret_recording
from dragoman.dialogue.turn import Outcome as TurnOutcome
from dragoman.dialogue.turn import Turn
from dragoman.evaluation import scores
from dragoman.evaluation.recordings import Recording
from dragoman.evaluation.scores import Score
from dragoman.languages import Language, other_language
from dragoman.names.lists import OWN_LIST
from dragoman.names.place import Place
from dragoman.names.places import Gazetteer
from dragoman.text.normalize import normalize

STAGES = ("recognition", "segmentation", "translation", "synthesis")


@dataclass(frozen=True)
class Outcome:
    """The translations are the best candidates, whether or not the line would have spoken them."""

    recording: Recording
    heard: str
    end_to_end: str
    from_text: str
    asked_again: bool
    names: int
    names_heard: int
    names_translated: int
    # None where no speech was found.
    stage_ms: dict[str, float] | None


@dataclass(frozen=True)
class Run:
    name: str
    models: Sequence[str]
    outcomes: Sequence[Outcome]


class System:
    def __init__(self, settings: Settings, telephone: bool) -> None:
        self._settings, self._telephone = settings, telephone
        self._pipeline, self._voices = Pipeline(settings, {}), load_voices(settings)
        self._gazetteer = Gazetteer.load(settings.shared / OWN_LIST)

    def run(self, name: str, recordings: Sequence[Recording]) -> Run:
        # Models load on first use, which must not count as a turn's latency.
        models = (*self._pipeline.models, *(voice.model for voice in self._voices.values()))
        for first in {recording.language: recording for recording in recordings}.values():
            self._outcome(first)
        outcomes = [self._outcome(each) for each in tqdm(recordings, name, disable=None)]
        return Run(name, [*map(str, models)], outcomes)

    def _outcome(self, recording: Recording) -> Outcome:
        audio, language = read_audio(recording.path), recording.language
        samples = (through_g711(audio) if self._telephone else audio).resampled().samples
        answers = interpret_recording([samples], self._settings, self._pipeline)
        turns = [answered.turn for answered in answers]
        heard = " ".join(turn.heard for turn in turns)
        said = " ".join(
            turn.best_translation or self._translate(turn.heard, turn.language) for turn in turns
        )
        places = self._places(recording)
        return Outcome(
            recording,
            heard,
            said,
            self._translate(recording.text, language),
            asked_again=not turns or any(t.outcome is not TurnOutcome.TRANSLATED for t in turns),
            names=len(places),
            names_heard=sum(_mentions(heard, place, language) for place in places),
            names_translated=sum(_mentions(said, p, other_language(language)) for p in places),
            stage_ms=self._stage_ms(turns[-1]) if turns else None,
        )

    def _translate(self, text: str, language: Language) -> str:
        return self._pipeline.translator.translate([text], language)[0].text

    def _places(self, recording: Recording) -> list[Place]:
        if recording.names is None:
            return [m.place for m in self._gazetteer.find(recording.text, recording.language)]
        return [self._gazetteer.get(name) or Place.by_rule(name) for name in recording.names]

    def _stage_ms(self, turn: Turn) -> dict[str, float]:
        """A recording is interpreted without voices, so its first unit is synthesised here."""
        spent = {stage: ms for stage, ms in turn.stage_ms.items() if stage != "synthesis"}
        if turn.translation:
            started = time.perf_counter()
            self._voices[other_language(turn.language)].speak(turn.units[0].translation.text)
            spent["synthesis"] = (time.perf_counter() - started) * 1000
        return spent | {"total": sum(spent.values())}


def _mentions(text: str, place: Place, language: Language) -> bool:
    forms = (place.name, *(place.english if language == "en" else place.forms))
    return any(re.search(rf"(?i)(?<!\w){re.escape(form)}(?!\w)", text) for form in forms)


def recognition_errors(outcomes: Sequence[Outcome]) -> Score:
    return scores.word_errors(
        [normalize(each.heard, each.recording.language) for each in outcomes],
        [normalize(each.recording.text, each.recording.language) for each in outcomes],
    )


def translation_scores(outcomes: Sequence[Outcome]) -> dict[str, Score]:
    """On words alone, as in the thesis."""
    targets = [other_language(each.recording.language) for each in outcomes]

    def plain(texts: Sequence[str]) -> list[str]:
        return list(map(normalize, texts, targets))

    references = [[text] for text in plain([each.recording.translation for each in outcomes])]
    outputs = {
        "end to end": plain([each.end_to_end for each in outcomes]),
        "translation alone": plain([each.from_text for each in outcomes]),
    }
    return {
        f"{name}, {way}": metric(texts, references)
        for way, texts in outputs.items()
        for name, metric in (("BLEU", scores.bleu), ("chrF", scores.chrf))
    }


def quality(outcomes: Sequence[Outcome]) -> dict[str, Score]:
    """For each language that is spoken. A figure for which the test set has nothing is left out."""
    found: dict[str, Score] = {}
    languages = Counter(each.recording.language for each in outcomes)
    for language in sorted(languages, reverse=True):
        its = [each for each in outcomes if each.recording.language == language]
        figures = {"WER, %": recognition_errors(its)}
        if translated := [each for each in its if each.recording.translation]:
            figures |= translation_scores(translated)
        if named := [each for each in its if each.names]:
            figures["names heard, %"] = scores.percentage([(n.names_heard, n.names) for n in named])
            figures["names translated, %"] = scores.percentage(
                [(each.names_translated, each.names) for each in named]
            )
        figures["asked again, %"] = scores.percentage([(each.asked_again, 1) for each in its])
        prefix = f"{language}: " if len(languages) > 1 else ""
        found |= {prefix + name: score for name, score in figures.items()}
    return found


def latencies(outcomes: Sequence[Outcome]) -> dict[str, list[float]]:
    """Of each stage, for the turns that reached it."""
    timed = [each.stage_ms for each in outcomes if each.stage_ms]
    spent = {stage: [ms[stage] for ms in timed if stage in ms] for stage in (*STAGES, "total")}
    return {stage: values for stage, values in spent.items() if values}


def worst(outcomes: Sequence[Outcome], count: int) -> list[tuple[float, Outcome]]:
    """By end-to-end chrF where every recording has a translation, and otherwise by WER."""
    if all(each.recording.translation for each in outcomes):
        values, sign = translation_scores(outcomes)["chrF, end to end"].by_segment, 1
    else:
        values, sign = recognition_errors(outcomes).by_segment, -1
    return sorted(zip(values, outcomes, strict=True), key=lambda pair: sign * pair[0])[:count]
