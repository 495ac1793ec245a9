"""Finding numbers in English and Czech text, and checking that a translation keeps them."""

from dragoman.text.numbers.comparison import same_numbers
from dragoman.text.numbers.finder import Number, find_numbers

__all__ = ["Number", "find_numbers", "same_numbers"]
