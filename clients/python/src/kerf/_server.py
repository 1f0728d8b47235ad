"""A server of one's own, in a child process."""

import subprocess
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from types import TracebackType

from ._client import Client, Role, connect
from ._program import StrPath, failure, flags, lines, scene_argument, start
from .messages import SceneDef

_LISTENING = "listening on "
_LONGEST_STOP = 60  # seconds to finish its recordings in


def _watch(process: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    """A shell that ends the process once its input closes, so that no server outlives a Python that was killed."""
    script = ["/bin/sh", "-c", 'read -r _; kill "$0"', str(process.pid)]
    return subprocess.Popen(script, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True)


def _stop(
    process: subprocess.Popen[bytes], watcher: subprocess.Popen[bytes], folder: tempfile.TemporaryDirectory[str]
) -> str:
    """Returns its log."""
    watcher.kill()
    watcher.communicate()
    process.terminate()
    try:
        process.communicate(timeout=_LONGEST_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()
    with folder:
        return Path(folder.name, "log").read_text(errors="replace")


class Server:
    """Runs `kerf serve` on a free port of 127.0.0.1, until it is closed, or Python ends."""

    def __init__(
        self,
        scene: SceneDef | StrPath = "demo",
        *,
        paused: bool = False,
        record: StrPath | None = None,
        assets: StrPath | None = None,
        secret: str | None = None,
        arguments: Sequence[str] = (),
        program: StrPath | None = None,
    ) -> None:
        """Returns once it listens, or raises ProgramFailed.

        Args:
            scene: A dictionary, the path of a scene or a recording, or the name of a built-in scene.
            paused: Whether its rooms wait for `step` or `play`.
            record: A folder for a recording of each room, such as `default.kerf`.
            assets: The folder from which clients can name mesh files.
            secret: Makes every client need a token.
            arguments: More for `kerf serve`, such as `["--port", "7777"]`.
            program: Default: KERF_PROGRAM, or else `kerf` on PATH.
        """
        self._secret, self._program, self._last_log = secret, program, ""
        folder = tempfile.TemporaryDirectory(prefix="kerf-")
        self._log_path = Path(folder.name, "log")
        options = flags(port=0, paused=paused, record=record, assets=assets)
        try:
            with self._log_path.open("wb") as log:
                operand = scene_argument(scene, folder.name)
                self._process = start(program, ["serve", *options, *arguments, "--", operand], log, secret)
        except BaseException:
            folder.cleanup()
            raise
        self._stop = weakref.finalize(self, _stop, self._process, _watch(self._process), folder)
        assert self._process.stdout
        line = self._process.stdout.readline().decode()
        if not line.startswith(_LISTENING):
            self.close()
            raise failure(self._process.returncode, self.log)
        self.address = line.removeprefix(_LISTENING).strip()
        """As `HOST:PORT`. The viewer is at `http://` and this."""

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        """Returns once its recordings are whole."""
        self._last_log = self._stop() or self._last_log

    @property
    def log(self) -> str:
        """All that it has logged."""
        return self._log_path.read_text(errors="replace") if self._stop.alive else self._last_log

    def token(self, role: Role, *, room: str | None = None, sub: str | None = None, expires: int = 3600) -> str:
        """Signed with its secret, and good for `expires` seconds."""
        arguments = ["token", *flags(role=role, room=room, sub=sub, expires=expires)]
        return b"".join(lines(self._program, arguments, self._secret)).decode().strip()

    def connect(
        self,
        *,
        room: str | None = None,
        token: str | Callable[[], str] | None = None,
        role: Role | None = None,
        timeout: float = 30,
    ) -> Client:
        """As `kerf.connect`, by default as an admin. The client ends at once if the server does."""
        token = token or (self.token("admin") if self._secret else None)
        client = connect(self.address, room=room, token=token, role=role, timeout=timeout, reconnect_timeout=0)
        client._server = self
        return client
