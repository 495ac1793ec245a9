"""Times the OPUS-MT path with a model of its full size and random weights.

    python -m benchmarks.translation_opus

Random weights never end a sentence, so each search runs to the limit of twice the source's length
and twelve pieces more. The time for each piece is what carries over to the real model.
"""

import statistics
import tempfile
import time
from pathlib import Path

from dragoman.mt.ctranslate import OpusModel, convert_opus
from dragoman.mt.pairs import read_corpus
from tests.mt.opus_layout import write_opus_model


def main():
    pairs = [(p.english, p.czech) for p in read_corpus() if "{" not in p.english][::5]
    with tempfile.TemporaryDirectory() as scratch:
        published, converted = Path(scratch, "published"), Path(scratch, "converted")
        write_opus_model(published, pairs, width=512, layers=6, vocabulary_size=62_000)
        started = time.perf_counter()
        convert_opus(published, converted)
        print(f"conversion: {time.perf_counter() - started:.1f} s")
        started = time.perf_counter()
        model = OpusModel(converted, "cs")
        print(f"loading: {time.perf_counter() - started:.2f} s")
        times, lengths = [], []
        for english, _ in pairs[:: len(pairs) // 20]:
            started = time.perf_counter()
            lengths.append(model.translate([english], "en", 4)[0][0].pieces)
            times.append(1000 * (time.perf_counter() - started))
    print(
        f"one sentence: {statistics.median(times):.0f} ms for {statistics.median(lengths):.0f} "
        f"pieces at the median, {sum(times) / sum(lengths):.1f} ms a piece"
    )


if __name__ == "__main__":
    main()
