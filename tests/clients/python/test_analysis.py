"""Runs and recordings, as arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import AFLOAT, BALL, BOX

import kerf

DICED = {
    "gravity": [0, 0, 0],
    "bodies": [BOX, {"name": "ball", "position": [9, 0, 0], "velocity": [0, 0, 3], "shape": BALL}],
    "script": [
        {"tick": 4, "type": "cut", "target": "box", "point": [0.5, 0, 0], "normal": [1, 0, 0], "push": 1},
        {"tick": 8, "type": "cut", "point": [0, 5, 0], "normal": [0, 1, 0]},
        {"tick": 9, "type": "remove", "target": 99},
    ],
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("recordings") / "diced é.kerf"
    return kerf.run(DICED, 20, record=path), kerf.Recording(path)


def test_a_series_follows_a_body_through_time(recorded):
    history, _ = recorded
    ball = history.body("ball")
    assert ball["tick"].tolist() == history.ticks.tolist() == list(range(21))
    assert_allclose(ball["position"][:, 2], 3 * history.times, atol=1e-6)
    with pytest.raises(KeyError, match="melon"):
        history.body("melon")


def test_pieces_come_and_go_and_keep_the_mass(recorded):
    history, _ = recorded
    masses = history.grid("mass")
    assert history.grid("position").shape == (21, 8, 3)
    assert np.isfinite(masses).sum(axis=1).tolist() == [2] * 5 + [3] * 4 + [5] * 12
    assert_allclose(np.nansum(masses, axis=1), masses[0, :2].sum())
    assert history.body(1)["tick"].max() == 4
    assert history.pieces(1) == [3, 4, 5, 6, 7, 8]
    assert (history.parents[3], len(history.pieces(3))) == (1, 2)
    assert [event["tick"] for event in history.events] == [5, 9, 9]
    assert [error["code"] for error in history.refusals] == ["not_found"]


def test_only_the_chosen_bodies_and_their_pieces_are_kept():
    history = kerf.run(DICED, 20, every=7, of=["box"])
    assert history.ticks.tolist() == [0, 7, 14, 20]
    assert history.ids.tolist() == [1, 3, 4, 5, 6, 7, 8]


def test_joints_soft_bodies_and_projectiles_have_series():
    scene = {
        "bodies": [BOX],
        "joints": [{"name": "hook", "type": "ball", "b": "box", "anchor": [0, 6, 0]}],
        "soft_bodies": [{"name": "cord", "type": "rope", "from": [5, 0, 0], "to": [6, 0, 0], "segments": 4}],
        "weapons": {"bow": {"speed": 40}},
        "script": [{"type": "fire", "weapon": "bow", "origin": [0, 9, 0], "direction": [0, 0, 1]}],
    }
    history = kerf.run(scene, 20, every=10)
    assert history.joint("hook")["force"][-1, 1] == pytest.approx(2000 * 9.81, rel=0.01)
    assert {tick: each.shape for tick, each in history.particles("cord").items()} == dict.fromkeys((0, 10, 20), (5, 3))
    assert history.projectiles[["tick", "weapon"]].tolist() == [(10, "bow"), (20, "bow")]


def test_an_empty_world_gives_empty_arrays():
    history = kerf.run({}, 2)
    assert history.grid("position").shape == (3, 0, 3)


def test_a_recording_gives_the_same_bits_as_its_run(recorded):
    history, recording = recorded
    again = recording.history()
    assert (again.hashes, again.events) == (history.hashes, history.events)
    assert np.array_equal(again.bodies, history.bodies)
    assert recording.events(6) == history.events[1:]
    assert [state.hash for state in recording.states(5, 7)] == history.hashes[5:8]
    assert (recording.state().tick, recording.state(6).hash) == (20, history.hashes[6])
    assert recording.state(5, meshes=True).mesh("box").volume == pytest.approx(1.5)
    recording.verify()


def test_the_track_gives_the_same_story_without_simulating(recorded):
    history, recording = recorded
    played = kerf.Recording(recording.path, track=True)
    again = played.history()
    assert "track" in played.state(7).message
    assert (again.parents, again.ids.tolist()) == (history.parents, history.ids.tolist())
    assert_allclose(again.grid("position"), history.grid("position"), atol=0.02)


@pytest.mark.parametrize("tick", [-1, 9999])
def test_a_tick_outside_a_recording_is_explained_without_flags(recorded, tick):
    with pytest.raises(kerf.ProgramFailed, match="tick: ") as failure:
        recorded[1].state(tick)
    assert "--from" not in str(failure.value)


def test_a_served_recording_can_be_wound_back(recorded):
    history, recording = recorded
    with kerf.Server(recording.path, paused=True) as server, server.connect() as room:
        world = room.subscribe()
        for tick in (18, 2, 6):
            assert room.seek(tick) == room.tick == world.tick == tick
            rows = history.bodies[history.bodies["tick"] == tick]
            assert world.poses()["id"].tolist() == rows["id"].tolist()
            assert [world.body(id).mesh.volume for id in rows["id"]] == pytest.approx(rows["volume"], rel=0.05)


def test_a_driven_room_is_recorded(tmp_path):
    with kerf.Server(AFLOAT, paused=True, record=tmp_path) as server, server.connect() as room:
        room.step(2)
        room.impulse("box", impulse=[2000, 0, 0])
        room.step(10)
        last = room.get_state()
    recording = kerf.Recording(tmp_path / "default.kerf")
    assert recording.state().hash == last.hash
    assert_allclose(recording.history().body("box")["velocity"][:, 0], [0] * 3 + [1] * 10, atol=1e-6)
    assert recording.info().items() >= {"last_tick": 12, "hash": last.hash, "finished": True, "commands": 1}.items()
    assert recording.scene() == AFLOAT
    assert recording.commands() == [{"tick": 2, "type": "impulse", "target": "box", "impulse": [2000, 0, 0]}]

    kerf.run({**recording.scene(), "script": recording.commands()}, 12, record=tmp_path / "again.kerf")
    kerf.run(AFLOAT, 12, record=tmp_path / "still.kerf")
    assert recording.diff(kerf.Recording(tmp_path / "again.kerf")) is None
    assert recording.diff(kerf.Recording(tmp_path / "still.kerf")).items() >= {"tick": 3, "name": "box"}.items()


def test_a_scenes_mesh_files_are_found_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "wedge.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    monkeypatch.chdir(tmp_path)
    sent = {"type": "mesh", "file": "sent.obj", "content": (tmp_path / "wedge.obj").read_bytes()}
    history = kerf.run({"bodies": [{"shape": {"type": "mesh", "file": "wedge.obj"}}, {"shape": sent}]}, 0)
    assert_allclose(history.bodies["volume"], [1 / 6, 1 / 6])


def test_what_the_program_says_is_raised_or_becomes_a_warning(recorded, tmp_path):
    _, recording = recorded
    with open(recording.path, "rb") as file:
        whole = file.read()
    (tmp_path / "short.kerf").write_bytes(whole[:-5])
    with pytest.warns(UserWarning, match=r"short\.kerf"):
        kerf.Recording(tmp_path / "short.kerf").state()
    (tmp_path / "other.kerf").write_text("This is no recording, whatever its name may say.")
    with pytest.raises(kerf.ProgramFailed, match=r"other\.kerf"):
        kerf.Recording(tmp_path / "other.kerf").history()
