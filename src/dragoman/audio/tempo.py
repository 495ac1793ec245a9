"""Slower speech at the same pitch."""

import av
import av.filter

from dragoman.audio.samples import Audio, joined


def at_tempo(audio: Audio, tempo: float) -> Audio:
    frame = av.AudioFrame.from_ndarray(audio.samples[None], "flt", "mono")
    frame.sample_rate = audio.rate_hz
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=audio.rate_hz, format="flt", layout="mono"),
        graph.add("atempo", str(tempo)),
        graph.add("abuffersink"),
    ).configure()
    graph.push(frame)
    graph.push(None)
    parts = []
    while True:
        try:
            parts.append(Audio(graph.pull().to_ndarray()[0].astype("float32"), audio.rate_hz))
        except av.EOFError:
            return joined(parts)
