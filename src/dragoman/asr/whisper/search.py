"""Beam search over Whisper's tokens."""

import math
from dataclasses import dataclass, replace

from dragoman.asr.whisper.fusion import Fusion
from dragoman.asr.whisper.hearing import Beam, Hearing
from dragoman.asr.whisper.network import Step

_MOST_TOKENS = 400
_AGREES_FROM = math.log(0.5)


@dataclass(frozen=True)
class BeamSearch:
    fusion: Fusion | None
    beams: int = 4
    # A path this far behind the best seldom wins. Dropping it leaves most steps with one row.
    width: float = 4.0

    def run(self, hearing: Hearing, step: Step, audio_positions: int) -> list[Beam]:
        """Goes on from the prompt in `step`. Best first; unfinished only if no path ended."""
        most_tokens = min(16 + audio_positions // 4, _MOST_TOKENS)
        agreed, step = self._follow_draft(hearing, step, audio_positions)
        live, finished = [agreed], list[Beam]()
        while True:
            hearing.checkpoint()
            attended = step.alignment[:, -1, :audio_positions].argmax(1).tolist()
            options = [
                (longer, row)
                for row, beam in enumerate(live)
                for longer in self._extensions(hearing, beam, step.best_next(row), attended[row])
            ]
            options = sorted(options, key=lambda option: -option[0].total)[: self.beams]
            options = [(b, row) for b, row in options if b.total > options[0][0].total - self.width]
            finished += [beam for beam, _ in options if beam.finished]
            live = [beam for beam, _ in options if not beam.finished]
            if not live or _is_hopeless(live[0], finished, most_tokens):
                return sorted(finished, key=self._merit, reverse=True) or live[:1]
            parents = [row for beam, row in options if not beam.finished]
            tokens = [[beam.tokens[-1]] for beam in live]
            step = hearing.network.decode(hearing.encoded, tokens, step, parents)

    def _follow_draft(
        self, hearing: Hearing, step: Step, audio_positions: int
    ) -> tuple[Beam, Step]:
        """One pass checks all the draft's tokens, and the search starts at the first doubt."""
        beam = Beam(lm_state=self.fusion.start if self.fusion else ())
        if not hearing.draft:
            return beam, step
        tokens = hearing.vocabulary.encode(hearing.draft)[:_MOST_TOKENS]
        checked = hearing.network.decode(hearing.encoded, [tokens], step)
        at_word_start = beam, step
        for at, token in enumerate(tokens):
            if hearing.vocabulary.starts_word(token) or hearing.vocabulary.is_punctuation(token):
                at_word_start = beam, step
            likeliest, score = step.best_next(0)[0]
            if likeliest != token or score < _AGREES_FROM:
                return at_word_start
            position = int(step.alignment[0, -1, :audio_positions].argmax())
            beam = self._extensions(hearing, beam, step.best_next(0), position)[0]
            step = checked.earlier(len(tokens) - 1 - at)
        return beam, step

    def _merit(self, beam: Beam) -> float:
        by_mean = not self.fusion or self.fusion.ranks_by_mean
        return beam.total / len(beam.tokens) if by_mean else beam.total

    def _extensions(
        self, hearing: Hearing, beam: Beam, best_next: list[tuple[int, float]], position: int
    ) -> list[Beam]:
        vocabulary = hearing.vocabulary
        closed = replace(beam, word_start=len(beam.tokens), word_so_far_bonus=0.0)
        if self.fusion and (word := vocabulary.decode(beam.tokens[beam.word_start :])):
            bonus, state = self.fusion.after_word(beam.lm_state, word)
            closed = replace(closed, lm_bonus=beam.lm_bonus + bonus, lm_state=state)
        extensions = []
        for rank, (token, score) in enumerate(best_next):
            ends = token == vocabulary.end
            # Stopping early is cheaper than any hard word, so a path ends only where it wants to.
            if not ends or (rank == 0 and beam.tokens):
                before = closed if ends or vocabulary.starts_word(token) else beam
                longer = before.followed_by(token, score, position, ends, best_next)
                if self.fusion:
                    letters = vocabulary.decode(longer.tokens[longer.word_start :])
                    longer = replace(longer, word_so_far_bonus=self.fusion.within_word(letters))
                extensions.append(longer)
            if extensions and score < extensions[0].scores[-1] - self.width - 1:
                break
        return extensions


def _is_hopeless(leader: Beam, finished: list[Beam], most_tokens: int) -> bool:
    # Two sure tokens, a full stop and the end, are the most that it is likely to gain.
    at_best = leader.total / (len(leader.tokens) + 2)
    beaten = any(beam.total / len(beam.tokens) > at_best for beam in finished)
    return beaten or leader.loops or len(leader.tokens) >= most_tokens
