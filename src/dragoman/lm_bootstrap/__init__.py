"""N-gram language models: select text, estimate, interpolate, prune, query."""
