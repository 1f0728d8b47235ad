"""The JSON Schemas, under a real validator, against what the program takes and writes."""

import copy
import json
import os
import random
import socket
import subprocess
import urllib.request

import pytest
from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match
from support import BALL, BOX, CAR, FLOOR, HERO

import kerf


def program(*arguments):
    return subprocess.run([os.environ["KERF_PROGRAM"], *arguments], capture_output=True, text=True, check=False)


SCHEMAS = {kind: json.loads(program("schema", kind).stdout) for kind in ("scene", "client", "server")}
SCENES = Draft7Validator(SCHEMAS["scene"])
BUILT_IN = [line.split()[0] for line in program("scenes").stdout.splitlines()]


def is_taken(scene, folder):
    (folder / "scene.json").write_text(json.dumps(scene))
    return program("check", folder / "scene.json").returncode == 0


def thinned(scene):
    """With one of each set of items that differ only in their numbers and names, since the validator is slow."""

    def outline(value):
        if isinstance(value, dict):
            return tuple((key, each if key == "type" else outline(each)) for key, each in value.items())
        return frozenset(map(outline, value)) if isinstance(value, list) else type(value)

    return {
        key: list({outline(each): each for each in value}.values())
        if key != "gravity" and type(value) is list
        else value
        for key, value in scene.items()
    }


@pytest.mark.parametrize("kind", SCHEMAS)
def test_a_schema_is_one_and_explains_every_key(kind):
    Draft7Validator.check_schema(SCHEMAS[kind])
    for definition in SCHEMAS[kind]["definitions"].values():
        for key, member in definition["properties"].items():
            assert key in ("type", "event", "req", "seq") or len(member["description"]) > 1


def test_the_scenes_is_the_default_and_is_served(server):
    assert json.loads(program("schema").stdout) == SCHEMAS["scene"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://{server.address}/scene.schema.json") as response:
        assert json.load(response) == SCHEMAS["scene"]
    assert 'did you mean "scene"' in program("schema", "scenes").stderr


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_scene_is_valid(name):
    SCENES.validate(thinned(json.loads(program("scenes", name).stdout)))


def body(**keys):
    return {"bodies": [{"shape": BALL, **keys}]}


@pytest.mark.parametrize(
    "scene",
    [
        {"$schema": "./scene.schema.json", "tick_rate": 60.0, "gravity": None},
        body(shape={"type": "box", "size": 2}, material={"color": [1, 0, 0, 0.5]}, lock=["x", "ry"], data=[1]),
        body(shape={"type": "csg", "a": {"type": "box", "size": 2, "position": [1, 0, 0]}, "b": {"shape": BALL}}),
    ],
)
def test_shorthands_are_valid_to_both(scene, tmp_path):
    SCENES.validate(scene)
    assert is_taken(scene, tmp_path)


@pytest.mark.parametrize(
    ("scene", "place"),
    [
        ({"gravty": [0, 0, 0]}, ""),
        ({"gravity": [0, -9.81]}, "gravity"),
        ({"tick_rate": 0}, "tick_rate"),
        ({"tick_rate": 59.5}, "tick_rate"),
        ({"bodies": [{}]}, "bodies/0"),
        (body(shape={"type": "ball"}), "bodies/0/shape/type"),
        (body(shape={"type": "sphere", "radius": -1}), "bodies/0/shape/radius"),
        (body(shape={"type": "sphere", "radius": 1, "height": 1}), "bodies/0/shape"),
        (body(shape={"type": "csg", "a": {"position": [0, 0, 0]}, "b": BALL}), "bodies/0/shape/a"),
        (body(motion="fixed"), "bodies/0/motion"),
        (body(rotation=[0, 0, 0, 0]), "bodies/0/rotation"),
        (body(lock=["w"]), "bodies/0/lock/0"),
        ({"materials": {"oak": {"color": "brown"}}}, "materials/oak/color"),
        ({"script": [{"type": "remove"}]}, "script/0"),
        ({"script": [{"type": "batch", "commands": [{"type": "remove", "target": 0}]}]}, "script/0/commands/0/target"),
    ],
)
def test_a_bad_scene_is_refused_by_both_and_its_place_named(scene, place, tmp_path):
    assert "/".join(map(str, best_match(SCENES.iter_errors(scene)).absolute_path)) == place
    assert not is_taken(scene, tmp_path)


FURNISHED = {
    "contact_threshold": 1,
    "materials": {"oak": {"color": "#a74", "cap": "#fed", "cap_by_angle": [{"max_angle": 0.5, "cap": "oak"}]}},
    "bodies": [
        FLOOR,
        {
            **BOX,
            "material": "oak",
            "data": {"points": 3},
            "layers": 3,
            "collides_with": 7,
            "hazards": [{"kind": "sap"}],
        },
        {**CAR, "aero": {"wings": [{"span": 1, "chord": 1}]}},
        {
            "name": "gate",
            "motion": "static",
            "sensor": True,
            "position": [-5, 1, 0],
            "shape": {"type": "box", "size": 1},
        },
        {
            "name": "sword",
            "position": [4, 0.6, 0],
            "velocity": [0, -5, 0],
            "shape": {
                "type": "compound",
                "parts": [{"name": "hilt", "material": "oak", "shape": {"type": "box", "size": 1}}],
            },
        },
    ],
    "joints": [{"name": "hook", "type": "distance", "b": "box", "anchor": [0, 9, 0], "hardness": 1}],
    "soft_bodies": [
        {"type": "cloth", "size": [1, 1], "resolution": [2, 2], "position": [0, 3, 6]},
        {"type": "rope", "from": [0, 3, 9], "to": [1, 3, 9], "segments": 2},
    ],
    "weapons": {"gun": {"speed": 60, "pellets": 2}},
    "players": {"character": HERO, "commands": ["move"]},
}


def test_whatever_the_program_takes_is_valid(join):
    """A scene with one value changed at random. The schema may be the more lenient, but never the stricter."""
    dice, room, verdicts = random.Random(2), join({}), []
    values = [None, True, 0, 1, -1, 0.5, 1e30, "", "oak", [], [1, 2], [1, 2, 3], [0, 0, 0, 1], {}]
    for _ in range(60):
        holder = scene = copy.deepcopy(FURNISHED)
        while True:
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not holder[key] or not isinstance(holder[key], dict | list) or dice.random() < 0.15:
                break
            holder = holder[key]
        holder[key] = dice.choice(values)
        try:
            room.create_room("trial", scene)
            room.close_room("trial")
            SCENES.validate(scene)
            verdicts.append("taken")
        except kerf.Refused:
            verdicts.append("missed" if SCENES.is_valid(scene) else "caught")
    assert verdicts.count("taken") > 5
    assert verdicts.count("caught") > 3 * verdicts.count("missed")


def closed(schema):
    """Clients must allow new keys, but the server itself must write none that its tables lack."""
    definitions = {
        name: each if "allOf" in each else {**each, "additionalProperties": False}
        for name, each in schema["definitions"].items()
    }
    return Draft7Validator({**schema, "definitions": definitions})


def converse(address, requests):
    host, port = address.split(":")
    with socket.create_connection((host, int(port)), timeout=60) as connection:
        connection.sendall("".join(json.dumps(each) + "\n" for each in requests).encode())
        connection.shutdown(socket.SHUT_WR)
        return [json.loads(line) for line in connection.makefile()]


def test_all_that_the_server_writes_fits_its_tables(tmp_path):
    shot = {"weapon": "gun", "origin": [4, 3, 0], "direction": [0, -1, 0]}
    requests = [
        {"type": "subscribe", "rate": 10, "req": "first"},
        {"type": "join", "player": "ada", "req": 1, "seq": 1},
        {
            "type": "spawn",
            "body": {"position": [-5, 1, 0], "velocity": [60, 0, 0], "shape": {"type": "box", "size": 0.1}},
        },
        {"type": "fire", **shot},
        {"type": "fire", **shot, "direction": [0, 1, 0], "shooter": "car"},
        {"type": "grab", "target": "sword", "goal": [4, 0, 0]},
        {"type": "step", "ticks": 6},
        {"type": "subscribe", "rate": 10, "encoding": "plain"},
        {"type": "cut", "point": [0, 5, 0], "normal": [0, 1, 0]},
        {"type": "cut", "target": "floor", "point": [0, 0, 0], "normal": [1, 0, 0]},
        {"type": "carve", "target": "sword", "position": [4.5, 1, 0], "shape": {"type": "box", "size": 0.5}},
        {"type": "explode", "position": [9, 2, 0], "radius": 4, "impulse": 9, "cloud": True},
        {"type": "batch", "commands": [{"type": "message", "data": 1}, {"type": "remove", "target": "gate"}]},
        {"type": "set_time_scale", "time_scale": 0.5},
        {"type": "step", "ticks": 6},
        {"type": "get_state", "meshes": True},
        {"type": "leave", "player": "ada"},
        {"type": "remove", "target": "nothing"},
        {"type": "step"},
        {"type": "speed", "speed": 2},
        {"type": "raycast", "origin": [4, 9, 0], "direction": [0, -1, 0]},
        {"type": "arc", **shot, "points": 2},
        {"type": "inspect", "contacts": True, "sleep": True, "tiles": True, "parts": ["car"]},
        {"type": "get_clouds"},
        {"type": "list_rooms"},
        {"type": "list_scenes"},
        {"type": "load_scene"},
    ]
    hello = {"type": "hello", "protocol": 1}
    with kerf.Server(FURNISHED, paused=True, record=tmp_path) as server:
        messages = converse(server.address, [{**hello, "role": "player"}])
        messages += converse(server.address, [hello, *requests])
    playback = [{"type": "subscribe"}, {"type": "seek", "tick": 8}, {"type": "get_marks"}, {"type": "get_state"}]
    with kerf.Server(tmp_path / "default.kerf", paused=True) as server:
        messages += converse(server.address, [hello, *playback])
    client, strict = Draft7Validator(SCHEMAS["client"]), closed(SCHEMAS["server"])
    for request in requests + playback:
        client.validate(request)
    for message in messages:
        strict.validate(message)
    assert ["nothing" in each["message"] for each in messages if each["type"] == "error"] == [True]
    kinds = {each["const"] for each in SCHEMAS["server"]["properties"]["type"]["anyOf"]}
    assert {each["type"] for each in messages} == kinds
    assert len({each["event"] for each in messages if each["type"] == "event"}) >= 14
    assert not strict.is_valid({**messages[0], "weather": "fine"})
