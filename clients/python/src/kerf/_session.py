"""A client's place in a room, which outlasts connections: hello, replies, pings, and coming back."""

import contextlib
import math
import random
import ssl
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ._errors import DamagedData, Disconnected, KerfError, NotStepped, Refused, Timeout
from ._link import Link, frame, parse_address
from ._route import Route
from .messages import OkMessage, ServerMessage, WelcomeMessage

PROTOCOL_VERSION = 1
MAX_UNSENT_BYTES = 1 << 20  # past it, sending waits
_SILENT_HEARTBEATS = 2  # after which a server counts as gone
_PASSING_CODES = ("unavailable", "rate_limited", "too_large")  # of a hello that may be said again
_LONGEST_ATTEMPT = 5.0
_LONGEST_OVERTIME = 1.0  # seconds for which a call goes on with a stream that comes faster than it is read
_WELCOME_KEYS = {"role", "tick", "tick_rate", "paused", "resume", "resumed", "heartbeat", "max_message_bytes"}
_ERROR_KEYS = {"code", "message", "tick"}
_PING = frame({"req": "ping", "type": "ping"})


@dataclass
class Settings:
    """They are read afresh for each connection."""

    address: str
    room: str | None
    token: str | Callable[[], str] | None
    role: str | None
    tls: ssl.SSLContext | None
    timeout: float
    reconnect_timeout: float
    rejoin: bool


class Reply:
    """The answer to a command, which comes once a step has applied it."""

    def __init__(self, session: "Session", request: str, data: bytes) -> None:
        self._session = session
        self._request = request
        self._data = data
        self._outcome: Any = None
        self._heeded = False

    def __repr__(self) -> str:
        return f"<kerf.Reply to {self._request}: {self._outcome or 'waiting'}>"

    @property
    def done(self) -> bool:
        """Whether it has come. This reads nothing from the server."""
        return self._outcome is not None

    def ignore(self) -> "Reply":
        """Keeps `step`, `poll` and `flush` from raising its refusal. `result` still does."""
        self._heeded = True
        return self

    def result(self, timeout: float | None = None) -> OkMessage:
        """Waits for it, and raises Refused if it is an error.

        With no `timeout`, an admin in a paused room gets NotStepped at once, rather than wait for itself.
        """
        self._heeded = True
        if not self.done and timeout is None and self._session.is_up_to_me_to_step() and not self.done:
            self._heeded = False
            raise NotStepped(f"the room is paused, so {self._request} is answered in the next step: call step() first")
        ok: OkMessage = self._session.outcome(self, timeout)
        return ok

    @property
    def id(self) -> int:
        """Of what a `spawn` or a `fire` made. It waits as `result` does."""
        return self.result()["id"]


def _keep_alive(reference: "weakref.ref[Session]", ended: threading.Event, interval: float) -> None:
    while not ended.wait(interval):
        session = reference()
        if session is None:
            return
        session.ping_if_quiet()
        del session


class Session:
    """All its work is done in its user's calls. Its one thread only pings, while the user is busy elsewhere."""

    def __init__(
        self, settings: Settings, listener: Callable[[ServerMessage], None], on_return: Callable[[], None]
    ) -> None:
        self.settings = settings
        self._listener, self._on_return = listener, on_return
        self._link: Link | None = None
        self._lock = threading.RLock()  # of the link
        self._ended = threading.Event()
        self._failure: KerfError | None = None
        self._number = 0
        self._waiting: dict[int, Reply] = {}
        self._failed: list[Reply] = []
        self._resume: str | None = None
        self._room = settings.room
        self._route = Route(parse_address(settings.address))
        self._trouble = ""
        self._retry_at = time.monotonic()
        self._give_up_at = self._retry_at + max(settings.timeout, settings.reconnect_timeout)
        self.welcome = self._connect()
        interval = self.welcome["heartbeat"] / 2
        threading.Thread(target=_keep_alive, args=(weakref.ref(self), self._ended, interval), daemon=True).start()

    @property
    def connected(self) -> bool:
        return self._link is not None

    # ---- Connections ----

    def aim_at(self, address: str) -> None:
        self._route = Route(parse_address(address))
        self.settings.address = address

    def _say_hello(self, timeout: float) -> Any:
        """Gives the welcome, and keeps the link; or gives the error."""
        settings, deadline = self.settings, time.monotonic() + timeout
        token = settings.token() if callable(settings.token) else settings.token
        hello = {"room": self._room, "token": token, "role": settings.role, "resume": self._resume}
        with contextlib.ExitStack() as failing:
            link = Link(self._route.next, settings.tls, timeout)
            failing.callback(link.close)
            link.send(frame({"type": "hello", "protocol": PROTOCOL_VERSION, **hello}))
            while (message := link.take()) is None or message["type"] not in ("welcome", "error"):
                if time.monotonic() >= deadline:
                    raise TimeoutError(f"no welcome came in {timeout:g} s")
                if message is None:
                    link.wait(deadline - time.monotonic())
            if missing := (_ERROR_KEYS if message["type"] == "error" else _WELCOME_KEYS) - message.keys():
                raise DamagedData(f"the {message['type']} lacks {sorted(missing)}")
            if message["type"] == "welcome":
                failing.pop_all()
                self._link = link
        return message

    def _greet(self, timeout: float) -> WelcomeMessage:
        """One attempt, with its redirects."""
        while (message := self._say_hello(timeout))["type"] == "error":
            forgotten = self._resume and (message["code"], message.get("place")) == ("not_found", "resume")
            self._route.in_fleet |= message["code"] == "unavailable"
            if message["code"] == "redirect":
                self._route.redirect(message.get("address"))
                timeout = min(timeout, _LONGEST_ATTEMPT)
            elif forgotten and self.settings.rejoin:
                self._start_anew("the server no longer knows this client")
            else:
                raise Refused(message, "hello")
        self._resume, self._room = message["resume"], message.get("room", self._room)
        self._route.arrive(message.get("nodes"), time.monotonic())
        welcome: WelcomeMessage = message
        return welcome

    def _rest(self, pause: float) -> None:
        """Chance keeps a server's clients from all coming back at once."""
        self._retry_at = min(time.monotonic() + pause * random.uniform(0.5, 1), self._give_up_at)

    def _plan_retry(self, error: OSError | Refused) -> bool:
        """Returns whether there is to be one."""
        answered = isinstance(error, Refused)
        if (isinstance(error, Refused) and error.code not in _PASSING_CODES) or time.monotonic() >= self._give_up_at:
            return False
        self._rest(self._route.retry(answered=answered))
        return True

    def _connect(self) -> WelcomeMessage:
        """A first connection is tried again only in a fleet, where a room may be between nodes."""
        while True:
            try:
                return self._greet(self.settings.timeout)
            except (OSError, Refused) as error:
                if self._route.in_fleet and self._plan_retry(error):
                    time.sleep(max(self._retry_at - time.monotonic(), 0))
                elif isinstance(error, Refused):
                    raise
                else:
                    raise Disconnected(f"can't connect to {self.settings.address}: {error}") from error

    def _start_anew(self, why: str) -> None:
        """What the old client had asked is not for the new."""
        self._resume = None
        self._abandon_replies(Disconnected(why))

    def _hang_up(self) -> None:
        if self._link:
            self._link.close()
        self._link = None

    def _abandon_replies(self, error: KerfError) -> None:
        for reply in self._waiting.values():
            self._settle(reply, error)
        self._waiting.clear()

    def _end(self, error: KerfError) -> KerfError:
        self._hang_up()
        self._ended.set()
        self._failure = error
        self._abandon_replies(error)
        return error

    def _lose(self, trouble: str, patience: float, *, silent: bool = False) -> None:
        self._hang_up()
        self._trouble = trouble
        self._give_up_at = time.monotonic() + patience
        self._rest(self._route.leave(time.monotonic(), silent=silent))
        if not patience:
            raise self._end(Disconnected(f"lost {self.settings.address}: {trouble}"))

    def _come_back(self, deadline: float) -> None:
        """Makes an attempt, if one is due by the deadline."""
        time.sleep(max(min(self._retry_at, deadline) - time.monotonic(), 0))
        if time.monotonic() < self._retry_at:
            return
        try:
            self.welcome = self._greet(min(self.settings.timeout, _LONGEST_ATTEMPT))
        except (OSError, Refused) as error:
            if self._plan_retry(error):
                return
            text = f"lost {self.settings.address} ({self._trouble}), and can't come back: {error}"
            raise self._end(Disconnected(text)) from error
        assert self._link
        self._waiting = {number: reply for number, reply in self._waiting.items() if reply._data}
        unanswered = b"".join(reply._data for reply in self._waiting.values())
        self._on_return()
        self._link.send(unanswered)

    def ping_if_quiet(self) -> None:
        if self._lock.acquire(blocking=False):
            try:
                if link := self._link:
                    quiet = time.monotonic() - link.last_spoke >= self.welcome["heartbeat"] / 2
                    link.send(_PING if quiet and not link.unsent else b"")
            finally:
                self._lock.release()

    def close(self) -> None:
        """Waits until the server has read all that was sent, but not for the commands' steps."""
        with self._lock:
            if self._link:
                self.settings.reconnect_timeout = 0
                with contextlib.suppress(KerfError):
                    self.outcome(self.send({"type": "goodbye"}), min(self.settings.timeout, _LONGEST_ATTEMPT))
            self._end(Disconnected("the client is closed"))

    # ---- Receiving ----

    def _settle(self, reply: Reply, outcome: object) -> None:
        reply._outcome, reply._data = outcome, b""
        if isinstance(outcome, KerfError) and not reply._heeded:
            self._failed.append(reply)

    def _hear_goodbye(self, reason: object, address: object) -> None:
        if reason == "moved":
            self._route.move(address)
        if reason == "restarted" and self.settings.rejoin:
            self._start_anew("the room was started anew")
            self._lose("the room was started anew", self.settings.timeout)
        else:
            patience = self.settings.reconnect_timeout if reason in ("timed_out", "moved") else 0
            self._lose(f"the server said goodbye: {reason}", patience)

    def _hear(self, message: Any) -> None:
        if message["type"] == "goodbye":
            self._hear_goodbye(message.get("reason"), message.get("address"))
            return
        if message["type"] == "heartbeat" and message.get("nodes"):
            self._route.learn(message["nodes"])
        self._listener(message)
        if reply := self._waiting.pop(message.get("req"), None):
            self._settle(reply, Refused(message, reply._request) if message["type"] == "error" else message)
        elif message["type"] == "error" and "req" not in message:
            # The server could not read as far as the number, so no reply can be told from the lost one.
            raise self._end(Refused(message, "a request"))

    def _listen(self, link: Link, deadline: float) -> bool:
        """Takes one message, or else waits for more of one. Returns whether there was any."""
        if (message := link.take()) is not None:
            try:
                self._hear(message)
            except KeyboardInterrupt:
                # Half a snapshot would spoil all later ones, and a new connection starts with a full one.
                self._lose("a call was interrupted", self.settings.timeout)
                raise
            return True
        self.ping_if_quiet()
        heartbeat = self.welcome["heartbeat"]
        try:
            if link.wait(min(deadline - time.monotonic(), heartbeat / 2)):
                return True
            if time.monotonic() - link.last_heard > _SILENT_HEARTBEATS * heartbeat:
                raise TimeoutError("the server has gone silent")
        except OSError as error:
            self._lose(str(error), self.settings.reconnect_timeout, silent=isinstance(error, TimeoutError))
        return False

    def _work(self, deadline: float) -> bool:
        """One small piece of it. Returns whether more may be at hand."""
        with self._lock:
            if self._failure:
                raise self._failure.with_traceback(None)
            try:
                if self._link:
                    return self._listen(self._link, deadline)
                self._come_back(deadline)
                return False
            except DamagedData as error:
                self._end(error)
                raise

    def _works_on(self, deadline: float) -> bool:
        """Past the deadline, it still reads what has come already."""
        more = self._work(deadline)
        return time.monotonic() < deadline + (_LONGEST_OVERTIME if more else 0)

    def catch_up(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._works_on(deadline):
            pass
        self.raise_unheeded()

    def wait_until(self, condition: Callable[[], object], timeout: float | None, what: str) -> None:
        timeout = self.settings.timeout if timeout is None else timeout
        deadline = time.monotonic() + timeout
        while not condition():
            if not self._works_on(deadline) and not condition():
                raise Timeout(f"{what} did not come in {timeout:g} s")

    def outcome(self, reply: Reply, timeout: float | None) -> Any:
        reply._heeded = True
        self.wait_until(lambda: reply.done, timeout, f"the reply to {reply._request}")
        if isinstance(reply._outcome, KerfError):
            raise reply._outcome
        return reply._outcome

    def flush(self, timeout: float | None) -> None:
        if timeout is None and self.is_up_to_me_to_step() and self._waiting:
            raise NotStepped("the room is paused, so commands are answered in the next step: call step() first")
        self.wait_until(lambda: not self._waiting, timeout, "the last reply")

    def raise_unheeded(self) -> None:
        """Raises the first failure that nobody has asked about, with the others as notes."""
        errors = [reply._outcome for reply in self._failed if not reply._heeded]
        self._failed.clear()
        if len(errors) > 1 and errors[1] is not errors[0]:
            errors[0].add_note(f"{len(errors) - 1} more failed since. The next: {errors[1]}")
        if errors:
            raise errors[0]

    def is_up_to_me_to_step(self) -> bool:
        if self.welcome["role"] != "admin" or not self._waiting:
            return False
        try:
            # It changes nothing, follows all that was sent before it, and is refused in a running room.
            self.outcome(self.send({"type": "step", "ticks": 0}), None)
        except Refused:
            return False
        return True

    # ---- Sending ----

    def send(self, message: Mapping[str, object], *, numbered: bool = True) -> Reply:
        """What is `numbered` is applied exactly once, however often it must be sent. The rest is sent only once."""
        with self._lock:
            if self._failure:
                raise self._failure.with_traceback(None)
            number = self._number = self._number + 1
            given = {key: value for key, value in message.items() if key not in ("req", "seq")}
            data = frame({"req": number, "seq": number if numbered else None, **given})
            request, limit = str(message.get("type")), self.welcome["max_message_bytes"]
            if len(data) - 4 > limit:
                text = f"it has {len(data) - 4} bytes, past the server's limit of {limit}"
                raise Refused({"type": "error", "tick": 0, "code": "too_large", "message": text}, request)
            reply = self._waiting[number] = Reply(self, request, data if numbered else b"")
            if self._link:
                self._link.send(data)
            return reply

    def drain(self) -> None:
        self.wait_until(lambda: not self._link or len(self._link.unsent) <= MAX_UNSENT_BYTES, math.inf, "room to send")
