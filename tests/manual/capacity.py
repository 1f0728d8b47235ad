"""Works out the table for 100,000 players in docs/operations.md, from the figures in docs/performance.md."""
# ruff: noqa: RUF001

import math
import re

from pages import DOCS

PLAYERS = 100_000
BUSY_SHARE = 0.6
CORES_OF_A_NODE = 4
FAILED_SHARE = 0.05
HEADER_BYTES, PACKETS_A_SECOND = 90, 80


def measured():
    section = (DOCS / "performance.md").read_text().split("## A match\n")[1].split("\n## ")[0]
    return [float(value) for value in re.findall(r"\| ([\d.]+) \|$", section, re.M)]


def rounded(value):
    """To two digits, which is all that the measurements bear."""
    return f"{float(f'{value:.2g}'):,g}"


def steps():
    seats, percent, sent, received, memory, recorded = measured()
    rooms = math.ceil(PLAYERS / seats)
    busy = rooms * percent / 100
    cores = busy / BUSY_SHARE
    nodes = math.ceil(cores / CORES_OF_A_NODE * (1 + FAILED_SHARE))
    headers = HEADER_BYTES * PACKETS_A_SECOND / 1e3
    out, back = (PLAYERS * (each + headers) * 8 / 1e6 for each in (sent, received))
    disk = rooms * recorded / 1e3

    yield "Rooms", f"{PLAYERS:,} / {seats:g}", f"{rooms:,}", "All are full"
    yield "Busy cores", f"{rooms:,} × {percent:g}%", rounded(busy), "Cores like the measured one"
    yield "Cores", f"{rounded(busy)} / {BUSY_SHARE:.0%}", f"**{rounded(cores)}**", "The rest is for peaks"
    working = f"{rounded(cores)} / {CORES_OF_A_NODE} × {1 + FAILED_SHARE:g}"
    yield (
        "Nodes",
        working,
        f"{nodes}",
        f"{CORES_OF_A_NODE} cores each, and {FAILED_SHARE:.0%} spare for those that stop",
    )
    packets = f"{PACKETS_A_SECOND} packets a second each way, with {HEADER_BYTES} bytes of TCP, IP and Ethernet"
    yield "Out", f"{PLAYERS:,} × ({sent:g} + {headers:g}) kB/s × 8", f"**{rounded(out)} Gbit/s**", packets
    yield "In", f"{PLAYERS:,} × ({received:g} + {headers:g}) kB/s × 8", f"**{rounded(back)} Gbit/s**", "The same"
    yield (
        "Memory",
        f"{rooms:,} × {memory:g} MB",
        f"**{rounded(rooms * memory / 1e3)} GB**",
        "It grows with a room's pieces",
    )
    written = f"**{rounded(disk)} MB/s**, or {rounded(disk * 3600 / 1e6)} TB an hour"
    yield "Disk", f"{rooms:,} × {recorded:g} kB/s", written, "Every room is recorded, into one shared folder"
    each = [f"{rounded(PLAYERS / nodes)} players", f"{rounded(rooms / nodes)} rooms"]
    each += [f"{rounded(1e3 * out / nodes)} Mbit/s out", f"{rounded(rooms * memory / 1e3 / nodes)} GB"]
    yield "One node", f"Each of those / {nodes}", ", ".join(each), "Rooms spread evenly"


def table():
    yield "| Step | Working | Result | Assumes |\n|---|---|---|---|"
    yield from (f"| {' | '.join(step)} |" for step in steps())
    yield ""
