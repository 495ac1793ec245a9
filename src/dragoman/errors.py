"""The one kind of error that reaches users as a plain line."""


class DragomanError(Exception):
    """A fault in the user's input, settings or machine. The message names the cause."""
