import av
import numpy as np
import pytest
import soundfile

from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio
from dragoman.errors import DragomanError


def tone(rate_hz, pitch_hz=440):
    return (0.5 * np.sin(2 * np.pi * pitch_hz * np.arange(rate_hz) / rate_hz)).astype(np.float32)


def assert_is_the_tone(audio):
    assert audio.duration_s == pytest.approx(1, abs=0.1)
    pitch_hz = np.abs(np.fft.rfft(audio.samples)).argmax() / audio.duration_s
    assert pitch_hz == pytest.approx(440, abs=2)


@pytest.mark.parametrize(
    ("name", "subtype", "rate_hz", "channels"),
    [
        ("a.wav", "PCM_16", 44100, 2),
        ("a.wav", "PCM_24", 96000, 1),
        ("a.wav", "PCM_U8", 11025, 1),
        ("a.wav", "FLOAT", 16000, 3),
        ("a.WAV", "ULAW", 8000, 1),
        ("a.wav", "ALAW", 8000, 2),
        ("příliš: žluťoučký.flac", "PCM_16", 22050, 1),
        ("a.mp3", "MPEG_LAYER_III", 44100, 2),
        ("a.ogg", "VORBIS", 32000, 1),
        ("a.ogg", "OPUS", 48000, 2),
    ],
)
def test_formats(tmp_path, name, subtype, rate_hz, channels):
    samples = np.zeros((rate_hz, channels), np.float32)
    samples[:, -1] = tone(rate_hz)
    soundfile.write(tmp_path / name, samples, rate_hz, subtype)
    assert_is_the_tone(read_audio(tmp_path / name))


def test_a_phones_m4a_even_under_the_wrong_name(tmp_path):
    with av.open(str(tmp_path / "memo.m4a"), "w") as memo:
        stream = memo.add_stream("aac", rate=44100, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(44100)[None], "fltp", "mono")
        frame.sample_rate = 44100
        memo.mux([*stream.encode(frame), *stream.encode(None)])
    assert_is_the_tone(read_audio(tmp_path / "memo.m4a"))
    assert_is_the_tone(read_audio((tmp_path / "memo.m4a").rename(tmp_path / "memo.wav")))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"Dear diary,\n" * 50, "not audio"),
        (b"RIFF\x00\x10\x00\x00WAVEfm", "damaged"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not audio"),
    ],
)
def test_unreadable_files_are_named_with_the_cause(tmp_path, content, cause):
    soundfile.write(tmp_path / "other.wav", tone(8000), 8000)
    if content is not None:
        (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(DragomanError, match=rf"bad\.wav.*{cause}"):
        read_audio(tmp_path / "bad.wav")


def test_the_telephone_channel_passes_speech_frequencies_only():
    assert_is_the_tone(through_g711(Audio(tone(16000))))
    assert through_g711(Audio(tone(16000, 6000))).samples.std() < 0.01


def test_mp3s_joined_end_to_end_and_padded(tmp_path):
    for name, rate_hz in (("a.mp3", 16000), ("b.mp3", 24000)):
        soundfile.write(tmp_path / name, tone(rate_hz), rate_hz)
    parts = [(tmp_path / name).read_bytes() for name in ("a.mp3", "b.mp3")]
    (tmp_path / "joined.mp3").write_bytes(b"".join(parts) + bytes(2000))
    joined = read_audio(tmp_path / "joined.mp3")
    assert joined.duration_s == pytest.approx(2.1, abs=0.2)
    assert_is_the_tone(Audio(joined.samples[-16000:]))
