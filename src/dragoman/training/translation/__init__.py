"""Training of the built-in travel model."""
