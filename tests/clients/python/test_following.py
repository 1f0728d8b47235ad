"""The client among the nodes of a fleet: mocks that say just what a test tells them to, and real ones."""

import contextlib
import shutil
import socket
import subprocess

import pytest
from support import AFLOAT, BALL, Mock, split_frames

import kerf
from kerf._link import Address, frame
from kerf._route import Route

UNAVAILABLE = frame({"type": "error", "tick": 0, "code": "unavailable", "message": "soon"})


def address_of(mock):
    return {"host": "127.0.0.1", "port": int(mock.address.split(":")[1])}


def redirect(address):
    return frame({"type": "error", "tick": 0, "code": "redirect", "message": "elsewhere", "address": address})


def admit(*nodes):
    return frame(next(split_frames(Mock.WELCOME)) | {"room": "hall", "heartbeat": 60, "nodes": list(nodes)})


def hellos(mock):
    return [(each["room"], each["resume"]) for each in mock.heard if each["type"] == "hello"]


def test_a_first_hello_follows_redirects_and_waits_for_its_room():
    with (
        Mock([UNAVAILABLE, admit()]) as b,
        Mock(redirect(address_of(b))) as a,
        kerf.connect(a.address, room="hall", reconnect_timeout=0),
    ):
        assert hellos(a) == hellos(b) == [("hall", None)] * 2


def test_a_loop_of_redirects_ends_with_its_time():
    with Mock() as a:
        a.script = redirect(address_of(a))
        with pytest.raises(kerf.KerfError, match=r"redirected|no welcome|timed out"):
            kerf.connect(a.address, timeout=0.2, reconnect_timeout=0)
        assert len(hellos(a)) <= 5 * 4


@pytest.mark.parametrize(
    "address",
    [None, "a:1", {"host": "a"}, *({"host": "a", "port": port} for port in (0, 65536, True))]
    + [{"host": host, "port": 1} for host in ("", "a b", "a..b", "[::1]", "x" * 64, 7)],
)
def test_a_redirect_that_makes_no_sense_is_named(address):
    with Mock(redirect(address)) as a, pytest.raises(kerf.DamagedData, match="redirect"):
        kerf.connect(a.address)


def test_after_a_move_it_resumes_there_and_repeats_what_is_unanswered():
    with Mock(admit() + frame({"type": "ok", "req": 1, "tick": 7})) as b:
        moved = frame({"type": "goodbye", "reason": "moved", "address": address_of(b)})
        with Mock(admit() + moved) as a, kerf.connect(a.address) as room:
            assert room.remove(1).result(60)["tick"] == 7
        assert hellos(b) == [("hall", "key")]
        assert [each["seq"] for each in b.heard if each["type"] == "remove"] == [1]


def test_when_its_node_dies_it_asks_the_others_and_then_the_first():
    with Mock() as other, Mock() as first:
        with Mock(admit(None, address_of(other))) as own:
            first.script = [redirect(address_of(own)), UNAVAILABLE]
            other.script = [redirect(address_of(own)), admit() + frame({"type": "ok", "req": 1, "tick": 7})]
            room = kerf.connect(first.address)
        with room:
            assert room.pause() == 7
        assert (len(hellos(first)), hellos(other)) == (2, [("hall", "key")] * 2)


def test_it_learns_of_a_node_that_has_joined_since_its_welcome():
    with Mock(admit() + frame({"type": "ok", "req": 1, "tick": 7})) as late:
        news = {"type": "heartbeat", "tick": 1, "paused": False, "pace": 1, "speed": 1, "nodes": [address_of(late)]}
        with Mock(admit() + frame(news)) as own:
            room = kerf.connect(own.address)
        with room:
            assert room.pause() == 7


def test_it_keeps_its_tls_tries_a_silent_node_last_and_pauses_only_after_a_round():
    route = Route(Address("home", 1, True))
    route.redirect({"host": "::1", "port": 2})
    assert route.next == ("::1", 2, True)
    route.arrive([{"host": "other", "port": 3}], 0)
    steps = [(route.leave(60, silent=True), route.next.host)]
    steps += [(route.retry(answered=answered), route.next.host) for answered in (False, False, False, True)]
    assert steps == [(0, "other"), (0, "home"), (0, "::1"), (0.1, "other"), (0.2, "home")]
    assert [route.leave(0.5, silent=False) for _ in range(4)] == [0, 0, 0.1, 0.2]


@pytest.fixture
def nodes(tmp_path):
    """Three, by their ports, with one directory and one folder."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    program = shutil.which("valkey-server") or "redis-server"
    flags = ["--directory", f"redis://127.0.0.1:{port}", "--lease", "1"]
    command = [program, "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as directory, contextlib.ExitStack() as stack:
        stack.callback(directory.kill)
        assert any(b"Ready to accept" in line for line in directory.stdout)
        servers = [stack.enter_context(kerf.Server(AFLOAT, record=tmp_path, arguments=flags)) for _ in range(3)]
        yield {address_of(server)["port"]: server for server in servers}


def test_a_game_goes_on_through_a_real_drain_and_a_real_death(nodes):
    for server in nodes.values():  # each has joined once it answers
        server.connect().close()
    with kerf.connect(server.address) as lobby:
        address = {"host": "127.0.0.1", "port": next(iter(nodes))}
        assert lobby.create_room("hall", AFLOAT, node=address)["address"] == address
    with kerf.connect(server.address, room="hall") as room:
        world, number, replies = room.subscribe(), room.welcome["client"], []
        for blow in (kerf.Server.close, lambda node: node._process.kill()):
            replies.append(room.spawn(body={"shape": BALL}))
            blow(nodes[address["port"]])
            replies.append(room.spawn(body={"shape": BALL}))
            del nodes[address["port"]]
            kerf.connect(next(iter(nodes.values())).address, room="hall").close()  # a newcomer knows only this node
            room.flush()
            address = next(each["address"] for each in room.list_rooms() if each["room"] == "hall")
        room.wait_snapshot()
        assert sorted(room.wait_snapshot().bodies) == [1, *(reply.id for reply in replies)] == [1, 2, 3, 4, 5]
        assert (room.world, room.welcome["client"]) == (world, number)
