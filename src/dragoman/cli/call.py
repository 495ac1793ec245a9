from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import click

from dragoman.cli._options import FILE, config_option, refuse_to_overwrite
from dragoman.errors import DragomanError

_TURNS = ("say", "say_cs", "play")


class _KeepsOrder(click.Command):
    """click gathers each option's values apart, but the turns must go out as they were typed."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, typed = self.make_parser(ctx).parse_args(list(args))
        ctx.meta["order"] = [option.name for option in typed if option.name in _TURNS]
        return super().parse_args(ctx, args)


@click.command(cls=_KeepsOrder)
@click.argument("uri", required=False)
@click.option("--say", multiple=True, metavar="TEXT", help="A turn in a synthetic English voice.")
@click.option("--say-cs", multiple=True, metavar="TEXT", help="A turn in a synthetic Czech voice.")
@click.option("--play", multiple=True, type=FILE, help="A turn from a recording.")
@click.option("-o", "--output", type=FILE, help="Record the replies in this WAV file.")
@click.option(
    "--codec", type=click.Choice(["pcma", "pcmu", "g722", "opus"]), help="[default: G.711]"
)
@config_option
def call(
    uri: str | None,
    say: tuple[str, ...],
    say_cs: tuple[str, ...],
    play: tuple[Path, ...],
    output: Path | None,
    codec: str | None,
    config: Path | None,
) -> None:
    """Place a SIP call, and print each reply's delay.

    URI defaults to the line on this machine. Turns start when the greeting has ended.
    """
    if not (say or say_cs or play):
        raise click.UsageError("give something to say, with --say TEXT or --play FILE")

    import asyncio
    from typing import cast

    from dragoman.audio.files import WavWriter, read_audio
    from dragoman.audio.samples import Audio
    from dragoman.config import Codec, load_settings
    from dragoman.telephony.phone import dialler
    from dragoman.tts.loading import load_synthesiser

    settings = load_settings(config)
    refuse_to_overwrite(output, play)
    sources: dict[str, Iterator[Audio]] = {"play": map(read_audio, play)}
    if say:
        sources["say"] = map(load_synthesiser(settings, "en").speak, say)
    if say_cs:
        sources["say_cs"] = map(load_synthesiser(settings, "cs").speak, say_cs)
    turns = [next(sources[kind]) for kind in click.get_current_context().meta["order"]]
    if empty := [number for number, turn in enumerate(turns, 1) if not turn.duration_s]:
        raise DragomanError(f"turn {empty[0]} has nothing to say")
    codecs = cast(list[Codec], [codec] if codec else ["pcma", "pcmu"])

    async def converse(wav: WavWriter | None) -> int:
        unanswered = 0
        async with dialler(uri or str(settings.sip.listen)) as line, line.call(codecs) as phone:
            click.echo(f"Connected to {line.uri}; waiting for the greeting to end", err=True)
            await phone.hear_greeting()
            for number, turn in enumerate(turns, 1):
                reply = await phone.say(turn)
                click.echo(f"turn {number}: {reply}")
                unanswered += reply.delay_s is None
                if wav:
                    wav.write(reply.audio)
        return unanswered

    with ExitStack() as files:
        if unanswered := asyncio.run(
            converse(files.enter_context(WavWriter(output)) if output else None)
        ):
            raise DragomanError(f"the line did not answer {unanswered} of {len(turns)} turns")
