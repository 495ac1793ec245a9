"""One more call, which only listens, and notes when the kernel got each of the line's packets."""

import socket
import struct
import threading
from contextlib import contextmanager
from itertools import pairwise

from tests.support.carrier import Carrier

_SO_TIMESTAMPNS = 35


@contextmanager
def watching_rtp(address: str, is_wanted: bool = True):
    """Gives a list that holds the finding afterwards. The line needs room for this call too."""
    findings, times, done = [], [], threading.Event()
    if not is_wanted:
        yield findings
        return
    with Carrier(address, "5559999") as carrier:
        carrier.rtp.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        carrier.rtp.settimeout(5)
        carrier.invite()

        def listen():
            while not done.is_set():
                _, [(_, _, stamp)], _, _ = carrier.rtp.recvmsg(2048, 64)
                seconds, nanoseconds = struct.unpack("ll", stamp)
                times.append(seconds * 1000 + nanoseconds / 1e6)
                carrier.send_silence()

        listener = threading.Thread(target=listen)
        listener.start()
        yield findings
        done.set()
        listener.join()
        carrier.hang_up()
    longest = max(later - earlier for earlier, later in pairwise(times))
    findings.append(f"longest gap in {len(times)} RTP packets: {longest:.0f} ms")
