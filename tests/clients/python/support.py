"""Scenes, and a proxy and a mock server whose faults a test chooses."""

import contextlib
import socket
import threading
from pathlib import Path

import msgpack

from kerf._link import frame

ROOT = Path(__file__).resolve().parents[3]

FLOOR = {"name": "floor", "motion": "static", "position": [0, -1, 0], "shape": {"type": "box", "size": [400, 2, 400]}}
BALL = {"type": "sphere", "radius": 0.5}
BOX = {"name": "box", "position": [0, 5, 0], "shape": {"type": "box", "size": [2, 1, 1]}}
AFLOAT = {"gravity": [0, 0, 0], "bodies": [BOX]}
HERO = {"shape": {"type": "capsule", "radius": 0.3, "height": 1.8}, "position": [0, 0.91, 0], "character": {}}
WHEELS = [{"position": [x, -0.3, z]} for x in (-0.8, 0.8) for z in (-1.3, 1.3)]
CAR = {
    "name": "car",
    "mass": 1200,
    "position": [9, 0.54, 0],
    "shape": {"type": "box", "size": [1.7, 0.5, 4]},
    "vehicle": {"wheels": WHEELS},
}


def split_frames(data):
    while data:
        size = int.from_bytes(data[:4], "big")
        yield msgpack.unpackb(data[4 : 4 + size])
        data = data[4 + size :]


class Listener:
    """Hands each connection to `serve`, on a thread of its own."""

    def __init__(self):
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.socket.getsockname()[1]}"
        self.connections = []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self.socket.accept()
                self.connections.append(connection)
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection):
        with contextlib.suppress(OSError):
            self.serve(connection)

    def drop(self):
        for connection in list(self.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.drop()
        for each in (self.socket, *self.connections):
            each.close()


class Proxy(Listener):
    """While it is `deaf`, what the server says is lost."""

    def __init__(self, address):
        host, port = address.split(":")
        self.target, self.deaf, self.lost = (host, int(port)), False, threading.Event()
        super().__init__()

    def serve(self, client):
        server = socket.create_connection(self.target)
        self.connections.append(server)
        threading.Thread(target=self._relay, args=(server, client, True), daemon=True).start()
        self._relay(client, server, False)

    def _relay(self, source, sink, downwards):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if downwards and self.deaf:
                    self.lost.set()
                else:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


class Mock(Listener):
    """Says `script` after each hello, or each of a list in turn, and notes what it hears."""

    WELCOME = frame(
        {"type": "welcome", "room": "default", "role": "admin", "tick": 0, "resume": "key", "heartbeat": 0.05}
        | {"tick_rate": 60, "paused": False, "resumed": False, "max_message_bytes": 1000}
    )

    def __init__(self, script=WELCOME, context=None):
        self.script, self.context, self.heard, self.pinged = script, context, [], threading.Event()
        super().__init__()

    def serve(self, connection):
        if self.context:
            connection = self.context.wrap_socket(connection, server_side=True)
            self.connections.append(connection)
        with connection.makefile("rb") as stream:
            while size := stream.read(4):
                message = msgpack.unpackb(stream.read(int.from_bytes(size, "big")))
                self.heard.append(message)
                if message["type"] == "hello":
                    connection.sendall(self.script.pop(0) if isinstance(self.script, list) else self.script)
                elif message["type"] == "ping":
                    self.pinged.set()
                elif message["type"] == "goodbye":
                    connection.sendall(frame({"type": "ok", "req": message["req"], "tick": 0}))
