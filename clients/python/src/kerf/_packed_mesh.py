"""Reads a packed shape's whole numbers, as docs/packed.md says."""

from typing import NamedTuple

from ._bits import Bits, expect

UNIT = 16384  # of UVs and weights
MAX_TRIANGLES = 1 << 24
_MAX_STEPS = 2**42
_RECENT = 16

Numbers = tuple[int, ...]
_WHOLE: tuple[Numbers, ...] = ((0, 0), (UNIT, 0), (0, UNIT))


class Triangle(NamedTuple):
    source: int
    corners: Numbers
    weights: tuple[Numbers, ...]


class PackedMesh(NamedTuple):
    vertices: list[Numbers]  # each is `at` and then `uv`
    triangles: list[Triangle]


def _along(start: Numbers, end: Numbers, share: int) -> Numbers:
    return tuple(a + ((b - a) * share + UNIT // 2) // UNIT for a, b in zip(start, end, strict=True))


class _Reader:
    def __init__(self, data: bytes, parent: PackedMesh) -> None:
        self.bits = Bits(data)
        self.parent = parent.triangles
        self.pool = list(parent.vertices)
        self.recent: list[int] = []
        self.vertex: Numbers = (0, 0, 0, 0, 0)
        self.before: list[Triangle] = []  # the last two that were read, the later first
        self.index = self.source = self.next = 0
        self.levels = {"place": 4096, "uv": 4096}

    def near(self, level: str, guess: Numbers) -> Numbers:
        self.levels[level], changes = self.bits.adaptive(self.levels.get(level, 0), len(guess))
        values = tuple(a + b for a, b in zip(guess, changes, strict=True))
        expect(max(values) <= _MAX_STEPS and min(values) >= -_MAX_STEPS, "a vertex is out of range")
        return values

    def use(self, index: int) -> int:
        if index in self.recent:
            self.recent.remove(index)
        self.recent = [index, *self.recent[: _RECENT - 1]]
        self.vertex = self.pool[index]
        return index

    def add(self, vertex: Numbers) -> int:
        self.pool.append(vertex)
        return self.use(len(self.pool) - 1)

    def corner(self) -> int:
        kind = self.bits.bits(2)
        if kind == 0:
            return self.add(self.near("place", self.vertex[:3]) + self.near("uv", self.vertex[3:]))
        if kind == 1:
            rank = self.bits.number(1)
            expect(rank < len(self.recent), "a corner is not among the recent ones")
            return self.use(self.recent[rank])
        (self.index,) = self.near("index", (self.index,))
        expect(0 <= self.index < len(self.pool), "a corner names no vertex")
        if kind == 2:
            return self.use(self.index)
        return self.add(self.pool[self.index][:3] + self.near("uv", self.vertex[3:]))

    def earlier(self, source: int, index: int) -> Numbers | None:
        for other in self.before:
            if other.source == source and index in other.corners:
                return other.weights[other.corners.index(index)] if self.bits.flag() else None
        return None

    def weight(self, source: int, index: int) -> Numbers:
        if earlier := self.earlier(source, index):
            return earlier
        if (corner := self.bits.bits(2)) < 3:
            return _WHOLE[corner]
        if (edge := self.bits.bits(2)) == 3:
            return self.bits.signed(13), self.bits.signed(13)
        share = self.bits.bits(14)
        return ((share, UNIT - share), (0, share), (share, 0))[edge]

    def on_edge(self, host: Triangle, edge: int) -> tuple[int, Numbers]:
        start, end = self.pool[host.corners[edge]], self.pool[host.corners[(edge + 1) % 3]]
        if self.bits.flag():
            share = self.bits.bits(14)
            guess = _along(start, end, share)
            index = self.add(self.near("edge_place", guess[:3]) + self.near("edge_uv", guess[3:]))
            if host.source < 0:
                return index, ()
        else:
            index = self.corner()
            if host.source < 0:
                return index, ()
            if earlier := self.earlier(host.source, index):
                return index, earlier
            axis = max(range(3), key=lambda each: abs(end[each] - start[each]))
            span, gone = abs(end[axis] - start[axis]), abs(self.vertex[axis] - start[axis])
            (share,) = self.near("share", (UNIT - 1 if gone >= span else gone * UNIT // span,))
        return index, self.near("edge_weight", _along(host.weights[edge], host.weights[(edge + 1) % 3], share))

    def hosted_corner(self, host: Triangle) -> tuple[int, Numbers]:
        if (corner := self.bits.bits(2)) < 3:
            return host.corners[corner], host.weights[corner]
        if (edge := self.bits.bits(2)) < 3:
            return self.on_edge(host, edge)
        index = self.corner()
        return index, self.weight(host.source, index) if host.source >= 0 else ()

    def hosted(self) -> Triangle:
        self.next += self.bits.signed()
        expect(0 <= self.next < len(self.parent), "a host is outside the parent")
        host = self.parent[self.next]
        corners, weights = zip(*[self.hosted_corner(host) for _ in range(3)], strict=True)
        return Triangle(host.source, corners, weights if host.source >= 0 else _WHOLE)

    def free_standing(self) -> Triangle:
        (self.source,) = self.near("source", (self.source,))
        expect(self.source >= -2, "a source is unknown")
        corners = (self.corner(), self.corner(), self.corner())
        if self.source < 0 or self.bits.flag():
            return Triangle(self.source, corners, _WHOLE)
        return Triangle(self.source, corners, tuple(self.weight(self.source, index) for index in corners))

    def triangles(self) -> list[Triangle]:
        triangles: list[Triangle] = []
        count, kept = self.bits.number(), 0
        expect(count <= MAX_TRIANGLES, "a shape has too many triangles")
        while len(triangles) < count:
            if self.bits.flag():
                first = self.next + self.bits.signed(2)
                self.next = first + 1 + self.bits.number(1)
                kept += self.next - first
                expect(first >= 0 and max(self.next, kept) <= len(self.parent), "a range is outside the parent")
                triangles += self.parent[first : self.next]
                continue
            for _ in range(1 + self.bits.count()):
                triangles.append(self.hosted() if self.parent and self.bits.flag() else self.free_standing())
                self.before = [triangles[-1], *self.before[:1]]
        expect(len(triangles) == count, "a run passes the last triangle")
        return triangles


def read_packed_mesh(data: bytes, parent: PackedMesh | None) -> PackedMesh:
    reader = _Reader(data, parent or PackedMesh([], []))
    renamed: dict[int, int] = {}
    triangles = [
        Triangle(source, tuple(renamed.setdefault(index, len(renamed)) for index in corners), weights)
        for source, corners, weights in reader.triangles()
    ]
    return PackedMesh([reader.pool[index] for index in renamed], triangles)
