"""The promises of docs/compatibility.md, against what each release left in tests/releases.

With KERF_ADD_SPECIMEN set, this first writes what the program's own release lacks there."""

import collections
import json
import os
import re
import shutil

import pytest
from interface import choices_of, interface
from jsonschema import Draft7Validator
from program import ROOT, kerf, lines_of, schema, serving

from kerf import connect

RELEASES = sorted((ROOT / "tests/releases").iterdir(), key=lambda folder: [*map(int, folder.name.split("."))])
OWN = ROOT / "tests/releases" / kerf("--version").split()[1]
LAST_TICK = 40
LATE = {"name": "late", "mass": 7, "position": [0, 90, 0], "shape": {"type": "mesh", "file": "wedge.obj", "scale": 2}}

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def record(folder):
    with serving(OWN / "scene.json", "--record", folder) as address, connect(address) as room:
        room.step(LAST_TICK // 2)
        room.spawn(body=LATE)
        room.step(LAST_TICK // 2)
    shutil.copy(folder / "default.kerf", OWN / "recording.kerf")


@pytest.fixture(scope="module", autouse=True)
def _specimens(tmp_path_factory):
    if not os.environ.get("KERF_ADD_SPECIMEN"):
        return
    if not (OWN / "recording.kerf").exists():
        record(tmp_path_factory.mktemp("recorded"))
    if not (OWN / "interface.json").exists():
        rows = []
        for group, items in interface().items():
            implied = {item[:-1] for item in items if item[-1] in "?!"}
            rows.append(f"{json.dumps(group)}: {json.dumps([item for item in items if item not in implied])}")
        (OWN / "interface.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


def kept(release, name):
    """Between releases, the coming one has only its scene."""
    if not (release / name).exists() and release in RELEASES[1:][-1:]:
        pytest.skip("it has not been released")
    return release / name


def scene_of(release):
    return json.loads((release / "scene.json").read_text())


@each_release
def test_all_that_a_program_could_name_is_still_there(release):
    now, then = interface(), json.loads(kept(release, "interface.json").read_text())
    gone = [f"{group}: {item}" for group, items in then.items() for item in items if item not in now.get(group, [])]
    assert not gone, "\n".join(gone)


# ---- The kept scenes use the whole format ----


def entries_of(name, key, member, choices):
    """The types of a shape, or of a soft body, share their common keys."""
    family = next((ending for ending in ("Shape", "SoftBody") if name.endswith(ending)), name)
    row = f"{family}.{key} ({member.get('description', '') if key != 'type' else ''})"
    return {row, *(f"{row}: {choice}" for choice in choices)}


def entries_used(value, rule, name):
    if "$ref" in rule:
        name = rule["$ref"].split("/")[-1]
        rule = schema("scene")["definitions"][name]
    for branch in [rule, *rule.get("allOf", [])]:
        if "if" in branch:
            yield from entries_used(value, branch.get("then" if holds(branch["if"], value) else "else", {}), name)
    for item in value if isinstance(value, list) and "items" in rule else []:
        yield from entries_used(item, rule["items"], name)
    for key, item in value.items() if isinstance(value, dict) else []:
        if member := rule.get("properties", {}).get(key):
            yield from entries_of(name, key, member, item if isinstance(item, list) else [item])
        yield from entries_used(item, member or rule.get("additionalProperties") or {}, name)


def holds(rule, value):
    return Draft7Validator(rule).is_valid(value)


def test_the_kept_scenes_use_every_key_choice_and_command():
    wanted = set()
    for name, definition in ({"scene": schema("scene")} | schema("scene")["definitions"]).items():
        for key, member in definition["properties"].items() if "allOf" not in definition else []:
            wanted |= entries_of(name, key, member, choices_of(member))
    used = {entry for release in RELEASES for entry in entries_used(scene_of(release), schema("scene"), "scene")}
    # A scene has only one `on_leave`, and no body can be set static.
    missing = [each for each in wanted - used if not re.search(r"on_leave .*: remove$|^SetCommand.*: static$", each)]
    assert not missing, "add these to the scene of the coming release:\n" + "\n".join(sorted(missing))


# ---- Each opens whole ----


def check_whole(scene, lines):
    """All that is expected here follows from the scene, whatever the solver does."""
    state = next(line for line in lines if line["type"] == "state" and line["tick"] == LAST_TICK)
    named = {each.get("name"): each for kind in ("bodies", "joints", "soft_bodies") for each in state[kind]}
    given = {each["name"] for kind in ("bodies", "joints", "soft_bodies") for each in scene[kind]}
    assert given - named.keys() == {"shoulder"}
    assert {"crate", "thread", "player:ann"} <= named.keys()
    assert {"sling", "shotgun", "seeker", "grenade"} <= {each["weapon"] for each in state["projectiles"]}
    assert named["clock"]["position"] == pytest.approx([LAST_TICK / scene["tick_rate"], 50, 0], abs=2e-3)
    assert named["clock"]["data"] == {"worth": 2**53 + 1, "note": "Größe"}
    volumes = {"log": 6, "from_obj": 1, "from_gltf": 8 / 6, "from_stl": 1 / 6, "step": 6, "barrel": 1.075}
    assert {name: named[name]["volume"] for name in volumes} == pytest.approx(volumes, rel=1e-3)
    assert named["log"]["mass"] == pytest.approx(6 * 700)
    assert len(named["car"]["vehicle"]["wheels"]) == 4
    assert len(named["flag"]["positions"]) == 9
    return named


def events_in(lines):
    return collections.Counter(line["event"] for line in lines if line["type"] == "event")


@each_release
def test_its_scene_runs_with_nothing_refused(release):
    lines = lines_of("run", release / "scene.json", "--ticks", LAST_TICK, "--threads", 1)
    assert not [line for line in lines if line["type"] == "error"]
    check_whole(scene_of(release), lines)
    assert {"cut", "carved", "severed", "torn", "hazard", "hit", "explosion", "sensor_exit"} <= events_in(lines).keys()


@each_release
def test_its_recording_gives_back_the_scene_and_the_commands(release):
    recorded = json.loads(kerf("info", kept(release, "recording.kerf"), "--scene"))
    scene = scene_of(release)
    for body in [*scene["bodies"], *recorded["bodies"]]:
        body["shape"].pop("content", None)  # a recording holds its triangles instead
    assert recorded == scene
    commands = lines_of("info", kept(release, "recording.kerf"), "--commands")
    assert commands == [{"type": "spawn", "tick": LAST_TICK // 2, "body": LATE}]


@each_release
def test_its_recording_plays_and_exports_from_the_track(release, tmp_path):
    (info,) = lines_of("info", kept(release, "recording.kerf"))
    lines = lines_of("replay", kept(release, "recording.kerf"), "--track", "--meshes", "--export", tmp_path / "all.glb")
    assert check_whole(scene_of(release), lines)["late"]["mass"] == 7
    assert events_in(lines) == info["track"]["events"]
    assert len(events_in(lines)) >= 19
    assert b'"from_gltf"' in (tmp_path / "all.glb").read_bytes()


@each_release
def test_its_room_resumes_and_verifies_as_far_as_the_simulation_is_the_same(release, tmp_path):
    path = shutil.copy(kept(release, "recording.kerf"), tmp_path / "default.kerf")
    (info,) = lines_of("info", path)
    with serving("--record", tmp_path, "--resume") as address, connect(address) as room:
        assert check_whole(scene_of(release), [room.request({"type": "get_state"})])["late"]["mass"] == 7
        room.step(10)
        assert "crate" not in room.get_state().bodies["name"], "the script goes on"
    (summary,) = lines_of("replay", path, "--verify", "--quiet", "--from", 0 if info["verifiable"] else LAST_TICK)
    assert summary["ticks"] == LAST_TICK + 10
