"""An operator's day in real Chromium, against the real service."""

import json
import re
import tarfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dragoman.audio.files import WavWriter
from dragoman.audio.samples import joined, silence
from dragoman.store.call_log import CallLog
from tests.support.calls import NASTY, add_call, call_id, correct
from tests.support.programs import eventually, program, serving

SPOKEN = "Where is the nearest pharmacy?"
CORRECTED = "Kde tu najdu lékárnu?"


def check_the_socket(service, cookie):
    def dial(origin=f"http://{service.web}", cookie=cookie):
        address, headers = (
            f"ws://{service.web}/try/socket?rate=8000",
            {"Cookie": f"dragoman={cookie}"},
        )
        return connect(address, origin=origin, additional_headers=headers, proxy=None)

    for stranger in ({"cookie": ""}, {"origin": "http://elsewhere.invalid"}):
        with pytest.raises(InvalidStatus, match="403"), dial(**stranger):
            pass
    eventually(lambda: all(call.end_reason for call, _ in service.calls()))
    with ExitStack() as calls:
        answers = [json.loads(calls.enter_context(dial()).recv(60)) for _ in range(3)]
    assert [[*answer] for answer in answers] == [["call"], ["call"], ["fault"]]


def test_call_review_retrain_promote_and_export(tmp_path, english_voice):
    chromium, microphone, speech = (
        program("chromium"),
        tmp_path / "mic.wav",
        english_voice.speak(SPOKEN),
    )
    with WavWriter(microphone) as wav:
        wav.write(joined([silence(1), speech, silence(1)]))
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ]
    expect.set_options(timeout=120_000)
    with serving(tmp_path / "data") as service, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.set_default_timeout(60_000)
        faults, addresses = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda request: addresses.append(request.url))

        def press(name):
            page.get_by_role("button", name=name, exact=True).click()

        def go_to(name):
            page.get_by_role("link", name=name, exact=True).first.click()

        page.goto(eventually(lambda: re.search(r"http\S+/sign-in/\S+", service.log.read_text()))[0])
        press("Call with the microphone")
        expect(page.locator("#captions .said")).to_have_text(SPOKEN)
        expect(page.locator("#captions .translated")).to_contain_text("lékárna")
        press("Hang up")
        eventually(lambda: [call for call, turns in service.calls() if call.end_reason and turns])

        go_to("Calls")
        page.get_by_label("Words").fill("pharmacy")
        page.keyboard.press("Enter")
        page.locator("td a[href*='#turn']").click()
        expect(page.locator(".timeline .wave")).to_have_count(1)
        go_to("Correct")
        page.wait_for_function("() => document.querySelector('audio').duration > 1")
        page.keyboard.press("Alt+2")
        page.get_by_label("What it means").fill(CORRECTED)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Nothing waits for you")).to_be_visible()
        go_to("Phrases")
        press("Approve")

        log = CallLog(service.settings)
        _, [held_back] = add_call(log, "Hm.", id_=call_id("test"), audio=[speech])
        correct(log, held_back, SPOKEN)
        go_to("Models")
        press("Retrain")
        expect(page.locator("progress").first).to_be_visible()
        expect(page.get_by_text("% word errors")).to_be_visible()
        press("Promote")
        name = page.locator("#models b").first.inner_text()
        expect(page.locator("#serving")).to_contain_text(name)

        go_to("Try it")
        page.get_by_label("Or play a recording").set_input_files(microphone)
        expect(page.locator("#captions .translated")).to_have_text(CORRECTED)
        page.get_by_label("Or type a sentence").fill(NASTY)
        page.get_by_label("Or type a sentence").press("Enter")
        expect(page.locator("#captions .said").last).to_have_text(NASTY)
        eventually(lambda: name in str(service.calls()[-1][1]))

        go_to("Corpus")
        page.get_by_label("Format").select_option("tsv")
        with page.expect_download() as download:
            press("Download")
        with tarfile.open(download.value.path()) as archive:
            table = archive.extractfile("corpus/corpus.tsv").read().decode()
        assert f"{SPOKEN} _NOISE_\t{CORRECTED}" in table
        check_the_socket(service, page.context.cookies()[0]["value"])
        assert faults == []
        assert all(url.startswith((f"http://{service.web}/", "data:")) for url in addresses)
        assert "pharmacy" not in service.log.read_text()
    eventually(lambda: service.get("/healthz")[0] is None)
