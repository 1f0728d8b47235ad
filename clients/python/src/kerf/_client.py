"""A connection to a room: commands, requests, queries and a subscription."""

import math
import ssl
import time
from collections import deque
from collections.abc import Callable, Mapping
from types import TracebackType
from typing import Any, Literal, get_args, get_type_hints

from ._errors import KerfError
from ._methods import Commands, Queries
from ._session import Reply, Session, Settings
from ._state import State
from ._world import World
from .messages import (
    ClientMessage,
    Command,
    InterestDef,
    KerfEvent,
    ListedRoom,
    NodeAddressDef,
    OkMessage,
    Query,
    SceneDef,
    ServerMessage,
    WelcomeMessage,
)

MAX_EVENTS = 1_000_000  # that wait to be taken
MAX_STEP_TICKS = 1_000_000  # in one request
_EVENTS = [get_args(get_type_hints(kind)["event"])[0] for kind in get_args(KerfEvent)]

Role = Literal["spectator", "player", "admin"]


def connect(
    address: str = "127.0.0.1:7777",
    *,
    room: str | None = None,
    token: str | Callable[[], str] | None = None,
    role: Role | None = None,
    tls: ssl.SSLContext | None = None,
    timeout: float = 30,
    reconnect_timeout: float = 30,
    rejoin: bool = True,
) -> "Client":
    """Joins a room, or raises Disconnected or Refused.

    Args:
        address: `HOST`, `HOST:PORT` or `tls://HOST:PORT`.
        room: Default: `default`.
        token: A JWT, or a function that gives a fresh one for each connection.
        role: A lesser one than the token's.
        tls: In place of the system's trusted certificates.
        timeout: Seconds to wait for the welcome, a reply or an event.
        reconnect_timeout: Seconds for which it tries to come back after a drop; 0 never does.
        rejoin: Whether it joins anew, or ends, when its room is restarted or has forgotten it.
    """
    return Client(Settings(address, room, token, role, tls, timeout, reconnect_timeout, rejoin))


def _not_own(message: Mapping[str, object]) -> Mapping[str, object]:
    if message.get("type") in ("hello", "goodbye"):
        raise ValueError("the client says hello and goodbye by itself")
    return message


class Client(Commands[Reply], Queries):
    """Made by `connect`, for one thread at a time. A command returns at once, and all else waits for its reply."""

    def __init__(self, settings: Settings) -> None:
        self.world = World()
        """Empty until `subscribe`."""
        self.missed_events = 0
        """Those that the server left out, or that were not taken in time."""
        self._events: deque[KerfEvent] = deque(maxlen=MAX_EVENTS)
        self._subscription: dict[str, Any] | None = None
        self._snapshots = 0
        self._server: object = None  # one that must last as long as the client
        self._session = Session(settings, self._hear, self._subscribe_again)
        self.tick = self.welcome["tick"]
        """The latest that the server has told of."""
        self._paused = self.welcome["paused"]

    def __repr__(self) -> str:
        return f"<kerf.Client: {self.welcome['role']} in {self.welcome['room']!r} at {self.address}, tick {self.tick}>"

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        """Gives up the client's place. The commands that it has sent are still applied."""
        self._session.close()

    @property
    def welcome(self) -> WelcomeMessage:
        """Of the latest connection: with the `role`, the `tick_rate`, and a player's `character`."""
        return self._session.welcome

    @property
    def connected(self) -> bool:
        """As far as the last call found."""
        return self._session.connected

    @property
    def address(self) -> str:
        """As it was given: in a fleet, the room may be elsewhere. Setting it says where to come back to."""
        return self._session.settings.address

    @address.setter
    def address(self, address: str) -> None:
        self._session.aim_at(address)

    # ---- Any message ----

    def send(self, message: ClientMessage) -> Reply:
        """Sends a command or a request, and does not wait."""
        reply = self._session.send(_not_own(message))
        self._session.drain()
        return reply

    def request(self, message: ClientMessage, timeout: float | None = None) -> OkMessage:
        """Sends a request that has no method here, such as `inspect`, and waits for its reply."""
        ok: OkMessage = self._ask(_not_own(message), timeout)
        return ok

    def flush(self, timeout: float | None = None) -> None:
        """Waits for the reply to every command so far, and raises a refusal that nobody has asked about."""
        self._session.flush(timeout)
        self._session.raise_unheeded()

    def _ask(self, message: Mapping[str, object], timeout: float | None = None) -> Any:
        return self._session.outcome(self._session.send(message), timeout)

    def _command(self, command: Command) -> Reply:
        return self.send(command)

    def _query(self, query: Query) -> OkMessage:
        return self.request(query)

    # ---- The clock ----

    def step(self, ticks: int = 1, *, timeout: float = math.inf) -> int:
        """Advances a paused room, and returns the tick reached. The commands sent so far have their replies then, and
        it raises a refusal that nobody has asked about."""
        while True:
            share = min(ticks, MAX_STEP_TICKS)
            reached: int = self._ask({"type": "step", "ticks": share}, timeout)["tick"]
            self._session.raise_unheeded()
            if not (ticks := ticks - share):
                return reached

    def pause(self) -> int:
        """Returns the tick at which the room stopped."""
        tick = self.request({"type": "pause"})["tick"]
        self._paused = True
        return tick

    def play(self) -> None:
        self.request({"type": "play"})
        self._paused = False

    def speed(self, speed: float) -> None:
        """Spaces the same ticks out differently: 2 is twice as fast."""
        self.request({"type": "speed", "speed": speed})

    def seek(self, tick: int) -> int:
        """In a room that plays a recording. Returns the tick reached."""
        return self.request({"type": "seek", "tick": tick})["tick"]

    def ping(self) -> float:
        """Returns the seconds that a round trip took."""
        start = time.perf_counter()
        self.request({"type": "ping"})
        return time.perf_counter() - start

    def get_state(self, *, meshes: bool = False) -> State:
        return State(self._ask({"type": "get_state", "meshes": meshes}))

    # ---- Rooms ----

    def create_room(
        self,
        room: str,
        scene: SceneDef | str,
        *,
        paused: bool | None = None,
        threads: int | None = None,
        node: NodeAddressDef | None = None,
    ) -> OkMessage:
        """From a scene, or the name of a built-in one. Join it with another `connect`. In a fleet, the reply has the
        `address` of its node: the least loaded, unless `node` names one."""
        options = {"paused": paused, "threads": threads, "node": node}
        ok: OkMessage = self._ask({"type": "create_room", "room": room, "scene": scene, **options})
        return ok

    def close_room(self, room: str | None = None) -> None:
        """By default, the client's own."""
        self._ask({"type": "close_room", "room": room})

    def list_rooms(self) -> list[ListedRoom]:
        return self.request({"type": "list_rooms"})["rooms"]

    def load_scene(self, scene: SceneDef | str | None = None, *, paused: bool | None = None) -> None:
        """Starts the room anew at tick 0, by default with its own scene, and joins it again."""
        before = self.welcome
        self._ask({"type": "load_scene", "scene": scene, "paused": paused})
        self._session.wait_until(lambda: self.welcome is not before, None, "the new room")
        self.ping()

    # ---- A subscription ----

    def subscribe(
        self,
        *,
        rate: float | None = None,
        interest: InterestDef | None = None,
        budget: float | None = None,
        encoding: Literal["packed", "plain"] = "packed",
    ) -> World:
        """Starts the events and snapshots, and returns `world` once that holds the first.

        Args:
            rate: Snapshots a second, at most one a tick. Default: that many in a paused room, and otherwise 20.
            interest: The part of the world to be told of. Default: all of it.
            budget: Bytes a second. Default: no limit.
            encoding: `packed` is good to 1 mm and 0.1°; `plain` is exact, in thirty times the bytes.
        """
        if rate is None and self._paused:
            rate = self.welcome["tick_rate"]
        message = {"type": "subscribe", "rate": rate, "interest": interest, "budget": budget, "encoding": encoding}
        self._ask(message)
        self._subscription = message
        self.ping()  # its reply follows the first snapshot
        return self.world

    def set_interest(self, interest: InterestDef | None) -> None:
        """None is the whole world."""
        subscription = self._subscribed()
        self._ask({"type": "set_interest", "interest": interest})
        subscription["interest"] = interest

    def poll(self, seconds: float = 0) -> list[KerfEvent]:
        """Reads all that has come or comes within `seconds`, and takes the events that have not been taken yet.
        It raises a refusal that nobody has asked about."""
        self._subscribed()
        self._session.catch_up(seconds)
        events = list(self._events)
        self._events.clear()
        return events

    def wait_event(self, event: str, timeout: float | None = None, **keys: object) -> dict[str, Any]:
        """Takes the first event of a kind that has these keys, as in `wait_event("cut", body=7)`, and waits if none
        has come. It leaves the others."""
        self._subscribed()
        if event not in _EVENTS:
            raise ValueError(f"there is no event {event!r}; there are: {', '.join(_EVENTS)}")
        keys["event"] = event
        passed: list[KerfEvent] = []

        def is_next() -> bool:
            self._session.raise_unheeded()
            while self._events and not keys.items() <= self._events[0].items():
                passed.append(self._events.popleft())
            return bool(self._events)

        try:
            self._session.wait_until(is_next, timeout, f"a {event} event")
            return dict(self._events.popleft())
        finally:
            self._events.extendleft(reversed(passed))

    def wait_snapshot(self, timeout: float | None = None) -> World:
        """Waits for the next, and then catches up with any later ones that have come. It sets a bot's pace."""
        self._subscribed()
        seen = self._snapshots
        self._session.wait_until(lambda: self._snapshots > seen, timeout, "a snapshot")
        self._session.catch_up(0)
        return self.world

    def _subscribed(self) -> dict[str, Any]:
        if self._subscription is None:
            raise KerfError("only a subscriber gets snapshots and events: call subscribe() first")
        return self._subscription

    def _subscribe_again(self) -> None:
        self.tick = self.welcome["tick"]
        self._paused = self.welcome["paused"]
        self.world._restart()
        if not self.welcome["resumed"]:
            self._events.clear()  # they are of another world
        if self._subscription:
            self._session.send(self._subscription, numbered=False)

    def _hear(self, message: ServerMessage) -> None:
        keys: Mapping[str, Any] = message
        self.world._feed(message)
        self.tick = keys["tick"] if keys.get("jumped") else max(self.tick, keys.get("tick", 0))
        if message["type"] == "event":
            self.missed_events += len(self._events) == MAX_EVENTS
            self._events.append(message)
        elif message["type"] == "snapshot":
            self._snapshots += 1
            self.missed_events += message["missed"]["events"] if "missed" in message else 0
