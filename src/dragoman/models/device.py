"""Whether the engines run on a GPU."""

from functools import cache
from importlib.metadata import distributions


@cache
def has_gpu() -> bool:
    """Installing `onnxruntime-gpu` says that CUDA's libraries are there, and a GPU is wanted."""
    if not any(distributions(name="onnxruntime-gpu")):
        return False
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())
