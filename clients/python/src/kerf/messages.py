# Generated from the schema's tables by protocol/types. Do not edit: see docs/contributing.md.
"""Scenes and messages, as typed dictionaries with the wire's own keys."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Required, TypeAlias, TypedDict

from numpy.typing import NDArray

Target: TypeAlias = int | str
"""An entity's id or name."""
Numbers: TypeAlias = Sequence[float] | NDArray[Any]
Rows: TypeAlias = Sequence[Numbers] | NDArray[Any]


class SpawnCommand(TypedDict):
    """Adds a body, a soft body or a joint. Raises `spawned`."""

    type: Literal["spawn"]
    body: NotRequired[BodyDef]
    """As in a scene."""
    joint: NotRequired[JointDef]
    """In place of a body."""
    soft_body: NotRequired[SoftBodyDef]
    """In place of either."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class BodyDef(TypedDict):
    name: NotRequired[str]
    """Unique; commands may use it in place of the id. Range: up to 255 bytes."""
    motion: NotRequired[Literal["dynamic", "static", "kinematic"]]
    """A kinematic body keeps the velocity that it is given. Default: `dynamic`."""
    shape: ShapeDef
    """In the body's own frame."""
    material: NotRequired[MaterialDef | str]
    """One of the scene's `materials`, or its own."""
    mass: NotRequired[float]
    """kg. Default: from the density. Range: 1e-9 to 1e15."""
    position: NotRequired[Numbers]
    """Of its origin. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """A quaternion, of any length but 0. Default: [0, 0, 0, 1]."""
    velocity: NotRequired[Numbers]
    """Of its centre of mass, in m/s. Default: [0, 0, 0]. Range: ±1e5."""
    angular_velocity: NotRequired[Numbers]
    """rad/s. Default: [0, 0, 0]. Range: ±10000."""
    linear_damping: NotRequired[float]
    """1/s. Default: 0. Range: 0 to 1e6."""
    angular_damping: NotRequired[float]
    """1/s. Default: 0. Range: 0 to 1e6."""
    layers: NotRequired[int]
    """A bit mask. Default: 1. Range: 0 to 4294967295."""
    collides_with: NotRequired[int]
    """Two bodies collide if each is in a layer that the other collides with. Default: 4294967295. Range: 0 to 4294967295."""
    sensor: NotRequired[bool]
    """If true, it collides with nothing, and raises events as bodies enter and leave it. Default: false."""
    lock: NotRequired[Sequence[Literal["x", "y", "z", "rx", "ry", "rz"]]]
    """The world's axes that it can't move along or turn about."""
    character: NotRequired[CharacterDef]
    """Makes a capsule walk by `move`."""
    vehicle: NotRequired[VehicleDef]
    """Gives it wheels, for `drive`."""
    aero: NotRequired[AeroDef]
    """Makes it feel the air."""
    cuttable: NotRequired[bool]
    """Whether cuts part it. Default: if dynamic."""
    cut_margin: NotRequired[float]
    """Metres by which a blade grows for this body; below 0, it shrinks. Default: 0. Range: -1000 to 1000."""
    cut_extend: NotRequired[bool]
    """Whether a cut's `extend` counts for it. Default: true."""
    hazards: NotRequired[Sequence[HazardDef]]
    """What goes off when it is cut, carved, hit or blasted. Range: 0 to 64 items."""
    anchors: NotRequired[Rows]
    """In its own frame: the pieces of a static body that hold one stay static. Default: its lowest point. Range: 0 to 1024 items."""
    data: NotRequired[Any]
    """The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes."""


class BoxShape(TypedDict):
    """Centred on the body's origin."""

    type: Literal["box"]
    size: Numbers | float
    """Full lengths. Range: 0.0001 to 1e6."""


class SphereShape(TypedDict):
    """Centred on the body's origin."""

    type: Literal["sphere"]
    radius: float
    """Metres. Range: 0.0001 to 1e6."""


class CapsuleShape(TypedDict):
    """Its height includes the round ends."""

    type: Literal["capsule"]
    radius: float
    """Metres. Range: 0.0001 to 1e6."""
    height: float
    """From end to end, along y. Range: 0.0001 to 1e6."""


class CylinderShape(TypedDict):
    """Centred on the body's origin."""

    type: Literal["cylinder"]
    radius: float
    """Metres. Range: 0.0001 to 1e6."""
    height: float
    """From end to end, along y. Range: 0.0001 to 1e6."""


class HullShape(TypedDict):
    """The convex hull of some points."""

    type: Literal["hull"]
    points: Rows
    """Not all in one plane. Range: 4 to 1e6 items."""


class MeshShape(TypedDict):
    """Triangles, concave or not. It keeps its file's origin."""

    type: Literal["mesh"]
    file: NotRequired[str]
    """OBJ, STL or glTF. Range: up to 4095 bytes."""
    content: NotRequired[bytes]
    """The file's own bytes; `file` is then only its name."""
    vertices: NotRequired[Rows]
    """With `triangles`, in place of a file. Range: 3 to 12000000 items."""
    triangles: NotRequired[Rows]
    """Vertex indices from 0, counter-clockwise from outside. Range: 1 to 4000000 items."""
    uvs: NotRequired[Rows]
    """[u, v] for each of the `vertices`; repeat a vertex to make a seam. Range: 0 to 12000000 items."""
    scale: NotRequired[Numbers | float]
    """Multiplies the vertices. Default: 1. Range: 1e-9 to 1e9."""
    fit: NotRequired[float]
    """Metres: then centres it on the origin, and gives its longest side this length. Range: 0.0001 to 1e6."""
    thickness: NotRequired[float]
    """Metres: makes every open surface a sheet, and patches no hole. Range: 0.0001 to 1e6."""


class HeightfieldShape(TypedDict):
    """Level geometry over a grid that is centred on the body's origin in x and z."""

    type: Literal["heightfield"]
    heights: Rows
    """Rows follow each other along +z; each holds its heights along +x. Range: 2 to 4000000 items."""
    size: Numbers
    """Full lengths along x and z. Range: 0.0001 to 1e6."""
    holes: NotRequired[Rows]
    """Cells to leave out, each as [row, column] from 0. Range: 0 to 4000000 items."""


class CompoundShape(TypedDict):
    """Several shapes in one body."""

    type: Literal["compound"]
    parts: Sequence[PartDef]
    """They move as one. Range: 1 to 4096 items."""


class PartDef(TypedDict):
    shape: ShapeDef
    """Any shape."""
    position: NotRequired[Numbers]
    """In the compound's frame. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """In the compound's frame. Default: [0, 0, 0, 1]."""
    name: NotRequired[str]
    """The game's own. Range: up to 255 bytes."""
    material: NotRequired[MaterialDef | str]
    """Of this part alone. Default: the body's."""


class MaterialDef(TypedDict):
    density: NotRequired[float]
    """kg/m³. Default: 1000. Range: 0.0001 to 1e9."""
    friction: NotRequired[float]
    """Two combine as their geometric mean. Default: 0.6. Range: 0 to 100."""
    restitution: NotRequired[float]
    """Two combine as the larger. Default: 0. Range: 0 to 1."""
    rolling_resistance: NotRequired[float]
    """The drag on what rolls, as a share of its load; two combine as the larger. Default: 0. Range: 0 to 1."""
    hardness: NotRequired[float]
    """A cut needs at least this much `power`. Default: 1. Range: 0 to 1e15."""
    color: NotRequired[str | Numbers]
    """For clients: `"#rrggbb"`, `"#rgb"` or [r, g, b] from 0 to 1; each may add alpha."""
    skin: NotRequired[Any]
    """How to draw its outside, beyond its colour: a name, or the game's own object. Range: up to 4096 bytes."""
    axis: NotRequired[Numbers]
    """Its grain, in the frame of the body or part; upright in a cap's UVs. Default: [0, 1, 0]. Range: ±1e9."""
    cap_size: NotRequired[float]
    """Metres that a cap's texture spans. Default: 1. Range: 0.0001 to 1e6."""
    cap: NotRequired[Any]
    """How to draw the faces that cuts make: a colour, a material's name, or the game's own object. Range: up to 4096 bytes."""
    cap_by_angle: NotRequired[Sequence[CapChoiceDef]]
    """The first that fits a cut takes the place of `cap`. Range: 0 to 8 items."""


class CapChoiceDef(TypedDict):
    max_angle: float
    """Between the cut's normal and the `axis`: 0 is a cut across it, and π/2 one along it. Range: 0 to 1.6."""
    cap: Any
    """As a material's. Range: up to 4096 bytes."""


class CsgShape(TypedDict):
    """One solid made of two."""

    type: Literal["csg"]
    op: NotRequired[Literal["subtract", "intersect", "union"]]
    """What is done to `a` with `b`. Default: `subtract`."""
    a: NotRequired[PartDef]
    """Any solid, as a part, or as a shape with a part's other keys beside its `type`. Default: required."""
    b: NotRequired[PartDef]
    """The same. The result has the names and materials of `a`. Default: required."""


class CharacterDef(TypedDict):
    step_height: NotRequired[float]
    """The highest step that it walks up or down. Default: 0.35. Range: 0 to 100."""
    max_slope: NotRequired[float]
    """It slides down anything steeper. Default: 0.8. Range: 0 to 1.5."""
    jump_speed: NotRequired[float]
    """m/s. Default: 5. Range: 0 to 1e5."""
    acceleration: NotRequired[float]
    """m/s² towards the velocity wanted, on the ground. Default: 50. Range: 0 to 1e9."""
    air_acceleration: NotRequired[float]
    """The same off it. Default: 10. Range: 0 to 1e9."""
    push_force: NotRequired[float]
    """N: the most with which it pushes what is in its way. Default: 500. Range: 0 to 1e12."""


class VehicleDef(TypedDict):
    wheels: Sequence[WheelDef]
    """Each looks for the ground below it. Range: 1 to 64 items."""
    forward: NotRequired[Numbers]
    """In the body's frame. Default: [0, 0, -1]."""
    up: NotRequired[Numbers]
    """In the body's frame. Default: [0, 1, 0]."""
    engine: NotRequired[EngineDef]
    """With its gears."""
    steer_angle: NotRequired[float]
    """At full lock. Default: 0.6. Range: 0 to 1.5."""
    steer_speed: NotRequired[float]
    """rad/s; 0 is at once. Default: 2.5. Range: 0 to 10000."""
    ackermann: NotRequired[float]
    """At 1, all wheels roll about one point; at 0, those of an axle stay parallel. Default: 1. Range: 0 to 1."""
    anti_lock: NotRequired[bool]
    """Never acts on the handbrake. Default: true."""
    traction_control: NotRequired[bool]
    """Keeps driven wheels from spinning. Default: true."""
    auto_hold: NotRequired[bool]
    """With no throttle, it brakes once it has all but stopped. Default: true."""


class WheelDef(TypedDict):
    position: Numbers
    """Of its hub, in the body's frame, with the suspension fully extended. Range: ±1e6."""
    radius: NotRequired[float]
    """Metres. Default: 0.35. Range: 0.0001 to 1e6."""
    inertia: NotRequired[float]
    """kg·m² about its axle. Default: 3% of its load, at the rim. Range: 0 to 1e+18."""
    suspension: NotRequired[SuspensionDef]
    """Its spring and damper."""
    tire: NotRequired[TireDef]
    """Its grip."""
    brake_torque: NotRequired[float]
    """N·m. Default: enough to lock it. Range: 0 to 1e+18."""
    handbrake_torque: NotRequired[float]
    """N·m. Default: enough to lock it. Range: 0 to 1e+18."""
    steered: NotRequired[bool]
    """Whether `steer` turns it. Default: if it is a front wheel."""
    driven: NotRequired[bool]
    """Whether the engine turns it. Default: unless the body is an aircraft."""
    handbrake: NotRequired[bool]
    """Whether the handbrake holds it. Default: unless it is a front wheel."""


class SuspensionDef(TypedDict):
    travel: NotRequired[float]
    """Metres, up to a hard stop. Default: 0.25. Range: 0 to 1e6."""
    frequency: NotRequired[float]
    """Hz with its share of the chassis, so that it sags by g / (2π frequency)². Default: 1.5. Range: 0 to 1000."""
    stiffness: NotRequired[float]
    """N/m. Default: from the frequency. Range: 0 to 1e+18."""
    damping_ratio: NotRequired[float]
    """1 is critical. Default: 0.5. Range: 0 to 100."""
    anti_roll: NotRequired[float]
    """The rate of a bar to the wheel opposite, as a share of the stiffness. Default: 0.5. Range: 0 to 100."""


class TireDef(TypedDict):
    friction: NotRequired[float]
    """The peak grip is the geometric mean of this and the ground's. Default: 1.6. Range: 0 to 100."""
    sliding: NotRequired[float]
    """The share of the peak that is left when it slides. Default: 0.8. Range: 0 to 1."""
    peak_slip: NotRequired[float]
    """The slip ratio at which it grips most. Default: 0.12. Range: 0.01 to 0.5."""
    peak_angle: NotRequired[float]
    """The same for the slip angle. Default: 0.12. Range: 0.01 to 0.5."""
    rolling_resistance: NotRequired[float]
    """As a share of its load. Default: 0.012. Range: 0 to 1."""


class EngineDef(TypedDict):
    torque: NotRequired[float]
    """N·m, before the gears. Default: what gives 6 m/s² in first gear. Range: 0 to 1e+18."""
    power: NotRequired[float]
    """W. Default: 100 for each kilogram. Range: 0 to 1e+18."""
    top_speed: NotRequired[float]
    """m/s. Default: 50. Range: 0 to 1e5."""
    reverse_speed: NotRequired[float]
    """m/s. Default: 12. Range: 0 to 1e5."""
    braking: NotRequired[float]
    """The share of its torque that holds the car back with no throttle. Default: 0.05. Range: 0 to 1."""
    idle_speed: NotRequired[float]
    """rad/s. Default: 85. Range: 0 to 10000."""
    max_speed: NotRequired[float]
    """rad/s. Default: 680. Range: 1 to 10000."""
    gears: NotRequired[Numbers]
    """Turns of the engine for each of the wheels, falling from first gear. They change by themselves. Default: a direct drive. Range: 0 to 24 items."""
    shift_time: NotRequired[float]
    """Seconds without drive, at each change. Default: 0.2. Range: 0 to 60."""


class AeroDef(TypedDict):
    drag: NotRequired[float]
    """The drag coefficient of the body itself. Default: 0.5. Range: 0 to 100."""
    area: NotRequired[float]
    """m² that the coefficient refers to. Default: what the shape shows to the airflow. Range: 0 to 1e12."""
    wings: NotRequired[Sequence[WingDef]]
    """Flat surfaces: wings, tailplanes, fins, sails. Range: 0 to 256 items."""
    thrusters: NotRequired[Sequence[ThrusterDef]]
    """Propellers and rockets. Range: 0 to 256 items."""
    controlled_by: NotRequired[Target]
    """An earlier body, whose controls it follows while joints connect the two. Default: itself."""


class WingDef(TypedDict):
    position: NotRequired[Numbers]
    """Of its middle, a quarter of the chord behind the leading edge. Default: [0, 0, 0]. Range: ±1e6."""
    forward: NotRequired[Numbers]
    """Towards the leading edge. Default: [0, 0, -1]."""
    up: NotRequired[Numbers]
    """The way that it lifts; a fin's is +x. Default: [0, 1, 0]."""
    span: NotRequired[float]
    """Metres. Default: 1. Range: 0.0001 to 1e6."""
    chord: NotRequired[float]
    """Metres. Default: 1. Range: 0.0001 to 1e6."""
    aspect_ratio: NotRequired[float]
    """Of the whole wing that it is a part of. Default: span / chord. Range: 0 to 1e6."""
    incidence: NotRequired[float]
    """The angle by which the leading edge is raised. Default: 0. Range: -1 to 1."""
    camber: NotRequired[float]
    """The lift coefficient at no angle of attack. Default: 0. Range: -2 to 2."""
    lift_slope: NotRequired[float]
    """Per radian. Default: from the aspect ratio. Range: 0 to 100."""
    stall_angle: NotRequired[float]
    """Of attack. Default: 0.26. Range: 0.01 to 1."""
    drag: NotRequired[float]
    """The coefficient of profile drag. Default: 0.01. Range: 0 to 100."""
    efficiency: NotRequired[float]
    """Oswald's factor, for induced drag. Default: 0.85. Range: 0.1 to 1."""
    controls: NotRequired[DeflectionDef]
    """Its control surface."""


class DeflectionDef(TypedDict):
    throttle: NotRequired[float]
    """For each unit of `throttle`. Default: 0. Range: -1 to 1."""
    pitch: NotRequired[float]
    """For each unit of `pitch`. Default: 0. Range: -1 to 1."""
    roll: NotRequired[float]
    """For each unit of `roll`. Default: 0. Range: -1 to 1."""
    yaw: NotRequired[float]
    """For each unit of `yaw`. Default: 0. Range: -1 to 1."""
    flaps: NotRequired[float]
    """For each unit of `flaps`. Default: 0. Range: -1 to 1."""


class ThrusterDef(TypedDict):
    position: NotRequired[Numbers]
    """Where it pushes. Default: [0, 0, 0]. Range: ±1e6."""
    direction: NotRequired[Numbers]
    """The way that it pushes the body. Default: [0, 0, -1]."""
    thrust: NotRequired[float]
    """N at full power. Default: 4 for each kilogram. Range: 0 to 1e+18."""
    pitch_speed: NotRequired[float]
    """The airspeed at which a propeller's thrust is gone; 0 makes it a rocket. Default: 0. Range: 0 to 1e5."""
    reversible: NotRequired[bool]
    """Whether its power may go down to -1. Default: false."""
    controls: NotRequired[PowerDef]
    """What sets its power."""


class PowerDef(TypedDict):
    throttle: NotRequired[float]
    """For each unit of `throttle`. Default: 1. Range: -1 to 1."""
    pitch: NotRequired[float]
    """For each unit of `pitch`. Default: 0. Range: -1 to 1."""
    roll: NotRequired[float]
    """For each unit of `roll`. Default: 0. Range: -1 to 1."""
    yaw: NotRequired[float]
    """For each unit of `yaw`. Default: 0. Range: -1 to 1."""
    flaps: NotRequired[float]
    """For each unit of `flaps`. Default: 0. Range: -1 to 1."""


class HazardDef(TypedDict):
    part: NotRequired[str]
    """The name of some of a compound's parts. Default: the whole body. Range: up to 255 bytes."""
    kind: NotRequired[str]
    """The game's own word for it, which the event repeats. Range: up to 255 bytes."""
    repeats: NotRequired[bool]
    """If false, it goes off once. Default: false."""
    explosion: NotRequired[ExplosionDef]
    """In its middle or, if it repeats, where it is damaged. Default: none."""
    delay: NotRequired[float]
    """Seconds until that. Default: 0. Range: 0 to 3600."""


class ExplosionDef(TypedDict):
    radius: float
    """Metres at which its impulse has fallen to nothing. Range: 0.0001 to 1e6."""
    impulse: float
    """N·s for each m² that a body shows, at its centre. Range: 0 to 1e12."""
    cloud_size: NotRequired[CloudSizeDef]
    """For a `cloud`."""
    cloud: NotRequired[bool]
    """Whether a mushroom cloud rises. Default: false."""


class CloudSizeDef(TypedDict):
    height: NotRequired[float]
    """Metres that its cap rises. Default: 3 × the explosion's radius. Range: 0.0001 to 1e6."""
    radius: NotRequired[float]
    """Metres that the cap grows to. Default: the explosion's. Range: 0.0001 to 1e6."""
    duration: NotRequired[float]
    """Seconds. Default: 2 × the root of that radius. Range: 0.000001 to 3600."""


class JointDef(TypedDict):
    name: NotRequired[str]
    """Unique among bodies and joints. Range: up to 255 bytes."""
    type: Literal["ball", "hinge", "slider", "fixed", "distance", "wheel"]
    """See above."""
    a: NotRequired[Target]
    """The first body. Default: the world."""
    b: Target
    """The second body."""
    anchor: NotRequired[Numbers]
    """In the world, as the joint is made. Default: the centre of mass of `b`; for a distance joint, of `a`. Range: ±1e9."""
    anchor_b: NotRequired[Numbers]
    """A distance joint's end on `b`, in the world. Default: the centre of mass of `b`. Range: ±1e9."""
    axis: NotRequired[Numbers]
    """In the world; a wheel's axle. Default: [1, 0, 0]."""
    suspension: NotRequired[Numbers]
    """The way that a wheel travels, and the axis that it is steered about. Default: [0, 1, 0]."""
    cone: NotRequired[float]
    """How far a ball joint's axis may swing; 0 is no limit. Default: 0. Range: 0 to 3.1416."""
    limits: NotRequired[Numbers]
    """The lowest and highest value of a joint's coordinate. Default: none. Range: -1000000000 to 1e9."""
    motor: NotRequired[MotorDef]
    """Drives the coordinate. Default: none."""
    spring: NotRequired[SpringDef]
    """Pulls it towards a target. Default: none."""
    steer: NotRequired[float]
    """A wheel joint's angle about its `suspension`. Default: none. Range: -6.28 to 6.28."""
    break_force: NotRequired[float]
    """N past which it breaks; 0 is never. Default: 0. Range: 0 to 1e+20."""
    break_torque: NotRequired[float]
    """N·m past which it breaks; 0 is never. Default: 0. Range: 0 to 1e+20."""
    collide: NotRequired[bool]
    """Whether the two bodies still collide with each other. Default: false."""
    hardness: NotRequired[float]
    """A cut or carve with this much `power` severs it; 0 is never. Default: 0. Range: 0 to 1e15."""
    cut_radius: NotRequired[float]
    """Metres from the joint within which one meets it. Default: 0.05. Range: 0 to 1000."""


class MotorDef(TypedDict):
    speed: NotRequired[float]
    """Of `b` against `a`, in m/s or rad/s. Default: 0. Range: -100000 to 1e5."""
    max_force: NotRequired[float]
    """N, or N·m about an axis; 0 switches it off. With no speed, it is friction. Default: 0. Range: 0 to 1e+20."""


class SpringDef(TypedDict):
    frequency: NotRequired[float]
    """Hz, which acts the same at any mass. Default: 0. Range: 0 to 10000."""
    damping_ratio: NotRequired[float]
    """1 is critical. Default: 0. Range: 0 to 1e6."""
    stiffness: NotRequired[float]
    """In place of a frequency: N/m, or N·m/rad. Default: 0. Range: 0 to 1e+20."""
    damping: NotRequired[float]
    """N·s/m, or N·m·s/rad. Default: 0. Range: 0 to 1e+20."""
    target: NotRequired[float]
    """Where it rests, from where the joint was made. Default: 0. Range: -1000000000 to 1e9."""
    max_force: NotRequired[float]
    """0 is no limit. Default: 0. Range: 0 to 1e+20."""


class AttachmentDef(TypedDict):
    particles: NotRequired[Numbers]
    """Their indices. Range: 0 to 1e6 items."""
    center: NotRequired[Numbers]
    """Of a box in the world. Default: [0, 0, 0]. Range: ±1e9."""
    size: NotRequired[Numbers | float]
    """Its full lengths. The particles in it are taken too. Default: no box. Range: 0 to 1e9."""
    body: NotRequired[Target]
    """A rigid body that carries them, and feels their pull. Default: the world."""


class ClothSoftBody(TypedDict):
    """A sheet, from a grid or any triangles."""

    type: Literal["cloth"]
    size: NotRequired[Numbers]
    """Of a grid in its own x-z plane, around its origin. Range: 0.0001 to 10000."""
    resolution: NotRequired[Numbers]
    """[nx, nz]. Particle `j * nx + i` is number i along +x and number j along +z. Default: [16, 16]. Range: 2 to 1e6."""
    vertices: NotRequired[Rows]
    """In place of a grid. Each becomes the particle with its index. Range: 3 to 1e6 items."""
    triangles: NotRequired[Rows]
    """Of those vertices. Range: 1 to 4000000 items."""
    uvs: NotRequired[Rows]
    """[u, v] for each of them. Range: 0 to 1e6 items."""
    file: NotRequired[str]
    """In place of either: OBJ, STL or glTF, whose equal vertices are welded. Range: up to 4095 bytes."""
    scale: NotRequired[Numbers | float]
    """Multiplies the vertices. Default: 1. Range: 1e-9 to 1e9."""
    stretch: NotRequired[float]
    """N/m: tension across a metre, over the strain. 0 barely stretches at any mass. Default: 0. Range: 0 to 1e15."""
    shear: NotRequired[float]
    """N/m. 0 is a thousandth of the stretch. Default: 0. Range: 0 to 1e15."""
    bending: NotRequired[float]
    """N·m. 0 is limp. Default: 1e-4 for each kg/m². Range: 0 to 1e15."""
    name: NotRequired[str]
    """Unique among bodies and joints. Range: up to 255 bytes."""
    position: NotRequired[Numbers]
    """Of its own frame. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """A quaternion, of any length but 0. Default: [0, 0, 0, 1]."""
    velocity: NotRequired[Numbers]
    """m/s. Default: [0, 0, 0]. Range: ±1e5."""
    angular_velocity: NotRequired[Numbers]
    """rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000."""
    mass: NotRequired[float]
    """kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15."""
    material: NotRequired[MaterialDef | str]
    """For its friction, hardness and look."""
    thickness: NotRequired[float]
    """Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100."""
    pins: NotRequired[Numbers]
    """Indices of particles that stay where they are. Range: 0 to 1e6 items."""
    attachments: NotRequired[Sequence[AttachmentDef]]
    """Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items."""
    self_collision: NotRequired[bool]
    """Whether it collides with itself. Default: false."""
    tear_strain: NotRequired[float]
    """Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100."""
    damping: NotRequired[float]
    """1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6."""
    drag: NotRequired[float]
    """Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100."""
    lift: NotRequired[float]
    """The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100."""
    layers: NotRequired[int]
    """A bit mask. Default: 1. Range: 0 to 4294967295."""
    collides_with: NotRequired[int]
    """As a body's. Default: 4294967295. Range: 0 to 4294967295."""
    cuttable: NotRequired[bool]
    """Whether cuts part it. Default: true."""
    data: NotRequired[Any]
    """The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes."""


class BalloonSoftBody(TypedDict):
    """A skin around a gas. Once it bursts, it is cloth."""

    type: Literal["balloon"]
    shape: ShapeDef
    """A closed one."""
    resolution: NotRequired[int]
    """Cells along its longest side. Default: to suit its shape. Range: 1 to 256."""
    pressure: NotRequired[float]
    """Pa above the air outside, at the shape's own volume. Default: 0. Range: 0 to 1e15."""
    stretch: NotRequired[float]
    """N/m: tension across a metre, over the strain. 0 barely stretches at any mass. Default: 0. Range: 0 to 1e15."""
    shear: NotRequired[float]
    """N/m. 0 is a thousandth of the stretch. Default: 0. Range: 0 to 1e15."""
    bending: NotRequired[float]
    """N·m. 0 is limp. Default: 1e-4 for each kg/m². Range: 0 to 1e15."""
    name: NotRequired[str]
    """Unique among bodies and joints. Range: up to 255 bytes."""
    position: NotRequired[Numbers]
    """Of its own frame. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """A quaternion, of any length but 0. Default: [0, 0, 0, 1]."""
    velocity: NotRequired[Numbers]
    """m/s. Default: [0, 0, 0]. Range: ±1e5."""
    angular_velocity: NotRequired[Numbers]
    """rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000."""
    mass: NotRequired[float]
    """kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15."""
    material: NotRequired[MaterialDef | str]
    """For its friction, hardness and look."""
    thickness: NotRequired[float]
    """Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100."""
    pins: NotRequired[Numbers]
    """Indices of particles that stay where they are. Range: 0 to 1e6 items."""
    attachments: NotRequired[Sequence[AttachmentDef]]
    """Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items."""
    self_collision: NotRequired[bool]
    """Whether it collides with itself. Default: false."""
    tear_strain: NotRequired[float]
    """Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100."""
    damping: NotRequired[float]
    """1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6."""
    drag: NotRequired[float]
    """Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100."""
    lift: NotRequired[float]
    """The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100."""
    layers: NotRequired[int]
    """A bit mask. Default: 1. Range: 0 to 4294967295."""
    collides_with: NotRequired[int]
    """As a body's. Default: 4294967295. Range: 0 to 4294967295."""
    cuttable: NotRequired[bool]
    """Whether cuts part it. Default: true."""
    data: NotRequired[Any]
    """The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes."""


_RopeSoftBody = TypedDict("_RopeSoftBody", {
    "from": Required[Numbers],  # Particle 0, in its own frame. Range: ±1e9.
})


class RopeSoftBody(_RopeSoftBody):
    """A chain of segments, as thick to each side as its `thickness`."""

    type: Literal["rope"]
    to: Numbers
    """The last particle. Range: ±1e9."""
    segments: NotRequired[int]
    """One fewer than the particles. Default: 20. Range: 1 to 999999."""
    length: NotRequired[float]
    """Metres. A slack rope starts in a sag. Default: from `from` to `to`. Range: 0.0001 to 10000."""
    stretch: NotRequired[float]
    """N: tension over the strain. 0 barely stretches at any mass. Default: 0. Range: 0 to 1e15."""
    bending: NotRequired[float]
    """N·m². Default: 0. Range: 0 to 1e15."""
    name: NotRequired[str]
    """Unique among bodies and joints. Range: up to 255 bytes."""
    position: NotRequired[Numbers]
    """Of its own frame. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """A quaternion, of any length but 0. Default: [0, 0, 0, 1]."""
    velocity: NotRequired[Numbers]
    """m/s. Default: [0, 0, 0]. Range: ±1e5."""
    angular_velocity: NotRequired[Numbers]
    """rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000."""
    mass: NotRequired[float]
    """kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15."""
    material: NotRequired[MaterialDef | str]
    """For its friction, hardness and look."""
    thickness: NotRequired[float]
    """Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100."""
    pins: NotRequired[Numbers]
    """Indices of particles that stay where they are. Range: 0 to 1e6 items."""
    attachments: NotRequired[Sequence[AttachmentDef]]
    """Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items."""
    self_collision: NotRequired[bool]
    """Whether it collides with itself. Default: false."""
    tear_strain: NotRequired[float]
    """Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100."""
    damping: NotRequired[float]
    """1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6."""
    drag: NotRequired[float]
    """Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100."""
    lift: NotRequired[float]
    """The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100."""
    layers: NotRequired[int]
    """A bit mask. Default: 1. Range: 0 to 4294967295."""
    collides_with: NotRequired[int]
    """As a body's. Default: 4294967295. Range: 0 to 4294967295."""
    cuttable: NotRequired[bool]
    """Whether cuts part it. Default: true."""
    data: NotRequired[Any]
    """The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes."""


class SolidSoftBody(TypedDict):
    """A shape filled with tetrahedra."""

    type: Literal["solid"]
    shape: ShapeDef
    """A closed one."""
    resolution: NotRequired[int]
    """Cells along its longest side. Default: to suit its shape. Range: 1 to 256."""
    youngs_modulus: NotRequired[float]
    """Pa. Default: 1e5. Range: 0.001 to 1e15."""
    poisson: NotRequired[float]
    """Near 0.5, it keeps its volume. Default: 0.3. Range: 0 to 0.499."""
    yield_strain: NotRequired[float]
    """Strain past it stays; the rest springs back. Default: never. Range: 0 to 100."""
    name: NotRequired[str]
    """Unique among bodies and joints. Range: up to 255 bytes."""
    position: NotRequired[Numbers]
    """Of its own frame. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """A quaternion, of any length but 0. Default: [0, 0, 0, 1]."""
    velocity: NotRequired[Numbers]
    """m/s. Default: [0, 0, 0]. Range: ±1e5."""
    angular_velocity: NotRequired[Numbers]
    """rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000."""
    mass: NotRequired[float]
    """kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15."""
    material: NotRequired[MaterialDef | str]
    """For its friction, hardness and look."""
    thickness: NotRequired[float]
    """Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100."""
    pins: NotRequired[Numbers]
    """Indices of particles that stay where they are. Range: 0 to 1e6 items."""
    attachments: NotRequired[Sequence[AttachmentDef]]
    """Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items."""
    self_collision: NotRequired[bool]
    """Whether it collides with itself. Default: false."""
    tear_strain: NotRequired[float]
    """Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100."""
    damping: NotRequired[float]
    """1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6."""
    drag: NotRequired[float]
    """Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100."""
    lift: NotRequired[float]
    """The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100."""
    layers: NotRequired[int]
    """A bit mask. Default: 1. Range: 0 to 4294967295."""
    collides_with: NotRequired[int]
    """As a body's. Default: 4294967295. Range: 0 to 4294967295."""
    cuttable: NotRequired[bool]
    """Whether cuts part it. Default: true."""
    data: NotRequired[Any]
    """The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes."""


class FrameSoftBody(TypedDict):
    """Nodes joined by beams, which turn freely at their ends."""

    type: Literal["frame"]
    nodes: Rows
    """Each becomes the particle with its index. Range: 2 to 1e6 items."""
    beams: Rows
    """Each is [a, b] of its nodes, and may go on with its own `stiffness`, `yield_strain` and `tear_strain`. Range: 1 to 4000000 items."""
    stiffness: NotRequired[float]
    """N/m of each beam. 0 is as stiff as can be. Default: 0. Range: 0 to 1e15."""
    yield_strain: NotRequired[float]
    """Strain past it stays in a beam. Default: never. Range: 0 to 100."""
    triangles: NotRequired[Rows]
    """Panels that collide in place of the beams, and bear no load. Range: 1 to 4000000 items."""
    weights: NotRequired[Numbers]
    """Each node's share of the mass, on any scale. Default: equal. Range: 2 to 1e6 items."""
    name: NotRequired[str]
    """Unique among bodies and joints. Range: up to 255 bytes."""
    position: NotRequired[Numbers]
    """Of its own frame. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """A quaternion, of any length but 0. Default: [0, 0, 0, 1]."""
    velocity: NotRequired[Numbers]
    """m/s. Default: [0, 0, 0]. Range: ±1e5."""
    angular_velocity: NotRequired[Numbers]
    """rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000."""
    mass: NotRequired[float]
    """kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15."""
    material: NotRequired[MaterialDef | str]
    """For its friction, hardness and look."""
    thickness: NotRequired[float]
    """Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100."""
    pins: NotRequired[Numbers]
    """Indices of particles that stay where they are. Range: 0 to 1e6 items."""
    attachments: NotRequired[Sequence[AttachmentDef]]
    """Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items."""
    self_collision: NotRequired[bool]
    """Whether it collides with itself. Default: false."""
    tear_strain: NotRequired[float]
    """Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100."""
    damping: NotRequired[float]
    """1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6."""
    drag: NotRequired[float]
    """Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100."""
    lift: NotRequired[float]
    """The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100."""
    layers: NotRequired[int]
    """A bit mask. Default: 1. Range: 0 to 4294967295."""
    collides_with: NotRequired[int]
    """As a body's. Default: 4294967295. Range: 0 to 4294967295."""
    cuttable: NotRequired[bool]
    """Whether cuts part it. Default: true."""
    data: NotRequired[Any]
    """The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes."""


class RemoveCommand(TypedDict):
    """Takes away a joint, or a body and its joints. Raises `removed`."""

    type: Literal["remove"]
    target: Target
    """A body, a soft body or a joint; or the id of a projectile."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class SetCommand(TypedDict):
    """Places a body or sets it moving, or changes a joint. What a `motor` or a `spring` leaves out stays as it is."""

    type: Literal["set"]
    target: Target
    """A body, a soft body or a joint."""
    position: NotRequired[Numbers]
    """Of a body's origin, or a soft body's centre of mass. Default: unchanged. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """A quaternion. Default: unchanged."""
    velocity: NotRequired[Numbers]
    """Of its centre of mass, in m/s. Default: unchanged. Range: ±1e5."""
    angular_velocity: NotRequired[Numbers]
    """rad/s. Default: unchanged. Range: ±10000."""
    motion: NotRequired[Literal["dynamic", "static", "kinematic"]]
    """From dynamic to kinematic, or back. Default: unchanged."""
    limits: NotRequired[Numbers]
    """The lowest and highest value of a joint's coordinate. Default: unchanged. Range: -1000000000 to 1e9."""
    motor: NotRequired[MotorDef]
    """Drives the coordinate. Default: unchanged."""
    spring: NotRequired[SpringDef]
    """Pulls it towards a target. Default: unchanged."""
    steer: NotRequired[float]
    """A wheel joint's angle about its `suspension`. Default: unchanged. Range: -6.28 to 6.28."""
    selection: NotRequired[SelectionDef]
    """The particles of a soft body that `position`, `velocity` and `release` act on. Default: all."""
    release: NotRequired[bool]
    """Frees them of pins and attachments. Default: false."""
    attachments: NotRequired[Sequence[AttachmentDef]]
    """A soft body's new ones, which are made last. Range: 0 to 1024 items."""
    pressure: NotRequired[float]
    """A balloon's. Default: unchanged. Range: 0 to 1e15."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class SelectionDef(TypedDict):
    particles: NotRequired[Numbers]
    """Their indices. Range: 0 to 1e6 items."""
    center: NotRequired[Numbers]
    """Of a box in the world. Default: [0, 0, 0]. Range: ±1e9."""
    size: NotRequired[Numbers | float]
    """Its full lengths. The particles in it are taken too. Default: no box. Range: 0 to 1e9."""


class ImpulseCommand(TypedDict):
    """Strikes a dynamic body."""

    type: Literal["impulse"]
    target: Target
    """A body or a soft body."""
    impulse: Numbers
    """N·s. Range: ±1e15."""
    point: NotRequired[Numbers]
    """In the world. Default: the centre of mass. Range: ±1e9."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class CutCommand(TypedDict):
    """Parts bodies with a plane or a blade. Raises `cut` or `cut_blocked`; a miss is no error. See Cuts."""

    type: Literal["cut"]
    point: NotRequired[Numbers]
    """On an endless plane, in the world. Range: ±1e9."""
    normal: NotRequired[Numbers]
    """Of that plane; of any length."""
    blade: NotRequired[Rows]
    """In place of a plane: the corners of the area swept, in the world. Range: 3 to 4 items."""
    target: NotRequired[Target]
    """The one body to cut. Default: all that it meets."""
    power: NotRequired[float]
    """Against the `hardness` of materials and joints. Default: 1. Range: 0 to 1e15."""
    push: NotRequired[float]
    """m/s at which the two sides part. Default: 0. Range: 0 to 1e5."""
    extend: NotRequired[float]
    """Metres by which the blade grows on every side. Default: 0. Range: 0 to 1e6."""
    width: NotRequired[float]
    """Metres of the slot that it burns wherever it reaches. Default: 0. Range: 0 to 1e6."""
    seen_tick: NotRequired[int]
    """It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1."""
    cutter: NotRequired[Target]
    """A body that its events name, to tell who made it."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class CarveCommand(TypedDict):
    """Takes a shape out of a body, trims the body to it, or adds it. Raises `carved` or `cut_blocked`."""

    type: Literal["carve"]
    target: NotRequired[Target]
    """The one body to carve. Default: for `subtract`, all that it meets."""
    op: NotRequired[Literal["subtract", "intersect", "union"]]
    """What it does with the shape. Default: `subtract`."""
    shape: ShapeDef
    """Any solid; a convex one is quickest."""
    position: NotRequired[Numbers]
    """Of the shape, in the world. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """Of the shape. Default: [0, 0, 0, 1]."""
    power: NotRequired[float]
    """Against the `hardness` of materials and joints. Default: 1. Range: 0 to 1e15."""
    seen_tick: NotRequired[int]
    """It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1."""
    cutter: NotRequired[Target]
    """A body that its events name, to tell who made it."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class FireCommand(TypedDict):
    """Shoots a weapon. Raises `fired`, and `hit` in time. The `ok` has the first pellet's `id`."""

    type: Literal["fire"]
    weapon: str
    """One of the scene's `weapons`. Range: up to 255 bytes."""
    origin: Numbers
    """The muzzle, in the world. Range: ±1e9."""
    direction: NotRequired[Numbers]
    """Of any length."""
    at: NotRequired[Numbers]
    """In place of that, a point to hit. Range: ±1e9."""
    target: NotRequired[Target]
    """In place of either, a body to lead. A homing weapon follows it, and may have it beside either."""
    arc: NotRequired[Literal["low", "high"]]
    """For `at` and `target`. Default: `low`."""
    speed: NotRequired[float]
    """m/s, as for a throw that is charged. Default: the weapon's. Range: 0.001 to 1e5."""
    velocity: NotRequired[Numbers]
    """Of the muzzle, which is added. Default: [0, 0, 0]. Range: ±1e5."""
    shooter: NotRequired[Target]
    """A body that is never hit, nor is what is jointed to it. It has its own bloom."""
    ignore: NotRequired[Sequence[Target]]
    """More bodies to pass through, if they are there. Range: 0 to 256 items."""
    seen_tick: NotRequired[int]
    """It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class ExplodeCommand(TypedDict):
    """Pushes what is not behind cover. Raises `explosion` and `blasted`."""

    type: Literal["explode"]
    position: Numbers
    """In the world. Range: ±1e9."""
    radius: float
    """Metres at which its impulse has fallen to nothing. Range: 0.0001 to 1e6."""
    impulse: float
    """N·s for each m² that a body shows, at its centre. Range: 0 to 1e12."""
    cloud_size: NotRequired[CloudSizeDef]
    """For a `cloud`."""
    cloud: NotRequired[bool]
    """Whether a mushroom cloud rises. Default: false."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class MoveCommand(TypedDict):
    """Tells a character where to walk. It holds until the next."""

    type: Literal["move"]
    target: Target
    """A character."""
    velocity: NotRequired[Numbers]
    """m/s over the ground, in the world's axes; y is ignored. Default: [0, 0, 0]. Range: ±1e5."""
    facing: NotRequired[Numbers]
    """Where its own -z should point; y is ignored, and zero leaves it as it is. Default: [0, 0, 0]. Range: ±1e9."""
    jump: NotRequired[bool]
    """In this tick alone, if it is on the ground. Default: false."""
    sequence: NotRequired[int]
    """The game's own number, which states and snapshots echo. Default: 0. Range: 0 to 4294967295."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class DriveCommand(TypedDict):
    """Sets all the controls of a car or an aircraft. They hold until the next."""

    type: Literal["drive"]
    target: Target
    """A body with `vehicle` or `aero`."""
    throttle: NotRequired[float]
    """Below 0 is reverse. Default: 0. Range: -1 to 1."""
    brake: NotRequired[float]
    """On every wheel. Default: 0. Range: 0 to 1."""
    steer: NotRequired[float]
    """Above 0 is to the right. Default: 0. Range: -1 to 1."""
    handbrake: NotRequired[float]
    """On the wheels that have one. Default: 0. Range: 0 to 1."""
    pitch: NotRequired[float]
    """By custom, above 0 lifts the nose. Default: 0. Range: -1 to 1."""
    roll: NotRequired[float]
    """By custom, above 0 lowers the right wing. Default: 0. Range: -1 to 1."""
    yaw: NotRequired[float]
    """By custom, above 0 turns the nose to the right. Default: 0. Range: -1 to 1."""
    flaps: NotRequired[float]
    """For the wings that have them. Default: 0. Range: 0 to 1."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class SetWindCommand(TypedDict):
    """Changes the scene's `air.wind`."""

    type: Literal["set_wind"]
    wind: Numbers
    """m/s. Range: ±1e5."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class SetTimeScaleCommand(TypedDict):
    """Slows the room down, or speeds it up. Ticks keep their rate."""

    type: Literal["set_time_scale"]
    time_scale: float
    """Simulated seconds in each real one. Range: 0.01 to 4."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class PoseCommand(TypedDict):
    """Brings a figure to one frame of an animation."""

    type: Literal["pose"]
    parts: Sequence[PosedPartDef]
    """Where each is to be. Range: 1 to 4096 items."""
    position: NotRequired[Numbers]
    """Of the figure's frame, in the world. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """Of that frame. Default: [0, 0, 0, 1]."""
    ticks: NotRequired[int]
    """That kinematic parts take to get there. Default: 1. Range: 1 to 1e5."""
    frequency: NotRequired[float]
    """Hz of the springs that turn dynamic parts; 0 lets them go limp. Default: 15. Range: 0 to 10000."""
    max_force: NotRequired[float]
    """N·m of each spring; 0 is no limit. Default: 0. Range: 0 to 1e+20."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class PosedPartDef(TypedDict):
    target: Target
    """A kinematic or dynamic body."""
    position: NotRequired[Numbers]
    """In the figure's frame. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """In the figure's frame. Default: [0, 0, 0, 1]."""


class GrabCommand(TypedDict):
    """Pulls or pushes a body towards a goal, through a joint of the type `grab`. The same holder's next one moves the goal."""

    type: Literal["grab"]
    target: Target
    """A dynamic body, or a soft one."""
    goal: Numbers
    """Where to bring it, in the world. Range: ±1e9."""
    point: NotRequired[Numbers]
    """Where to hold it, in the world. Default: where it is held, or its centre of mass. Range: ±1e9."""
    holder: NotRequired[Target]
    """A body that carries the goal along, and feels the pull. Default: none."""
    max_force: NotRequired[float]
    """N. Default: ten times its weight on Earth. Range: 0 to 1e+20."""
    while_connected: NotRequired[bool]
    """Whether the server lets go when the sender's connection ends. Default: false."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class ReleaseCommand(TypedDict):
    """Lets go of a body, which keeps its velocity."""

    type: Literal["release"]
    target: Target
    """The body that is held."""
    holder: NotRequired[Target]
    """As in the `grab`. Default: none."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class BatchCommand(TypedDict):
    """Applies commands all or none. See The server."""

    type: Literal["batch"]
    commands: Sequence[Command]
    """In order, without a `tick`, and none a batch. Range: 0 to 65536 items."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


_MessageCommand = TypedDict("_MessageCommand", {
    "from": NotRequired[str],  # Who says it; the server fills in a player's name. Range: up to 255 bytes.
})


class MessageCommand(_MessageCommand):
    """Changes nothing, but is recorded and relayed. Raises `message`."""

    type: Literal["message"]
    data: Any
    """The game's own. Range: up to 65536 bytes."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class JoinCommand(TypedDict):
    """Gives a player the scene's character, unless a body has its name already. Raises `joined`. The server sends it for each new player, and a game may again, to respawn one."""

    type: Literal["join"]
    player: str
    """Its name, and its character's. Range: up to 255 bytes."""
    position: NotRequired[Numbers]
    """Of a new character. Default: one of the `spawn_points`. Range: ±1e9."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class LeaveCommand(TypedDict):
    """Does to a player's character what `on_leave` says. Raises `left`."""

    type: Literal["leave"]
    player: str
    """Its name, and its character's. Range: up to 255 bytes."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class AddWeaponCommand(TypedDict):
    """Adds to the scene's `weapons`, for good."""

    type: Literal["add_weapon"]
    name: str
    """For `fire`. No other weapon may have it. Range: up to 255 bytes."""
    weapon: NotRequired[WeaponDef]
    """As in a scene. Default: required."""
    tick: NotRequired[int]
    """It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1."""


class WeaponDef(TypedDict):
    speed: NotRequired[float]
    """m/s at the muzzle. Default: required; 1000 for a hitscan. Range: 0.001 to 1e5."""
    mass: NotRequired[float]
    """kg of each projectile. Default: 0.01. Range: 1e-9 to 1e15."""
    radius: NotRequired[float]
    """Metres. Default: 0. Range: 0 to 100."""
    gravity_scale: NotRequired[float]
    """Times the scene's gravity. Default: 1. Range: -100 to 100."""
    drag: NotRequired[DragDef]
    """In the scene's `air`. Default: none."""
    plane: NotRequired[Literal["none", "xy", "xz", "yz"]]
    """A 2D game's, which its projectiles stay in. Default: `none`."""
    collides_with: NotRequired[int]
    """It hits the bodies in these layers, but no sensors. Default: 4294967295. Range: 0 to 4294967295."""
    lifetime: NotRequired[float]
    """Seconds after which one without a `fuse` vanishes. Default: 10. Range: 0.000001 to 3600."""
    spread: NotRequired[float]
    """Radians: the cone's half angle. Default: 0. Range: 0 to 3.141592653589793."""
    distribution: NotRequired[Literal["uniform", "gaussian"]]
    """For `gaussian`, σ is a third of the cone. Default: `uniform`."""
    pellets: NotRequired[int]
    """Projectiles in a shot. Default: 1. Range: 1 to 4096."""
    bloom: NotRequired[BloomDef]
    """Spread that sustained fire adds. Default: none."""
    hitscan: NotRequired[bool]
    """It arrives as it is fired, in a straight line. Default: false."""
    range: NotRequired[float]
    """Metres that a hitscan reaches. Default: 1e11. Range: 0.0001 to 1e11."""
    penetration: NotRequired[float]
    """Metres of `hardness` 1 that take all its energy at the muzzle. Default: 0. Range: 0 to 1e9."""
    ricochet: NotRequired[float]
    """Radians between its path and a surface, below which it glances off. Default: 0. Range: 0 to 1.5707963267948966."""
    ricochet_keep: NotRequired[float]
    """The share of its speed that it then keeps. Default: 0.7. Range: 0 to 1."""
    bounce: NotRequired[float]
    """Makes it a grenade, with this restitution. Default: it stops. Range: 0 to 1."""
    friction: NotRequired[float]
    """A grenade's; it combines as a material's does. Default: 0.6. Range: 0 to 100."""
    rolling_resistance: NotRequired[float]
    """The same. Default: 0.3. Range: 0 to 1."""
    fuse: NotRequired[float]
    """Seconds after which it goes off; 0 is none. Default: 0. Range: 0 to 3600."""
    explosion: NotRequired[ExplosionDef]
    """Where it stops, or when its fuse ends. Default: none."""
    homing: NotRequired[HomingDef]
    """It follows the shot's `target`. Default: none."""
    wound: NotRequired[WoundDef]
    """What it does to a body that can be cut. Default: none."""


class DragDef(TypedDict):
    model: NotRequired[Literal["none", "G1", "G7"]]
    """A standard drag function, which takes `bc`. Default: `none`."""
    bc: NotRequired[float]
    """The ballistic coefficient, in lb/in². Range: 0.0001 to 10000."""
    cd: NotRequired[float]
    """In place of those, the drag coefficient of a ball with the weapon's `radius` and `mass`. Range: 0 to 10000."""


class BloomDef(TypedDict):
    per_shot: float
    """Radians that each shot adds to the next one's spread. Range: 0 to 3.141592653589793."""
    max: float
    """The most radians that are added. Range: 0 to 3.141592653589793."""
    recovery: float
    """rad/s at which that shrinks, all the time. Range: 0 to 10000."""


class HomingDef(TypedDict):
    turn_rate: float
    """rad/s towards where it would meet the `target`. Range: 0 to 10000."""


class WoundDef(TypedDict):
    type: NotRequired[Literal["carve", "sever"]]
    """A crater, or what is hit comes off. Default: `carve`."""
    power: NotRequired[float]
    """Against the `hardness` of a material or a joint. Default: 1. Range: 0 to 1e15."""
    volume: NotRequired[float]
    """m³ of a crater in a flat face, for each unit of `power`. Default: 0.0001. Range: 0 to 1e9."""


class HelloRequest(TypedDict):
    """Always first. The reply is `welcome`."""

    type: Literal["hello"]
    protocol: int
    """The version that the client speaks: 1. Range: 0 to 4294967295."""
    room: NotRequired[str]
    """The room to join. Default: `default`, or that of `resume`. Range: up to 64 bytes."""
    token: NotRequired[str]
    """A JWT, if the server has a secret. Range: up to 65536 bytes."""
    role: NotRequired[Literal["spectator", "player", "admin"]]
    """A lesser one to take, also where there is no secret. Default: the token's."""
    resume: NotRequired[str]
    """An earlier welcome's, to come back as the same client. Range: up to 255 bytes."""


class PingRequest(TypedDict):
    """The reply is `ok`, with the room's tick."""

    type: Literal["ping"]


class SubscribeRequest(TypedDict):
    """The reply is `ok`; snapshots and events follow. A second one replaces the first."""

    type: Literal["subscribe"]
    encoding: NotRequired[Literal["packed", "plain"]]
    """`plain` needs no decoder; `packed` is a thirtieth of its size. Default: `packed`."""
    rate: NotRequired[float]
    """Snapshots a second, at most one a tick. Default: 20. Range: 0.1 to 1000."""
    interest: NotRequired[InterestDef]
    """The part of the world to be told of. Default: all of it."""
    budget: NotRequired[float]
    """Bytes a second for snapshots and what leads up to them. Default: no limit. Range: 1000 to 1e12."""


class InterestDef(TypedDict):
    center: NotRequired[Numbers]
    """Of the ball, or the camera's place. Default: [0, 0, 0]. Range: ±1e9."""
    radius: float
    """Metres; of a frustum, how far it sees. Range: 0.001 to 4000000000."""
    follow: NotRequired[int]
    """The id of a body whose place is the centre, for as long as it lasts. Range: 1 to 2^53 − 1."""
    fov: NotRequired[float]
    """Makes it a frustum: the angle from its bottom to its top. Range: 0.001 to 3.14."""
    aspect: NotRequired[float]
    """The frustum's width over its height. Default: 2. Range: 0.01 to 100."""
    rotation: NotRequired[Numbers]
    """Of the camera, which looks along its own -z, with +y up. Default: [0, 0, 0, 1]."""
    around: NotRequired[float]
    """Metres within which a camera is told of what is behind it too. Default: 0. Range: 0 to 4000000000."""


class SetInterestRequest(TypedDict):
    """Moves a subscription's interest, with no full snapshot. The reply is `ok`."""

    type: Literal["set_interest"]
    interest: NotRequired[InterestDef]
    """The part of the world to be told of. Default: all of it."""


class GetStateRequest(TypedDict):
    """The reply is `state`."""

    type: Literal["get_state"]
    meshes: NotRequired[bool]
    """Whether each body comes with its `mesh`. Default: false."""


class PauseRequest(TypedDict):
    """Stops the room's clock. The reply is `ok`."""

    type: Literal["pause"]


class PlayRequest(TypedDict):
    """Starts it again. The reply is `ok`."""

    type: Literal["play"]


class StepRequest(TypedDict):
    """Advances a paused room. The reply is `ok`, with the tick reached."""

    type: Literal["step"]
    ticks: NotRequired[int]
    """Steps to take, at full speed. Default: 1. Range: 0 to 1e6."""


class SpeedRequest(TypedDict):
    """Sets how fast the room's clock runs, which changes no result. The reply is `ok`."""

    type: Literal["speed"]
    speed: float
    """Times real time. Range: 0.01 to 16."""


class SeekRequest(TypedDict):
    """Jumps within a recording. The reply is `ok`, with the tick reached."""

    type: Literal["seek"]
    tick: int
    """One outside the recording stands for the nearer end. Range: 0 to 2^53 − 1."""


_GetMarksRequest = TypedDict("_GetMarksRequest", {
    "from": NotRequired[int],  # The first tick of the span. Default: the recording's. Range: 0 to 2^53 − 1.
})


class GetMarksRequest(_GetMarksRequest):
    """Asks where a recording's events lie. The reply is `ok`, with `marks`."""

    type: Literal["get_marks"]
    to: NotRequired[int]
    """Its last. Default: the recording's. Range: 0 to 2^53 − 1."""
    slots: NotRequired[int]
    """Equal parts of the span; each gets at most one mark for each kind of event. Default: 256. Range: 1 to 2048."""


class GetCloudsRequest(TypedDict):
    """Asks for the mushroom clouds that stand. The reply is `ok`, with `clouds`."""

    type: Literal["get_clouds"]


class ListScenesRequest(TypedDict):
    """The reply is `ok`, with `scenes`."""

    type: Literal["list_scenes"]


class LoadSceneRequest(TypedDict):
    """Starts the client's room anew, at tick 0. The reply is `ok`, and then all its clients get `goodbye`."""

    type: Literal["load_scene"]
    scene: NotRequired[SceneDef | str]
    """A scene, or a name from `list_scenes`. Default: the room's own."""
    paused: NotRequired[bool]
    """Whether it waits for `play` or `step`. Default: as `--paused`."""


_SceneDef = TypedDict("_SceneDef", {
    "$schema": NotRequired[str],  # Where an editor finds the JSON Schema; Kerf does not look. Range: up to 4095 bytes.
})


class SceneDef(_SceneDef):
    version: NotRequired[int]
    """Of the scene format. Default: 1. Range: 1."""
    name: NotRequired[str]
    """What clients are told that the scene is called. Range: up to 255 bytes."""
    tick_rate: NotRequired[int]
    """Steps a second. Default: 60. Range: 1 to 1000."""
    time_scale: NotRequired[float]
    """Simulated seconds in each real one: below 1 is slow motion. Default: 1. Range: 0.01 to 4."""
    history: NotRequired[float]
    """Real seconds that a `seen_tick` may reach back. Default: 1. Range: 0 to 10."""
    substeps: NotRequired[int]
    """Of the solver, in each step. Default: 4. Range: 1 to 64."""
    seed: NotRequired[int]
    """Of the world's random numbers. Default: 1. Range: 0 to 2^53 − 1."""
    gravity: NotRequired[Numbers]
    """m/s². Default: [0, -9.81, 0]. Range: ±10000."""
    sleep: NotRequired[bool]
    """Whether bodies at rest stop costing time. Default: true."""
    contact_threshold: NotRequired[float]
    """N·s that a blow must pass to raise `contact`; 0 raises none. Default: 0. Range: 0 to 1e15."""
    air: NotRequired[AirDef]
    """What bodies with `aero` move through."""
    debris: NotRequired[DebrisDef]
    """What becomes of the pieces of cuts."""
    materials: NotRequired[Mapping[str, MaterialDef]]
    """For bodies to name, spawned ones too. Range: 0 to 4096 items."""
    bodies: NotRequired[Sequence[BodyDef]]
    """They get the ids 1, 2, 3 and so on. Range: 0 to 1e6 items."""
    joints: NotRequired[Sequence[JointDef]]
    """Their ids follow those of the bodies. Range: 0 to 2000000 items."""
    soft_bodies: NotRequired[Sequence[SoftBodyDef]]
    """Their ids follow those of the joints. Range: 0 to 65536 items."""
    weapons: NotRequired[Mapping[str, WeaponDef]]
    """For `fire` to name. Range: 0 to 2048 items."""
    players: NotRequired[PlayersDef]
    """What a joining player gets, and may do. Default: a player only reads."""
    script: NotRequired[Sequence[Command]]
    """Those of one tick apply in the order given. Range: 0 to 1e6 items."""


class AirDef(TypedDict):
    density: NotRequired[float]
    """kg/m³; 0 is a vacuum. Default: 1.225. Range: 0 to 1e5."""
    speed_of_sound: NotRequired[float]
    """m/s. Default: 340.294. Range: 1 to 1e5."""
    wind: NotRequired[Numbers]
    """m/s. Default: [0, 0, 0]. Range: ±1e5."""


class DebrisDef(TypedDict):
    min_volume: NotRequired[float]
    """m³; smaller pieces vanish. Default: 0.000001. Range: 0 to 1e9."""
    lifetime: NotRequired[float]
    """Seconds; 0 is for ever. Default: 0. Range: 0 to 1e9."""
    max_count: NotRequired[int]
    """Past it, the smallest go. Default: 4096. Range: 0 to 1e6."""


class PlayersDef(TypedDict):
    character: NotRequired[BodyDef]
    """Each player's own body, without a name: one with `character` for `move`, or a vehicle for `drive`. Default: none."""
    spawn_points: NotRequired[Rows]
    """A character appears at the first that is free. Default: its `position`. Range: 1 to 65536 items."""
    max_count: NotRequired[int]
    """In the room, those that are away included. Default: 1024. Range: 0 to 65536."""
    on_leave: NotRequired[Literal["remove", "stay"]]
    """What becomes of a character whose player has left for good. Default: `remove`."""
    commands: NotRequired[Sequence[Literal["move", "drive", "cut", "carve", "fire", "grab", "release", "message", "batch"]]]
    """That a player may send. Default: `move`, `drive` and `fire`."""
    weapons: NotRequired[Mapping[str, PlayerWeaponDef]]
    """Those of the scene's that a player may fire. Default: none. Range: 0 to 2048 items."""
    interest_radius: NotRequired[float]
    """Metres around its character past which a player is told nothing. Default: 200. Range: 1 to 1e9."""
    reach: NotRequired[float]
    """Metres around its character in which it may cut, carve and grab. Default: 3. Range: 0 to 1e6."""
    muzzle_reach: NotRequired[float]
    """The same for a shot's `origin`. Default: 1.5. Range: 0 to 1e6."""
    max_speed: NotRequired[float]
    """m/s of a `move`. Default: 8. Range: 0 to 1e5."""
    max_grab_force: NotRequired[float]
    """N; also what a `grab` without `max_force` gets. Default: 1000. Range: 0.001 to 1e12."""
    max_power: NotRequired[float]
    """Of a cut or a carve. Default: 1. Range: 0 to 1e15."""
    max_push: NotRequired[float]
    """Of a cut. Default: 2. Range: 0 to 1e5."""
    max_extend: NotRequired[float]
    """Of a cut. Default: 0.25. Range: 0 to 1e6."""
    max_width: NotRequired[float]
    """Of a cut. Default: 0. Range: 0 to 1e6."""
    cut_interval: NotRequired[float]
    """Simulated seconds from one cut or carve to the next. Default: 0.1. Range: 0 to 3600."""
    message_interval: NotRequired[float]
    """Seconds from one `message` to the next, on average. Default: 0.1. Range: 0 to 3600."""
    batch_interval: NotRequired[float]
    """Seconds from one `batch` to the next. Default: 0.25. Range: 0 to 3600."""
    max_message_bytes: NotRequired[int]
    """Of a `message`'s `data`, as JSON. Default: 1024. Range: 0 to 65536."""
    max_rewind: NotRequired[float]
    """Seconds that a `seen_tick` reaches back; an older one counts as that old. Default: 0.3. Range: 0 to 10."""
    max_lead: NotRequired[float]
    """Seconds that a command's `tick` may lie ahead. Default: 0.5. Range: 0 to 3600."""


class PlayerWeaponDef(TypedDict):
    interval: NotRequired[float]
    """Simulated seconds from one shot to the next. Default: 0.1. Range: 0.001 to 3600."""


class InspectRequest(TypedDict):
    """Asks for the engine's workings. The reply is `ok`."""

    type: Literal["inspect"]
    contacts: NotRequired[bool]
    """Whether to list the points of contact that bear a force. Default: false."""
    sleep: NotRequired[bool]
    """Whether to list the sleeping bodies. Default: false."""
    center: NotRequired[Numbers]
    """Of the ball that those two lists keep to. Default: [0, 0, 0]. Range: ±1e9."""
    radius: NotRequired[float]
    """Metres. Default: no limit. Range: 0.001 to 4000000000."""
    parts: NotRequired[Sequence[Target]]
    """Bodies whose collision parts to list, if they are there. Range: 0 to 256 items."""
    tiles: NotRequired[bool]
    """Whether to list the tiles that the client has. Default: false."""


class CreateRoomRequest(TypedDict):
    """Opens a room. The reply is `ok`, once it can be joined."""

    type: Literal["create_room"]
    room: str
    """Letters, digits, `-` and `_`. Range: up to 64 bytes."""
    scene: SceneDef | str
    """A scene, or the name of a built-in one."""
    paused: NotRequired[bool]
    """Whether it waits for `play` or `step`. Default: as `--paused`."""
    threads: NotRequired[int]
    """That share each of its steps, up to `--threads`. Default: 1. Range: 1 to 64."""
    node: NotRequired[NodeAddressDef]
    """In a fleet: the address of the node that it must open on. Default: the least loaded."""


class NodeAddressDef(TypedDict):
    host: str
    """A name, or an IPv4 or IPv6 address without brackets. Range: up to 253 bytes."""
    port: int
    """For TCP, and for `ws://HOST:PORT/ws`. Range: 1 to 65535."""
    url: NotRequired[str]
    """The `ws://` or `wss://` URL that WebSocket clients use in its place, if any."""


class CloseRoomRequest(TypedDict):
    """Ends a room, and its clients get `goodbye`. The reply is `ok`, once its recording is whole."""

    type: Literal["close_room"]
    room: NotRequired[str]
    """Any but `default`. Default: the client's own. Range: up to 64 bytes."""


class ListRoomsRequest(TypedDict):
    """The reply is `ok`, with `rooms`."""

    type: Literal["list_rooms"]


class GoodbyeRequest(TypedDict):
    """Gives up the client's place for good. The reply is `ok`, and the connection closes."""

    type: Literal["goodbye"]


class RaycastQuery(TypedDict):
    """Finds the bodies along a ray."""

    type: Literal["raycast"]
    origin: Numbers
    """In the world. Range: ±1e9."""
    direction: Numbers
    """Of any length."""
    max_distance: NotRequired[float]
    """Metres. Default: 1e11. Range: from 0."""
    layers: NotRequired[int]
    """Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295."""
    ignore: NotRequired[Target]
    """A body to leave out, if it is there."""
    sensors: NotRequired[bool]
    """Whether sensors are found too. Default: false."""
    max_hits: NotRequired[int]
    """Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536."""


class SweepQuery(TypedDict):
    """Finds those in the way of a shape that moves without turning."""

    type: Literal["sweep"]
    shape: ShapeDef
    """Any but a heightfield."""
    position: NotRequired[Numbers]
    """Where the shape starts. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """Of the shape. Default: [0, 0, 0, 1]."""
    direction: Numbers
    """Of any length."""
    max_distance: NotRequired[float]
    """Metres. Default: 1e11. Range: from 0."""
    layers: NotRequired[int]
    """Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295."""
    ignore: NotRequired[Target]
    """A body to leave out, if it is there."""
    sensors: NotRequired[bool]
    """Whether sensors are found too. Default: false."""
    max_hits: NotRequired[int]
    """Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536."""


class OverlapQuery(TypedDict):
    """Finds those that a shape overlaps, deepest first."""

    type: Literal["overlap"]
    shape: ShapeDef
    """Any but a heightfield."""
    position: NotRequired[Numbers]
    """Of the shape. Default: [0, 0, 0]. Range: ±1e9."""
    rotation: NotRequired[Numbers]
    """Of the shape. Default: [0, 0, 0, 1]."""
    layers: NotRequired[int]
    """Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295."""
    ignore: NotRequired[Target]
    """A body to leave out, if it is there."""
    sensors: NotRequired[bool]
    """Whether sensors are found too. Default: false."""
    max_hits: NotRequired[int]
    """Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536."""


class ArcQuery(TypedDict):
    """Foretells a shot without firing it. It is refused as that `fire` would be."""

    type: Literal["arc"]
    weapon: str
    """One of the scene's `weapons`. Range: up to 255 bytes."""
    origin: Numbers
    """The muzzle, in the world. Range: ±1e9."""
    direction: NotRequired[Numbers]
    """Of any length."""
    at: NotRequired[Numbers]
    """In place of that, a point to hit. Range: ±1e9."""
    target: NotRequired[Target]
    """In place of either, a body to lead. A homing weapon follows it, and may have it beside either."""
    arc: NotRequired[Literal["low", "high"]]
    """For `at` and `target`. Default: `low`."""
    speed: NotRequired[float]
    """m/s, as for a throw that is charged. Default: the weapon's. Range: 0.001 to 1e5."""
    velocity: NotRequired[Numbers]
    """Of the muzzle, which is added. Default: [0, 0, 0]. Range: ±1e5."""
    shooter: NotRequired[Target]
    """A body that is never hit, nor is what is jointed to it. It has its own bloom."""
    ignore: NotRequired[Sequence[Target]]
    """More bodies to pass through, if they are there. Range: 0 to 256 items."""
    points: NotRequired[int]
    """How many points of the arc to give. Default: 32. Range: 0 to 4096."""


class WelcomeMessage(TypedDict):
    """The client is admitted."""

    type: Literal["welcome"]
    req: NotRequired[Target]
    """As in the request."""
    protocol: int
    """The wire protocol's version."""
    simulation: int
    """The simulation's version."""
    client: int
    """This client's number, which `resume` keeps."""
    room: str
    """The room joined."""
    scene: NotRequired[str]
    """The `name` of its scene, if that has one."""
    role: str
    """`admin`, `player` or `spectator`."""
    tick: int
    """The room's."""
    tick_rate: int
    """Steps a second."""
    paused: bool
    """Whether the room's clock is stopped."""
    speed: float
    """Of that clock, against real time."""
    recording: NotRequired[PlayedRecording]
    """There if the room plays a recording."""
    resume: str
    """The secret key for coming back; it never changes."""
    resumed: bool
    """Whether this `hello` came back by it, so that `seq` goes on."""
    heartbeat: int
    """Seconds: neither side should stay silent for longer."""
    idle_timeout: int
    """Seconds of silence after which the server hangs up."""
    resume_timeout: int
    """Seconds after that, or after a drop, for which `resume` works."""
    max_message_bytes: int
    """Of a request of this client's."""
    nodes: NotRequired[list[NodeAddress]]
    """In a fleet: up to 8 others, to try if this one is lost."""
    player: NotRequired[str]
    """For a player, as are all below: its name in events."""
    character: NotRequired[str]
    """The name of its body, which appears in the next step."""
    interest_radius: NotRequired[float]
    """Metres around its character past which it is told nothing."""
    reach: NotRequired[float]
    """Metres around its character in which it may act."""
    max_speed: NotRequired[float]
    """m/s that a `move` may ask for."""
    commands: NotRequired[list[str]]
    """That it may send."""
    weapons: NotRequired[list[str]]
    """That it may fire."""


class PlayedRecording(TypedDict):
    first_tick: int
    """The earliest that can be shown."""
    last_tick: int
    """The latest, at which the room pauses."""
    simulation: int
    """The version of the simulation that last wrote to it."""
    finished: bool
    """False if it was cut short."""


class NodeAddress(TypedDict):
    host: str
    """A name, or an IPv4 or IPv6 address without brackets."""
    port: int
    """For TCP, and for `ws://HOST:PORT/ws`."""
    url: NotRequired[str]
    """The `ws://` or `wss://` URL that WebSocket clients use in its place, if any."""


class OkMessage(TypedDict):
    """The request was carried out."""

    type: Literal["ok"]
    req: NotRequired[Target]
    """As in the request."""
    tick: int
    """At which a command was applied; for other requests, the room's."""
    id: NotRequired[int]
    """After `spawn`: the new body or joint."""
    warning: NotRequired[str]
    """After a `spawn` of a mesh that had to be repaired: what was done."""
    encoding: NotRequired[str]
    """After `subscribe`: `packed` or `plain`."""
    interval: NotRequired[int]
    """After `subscribe`: ticks between snapshots."""
    unrecorded: NotRequired[bool]
    """After a change: there, and true, if the recording has failed."""
    ids: NotRequired[list[int]]
    """After `batch`: what each of its commands made, or 0."""
    rooms: NotRequired[list[ListedRoom]]
    """After `list_rooms`: oldest first."""
    scenes: NotRequired[list[ListedScene]]
    """After `list_scenes`."""
    marks: NotRequired[list[Mark]]
    """After `get_marks`: by tick."""
    clouds: NotRequired[list[StandingCloud]]
    """After `get_clouds`: oldest first."""
    address: NotRequired[NodeAddress]
    """After `create_room` in a fleet: of the room's node."""
    hits: NotRequired[list[Hit]]
    """After a query: nearest first, and one for each body."""
    direction: NotRequired[list[float]]
    """To fire in, of unit length."""
    time: NotRequired[float]
    """Seconds until it reaches its goal or, for a `direction`, until it first hits or its life ends."""
    clear: NotRequired[bool]
    """Nothing is in the way before the goal; for a `direction`, it hits nothing."""
    in_time: NotRequired[bool]
    """`time` is before its fuse or its lifetime ends."""
    body: NotRequired[int]
    """What it hits first, up to its goal, if anything."""
    point: NotRequired[list[float]]
    """Where it does, or else where the arc ends."""
    normal: NotRequired[list[float]]
    """Out of that body, or zeros."""
    hit_time: NotRequired[float]
    """Seconds until that hit, or 0."""
    points: NotRequired[list[list[float]]]
    """The arc, at even times from 0 to `time`."""
    tick_ms: NotRequired[float]
    """The mean time of the last 64 ticks, with their snapshots."""
    max_tick_ms: NotRequired[float]
    """Of the slowest of them."""
    bodies: NotRequired[int]
    """Rigid ones in the room."""
    awake: NotRequired[int]
    """Those of them that are awake."""
    weapons: NotRequired[list[str]]
    """The names that `fire` takes."""
    contacts: NotRequired[list[ContactPoint]]
    """Up to 8,192, between rigid bodies; those that are awake come first."""
    asleep: NotRequired[list[int]]
    """The dynamic bodies that sleep."""
    parts: NotRequired[list[CollisionPart]]
    """In the order asked, up to 65,536 edges. A level has none."""
    tiles: NotRequired[list[Tile]]
    """Of the client's interest; none if it has none."""
    cut_short: NotRequired[bool]
    """There, and true, if a list has reached its limit."""


class ListedRoom(TypedDict):
    room: str
    """Its name."""
    tick: int
    """Steps taken."""
    tick_rate: int
    """Steps a second."""
    paused: bool
    """Whether its clock is stopped."""
    overloaded: bool
    """Whether it can't keep its rate."""
    clients: int
    """Connected now."""
    bodies: int
    """Static ones too."""
    address: NotRequired[NodeAddress]
    """Of its node, in a fleet."""


class ListedScene(TypedDict):
    name: str
    """For `load_scene` and `create_room`."""
    meaning: str
    """What happens in it."""


class Mark(TypedDict):
    tick: int
    """Of the first such event in its slot."""
    event: str
    """Its kind, such as `cut`."""
    count: int
    """Of such events in the slot."""


class StandingCloud(TypedDict):
    cloud: Cloud
    """As in its `explosion`."""
    age: float
    """Simulated seconds since then."""


class Cloud(TypedDict):
    position: list[float]
    """Of the explosion."""
    up: list[float]
    """Against gravity, of unit length."""
    drift: list[float]
    """m/s: the wind at the time."""
    height: float
    """Metres that the cap rises."""
    radius: float
    """Metres that it grows to."""
    duration: float
    """Seconds."""
    seed: int
    """The explosion's."""


class Hit(TypedDict):
    body: int
    """The body that was found."""
    part: NotRequired[str]
    """The name of the compound's part, if it has one."""
    point: list[float]
    """On the body, in the world."""
    normal: list[float]
    """Out of the body, of unit length."""
    distance: float
    """Metres travelled; 0 for what overlaps from the start."""
    depth: float
    """Metres by which a shape overlaps from the start."""


class ContactPoint(TypedDict):
    point: list[float]
    """In the world."""
    normal: list[float]
    """Of unit length, out of the level or the larger body."""
    force: float
    """N along it, in the last substep in which it was awake."""


class CollisionPart(TypedDict):
    body: int
    """Whose it is."""
    edges: list[list[float]]
    """The two ends of each in turn, in the body's frame; a round part has rings."""


class Tile(TypedDict):
    center: list[float]
    """In the world."""
    size: float
    """Metres across."""
    entities: int
    """How many it holds."""


class ErrorMessage(TypedDict):
    """The request changed nothing."""

    type: Literal["error"]
    req: NotRequired[Target]
    """As in the request."""
    tick: int
    """The room's, when it refused."""
    code: str
    """`invalid`, `not_found`, `conflict`, `too_large`, `corrupt`, `unsupported`, `unauthorized`, `forbidden`, `rate_limited` or, in a fleet, `redirect` or `unavailable`."""
    message: str
    """The place and the cause, for people."""
    place: NotRequired[str]
    """The place alone, such as `body.shape.radius`, if there is one."""
    address: NotRequired[NodeAddress]
    """With `redirect`: where to say the same `hello`."""


class StateMessage(TypedDict):
    """All of the world at one tick."""

    type: Literal["state"]
    req: NotRequired[Target]
    """As in the request."""
    tick: int
    """Steps taken."""
    hash: str
    """Of every body's id, pose, velocity and shape."""
    time: float
    """Simulated seconds."""
    time_scale: float
    """Of the next step."""
    track: NotRequired[str]
    """If it comes from a recording's track: `sampled`, or `blended` between two samples."""
    bodies: list[BodyState]
    """In order of id, as are all below; static ones too."""
    joints: list[JointState]
    """Grabs too."""
    soft_bodies: list[SoftBodyState]
    """Cloth, ropes, balloons, solids and frames."""
    projectiles: list[Projectile]
    """Those in flight."""


class BodyState(TypedDict):
    id: int
    """Never reused in a room."""
    name: NotRequired[str]
    """If it has one."""
    motion: Literal["dynamic", "static", "kinematic"]
    """How it moves."""
    position: list[float]
    """Of its origin."""
    rotation: list[float]
    """A unit quaternion."""
    velocity: list[float]
    """Of its centre of mass."""
    angular_velocity: list[float]
    """rad/s."""
    center: list[float]
    """Of mass, in the world."""
    mass: float
    """kg."""
    volume: float
    """m³."""
    awake: bool
    """Whether it is being simulated."""
    sensor: NotRequired[bool]
    """There, and true, for a sensor."""
    data: NotRequired[Any]
    """If it has any."""
    character: NotRequired[CharacterState]
    """Of a character."""
    vehicle: NotRequired[VehicleState]
    """Of a body with wheels."""
    aero: NotRequired[AeroState]
    """Of a body that feels the air."""
    mesh: NotRequired[MeshState]
    """With `meshes`."""


class CharacterState(TypedDict):
    sequence: int
    """Of the last `move` that a step has applied."""
    grounded: bool
    """Whether it stands, and so can jump."""
    velocity: list[float]
    """That it tries to keep, the ground's included."""
    ground: NotRequired[int]
    """The body that it stands on or slides down, if any."""
    ground_normal: list[float]
    """Of that body; otherwise zero."""
    ground_velocity: list[float]
    """Of the ground under it, or that it last left."""


class VehicleState(TypedDict):
    speed: float
    """m/s along `forward`, against the ground."""
    engine_speed: float
    """rad/s."""
    gear: int
    """From 1; -1 is reverse."""
    steer_angle: float
    """Above 0 is to the right."""
    wheels: list[WheelState]
    """Those that it still has."""


class WheelState(TypedDict):
    index: int
    """In the scene's list; the pieces of a cut vehicle share its wheels out."""
    position: list[float]
    """Of its hub, in the world."""
    rotation: list[float]
    """In the world: the body's own, steered and then rolled."""
    radius: float
    """Metres."""
    ground: NotRequired[int]
    """The body that it is on, unless it is in the air."""
    slip: float
    """The slip ratio: -1 is locked, and above 0 is wheelspin."""
    slip_angle: float
    """Above 0, it slides to its right."""
    compression: float
    """Metres, from 0 to the travel."""
    steer_angle: float
    """Above 0 is to the right."""
    spin: float
    """rad/s; above 0 rolls forward."""
    point: list[float]
    """Where it meets the ground; zero in the air."""
    normal: list[float]
    """Of the ground there."""
    load: float
    """N."""


class AeroState(TypedDict):
    air_velocity: list[float]
    """Of its centre of mass, through the air."""
    thrust: float
    """N, of all its thrusters."""
    wings: list[WingState]
    """Those that it still has."""


class WingState(TypedDict):
    index: int
    """In the scene's list."""
    angle_of_attack: float
    """From -π to π."""
    deflection: float
    """The angle that the controls add."""
    lift: float
    """N."""
    drag: float
    """N."""
    stalled: bool
    """Whether it is past its `stall_angle`."""


class MeshState(TypedDict):
    vertices: list[list[float]]
    """In the body's frame. One is repeated where UVs or groups meet."""
    uvs: list[list[float]]
    """[u, v] for each vertex."""
    triangles: list[list[int]]
    """Counter-clockwise from outside; curved shapes are faceted."""
    caps: list[int]
    """Indices of the triangles that cuts made."""
    sources: list[int]
    """For each triangle, the model's that it lies in; -1 for a cap, and -2 for a patch."""
    barycentrics: Any
    """For each triangle, its three corners as weights of its source's three; null if it is the whole source, or has none."""
    groups: list[MeshGroup]
    """Runs of triangles that are drawn alike."""


class MeshGroup(TypedDict):
    first: int
    """Its first triangle."""
    count: int
    """Of its triangles."""
    part: NotRequired[str]
    """The name of a compound's part, if it has one."""
    material: NotRequired[MaterialState]
    """That part's own, if it has one; else the body's holds."""
    cap: NotRequired[bool]
    """There, and true, for triangles that cuts made."""
    look: NotRequired[Any]
    """Of caps: the material's `cap` for their angle, as an object."""
    uvs_from_top: NotRequired[bool]
    """There, and true, if v runs down the texture: the UVs are a glTF file's."""
    model: NotRequired[Model]
    """The uncut part, for solid textures. Where it is left out, that of the group before holds."""


class MaterialState(TypedDict):
    density: float
    """kg/m³."""
    friction: float
    """Two combine as their geometric mean."""
    restitution: float
    """Two combine as the larger."""
    rolling_resistance: float
    """The drag on what rolls, as a share of its load; two combine as the larger."""
    hardness: float
    """A cut needs at least this much `power`."""
    color: NotRequired[str | list[float]]
    """For clients: `"#rrggbb"`, `"#rgb"` or [r, g, b] from 0 to 1; each may add alpha."""
    skin: NotRequired[Any]
    """How to draw its outside, beyond its colour: a name, or the game's own object."""
    axis: list[float]
    """Its grain, in the frame of the body or part; upright in a cap's UVs."""
    cap_size: float
    """Metres that a cap's texture spans."""
    cap: NotRequired[Any]
    """How to draw the faces that cuts make: a colour, a material's name, or the game's own object."""
    cap_by_angle: NotRequired[list[CapChoice]]
    """The first that fits a cut takes the place of `cap`."""
    name: NotRequired[str]
    """If the scene gave it one."""


class CapChoice(TypedDict):
    max_angle: float
    """Between the cut's normal and the `axis`: 0 is a cut across it, and π/2 one along it."""
    cap: Any
    """As a material's."""


class Model(TypedDict):
    type: Literal["mesh", "box", "sphere", "capsule", "cylinder"]
    """What it was before any cut; a hull or a heightfield is a `mesh`."""
    center: list[float]
    """Of its bounds, in the body's frame."""
    size: list[float]
    """Full lengths of its bounds, along its own axes."""
    rotation: list[float]
    """Of those axes, in the body's frame."""


class JointState(TypedDict):
    id: int
    """No body has the same."""
    name: NotRequired[str]
    """If it has one."""
    type: Literal["ball", "hinge", "slider", "fixed", "distance", "wheel", "grab"]
    """A `grab` is made by that command."""
    a: NotRequired[int]
    """The first body, unless that is the world."""
    b: int
    """The second."""
    anchor_a: list[float]
    """Its end on `a`, in the world."""
    anchor_b: list[float]
    """Its end on `b`."""
    coordinate: float
    """Its angle, travel or length."""
    force: list[float]
    """N on `b`, over the last tick in which it was awake."""
    torque: list[float]
    """N·m on `b`, about its anchor."""


class SoftBodyState(TypedDict):
    id: int
    """No other body or joint has the same."""
    name: NotRequired[str]
    """If it has one."""
    type: Literal["cloth", "balloon", "rope", "solid", "frame"]
    """A burst balloon is cloth."""
    mass: float
    """kg."""
    thickness: float
    """Metres; a rope's radius."""
    data: NotRequired[Any]
    """If it has any."""
    particles: int
    """How many it has."""
    triangles: list[list[int]]
    """Its surface, by particle; counter-clockwise from outside if it is closed."""
    segments: NotRequired[list[list[int]]]
    """Of a rope or a frame, by particle."""
    caps: NotRequired[list[SoftCap]]
    """Of a solid: the triangles that cuts and tears made, by their look."""
    uvs: NotRequired[list[list[float]]]
    """Of cloth: [u, v] for each particle. A state has them with `meshes`."""
    awake: bool
    """Whether it is being simulated."""
    positions: list[list[float]]
    """Of its particles, in the world."""


class SoftCap(TypedDict):
    triangles: list[int]
    """Rising indices into the body's `triangles`."""
    look: NotRequired[Any]
    """The material's `cap` for their angle, as an object."""


class Projectile(TypedDict):
    id: int
    """No body has the same."""
    weapon: str
    """Its name."""
    shooter: NotRequired[int]
    """As in the `fire`."""
    position: list[float]
    """Of its centre."""
    velocity: list[float]
    """m/s."""


class HeartbeatMessage(TypedDict):
    """The server is there. It needs no reply."""

    type: Literal["heartbeat"]
    tick: int
    """The room's."""
    paused: bool
    """Whether the room's clock is stopped."""
    overloaded: bool
    """Whether the room can't keep its rate."""
    pace: float
    """The share of its rate that it keeps: 1 unless it is overloaded."""
    speed: float
    """As `speed` set it. Ticks pass at `tick_rate` × `speed` × `pace`."""
    nodes: NotRequired[list[NodeAddress]]
    """In a fleet, when they have changed: in place of the welcome's."""


class GoodbyeMessage(TypedDict):
    """The server closes the connection."""

    type: Literal["goodbye"]
    tick: int
    """The room's."""
    reason: str
    """`timed_out` or `moved` (to another node), after which `resume` works; `restarted` (by `load_scene`), after which the client may join anew; or `replaced` (by another connection) or `room_closed`, after which the client should not try."""
    address: NotRequired[NodeAddress]
    """After `moved`: of the room's new node, if that is known."""


class SnapshotMessage(TypedDict):
    """Where things are."""

    type: Literal["snapshot"]
    tick: int
    """Of the state that it shows."""
    full: bool
    """If true, it holds all that the client can see, and any other entity that it has is gone."""
    jumped: NotRequired[bool]
    """There, and true, in the full one after a `seek`: don't blend into it."""
    time_scale: NotRequired[float]
    """As in a state, unless that is 1."""
    time: NotRequired[float]
    """As in a state, unless that is `tick` / `tick_rate`."""
    dropped_shapes: NotRequired[list[int]]
    """Those that will never be named again. Free each once nothing uses it."""
    dropped_materials: NotRequired[list[int]]
    """The same."""
    dropped_joints: NotRequired[list[int]]
    """Those that are gone, or hold no body that the client has."""
    missed: NotRequired[Missed]
    """After a skip."""
    data: NotRequired[bytes]
    """If it is packed: in place of all below, in the packed format."""
    bodies: NotRequired[list[BodyPose]]
    """Unless `full`, those in which something is new to the client."""
    soft_bodies: NotRequired[list[SoftBodyPose]]
    """Unless `full`, those that have moved."""
    projectiles: NotRequired[list[Projectile]]
    """Those in flight, as in a state."""
    removed: NotRequired[list[int]]
    """Ids from earlier snapshots that are gone, or out of the client's interest."""


class Missed(TypedDict):
    since: int
    """The tick of the client's last snapshot."""
    events: int
    """How many were left out."""
    removed: list[int]
    """The ids that it had, and that are gone."""


class BodyPose(TypedDict):
    id: int
    """The body."""
    position: list[float]
    """Of its origin."""
    rotation: list[float]
    """A unit quaternion."""
    character: NotRequired[CharacterState]
    """Of a character."""
    vehicle: NotRequired[VehiclePose]
    """Of a body with wheels."""


class VehiclePose(TypedDict):
    speed: float
    """m/s along `forward`, against the ground."""
    engine_speed: float
    """rad/s."""
    gear: int
    """From 1; -1 is reverse."""
    steer_angle: float
    """Above 0 is to the right."""
    wheels: list[WheelPose]
    """Those that it still has."""


class WheelPose(TypedDict):
    index: int
    """In the scene's list; the pieces of a cut vehicle share its wheels out."""
    position: list[float]
    """Of its hub, in the world."""
    rotation: list[float]
    """In the world: the body's own, steered and then rolled."""
    radius: float
    """Metres."""
    ground: NotRequired[int]
    """The body that it is on, unless it is in the air."""
    slip: float
    """The slip ratio: -1 is locked, and above 0 is wheelspin."""
    slip_angle: float
    """Above 0, it slides to its right."""


class SoftBodyPose(TypedDict):
    id: int
    """The soft body."""
    positions: list[list[float]]
    """Of its particles, in the world."""


class ShapeMessage(TypedDict):
    """What to draw. A plain one has the keys of a `mesh` too."""

    type: Literal["shape"]
    id: int
    """For descriptions to name."""
    primitive: NotRequired[Literal["box", "sphere", "capsule", "cylinder"]]
    """If it is one of these, and uncut."""
    size: NotRequired[list[float]]
    """That primitive's full lengths."""
    groups: list[MeshGroup]
    """Runs of triangles that are drawn alike."""
    data: NotRequired[bytes]
    """If it is packed: in place of a mesh's other keys."""
    origin: NotRequired[list[float]]
    """Of the packed vertices, in the body's frame."""
    precision: NotRequired[int]
    """They are in steps of 2^-`precision` metres."""
    parent: NotRequired[int]
    """The shape that `data` is coded against, if any."""
    vertices: NotRequired[list[list[float]]]
    """In the body's frame. One is repeated where UVs or groups meet."""
    uvs: NotRequired[list[list[float]]]
    """[u, v] for each vertex."""
    triangles: NotRequired[list[list[int]]]
    """Counter-clockwise from outside; curved shapes are faceted."""
    caps: NotRequired[list[int]]
    """Indices of the triangles that cuts made."""
    sources: NotRequired[list[int]]
    """For each triangle, the model's that it lies in; -1 for a cap, and -2 for a patch."""
    barycentrics: NotRequired[Any]
    """For each triangle, its three corners as weights of its source's three; null if it is the whole source, or has none."""


class MaterialMessage(TypedDict):
    """Has the keys of a material too, and `name` if the scene gave it one."""

    type: Literal["material"]
    density: float
    """kg/m³."""
    friction: float
    """Two combine as their geometric mean."""
    restitution: float
    """Two combine as the larger."""
    rolling_resistance: float
    """The drag on what rolls, as a share of its load; two combine as the larger."""
    hardness: float
    """A cut needs at least this much `power`."""
    color: NotRequired[str | list[float]]
    """For clients: `"#rrggbb"`, `"#rgb"` or [r, g, b] from 0 to 1; each may add alpha."""
    skin: NotRequired[Any]
    """How to draw its outside, beyond its colour: a name, or the game's own object."""
    axis: list[float]
    """Its grain, in the frame of the body or part; upright in a cap's UVs."""
    cap_size: float
    """Metres that a cap's texture spans."""
    cap: NotRequired[Any]
    """How to draw the faces that cuts make: a colour, a material's name, or the game's own object."""
    cap_by_angle: NotRequired[list[CapChoice]]
    """The first that fits a cut takes the place of `cap`."""
    name: NotRequired[str]
    """If the scene gave it one."""
    id: int
    """For descriptions to name."""


class BodiesMessage(TypedDict):
    """Describes bodies."""

    type: Literal["bodies"]
    bodies: list[BodyDescription]
    """One comes again if its shape or motion changes."""


class BodyDescription(TypedDict):
    id: int
    """The body."""
    name: NotRequired[str]
    """If it has one."""
    motion: Literal["dynamic", "static", "kinematic"]
    """How it moves."""
    mass: NotRequired[float]
    """kg, unless it is static."""
    shape: int
    """The id of an earlier `shape`."""
    material: int
    """The id of an earlier `material`."""
    sensor: NotRequired[bool]
    """There, and true, for a sensor."""
    data: NotRequired[Any]
    """If it has any."""
    layers: NotRequired[int]
    """Unless that is 1."""
    collides_with: NotRequired[int]
    """Unless that is all."""
    controller: NotRequired[Controller]
    """Of a character, for predicting it."""


class Controller(TypedDict):
    radius: float
    """Of its capsule."""
    height: float
    """Of its capsule."""
    gravity: float
    """m/s² along y."""
    step_height: float
    """As in a scene."""
    max_slope: float
    """As in a scene."""
    jump_speed: float
    """As in a scene."""
    acceleration: float
    """As in a scene."""
    air_acceleration: float
    """As in a scene."""
    push_force: float
    """As in a scene."""


class JointsMessage(TypedDict):
    """Describes joints other than grabs, for drawing ropes and springs."""

    type: Literal["joints"]
    joints: list[JointDescription]
    """One comes again when a cut passes it to a piece."""


class JointDescription(TypedDict):
    id: int
    """The joint."""
    name: NotRequired[str]
    """If it has one."""
    type: Literal["ball", "hinge", "slider", "fixed", "distance", "wheel"]
    """As in a scene."""
    a: NotRequired[int]
    """The first body, unless that is the world."""
    b: int
    """The second."""
    anchor_a: list[float]
    """Its end in the frame of `a`, or of the world."""
    anchor_b: list[float]
    """Its end in the frame of `b`."""
    spring: NotRequired[bool]
    """There, and true, if it has a spring as it is described."""


class ProjectilesMessage(TypedDict):
    """Describes projectiles, to a packed subscriber."""

    type: Literal["projectiles"]
    projectiles: list[ProjectileDescription]
    """The pellets of a shot share one."""


class ProjectileDescription(TypedDict):
    id: int
    """The first projectile."""
    count: NotRequired[int]
    """It stands for this many ids in a row, unless that is 1."""
    weapon: str
    """Its name."""
    shooter: NotRequired[int]
    """As in the `fire`."""


class SoftBodyMessage(TypedDict):
    """Describes a soft body, and again after each cut or tear that leaves it its id."""

    type: Literal["soft_body"]
    soft_body: SoftBodyDescription
    """As in a state with `meshes`, without `awake` and `positions`, and with the id of a `material`."""


class SoftBodyDescription(TypedDict):
    id: int
    """No other body or joint has the same."""
    name: NotRequired[str]
    """If it has one."""
    type: Literal["cloth", "balloon", "rope", "solid", "frame"]
    """A burst balloon is cloth."""
    mass: float
    """kg."""
    thickness: float
    """Metres; a rope's radius."""
    data: NotRequired[Any]
    """If it has any."""
    particles: int
    """How many it has."""
    triangles: list[list[int]]
    """Its surface, by particle; counter-clockwise from outside if it is closed."""
    segments: NotRequired[list[list[int]]]
    """Of a rope or a frame, by particle."""
    caps: NotRequired[list[SoftCap]]
    """Of a solid: the triangles that cuts and tears made, by their look."""
    uvs: NotRequired[list[list[float]]]
    """Of cloth: [u, v] for each particle. A state has them with `meshes`."""
    material: int
    """The id of an earlier `material`."""


class SpawnedEvent(TypedDict):
    """A command added a body or a joint."""

    type: Literal["event"]
    event: Literal["spawned"]
    id: int
    """The new body or joint."""
    tick: int
    """Of the first state that shows its result."""


class RemovedEvent(TypedDict):
    """A body or a joint is gone."""

    type: Literal["event"]
    event: Literal["removed"]
    id: int
    """The body or joint."""
    reason: NotRequired[str]
    """`command`, `expired`, `too_many`, `out_of_bounds` or, for a joint, `body_gone`."""
    tick: int
    """Of the first state that shows its result."""


class CutEvent(TypedDict):
    """A body was cut."""

    type: Literal["event"]
    event: Literal["cut"]
    body: int
    """The body."""
    pieces: list[int]
    """The bodies that stand in its place: itself alone if it lives on, and none if nothing is left."""
    cutter: NotRequired[int]
    """As in the command: a player's is its character."""
    tick: int
    """Of the first state that shows its result."""


class CutBlockedEvent(TypedDict):
    """A body withstood a cut."""

    type: Literal["event"]
    event: Literal["cut_blocked"]
    body: int
    """The body, or the joint."""
    reason: NotRequired[str]
    """`too_hard`, `not_cuttable` or `too_large`."""
    cutter: NotRequired[int]
    """As in the command: a player's is its character."""
    tick: int
    """Of the first state that shows its result."""


class ContactEvent(TypedDict):
    """Two bodies struck each other harder than the scene's `contact_threshold`."""

    type: Literal["event"]
    event: Literal["contact"]
    body: int
    """One of the two."""
    other: int
    """The other."""
    point: list[float]
    """In the world."""
    normal: list[float]
    """From `body` to `other`."""
    impulse: float
    """N·s."""
    tick: int
    """Of the first state that shows its result."""


class SensorEnterEvent(TypedDict):
    """A body began to overlap a sensor."""

    type: Literal["event"]
    event: Literal["sensor_enter"]
    sensor: int
    """The sensor."""
    body: int
    """The body that came or went."""
    tick: int
    """Of the first state that shows its result."""


class SensorExitEvent(TypedDict):
    """It ceased to."""

    type: Literal["event"]
    event: Literal["sensor_exit"]
    sensor: int
    """The sensor."""
    body: int
    """The body that came or went."""
    tick: int
    """Of the first state that shows its result."""


class JointBrokenEvent(TypedDict):
    """A joint gave way, or was severed."""

    type: Literal["event"]
    event: Literal["joint_broken"]
    joint: int
    """The joint, which is gone."""
    reason: NotRequired[str]
    """`overloaded` (past its `break_force` or `break_torque`), `cut` or `carved`."""
    tick: int
    """Of the first state that shows its result."""


class CarvedEvent(TypedDict):
    """A body was carved."""

    type: Literal["event"]
    event: Literal["carved"]
    body: int
    """The body."""
    pieces: list[int]
    """The bodies that stand in its place: itself alone if it lives on, and none if nothing is left."""
    cutter: NotRequired[int]
    """As in the command: a player's is its character."""
    tick: int
    """Of the first state that shows its result."""


class SeveredEvent(TypedDict):
    """A figure came apart."""

    type: Literal["event"]
    event: Literal["severed"]
    sections: list[Section]
    """Heaviest first, each with the ids of its `bodies` and the names of their `parts`."""
    tick: int
    """Of the first state that shows its result."""


class Section(TypedDict):
    bodies: list[int]
    """Joints still hold them together."""
    parts: list[str]
    """The names of their parts."""


class HazardEvent(TypedDict):
    """One of a body's `hazards` went off."""

    type: Literal["event"]
    event: Literal["hazard"]
    body: int
    """The body that had it."""
    part: NotRequired[str]
    """As in the hazard."""
    kind: NotRequired[str]
    """As in the hazard."""
    point: list[float]
    """In the world."""
    reason: str
    """`cut`, `carved`, `hit` or `blast`."""
    tick: int
    """Of the first state that shows its result."""


class TornEvent(TypedDict):
    """A soft body was strained past its `tear_strain`."""

    type: Literal["event"]
    event: Literal["torn"]
    body: int
    """The soft body."""
    point: list[float]
    """Where it was strained most, in the world."""
    pieces: list[int]
    """As a cut's: itself, if it still hangs together."""
    tick: int
    """Of the first state that shows its result."""


class FiredEvent(TypedDict):
    """A weapon was fired."""

    type: Literal["event"]
    event: Literal["fired"]
    projectile: int
    """The first pellet; the others' ids follow."""
    weapon: str
    """Its name."""
    shooter: NotRequired[int]
    """As in the `fire`."""
    origin: list[float]
    """In the world."""
    velocity: list[float]
    """As it was aimed, before any spread."""
    tick: int
    """Of the first state that shows its result."""


class HitEvent(TypedDict):
    """A projectile hit something."""

    type: Literal["event"]
    event: Literal["hit"]
    projectile: int
    """Its id."""
    weapon: str
    """Its name."""
    shooter: NotRequired[int]
    """As in the `fire`."""
    body: int
    """The body or soft body that was hit."""
    part: NotRequired[str]
    """The name of the compound's part, if it has one."""
    point: list[float]
    """On the surface, where that was at the instant."""
    normal: list[float]
    """Out of the body."""
    velocity: list[float]
    """Of the projectile, just before."""
    impulse: float
    """N·s that it handed over."""
    reason: str
    """What became of it: `stopped`, `pierced`, `ricocheted` or `bounced`."""
    tick: int
    """Of the first state that shows its result."""


class ExplosionEvent(TypedDict):
    """Something went off."""

    type: Literal["event"]
    event: Literal["explosion"]
    position: list[float]
    """In the world."""
    radius: float
    """Metres."""
    impulse: float
    """N·s/m² at its centre."""
    seed: int
    """For clients to draw it alike."""
    projectile: NotRequired[int]
    """That went off, if one did."""
    weapon: NotRequired[str]
    """That projectile's."""
    shooter: NotRequired[int]
    """As in the `fire`."""
    body: NotRequired[int]
    """Whose hazard went off, if one did."""
    cloud: NotRequired[Cloud]
    """If it raises a cloud."""
    tick: int
    """Of the first state that shows its result."""


class BlastedEvent(TypedDict):
    """The last explosion reached a body."""

    type: Literal["event"]
    event: Literal["blasted"]
    body: int
    """The body or soft body."""
    exposure: float
    """1 at the explosion's centre, and less with distance and cover: a measure for damage."""
    impulse: float
    """N·s."""
    point: list[float]
    """The nearest that was reached."""
    projectile: NotRequired[int]
    """As in the `explosion`."""
    shooter: NotRequired[int]
    """As in the `fire`."""
    tick: int
    """Of the first state that shows its result."""


_MessageEvent = TypedDict("_MessageEvent", {
    "from": NotRequired[str],  # The player who sent it, or whom an admin names.
})


class MessageEvent(_MessageEvent):
    """The game has something to say."""

    type: Literal["event"]
    event: Literal["message"]
    data: Any
    """As in the command."""
    tick: int
    """Of the first state that shows its result."""


class JoinedEvent(TypedDict):
    """A player came, or was given a new character."""

    type: Literal["event"]
    event: Literal["joined"]
    player: str
    """Its name."""
    character: NotRequired[int]
    """Its body, if it has one."""
    tick: int
    """Of the first state that shows its result."""


class LeftEvent(TypedDict):
    """A player has gone for good."""

    type: Literal["event"]
    event: Literal["left"]
    player: str
    """Its name."""
    character: NotRequired[int]
    """Its body, if it has one."""
    tick: int
    """Of the first state that shows its result."""


KerfEvent: TypeAlias = (
    SpawnedEvent
    | RemovedEvent
    | CutEvent
    | CutBlockedEvent
    | ContactEvent
    | SensorEnterEvent
    | SensorExitEvent
    | JointBrokenEvent
    | CarvedEvent
    | SeveredEvent
    | HazardEvent
    | TornEvent
    | FiredEvent
    | HitEvent
    | ExplosionEvent
    | BlastedEvent
    | MessageEvent
    | JoinedEvent
    | LeftEvent
)
"""Something happened."""

ServerMessage: TypeAlias = (
    WelcomeMessage
    | OkMessage
    | ErrorMessage
    | StateMessage
    | HeartbeatMessage
    | GoodbyeMessage
    | SnapshotMessage
    | ShapeMessage
    | MaterialMessage
    | BodiesMessage
    | JointsMessage
    | ProjectilesMessage
    | SoftBodyMessage
    | KerfEvent
)
"""Anything that the server sends."""

Query: TypeAlias = (
    RaycastQuery
    | SweepQuery
    | OverlapQuery
    | ArcQuery
)
"""Asks about a world."""

Request: TypeAlias = (
    HelloRequest
    | PingRequest
    | SubscribeRequest
    | SetInterestRequest
    | GetStateRequest
    | PauseRequest
    | PlayRequest
    | StepRequest
    | SpeedRequest
    | SeekRequest
    | GetMarksRequest
    | GetCloudsRequest
    | ListScenesRequest
    | LoadSceneRequest
    | InspectRequest
    | CreateRoomRequest
    | CloseRoomRequest
    | ListRoomsRequest
    | GoodbyeRequest
)
"""About the connection or the room."""

SoftBodyDef: TypeAlias = (
    ClothSoftBody
    | BalloonSoftBody
    | RopeSoftBody
    | SolidSoftBody
    | FrameSoftBody
)

ShapeDef: TypeAlias = (
    BoxShape
    | SphereShape
    | CapsuleShape
    | CylinderShape
    | HullShape
    | MeshShape
    | HeightfieldShape
    | CompoundShape
    | CsgShape
)

Command: TypeAlias = (
    SpawnCommand
    | RemoveCommand
    | SetCommand
    | ImpulseCommand
    | CutCommand
    | CarveCommand
    | FireCommand
    | ExplodeCommand
    | MoveCommand
    | DriveCommand
    | SetWindCommand
    | SetTimeScaleCommand
    | PoseCommand
    | GrabCommand
    | ReleaseCommand
    | BatchCommand
    | MessageCommand
    | JoinCommand
    | LeaveCommand
    | AddWeaponCommand
)
"""Changes a world, at a tick."""

ClientMessage: TypeAlias = (
    Command
    | Request
    | Query
)
"""Anything that a client may send."""
