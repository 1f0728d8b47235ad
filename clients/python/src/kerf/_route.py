"""Where a client's next attempt to connect goes, and after how long: the rules of "Many nodes" in docs/protocol.md."""

import re

from ._errors import DamagedData, Refused
from ._link import Address

MAX_REDIRECTS = 4  # in a row
_MAX_NODES = 8
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0  # seconds
_LONGEST_ANSWERED_PAUSE = 0.5  # a fleet that answers will soon have the room back
_STUMBLE = 1.0  # seconds within which a connection that ends counts as one
_FREE_STUMBLES = 2
_HOST = re.compile(r"([\w-]{1,63}\.){0,126}[\w-]{1,63}\.?|[\da-f.]*:[\da-f:.]{1,45}", re.ASCII | re.IGNORECASE)


class Route:
    """`leave` and `retry` choose `next`, and return the seconds before it, which the caller cuts by chance."""

    def __init__(self, home: Address) -> None:
        self.next = self._home = home
        self.in_fleet = False  # whether any server has spoken of other nodes
        self._stops = [home]
        self._turn = 0
        self._hops = 0  # redirects since the last stop
        self._misses = 0  # stops in a row that gave no answer
        self._stumbles = 0  # connections in a row that ended almost at once
        self._pause = self._arrival = 0.0

    def _read(self, address: object) -> Address | None:
        """A node is reached as the game's own address is, so TLS is never given up."""
        host, port = (address.get("host"), address.get("port")) if isinstance(address, dict) else (None, None)
        if isinstance(host, str) and _HOST.fullmatch(host) and type(port) is int and 0 < port < 1 << 16:
            return Address(host, port, self._home.secure)
        return None

    def _turn_to_next_stop(self) -> None:
        self._turn = (self._turn + 1) % len(self._stops)
        self.next, self._hops = self._stops[self._turn], 0

    def arrive(self, nodes: object, now: float) -> None:
        """`next` has sent a welcome with these `nodes`."""
        self.learn(nodes)
        self._hops = self._misses = 0
        self._pause, self._arrival = 0.0, now

    def learn(self, nodes: object) -> None:
        """Takes the `nodes` of that welcome, or of a heartbeat since."""
        others = filter(None, map(self._read, nodes[:_MAX_NODES] if isinstance(nodes, list) else []))
        self._stops = list(dict.fromkeys([self.next, *others, self._home]))
        self.in_fleet |= nodes is not None
        self._turn = 0

    def redirect(self, address: object) -> None:
        """Takes a redirect's address, to be tried at once."""
        self.in_fleet = True
        if self._hops >= MAX_REDIRECTS:
            text = f"the nodes have redirected the client over {MAX_REDIRECTS} times in a row"
            raise Refused({"type": "error", "tick": 0, "code": "unavailable", "message": text}, "hello")
        if not (node := self._read(address)):
            raise DamagedData("the server's redirect has no host and port that make sense")
        self.next = node
        self._hops += 1

    def move(self, address: object) -> None:
        """Takes the `address` of a goodbye, if it has one, before `leave`."""
        self.in_fleet = True
        if node := self._read(address):
            self.next, self._hops = node, 1
        else:
            self._turn_to_next_stop()

    def leave(self, now: float, *, silent: bool) -> float:
        """A connection has ended. A node that has fallen silent is tried last."""
        if silent:
            self._turn_to_next_stop()
        self._stumbles = self._stumbles + 1 if now - self._arrival < _STUMBLE else 0
        excess = min(self._stumbles - _FREE_STUMBLES, 10)
        return min(_FIRST_PAUSE * 2.0 ** (excess - 1), _LONGEST_PAUSE) if excess > 0 else 0

    def retry(self, *, answered: bool) -> float:
        """An attempt has failed, with an answer that it may be made again, or with none."""
        answered = answered or self._hops > 0
        self._turn_to_next_stop()
        self._misses += 1
        if not answered and self._misses < len(self._stops):
            return 0
        longest = _LONGEST_ANSWERED_PAUSE if answered and self.in_fleet else _LONGEST_PAUSE
        self._misses, self._pause = 0, min(max(2 * self._pause, _FIRST_PAUSE), longest)
        return self._pause
