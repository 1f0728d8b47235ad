"""Finds and runs the `kerf` program."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ._errors import ProgramFailed
from ._link import plain_value
from .messages import SceneDef

StrPath = str | os.PathLike[str]


def flags(**values: object) -> list[str]:
    """None and False are left out."""
    given = {name: value for name, value in values.items() if value is not None and value is not False}
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]


def start(
    program: StrPath | None, arguments: Sequence[str], log: IO[bytes], secret: str | None = None
) -> subprocess.Popen[bytes]:
    """It is given none of the caller's KERF_ variables, so it does only what its arguments say."""
    name = os.fspath(program or os.environ.get("KERF_PROGRAM") or "kerf")
    path = shutil.which(name)
    if not path:
        raise ProgramFailed(f"can't find the program {name!r}: put kerf on PATH, or its path in KERF_PROGRAM")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("KERF_")}
    if secret:
        environment["KERF_SECRET"] = secret
    # In a session of its own, it outlives a Ctrl-C that only interrupts a call.
    return subprocess.Popen(
        [path, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=log,
        env=environment,
        start_new_session=True,
    )


def failure(status: int, log: str) -> ProgramFailed:
    return ProgramFailed(log.strip() or f"kerf ended with the status {status}")


def lines(
    program: StrPath | None, arguments: Sequence[str], secret: str | None = None, allowed: int = 0
) -> Iterator[bytes]:
    """Its output, as that comes. Its log becomes warnings if its status is 0 or `allowed`, and is otherwise raised."""
    with tempfile.TemporaryFile() as log, start(program, arguments, log, secret) as process:
        assert process.stdout
        try:
            yield from process.stdout
            process.wait()
        finally:
            process.kill()
        log.seek(0)
        logged = log.read().decode(errors="replace")
    if process.returncode not in (0, allowed):
        raise failure(process.returncode, logged)
    for line in logged.splitlines():
        warnings.warn(line, stacklevel=2)


def _portable(value: Any) -> Any:
    """With mesh files' paths made absolute."""
    if isinstance(value, Mapping):
        result = {key: each if key in ("data", "cap", "skin") else _portable(each) for key, each in value.items()}
        if isinstance(result.get("file"), str | os.PathLike) and "content" not in result:
            result["file"] = os.path.abspath(result["file"])
        return result
    return [_portable(each) for each in value] if isinstance(value, list | tuple) else value


def _json_value(value: object) -> object:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else plain_value(value)


def scene_argument(scene: SceneDef | StrPath, folder: str) -> str:
    """A scene that is a dictionary is written into the folder."""
    if isinstance(scene, str | os.PathLike):
        return os.fspath(scene)
    path = Path(folder, "scene.json")
    path.write_text(json.dumps(_portable(scene), default=_json_value), encoding="utf-8")
    return str(path)
