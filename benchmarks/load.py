"""Delay against the number of talking calls, for our line and the stock one; and a soak.

    python -m benchmarks.load [--calls 1 4 8 12] [--stock-calls 1 2 4] [--turns 5] [--plot FILE]
    python -m benchmarks.load --soak 500

Each caller speaks again a second after the answer ends, so nobody is ever idle. The callers run
on the same cores as the line. Linux only: it reads the kernel's packet times.
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.lines import OURS, STOCK, logged_turns, our_line, percentiles, sentences, stock_line
from benchmarks.rtp_gaps import watching_rtp
from dragoman.telephony.phone import dialler


def usage(pid: int) -> tuple[float, int, int]:
    """Megabytes, threads and open files of a process and all under it."""
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return (
        sum(process.memory_full_info().pss for process in family) / 1e6,
        sum(process.num_threads() for process in family),
        sum(process.num_fds() for process in family),
    )


async def talk(line, number: int, speech, turns: int, is_greeted: bool):
    chance = random.Random(number)
    await asyncio.sleep(chance.uniform(0, 5))
    async with line.call(["pcma"], f"555{number:04}") as phone:
        if is_greeted:
            await phone.hear_greeting()
        return [await phone.say(sentence) for sentence in chance.sample(speech, turns)]


async def crowd(line, calls: int, speech, turns: int, is_greeted: bool):
    callers = (talk(line, 100 * calls + n, speech, turns, is_greeted) for n in range(calls))
    replies = [reply for call in await asyncio.gather(*callers) for reply in call]
    median, worst, timed = percentiles(replies)
    print(
        f"{calls} calls: median {median:.0f} ms, p95 {worst:.0f} ms, {timed}/{len(replies)} timed"
    )
    return calls, median, worst


async def delays(options) -> None:
    speech, curves = sentences("en"), {"Dragoman": [], "Stock parts": []}
    async with dialler(OURS) as ours:
        with tempfile.TemporaryDirectory() as data:
            room = {"DRAGOMAN_SIP__MAX_CALLS": str(max(options.calls) + 1)}
            with our_line(data, DRAGOMAN_CALLS__SILENCE_S="3600", **room) as service:
                for calls in options.calls:
                    with watching_rtp(OURS, is_wanted=calls == max(options.calls)) as gaps:
                        curves["Dragoman"].append(
                            await crowd(ours, calls, speech, options.turns, True)
                        )
                    print(f"  {usage(service.pid)[0]:.0f} MB", *gaps, flush=True)
            print(Counter(turn.outcome for turn in logged_turns(data)))
        with stock_line():
            stock = replace(ours, uri=f"sip:stock@{STOCK}")
            for calls in options.stock_calls:
                curves["Stock parts"].append(
                    await crowd(stock, calls, speech, options.turns, False)
                )
    if options.plot:
        plot(curves, options.plot)


def plot(curves, picture: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        calls, medians, worst = zip(*points, strict=True)
        [line] = axes.plot(calls, medians, "o-", label=f"{name}, median")
        axes.plot(calls, worst, "o:", color=line.get_color(), label=f"{name}, 95th percentile")
    axes.set(xlabel="talking calls", ylabel="ms from last word to first sound", ylim=(0, None))
    axes.legend(frameon=False)
    figure.savefig(picture, dpi=90)


async def soak(total: int) -> None:
    """One call in five says a sentence; all hang up while the line is speaking."""
    speech = sentences("en")

    async def call_after_call(line, numbers):
        for number in numbers:
            async with line.call(["pcma"], f"555{number:04}") as phone:
                said = speech[number // 5 % len(speech)]
                if number % 5 == 0:
                    phone.connection.media.play(said)
                frames = 20 if number % 5 else (said.duration_s + 1) * 50
                async for _ in phone.connection.frames():
                    if (frames := frames - 1) < 0:
                        break

    with tempfile.TemporaryDirectory() as data, our_line(data) as service:
        async with dialler(OURS) as line:
            for done, numbers in ((50, iter(range(50))), (total, iter(range(50, total)))):
                await asyncio.gather(*(call_after_call(line, numbers) for _ in range(10)))
                await asyncio.sleep(2)
                print(
                    f"after {done} calls: %.0f MB, %d threads, %d open files" % usage(service.pid)
                )
        print(len(logged_turns(data)), "turns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs="+", default=[1, 4, 8, 12])
    parser.add_argument("--stock-calls", type=int, nargs="*", default=[1, 2, 4])
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--soak", type=int, metavar="CALLS")
    options = parser.parse_args()
    asyncio.run(soak(options.soak) if options.soak else delays(options))


if __name__ == "__main__":
    main()
