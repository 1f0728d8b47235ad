"""Runs tools and installed programs as a user would."""

import contextlib
import json
import os
import re
import socket
import subprocess
import tempfile
import unittest
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent
BUILD = Path(os.environ["KERF_BUILD"])
CC = os.environ.get("KERF_CC", "cc")
PARTS = ["physics", "predict", "client", "server"]
PATIENCE = 1500
# Neither the settings of a server, nor those of the build or the commit that started the tests.
OUTSIDE = re.compile(r"KERF_.*|GIT_.*|CMAKE_BUILD_TYPE|DESTDIR|MAKEFLAGS")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not OUTSIDE.fullmatch(name)}


def run(*command, status=0, cwd=None, stdin=None, **variables):
    """Returns its standard output, or its errors too where it is meant to fail."""
    done = subprocess.run(
        [str(word) for word in command],
        env=ENVIRONMENT | {name: str(value) for name, value in variables.items()},
        cwd=cwd,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )
    assert done.returncode == status, f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr if status else done.stdout


def scratch():
    folder = tempfile.TemporaryDirectory(prefix="kerf-")
    unittest.addModuleCleanup(folder.cleanup)
    return Path(folder.name)


def install(*flags, build=BUILD):
    """Stages an installation for one prefix, and moves it to another, whose name has a space."""
    root = scratch()
    run("cmake", "--install", build, "--prefix", "/opt/kerf", *flags, DESTDIR=root)
    return (root / "opt/kerf").rename(root / "moved here")


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def configure_game(*settings, language="C", parts=PARTS, status=0):
    """Returns the build's folder, and what CMake said."""
    folder = scratch()
    settings = [f"-DLANGUAGE={language}", f"-DPARTS={';'.join(parts)}", *settings]
    return folder, run("cmake", "-S", HERE / "game", "-B", folder, "-GNinja", *settings, status=status)


def repository():
    """The URL of a new one that holds the sources as they are now, committed or not."""
    folder = scratch() / "kerf.git"
    run("git", "init", "--quiet", "--bare", "--initial-branch=main", folder)
    git = ["git", "--git-dir", folder, "--work-tree", SOURCE, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    builds = [f":!{cache.parent.name}" for cache in SOURCE.glob("*/CMakeCache.txt") if not cache.match("build*/*")]
    run(*git, "add", "--", ".", *builds, cwd=SOURCE)
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Sources")
    return folder.as_uri()


@contextlib.contextmanager
def listening(*command, **variables):
    """Gives the port. The server must stop cleanly."""
    with subprocess.Popen(command, env=ENVIRONMENT | variables, cwd="/", stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline().rpartition(":")[2])
        finally:
            server.terminate()
        assert server.wait(PATIENCE) == 0


def serving(program, *flags):
    return listening(program, "serve", "--port", "0", "--log-level", "warning", *flags)


def fetch(port, path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}{path}", timeout=PATIENCE) as response:
        return response.read().decode()


def serve_cut_and_verify(program):
    """Returns the page that the server showed."""
    folder = scratch()
    with serving(program, "--paused", "--record", folder) as port:
        page = fetch(port, "/")
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection, connection.makefile("rw") as lines:

            def ask(*messages):
                lines.writelines(json.dumps(message) + "\n" for message in messages)
                lines.flush()
                return [json.loads(lines.readline()) for _ in messages]

            _, state = ask({"type": "hello", "protocol": 1}, {"type": "get_state"})
            ring = next(body for body in state["bodies"] if body.get("name") == "ring")
            cut = {"type": "cut", "target": "ring", "point": ring["center"], "normal": [1, 0, 0]}
            assert [reply["type"] for reply in ask(cut, {"type": "step", "ticks": 12})] == ["ok", "ok"]
    replay = [json.loads(line) for line in run(program, "replay", *folder.glob("*.kerf"), "--verify").splitlines()]
    assert any(line.get("event") == "cut" and line["body"] == ring["id"] for line in replay)
    assert replay[-1]["ticks"] == 12
    return page
