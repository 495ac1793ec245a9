"""Scores, delay and flicker, re-segmentation, and reports."""
