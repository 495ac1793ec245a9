"""Whether a sound is one voice: neither a cough nor a crowd repeats itself."""

import numpy as np

from dragoman.audio.samples import Samples

_LEAST_PERIODICITY = 0.6
# Of 400 Hz down to 70 Hz, at 8 kHz.
_PERIODS = slice(20, 115)


def has_pitch(samples: Samples) -> bool:
    """For 40 ms at the speech rate."""
    narrow = samples[::2]
    products = np.fft.irfft(abs(np.fft.rfft(narrow, 2 * len(narrow))) ** 2)[: len(narrow)]
    overlaps = np.linspace(1, 0, len(narrow), endpoint=False)
    return bool((products / overlaps)[_PERIODS].max() > _LEAST_PERIODICITY * products[0])
