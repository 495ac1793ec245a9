"""Fetching, converting and caching models."""
