"""Tokens, drops, silence, and servers that are none."""

import gc
import shutil
import socket
import ssl
import subprocess
import sys

import pytest
from support import AFLOAT, BALL, Mock, Proxy

import kerf
from kerf._link import frame

SECRET = "a secret that is well over thirty-two bytes long"


@pytest.fixture
def proxy(server):
    with Proxy(server.address) as proxy:
        yield proxy


def test_commands_whose_replies_were_lost_are_applied_once(join, proxy):
    name = join(AFLOAT).welcome["room"]
    with kerf.connect(proxy.address, room=name) as room:
        world, number = room.subscribe(rate=60), room.welcome["client"]
        proxy.deaf = True
        ball, step = room.spawn(body={"shape": BALL}), room.send({"type": "step", "ticks": 5})
        assert proxy.lost.wait(60)
        proxy.drop()
        proxy.deaf = False
        assert (step.result(60)["tick"], ball.id) == (5, 2)
        assert (room.welcome["client"], room.welcome["resumed"]) == (number, True)
        room.cut(target="box", point=[0, 0, 0], normal=[1, 0, 0])
        assert room.step() == 6
        assert sorted(world.bodies) == [2, *room.wait_event("cut")["pieces"]]


def test_it_comes_back_to_a_new_address_with_a_fresh_token():
    with kerf.Server(AFLOAT, paused=True, secret=SECRET) as server:
        tokens = []

        def token():
            tokens.append(server.token("admin", sub="ada"))
            return tokens[-1]

        with Proxy(server.address) as proxy:
            room = kerf.connect(proxy.address, token=token)
            room.address = server.address
        with room:
            assert room.step(2) == 2
            assert room.welcome["resumed"]
            assert len(tokens) == 2


def test_a_token_decides_the_role():
    with kerf.Server(AFLOAT, secret=SECRET) as server:
        with pytest.raises(kerf.Refused, match=r"hello was refused \(unauthorized\)"):
            kerf.connect(server.address)
        with server.connect(token=server.token("spectator")) as room, pytest.raises(kerf.Refused, match="forbidden"):
            room.pause()
        with server.connect() as room:
            assert room.welcome["role"] == "admin"


def test_it_gives_up_when_its_time_to_come_back_is_over(server):
    with Proxy(server.address) as proxy:
        room = kerf.connect(proxy.address, reconnect_timeout=0.1)
    with pytest.raises(kerf.Disconnected, match="can't come back"):
        room.ping()
    assert not room.connected


def test_a_client_that_is_forgotten_joins_anew_unless_it_is_told_not_to(server):
    with (
        kerf.Server(AFLOAT) as other,
        Proxy(server.address) as proxy,
        kerf.connect(proxy.address) as room,
        kerf.connect(proxy.address, rejoin=False) as strict,
    ):
        room.subscribe()
        room.address = strict.address = other.address
        proxy.drop()
        with pytest.raises(kerf.Disconnected, match="no longer knows"):
            room.ping()
        room.ping()
        assert room.world.body("box")
        assert not room.welcome["resumed"]
        with pytest.raises(kerf.Disconnected, match="resume"):
            strict.ping()


def test_a_closed_room_ends_its_clients_and_their_commands(server):
    with server.connect() as lobby:
        lobby.create_room("brief", AFLOAT)
        with kerf.connect(server.address, room="brief") as room:
            reply = room.remove("box")
            assert "brief" in [each["room"] for each in room.list_rooms()]
            lobby.close_room("brief")
            with pytest.raises(kerf.Disconnected, match="room_closed"):
                room.get_state()
            with pytest.raises(kerf.KerfError):
                reply.result()


def test_commands_sent_before_a_close_are_applied(server, join):
    room = join(AFLOAT)
    with server.connect(room=room.welcome["room"]) as other:
        other.remove("box")
        with pytest.raises(ValueError, match="by itself"):
            other.send({"type": "goodbye"})
    with pytest.raises(kerf.Disconnected, match="closed"):
        other.ping()
    room.step()
    assert not len(room.get_state().bodies)


def test_it_pings_while_its_user_is_busy():
    with Mock() as mock, kerf.connect(mock.address):
        assert mock.pinged.wait(60)


def test_silence_makes_it_come_back_and_send_again_with_the_same_number():
    with Mock() as mock, kerf.connect(mock.address) as room:
        reply = room.remove(1)
        while len([each for each in mock.heard if each["type"] == "remove"]) < 2:
            with pytest.raises(kerf.Timeout):
                reply.result(0.05)
        first, second, *_ = (each for each in mock.heard if each["type"] == "remove")
        assert first == second
        assert [each["resume"] for each in mock.heard if each["type"] == "hello"][:2] == [None, "key"]


@pytest.mark.parametrize(
    ("script", "error", "text"),
    [
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", kerf.DamagedData, "no Kerf server"),
        (b"\0\0\0\1\xc1", kerf.DamagedData, "not MessagePack"),
        (b"\0\0\0\1\x07", kerf.DamagedData, "no type"),
        (frame({"type": "welcome"}), kerf.DamagedData, "welcome"),
    ],
)
def test_what_is_no_kerf_server_is_named(script, error, text):
    with Mock(script) as mock, pytest.raises(error, match=text):
        kerf.connect(mock.address)


def test_a_server_that_says_nothing_times_out():
    with Mock(b"") as mock, pytest.raises(kerf.Disconnected, match=r"no welcome|timed out"):
        kerf.connect(mock.address, timeout=0.05)


def test_a_damaged_snapshot_ends_the_client():
    script = Mock.WELCOME + frame({"type": "snapshot", "tick": 1, "full": True, "data": b"\0"})
    with Mock(script) as mock, kerf.connect(mock.address) as room:
        for _ in range(2):
            with pytest.raises(kerf.DamagedData):
                room.ping()


def test_a_port_with_no_server_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"can't connect to {address}"):
            kerf.connect(address)


@pytest.mark.parametrize("address", ["", "127.0.0.1:port", "ftp://127.0.0.1", "127.0.0.1:70000", "127.0.0.1/ws"])
def test_a_bad_address_is_explained(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        kerf.connect(address)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes its certificate")
def test_tls_checks_the_certificate(tmp_path):
    pem = tmp_path / "both.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=kerf -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    long_one = frame({"type": "ok", "req": 1, "tick": 3, "warning": "x" * 500_000})
    with Mock(Mock.WELCOME + long_one, context) as mock:
        with pytest.raises(kerf.Disconnected, match="certificate"):
            kerf.connect(f"tls://{mock.address}")
        with kerf.connect(f"tls://{mock.address}", tls=ssl.create_default_context(cafile=pem)) as room:
            assert room.pause() == 3


def test_a_bad_scene_or_a_missing_program_is_explained():
    with pytest.raises(kerf.ProgramFailed, match='did you mean "gravity"'):
        kerf.Server({"gravty": [0, 0, 0]})
    with pytest.raises(kerf.ProgramFailed, match="KERF_PROGRAM"):
        kerf.Server(program="/no/such/kerf")


def test_a_server_lasts_as_long_as_its_client_and_ignores_the_environment(monkeypatch):
    monkeypatch.setenv("KERF_SECRET", SECRET)
    with kerf.Server({}, paused=True).connect() as room:
        gc.collect()
        assert room.step() == 1


def test_a_server_does_not_outlive_a_python_that_is_killed():
    code = "import kerf; server = kerf.Server({}); print(server.address, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        room = kerf.connect(python.stdout.readline().decode().strip(), reconnect_timeout=0)
        room.subscribe()
        python.kill()
    with pytest.raises(kerf.Disconnected):
        room.wait_event("cut", 60)
