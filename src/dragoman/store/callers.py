"""A caller's number, kept only as a keyed hash and its last three digits."""

import hmac
import re
import secrets
from pathlib import Path
from urllib.parse import unquote

_WITHHELD = ("", "anonymous", "restricted", "unavailable", "unknown")


class CallerKey:
    """There are few enough phone numbers to hash them all, so the hash needs a secret."""

    def __init__(self, data: Path) -> None:
        path = data / "caller.key"
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.touch(0o600)
            partial.write_text(secrets.token_hex(32))
            partial.replace(path)
        self._secret = path.read_bytes()

    def disguise(self, uri: str) -> tuple[str | None, str | None]:
        """The hash and the digits. A withheld number has neither, and a SIP name has no digits."""
        scheme, _, address = uri.strip("<>").partition(":")
        user, _, host = (address, "", "") if scheme == "tel" else address.rpartition("@")
        user = unquote(user.partition(";")[0])
        if user.lower() in _WITHHELD:
            return None, None
        if re.fullmatch(r"\+?[\d(). -]*\d", user, re.ASCII):
            identity = re.sub(r"\D", "", user).removeprefix("00")
            suffix = identity[-3:]
        else:
            identity, suffix = f"{user}@{re.split('[:;]', host)[0].lower()}", None
        return hmac.new(self._secret, identity.encode(), "sha256").hexdigest(), suffix
