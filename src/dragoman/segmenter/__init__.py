"""Punctuation for a stream of words, and the units in which it is translated."""
