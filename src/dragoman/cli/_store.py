"""What the commands that work on a service's data share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dragoman.config import Settings
    from dragoman.store.call_log import CallLog

# The author of what a command does. No account can have this name.
COMMAND_LINE = "(command line)"


def private_settings(config: Path | None, data: Path | None) -> "Settings":
    from dragoman.config import load_settings

    # What these commands write is people's speech.
    os.umask(0o077)
    return load_settings(config, {"data": data})


def open_store(config: Path | None, data: Path | None, create: bool = False) -> "CallLog":
    from dragoman.store.call_log import CallLog

    settings = private_settings(config, data)
    if not create:
        return CallLog.existing(settings)
    settings.shared.mkdir(parents=True, exist_ok=True)
    settings.data.mkdir(parents=True, exist_ok=True)
    return CallLog(settings)
