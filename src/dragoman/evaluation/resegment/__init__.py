"""Cutting a system's output into the segments of a reference or a source (Appenzeller 2025)."""
