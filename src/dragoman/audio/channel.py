"""What a telephone line does to speech."""

import io

import soundfile

from dragoman.audio.samples import Audio

TELEPHONE_RATE_HZ = 8000


def through_g711(audio: Audio) -> Audio:
    encoded = io.BytesIO()
    narrow = audio.resampled(TELEPHONE_RATE_HZ).samples.clip(-1, 32767 / 32768)
    soundfile.write(encoded, narrow, TELEPHONE_RATE_HZ, "ULAW", format="WAV")
    encoded.seek(0)
    return Audio(*soundfile.read(encoded, dtype="float32")).resampled()
