"""From the last word to the first sound back, over real G.711 calls to both lines in one run.

The lines take the turns alternately, so whatever else the machine does falls on both alike.
"""

import argparse
import asyncio
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.lines import OURS, STOCK, logged_turns, our_line, percentiles, sentences, stock_line
from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio
from dragoman.languages import LANGUAGES
from dragoman.telephony.phone import Reply, dialler


async def converse(turns: list[Audio]) -> tuple[list[Reply], list[Reply]]:
    async with (
        dialler(OURS) as ours,
        ours.call(["pcma"]) as our_phone,
        replace(ours, uri=f"sip:stock@{STOCK}").call(["pcma"]) as stock_phone,
    ):
        await our_phone.hear_greeting()
        # The first answer has the local's notice with it, and warms both lines up.
        replies = [
            (await our_phone.say(turn), await stock_phone.say(turn)) for turn in [turns[0], *turns]
        ]
    return [pair[0] for pair in replies[1:]], [pair[1] for pair in replies[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="*", type=Path, help="default: synthetic sentences")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--plot", type=Path, help="where each millisecond goes, as a picture")
    options = parser.parse_args()
    turns = [*map(read_audio, options.recordings)] or sentences(options.language)
    with tempfile.TemporaryDirectory() as data:
        with our_line(data), stock_line(options.language):
            ours, stock = asyncio.run(converse(turns))
        logged = logged_turns(data)[1:]
    medians = [report("dragoman", ours), report("stock", stock)]
    print(f"ratio of medians: {medians[0] / medians[1]:.2f}")
    if len(logged) == len(ours):
        pairs = [pair for pair in zip(ours, logged, strict=True) if pair[1].outcome == "translated"]
        report("dragoman, translated turns", [reply for reply, _ in pairs])
        breakdown([where_it_went(*pair) for pair in pairs], options.plot)


def report(name: str, replies: list[Reply]) -> float:
    median, worst, timed = percentiles(replies)
    print(f"{name}: median {median:.0f} ms, p95 {worst:.0f} ms, {timed} of {len(replies)} timed")
    return median


def where_it_went(reply: Reply, turn) -> dict[str, float]:
    return {
        "waiting for silence": turn.delay_ms - sum(turn.stage_ms.values()),
        **turn.stage_ms,
        "detector's lag and audio buffers": (reply.delay_s or 0) * 1000 - turn.delay_ms,
    }


def breakdown(turns: list[dict[str, float]], picture: Path | None) -> None:
    for part in turns[0]:
        print(f"  {part}: {statistics.median(turn[part] for turn in turns):.0f} ms")
    if picture:
        from matplotlib.figure import Figure

        turns = sorted(turns, key=lambda turn: sum(turn.values()))
        figure, left = Figure((8, 3.6), layout="constrained"), [0.0] * len(turns)
        axes = figure.subplots()
        for part in turns[0]:
            axes.barh(range(len(turns)), [turn[part] for turn in turns], left=left, label=part)
            left = [start + turn[part] for start, turn in zip(left, turns, strict=True)]
        axes.set(xlabel="ms from the last word to the first sound", ylabel="turns", yticks=[])
        figure.legend(loc="outside right center", frameon=False)
        figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main()
