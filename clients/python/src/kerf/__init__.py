"""Drives and analyses Kerf, a deterministic physics server for games."""

from . import messages
from ._client import Client, connect
from ._errors import DamagedData, Disconnected, KerfError, NotStepped, ProgramFailed, Refused, Timeout
from ._history import History
from ._mesh import Mesh, Shape
from ._recording import Recording, run
from ._server import Server
from ._session import Reply
from ._state import State
from ._world import Body, Projectile, SoftBody, World

__all__ = [
    "Body",
    "Client",
    "DamagedData",
    "Disconnected",
    "History",
    "KerfError",
    "Mesh",
    "NotStepped",
    "ProgramFailed",
    "Projectile",
    "Recording",
    "Refused",
    "Reply",
    "Server",
    "Shape",
    "SoftBody",
    "State",
    "Timeout",
    "World",
    "connect",
    "messages",
    "run",
]
