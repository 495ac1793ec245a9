"""Who may call a line that others can reach: its provider, and the addresses that are listed.

A caller writes its own headers, and the SIP library tells where a packet came from only in its
trace. So this reads the trace, of which it keeps nothing but addresses.
"""

import asyncio
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

_ENDPOINT = r"\[?([\da-f.:]+?)(?:%\w+)?\]?:\d+"
_PACKET = re.compile(rf"(RX|TX) \w+ {_ENDPOINT} -> {_ENDPOINT}\s+(INVITE|REGISTER) ")
_CALL_ID = re.compile(r"^(?:call-id|i)[ \t]*:\s*(\S+)", re.IGNORECASE | re.MULTILINE)
_REMEMBERED_CALLS = 1000
# The trace comes on a thread of its own, and may be a little behind the call.
_POLLS, _POLL_S = 50, 0.01


class Sources(logging.Handler):
    def __init__(self, allowed: Sequence[IPv4Network | IPv6Network]) -> None:
        super().__init__()
        self._allowed = allowed
        self._registrars: set[IPv4Address | IPv6Address] = set()
        self._verdicts: dict[str, bool] = {}

    @contextmanager
    def reading_the_trace(self) -> Iterator[None]:
        trace = logging.getLogger("baresip.native.sip")
        # It holds callers' numbers, so it must reach no other handler.
        trace.propagate = False
        trace.setLevel(logging.DEBUG)
        trace.addHandler(self)
        try:
            yield
        finally:
            trace.removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if not (packet := _PACKET.match(text := record.getMessage())):
            return
        direction, source, destination, method = packet.groups()
        if (direction, method) == ("TX", "REGISTER"):
            self._registrars.add(ip_address(destination))
        elif (direction, method) == ("RX", "INVITE"):
            address = ip_address(source)
            is_listed = any(address in network for network in self._allowed)
            verdict = is_listed or address.is_loopback or address in self._registrars
            for call_id in _CALL_ID.findall(text.partition("\r\n\r\n")[0]):
                self._verdicts[call_id] = verdict and self._verdicts.get(call_id, True)
            while len(self._verdicts) > _REMEMBERED_CALLS:
                del self._verdicts[next(iter(self._verdicts))]

    async def allows(self, call_id: str) -> bool:
        for _ in range(_POLLS):
            if (verdict := self._verdicts.pop(call_id, None)) is not None:
                return verdict
            await asyncio.sleep(_POLL_S)
        return False
