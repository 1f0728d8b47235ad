"""One entity's state in a packed stream, and the pose that it stands for, in the form of a plain snapshot's."""

import math
from collections.abc import Iterator
from itertools import islice

from ._bits import Bits, expect
from .messages import BodyPose, CharacterState, VehiclePose, WheelPose

_STEPS = 900  # in a metre
_MAX_STEPS = 2**42
_MAX_WHEELS = 64
_PARTICLE_LEVEL = 32


def _rates(bits: Bits, order: int) -> list[int]:
    return [bits.signed(order) for _ in range(3)] if bits.flag() else [0, 0, 0]


def _bound(values: list[int], limit: int, what: str) -> None:
    if max(values) > limit or min(values) < -limit:
        expect(False, f"{what} is out of range")


def _half(value: int) -> int:
    return value >> 1 if value >= 0 else -(-value >> 1)


class Point:
    __slots__ = ("at", "gain", "level", "pace", "steady")

    def __init__(self, bits: Bits, near: list[int]) -> None:
        self.at = [each + bits.signed(10) for each in near]
        self.pace = _rates(bits, 5)
        self.gain = _rates(bits, 2)
        self.steady = bits.flag()
        self.level = bits.number(4)
        _bound(self.at, _MAX_STEPS, "a place")

    def step(self, bits: Bits) -> None:
        self.level, (x, y, z) = bits.adaptive(self.level, 3)
        a, b, c = self.gain
        if self.steady:
            x, y, z = x + a, y + b, z + c
        pace = self.pace = [self.pace[0] + x, self.pace[1] + y, self.pace[2] + z]
        self.at = [self.at[0] + pace[0], self.at[1] + pace[1], self.at[2] + pace[2]]
        self.steady = 2 * (abs(x - a) + abs(y - b) + abs(z - c)) < abs(x) + abs(y) + abs(z)
        self.gain = [_half(a + x), _half(b + y), _half(c + z)] if self.steady else [x, y, z]
        _bound(self.at, _MAX_STEPS, "a place")

    def rest(self) -> None:
        self.pace = self.gain = [0, 0, 0]
        self.steady = False

    def value(self, steps: int = _STEPS) -> list[float]:
        x, y, z = self.at
        return [x / steps, y / steps, z / steps]


class Rotation:
    __slots__ = ("level", "parts", "turn")

    def __init__(self, bits: Bits) -> None:
        self.parts = [bits.signed(15) for _ in range(4)] if bits.flag() else [0, 0, 0, 65536]
        self.turn = _rates(bits, 5)
        self.level = bits.number(4)
        self._check()

    def _check(self) -> None:
        _bound(self.turn, 2048, "a turn")
        _bound(self.parts, 131072, "a rotation")

    def step(self, bits: Bits) -> None:
        self.level, (a, b, c) = bits.adaptive(self.level, 3)
        a, b, c = self.turn = [self.turn[0] + a, self.turn[1] + b, self.turn[2] + c]
        square = a * a + b * b + c * c
        a, b, c, d, n = 4096 * a, 4096 * b, 4096 * c, 4194304 - square, 4194304 + square
        x, y, z, w = self.parts
        product = (
            d * x + a * w + b * z - c * y,
            d * y - a * z + b * w + c * x,
            d * z + a * y - b * x + c * w,
            d * w - a * x - b * y - c * z,
        )
        self.parts = [(2 * each + n) // (2 * n) for each in product]
        self._check()

    def rest(self) -> None:
        self.turn = [0, 0, 0]

    def value(self) -> list[float]:
        x, y, z, w = self.parts
        length = math.hypot(x, y, z, w)
        return [x / length, y / length, z / length, w / length] if length else [0.0, 0.0, 0.0, 1.0]


def _character(details: Iterator[int]) -> CharacterState:
    sequence, grounded, ground = islice(details, 3)
    velocity, normal, ground_velocity = ([each / 1000 for each in islice(details, 3)] for _ in range(3))
    state: CharacterState = {
        "sequence": sequence,
        "grounded": grounded != 0,
        "velocity": velocity,
        "ground_normal": normal,
        "ground_velocity": ground_velocity,
    }
    if ground:
        state["ground"] = ground
    return state


def _wheel(details: Iterator[int], point: Point, rotation: Rotation) -> WheelPose:
    index, radius, ground, slip, slip_angle = islice(details, 5)
    wheel: WheelPose = {
        "index": index,
        "position": point.value(),
        "rotation": rotation.value(),
        "radius": radius / 1000,
        "slip": slip / 100,
        "slip_angle": slip_angle / 100,
    }
    if ground:
        wheel["ground"] = ground
    return wheel


def _vehicle(details: Iterator[int], wheels: list[tuple[Point, Rotation]]) -> VehiclePose:
    speed, engine_speed, gear, steer_angle = islice(details, 4)
    return {
        "speed": speed / 1000,
        "engine_speed": engine_speed / 4,
        "gear": gear,
        "steer_angle": steer_angle / 1000,
        "wheels": [_wheel(details, *wheel) for wheel in wheels],
    }


class BodyTrack:
    __slots__ = ("character", "details", "id", "poses", "vehicle")

    def __init__(self, id: int, bits: Bits, near: list[int]) -> None:
        self.id = id
        self.character, self.vehicle = bits.flag(), bits.flag()
        wheels = bits.number() if self.vehicle else 0
        expect(wheels <= _MAX_WHEELS, "a vehicle has too many wheels")
        self.poses = [(Point(bits, near), Rotation(bits))]  # its own, and then its wheels'
        near[:] = self.poses[0][0].at
        self.poses += [(Point(bits, near), Rotation(bits)) for _ in range(wheels)]
        self.details = [bits.signed() for _ in range(12 * self.character + 4 * self.vehicle + 5 * wheels)]

    def step(self, bits: Bits) -> None:
        for point, rotation in self.poses:
            point.step(bits)
            rotation.step(bits)
        if self.details and bits.flag():
            self.details = [each + bits.signed() for each in self.details]

    def rest(self) -> None:
        for point, rotation in self.poses:
            point.rest()
            rotation.rest()

    def pose(self) -> BodyPose:
        point, rotation = self.poses[0]
        pose: BodyPose = {"id": self.id, "position": point.value(), "rotation": rotation.value()}
        details = iter(self.details)
        if self.character:
            pose["character"] = _character(details)
        if self.vehicle:
            pose["vehicle"] = _vehicle(details, self.poses[1:])
        return pose


class SoftTrack:
    """Its lists hold three numbers for each particle."""

    __slots__ = ("at", "id", "pace")

    def __init__(self, id: int, bits: Bits, near: list[int]) -> None:
        self.id = id
        self.at: list[int] = []
        self.pace: list[int] = []
        at, pace = near, [0, 0, 0]
        first = second = _PARTICLE_LEVEL
        for _ in range(bits.count()):
            first, offset = bits.adaptive(first, 3)
            second, change = bits.adaptive(second, 3)
            at = [a + b for a, b in zip(at, offset, strict=True)]
            pace = [a + b for a, b in zip(pace, change, strict=True)]
            self.at += at
            self.pace += pace
        _bound(self.at or [0], _MAX_STEPS, "a particle")

    def step(self, bits: Bits) -> None:
        chained, level = bits.flag(), _PARTICLE_LEVEL
        changes: list[int] = []
        for _ in range(len(self.at) // 3):
            level, (x, y, z) = bits.adaptive(level, 3)
            changes += (x + changes[-3], y + changes[-2], z + changes[-1]) if chained and changes else (x, y, z)
        self.pace = [a + b for a, b in zip(self.pace, changes, strict=True)]
        self.at = [a + b for a, b in zip(self.at, self.pace, strict=True)]
        _bound(self.at or [0], _MAX_STEPS, "a particle")

    def rest(self) -> None:
        self.pace = [0] * len(self.at)

    def positions(self) -> list[list[float]]:
        metres = [each / _STEPS for each in self.at]
        return [metres[i : i + 3] for i in range(0, len(metres), 3)]


class ProjectileTrack:
    __slots__ = ("id", "place", "velocity")

    def __init__(self, id: int, bits: Bits, near: list[int]) -> None:
        self.id = id
        self.place = Point(bits, near)
        near[:] = self.place.at
        self.velocity = Point(bits, [0, 0, 0])

    def step(self, bits: Bits) -> None:
        self.place.step(bits)
        self.velocity.step(bits)

    def rest(self) -> None:
        self.place.rest()
        self.velocity.rest()
