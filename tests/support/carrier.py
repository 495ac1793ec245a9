"""A caller that does by hand what carriers do: SIP and RTP over UDP on loopback."""

import io
import random
import re
import select
import socket
import struct
import time
import uuid

import numpy as np
import soundfile

from dragoman.audio.samples import Audio, joined, silence


def _socket(host):
    opened = socket.socket(type=socket.SOCK_DGRAM)
    opened.bind((host, 0))
    return opened


def header(message, name):
    return re.findall(rf"^{name}: *(.*?)\r$", message, re.I | re.M)


class Carrier:
    """With `claims`, its Via, Contact and SDP name that address, as if it were behind NAT."""

    def __init__(self, target, number, host="127.0.0.1", claims=None):
        self._target = (target.split(":")[0], int(target.split(":")[1]))
        self._number, self._host, self._claims = number, host, claims
        self._sip, self.rtp = _socket(host), _socket(host)
        self._uri = self._remote = f"sip:line@{target}"
        self._id, self._to, self._routes = uuid.uuid4().hex, f"<{self._uri}>", []
        self._sequence = self._packets = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._sip.close()
        self.rtp.close()

    def send(self, method, *headers, body=""):
        if method not in ("ACK", "CANCEL"):
            self._sequence += 1
        if method != "CANCEL":
            self._branch = uuid.uuid4().hex
        own = f"{self._claims or self._host}:{self._sip.getsockname()[1]}"
        lines = [
            f"{method} {self._remote} SIP/2.0",
            f"Via: SIP/2.0/UDP {own};branch=z9hG4bK{self._branch}",
            *(f"Route: {route}" for route in self._routes),
            f"From: <sip:{self._number}@{own}>;tag=1",
            f"To: {self._to}",
            f"Call-ID: {self._id}",
            f"CSeq: {self._sequence} {method}",
            f"Contact: <sip:{self._number}@{own}>",
            "Max-Forwards: 70",
            *headers,
            *["Content-Type: application/sdp"] * bool(body),
            f"Content-Length: {len(body)}",
        ]
        self._sip.sendto("\r\n".join([*lines, "", body]).encode(), self._target)

    def answer_to(self, method):
        """The final one."""
        self._sip.settimeout(15)
        while True:
            message = self._sip.recv(65535).decode()
            is_final = re.match("SIP/2.0 [2-6]", message)
            if is_final and header(message, "CSeq") == [f"{self._sequence} {method}"]:
                return message

    def offer(self, *headers, direction="sendrecv", key=None):
        address = self._claims or self._host
        sdp = (
            f"v=0\r\no=- 1 {self._sequence} IN IP4 {address}\r\ns=-\r\nc=IN IP4 {address}\r\n"
            f"t=0 0\r\nm=audio {self.rtp.getsockname()[1]} RTP/AVP 8 101\r\n"
            f"a=rtpmap:8 PCMA/8000\r\na=rtpmap:101 telephone-event/8000\r\na={direction}\r\n"
        )
        if key:
            sdp = sdp.replace("RTP/AVP", "RTP/SAVP")
            sdp += f"a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:{key}\r\n"
        self.send("INVITE", *headers, body=sdp)

    def invite(self, *headers, acknowledges=True, **media):
        self.offer(*headers, **media)
        answer = self.answer_to("INVITE")
        if answer.startswith("SIP/2.0 200"):
            [self._to], [contact] = header(answer, "To"), header(answer, "Contact")
            self._remote = re.search("<(.*?)>", contact)[1]
            self._routes = self._routes or header(answer, "Record-Route")[::-1]
            self._media = (self._target[0], int(re.search(r"m=audio (\d+)", answer)[1]))
            if acknowledges:
                self.send("ACK")
        return answer

    def hang_up(self):
        self.send("BYE")
        return self.answer_to("BYE")

    def move_media(self):
        self.rtp.close()
        self.rtp = _socket(self._host)

    def exchange(self, audio, loss=0.0, jitter_s=0.0):
        """Sends it in real time, and gives what came back meanwhile."""
        encoded, chance = io.BytesIO(), random.Random(0)
        soundfile.write(encoded, audio.resampled(8000).samples, 8000, "ALAW", format="RAW")
        started, due, received = time.monotonic(), [], b""
        for at in range(0, encoded.tell() - 159, 160):
            packet = self._packet(8, self._packets * 160, encoded.getvalue()[at : at + 160])
            if chance.random() >= loss:
                due.append((started + at / 8000 + chance.uniform(0, jitter_s), packet))
        for when, packet in sorted(due):
            while select.select([self.rtp], [], [], max(when - time.monotonic(), 0))[0]:
                if (incoming := self.rtp.recv(2048))[1] & 0x7F == 8:
                    received += incoming[12:]
            self.rtp.sendto(packet, self._media)
        samples, _ = soundfile.read(
            io.BytesIO(received), samplerate=8000, channels=1, format="RAW", subtype="ALAW"
        )
        return Audio(samples.astype(np.float32), 8000)

    def say(self, speech, **network):
        """Gives the line's answer, once it has been quiet for a second."""
        self.exchange(speech, **network)
        return self.listen()

    def listen(self):
        heard = []
        for _ in range(30):
            second = self.exchange(silence(1))
            if np.abs(second.samples).max(initial=0) > 0.02:
                heard.append(second)
            elif heard:
                break
        return joined(heard)

    def send_silence(self):
        self.rtp.sendto(self._packet(8, self._packets * 160, b"\xd5" * 160), self._media)

    def hold_key(self, digit, seconds):
        """As RFC 4733 has it: a packet every 20 ms, and the last one three times."""
        timestamp, count = self._packets * 160, round(seconds * 50)
        for number in [*range(1, count), count, count, count]:
            event = struct.pack("!BBH", digit, 10 | 0x80 * (number == count), number * 160)
            self.rtp.sendto(self._packet(101 | 0x80 * (number == 1), timestamp, event), self._media)
            time.sleep(0.02)

    def _packet(self, kind, timestamp, payload):
        self._packets += 1
        return struct.pack("!BBHII", 0x80, kind, self._packets, timestamp, 1) + payload
