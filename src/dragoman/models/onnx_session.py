"""ONNX Runtime sessions that share a small machine."""

import os
from pathlib import Path

import onnxruntime

from dragoman.models.device import has_gpu

_MOST_THREADS = 4


def open_session(path: Path, threads: int | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
    # Spinning between the steps of a run is quick; after it, it only starves the next engine.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Each utterance has its own length, so a memory plan would never be used twice.
    options.enable_mem_pattern = False
    providers = ["CUDAExecutionProvider"] * has_gpu() + ["CPUExecutionProvider"]
    return onnxruntime.InferenceSession(str(path), options, providers=providers)
