"""A SIP call through the kaldi engine. The speech is synthetic."""

import asyncio

from rapidfuzz import fuzz

from dragoman.telephony.phone import dialler
from tests.support.programs import serving


def test_a_call_is_interpreted_and_logged(tmp_path, english_voice, czech_listener, brief_prompts):
    question = english_voice.speak("I need a doctor.")

    async def call(uri):
        async with dialler(uri) as line, line.call(["pcma"], "555120") as phone:
            await phone.hear_greeting()
            return await phone.say(question)

    with serving(tmp_path / "data", DRAGOMAN_ASR__ENGINE="kaldi", **brief_prompts) as service:
        reply = asyncio.run(call(service.uri))
        _, [turn] = service.ended_call("120")
    # The listener misspells a letter or two, and the translator may choose another noun.
    assert fuzz.partial_ratio("potřebuji", czech_listener(reply.audio).lower()) >= 75
    assert (turn.outcome, turn.heard) == ("translated", "I need a doctor")
    assert "wav2vec2" in turn.models["recognition"]
