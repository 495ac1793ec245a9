"""Beam search over Whisper's tokens."""

from collections.abc import Callable
from dataclasses import dataclass

from dragoman.asr.whisper.network import Arrays, Step, WhisperNetwork

_BEAMS = 4
# A path this far behind the best all but never wins. Dropping it leaves most steps with one row.
_BEAM_WIDTH = 4.0


@dataclass(frozen=True)
class Beam:
    """Beside each token stand its log probability and the audio position that it attended to."""

    tokens: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()
    positions: tuple[int, ...] = ()
    finished: bool = False

    @property
    def mean_score(self) -> float:
        return sum(self.scores) / len(self.scores)

    @property
    def loops(self) -> bool:
        """Nobody says a phrase four times running, nor a digit or a word eight times."""
        for period in range(1, len(self.tokens) // 4 + 1):
            times = 8 if period <= 2 else 4
            if self.tokens[-period * times :] == self.tokens[-period:] * times:
                return True
        return False


def beam_search(
    network: WhisperNetwork,
    heard: Arrays,
    step: Step,
    *,
    end_token: int,
    audio_positions: int,
    checkpoint: Callable[[], None],
) -> list[Beam]:
    """Goes on from the prompt in `step`. Best first; unfinished only if no path came to an end."""
    most_tokens = min(16 + audio_positions // 4, 440)
    live, finished = [Beam()], list[Beam]()
    while True:
        checkpoint()
        attended = step.alignment[:, -1, :audio_positions].argmax(1).tolist()
        options = [
            (sum(path.scores) + score, row, token, score)
            for row, path in enumerate(live)
            for rank, (token, score) in enumerate(step.best_next(row))
            # Stopping early is cheaper than any hard word, so a path ends only where it wants to.
            if token != end_token or (rank == 0 and path.tokens)
        ]
        options = sorted(options, reverse=True)[:_BEAMS]
        floor = options[0][0] - _BEAM_WIDTH
        following, parents = [], []
        for total, row, token, score in options:
            if total < floor:
                break
            before = live[row]
            path = Beam(
                (*before.tokens, token),
                (*before.scores, score),
                (*before.positions, attended[row]),
                finished=token == end_token,
            )
            if path.finished:
                finished.append(path)
            else:
                following.append(path)
                parents.append(row)
        if not following or _is_hopeless(following[0], finished, most_tokens):
            return sorted(finished, key=lambda path: -path.mean_score) or following[:1]
        live = following
        step = network.decode(heard, [[path.tokens[-1]] for path in live], step, parents)


def _is_hopeless(leader: Beam, finished: list[Beam], most_tokens: int) -> bool:
    # Two sure tokens, a full stop and the end, are the most that it is likely to gain.
    at_best = sum(leader.scores) / (len(leader.scores) + 2)
    beaten = any(path.mean_score > at_best for path in finished)
    return beaten or leader.loops or len(leader.tokens) >= most_tokens
