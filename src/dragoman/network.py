"""Listening sockets, with errors that name the port."""

import os
import socket

from dragoman.config import Address
from dragoman.errors import DragomanError


def listen_tcp(address: Address, purpose: str, also_free_for_udp: bool = False) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        if also_free_for_udp:
            with socket.socket(family, socket.SOCK_DGRAM) as probe:
                probe.bind(address)
        return socket.create_server(address, family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise DragomanError(f"can't listen on {address} for {purpose}: {cause}") from error
