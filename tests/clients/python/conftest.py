import contextlib
import itertools

import pytest

import kerf

NUMBERS = itertools.count()


@pytest.fixture(scope="session")
def server():
    with kerf.Server({}, paused=True) as server:
        yield server


@pytest.fixture
def join(server):
    """Opens a room with a scene, and gives a client in it."""
    with contextlib.ExitStack() as stack:

        def join(scene, paused=True):
            name = f"room-{next(NUMBERS)}"
            lobby = stack.enter_context(server.connect())
            lobby.create_room(name, scene, paused=paused)
            stack.callback(lobby.close_room, name)
            return stack.enter_context(server.connect(room=name))

        yield join
