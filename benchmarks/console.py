"""Times the console's pages over a large call log, and measures the export's memory.

python -m benchmarks.console FOLDER [--calls 100000] [--url postgresql://...]
"""

import argparse
import random
import resource
import statistics
import time
from collections import namedtuple
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from sqlalchemy import select

from dragoman.app.console import create_app
from dragoman.app.status import LineStatus
from dragoman.config import load_settings
from dragoman.corpus_files import corpus_files
from dragoman.store import people
from dragoman.store.corpus import utterances
from dragoman.store.database import Store
from dragoman.store.exporting import export_as_tar
from dragoman.store.schema import calls, edits, turns
from dragoman.store.word_index import indexed_words

Spoken = namedtuple("Spoken", "heard translation language outcome")

TURNS_A_CALL, DAYS, REVIEWED_ONE_IN = 10, 90, 50


def fill(store: Store, count: int) -> None:
    chance, now = random.Random(0), datetime.now(UTC)
    lines = (line for path in corpus_files() for line in path.read_text("utf-8").splitlines())
    pairs = [pair for line in lines if len(pair := line.split("\t")) == 2]
    words_of = cache(lambda *spoken: indexed_words(Spoken(*spoken)))
    soundfile.write(store.shared / "turn.flac", np.zeros(160), 16_000)
    usual = {"start_s": 0, "end_s": 2, "stage_ms": {}, "models": {}, "audio_path": "turn.flac"}
    for first in range(0, count, 1000):
        rows = {calls: [], turns: [], edits: []}
        for at in range(first, min(first + 1000, count)):
            id_, began = chance.randbytes(16).hex(), now - timedelta(days=DAYS * (1 - at / count))
            caller = {"caller_hash": f"{at % 30_000:064}", "caller_suffix": f"{at % 1000:03}"}
            rows[calls].append({"id": id_, "started_at": began, "end_reason": "hung_up", **caller})
            for number in range(1, TURNS_A_CALL + 1):
                outcome = "not_heard" if chance.random() < 0.1 else "translated"
                heard, translation = chance.choice(pairs)
                words = words_of(heard, translation, "en", outcome)
                turn_id = at * TURNS_A_CALL + number
                is_reviewed = turn_id % REVIEWED_ONE_IN == 0
                rows[turns].append(
                    usual
                    | {"id": turn_id, "call_id": id_, "number": number, "day": began.date()}
                    | {"heard": heard, "translation": translation, "words": words}
                    | {"language": "en", "delay_ms": chance.randrange(400, 1500)}
                    | {"outcome": outcome}
                    | {"version": int(is_reviewed), "lane": None if is_reviewed else number % 4}
                )
                if is_reviewed:
                    edit = {"turn_id": turn_id, "version": 1, "author": "eva", "saved_at": began}
                    texts = {"transcript": heard, "translation": translation, "is_excluded": False}
                    rows[edits].append(edit | texts)
        with store.writing() as database:
            for table, values in rows.items():
                database.execute(table.insert(), values)
    if store.settings.store.url:
        with store.writing() as database:
            database.exec_driver_sql("ANALYZE")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--calls", type=int, default=100_000)
    parser.add_argument("--url")
    parser.add_argument("--export", type=int, default=200_000, help="how many turns to export")
    parser.add_argument("--cpu-time", action="store_true", help="for SQLite on a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    options.folder.mkdir(exist_ok=True)
    store = Store(load_settings(options={"data": options.folder, "store.url": options.url}))
    if not store.row(select(calls).limit(1)):
        fill(store, options.calls)
        people.add(store, "benchmark", people.ADMINISTRATOR)
    client = create_app(store.settings, LineStatus("sip:line")).test_client()
    client.get(people.new_link(store, "benchmark").removeprefix(store.settings.web.origin))
    early = store.row(select(calls).order_by("started_at").offset(options.calls // 10).limit(1))
    day = early.started_at.date()
    for path in (
        *("/calls", f"/calls?after_call={early.id}", f"/calls?until={day}", "/calls?caller=123"),
        *("/calls?state=in+progress", "/calls?state=erased", "/calls?state=ended"),
        *("/calls?outcome=failed", "/calls?outcome=not_heard", "/calls?language=cs"),
        *("/calls?q=the", "/calls?q=pharmacy", "/calls?q=where+train", "/calls?q=nosuchword"),
        *(
            f"/calls?q=the&until={day}",
            f"/calls?q=nosuchword&since={day}",
            "/calls?q=the&caller=123",
        ),
        *("/calls?q=the&outcome=failed", "/calls?q=the&language=cs", "/calls?q=the&state=erased"),
        *(f"/calls/{early.id}", "/review", "/", "/corpus", "/phrases"),
    ):
        spent = []
        for _ in range(3):
            began = clock()
            assert client.get(path).status_code == 200, path
            spent.append(clock() - began)
        print(f"{1000 * statistics.median(spent):6.0f} ms  {path}", flush=True)
    export = export_as_tar(utterances(store, unreviewed=True), "lhotse")
    for count, _ in zip(range(1, options.export + 1), export, strict=False):
        if count in (options.export // 100, options.export // 10, options.export):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(f"peak memory (ru_maxrss) after exporting {count:,} turns: {peak:,}", flush=True)


if __name__ == "__main__":
    main()
