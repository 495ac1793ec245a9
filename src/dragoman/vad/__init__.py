"""Voice activity: which parts of a stream are speech."""
