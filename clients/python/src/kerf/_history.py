"""Many states and their events, as time series."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._mesh import Floats, Integers, floats, integers
from ._state import BODY, JOINT, PROJECTILE, State, Table, table
from .messages import ErrorMessage, KerfEvent, Target


class History:
    """Each table is those of its states, end to end: a row for each entity at each tick at which it was there."""

    def __init__(self, items: Iterable[State | KerfEvent | ErrorMessage], of: Iterable[Target] | None = None) -> None:
        """Takes states and events in order of tick. `of` keeps only the rows of those entities and their pieces."""
        self.events: list[KerfEvent] = []
        self.refusals: list[ErrorMessage] = []
        """Of the script's commands."""
        self.parents: dict[int, int] = {}
        """For each piece, the body that it came of."""
        self.hashes: list[str] = []
        """One for each of `ticks`."""
        self._wanted: set[Target] | None = None if of is None else {of} if isinstance(of, str) else set(of)
        self._soft_bodies: list[tuple[int, int, str | None, Floats]] = []
        self._rows = [[table([], columns)] for columns in (BODY, JOINT, PROJECTILE)]
        moments = []
        for item in items:
            if isinstance(item, State):
                moments.append((item.tick, item.time))
                self._add_state(item)
            elif item["type"] == "error":
                self.refusals.append(item)
            else:
                self._add_event(item)
        self.ticks: Integers = integers([tick for tick, _ in moments])
        self.times: Floats = floats([time for _, time in moments])
        """Simulated seconds."""
        self.bodies: Table = np.concatenate(self._rows[0])
        self.joints: Table = np.concatenate(self._rows[1])
        self.projectiles: Table = np.concatenate(self._rows[2])
        self.ids: Integers = np.unique(self.bodies["id"])
        """Of every body that is in any state."""
        self._rows.clear()

    def __repr__(self) -> str:
        return f"<kerf.History of {len(self.ticks)} states, {len(self.ids)} bodies and {len(self.events)} events>"

    def body(self, target: Target) -> Table:
        """One body's rows. A name is followed to the piece that inherits it. Raises KeyError."""
        return _rows_of(self.bodies, target, "body")

    def joint(self, target: Target) -> Table:
        """One joint's rows. Raises KeyError."""
        return _rows_of(self.joints, target, "joint")

    def particles(self, target: Target) -> dict[int, Floats]:
        """A soft body's, by tick. Their number changes when it is cut or torn. Raises KeyError."""
        found = {tick: positions for tick, *keys, positions in self._soft_bodies if target in keys}
        if not found:
            raise KeyError(f"no state has the soft body {target!r}")
        return found

    def grid(self, column: str) -> Floats:
        """A column of `bodies`, with the shape (`ticks`, `ids`, ...). It is NaN where the body was not there."""
        values = self.bodies[column]
        grid = np.full((len(self.ticks), len(self.ids), *values.shape[1:]), np.nan)
        grid[np.searchsorted(self.ticks, self.bodies["tick"]), np.searchsorted(self.ids, self.bodies["id"])] = values
        return grid

    def pieces(self, body: int) -> list[int]:
        """The ids of all that came of a body or a soft body, through any number of cuts, carves and tears."""
        family = {body}
        for piece, parent in self.parents.items():
            if parent in family:
                family.add(piece)
        return sorted(family - {body})

    def _add_event(self, event: KerfEvent) -> None:
        self.events.append(event)
        keys: Mapping[str, Any] = event
        pieces = [piece for piece in keys.get("pieces", ()) if piece != keys["body"]]
        self.parents.update((piece, keys["body"]) for piece in pieces)
        if pieces and self._wanted and keys["body"] in self._wanted:
            self._wanted.update(pieces)

    def _kept(self, entities: Sequence[Mapping[str, Any]]) -> Sequence[Mapping[str, Any]]:
        if self._wanted is None:
            return entities
        self._wanted.update([each["id"] for each in entities if each.get("name") in self._wanted])
        return [each for each in entities if each["id"] in self._wanted]

    def _add_state(self, state: State) -> None:
        message = state.message
        self.hashes.append(state.hash)
        lists: list[Sequence[Mapping[str, Any]]] = [message["bodies"], message["joints"], message["projectiles"]]
        for rows, entities in zip(self._rows, lists, strict=True):
            rows.append(table(self._kept(entities), rows[0].dtype, tick=state.tick, time=state.time))
        for body in self._kept(message["soft_bodies"]):
            self._soft_bodies.append((state.tick, body["id"], body.get("name"), floats(body["positions"], 3)))


def _rows_of(rows: Table, target: Target, kind: str) -> Table:
    found: Table = rows[rows["name" if isinstance(target, str) else "id"] == target]
    if not len(found):
        raise KeyError(f"no state has the {kind} {target!r}")
    return found
