"""A subscriber's picture of the world."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from ._errors import DamagedData
from ._mesh import Floats, Integers, Mesh, Shape, floats, integers
from ._state import Table, table
from ._streams import Streams
from .messages import (
    BodyDescription,
    CharacterState,
    JointDescription,
    MaterialMessage,
    ProjectileDescription,
    ServerMessage,
    SnapshotMessage,
    SoftBodyDescription,
    Target,
    VehiclePose,
)

MAX_PROJECTILES = 1 << 20  # in one description
_POSE = np.dtype([("id", "i8"), ("name", "O"), ("position", "f8", 3), ("rotation", "f8", 4)])


@dataclass(eq=False)
class Body:
    """Snapshots give it new arrays, and never change one that it had."""

    id: int
    name: str | None
    description: BodyDescription = field(repr=False)
    """With its `motion`, `mass` and `data`."""
    shape: Shape = field(repr=False)
    material: MaterialMessage = field(repr=False)
    position: Floats
    rotation: Floats
    character: CharacterState | None = field(default=None, repr=False)
    vehicle: VehiclePose | None = field(default=None, repr=False)

    @property
    def mesh(self) -> Mesh:
        return self.shape.mesh


@dataclass(eq=False)
class SoftBody:
    id: int
    name: str | None
    description: SoftBodyDescription = field(repr=False)
    material: MaterialMessage = field(repr=False)
    triangles: Integers = field(repr=False)
    positions: Floats = field(repr=False)
    """Of its particles, in the world."""


@dataclass(eq=False)
class Projectile:
    id: int
    weapon: str
    shooter: int | None
    position: Floats
    velocity: Floats


Entity = TypeVar("Entity", Body, SoftBody)


def _find(entities: Mapping[int, Entity], target: Target, kind: str) -> Entity:
    named = (each for each in entities.values() if each.name == target)
    found = next(named, None) if isinstance(target, str) else entities.get(target)
    if found is None:
        raise KeyError(f"the last snapshot has no {kind} {target!r}")
    return found


class World:
    """All that the snapshots so far have shown. It changes only during a call on its client."""

    def __init__(self) -> None:
        self.tick = 0
        """Of the last snapshot."""
        self.bodies: dict[int, Body] = {}
        self.soft_bodies: dict[int, SoftBody] = {}
        self.projectiles: dict[int, Projectile] = {}
        self.joints: dict[int, JointDescription] = {}
        self._restart()

    def __repr__(self) -> str:
        return f"<kerf.World at tick {self.tick}, with {len(self.bodies)} bodies>"

    def body(self, target: Target) -> Body:
        """By its id or name. Raises KeyError."""
        return _find(self.bodies, target, "body")

    def soft_body(self, target: Target) -> SoftBody:
        """By its id or name. Raises KeyError."""
        return _find(self.soft_bodies, target, "soft body")

    def poses(self) -> Table:
        """A row for each body, in order of id, with its `id`, `name`, `position` and `rotation`."""
        return table([vars(self.bodies[id]) for id in sorted(self.bodies)], _POSE)

    def _restart(self) -> None:
        """For a new connection, which describes all again. The picture stays until its first snapshot."""
        self._streams = Streams()
        self._shapes: dict[int, Shape] = {}
        self._materials: dict[int, MaterialMessage] = {}
        self._new_bodies: dict[int, BodyDescription] = {}
        self._new_soft_bodies: dict[int, SoftBodyDescription] = {}
        self._new_projectiles: dict[int, ProjectileDescription] = {}
        self.joints.clear()

    def _feed(self, message: ServerMessage) -> None:
        """Passes over what is no part of a subscription."""
        try:
            self._take(message)
        except DamagedData:
            raise
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise DamagedData(f"a {message['type']} message is damaged: {error!r}") from error

    def _take(self, message: ServerMessage) -> None:
        if message["type"] == "snapshot":
            self._apply(message)
        elif message["type"] == "shape":
            parent = self._shapes[message["parent"]] if "parent" in message else None
            self._shapes[message["id"]] = Shape(message, parent)
        elif message["type"] == "material":
            self._materials[message["id"]] = message
        elif message["type"] == "bodies":
            self._new_bodies.update((each["id"], each) for each in message["bodies"])
        elif message["type"] == "soft_body":
            self._new_soft_bodies[message["soft_body"]["id"]] = message["soft_body"]
        elif message["type"] == "joints":
            self.joints.update((each["id"], each) for each in message["joints"])
        elif message["type"] == "projectiles":
            for each in message["projectiles"]:
                ids = range(each["id"], each["id"] + min(each.get("count", 1), MAX_PROJECTILES))
                self._new_projectiles.update(dict.fromkeys(ids, each))

    def _apply(self, snapshot: SnapshotMessage) -> None:
        if "data" in snapshot:
            self._streams.unpack(snapshot)
        self.tick = snapshot["tick"]
        kinds: list[tuple[dict[int, Any], Iterable[Mapping[str, Any]]]] = [
            (self.bodies, snapshot["bodies"]),
            (self.soft_bodies, snapshot["soft_bodies"]),
            (self.projectiles, snapshot["projectiles"]),
        ]
        for known, shown in kinds:
            _drop(known, known.keys() - {each["id"] for each in shown} if snapshot["full"] else snapshot["removed"])
        self._move_bodies(snapshot)
        self._move_soft_bodies(snapshot)
        self._move_projectiles(snapshot)
        _drop(self._shapes, snapshot.get("dropped_shapes", []))
        _drop(self._materials, snapshot.get("dropped_materials", []))
        _drop(self.joints, snapshot.get("dropped_joints", []))

    def _move_bodies(self, snapshot: SnapshotMessage) -> None:
        for id, new in self._new_bodies.items():
            about = new.get("name"), new, self._shapes[new["shape"]], self._materials[new["material"]]
            if body := self.bodies.get(id):
                body.name, body.description, body.shape, body.material = about
            else:
                self.bodies[id] = Body(id, *about, np.zeros(3), np.zeros(4))
        self._new_bodies.clear()
        poses = snapshot["bodies"]
        rows = floats([pose["position"] + pose["rotation"] for pose in poses], 7)
        for pose, row in zip(poses, rows, strict=True):
            body = self.bodies[pose["id"]]
            body.position, body.rotation = row[:3].copy(), row[3:].copy()
            body.character, body.vehicle = pose.get("character"), pose.get("vehicle")

    def _move_soft_bodies(self, snapshot: SnapshotMessage) -> None:
        for id, new in self._new_soft_bodies.items():
            about = new.get("name"), new, self._materials[new["material"]], integers(new["triangles"], 3)
            if body := self.soft_bodies.get(id):
                body.name, body.description, body.material, body.triangles = about
            else:
                self.soft_bodies[id] = SoftBody(id, *about, np.zeros((0, 3)))
        self._new_soft_bodies.clear()
        for pose in snapshot["soft_bodies"]:
            self.soft_bodies[pose["id"]].positions = floats(pose["positions"], 3)

    def _move_projectiles(self, snapshot: SnapshotMessage) -> None:
        for pose in snapshot["projectiles"]:
            id, position, velocity = pose["id"], floats(pose["position"]), floats(pose["velocity"])
            if pose["weapon"] or id in self._new_projectiles:
                about: Mapping[str, Any] = self._new_projectiles.get(id) or pose
                self.projectiles[id] = Projectile(id, about["weapon"], about.get("shooter"), position, velocity)
            else:
                self.projectiles[id].position, self.projectiles[id].velocity = position, velocity
        self._new_projectiles.clear()


def _drop(entities: dict[int, Any], ids: Iterable[int]) -> None:
    for id in ids:
        entities.pop(id, None)
