"""Runs scenes and reads recordings, through the `kerf` program."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

from ._errors import ProgramFailed
from ._history import History
from ._program import StrPath, flags, lines, scene_argument
from ._state import State
from .messages import Command, ErrorMessage, KerfEvent, SceneDef, Target

_DIFFERENT = 1  # an exit status


def _items(output: Iterable[bytes]) -> Iterator[State | KerfEvent | ErrorMessage]:
    for line in output:
        message = json.loads(line)
        if message["type"] == "state":
            yield State(message)
        elif message["type"] in ("event", "error"):
            yield message


def run(
    scene: SceneDef | StrPath,
    ticks: int,
    *,
    every: int = 1,
    of: Iterable[Target] | None = None,
    record: StrPath | None = None,
    threads: int | None = None,
    program: StrPath | None = None,
) -> History:
    """Runs a scene and its script at full speed, with no server.

    Args:
        scene: A dictionary, a path, or the name of a built-in scene.
        ticks: Steps to take.
        every: Ticks between the states that are kept. The last is kept too.
        of: Keeps only the rows of these entities and their pieces.
        record: Writes a recording there.
        threads: They change no result.
        program: Default: KERF_PROGRAM, or else `kerf` on PATH.
    """
    with tempfile.TemporaryDirectory(prefix="kerf-") as folder:
        options = flags(ticks=ticks, every=every, record=record, threads=threads)
        return History(_items(lines(program, ["run", *options, "--", scene_argument(scene, folder)])), of)


class Recording:
    """A `.kerf` file. Each call runs the program on it, from the nearest keyframe. A span includes both its ends."""

    def __init__(self, path: StrPath, *, track: bool = False, program: StrPath | None = None) -> None:
        """States are simulated again, exactly. With `track`, or where another version of the simulation made them,
        they come from the file's track instead, which is quicker and approximate."""
        self.path = os.path.abspath(path)
        self._track, self._program = track, program

    def __repr__(self) -> str:
        return f"kerf.Recording({self.path!r})"

    def _lines(self, command: str, **options: object) -> Iterator[bytes]:
        return lines(self._program, [command, *flags(**options), "--", self.path])

    def _replay(self, start: int | None, stop: int | None, **options: object) -> Iterator[Any]:
        try:
            yield from _items(self._lines("replay", **{"from": start, "to": stop}, track=self._track, **options))
        except ProgramFailed as error:
            error.args = (re.sub(r"(?:--from|--to)\b(?=:)", "tick", str(error)),)  # the caller wrote no flags
            raise

    def info(self) -> dict[str, Any]:
        """What `kerf info` says: `last_tick`, `tick_rate`, `finished`, `verifiable` and more."""
        (info,) = self._lines("info")
        return dict(json.loads(info))

    def scene(self) -> SceneDef:
        """As it was written, with its script."""
        (line,) = self._lines("info", scene=True)
        scene: SceneDef = json.loads(line)
        return scene

    def commands(self) -> list[Command]:
        """Those of clients that were applied, in order, each with its `tick`."""
        return [json.loads(line) for line in self._lines("info", commands=True)]

    def diff(self, other: "Recording") -> dict[str, Any] | None:
        """The first `tick`, entity and `field` in which the two differ, as `kerf diff` says; or None."""
        (line,) = lines(self._program, ["diff", "--", self.path, other.path], allowed=_DIFFERENT)
        verdict: dict[str, Any] = json.loads(line)
        return verdict if verdict["type"] == "difference" else None

    def history(
        self, start: int | None = None, stop: int | None = None, *, every: int = 1, of: Iterable[Target] | None = None
    ) -> History:
        """The states at each multiple of `every` and at the end, and all the events. `of` is as in `run`."""
        return History(self._replay(start, stop, every=every), of)

    def states(
        self, start: int | None = None, stop: int | None = None, *, every: int = 1, meshes: bool = False
    ) -> Iterator[State]:
        """The same states one at a time, for a span that is too large to hold."""
        return (item for item in self._replay(start, stop, every=every, meshes=meshes) if isinstance(item, State))

    def state(self, tick: int | None = None, *, meshes: bool = False) -> State:
        """By default, the last."""
        *_, state = self._replay(tick, tick, meshes=meshes)
        assert isinstance(state, State)
        return state

    def events(self, start: int | None = None, stop: int | None = None) -> list[KerfEvent]:
        return History(self._replay(start, stop), of=()).events

    def verify(self) -> None:
        """Runs it all again, and raises ProgramFailed unless every checksum and every tick's hash is right."""
        list(self._lines("replay", verify=True, quiet=True))
