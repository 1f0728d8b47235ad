"""Shapes, and their triangles as arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._packed_mesh import UNIT, PackedMesh, read_packed_mesh
from .messages import MeshGroup, ShapeMessage

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def floats(rows: object, *shape: int) -> Floats:
    return np.array(rows, dtype=np.float64).reshape(-1, *shape)


def integers(rows: object, *shape: int) -> Integers:
    return np.array(rows, dtype=np.int64).reshape(-1, *shape)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A shape's triangles, in its body's frame."""

    vertices: Floats
    """(V, 3). One is repeated where UVs meet."""
    uvs: Floats
    """(V, 2)."""
    triangles: Integers
    """(T, 3), counter-clockwise from outside."""
    sources: Integers
    """(T,): the model's triangle that each lies in; -1 for a cap, and -2 for a patch."""
    barycentrics: Floats
    """(T, 3, 3): each corner, as weights of its source's three."""
    groups: list[MeshGroup]
    """Runs of triangles that are drawn alike."""

    @property
    def caps(self) -> Integers:
        """The indices of the triangles that cuts made."""
        runs = [range(group["first"], group["first"] + group["count"]) for group in self.groups if group.get("cap")]
        return integers([index for run in runs for index in run])

    @property
    def volume(self) -> float:
        """m³, if it is closed."""
        return float(np.linalg.det(self.vertices[self.triangles]).sum()) / 6


def plain_mesh(keys: Mapping[str, Any]) -> Mesh:
    whole = np.eye(3).tolist()
    return Mesh(
        floats(keys["vertices"], 3),
        floats(keys["uvs"], 2),
        integers(keys["triangles"], 3),
        integers(keys["sources"]),
        floats([weights or whole for weights in keys["barycentrics"]], 3, 3),
        keys["groups"],
    )


class Shape:
    """What one or more bodies look like. It is decoded only if its `mesh` is asked for."""

    def __init__(self, message: ShapeMessage, parent: "Shape | None") -> None:
        self.id = message["id"]
        self.primitive = message.get("primitive")
        """`box`, `sphere`, `capsule` or `cylinder`, if it is an uncut one."""
        self.size = message.get("size")
        """That primitive's full lengths."""
        self._message = message
        self._parent = parent
        self._packed: PackedMesh | None = None

    def _unpack(self) -> PackedMesh:
        lineage = [self]
        while lineage[-1]._parent:
            lineage.append(lineage[-1]._parent)
        packed = None
        for shape in reversed(lineage):
            packed = shape._packed = shape._packed or read_packed_mesh(shape._message["data"], packed)
            shape._parent = None
        assert packed
        return packed

    @cached_property
    def mesh(self) -> Mesh:
        message = self._message
        if "data" not in message:
            return plain_mesh(message)
        vertices, triangles = self._unpack()
        steps, weights = floats(vertices, 5), floats([each.weights for each in triangles], 3, 2) / UNIT
        return Mesh(
            steps[:, :3] / 2.0 ** message["precision"] + message["origin"],
            steps[:, 3:] / UNIT,
            integers([each.corners for each in triangles], 3),
            integers([each.source for each in triangles]),
            np.concatenate([1 - weights.sum(axis=2, keepdims=True), weights], axis=2),
            message["groups"],
        )
