"""One call's audio, as 20 ms frames at the speech rate whatever the codec."""

import time
from collections import deque

import av
import numpy as np
from baresip import AudioNotActive, AudioRestarted, CallAudio

from dragoman.audio.samples import (
    FRAME_SAMPLES,
    SPEECH_RATE_HZ,
    Audio,
    Chunker,
    Samples,
    from_pcm16,
    to_pcm16,
)

# Lost packets and suppressed silence deliver no samples. Shorter gaps may be only jitter.
_LONGEST_GAP_S = 0.12
# A sender whose clock runs fast gets no further ahead of ours than this.
_LONGEST_LEAD_S = 0.02
# The library drops what it holds when a re-INVITE replaces the streams, so it is given little.
_SEND_AHEAD_S = 0.3


class Media:
    """Call `exchange` every few milliseconds."""

    def __init__(self, audio: CallAudio) -> None:
        self._audio = audio
        self._chunker = Chunker(FRAME_SAMPLES)
        self._heard_until = time.monotonic()
        self._incoming_format = (0, 0)
        self._resampler = av.AudioResampler()
        self._queued: deque[Audio] = deque()
        self._sending = memoryview(b"")
        self._sending_format = (0, 0)
        self._can_send = False

    def play(self, audio: Audio) -> None:
        self._queued.append(audio)
        self._send()

    def stop(self) -> None:
        self._queued.clear()
        self._sending = memoryview(b"")
        try:
            self._audio.flush_tx()
        except (AudioNotActive, AudioRestarted):
            return

    def exchange(self) -> list[Samples]:
        """Passes on what is to be played, and gives the frames heard since the last time."""
        self._send()
        samples, now = self._receive(), time.monotonic()
        if not len(samples) and now - self._heard_until > _LONGEST_GAP_S:
            samples = np.zeros(FRAME_SAMPLES, np.float32)
        self._heard_until += len(samples) / SPEECH_RATE_HZ
        self._heard_until = min(self._heard_until, now + _LONGEST_LEAD_S)
        if samples.any():
            # While sound arrives, lag behind our clock is the sender's drift and not a gap.
            self._heard_until = max(self._heard_until, now)
        # On hold nobody hears the line, so the call's clock stops, and no notice counts as played.
        return self._chunker.feed(samples) if self._can_send else []

    def _receive(self) -> Samples:
        try:
            info = self._audio.info()
            pcm = self._audio.read(info.rx_capacity) if info.rx_ready else b""
        except (AudioNotActive, AudioRestarted):
            pcm = b""
        if not pcm:
            return np.zeros(0, np.float32)
        if self._incoming_format != (info.rx_sample_rate, info.rx_channels):
            self._incoming_format = (info.rx_sample_rate, info.rx_channels)
            # FFmpeg's resampler holds back 2 ms of a stream, where soxr's holds back whole blocks.
            self._resampler = av.AudioResampler("flt", "mono", SPEECH_RATE_HZ)
        mono = (
            np.frombuffer(pcm, np.int16).reshape(-1, info.rx_channels).mean(1, np.float32) / 32768
        )
        frame = av.AudioFrame.from_ndarray(mono[None], "flt", "mono")
        frame.sample_rate = info.rx_sample_rate
        parts = [part.to_ndarray()[0] for part in self._resampler.resample(frame)]
        return np.concatenate([np.zeros(0, np.float32), *parts])

    def _send(self) -> None:
        try:
            info = self._audio.info()
            self._can_send = info.tx_ready
            ahead = int(_SEND_AHEAD_S * info.tx_sample_rate) * info.tx_channels * 2
            room = ahead - info.tx_buffered
            while self._can_send and room > 0 and (self._sending or self._queued):
                self._encode_for(info.tx_sample_rate, info.tx_channels)
                written = self._audio.write(self._sending[:room])
                self._sending, room = self._sending[written:], room - written
                if self._sending:
                    return
        except (AudioNotActive, AudioRestarted):
            self._can_send = False

    def _encode_for(self, rate_hz: int, channels: int) -> None:
        if self._sending and self._sending_format != (rate_hz, channels):
            # A re-INVITE changed the codec in the middle of a sentence.
            old_rate_hz, old_channels = self._sending_format
            rest = np.frombuffer(self._sending, np.int16)[::old_channels]
            self._queued.appendleft(Audio(from_pcm16(rest.tobytes()), old_rate_hz))
        elif self._sending:
            return
        samples = self._queued.popleft().resampled(rate_hz).samples
        self._sending = memoryview(to_pcm16(samples.repeat(channels)))
        self._sending_format = (rate_hz, channels)
