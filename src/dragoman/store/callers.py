"""A caller's number, kept only as a keyed hash and its last three digits."""

import hmac
import re
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

_WITHHELD = ("", "anonymous", "restricted", "unavailable", "unknown")


def secret_in(path: Path) -> bytes:
    """Made on first use. Nodes that start together all get the one that was there first."""
    if not path.exists():
        partial = path.with_suffix(f".{secrets.token_hex(4)}")
        partial.touch(0o600)
        partial.write_text(secrets.token_hex(32))
        with suppress(FileExistsError):
            path.hardlink_to(partial)
        partial.unlink()
    return path.read_bytes()


class CallerKey:
    """There are few enough phone numbers to hash them all, so the hash needs a secret."""

    def __init__(self, shared: Path) -> None:
        self._secret = secret_in(shared / "caller.key")

    def of_typed(self, number: str) -> str | None:
        """The hash of a number or SIP address as an operator writes it."""
        number = number.strip()
        has_scheme = number.lower().startswith(("sip:", "sips:", "tel:"))
        return self.disguise(
            number if has_scheme else f"{'sip' if '@' in number else 'tel'}:{number}"
        )[0]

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
