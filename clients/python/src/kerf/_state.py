"""One state of a world, as NumPy's structured arrays."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._mesh import Floats, Mesh, floats, plain_mesh
from .messages import BodyState, StateMessage, Target

Table = NDArray[np.void]


def _columns(**kinds: str) -> np.dtype[np.void]:
    return np.dtype([("tick", "i8"), ("time", "f8"), ("id", "i8"), *kinds.items()])


BODY = _columns(
    name="O",
    motion="O",
    position="3f8",
    rotation="4f8",
    velocity="3f8",
    angular_velocity="3f8",
    center="3f8",
    mass="f8",
    volume="f8",
    awake="?",
)
JOINT = _columns(
    name="O", type="O", a="i8", b="i8", anchor_a="3f8", anchor_b="3f8", coordinate="f8", force="3f8", torque="3f8"
)
PROJECTILE = _columns(weapon="O", shooter="i8", position="3f8", velocity="3f8")


def table(rows: Sequence[Mapping[str, Any]], columns: np.dtype[np.void], **shared: float) -> Table:
    """What a row lacks is NaN, 0 or None."""
    result: Table = np.zeros(len(rows), columns)
    for name in columns.names or ():
        column = result[name]
        missing = np.full(column.shape[1:], {"f": np.nan, "O": None}.get(column.dtype.kind, 0))[()]
        if rows:
            column[...] = shared[name] if name in shared else [row.get(name, missing) for row in rows]
    return result


class State:
    """All of a world at one tick, exactly. Each table has a row for each entity, in order of id, whose columns are
    `tick`, `time` and the message's keys for numbers and names: `state.bodies["position"]` has the shape (N, 3)."""

    def __init__(self, message: StateMessage) -> None:
        self.message = message
        """As the server wrote it."""
        self.tick = message["tick"]
        self.time = message["time"]
        """Simulated seconds."""
        self.hash = message["hash"]

    def __repr__(self) -> str:
        return f"<kerf.State at tick {self.tick}, with {len(self.message['bodies'])} bodies>"

    @cached_property
    def bodies(self) -> Table:
        return table(self.message["bodies"], BODY, tick=self.tick, time=self.time)

    @cached_property
    def joints(self) -> Table:
        return table(self.message["joints"], JOINT, tick=self.tick, time=self.time)

    @cached_property
    def projectiles(self) -> Table:
        return table(self.message["projectiles"], PROJECTILE, tick=self.tick, time=self.time)

    def body(self, target: Target) -> BodyState:
        """By its id or name, with its `data`, `character` and `vehicle` too. Raises KeyError."""
        return self.message["bodies"][self._find(self.message["bodies"], target, "body")]

    def particles(self, target: Target) -> Floats:
        """(P, 3): where a soft body's are. Raises KeyError."""
        bodies = self.message["soft_bodies"]
        return floats(bodies[self._find(bodies, target, "soft body")]["positions"], 3)

    def mesh(self, target: Target) -> Mesh:
        """Of a body, if the state was asked for with `meshes`."""
        body = self.body(target)
        if "mesh" not in body:
            raise ValueError("this state has no meshes: ask for it with meshes=True")
        return plain_mesh(body["mesh"])

    def _find(self, entities: Sequence[Mapping[str, Any]], target: Target, kind: str) -> int:
        key = "name" if isinstance(target, str) else "id"
        for index, entity in enumerate(entities):
            if entity.get(key) == target:
                return index
        raise KeyError(f"there is no {kind} {target!r} at tick {self.tick}")
