"""Turns a packed snapshot into the plain one that says the same."""

from ._bits import Bits, expect
from ._tracks import BodyTrack, ProjectileTrack, SoftTrack
from .messages import SnapshotMessage

Track = BodyTrack | SoftTrack | ProjectileTrack
_KINDS: tuple[type[Track], ...] = (BodyTrack, SoftTrack, ProjectileTrack)


def _read_block(bits: Bits, tracks: list[Track], changed: list[Track]) -> list[Track]:
    leaving = {place - 1 for place in bits.ids()}
    if leaving:
        expect(max(leaving) < len(tracks), "a track leaves that is not there")
        tracks = [track for index, track in enumerate(tracks) if index not in leaving]

    moving, least, at = True, 0, 0
    while at < len(tracks):
        end = at + least + bits.number()
        expect(end <= len(tracks), "a run passes the last track")
        for track in tracks[at:end]:
            if moving:
                track.step(bits)
                changed.append(track)
            else:
                track.rest()
        moving, least, at = not moving, 1, end

    entering: list[Track] = []
    near = [0, 0, 0]
    for _ in range(bits.count()):
        id, kind = bits.id_after(entering[-1].id if entering else 0), bits.number()
        expect(kind < len(_KINDS), "a track is of an unknown kind")
        entering.append(_KINDS[kind](id, bits, near))
    bits.align()
    if entering:
        changed += entering
        tracks = sorted(tracks + entering, key=lambda track: track.id)
        expect(len({track.id for track in tracks}) == len(tracks), "a track enters twice")
    return tracks


class Streams:
    """Those that one subscriber follows."""

    def __init__(self) -> None:
        self._streams: dict[int, list[Track]] = {}

    def unpack(self, snapshot: SnapshotMessage) -> None:
        """Adds a plain snapshot's keys. A projectile's `weapon` is empty, since it comes in a message of its own."""
        bits = Bits(snapshot["data"])
        if snapshot["full"]:
            self._streams.clear()
        snapshot["removed"] = bits.ids()
        for stream in bits.ids():
            self._streams.pop(stream, None)
        blocks = [(0, False)]
        for _ in range(bits.count()):
            blocks.append((bits.id_after(blocks[-1][0]), bits.flag()))
        bits.align()

        changed: list[Track] = []
        for stream, keyframe in blocks[1:]:
            expect(keyframe or stream in self._streams, "a delta is for a stream that is not open")
            self._streams[stream] = _read_block(bits, [] if keyframe else self._streams[stream], changed)

        snapshot["bodies"] = [track.pose() for track in changed if isinstance(track, BodyTrack)]
        snapshot["soft_bodies"] = [
            {"id": track.id, "positions": track.positions()} for track in changed if isinstance(track, SoftTrack)
        ]
        snapshot["projectiles"] = [
            {"id": track.id, "weapon": "", "position": track.place.value(), "velocity": track.velocity.value(32)}
            for track in changed
            if isinstance(track, ProjectileTrack)
        ]
