"""The built program, and what it says of itself."""

import contextlib
import functools
import json
import os
import re
import subprocess
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ["KERF_PROGRAM"]


def kerf(*arguments):
    done = subprocess.run([PROGRAM, *map(str, arguments)], env={}, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def lines_of(*arguments):
    return [json.loads(line) for line in kerf(*arguments).splitlines()]


@contextlib.contextmanager
def serving(*arguments):
    """Gives the address of a paused server, and stops that cleanly."""
    command = [PROGRAM, "serve", *arguments, "--paused", "--port", "0", "--log-level", "error"]
    with subprocess.Popen(command, env={}, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()
            server.communicate()
    assert server.returncode == 0


@functools.cache
def schema(kind):
    return json.loads(kerf("schema", kind))


@functools.cache
def commands():
    """Each command's flags and variables, as the help lists them."""
    sections = re.findall(r"^  kerf ([a-z]+)(.*\n(?:    .*\n)*)", kerf("--help"), re.M)
    return {name: re.findall(r"(?<=^    )--[a-z-]+|(?<=\[)KERF_\w+", text, re.M) for name, text in sections}


@functools.cache
def routes():
    """What each route of a running server gives: its type, its keys or its metrics."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    found = {}
    with serving("slicing") as address:
        for path in ("/", "/scene.schema.json", "/healthz", "/metrics"):
            with opener.open(f"http://{address}{path}") as response:
                found[f"GET {path}"] = [response.headers.get_content_type()]
                text = response.read().decode()
            if path == "/healthz":
                found["GET /healthz"] += json.loads(text)
    found["GET /metrics"] += re.findall(r"^(?:# TYPE )?(kerf_\w+)", text, re.M)
    return found
