"""MessagePack frames over one TCP or TLS connection."""

import math
import selectors
import socket
import ssl
import time
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgpack
import numpy as np

from ._errors import DamagedData
from ._world import Body, Projectile, SoftBody

DEFAULT_PORT = 7777
MAX_MESSAGE_BYTES = 1 << 30  # from the server
MAX_DEPTH, MAX_VALUES = 32, 2_000_000  # of a message to it
_CHUNK = 1 << 18
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


class Address(NamedTuple):
    host: str
    port: int
    secure: bool


def parse_address(text: str) -> Address:
    try:
        parts = urlsplit(text if "://" in text else f"tcp://{text}")
        if parts.scheme not in ("tcp", "tls") or not parts.hostname or parts.path.strip("/"):
            raise ValueError("it has another form")
        return Address(parts.hostname, parts.port or DEFAULT_PORT, parts.scheme == "tls")
    except ValueError as error:
        raise ValueError(f"an address is HOST, HOST:PORT or tls://HOST:PORT, not {text!r}: {error}") from None


def plain_value(value: object) -> object:
    """For what MessagePack and JSON have no form of."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Body | SoftBody | Projectile):
        return value.id
    raise TypeError(f"Kerf can't be sent {value!r}")


def _count_values(value: object, depth: int) -> int:
    if isinstance(value, np.ndarray):
        return sum(math.prod(value.shape[:axis]) for axis in range(value.ndim + 1))
    if not isinstance(value, dict | list | tuple):
        return 1
    if depth == MAX_DEPTH:
        raise ValueError(f"a message may nest only {MAX_DEPTH} deep")
    items = [*value, *value.values()] if isinstance(value, dict) else value
    return 1 + sum(_count_values(each, depth + 1) for each in items)


def frame(message: dict[str, object]) -> bytes:
    """It applies the server's limits on values and nesting before it packs anything."""
    if (count := _count_values(message, 0)) > MAX_VALUES:
        raise ValueError(f"a message may hold {MAX_VALUES} values, not {count}: send a large mesh as a file")
    body: bytes = msgpack.packb(message, default=plain_value)
    return len(body).to_bytes(4, "big") + body


class Link:
    """It never blocks but in `wait`. Failures of the connection are OSErrors."""

    def __init__(self, address: Address, context: ssl.SSLContext | None, timeout: float) -> None:
        self._socket = socket.create_connection((address.host, address.port), timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if address.secure or context:
            context = context or ssl.create_default_context()
            self._socket = context.wrap_socket(self._socket, server_hostname=address.host)
        self._socket.setblocking(False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._socket, selectors.EVENT_READ)
        self._received = bytearray()
        self.unsent = bytearray()
        self.last_heard = self.last_spoke = time.monotonic()

    def send(self, data: bytes) -> None:
        """Sends what it can. A failure shows in `wait`, after all that the server said before it."""
        self.unsent += data
        try:
            while self.unsent:
                del self.unsent[: self._socket.send(self.unsent[:_CHUNK])]
                self.last_spoke = time.monotonic()
        except _WOULD_BLOCK:
            pass
        except OSError:
            self.unsent.clear()

    def wait(self, seconds: float) -> bool:
        """Sends and receives what it can, once it can. Returns whether anything came."""
        if self._read():
            self.send(b"")
            return True
        self._selector.modify(self._socket, selectors.EVENT_READ | (selectors.EVENT_WRITE if self.unsent else 0))
        self._selector.select(max(seconds, 0))
        self.send(b"")
        return self._read()

    def _read(self) -> bool:
        try:
            data = self._socket.recv(_CHUNK)
        except _WOULD_BLOCK:
            return False
        if not data:
            raise ConnectionResetError("the server closed the connection")
        self._received += data
        self.last_heard = time.monotonic()
        return True

    def take(self) -> Any:
        """The next message that has arrived whole, or None."""
        size = int.from_bytes(self._received[:4], "big")
        if len(self._received) >= 4 and size > MAX_MESSAGE_BYTES:
            raise DamagedData(f"this is no Kerf server: it says {bytes(self._received[:20])!r}")
        if len(self._received) < 4 + size:
            return None
        body = self._received[4 : 4 + size]
        del self._received[: 4 + size]
        try:
            message = msgpack.unpackb(body)
        except (ValueError, msgpack.UnpackException) as error:
            raise DamagedData(f"a message is not MessagePack: {error!r}") from error
        if not isinstance(message, dict) or not isinstance(message.get("type"), str):
            raise DamagedData("a message has no type")
        return message

    def close(self) -> None:
        self._selector.close()
        self._socket.close()
