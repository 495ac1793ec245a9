"""Samples, resampling, files and the telephone channel."""
