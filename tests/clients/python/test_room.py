"""Driving a room, and watching it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import AFLOAT, BALL, BOX, CAR, FLOOR, HERO

import kerf


def test_a_body_falls_as_far_as_gravity_says(join):
    room = join({"bodies": [BOX]})
    assert room.step(30) == room.tick == 30
    state = room.get_state()
    assert state.time == pytest.approx(0.5)
    assert_allclose(state.bodies["velocity"], [[0, -9.81 * 0.5, 0]], atol=1e-4)
    assert state.body("box")["position"][1] == pytest.approx(5 - 9.81 / 8, abs=0.02)


def test_a_step_answers_the_commands_before_it(join):
    room = join({})
    replies = [room.spawn(body={"shape": BALL, "position": np.array([2.0 * i, 0, 0])}) for i in np.arange(3)]
    assert not any(reply.done for reply in replies)
    room.step()
    assert [reply.done for reply in replies] == [True] * 3
    assert [reply.id for reply in replies] == [1, 2, 3]


def test_a_mesh_that_is_prepared_off_the_tick_is_there_after_one_step(join):
    room = join({})
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], dtype=np.float32)
    faces = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    wedge = room.spawn(body={"shape": {"type": "mesh", "vertices": corners, "triangles": faces}})
    room.step()
    assert room.get_state(meshes=True).mesh(wedge.id).volume == pytest.approx(1 / 6)


def test_asking_for_a_reply_before_the_step_says_so(join):
    room = join(AFLOAT)
    reply = room.remove("box")
    with pytest.raises(kerf.NotStepped, match=r"step\(\)"):
        reply.result()
    with pytest.raises(kerf.NotStepped):
        room.flush()
    with pytest.raises(kerf.Timeout, match="remove"):
        reply.result(0.01)
    room.step()
    assert reply.result()["tick"] == 0


def test_a_running_room_answers_by_itself(join):
    room = join(AFLOAT, paused=False)
    assert room.spawn(body={"shape": BALL}).id == 2
    room.remove("box")
    room.flush()
    assert room.get_state().bodies["id"].tolist() == [2]
    tick = room.pause()
    assert room.step(2) == tick + 2


def test_a_refusal_has_its_code_and_place_and_needs_no_step(join):
    with pytest.raises(kerf.Refused, match=r"spawn was refused \(invalid\)") as caught:
        join({}).spawn(body={"shape": {"type": "sphere", "radius": -1}}).result()
    assert (caught.value.code, caught.value.place) == ("invalid", "body.shape.radius")


def test_no_refusal_passes_silently_unless_it_is_ignored(join):
    room = join(AFLOAT)
    room.remove("nothing")
    room.remove("nobody")
    with pytest.raises(kerf.Refused, match="nothing") as caught:
        room.step()
    assert "nobody" in caught.value.__notes__[0]
    ignored = room.remove("nothing").ignore()
    assert room.step() == 2
    with pytest.raises(kerf.Refused):
        ignored.result()


def test_what_cannot_be_sent_leaves_the_client_sound(join):
    room = join(AFLOAT)
    with pytest.raises(TypeError, match="can't be sent"):
        room.message({"when": object()})
    with pytest.raises(kerf.Refused, match="limit"):
        room.message("x" * (17 << 20))
    deep = []
    for _ in range(40):
        deep = [deep]
    for data in (deep, np.zeros((500_000, 3), int)):
        with pytest.raises(ValueError, match="a message may"):
            room.message(data)
    for data in ({1: 2}, np.nan, "a\0b"):
        with pytest.raises(kerf.Refused):
            room.message(data).result()
    assert room.step() == 1


def test_a_batch_takes_commands_as_dictionaries(join):
    room = join(AFLOAT)
    reply = room.batch([{"type": "remove", "target": "box"}, {"type": "spawn", "body": {"shape": BALL}}])
    room.step()
    assert reply.result()["ids"] == [0, 2]


def test_a_query_is_answered_in_a_paused_room(join):
    hits = join(AFLOAT).raycast([0, 9, 0], direction=[0, -1, 0])["hits"]
    assert [(hit["body"], hit["distance"]) for hit in hits] == [(1, pytest.approx(3.5))]


@pytest.mark.parametrize("encoding", ["packed", "plain"])
def test_a_cut_gives_pieces_whose_meshes_hold_their_share(join, encoding):
    room = join(AFLOAT)
    world = room.subscribe(encoding=encoding)
    assert world.body("box").shape.primitive == "box"
    room.cut(point=[0.5, 0, 0], normal=[1, 0, 0])
    room.step(3)
    meshes = [world.body(piece).mesh for piece in room.wait_event("cut", body=1)["pieces"]]
    assert sorted(mesh.volume for mesh in meshes) == pytest.approx([0.5, 1.5], abs=1e-3)
    for mesh in meshes:
        a, b, c = mesh.vertices[mesh.triangles[mesh.caps]].transpose(1, 0, 2)
        assert abs(np.cross(b - a, c - a).sum(axis=0) / 2) == pytest.approx([1, 0, 0], abs=1e-3)
    assert 1 not in world.bodies


def test_the_world_agrees_with_the_state_through_cuts_drives_and_shots(join):
    cloth = {"type": "cloth", "name": "flag", "size": [1, 1], "resolution": [5, 5], "position": [3, 2, 0], "pins": [0]}
    scene = {
        "bodies": [FLOOR, BOX, CAR, {**HERO, "name": "hero", "position": [-4, 0.91, 0]}],
        "joints": [{"type": "ball", "b": "box", "anchor": [1, 5.5, 0]}],
        "soft_bodies": [cloth],
        "weapons": {"bow": {"speed": 40}},
    }
    room = join(scene)
    world = room.subscribe()
    room.drive("car", throttle=1, steer=0.3)
    room.move("hero", velocity=[0, 0, 2], sequence=7)
    room.fire("bow", origin=[0, 9, 0], direction=[0, 1, 1])
    for tick in range(40):
        if tick == 20:
            room.cut(target="box", point=world.body("box").position, normal=[1, 0.2, 0])
        room.step()
        state, poses = room.get_state(), world.poses()
        assert (world.tick, poses["id"].tolist()) == (state.tick, state.bodies["id"].tolist())
        assert_allclose(poses["position"], state.bodies["position"], atol=1e-3)
        assert_allclose(world.soft_body("flag").positions, state.particles("flag"), atol=1e-3)
        assert_allclose(
            [each.position for each in world.projectiles.values()], state.projectiles["position"], atol=1e-3
        )
    assert world.body("hero").character["sequence"] == 7
    assert world.body("car").vehicle["speed"] == pytest.approx(state.body("car")["vehicle"]["speed"], abs=1e-3)
    assert list(world.joints) == state.joints["id"].tolist()


def test_interest_brings_bodies_and_takes_them_away(join):
    room = join({"gravity": [0, 0, 0], "bodies": [BOX, {**BOX, "name": "far", "position": [500, 0, 0]}]})
    world = room.subscribe(rate=60, interest={"radius": 20})
    assert list(world.bodies) == [1]
    room.set_interest({"center": [500, 0, 0], "radius": 20})
    room.step()
    assert world.poses()["name"].tolist() == ["far"]
    with pytest.raises(KeyError, match="box"):
        world.body("box")


def test_waiting_for_an_event_leaves_the_others_in_order(join):
    room = join(AFLOAT)
    with pytest.raises(kerf.KerfError, match="subscribe"):
        room.poll()
    room.subscribe()
    for word in ("a", "b", "c"):
        room.message({"word": word}, from_="me")
    room.step()
    assert room.wait_event("message", data={"word": "b"})["from"] == "me"
    with pytest.raises(kerf.Timeout, match="cut event"):
        room.wait_event("cut", 0.01)
    assert [event["data"]["word"] for event in room.poll()] == ["a", "c"]
    assert room.poll() == []


def test_a_body_is_a_target_and_a_mistyped_event_is_refused_at_once(join):
    room = join({"bodies": [{"shape": BALL}]})
    (ball,) = room.subscribe().bodies.values()
    reply = room.remove(ball)
    assert repr(reply) == "<kerf.Reply to remove: waiting>"
    room.step()
    assert room.wait_event("removed")["id"] == ball.id
    with pytest.raises(ValueError, match="no event 'cutt'; there are: spawned, removed, cut"):
        room.wait_event("cutt")


def test_a_player_walks_its_character_and_may_do_no_more(server, join):
    name = join({"bodies": [FLOOR], "players": {"character": HERO}}, paused=False).welcome["room"]
    with server.connect(room=name, role="player") as bot:
        bot.subscribe()
        me = bot.welcome["character"]
        bot.move(me, velocity=[4, 0, 0])
        while not any(body.name == me and body.position[0] > 0.3 for body in bot.wait_snapshot().bodies.values()):
            assert bot.tick < 6000
        with pytest.raises(kerf.Refused, match="forbidden"):
            bot.remove("floor").result()


def test_a_new_scene_is_joined_and_watched_at_once(join):
    room = join(AFLOAT)
    world = room.subscribe()
    room.step(9)
    room.load_scene({"bodies": [FLOOR, CAR]})
    assert (room.tick, world.poses()["name"].tolist()) == (0, ["floor", "car"])
    assert world.body("floor").mesh.volume == pytest.approx(400 * 2 * 400)
    assert room.step() == 1
    room.load_scene({"soft_bodies": [{"type": "rope", "from": [0, 0, 0], "to": [1, 0, 0]}]})
    assert (list(world.bodies), list(world.soft_bodies)) == ([], [1])


def test_a_call_that_is_interrupted_within_a_snapshot_leaves_the_world_right(join, monkeypatch):
    room = join({"bodies": [BOX]})
    world = room.subscribe()

    def interrupt(*_):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr(kerf._tracks.Rotation, "step", interrupt)
    with pytest.raises(KeyboardInterrupt):
        room.step(20)
    assert room.step(10) == 30
    assert_allclose(world.body("box").position, room.get_state().body("box")["position"], atol=1e-3)


def test_more_commands_than_the_sockets_hold_do_not_jam(join):
    room = join({})
    room.subscribe()
    for _ in range(400):
        room.message("x" * 60000)
    room.step()
    room.step()
    assert len(room.poll()) + room.missed_events == 400
