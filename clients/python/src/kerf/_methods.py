# Generated from the schema's tables by protocol/types. Do not edit: see docs/contributing.md.
"""A method for each command and query."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

from .messages import *

Result = TypeVar("Result")


def _given(message: Mapping[str, Any]) -> Any:
    return {key: value for key, value in message.items() if value is not None}


class Commands(Generic[Result]):
    def _command(self, command: Command) -> Result:
        raise NotImplementedError

    def spawn(
        self,
        *,
        body: BodyDef | None = None,
        joint: JointDef | None = None,
        soft_body: SoftBodyDef | None = None,
        tick: int | None = None,
    ) -> Result:
        """Adds a body, a soft body or a joint. Raises `spawned`.

        Args:
            body: As in a scene.
            joint: In place of a body.
            soft_body: In place of either.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "spawn",
            "body": body,
            "joint": joint,
            "soft_body": soft_body,
            "tick": tick,
        }))

    def remove(
        self,
        target: Target,
        *,
        tick: int | None = None,
    ) -> Result:
        """Takes away a joint, or a body and its joints. Raises `removed`.

        Args:
            target: A body, a soft body or a joint; or the id of a projectile.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "remove",
            "target": target,
            "tick": tick,
        }))

    def set(
        self,
        target: Target,
        *,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
        motion: Literal["dynamic", "static", "kinematic"] | None = None,
        limits: Numbers | None = None,
        motor: MotorDef | None = None,
        spring: SpringDef | None = None,
        steer: float | None = None,
        selection: SelectionDef | None = None,
        release: bool | None = None,
        attachments: Sequence[AttachmentDef] | None = None,
        pressure: float | None = None,
        tick: int | None = None,
    ) -> Result:
        """Places a body or sets it moving, or changes a joint. What a `motor` or a `spring` leaves out stays as it is.

        Args:
            target: A body, a soft body or a joint.
            position: Of a body's origin, or a soft body's centre of mass. Default: unchanged. Range: ±1e9.
            rotation: A quaternion. Default: unchanged.
            velocity: Of its centre of mass, in m/s. Default: unchanged. Range: ±1e5.
            angular_velocity: rad/s. Default: unchanged. Range: ±10000.
            motion: From dynamic to kinematic, or back. Default: unchanged.
            limits: The lowest and highest value of a joint's coordinate. Default: unchanged. Range: -1000000000 to 1e9.
            motor: Drives the coordinate. Default: unchanged.
            spring: Pulls it towards a target. Default: unchanged.
            steer: A wheel joint's angle about its `suspension`. Default: unchanged. Range: -6.28 to 6.28.
            selection: The particles of a soft body that `position`, `velocity` and `release` act on. Default: all.
            release: Frees them of pins and attachments. Default: false.
            attachments: A soft body's new ones, which are made last. Range: 0 to 1024 items.
            pressure: A balloon's. Default: unchanged. Range: 0 to 1e15.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "set",
            "target": target,
            "position": position,
            "rotation": rotation,
            "velocity": velocity,
            "angular_velocity": angular_velocity,
            "motion": motion,
            "limits": limits,
            "motor": motor,
            "spring": spring,
            "steer": steer,
            "selection": selection,
            "release": release,
            "attachments": attachments,
            "pressure": pressure,
            "tick": tick,
        }))

    def impulse(
        self,
        target: Target,
        *,
        impulse: Numbers,
        point: Numbers | None = None,
        tick: int | None = None,
    ) -> Result:
        """Strikes a dynamic body.

        Args:
            target: A body or a soft body.
            impulse: N·s. Range: ±1e15.
            point: In the world. Default: the centre of mass. Range: ±1e9.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "impulse",
            "target": target,
            "impulse": impulse,
            "point": point,
            "tick": tick,
        }))

    def cut(
        self,
        *,
        point: Numbers | None = None,
        normal: Numbers | None = None,
        blade: Rows | None = None,
        target: Target | None = None,
        power: float | None = None,
        push: float | None = None,
        extend: float | None = None,
        width: float | None = None,
        seen_tick: int | None = None,
        cutter: Target | None = None,
        tick: int | None = None,
    ) -> Result:
        """Parts bodies with a plane or a blade. Raises `cut` or `cut_blocked`; a miss is no error. See Cuts.

        Args:
            point: On an endless plane, in the world. Range: ±1e9.
            normal: Of that plane; of any length.
            blade: In place of a plane: the corners of the area swept, in the world. Range: 3 to 4 items.
            target: The one body to cut. Default: all that it meets.
            power: Against the `hardness` of materials and joints. Default: 1. Range: 0 to 1e15.
            push: m/s at which the two sides part. Default: 0. Range: 0 to 1e5.
            extend: Metres by which the blade grows on every side. Default: 0. Range: 0 to 1e6.
            width: Metres of the slot that it burns wherever it reaches. Default: 0. Range: 0 to 1e6.
            seen_tick: It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1.
            cutter: A body that its events name, to tell who made it.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "cut",
            "point": point,
            "normal": normal,
            "blade": blade,
            "target": target,
            "power": power,
            "push": push,
            "extend": extend,
            "width": width,
            "seen_tick": seen_tick,
            "cutter": cutter,
            "tick": tick,
        }))

    def carve(
        self,
        *,
        target: Target | None = None,
        op: Literal["subtract", "intersect", "union"] | None = None,
        shape: ShapeDef,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        power: float | None = None,
        seen_tick: int | None = None,
        cutter: Target | None = None,
        tick: int | None = None,
    ) -> Result:
        """Takes a shape out of a body, trims the body to it, or adds it. Raises `carved` or `cut_blocked`.

        Args:
            target: The one body to carve. Default: for `subtract`, all that it meets.
            op: What it does with the shape. Default: `subtract`.
            shape: Any solid; a convex one is quickest.
            position: Of the shape, in the world. Default: [0, 0, 0]. Range: ±1e9.
            rotation: Of the shape. Default: [0, 0, 0, 1].
            power: Against the `hardness` of materials and joints. Default: 1. Range: 0 to 1e15.
            seen_tick: It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1.
            cutter: A body that its events name, to tell who made it.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "carve",
            "target": target,
            "op": op,
            "shape": shape,
            "position": position,
            "rotation": rotation,
            "power": power,
            "seen_tick": seen_tick,
            "cutter": cutter,
            "tick": tick,
        }))

    def fire(
        self,
        weapon: str,
        *,
        origin: Numbers,
        direction: Numbers | None = None,
        at: Numbers | None = None,
        target: Target | None = None,
        arc: Literal["low", "high"] | None = None,
        speed: float | None = None,
        velocity: Numbers | None = None,
        shooter: Target | None = None,
        ignore: Sequence[Target] | None = None,
        seen_tick: int | None = None,
        tick: int | None = None,
    ) -> Result:
        """Shoots a weapon. Raises `fired`, and `hit` in time. The `ok` has the first pellet's `id`.

        Args:
            weapon: One of the scene's `weapons`. Range: up to 255 bytes.
            origin: The muzzle, in the world. Range: ±1e9.
            direction: Of any length.
            at: In place of that, a point to hit. Range: ±1e9.
            target: In place of either, a body to lead. A homing weapon follows it, and may have it beside either.
            arc: For `at` and `target`. Default: `low`.
            speed: m/s, as for a throw that is charged. Default: the weapon's. Range: 0.001 to 1e5.
            velocity: Of the muzzle, which is added. Default: [0, 0, 0]. Range: ±1e5.
            shooter: A body that is never hit, nor is what is jointed to it. It has its own bloom.
            ignore: More bodies to pass through, if they are there. Range: 0 to 256 items.
            seen_tick: It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "fire",
            "weapon": weapon,
            "origin": origin,
            "direction": direction,
            "at": at,
            "target": target,
            "arc": arc,
            "speed": speed,
            "velocity": velocity,
            "shooter": shooter,
            "ignore": ignore,
            "seen_tick": seen_tick,
            "tick": tick,
        }))

    def explode(
        self,
        position: Numbers,
        *,
        radius: float,
        impulse: float,
        cloud_size: CloudSizeDef | None = None,
        cloud: bool | None = None,
        tick: int | None = None,
    ) -> Result:
        """Pushes what is not behind cover. Raises `explosion` and `blasted`.

        Args:
            position: In the world. Range: ±1e9.
            radius: Metres at which its impulse has fallen to nothing. Range: 0.0001 to 1e6.
            impulse: N·s for each m² that a body shows, at its centre. Range: 0 to 1e12.
            cloud_size: For a `cloud`.
            cloud: Whether a mushroom cloud rises. Default: false.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "explode",
            "position": position,
            "radius": radius,
            "impulse": impulse,
            "cloud_size": cloud_size,
            "cloud": cloud,
            "tick": tick,
        }))

    def move(
        self,
        target: Target,
        *,
        velocity: Numbers | None = None,
        facing: Numbers | None = None,
        jump: bool | None = None,
        sequence: int | None = None,
        tick: int | None = None,
    ) -> Result:
        """Tells a character where to walk. It holds until the next.

        Args:
            target: A character.
            velocity: m/s over the ground, in the world's axes; y is ignored. Default: [0, 0, 0]. Range: ±1e5.
            facing: Where its own -z should point; y is ignored, and zero leaves it as it is. Default: [0, 0, 0]. Range: ±1e9.
            jump: In this tick alone, if it is on the ground. Default: false.
            sequence: The game's own number, which states and snapshots echo. Default: 0. Range: 0 to 4294967295.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "move",
            "target": target,
            "velocity": velocity,
            "facing": facing,
            "jump": jump,
            "sequence": sequence,
            "tick": tick,
        }))

    def drive(
        self,
        target: Target,
        *,
        throttle: float | None = None,
        brake: float | None = None,
        steer: float | None = None,
        handbrake: float | None = None,
        pitch: float | None = None,
        roll: float | None = None,
        yaw: float | None = None,
        flaps: float | None = None,
        tick: int | None = None,
    ) -> Result:
        """Sets all the controls of a car or an aircraft. They hold until the next.

        Args:
            target: A body with `vehicle` or `aero`.
            throttle: Below 0 is reverse. Default: 0. Range: -1 to 1.
            brake: On every wheel. Default: 0. Range: 0 to 1.
            steer: Above 0 is to the right. Default: 0. Range: -1 to 1.
            handbrake: On the wheels that have one. Default: 0. Range: 0 to 1.
            pitch: By custom, above 0 lifts the nose. Default: 0. Range: -1 to 1.
            roll: By custom, above 0 lowers the right wing. Default: 0. Range: -1 to 1.
            yaw: By custom, above 0 turns the nose to the right. Default: 0. Range: -1 to 1.
            flaps: For the wings that have them. Default: 0. Range: 0 to 1.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "drive",
            "target": target,
            "throttle": throttle,
            "brake": brake,
            "steer": steer,
            "handbrake": handbrake,
            "pitch": pitch,
            "roll": roll,
            "yaw": yaw,
            "flaps": flaps,
            "tick": tick,
        }))

    def set_wind(
        self,
        wind: Numbers,
        *,
        tick: int | None = None,
    ) -> Result:
        """Changes the scene's `air.wind`.

        Args:
            wind: m/s. Range: ±1e5.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "set_wind",
            "wind": wind,
            "tick": tick,
        }))

    def set_time_scale(
        self,
        time_scale: float,
        *,
        tick: int | None = None,
    ) -> Result:
        """Slows the room down, or speeds it up. Ticks keep their rate.

        Args:
            time_scale: Simulated seconds in each real one. Range: 0.01 to 4.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "set_time_scale",
            "time_scale": time_scale,
            "tick": tick,
        }))

    def pose(
        self,
        parts: Sequence[PosedPartDef],
        *,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        ticks: int | None = None,
        frequency: float | None = None,
        max_force: float | None = None,
        tick: int | None = None,
    ) -> Result:
        """Brings a figure to one frame of an animation.

        Args:
            parts: Where each is to be. Range: 1 to 4096 items.
            position: Of the figure's frame, in the world. Default: [0, 0, 0]. Range: ±1e9.
            rotation: Of that frame. Default: [0, 0, 0, 1].
            ticks: That kinematic parts take to get there. Default: 1. Range: 1 to 1e5.
            frequency: Hz of the springs that turn dynamic parts; 0 lets them go limp. Default: 15. Range: 0 to 10000.
            max_force: N·m of each spring; 0 is no limit. Default: 0. Range: 0 to 1e+20.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "pose",
            "parts": parts,
            "position": position,
            "rotation": rotation,
            "ticks": ticks,
            "frequency": frequency,
            "max_force": max_force,
            "tick": tick,
        }))

    def grab(
        self,
        target: Target,
        *,
        goal: Numbers,
        point: Numbers | None = None,
        holder: Target | None = None,
        max_force: float | None = None,
        while_connected: bool | None = None,
        tick: int | None = None,
    ) -> Result:
        """Pulls or pushes a body towards a goal, through a joint of the type `grab`. The same holder's next one moves the goal.

        Args:
            target: A dynamic body, or a soft one.
            goal: Where to bring it, in the world. Range: ±1e9.
            point: Where to hold it, in the world. Default: where it is held, or its centre of mass. Range: ±1e9.
            holder: A body that carries the goal along, and feels the pull. Default: none.
            max_force: N. Default: ten times its weight on Earth. Range: 0 to 1e+20.
            while_connected: Whether the server lets go when the sender's connection ends. Default: false.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "grab",
            "target": target,
            "goal": goal,
            "point": point,
            "holder": holder,
            "max_force": max_force,
            "while_connected": while_connected,
            "tick": tick,
        }))

    def release(
        self,
        target: Target,
        *,
        holder: Target | None = None,
        tick: int | None = None,
    ) -> Result:
        """Lets go of a body, which keeps its velocity.

        Args:
            target: The body that is held.
            holder: As in the `grab`. Default: none.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "release",
            "target": target,
            "holder": holder,
            "tick": tick,
        }))

    def batch(
        self,
        commands: Sequence[Command],
        *,
        tick: int | None = None,
    ) -> Result:
        """Applies commands all or none. See The server.

        Args:
            commands: In order, without a `tick`, and none a batch. Range: 0 to 65536 items.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "batch",
            "commands": commands,
            "tick": tick,
        }))

    def message(
        self,
        data: Any,
        *,
        from_: str | None = None,
        tick: int | None = None,
    ) -> Result:
        """Changes nothing, but is recorded and relayed. Raises `message`.

        Args:
            data: The game's own. Range: up to 65536 bytes.
            from_: Who says it; the server fills in a player's name. Range: up to 255 bytes.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "message",
            "data": data,
            "from": from_,
            "tick": tick,
        }))

    def join(
        self,
        player: str,
        *,
        position: Numbers | None = None,
        tick: int | None = None,
    ) -> Result:
        """Gives a player the scene's character, unless a body has its name already. Raises `joined`. The server sends it for each new player, and a game may again, to respawn one.

        Args:
            player: Its name, and its character's. Range: up to 255 bytes.
            position: Of a new character. Default: one of the `spawn_points`. Range: ±1e9.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "join",
            "player": player,
            "position": position,
            "tick": tick,
        }))

    def leave(
        self,
        player: str,
        *,
        tick: int | None = None,
    ) -> Result:
        """Does to a player's character what `on_leave` says. Raises `left`.

        Args:
            player: Its name, and its character's. Range: up to 255 bytes.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "leave",
            "player": player,
            "tick": tick,
        }))

    def add_weapon(
        self,
        name: str,
        *,
        weapon: WeaponDef | None = None,
        tick: int | None = None,
    ) -> Result:
        """Adds to the scene's `weapons`, for good.

        Args:
            name: For `fire`. No other weapon may have it. Range: up to 255 bytes.
            weapon: As in a scene. Default: required.
            tick: It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1.
        """
        return self._command(_given({
            "type": "add_weapon",
            "name": name,
            "weapon": weapon,
            "tick": tick,
        }))


class Queries:
    def _query(self, query: Query) -> OkMessage:
        raise NotImplementedError

    def raycast(
        self,
        origin: Numbers,
        *,
        direction: Numbers,
        max_distance: float | None = None,
        layers: int | None = None,
        ignore: Target | None = None,
        sensors: bool | None = None,
        max_hits: int | None = None,
    ) -> OkMessage:
        """Finds the bodies along a ray.

        Args:
            origin: In the world. Range: ±1e9.
            direction: Of any length.
            max_distance: Metres. Default: 1e11. Range: from 0.
            layers: Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295.
            ignore: A body to leave out, if it is there.
            sensors: Whether sensors are found too. Default: false.
            max_hits: Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536.
        """
        return self._query(_given({
            "type": "raycast",
            "origin": origin,
            "direction": direction,
            "max_distance": max_distance,
            "layers": layers,
            "ignore": ignore,
            "sensors": sensors,
            "max_hits": max_hits,
        }))

    def sweep(
        self,
        shape: ShapeDef,
        *,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        direction: Numbers,
        max_distance: float | None = None,
        layers: int | None = None,
        ignore: Target | None = None,
        sensors: bool | None = None,
        max_hits: int | None = None,
    ) -> OkMessage:
        """Finds those in the way of a shape that moves without turning.

        Args:
            shape: Any but a heightfield.
            position: Where the shape starts. Default: [0, 0, 0]. Range: ±1e9.
            rotation: Of the shape. Default: [0, 0, 0, 1].
            direction: Of any length.
            max_distance: Metres. Default: 1e11. Range: from 0.
            layers: Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295.
            ignore: A body to leave out, if it is there.
            sensors: Whether sensors are found too. Default: false.
            max_hits: Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536.
        """
        return self._query(_given({
            "type": "sweep",
            "shape": shape,
            "position": position,
            "rotation": rotation,
            "direction": direction,
            "max_distance": max_distance,
            "layers": layers,
            "ignore": ignore,
            "sensors": sensors,
            "max_hits": max_hits,
        }))

    def overlap(
        self,
        shape: ShapeDef,
        *,
        position: Numbers | None = None,
        rotation: Numbers | None = None,
        layers: int | None = None,
        ignore: Target | None = None,
        sensors: bool | None = None,
        max_hits: int | None = None,
    ) -> OkMessage:
        """Finds those that a shape overlaps, deepest first.

        Args:
            shape: Any but a heightfield.
            position: Of the shape. Default: [0, 0, 0]. Range: ±1e9.
            rotation: Of the shape. Default: [0, 0, 0, 1].
            layers: Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295.
            ignore: A body to leave out, if it is there.
            sensors: Whether sensors are found too. Default: false.
            max_hits: Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536.
        """
        return self._query(_given({
            "type": "overlap",
            "shape": shape,
            "position": position,
            "rotation": rotation,
            "layers": layers,
            "ignore": ignore,
            "sensors": sensors,
            "max_hits": max_hits,
        }))

    def arc(
        self,
        weapon: str,
        *,
        origin: Numbers,
        direction: Numbers | None = None,
        at: Numbers | None = None,
        target: Target | None = None,
        arc: Literal["low", "high"] | None = None,
        speed: float | None = None,
        velocity: Numbers | None = None,
        shooter: Target | None = None,
        ignore: Sequence[Target] | None = None,
        points: int | None = None,
    ) -> OkMessage:
        """Foretells a shot without firing it. It is refused as that `fire` would be.

        Args:
            weapon: One of the scene's `weapons`. Range: up to 255 bytes.
            origin: The muzzle, in the world. Range: ±1e9.
            direction: Of any length.
            at: In place of that, a point to hit. Range: ±1e9.
            target: In place of either, a body to lead. A homing weapon follows it, and may have it beside either.
            arc: For `at` and `target`. Default: `low`.
            speed: m/s, as for a throw that is charged. Default: the weapon's. Range: 0.001 to 1e5.
            velocity: Of the muzzle, which is added. Default: [0, 0, 0]. Range: ±1e5.
            shooter: A body that is never hit, nor is what is jointed to it. It has its own bloom.
            ignore: More bodies to pass through, if they are there. Range: 0 to 256 items.
            points: How many points of the arc to give. Default: 32. Range: 0 to 4096.
        """
        return self._query(_given({
            "type": "arc",
            "weapon": weapon,
            "origin": origin,
            "direction": direction,
            "at": at,
            "target": target,
            "arc": arc,
            "speed": speed,
            "velocity": velocity,
            "shooter": shooter,
            "ignore": ignore,
            "points": points,
        }))
