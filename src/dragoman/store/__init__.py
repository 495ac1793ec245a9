"""The call log: calls, turns and recordings."""
