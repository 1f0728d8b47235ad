"""The packed decoder, against the conformance vectors and against damage."""

import json
import math
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import ROOT, split_frames

import kerf

VECTORS = ROOT / "tests/conformance/vectors"
SOUND, REFUSED = sorted(VECTORS.glob("*.frames")), sorted(VECTORS.glob("refused/*.frames"))
STEPS = {"engine_speed": 0.25, "slip": 0.01, "slip_angle": 0.01}


def feed(world, message):
    world._feed(message)
    return world._shapes[message["id"]].mesh if message["type"] == "shape" else None


def assert_close(shown, want, key=""):
    if isinstance(want, dict):
        assert shown.keys() == want.keys()
        for name, value in want.items():
            assert_close(shown[name], value, name)
    elif key == "wheels":
        for wheel, value in zip(shown, want, strict=True):
            assert_close(wheel, value)
    elif key == "rotation":
        cosine = abs(np.dot(shown, want)) / np.linalg.norm(want)
        assert math.degrees(2 * math.acos(min(cosine, 1))) <= 0.1
    elif key in ("position", "positions"):
        assert np.shape(shown) == np.shape(want)
        assert np.linalg.norm(np.subtract(shown, want), axis=-1).max() <= 0.001
    else:
        assert_allclose(shown, want, rtol=0, atol=STEPS.get(key, 0.001))


def assert_picture(world, want):
    assert world.tick == want["tick"]
    for kind in ("bodies", "soft_bodies", "projectiles"):
        assert sorted(getattr(world, kind)) == [each["id"] for each in want[kind]]
    for each in want["bodies"]:
        keys = ("id", "position", "rotation", "character", "vehicle")
        body = vars(world.bodies[each["id"]])
        assert_close({key: body[key] for key in keys if body[key] is not None}, each)
    for each in want["soft_bodies"]:
        assert_close(world.soft_bodies[each["id"]].positions, each["positions"], "positions")
    for each in want["projectiles"]:
        shown = world.projectiles[each["id"]]
        assert (shown.weapon, shown.shooter) == (each["weapon"], each.get("shooter"))
        assert_close(shown.position, each["position"], "position")
        assert_allclose(shown.velocity, each["velocity"], rtol=0, atol=1 / 32)


def assert_shape(mesh, want):
    assert_allclose(mesh.vertices[mesh.triangles], np.array(want["vertices"])[want["triangles"], :], rtol=0, atol=25e-5)
    assert_allclose(mesh.uvs[mesh.triangles], np.array(want["uvs"])[want["triangles"], :], rtol=0, atol=4e-5)
    assert_allclose(mesh.barycentrics, [each or np.eye(3) for each in want["barycentrics"]], rtol=0, atol=1e-4)
    assert (mesh.sources.tolist(), mesh.caps.tolist()) == (want["sources"], want["caps"])


def test_there_are_vectors():
    assert SOUND
    assert REFUSED


@pytest.mark.parametrize("path", SOUND, ids=lambda path: path.stem)
def test_a_vector_gives_what_a_plain_subscriber_saw(path):
    world, expected = kerf.World(), [json.loads(line) for line in path.with_suffix(".jsonl").read_text().splitlines()]
    for message in split_frames(path.read_bytes()):
        mesh = feed(world, message)
        if message["type"] == "shape":
            assert_shape(mesh, expected.pop(0))
        elif message["type"] == "snapshot":
            assert_picture(world, expected.pop(0))
    assert not expected


@pytest.mark.parametrize("path", REFUSED, ids=lambda path: path.stem)
def test_a_damaged_vector_is_refused_at_its_last_message(path):
    world, (*sound, last) = kerf.World(), split_frames(path.read_bytes())
    for message in sound:
        feed(world, message)
    with pytest.raises(kerf.DamagedData):
        feed(world, last)


def test_meshes_that_are_asked_for_late_find_their_dropped_parents():
    late, early = kerf.World(), kerf.World()
    for message in split_frames((VECTORS / "pieces.frames").read_bytes()):
        late._feed(dict(message))
        feed(early, message)
    assert len(late.bodies) > 4
    for id, body in late.bodies.items():
        assert np.array_equal(body.mesh.vertices, early.bodies[id].mesh.vertices)


def test_a_flipped_bit_is_refused_or_read_but_raises_nothing_else():
    dice, refused = random.Random(1), 0
    for _ in range(300):
        world, messages = kerf.World(), list(split_frames(dice.choice(SOUND).read_bytes()))[:25]
        victim = dice.choice([each for each in messages if "data" in each])
        data = bytearray(victim["data"])
        data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
        victim["data"] = bytes(data)
        try:
            for message in messages[: messages.index(victim) + 2]:
                feed(world, message)
        except kerf.DamagedData:
            refused += 1
    assert 30 < refused < 300
