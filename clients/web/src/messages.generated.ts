// Generated from the schema's tables by protocol/types. Do not edit: see docs/contributing.md.

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];
/** An entity's id or name. */
export type Target = number | string;
/** `"#rrggbb"`, or red, green and blue from 0 to 1. Each may add alpha. */
export type Color = string | readonly number[];
/** The game's own value. */
export type Json = unknown;

/** Anything that a client may send. */
export type ClientMessage =
  | Command
  | Request
  | Query;

/** Changes a world, at a tick. */
export type Command =
  | SpawnCommand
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
  | AddWeaponCommand;

/** Adds a body, a soft body or a joint. Raises `spawned`. */
export interface SpawnCommand {
  type: "spawn";
  /** As in a scene. */
  body?: BodyDef | undefined;
  /** In place of a body. */
  joint?: JointDef | undefined;
  /** In place of either. */
  soft_body?: SoftBodyDef | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

export interface BodyDef {
  /** Unique; commands may use it in place of the id. Range: up to 255 bytes. */
  name?: string | undefined;
  /** A kinematic body keeps the velocity that it is given. Default: `dynamic`. */
  motion?: "dynamic" | "static" | "kinematic" | undefined;
  /** In the body's own frame. */
  shape: ShapeDef;
  /** One of the scene's `materials`, or its own. */
  material?: MaterialDef | string | undefined;
  /** kg. Default: from the density. Range: 1e-9 to 1e15. */
  mass?: number | undefined;
  /** Of its origin. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** A quaternion, of any length but 0. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** Of its centre of mass, in m/s. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** rad/s. Default: [0, 0, 0]. Range: ±10000. */
  angular_velocity?: Readonly<Vec3> | undefined;
  /** 1/s. Default: 0. Range: 0 to 1e6. */
  linear_damping?: number | undefined;
  /** 1/s. Default: 0. Range: 0 to 1e6. */
  angular_damping?: number | undefined;
  /** A bit mask. Default: 1. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** Two bodies collide if each is in a layer that the other collides with. Default: 4294967295. Range: 0 to 4294967295. */
  collides_with?: number | undefined;
  /** If true, it collides with nothing, and raises events as bodies enter and leave it. Default: false. */
  sensor?: boolean | undefined;
  /** The world's axes that it can't move along or turn about. */
  lock?: readonly ("x" | "y" | "z" | "rx" | "ry" | "rz")[] | undefined;
  /** Makes a capsule walk by `move`. */
  character?: CharacterDef | undefined;
  /** Gives it wheels, for `drive`. */
  vehicle?: VehicleDef | undefined;
  /** Makes it feel the air. */
  aero?: AeroDef | undefined;
  /** Whether cuts part it. Default: if dynamic. */
  cuttable?: boolean | undefined;
  /** Metres by which a blade grows for this body; below 0, it shrinks. Default: 0. Range: -1000 to 1000. */
  cut_margin?: number | undefined;
  /** Whether a cut's `extend` counts for it. Default: true. */
  cut_extend?: boolean | undefined;
  /** What goes off when it is cut, carved, hit or blasted. Range: 0 to 64 items. */
  hazards?: readonly HazardDef[] | undefined;
  /** In its own frame: the pieces of a static body that hold one stay static. Default: its lowest point. Range: 0 to 1024 items. */
  anchors?: readonly Readonly<Vec3>[] | undefined;
  /** The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes. */
  data?: Json | undefined;
}

export type ShapeDef =
  | BoxShape
  | SphereShape
  | CapsuleShape
  | CylinderShape
  | HullShape
  | MeshShape
  | HeightfieldShape
  | CompoundShape
  | CsgShape;

/** Centred on the body's origin. */
export interface BoxShape {
  type: "box";
  /** Full lengths. Range: 0.0001 to 1e6. */
  size: Readonly<Vec3> | number;
}

/** Centred on the body's origin. */
export interface SphereShape {
  type: "sphere";
  /** Metres. Range: 0.0001 to 1e6. */
  radius: number;
}

/** Its height includes the round ends. */
export interface CapsuleShape {
  type: "capsule";
  /** Metres. Range: 0.0001 to 1e6. */
  radius: number;
  /** From end to end, along y. Range: 0.0001 to 1e6. */
  height: number;
}

/** Centred on the body's origin. */
export interface CylinderShape {
  type: "cylinder";
  /** Metres. Range: 0.0001 to 1e6. */
  radius: number;
  /** From end to end, along y. Range: 0.0001 to 1e6. */
  height: number;
}

/** The convex hull of some points. */
export interface HullShape {
  type: "hull";
  /** Not all in one plane. Range: 4 to 1e6 items. */
  points: readonly Readonly<Vec3>[];
}

/** Triangles, concave or not. It keeps its file's origin. */
export interface MeshShape {
  type: "mesh";
  /** OBJ, STL or glTF. Range: up to 4095 bytes. */
  file?: string | undefined;
  /** The file's own bytes; `file` is then only its name. */
  content?: Uint8Array | undefined;
  /** With `triangles`, in place of a file. Range: 3 to 12000000 items. */
  vertices?: readonly Readonly<Vec3>[] | undefined;
  /** Vertex indices from 0, counter-clockwise from outside. Range: 1 to 4000000 items. */
  triangles?: readonly (readonly [number, number, number])[] | undefined;
  /** [u, v] for each of the `vertices`; repeat a vertex to make a seam. Range: 0 to 12000000 items. */
  uvs?: readonly (readonly number[])[] | undefined;
  /** Multiplies the vertices. Default: 1. Range: 1e-9 to 1e9. */
  scale?: Readonly<Vec3> | number | undefined;
  /** Metres: then centres it on the origin, and gives its longest side this length. Range: 0.0001 to 1e6. */
  fit?: number | undefined;
  /** Metres: makes every open surface a sheet, and patches no hole. Range: 0.0001 to 1e6. */
  thickness?: number | undefined;
}

/** Level geometry over a grid that is centred on the body's origin in x and z. */
export interface HeightfieldShape {
  type: "heightfield";
  /** Rows follow each other along +z; each holds its heights along +x. Range: 2 to 4000000 items. */
  heights: readonly (readonly number[])[];
  /** Full lengths along x and z. Range: 0.0001 to 1e6. */
  size: readonly [number, number];
  /** Cells to leave out, each as [row, column] from 0. Range: 0 to 4000000 items. */
  holes?: readonly (readonly number[])[] | undefined;
}

/** Several shapes in one body. */
export interface CompoundShape {
  type: "compound";
  /** They move as one. Range: 1 to 4096 items. */
  parts: readonly PartDef[];
}

export interface PartDef {
  /** Any shape. */
  shape: ShapeDef;
  /** In the compound's frame. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** In the compound's frame. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** The game's own. Range: up to 255 bytes. */
  name?: string | undefined;
  /** Of this part alone. Default: the body's. */
  material?: MaterialDef | string | undefined;
}

export interface MaterialDef {
  /** kg/m³. Default: 1000. Range: 0.0001 to 1e9. */
  density?: number | undefined;
  /** Two combine as their geometric mean. Default: 0.6. Range: 0 to 100. */
  friction?: number | undefined;
  /** Two combine as the larger. Default: 0. Range: 0 to 1. */
  restitution?: number | undefined;
  /** The drag on what rolls, as a share of its load; two combine as the larger. Default: 0. Range: 0 to 1. */
  rolling_resistance?: number | undefined;
  /** A cut needs at least this much `power`. Default: 1. Range: 0 to 1e15. */
  hardness?: number | undefined;
  /** For clients: `"#rrggbb"`, `"#rgb"` or [r, g, b] from 0 to 1; each may add alpha. */
  color?: Color | undefined;
  /** How to draw its outside, beyond its colour: a name, or the game's own object. Range: up to 4096 bytes. */
  skin?: Json | undefined;
  /** Its grain, in the frame of the body or part; upright in a cap's UVs. Default: [0, 1, 0]. Range: ±1e9. */
  axis?: Readonly<Vec3> | undefined;
  /** Metres that a cap's texture spans. Default: 1. Range: 0.0001 to 1e6. */
  cap_size?: number | undefined;
  /** How to draw the faces that cuts make: a colour, a material's name, or the game's own object. Range: up to 4096 bytes. */
  cap?: Json | undefined;
  /** The first that fits a cut takes the place of `cap`. Range: 0 to 8 items. */
  cap_by_angle?: readonly CapChoiceDef[] | undefined;
}

export interface CapChoiceDef {
  /** Between the cut's normal and the `axis`: 0 is a cut across it, and π/2 one along it. Range: 0 to 1.6. */
  max_angle: number;
  /** As a material's. Range: up to 4096 bytes. */
  cap: Json;
}

/** One solid made of two. */
export interface CsgShape {
  type: "csg";
  /** What is done to `a` with `b`. Default: `subtract`. */
  op?: "subtract" | "intersect" | "union" | undefined;
  /** Any solid, as a part, or as a shape with a part's other keys beside its `type`. Default: required. */
  a?: PartDef | undefined;
  /** The same. The result has the names and materials of `a`. Default: required. */
  b?: PartDef | undefined;
}

export interface CharacterDef {
  /** The highest step that it walks up or down. Default: 0.35. Range: 0 to 100. */
  step_height?: number | undefined;
  /** It slides down anything steeper. Default: 0.8. Range: 0 to 1.5. */
  max_slope?: number | undefined;
  /** m/s. Default: 5. Range: 0 to 1e5. */
  jump_speed?: number | undefined;
  /** m/s² towards the velocity wanted, on the ground. Default: 50. Range: 0 to 1e9. */
  acceleration?: number | undefined;
  /** The same off it. Default: 10. Range: 0 to 1e9. */
  air_acceleration?: number | undefined;
  /** N: the most with which it pushes what is in its way. Default: 500. Range: 0 to 1e12. */
  push_force?: number | undefined;
}

export interface VehicleDef {
  /** Each looks for the ground below it. Range: 1 to 64 items. */
  wheels: readonly WheelDef[];
  /** In the body's frame. Default: [0, 0, -1]. */
  forward?: Readonly<Vec3> | undefined;
  /** In the body's frame. Default: [0, 1, 0]. */
  up?: Readonly<Vec3> | undefined;
  /** With its gears. */
  engine?: EngineDef | undefined;
  /** At full lock. Default: 0.6. Range: 0 to 1.5. */
  steer_angle?: number | undefined;
  /** rad/s; 0 is at once. Default: 2.5. Range: 0 to 10000. */
  steer_speed?: number | undefined;
  /** At 1, all wheels roll about one point; at 0, those of an axle stay parallel. Default: 1. Range: 0 to 1. */
  ackermann?: number | undefined;
  /** Never acts on the handbrake. Default: true. */
  anti_lock?: boolean | undefined;
  /** Keeps driven wheels from spinning. Default: true. */
  traction_control?: boolean | undefined;
  /** With no throttle, it brakes once it has all but stopped. Default: true. */
  auto_hold?: boolean | undefined;
}

export interface WheelDef {
  /** Of its hub, in the body's frame, with the suspension fully extended. Range: ±1e6. */
  position: Readonly<Vec3>;
  /** Metres. Default: 0.35. Range: 0.0001 to 1e6. */
  radius?: number | undefined;
  /** kg·m² about its axle. Default: 3% of its load, at the rim. Range: 0 to 1e+18. */
  inertia?: number | undefined;
  /** Its spring and damper. */
  suspension?: SuspensionDef | undefined;
  /** Its grip. */
  tire?: TireDef | undefined;
  /** N·m. Default: enough to lock it. Range: 0 to 1e+18. */
  brake_torque?: number | undefined;
  /** N·m. Default: enough to lock it. Range: 0 to 1e+18. */
  handbrake_torque?: number | undefined;
  /** Whether `steer` turns it. Default: if it is a front wheel. */
  steered?: boolean | undefined;
  /** Whether the engine turns it. Default: unless the body is an aircraft. */
  driven?: boolean | undefined;
  /** Whether the handbrake holds it. Default: unless it is a front wheel. */
  handbrake?: boolean | undefined;
}

export interface SuspensionDef {
  /** Metres, up to a hard stop. Default: 0.25. Range: 0 to 1e6. */
  travel?: number | undefined;
  /** Hz with its share of the chassis, so that it sags by g / (2π frequency)². Default: 1.5. Range: 0 to 1000. */
  frequency?: number | undefined;
  /** N/m. Default: from the frequency. Range: 0 to 1e+18. */
  stiffness?: number | undefined;
  /** 1 is critical. Default: 0.5. Range: 0 to 100. */
  damping_ratio?: number | undefined;
  /** The rate of a bar to the wheel opposite, as a share of the stiffness. Default: 0.5. Range: 0 to 100. */
  anti_roll?: number | undefined;
}

export interface TireDef {
  /** The peak grip is the geometric mean of this and the ground's. Default: 1.6. Range: 0 to 100. */
  friction?: number | undefined;
  /** The share of the peak that is left when it slides. Default: 0.8. Range: 0 to 1. */
  sliding?: number | undefined;
  /** The slip ratio at which it grips most. Default: 0.12. Range: 0.01 to 0.5. */
  peak_slip?: number | undefined;
  /** The same for the slip angle. Default: 0.12. Range: 0.01 to 0.5. */
  peak_angle?: number | undefined;
  /** As a share of its load. Default: 0.012. Range: 0 to 1. */
  rolling_resistance?: number | undefined;
}

export interface EngineDef {
  /** N·m, before the gears. Default: what gives 6 m/s² in first gear. Range: 0 to 1e+18. */
  torque?: number | undefined;
  /** W. Default: 100 for each kilogram. Range: 0 to 1e+18. */
  power?: number | undefined;
  /** m/s. Default: 50. Range: 0 to 1e5. */
  top_speed?: number | undefined;
  /** m/s. Default: 12. Range: 0 to 1e5. */
  reverse_speed?: number | undefined;
  /** The share of its torque that holds the car back with no throttle. Default: 0.05. Range: 0 to 1. */
  braking?: number | undefined;
  /** rad/s. Default: 85. Range: 0 to 10000. */
  idle_speed?: number | undefined;
  /** rad/s. Default: 680. Range: 1 to 10000. */
  max_speed?: number | undefined;
  /** Turns of the engine for each of the wheels, falling from first gear. They change by themselves. Default: a direct drive. Range: 0 to 24 items. */
  gears?: readonly number[] | undefined;
  /** Seconds without drive, at each change. Default: 0.2. Range: 0 to 60. */
  shift_time?: number | undefined;
}

export interface AeroDef {
  /** The drag coefficient of the body itself. Default: 0.5. Range: 0 to 100. */
  drag?: number | undefined;
  /** m² that the coefficient refers to. Default: what the shape shows to the airflow. Range: 0 to 1e12. */
  area?: number | undefined;
  /** Flat surfaces: wings, tailplanes, fins, sails. Range: 0 to 256 items. */
  wings?: readonly WingDef[] | undefined;
  /** Propellers and rockets. Range: 0 to 256 items. */
  thrusters?: readonly ThrusterDef[] | undefined;
  /** An earlier body, whose controls it follows while joints connect the two. Default: itself. */
  controlled_by?: Target | undefined;
}

export interface WingDef {
  /** Of its middle, a quarter of the chord behind the leading edge. Default: [0, 0, 0]. Range: ±1e6. */
  position?: Readonly<Vec3> | undefined;
  /** Towards the leading edge. Default: [0, 0, -1]. */
  forward?: Readonly<Vec3> | undefined;
  /** The way that it lifts; a fin's is +x. Default: [0, 1, 0]. */
  up?: Readonly<Vec3> | undefined;
  /** Metres. Default: 1. Range: 0.0001 to 1e6. */
  span?: number | undefined;
  /** Metres. Default: 1. Range: 0.0001 to 1e6. */
  chord?: number | undefined;
  /** Of the whole wing that it is a part of. Default: span / chord. Range: 0 to 1e6. */
  aspect_ratio?: number | undefined;
  /** The angle by which the leading edge is raised. Default: 0. Range: -1 to 1. */
  incidence?: number | undefined;
  /** The lift coefficient at no angle of attack. Default: 0. Range: -2 to 2. */
  camber?: number | undefined;
  /** Per radian. Default: from the aspect ratio. Range: 0 to 100. */
  lift_slope?: number | undefined;
  /** Of attack. Default: 0.26. Range: 0.01 to 1. */
  stall_angle?: number | undefined;
  /** The coefficient of profile drag. Default: 0.01. Range: 0 to 100. */
  drag?: number | undefined;
  /** Oswald's factor, for induced drag. Default: 0.85. Range: 0.1 to 1. */
  efficiency?: number | undefined;
  /** Its control surface. */
  controls?: DeflectionDef | undefined;
}

export interface DeflectionDef {
  /** For each unit of `throttle`. Default: 0. Range: -1 to 1. */
  throttle?: number | undefined;
  /** For each unit of `pitch`. Default: 0. Range: -1 to 1. */
  pitch?: number | undefined;
  /** For each unit of `roll`. Default: 0. Range: -1 to 1. */
  roll?: number | undefined;
  /** For each unit of `yaw`. Default: 0. Range: -1 to 1. */
  yaw?: number | undefined;
  /** For each unit of `flaps`. Default: 0. Range: -1 to 1. */
  flaps?: number | undefined;
}

export interface ThrusterDef {
  /** Where it pushes. Default: [0, 0, 0]. Range: ±1e6. */
  position?: Readonly<Vec3> | undefined;
  /** The way that it pushes the body. Default: [0, 0, -1]. */
  direction?: Readonly<Vec3> | undefined;
  /** N at full power. Default: 4 for each kilogram. Range: 0 to 1e+18. */
  thrust?: number | undefined;
  /** The airspeed at which a propeller's thrust is gone; 0 makes it a rocket. Default: 0. Range: 0 to 1e5. */
  pitch_speed?: number | undefined;
  /** Whether its power may go down to -1. Default: false. */
  reversible?: boolean | undefined;
  /** What sets its power. */
  controls?: PowerDef | undefined;
}

export interface PowerDef {
  /** For each unit of `throttle`. Default: 1. Range: -1 to 1. */
  throttle?: number | undefined;
  /** For each unit of `pitch`. Default: 0. Range: -1 to 1. */
  pitch?: number | undefined;
  /** For each unit of `roll`. Default: 0. Range: -1 to 1. */
  roll?: number | undefined;
  /** For each unit of `yaw`. Default: 0. Range: -1 to 1. */
  yaw?: number | undefined;
  /** For each unit of `flaps`. Default: 0. Range: -1 to 1. */
  flaps?: number | undefined;
}

export interface HazardDef {
  /** The name of some of a compound's parts. Default: the whole body. Range: up to 255 bytes. */
  part?: string | undefined;
  /** The game's own word for it, which the event repeats. Range: up to 255 bytes. */
  kind?: string | undefined;
  /** If false, it goes off once. Default: false. */
  repeats?: boolean | undefined;
  /** In its middle or, if it repeats, where it is damaged. Default: none. */
  explosion?: ExplosionDef | undefined;
  /** Seconds until that. Default: 0. Range: 0 to 3600. */
  delay?: number | undefined;
}

export interface ExplosionDef {
  /** Metres at which its impulse has fallen to nothing. Range: 0.0001 to 1e6. */
  radius: number;
  /** N·s for each m² that a body shows, at its centre. Range: 0 to 1e12. */
  impulse: number;
  /** For a `cloud`. */
  cloud_size?: CloudSizeDef | undefined;
  /** Whether a mushroom cloud rises. Default: false. */
  cloud?: boolean | undefined;
}

export interface CloudSizeDef {
  /** Metres that its cap rises. Default: 3 × the explosion's radius. Range: 0.0001 to 1e6. */
  height?: number | undefined;
  /** Metres that the cap grows to. Default: the explosion's. Range: 0.0001 to 1e6. */
  radius?: number | undefined;
  /** Seconds. Default: 2 × the root of that radius. Range: 0.000001 to 3600. */
  duration?: number | undefined;
}

export interface JointDef {
  /** Unique among bodies and joints. Range: up to 255 bytes. */
  name?: string | undefined;
  /** See above. */
  type: "ball" | "hinge" | "slider" | "fixed" | "distance" | "wheel";
  /** The first body. Default: the world. */
  a?: Target | undefined;
  /** The second body. */
  b: Target;
  /** In the world, as the joint is made. Default: the centre of mass of `b`; for a distance joint, of `a`. Range: ±1e9. */
  anchor?: Readonly<Vec3> | undefined;
  /** A distance joint's end on `b`, in the world. Default: the centre of mass of `b`. Range: ±1e9. */
  anchor_b?: Readonly<Vec3> | undefined;
  /** In the world; a wheel's axle. Default: [1, 0, 0]. */
  axis?: Readonly<Vec3> | undefined;
  /** The way that a wheel travels, and the axis that it is steered about. Default: [0, 1, 0]. */
  suspension?: Readonly<Vec3> | undefined;
  /** How far a ball joint's axis may swing; 0 is no limit. Default: 0. Range: 0 to 3.1416. */
  cone?: number | undefined;
  /** The lowest and highest value of a joint's coordinate. Default: none. Range: -1000000000 to 1e9. */
  limits?: readonly [number, number] | undefined;
  /** Drives the coordinate. Default: none. */
  motor?: MotorDef | undefined;
  /** Pulls it towards a target. Default: none. */
  spring?: SpringDef | undefined;
  /** A wheel joint's angle about its `suspension`. Default: none. Range: -6.28 to 6.28. */
  steer?: number | undefined;
  /** N past which it breaks; 0 is never. Default: 0. Range: 0 to 1e+20. */
  break_force?: number | undefined;
  /** N·m past which it breaks; 0 is never. Default: 0. Range: 0 to 1e+20. */
  break_torque?: number | undefined;
  /** Whether the two bodies still collide with each other. Default: false. */
  collide?: boolean | undefined;
  /** A cut or carve with this much `power` severs it; 0 is never. Default: 0. Range: 0 to 1e15. */
  hardness?: number | undefined;
  /** Metres from the joint within which one meets it. Default: 0.05. Range: 0 to 1000. */
  cut_radius?: number | undefined;
}

export interface MotorDef {
  /** Of `b` against `a`, in m/s or rad/s. Default: 0. Range: -100000 to 1e5. */
  speed?: number | undefined;
  /** N, or N·m about an axis; 0 switches it off. With no speed, it is friction. Default: 0. Range: 0 to 1e+20. */
  max_force?: number | undefined;
}

export interface SpringDef {
  /** Hz, which acts the same at any mass. Default: 0. Range: 0 to 10000. */
  frequency?: number | undefined;
  /** 1 is critical. Default: 0. Range: 0 to 1e6. */
  damping_ratio?: number | undefined;
  /** In place of a frequency: N/m, or N·m/rad. Default: 0. Range: 0 to 1e+20. */
  stiffness?: number | undefined;
  /** N·s/m, or N·m·s/rad. Default: 0. Range: 0 to 1e+20. */
  damping?: number | undefined;
  /** Where it rests, from where the joint was made. Default: 0. Range: -1000000000 to 1e9. */
  target?: number | undefined;
  /** 0 is no limit. Default: 0. Range: 0 to 1e+20. */
  max_force?: number | undefined;
}

export type SoftBodyDef =
  | ClothSoftBody
  | BalloonSoftBody
  | RopeSoftBody
  | SolidSoftBody
  | FrameSoftBody;

export interface AttachmentDef {
  /** Their indices. Range: 0 to 1e6 items. */
  particles?: readonly number[] | undefined;
  /** Of a box in the world. Default: [0, 0, 0]. Range: ±1e9. */
  center?: Readonly<Vec3> | undefined;
  /** Its full lengths. The particles in it are taken too. Default: no box. Range: 0 to 1e9. */
  size?: Readonly<Vec3> | number | undefined;
  /** A rigid body that carries them, and feels their pull. Default: the world. */
  body?: Target | undefined;
}

/** A sheet, from a grid or any triangles. */
export interface ClothSoftBody {
  type: "cloth";
  /** Of a grid in its own x-z plane, around its origin. Range: 0.0001 to 10000. */
  size?: readonly [number, number] | undefined;
  /** [nx, nz]. Particle `j * nx + i` is number i along +x and number j along +z. Default: [16, 16]. Range: 2 to 1e6. */
  resolution?: readonly [number, number] | undefined;
  /** In place of a grid. Each becomes the particle with its index. Range: 3 to 1e6 items. */
  vertices?: readonly Readonly<Vec3>[] | undefined;
  /** Of those vertices. Range: 1 to 4000000 items. */
  triangles?: readonly (readonly [number, number, number])[] | undefined;
  /** [u, v] for each of them. Range: 0 to 1e6 items. */
  uvs?: readonly (readonly number[])[] | undefined;
  /** In place of either: OBJ, STL or glTF, whose equal vertices are welded. Range: up to 4095 bytes. */
  file?: string | undefined;
  /** Multiplies the vertices. Default: 1. Range: 1e-9 to 1e9. */
  scale?: Readonly<Vec3> | number | undefined;
  /** N/m: tension across a metre, over the strain. 0 barely stretches at any mass. Default: 0. Range: 0 to 1e15. */
  stretch?: number | undefined;
  /** N/m. 0 is a thousandth of the stretch. Default: 0. Range: 0 to 1e15. */
  shear?: number | undefined;
  /** N·m. 0 is limp. Default: 1e-4 for each kg/m². Range: 0 to 1e15. */
  bending?: number | undefined;
  /** Unique among bodies and joints. Range: up to 255 bytes. */
  name?: string | undefined;
  /** Of its own frame. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** A quaternion, of any length but 0. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** m/s. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000. */
  angular_velocity?: Readonly<Vec3> | undefined;
  /** kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15. */
  mass?: number | undefined;
  /** For its friction, hardness and look. */
  material?: MaterialDef | string | undefined;
  /** Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100. */
  thickness?: number | undefined;
  /** Indices of particles that stay where they are. Range: 0 to 1e6 items. */
  pins?: readonly number[] | undefined;
  /** Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items. */
  attachments?: readonly AttachmentDef[] | undefined;
  /** Whether it collides with itself. Default: false. */
  self_collision?: boolean | undefined;
  /** Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100. */
  tear_strain?: number | undefined;
  /** 1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6. */
  damping?: number | undefined;
  /** Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100. */
  drag?: number | undefined;
  /** The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100. */
  lift?: number | undefined;
  /** A bit mask. Default: 1. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** As a body's. Default: 4294967295. Range: 0 to 4294967295. */
  collides_with?: number | undefined;
  /** Whether cuts part it. Default: true. */
  cuttable?: boolean | undefined;
  /** The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes. */
  data?: Json | undefined;
}

/** A skin around a gas. Once it bursts, it is cloth. */
export interface BalloonSoftBody {
  type: "balloon";
  /** A closed one. */
  shape: ShapeDef;
  /** Cells along its longest side. Default: to suit its shape. Range: 1 to 256. */
  resolution?: number | undefined;
  /** Pa above the air outside, at the shape's own volume. Default: 0. Range: 0 to 1e15. */
  pressure?: number | undefined;
  /** N/m: tension across a metre, over the strain. 0 barely stretches at any mass. Default: 0. Range: 0 to 1e15. */
  stretch?: number | undefined;
  /** N/m. 0 is a thousandth of the stretch. Default: 0. Range: 0 to 1e15. */
  shear?: number | undefined;
  /** N·m. 0 is limp. Default: 1e-4 for each kg/m². Range: 0 to 1e15. */
  bending?: number | undefined;
  /** Unique among bodies and joints. Range: up to 255 bytes. */
  name?: string | undefined;
  /** Of its own frame. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** A quaternion, of any length but 0. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** m/s. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000. */
  angular_velocity?: Readonly<Vec3> | undefined;
  /** kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15. */
  mass?: number | undefined;
  /** For its friction, hardness and look. */
  material?: MaterialDef | string | undefined;
  /** Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100. */
  thickness?: number | undefined;
  /** Indices of particles that stay where they are. Range: 0 to 1e6 items. */
  pins?: readonly number[] | undefined;
  /** Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items. */
  attachments?: readonly AttachmentDef[] | undefined;
  /** Whether it collides with itself. Default: false. */
  self_collision?: boolean | undefined;
  /** Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100. */
  tear_strain?: number | undefined;
  /** 1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6. */
  damping?: number | undefined;
  /** Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100. */
  drag?: number | undefined;
  /** The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100. */
  lift?: number | undefined;
  /** A bit mask. Default: 1. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** As a body's. Default: 4294967295. Range: 0 to 4294967295. */
  collides_with?: number | undefined;
  /** Whether cuts part it. Default: true. */
  cuttable?: boolean | undefined;
  /** The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes. */
  data?: Json | undefined;
}

/** A chain of segments, as thick to each side as its `thickness`. */
export interface RopeSoftBody {
  type: "rope";
  /** Particle 0, in its own frame. Range: ±1e9. */
  from: Readonly<Vec3>;
  /** The last particle. Range: ±1e9. */
  to: Readonly<Vec3>;
  /** One fewer than the particles. Default: 20. Range: 1 to 999999. */
  segments?: number | undefined;
  /** Metres. A slack rope starts in a sag. Default: from `from` to `to`. Range: 0.0001 to 10000. */
  length?: number | undefined;
  /** N: tension over the strain. 0 barely stretches at any mass. Default: 0. Range: 0 to 1e15. */
  stretch?: number | undefined;
  /** N·m². Default: 0. Range: 0 to 1e15. */
  bending?: number | undefined;
  /** Unique among bodies and joints. Range: up to 255 bytes. */
  name?: string | undefined;
  /** Of its own frame. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** A quaternion, of any length but 0. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** m/s. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000. */
  angular_velocity?: Readonly<Vec3> | undefined;
  /** kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15. */
  mass?: number | undefined;
  /** For its friction, hardness and look. */
  material?: MaterialDef | string | undefined;
  /** Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100. */
  thickness?: number | undefined;
  /** Indices of particles that stay where they are. Range: 0 to 1e6 items. */
  pins?: readonly number[] | undefined;
  /** Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items. */
  attachments?: readonly AttachmentDef[] | undefined;
  /** Whether it collides with itself. Default: false. */
  self_collision?: boolean | undefined;
  /** Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100. */
  tear_strain?: number | undefined;
  /** 1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6. */
  damping?: number | undefined;
  /** Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100. */
  drag?: number | undefined;
  /** The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100. */
  lift?: number | undefined;
  /** A bit mask. Default: 1. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** As a body's. Default: 4294967295. Range: 0 to 4294967295. */
  collides_with?: number | undefined;
  /** Whether cuts part it. Default: true. */
  cuttable?: boolean | undefined;
  /** The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes. */
  data?: Json | undefined;
}

/** A shape filled with tetrahedra. */
export interface SolidSoftBody {
  type: "solid";
  /** A closed one. */
  shape: ShapeDef;
  /** Cells along its longest side. Default: to suit its shape. Range: 1 to 256. */
  resolution?: number | undefined;
  /** Pa. Default: 1e5. Range: 0.001 to 1e15. */
  youngs_modulus?: number | undefined;
  /** Near 0.5, it keeps its volume. Default: 0.3. Range: 0 to 0.499. */
  poisson?: number | undefined;
  /** Strain past it stays; the rest springs back. Default: never. Range: 0 to 100. */
  yield_strain?: number | undefined;
  /** Unique among bodies and joints. Range: up to 255 bytes. */
  name?: string | undefined;
  /** Of its own frame. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** A quaternion, of any length but 0. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** m/s. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000. */
  angular_velocity?: Readonly<Vec3> | undefined;
  /** kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15. */
  mass?: number | undefined;
  /** For its friction, hardness and look. */
  material?: MaterialDef | string | undefined;
  /** Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100. */
  thickness?: number | undefined;
  /** Indices of particles that stay where they are. Range: 0 to 1e6 items. */
  pins?: readonly number[] | undefined;
  /** Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items. */
  attachments?: readonly AttachmentDef[] | undefined;
  /** Whether it collides with itself. Default: false. */
  self_collision?: boolean | undefined;
  /** Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100. */
  tear_strain?: number | undefined;
  /** 1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6. */
  damping?: number | undefined;
  /** Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100. */
  drag?: number | undefined;
  /** The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100. */
  lift?: number | undefined;
  /** A bit mask. Default: 1. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** As a body's. Default: 4294967295. Range: 0 to 4294967295. */
  collides_with?: number | undefined;
  /** Whether cuts part it. Default: true. */
  cuttable?: boolean | undefined;
  /** The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes. */
  data?: Json | undefined;
}

/** Nodes joined by beams, which turn freely at their ends. */
export interface FrameSoftBody {
  type: "frame";
  /** Each becomes the particle with its index. Range: 2 to 1e6 items. */
  nodes: readonly Readonly<Vec3>[];
  /** Each is [a, b] of its nodes, and may go on with its own `stiffness`, `yield_strain` and `tear_strain`. Range: 1 to 4000000 items. */
  beams: readonly (readonly number[])[];
  /** N/m of each beam. 0 is as stiff as can be. Default: 0. Range: 0 to 1e15. */
  stiffness?: number | undefined;
  /** Strain past it stays in a beam. Default: never. Range: 0 to 100. */
  yield_strain?: number | undefined;
  /** Panels that collide in place of the beams, and bear no load. Range: 1 to 4000000 items. */
  triangles?: readonly (readonly [number, number, number])[] | undefined;
  /** Each node's share of the mass, on any scale. Default: equal. Range: 2 to 1e6 items. */
  weights?: readonly number[] | undefined;
  /** Unique among bodies and joints. Range: up to 255 bytes. */
  name?: string | undefined;
  /** Of its own frame. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** A quaternion, of any length but 0. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** m/s. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** rad/s, about its centre of mass. Default: [0, 0, 0]. Range: ±10000. */
  angular_velocity?: Readonly<Vec3> | undefined;
  /** kg, pinned particles included. Default: 1. Range: 1e-9 to 1e15. */
  mass?: number | undefined;
  /** For its friction, hardness and look. */
  material?: MaterialDef | string | undefined;
  /** Metres that particles rest from what they touch. Default: 0.01. Range: 0.0001 to 100. */
  thickness?: number | undefined;
  /** Indices of particles that stay where they are. Range: 0 to 1e6 items. */
  pins?: readonly number[] | undefined;
  /** Fix particles to rigid bodies, or pin all in a box. Range: 0 to 1024 items. */
  attachments?: readonly AttachmentDef[] | undefined;
  /** Whether it collides with itself. Default: false. */
  self_collision?: boolean | undefined;
  /** Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts. Default: never. Range: 0 to 100. */
  tear_strain?: number | undefined;
  /** 1/s, of all but its rigid motion. Default: 1 for cloth and rope, else 4. Range: 0 to 1e6. */
  damping?: number | undefined;
  /** Coefficient of the air's force, face on. Default: cloth 1.28, rope 1.2, balloon 0.7, else 0. Range: 0 to 100. */
  drag?: number | undefined;
  /** The same at a grazing angle; a thin wing has up to 6.28. Default: as `drag`. Range: 0 to 100. */
  lift?: number | undefined;
  /** A bit mask. Default: 1. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** As a body's. Default: 4294967295. Range: 0 to 4294967295. */
  collides_with?: number | undefined;
  /** Whether cuts part it. Default: true. */
  cuttable?: boolean | undefined;
  /** The game's own: handed to clients, and inherited by pieces. Range: up to 65536 bytes. */
  data?: Json | undefined;
}

/** Takes away a joint, or a body and its joints. Raises `removed`. */
export interface RemoveCommand {
  type: "remove";
  /** A body, a soft body or a joint; or the id of a projectile. */
  target: Target;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Places a body or sets it moving, or changes a joint. What a `motor` or a `spring` leaves out stays as it is. */
export interface SetCommand {
  type: "set";
  /** A body, a soft body or a joint. */
  target: Target;
  /** Of a body's origin, or a soft body's centre of mass. Default: unchanged. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** A quaternion. Default: unchanged. */
  rotation?: Readonly<Quat> | undefined;
  /** Of its centre of mass, in m/s. Default: unchanged. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** rad/s. Default: unchanged. Range: ±10000. */
  angular_velocity?: Readonly<Vec3> | undefined;
  /** From dynamic to kinematic, or back. Default: unchanged. */
  motion?: "dynamic" | "static" | "kinematic" | undefined;
  /** The lowest and highest value of a joint's coordinate. Default: unchanged. Range: -1000000000 to 1e9. */
  limits?: readonly [number, number] | undefined;
  /** Drives the coordinate. Default: unchanged. */
  motor?: MotorDef | undefined;
  /** Pulls it towards a target. Default: unchanged. */
  spring?: SpringDef | undefined;
  /** A wheel joint's angle about its `suspension`. Default: unchanged. Range: -6.28 to 6.28. */
  steer?: number | undefined;
  /** The particles of a soft body that `position`, `velocity` and `release` act on. Default: all. */
  selection?: SelectionDef | undefined;
  /** Frees them of pins and attachments. Default: false. */
  release?: boolean | undefined;
  /** A soft body's new ones, which are made last. Range: 0 to 1024 items. */
  attachments?: readonly AttachmentDef[] | undefined;
  /** A balloon's. Default: unchanged. Range: 0 to 1e15. */
  pressure?: number | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

export interface SelectionDef {
  /** Their indices. Range: 0 to 1e6 items. */
  particles?: readonly number[] | undefined;
  /** Of a box in the world. Default: [0, 0, 0]. Range: ±1e9. */
  center?: Readonly<Vec3> | undefined;
  /** Its full lengths. The particles in it are taken too. Default: no box. Range: 0 to 1e9. */
  size?: Readonly<Vec3> | number | undefined;
}

/** Strikes a dynamic body. */
export interface ImpulseCommand {
  type: "impulse";
  /** A body or a soft body. */
  target: Target;
  /** N·s. Range: ±1e15. */
  impulse: Readonly<Vec3>;
  /** In the world. Default: the centre of mass. Range: ±1e9. */
  point?: Readonly<Vec3> | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Parts bodies with a plane or a blade. Raises `cut` or `cut_blocked`; a miss is no error. See Cuts. */
export interface CutCommand {
  type: "cut";
  /** On an endless plane, in the world. Range: ±1e9. */
  point?: Readonly<Vec3> | undefined;
  /** Of that plane; of any length. */
  normal?: Readonly<Vec3> | undefined;
  /** In place of a plane: the corners of the area swept, in the world. Range: 3 to 4 items. */
  blade?: readonly Readonly<Vec3>[] | undefined;
  /** The one body to cut. Default: all that it meets. */
  target?: Target | undefined;
  /** Against the `hardness` of materials and joints. Default: 1. Range: 0 to 1e15. */
  power?: number | undefined;
  /** m/s at which the two sides part. Default: 0. Range: 0 to 1e5. */
  push?: number | undefined;
  /** Metres by which the blade grows on every side. Default: 0. Range: 0 to 1e6. */
  extend?: number | undefined;
  /** Metres of the slot that it burns wherever it reaches. Default: 0. Range: 0 to 1e6. */
  width?: number | undefined;
  /** It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1. */
  seen_tick?: number | undefined;
  /** A body that its events name, to tell who made it. */
  cutter?: Target | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Takes a shape out of a body, trims the body to it, or adds it. Raises `carved` or `cut_blocked`. */
export interface CarveCommand {
  type: "carve";
  /** The one body to carve. Default: for `subtract`, all that it meets. */
  target?: Target | undefined;
  /** What it does with the shape. Default: `subtract`. */
  op?: "subtract" | "intersect" | "union" | undefined;
  /** Any solid; a convex one is quickest. */
  shape: ShapeDef;
  /** Of the shape, in the world. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** Of the shape. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** Against the `hardness` of materials and joints. Default: 1. Range: 0 to 1e15. */
  power?: number | undefined;
  /** It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1. */
  seen_tick?: number | undefined;
  /** A body that its events name, to tell who made it. */
  cutter?: Target | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Shoots a weapon. Raises `fired`, and `hit` in time. The `ok` has the first pellet's `id`. */
export interface FireCommand {
  type: "fire";
  /** One of the scene's `weapons`. Range: up to 255 bytes. */
  weapon: string;
  /** The muzzle, in the world. Range: ±1e9. */
  origin: Readonly<Vec3>;
  /** Of any length. */
  direction?: Readonly<Vec3> | undefined;
  /** In place of that, a point to hit. Range: ±1e9. */
  at?: Readonly<Vec3> | undefined;
  /** In place of either, a body to lead. A homing weapon follows it, and may have it beside either. */
  target?: Target | undefined;
  /** For `at` and `target`. Default: `low`. */
  arc?: "low" | "high" | undefined;
  /** m/s, as for a throw that is charged. Default: the weapon's. Range: 0.001 to 1e5. */
  speed?: number | undefined;
  /** Of the muzzle, which is added. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** A body that is never hit, nor is what is jointed to it. It has its own bloom. */
  shooter?: Target | undefined;
  /** More bodies to pass through, if they are there. Range: 0 to 256 items. */
  ignore?: readonly Target[] | undefined;
  /** It lands as the bodies stood then, within the scene's `history`. Default: now. Range: 0 to 2^53 − 1. */
  seen_tick?: number | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Pushes what is not behind cover. Raises `explosion` and `blasted`. */
export interface ExplodeCommand {
  type: "explode";
  /** In the world. Range: ±1e9. */
  position: Readonly<Vec3>;
  /** Metres at which its impulse has fallen to nothing. Range: 0.0001 to 1e6. */
  radius: number;
  /** N·s for each m² that a body shows, at its centre. Range: 0 to 1e12. */
  impulse: number;
  /** For a `cloud`. */
  cloud_size?: CloudSizeDef | undefined;
  /** Whether a mushroom cloud rises. Default: false. */
  cloud?: boolean | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Tells a character where to walk. It holds until the next. */
export interface MoveCommand {
  type: "move";
  /** A character. */
  target: Target;
  /** m/s over the ground, in the world's axes; y is ignored. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** Where its own -z should point; y is ignored, and zero leaves it as it is. Default: [0, 0, 0]. Range: ±1e9. */
  facing?: Readonly<Vec3> | undefined;
  /** In this tick alone, if it is on the ground. Default: false. */
  jump?: boolean | undefined;
  /** The game's own number, which states and snapshots echo. Default: 0. Range: 0 to 4294967295. */
  sequence?: number | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Sets all the controls of a car or an aircraft. They hold until the next. */
export interface DriveCommand {
  type: "drive";
  /** A body with `vehicle` or `aero`. */
  target: Target;
  /** Below 0 is reverse. Default: 0. Range: -1 to 1. */
  throttle?: number | undefined;
  /** On every wheel. Default: 0. Range: 0 to 1. */
  brake?: number | undefined;
  /** Above 0 is to the right. Default: 0. Range: -1 to 1. */
  steer?: number | undefined;
  /** On the wheels that have one. Default: 0. Range: 0 to 1. */
  handbrake?: number | undefined;
  /** By custom, above 0 lifts the nose. Default: 0. Range: -1 to 1. */
  pitch?: number | undefined;
  /** By custom, above 0 lowers the right wing. Default: 0. Range: -1 to 1. */
  roll?: number | undefined;
  /** By custom, above 0 turns the nose to the right. Default: 0. Range: -1 to 1. */
  yaw?: number | undefined;
  /** For the wings that have them. Default: 0. Range: 0 to 1. */
  flaps?: number | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Changes the scene's `air.wind`. */
export interface SetWindCommand {
  type: "set_wind";
  /** m/s. Range: ±1e5. */
  wind: Readonly<Vec3>;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Slows the room down, or speeds it up. Ticks keep their rate. */
export interface SetTimeScaleCommand {
  type: "set_time_scale";
  /** Simulated seconds in each real one. Range: 0.01 to 4. */
  time_scale: number;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Brings a figure to one frame of an animation. */
export interface PoseCommand {
  type: "pose";
  /** Where each is to be. Range: 1 to 4096 items. */
  parts: readonly PosedPartDef[];
  /** Of the figure's frame, in the world. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** Of that frame. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** That kinematic parts take to get there. Default: 1. Range: 1 to 1e5. */
  ticks?: number | undefined;
  /** Hz of the springs that turn dynamic parts; 0 lets them go limp. Default: 15. Range: 0 to 10000. */
  frequency?: number | undefined;
  /** N·m of each spring; 0 is no limit. Default: 0. Range: 0 to 1e+20. */
  max_force?: number | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

export interface PosedPartDef {
  /** A kinematic or dynamic body. */
  target: Target;
  /** In the figure's frame. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** In the figure's frame. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
}

/** Pulls or pushes a body towards a goal, through a joint of the type `grab`. The same holder's next one moves the goal. */
export interface GrabCommand {
  type: "grab";
  /** A dynamic body, or a soft one. */
  target: Target;
  /** Where to bring it, in the world. Range: ±1e9. */
  goal: Readonly<Vec3>;
  /** Where to hold it, in the world. Default: where it is held, or its centre of mass. Range: ±1e9. */
  point?: Readonly<Vec3> | undefined;
  /** A body that carries the goal along, and feels the pull. Default: none. */
  holder?: Target | undefined;
  /** N. Default: ten times its weight on Earth. Range: 0 to 1e+20. */
  max_force?: number | undefined;
  /** Whether the server lets go when the sender's connection ends. Default: false. */
  while_connected?: boolean | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Lets go of a body, which keeps its velocity. */
export interface ReleaseCommand {
  type: "release";
  /** The body that is held. */
  target: Target;
  /** As in the `grab`. Default: none. */
  holder?: Target | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Applies commands all or none. See The server. */
export interface BatchCommand {
  type: "batch";
  /** In order, without a `tick`, and none a batch. Range: 0 to 65536 items. */
  commands: readonly Command[];
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Changes nothing, but is recorded and relayed. Raises `message`. */
export interface MessageCommand {
  type: "message";
  /** The game's own. Range: up to 65536 bytes. */
  data: Json;
  /** Who says it; the server fills in a player's name. Range: up to 255 bytes. */
  from?: string | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Gives a player the scene's character, unless a body has its name already. Raises `joined`. The server sends it for each new player, and a game may again, to respawn one. */
export interface JoinCommand {
  type: "join";
  /** Its name, and its character's. Range: up to 255 bytes. */
  player: string;
  /** Of a new character. Default: one of the `spawn_points`. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Does to a player's character what `on_leave` says. Raises `left`. */
export interface LeaveCommand {
  type: "leave";
  /** Its name, and its character's. Range: up to 255 bytes. */
  player: string;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

/** Adds to the scene's `weapons`, for good. */
export interface AddWeaponCommand {
  type: "add_weapon";
  /** For `fire`. No other weapon may have it. Range: up to 255 bytes. */
  name: string;
  /** As in a scene. Default: required. */
  weapon?: WeaponDef | undefined;
  /** It is applied just before the step from this tick to the next. Default: 0 in a script, the next on the wire. Range: 0 to 2^53 − 1. */
  tick?: number | undefined;
}

export interface WeaponDef {
  /** m/s at the muzzle. Default: required; 1000 for a hitscan. Range: 0.001 to 1e5. */
  speed?: number | undefined;
  /** kg of each projectile. Default: 0.01. Range: 1e-9 to 1e15. */
  mass?: number | undefined;
  /** Metres. Default: 0. Range: 0 to 100. */
  radius?: number | undefined;
  /** Times the scene's gravity. Default: 1. Range: -100 to 100. */
  gravity_scale?: number | undefined;
  /** In the scene's `air`. Default: none. */
  drag?: DragDef | undefined;
  /** A 2D game's, which its projectiles stay in. Default: `none`. */
  plane?: "none" | "xy" | "xz" | "yz" | undefined;
  /** It hits the bodies in these layers, but no sensors. Default: 4294967295. Range: 0 to 4294967295. */
  collides_with?: number | undefined;
  /** Seconds after which one without a `fuse` vanishes. Default: 10. Range: 0.000001 to 3600. */
  lifetime?: number | undefined;
  /** Radians: the cone's half angle. Default: 0. Range: 0 to 3.141592653589793. */
  spread?: number | undefined;
  /** For `gaussian`, σ is a third of the cone. Default: `uniform`. */
  distribution?: "uniform" | "gaussian" | undefined;
  /** Projectiles in a shot. Default: 1. Range: 1 to 4096. */
  pellets?: number | undefined;
  /** Spread that sustained fire adds. Default: none. */
  bloom?: BloomDef | undefined;
  /** It arrives as it is fired, in a straight line. Default: false. */
  hitscan?: boolean | undefined;
  /** Metres that a hitscan reaches. Default: 1e11. Range: 0.0001 to 1e11. */
  range?: number | undefined;
  /** Metres of `hardness` 1 that take all its energy at the muzzle. Default: 0. Range: 0 to 1e9. */
  penetration?: number | undefined;
  /** Radians between its path and a surface, below which it glances off. Default: 0. Range: 0 to 1.5707963267948966. */
  ricochet?: number | undefined;
  /** The share of its speed that it then keeps. Default: 0.7. Range: 0 to 1. */
  ricochet_keep?: number | undefined;
  /** Makes it a grenade, with this restitution. Default: it stops. Range: 0 to 1. */
  bounce?: number | undefined;
  /** A grenade's; it combines as a material's does. Default: 0.6. Range: 0 to 100. */
  friction?: number | undefined;
  /** The same. Default: 0.3. Range: 0 to 1. */
  rolling_resistance?: number | undefined;
  /** Seconds after which it goes off; 0 is none. Default: 0. Range: 0 to 3600. */
  fuse?: number | undefined;
  /** Where it stops, or when its fuse ends. Default: none. */
  explosion?: ExplosionDef | undefined;
  /** It follows the shot's `target`. Default: none. */
  homing?: HomingDef | undefined;
  /** What it does to a body that can be cut. Default: none. */
  wound?: WoundDef | undefined;
}

export interface DragDef {
  /** A standard drag function, which takes `bc`. Default: `none`. */
  model?: "none" | "G1" | "G7" | undefined;
  /** The ballistic coefficient, in lb/in². Range: 0.0001 to 10000. */
  bc?: number | undefined;
  /** In place of those, the drag coefficient of a ball with the weapon's `radius` and `mass`. Range: 0 to 10000. */
  cd?: number | undefined;
}

export interface BloomDef {
  /** Radians that each shot adds to the next one's spread. Range: 0 to 3.141592653589793. */
  per_shot: number;
  /** The most radians that are added. Range: 0 to 3.141592653589793. */
  max: number;
  /** rad/s at which that shrinks, all the time. Range: 0 to 10000. */
  recovery: number;
}

export interface HomingDef {
  /** rad/s towards where it would meet the `target`. Range: 0 to 10000. */
  turn_rate: number;
}

export interface WoundDef {
  /** A crater, or what is hit comes off. Default: `carve`. */
  type?: "carve" | "sever" | undefined;
  /** Against the `hardness` of a material or a joint. Default: 1. Range: 0 to 1e15. */
  power?: number | undefined;
  /** m³ of a crater in a flat face, for each unit of `power`. Default: 0.0001. Range: 0 to 1e9. */
  volume?: number | undefined;
}

/** About the connection or the room. */
export type Request =
  | HelloRequest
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
  | GoodbyeRequest;

/** Always first. The reply is `welcome`. */
export interface HelloRequest {
  type: "hello";
  /** The version that the client speaks: 1. Range: 0 to 4294967295. */
  protocol: number;
  /** The room to join. Default: `default`, or that of `resume`. Range: up to 64 bytes. */
  room?: string | undefined;
  /** A JWT, if the server has a secret. Range: up to 65536 bytes. */
  token?: string | undefined;
  /** A lesser one to take, also where there is no secret. Default: the token's. */
  role?: "spectator" | "player" | "admin" | undefined;
  /** An earlier welcome's, to come back as the same client. Range: up to 255 bytes. */
  resume?: string | undefined;
}

/** The reply is `ok`, with the room's tick. */
export interface PingRequest {
  type: "ping";
}

/** The reply is `ok`; snapshots and events follow. A second one replaces the first. */
export interface SubscribeRequest {
  type: "subscribe";
  /** `plain` needs no decoder; `packed` is a thirtieth of its size. Default: `packed`. */
  encoding?: "packed" | "plain" | undefined;
  /** Snapshots a second, at most one a tick. Default: 20. Range: 0.1 to 1000. */
  rate?: number | undefined;
  /** The part of the world to be told of. Default: all of it. */
  interest?: InterestDef | undefined;
  /** Bytes a second for snapshots and what leads up to them. Default: no limit. Range: 1000 to 1e12. */
  budget?: number | undefined;
}

export interface InterestDef {
  /** Of the ball, or the camera's place. Default: [0, 0, 0]. Range: ±1e9. */
  center?: Readonly<Vec3> | undefined;
  /** Metres; of a frustum, how far it sees. Range: 0.001 to 4000000000. */
  radius: number;
  /** The id of a body whose place is the centre, for as long as it lasts. Range: 1 to 2^53 − 1. */
  follow?: number | undefined;
  /** Makes it a frustum: the angle from its bottom to its top. Range: 0.001 to 3.14. */
  fov?: number | undefined;
  /** The frustum's width over its height. Default: 2. Range: 0.01 to 100. */
  aspect?: number | undefined;
  /** Of the camera, which looks along its own -z, with +y up. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** Metres within which a camera is told of what is behind it too. Default: 0. Range: 0 to 4000000000. */
  around?: number | undefined;
}

/** Moves a subscription's interest, with no full snapshot. The reply is `ok`. */
export interface SetInterestRequest {
  type: "set_interest";
  /** The part of the world to be told of. Default: all of it. */
  interest?: InterestDef | undefined;
}

/** The reply is `state`. */
export interface GetStateRequest {
  type: "get_state";
  /** Whether each body comes with its `mesh`. Default: false. */
  meshes?: boolean | undefined;
}

/** Stops the room's clock. The reply is `ok`. */
export interface PauseRequest {
  type: "pause";
}

/** Starts it again. The reply is `ok`. */
export interface PlayRequest {
  type: "play";
}

/** Advances a paused room. The reply is `ok`, with the tick reached. */
export interface StepRequest {
  type: "step";
  /** Steps to take, at full speed. Default: 1. Range: 0 to 1e6. */
  ticks?: number | undefined;
}

/** Sets how fast the room's clock runs, which changes no result. The reply is `ok`. */
export interface SpeedRequest {
  type: "speed";
  /** Times real time. Range: 0.01 to 16. */
  speed: number;
}

/** Jumps within a recording. The reply is `ok`, with the tick reached. */
export interface SeekRequest {
  type: "seek";
  /** One outside the recording stands for the nearer end. Range: 0 to 2^53 − 1. */
  tick: number;
}

/** Asks where a recording's events lie. The reply is `ok`, with `marks`. */
export interface GetMarksRequest {
  type: "get_marks";
  /** The first tick of the span. Default: the recording's. Range: 0 to 2^53 − 1. */
  from?: number | undefined;
  /** Its last. Default: the recording's. Range: 0 to 2^53 − 1. */
  to?: number | undefined;
  /** Equal parts of the span; each gets at most one mark for each kind of event. Default: 256. Range: 1 to 2048. */
  slots?: number | undefined;
}

/** Asks for the mushroom clouds that stand. The reply is `ok`, with `clouds`. */
export interface GetCloudsRequest {
  type: "get_clouds";
}

/** The reply is `ok`, with `scenes`. */
export interface ListScenesRequest {
  type: "list_scenes";
}

/** Starts the client's room anew, at tick 0. The reply is `ok`, and then all its clients get `goodbye`. */
export interface LoadSceneRequest {
  type: "load_scene";
  /** A scene, or a name from `list_scenes`. Default: the room's own. */
  scene?: SceneDef | string | undefined;
  /** Whether it waits for `play` or `step`. Default: as `--paused`. */
  paused?: boolean | undefined;
}

export interface SceneDef {
  /** Where an editor finds the JSON Schema; Kerf does not look. Range: up to 4095 bytes. */
  $schema?: string | undefined;
  /** Of the scene format. Default: 1. Range: 1. */
  version?: number | undefined;
  /** What clients are told that the scene is called. Range: up to 255 bytes. */
  name?: string | undefined;
  /** Steps a second. Default: 60. Range: 1 to 1000. */
  tick_rate?: number | undefined;
  /** Simulated seconds in each real one: below 1 is slow motion. Default: 1. Range: 0.01 to 4. */
  time_scale?: number | undefined;
  /** Real seconds that a `seen_tick` may reach back. Default: 1. Range: 0 to 10. */
  history?: number | undefined;
  /** Of the solver, in each step. Default: 4. Range: 1 to 64. */
  substeps?: number | undefined;
  /** Of the world's random numbers. Default: 1. Range: 0 to 2^53 − 1. */
  seed?: number | undefined;
  /** m/s². Default: [0, -9.81, 0]. Range: ±10000. */
  gravity?: Readonly<Vec3> | undefined;
  /** Whether bodies at rest stop costing time. Default: true. */
  sleep?: boolean | undefined;
  /** N·s that a blow must pass to raise `contact`; 0 raises none. Default: 0. Range: 0 to 1e15. */
  contact_threshold?: number | undefined;
  /** What bodies with `aero` move through. */
  air?: AirDef | undefined;
  /** What becomes of the pieces of cuts. */
  debris?: DebrisDef | undefined;
  /** For bodies to name, spawned ones too. Range: 0 to 4096 items. */
  materials?: Record<string, MaterialDef> | undefined;
  /** They get the ids 1, 2, 3 and so on. Range: 0 to 1e6 items. */
  bodies?: readonly BodyDef[] | undefined;
  /** Their ids follow those of the bodies. Range: 0 to 2000000 items. */
  joints?: readonly JointDef[] | undefined;
  /** Their ids follow those of the joints. Range: 0 to 65536 items. */
  soft_bodies?: readonly SoftBodyDef[] | undefined;
  /** For `fire` to name. Range: 0 to 2048 items. */
  weapons?: Record<string, WeaponDef> | undefined;
  /** What a joining player gets, and may do. Default: a player only reads. */
  players?: PlayersDef | undefined;
  /** Those of one tick apply in the order given. Range: 0 to 1e6 items. */
  script?: readonly Command[] | undefined;
}

export interface AirDef {
  /** kg/m³; 0 is a vacuum. Default: 1.225. Range: 0 to 1e5. */
  density?: number | undefined;
  /** m/s. Default: 340.294. Range: 1 to 1e5. */
  speed_of_sound?: number | undefined;
  /** m/s. Default: [0, 0, 0]. Range: ±1e5. */
  wind?: Readonly<Vec3> | undefined;
}

export interface DebrisDef {
  /** m³; smaller pieces vanish. Default: 0.000001. Range: 0 to 1e9. */
  min_volume?: number | undefined;
  /** Seconds; 0 is for ever. Default: 0. Range: 0 to 1e9. */
  lifetime?: number | undefined;
  /** Past it, the smallest go. Default: 4096. Range: 0 to 1e6. */
  max_count?: number | undefined;
}

export interface PlayersDef {
  /** Each player's own body, without a name: one with `character` for `move`, or a vehicle for `drive`. Default: none. */
  character?: BodyDef | undefined;
  /** A character appears at the first that is free. Default: its `position`. Range: 1 to 65536 items. */
  spawn_points?: readonly Readonly<Vec3>[] | undefined;
  /** In the room, those that are away included. Default: 1024. Range: 0 to 65536. */
  max_count?: number | undefined;
  /** What becomes of a character whose player has left for good. Default: `remove`. */
  on_leave?: "remove" | "stay" | undefined;
  /** That a player may send. Default: `move`, `drive` and `fire`. */
  commands?: readonly ("move" | "drive" | "cut" | "carve" | "fire" | "grab" | "release" | "message" | "batch")[] | undefined;
  /** Those of the scene's that a player may fire. Default: none. Range: 0 to 2048 items. */
  weapons?: Record<string, PlayerWeaponDef> | undefined;
  /** Metres around its character past which a player is told nothing. Default: 200. Range: 1 to 1e9. */
  interest_radius?: number | undefined;
  /** Metres around its character in which it may cut, carve and grab. Default: 3. Range: 0 to 1e6. */
  reach?: number | undefined;
  /** The same for a shot's `origin`. Default: 1.5. Range: 0 to 1e6. */
  muzzle_reach?: number | undefined;
  /** m/s of a `move`. Default: 8. Range: 0 to 1e5. */
  max_speed?: number | undefined;
  /** N; also what a `grab` without `max_force` gets. Default: 1000. Range: 0.001 to 1e12. */
  max_grab_force?: number | undefined;
  /** Of a cut or a carve. Default: 1. Range: 0 to 1e15. */
  max_power?: number | undefined;
  /** Of a cut. Default: 2. Range: 0 to 1e5. */
  max_push?: number | undefined;
  /** Of a cut. Default: 0.25. Range: 0 to 1e6. */
  max_extend?: number | undefined;
  /** Of a cut. Default: 0. Range: 0 to 1e6. */
  max_width?: number | undefined;
  /** Simulated seconds from one cut or carve to the next. Default: 0.1. Range: 0 to 3600. */
  cut_interval?: number | undefined;
  /** Seconds from one `message` to the next, on average. Default: 0.1. Range: 0 to 3600. */
  message_interval?: number | undefined;
  /** Seconds from one `batch` to the next. Default: 0.25. Range: 0 to 3600. */
  batch_interval?: number | undefined;
  /** Of a `message`'s `data`, as JSON. Default: 1024. Range: 0 to 65536. */
  max_message_bytes?: number | undefined;
  /** Seconds that a `seen_tick` reaches back; an older one counts as that old. Default: 0.3. Range: 0 to 10. */
  max_rewind?: number | undefined;
  /** Seconds that a command's `tick` may lie ahead. Default: 0.5. Range: 0 to 3600. */
  max_lead?: number | undefined;
}

export interface PlayerWeaponDef {
  /** Simulated seconds from one shot to the next. Default: 0.1. Range: 0.001 to 3600. */
  interval?: number | undefined;
}

/** Asks for the engine's workings. The reply is `ok`. */
export interface InspectRequest {
  type: "inspect";
  /** Whether to list the points of contact that bear a force. Default: false. */
  contacts?: boolean | undefined;
  /** Whether to list the sleeping bodies. Default: false. */
  sleep?: boolean | undefined;
  /** Of the ball that those two lists keep to. Default: [0, 0, 0]. Range: ±1e9. */
  center?: Readonly<Vec3> | undefined;
  /** Metres. Default: no limit. Range: 0.001 to 4000000000. */
  radius?: number | undefined;
  /** Bodies whose collision parts to list, if they are there. Range: 0 to 256 items. */
  parts?: readonly Target[] | undefined;
  /** Whether to list the tiles that the client has. Default: false. */
  tiles?: boolean | undefined;
}

/** Opens a room. The reply is `ok`, once it can be joined. */
export interface CreateRoomRequest {
  type: "create_room";
  /** Letters, digits, `-` and `_`. Range: up to 64 bytes. */
  room: string;
  /** A scene, or the name of a built-in one. */
  scene: SceneDef | string;
  /** Whether it waits for `play` or `step`. Default: as `--paused`. */
  paused?: boolean | undefined;
  /** That share each of its steps, up to `--threads`. Default: 1. Range: 1 to 64. */
  threads?: number | undefined;
  /** In a fleet: the address of the node that it must open on. Default: the least loaded. */
  node?: NodeAddressDef | undefined;
}

export interface NodeAddressDef {
  /** A name, or an IPv4 or IPv6 address without brackets. Range: up to 253 bytes. */
  host: string;
  /** For TCP, and for `ws://HOST:PORT/ws`. Range: 1 to 65535. */
  port: number;
  /** The `ws://` or `wss://` URL that WebSocket clients use in its place, if any. */
  url?: string | undefined;
}

/** Ends a room, and its clients get `goodbye`. The reply is `ok`, once its recording is whole. */
export interface CloseRoomRequest {
  type: "close_room";
  /** Any but `default`. Default: the client's own. Range: up to 64 bytes. */
  room?: string | undefined;
}

/** The reply is `ok`, with `rooms`. */
export interface ListRoomsRequest {
  type: "list_rooms";
}

/** Gives up the client's place for good. The reply is `ok`, and the connection closes. */
export interface GoodbyeRequest {
  type: "goodbye";
}

/** Asks about a world. */
export type Query =
  | RaycastQuery
  | SweepQuery
  | OverlapQuery
  | ArcQuery;

/** Finds the bodies along a ray. */
export interface RaycastQuery {
  type: "raycast";
  /** In the world. Range: ±1e9. */
  origin: Readonly<Vec3>;
  /** Of any length. */
  direction: Readonly<Vec3>;
  /** Metres. Default: 1e11. Range: from 0. */
  max_distance?: number | undefined;
  /** Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** A body to leave out, if it is there. */
  ignore?: Target | undefined;
  /** Whether sensors are found too. Default: false. */
  sensors?: boolean | undefined;
  /** Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536. */
  max_hits?: number | undefined;
}

/** Finds those in the way of a shape that moves without turning. */
export interface SweepQuery {
  type: "sweep";
  /** Any but a heightfield. */
  shape: ShapeDef;
  /** Where the shape starts. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** Of the shape. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** Of any length. */
  direction: Readonly<Vec3>;
  /** Metres. Default: 1e11. Range: from 0. */
  max_distance?: number | undefined;
  /** Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** A body to leave out, if it is there. */
  ignore?: Target | undefined;
  /** Whether sensors are found too. Default: false. */
  sensors?: boolean | undefined;
  /** Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536. */
  max_hits?: number | undefined;
}

/** Finds those that a shape overlaps, deepest first. */
export interface OverlapQuery {
  type: "overlap";
  /** Any but a heightfield. */
  shape: ShapeDef;
  /** Of the shape. Default: [0, 0, 0]. Range: ±1e9. */
  position?: Readonly<Vec3> | undefined;
  /** Of the shape. Default: [0, 0, 0, 1]. */
  rotation?: Readonly<Quat> | undefined;
  /** Only bodies in one of these are found. Default: 4294967295. Range: 0 to 4294967295. */
  layers?: number | undefined;
  /** A body to leave out, if it is there. */
  ignore?: Target | undefined;
  /** Whether sensors are found too. Default: false. */
  sensors?: boolean | undefined;
  /** Only the nearest so many are given; fewer are faster. Default: 1024. Range: 1 to 65536. */
  max_hits?: number | undefined;
}

/** Foretells a shot without firing it. It is refused as that `fire` would be. */
export interface ArcQuery {
  type: "arc";
  /** One of the scene's `weapons`. Range: up to 255 bytes. */
  weapon: string;
  /** The muzzle, in the world. Range: ±1e9. */
  origin: Readonly<Vec3>;
  /** Of any length. */
  direction?: Readonly<Vec3> | undefined;
  /** In place of that, a point to hit. Range: ±1e9. */
  at?: Readonly<Vec3> | undefined;
  /** In place of either, a body to lead. A homing weapon follows it, and may have it beside either. */
  target?: Target | undefined;
  /** For `at` and `target`. Default: `low`. */
  arc?: "low" | "high" | undefined;
  /** m/s, as for a throw that is charged. Default: the weapon's. Range: 0.001 to 1e5. */
  speed?: number | undefined;
  /** Of the muzzle, which is added. Default: [0, 0, 0]. Range: ±1e5. */
  velocity?: Readonly<Vec3> | undefined;
  /** A body that is never hit, nor is what is jointed to it. It has its own bloom. */
  shooter?: Target | undefined;
  /** More bodies to pass through, if they are there. Range: 0 to 256 items. */
  ignore?: readonly Target[] | undefined;
  /** How many points of the arc to give. Default: 32. Range: 0 to 4096. */
  points?: number | undefined;
}

/** Anything that the server sends. */
export type ServerMessage =
  | WelcomeMessage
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
  | KerfEvent;

/** The client is admitted. */
export interface WelcomeMessage {
  type: "welcome";
  /** As in the request. */
  req?: Target;
  /** The wire protocol's version. */
  protocol: number;
  /** The simulation's version. */
  simulation: number;
  /** This client's number, which `resume` keeps. */
  client: number;
  /** The room joined. */
  room: string;
  /** The `name` of its scene, if that has one. */
  scene?: string;
  /** `admin`, `player` or `spectator`. */
  role: string;
  /** The room's. */
  tick: number;
  /** Steps a second. */
  tick_rate: number;
  /** Whether the room's clock is stopped. */
  paused: boolean;
  /** Of that clock, against real time. */
  speed: number;
  /** There if the room plays a recording. */
  recording?: PlayedRecording;
  /** The secret key for coming back; it never changes. */
  resume: string;
  /** Whether this `hello` came back by it, so that `seq` goes on. */
  resumed: boolean;
  /** Seconds: neither side should stay silent for longer. */
  heartbeat: number;
  /** Seconds of silence after which the server hangs up. */
  idle_timeout: number;
  /** Seconds after that, or after a drop, for which `resume` works. */
  resume_timeout: number;
  /** Of a request of this client's. */
  max_message_bytes: number;
  /** In a fleet: up to 8 others, to try if this one is lost. */
  nodes?: NodeAddress[];
  /** For a player, as are all below: its name in events. */
  player?: string;
  /** The name of its body, which appears in the next step. */
  character?: string;
  /** Metres around its character past which it is told nothing. */
  interest_radius?: number;
  /** Metres around its character in which it may act. */
  reach?: number;
  /** m/s that a `move` may ask for. */
  max_speed?: number;
  /** That it may send. */
  commands?: string[];
  /** That it may fire. */
  weapons?: string[];
}

export interface PlayedRecording {
  /** The earliest that can be shown. */
  first_tick: number;
  /** The latest, at which the room pauses. */
  last_tick: number;
  /** The version of the simulation that last wrote to it. */
  simulation: number;
  /** False if it was cut short. */
  finished: boolean;
}

export interface NodeAddress {
  /** A name, or an IPv4 or IPv6 address without brackets. */
  host: string;
  /** For TCP, and for `ws://HOST:PORT/ws`. */
  port: number;
  /** The `ws://` or `wss://` URL that WebSocket clients use in its place, if any. */
  url?: string;
}

/** The request was carried out. */
export interface OkMessage {
  type: "ok";
  /** As in the request. */
  req?: Target;
  /** At which a command was applied; for other requests, the room's. */
  tick: number;
  /** After `spawn`: the new body or joint. */
  id?: number;
  /** After a `spawn` of a mesh that had to be repaired: what was done. */
  warning?: string;
  /** After `subscribe`: `packed` or `plain`. */
  encoding?: string;
  /** After `subscribe`: ticks between snapshots. */
  interval?: number;
  /** After a change: there, and true, if the recording has failed. */
  unrecorded?: boolean;
  /** After `batch`: what each of its commands made, or 0. */
  ids?: number[];
  /** After `list_rooms`: oldest first. */
  rooms?: ListedRoom[];
  /** After `list_scenes`. */
  scenes?: ListedScene[];
  /** After `get_marks`: by tick. */
  marks?: Mark[];
  /** After `get_clouds`: oldest first. */
  clouds?: StandingCloud[];
  /** After `create_room` in a fleet: of the room's node. */
  address?: NodeAddress;
  /** After a query: nearest first, and one for each body. */
  hits?: Hit[];
  /** To fire in, of unit length. */
  direction?: Vec3;
  /** Seconds until it reaches its goal or, for a `direction`, until it first hits or its life ends. */
  time?: number;
  /** Nothing is in the way before the goal; for a `direction`, it hits nothing. */
  clear?: boolean;
  /** `time` is before its fuse or its lifetime ends. */
  in_time?: boolean;
  /** What it hits first, up to its goal, if anything. */
  body?: number;
  /** Where it does, or else where the arc ends. */
  point?: Vec3;
  /** Out of that body, or zeros. */
  normal?: Vec3;
  /** Seconds until that hit, or 0. */
  hit_time?: number;
  /** The arc, at even times from 0 to `time`. */
  points?: Vec3[];
  /** The mean time of the last 64 ticks, with their snapshots. */
  tick_ms?: number;
  /** Of the slowest of them. */
  max_tick_ms?: number;
  /** Rigid ones in the room. */
  bodies?: number;
  /** Those of them that are awake. */
  awake?: number;
  /** The names that `fire` takes. */
  weapons?: string[];
  /** Up to 8,192, between rigid bodies; those that are awake come first. */
  contacts?: ContactPoint[];
  /** The dynamic bodies that sleep. */
  asleep?: number[];
  /** In the order asked, up to 65,536 edges. A level has none. */
  parts?: CollisionPart[];
  /** Of the client's interest; none if it has none. */
  tiles?: Tile[];
  /** There, and true, if a list has reached its limit. */
  cut_short?: boolean;
}

export interface ListedRoom {
  /** Its name. */
  room: string;
  /** Steps taken. */
  tick: number;
  /** Steps a second. */
  tick_rate: number;
  /** Whether its clock is stopped. */
  paused: boolean;
  /** Whether it can't keep its rate. */
  overloaded: boolean;
  /** Connected now. */
  clients: number;
  /** Static ones too. */
  bodies: number;
  /** Of its node, in a fleet. */
  address?: NodeAddress;
}

export interface ListedScene {
  /** For `load_scene` and `create_room`. */
  name: string;
  /** What happens in it. */
  meaning: string;
}

export interface Mark {
  /** Of the first such event in its slot. */
  tick: number;
  /** Its kind, such as `cut`. */
  event: string;
  /** Of such events in the slot. */
  count: number;
}

export interface StandingCloud {
  /** As in its `explosion`. */
  cloud: Cloud;
  /** Simulated seconds since then. */
  age: number;
}

export interface Cloud {
  /** Of the explosion. */
  position: Vec3;
  /** Against gravity, of unit length. */
  up: Vec3;
  /** m/s: the wind at the time. */
  drift: Vec3;
  /** Metres that the cap rises. */
  height: number;
  /** Metres that it grows to. */
  radius: number;
  /** Seconds. */
  duration: number;
  /** The explosion's. */
  seed: number;
}

export interface Hit {
  /** The body that was found. */
  body: number;
  /** The name of the compound's part, if it has one. */
  part?: string;
  /** On the body, in the world. */
  point: Vec3;
  /** Out of the body, of unit length. */
  normal: Vec3;
  /** Metres travelled; 0 for what overlaps from the start. */
  distance: number;
  /** Metres by which a shape overlaps from the start. */
  depth: number;
}

export interface ContactPoint {
  /** In the world. */
  point: Vec3;
  /** Of unit length, out of the level or the larger body. */
  normal: Vec3;
  /** N along it, in the last substep in which it was awake. */
  force: number;
}

export interface CollisionPart {
  /** Whose it is. */
  body: number;
  /** The two ends of each in turn, in the body's frame; a round part has rings. */
  edges: Vec3[];
}

export interface Tile {
  /** In the world. */
  center: Vec3;
  /** Metres across. */
  size: number;
  /** How many it holds. */
  entities: number;
}

/** The request changed nothing. */
export interface ErrorMessage {
  type: "error";
  /** As in the request. */
  req?: Target;
  /** The room's, when it refused. */
  tick: number;
  /** `invalid`, `not_found`, `conflict`, `too_large`, `corrupt`, `unsupported`, `unauthorized`, `forbidden`, `rate_limited` or, in a fleet, `redirect` or `unavailable`. */
  code: string;
  /** The place and the cause, for people. */
  message: string;
  /** The place alone, such as `body.shape.radius`, if there is one. */
  place?: string;
  /** With `redirect`: where to say the same `hello`. */
  address?: NodeAddress;
}

/** All of the world at one tick. */
export interface StateMessage {
  type: "state";
  /** As in the request. */
  req?: Target;
  /** Steps taken. */
  tick: number;
  /** Of every body's id, pose, velocity and shape. */
  hash: string;
  /** Simulated seconds. */
  time: number;
  /** Of the next step. */
  time_scale: number;
  /** If it comes from a recording's track: `sampled`, or `blended` between two samples. */
  track?: string;
  /** In order of id, as are all below; static ones too. */
  bodies: BodyState[];
  /** Grabs too. */
  joints: JointState[];
  /** Cloth, ropes, balloons, solids and frames. */
  soft_bodies: SoftBodyState[];
  /** Those in flight. */
  projectiles: Projectile[];
}

export interface BodyState {
  /** Never reused in a room. */
  id: number;
  /** If it has one. */
  name?: string;
  /** How it moves. */
  motion: "dynamic" | "static" | "kinematic";
  /** Of its origin. */
  position: Vec3;
  /** A unit quaternion. */
  rotation: Quat;
  /** Of its centre of mass. */
  velocity: Vec3;
  /** rad/s. */
  angular_velocity: Vec3;
  /** Of mass, in the world. */
  center: Vec3;
  /** kg. */
  mass: number;
  /** m³. */
  volume: number;
  /** Whether it is being simulated. */
  awake: boolean;
  /** There, and true, for a sensor. */
  sensor?: boolean;
  /** If it has any. */
  data?: Json;
  /** Of a character. */
  character?: CharacterState;
  /** Of a body with wheels. */
  vehicle?: VehicleState;
  /** Of a body that feels the air. */
  aero?: AeroState;
  /** With `meshes`. */
  mesh?: MeshState;
}

export interface CharacterState {
  /** Of the last `move` that a step has applied. */
  sequence: number;
  /** Whether it stands, and so can jump. */
  grounded: boolean;
  /** That it tries to keep, the ground's included. */
  velocity: Vec3;
  /** The body that it stands on or slides down, if any. */
  ground?: number;
  /** Of that body; otherwise zero. */
  ground_normal: Vec3;
  /** Of the ground under it, or that it last left. */
  ground_velocity: Vec3;
}

export interface VehicleState {
  /** m/s along `forward`, against the ground. */
  speed: number;
  /** rad/s. */
  engine_speed: number;
  /** From 1; -1 is reverse. */
  gear: number;
  /** Above 0 is to the right. */
  steer_angle: number;
  /** Those that it still has. */
  wheels: WheelState[];
}

export interface WheelState {
  /** In the scene's list; the pieces of a cut vehicle share its wheels out. */
  index: number;
  /** Of its hub, in the world. */
  position: Vec3;
  /** In the world: the body's own, steered and then rolled. */
  rotation: Quat;
  /** Metres. */
  radius: number;
  /** The body that it is on, unless it is in the air. */
  ground?: number;
  /** The slip ratio: -1 is locked, and above 0 is wheelspin. */
  slip: number;
  /** Above 0, it slides to its right. */
  slip_angle: number;
  /** Metres, from 0 to the travel. */
  compression: number;
  /** Above 0 is to the right. */
  steer_angle: number;
  /** rad/s; above 0 rolls forward. */
  spin: number;
  /** Where it meets the ground; zero in the air. */
  point: Vec3;
  /** Of the ground there. */
  normal: Vec3;
  /** N. */
  load: number;
}

export interface AeroState {
  /** Of its centre of mass, through the air. */
  air_velocity: Vec3;
  /** N, of all its thrusters. */
  thrust: number;
  /** Those that it still has. */
  wings: WingState[];
}

export interface WingState {
  /** In the scene's list. */
  index: number;
  /** From -π to π. */
  angle_of_attack: number;
  /** The angle that the controls add. */
  deflection: number;
  /** N. */
  lift: number;
  /** N. */
  drag: number;
  /** Whether it is past its `stall_angle`. */
  stalled: boolean;
}

export interface MeshState {
  /** In the body's frame. One is repeated where UVs or groups meet. */
  vertices: Vec3[];
  /** [u, v] for each vertex. */
  uvs: number[][];
  /** Counter-clockwise from outside; curved shapes are faceted. */
  triangles: [number, number, number][];
  /** Indices of the triangles that cuts made. */
  caps: number[];
  /** For each triangle, the model's that it lies in; -1 for a cap, and -2 for a patch. */
  sources: number[];
  /** For each triangle, its three corners as weights of its source's three; null if it is the whole source, or has none. */
  barycentrics: Json;
  /** Runs of triangles that are drawn alike. */
  groups: MeshGroup[];
}

export interface MeshGroup {
  /** Its first triangle. */
  first: number;
  /** Of its triangles. */
  count: number;
  /** The name of a compound's part, if it has one. */
  part?: string;
  /** That part's own, if it has one; else the body's holds. */
  material?: MaterialState;
  /** There, and true, for triangles that cuts made. */
  cap?: boolean;
  /** Of caps: the material's `cap` for their angle, as an object. */
  look?: Json;
  /** There, and true, if v runs down the texture: the UVs are a glTF file's. */
  uvs_from_top?: boolean;
  /** The uncut part, for solid textures. Where it is left out, that of the group before holds. */
  model?: Model;
}

export interface MaterialState {
  /** kg/m³. */
  density: number;
  /** Two combine as their geometric mean. */
  friction: number;
  /** Two combine as the larger. */
  restitution: number;
  /** The drag on what rolls, as a share of its load; two combine as the larger. */
  rolling_resistance: number;
  /** A cut needs at least this much `power`. */
  hardness: number;
  /** For clients: `"#rrggbb"`, `"#rgb"` or [r, g, b] from 0 to 1; each may add alpha. */
  color?: Color;
  /** How to draw its outside, beyond its colour: a name, or the game's own object. */
  skin?: Json;
  /** Its grain, in the frame of the body or part; upright in a cap's UVs. */
  axis: Vec3;
  /** Metres that a cap's texture spans. */
  cap_size: number;
  /** How to draw the faces that cuts make: a colour, a material's name, or the game's own object. */
  cap?: Json;
  /** The first that fits a cut takes the place of `cap`. */
  cap_by_angle?: CapChoice[];
  /** If the scene gave it one. */
  name?: string;
}

export interface CapChoice {
  /** Between the cut's normal and the `axis`: 0 is a cut across it, and π/2 one along it. */
  max_angle: number;
  /** As a material's. */
  cap: Json;
}

export interface Model {
  /** What it was before any cut; a hull or a heightfield is a `mesh`. */
  type: "mesh" | "box" | "sphere" | "capsule" | "cylinder";
  /** Of its bounds, in the body's frame. */
  center: Vec3;
  /** Full lengths of its bounds, along its own axes. */
  size: Vec3;
  /** Of those axes, in the body's frame. */
  rotation: Quat;
}

export interface JointState {
  /** No body has the same. */
  id: number;
  /** If it has one. */
  name?: string;
  /** A `grab` is made by that command. */
  type: "ball" | "hinge" | "slider" | "fixed" | "distance" | "wheel" | "grab";
  /** The first body, unless that is the world. */
  a?: number;
  /** The second. */
  b: number;
  /** Its end on `a`, in the world. */
  anchor_a: Vec3;
  /** Its end on `b`. */
  anchor_b: Vec3;
  /** Its angle, travel or length. */
  coordinate: number;
  /** N on `b`, over the last tick in which it was awake. */
  force: Vec3;
  /** N·m on `b`, about its anchor. */
  torque: Vec3;
}

export interface SoftBodyState {
  /** No other body or joint has the same. */
  id: number;
  /** If it has one. */
  name?: string;
  /** A burst balloon is cloth. */
  type: "cloth" | "balloon" | "rope" | "solid" | "frame";
  /** kg. */
  mass: number;
  /** Metres; a rope's radius. */
  thickness: number;
  /** If it has any. */
  data?: Json;
  /** How many it has. */
  particles: number;
  /** Its surface, by particle; counter-clockwise from outside if it is closed. */
  triangles: [number, number, number][];
  /** Of a rope or a frame, by particle. */
  segments?: [number, number][];
  /** Of a solid: the triangles that cuts and tears made, by their look. */
  caps?: SoftCap[];
  /** Of cloth: [u, v] for each particle. A state has them with `meshes`. */
  uvs?: number[][];
  /** Whether it is being simulated. */
  awake: boolean;
  /** Of its particles, in the world. */
  positions: Vec3[];
}

export interface SoftCap {
  /** Rising indices into the body's `triangles`. */
  triangles: number[];
  /** The material's `cap` for their angle, as an object. */
  look?: Json;
}

export interface Projectile {
  /** No body has the same. */
  id: number;
  /** Its name. */
  weapon: string;
  /** As in the `fire`. */
  shooter?: number;
  /** Of its centre. */
  position: Vec3;
  /** m/s. */
  velocity: Vec3;
}

/** The server is there. It needs no reply. */
export interface HeartbeatMessage {
  type: "heartbeat";
  /** The room's. */
  tick: number;
  /** Whether the room's clock is stopped. */
  paused: boolean;
  /** Whether the room can't keep its rate. */
  overloaded: boolean;
  /** The share of its rate that it keeps: 1 unless it is overloaded. */
  pace: number;
  /** As `speed` set it. Ticks pass at `tick_rate` × `speed` × `pace`. */
  speed: number;
  /** In a fleet, when they have changed: in place of the welcome's. */
  nodes?: NodeAddress[];
}

/** The server closes the connection. */
export interface GoodbyeMessage {
  type: "goodbye";
  /** The room's. */
  tick: number;
  /** `timed_out` or `moved` (to another node), after which `resume` works; `restarted` (by `load_scene`), after which the client may join anew; or `replaced` (by another connection) or `room_closed`, after which the client should not try. */
  reason: string;
  /** After `moved`: of the room's new node, if that is known. */
  address?: NodeAddress;
}

/** Where things are. */
export interface SnapshotMessage {
  type: "snapshot";
  /** Of the state that it shows. */
  tick: number;
  /** If true, it holds all that the client can see, and any other entity that it has is gone. */
  full: boolean;
  /** There, and true, in the full one after a `seek`: don't blend into it. */
  jumped?: boolean;
  /** As in a state, unless that is 1. */
  time_scale?: number;
  /** As in a state, unless that is `tick` / `tick_rate`. */
  time?: number;
  /** Those that will never be named again. Free each once nothing uses it. */
  dropped_shapes?: number[];
  /** The same. */
  dropped_materials?: number[];
  /** Those that are gone, or hold no body that the client has. */
  dropped_joints?: number[];
  /** After a skip. */
  missed?: Missed;
  /** If it is packed: in place of all below, in the packed format. */
  data?: Uint8Array;
  /** Unless `full`, those in which something is new to the client. */
  bodies?: BodyPose[];
  /** Unless `full`, those that have moved. */
  soft_bodies?: SoftBodyPose[];
  /** Those in flight, as in a state. */
  projectiles?: Projectile[];
  /** Ids from earlier snapshots that are gone, or out of the client's interest. */
  removed?: number[];
}

export interface Missed {
  /** The tick of the client's last snapshot. */
  since: number;
  /** How many were left out. */
  events: number;
  /** The ids that it had, and that are gone. */
  removed: number[];
}

export interface BodyPose {
  /** The body. */
  id: number;
  /** Of its origin. */
  position: Vec3;
  /** A unit quaternion. */
  rotation: Quat;
  /** Of a character. */
  character?: CharacterState;
  /** Of a body with wheels. */
  vehicle?: VehiclePose;
}

export interface VehiclePose {
  /** m/s along `forward`, against the ground. */
  speed: number;
  /** rad/s. */
  engine_speed: number;
  /** From 1; -1 is reverse. */
  gear: number;
  /** Above 0 is to the right. */
  steer_angle: number;
  /** Those that it still has. */
  wheels: WheelPose[];
}

export interface WheelPose {
  /** In the scene's list; the pieces of a cut vehicle share its wheels out. */
  index: number;
  /** Of its hub, in the world. */
  position: Vec3;
  /** In the world: the body's own, steered and then rolled. */
  rotation: Quat;
  /** Metres. */
  radius: number;
  /** The body that it is on, unless it is in the air. */
  ground?: number;
  /** The slip ratio: -1 is locked, and above 0 is wheelspin. */
  slip: number;
  /** Above 0, it slides to its right. */
  slip_angle: number;
}

export interface SoftBodyPose {
  /** The soft body. */
  id: number;
  /** Of its particles, in the world. */
  positions: Vec3[];
}

/** What to draw. A plain one has the keys of a `mesh` too. */
export interface ShapeMessage {
  type: "shape";
  /** For descriptions to name. */
  id: number;
  /** If it is one of these, and uncut. */
  primitive?: "box" | "sphere" | "capsule" | "cylinder";
  /** That primitive's full lengths. */
  size?: Vec3;
  /** Runs of triangles that are drawn alike. */
  groups: MeshGroup[];
  /** If it is packed: in place of a mesh's other keys. */
  data?: Uint8Array;
  /** Of the packed vertices, in the body's frame. */
  origin?: Vec3;
  /** They are in steps of 2^-`precision` metres. */
  precision?: number;
  /** The shape that `data` is coded against, if any. */
  parent?: number;
  /** In the body's frame. One is repeated where UVs or groups meet. */
  vertices?: Vec3[];
  /** [u, v] for each vertex. */
  uvs?: number[][];
  /** Counter-clockwise from outside; curved shapes are faceted. */
  triangles?: [number, number, number][];
  /** Indices of the triangles that cuts made. */
  caps?: number[];
  /** For each triangle, the model's that it lies in; -1 for a cap, and -2 for a patch. */
  sources?: number[];
  /** For each triangle, its three corners as weights of its source's three; null if it is the whole source, or has none. */
  barycentrics?: Json;
}

/** Has the keys of a material too, and `name` if the scene gave it one. */
export interface MaterialMessage {
  type: "material";
  /** kg/m³. */
  density: number;
  /** Two combine as their geometric mean. */
  friction: number;
  /** Two combine as the larger. */
  restitution: number;
  /** The drag on what rolls, as a share of its load; two combine as the larger. */
  rolling_resistance: number;
  /** A cut needs at least this much `power`. */
  hardness: number;
  /** For clients: `"#rrggbb"`, `"#rgb"` or [r, g, b] from 0 to 1; each may add alpha. */
  color?: Color;
  /** How to draw its outside, beyond its colour: a name, or the game's own object. */
  skin?: Json;
  /** Its grain, in the frame of the body or part; upright in a cap's UVs. */
  axis: Vec3;
  /** Metres that a cap's texture spans. */
  cap_size: number;
  /** How to draw the faces that cuts make: a colour, a material's name, or the game's own object. */
  cap?: Json;
  /** The first that fits a cut takes the place of `cap`. */
  cap_by_angle?: CapChoice[];
  /** If the scene gave it one. */
  name?: string;
  /** For descriptions to name. */
  id: number;
}

/** Describes bodies. */
export interface BodiesMessage {
  type: "bodies";
  /** One comes again if its shape or motion changes. */
  bodies: BodyDescription[];
}

export interface BodyDescription {
  /** The body. */
  id: number;
  /** If it has one. */
  name?: string;
  /** How it moves. */
  motion: "dynamic" | "static" | "kinematic";
  /** kg, unless it is static. */
  mass?: number;
  /** The id of an earlier `shape`. */
  shape: number;
  /** The id of an earlier `material`. */
  material: number;
  /** There, and true, for a sensor. */
  sensor?: boolean;
  /** If it has any. */
  data?: Json;
  /** Unless that is 1. */
  layers?: number;
  /** Unless that is all. */
  collides_with?: number;
  /** Of a character, for predicting it. */
  controller?: Controller;
}

export interface Controller {
  /** Of its capsule. */
  radius: number;
  /** Of its capsule. */
  height: number;
  /** m/s² along y. */
  gravity: number;
  /** As in a scene. */
  step_height: number;
  /** As in a scene. */
  max_slope: number;
  /** As in a scene. */
  jump_speed: number;
  /** As in a scene. */
  acceleration: number;
  /** As in a scene. */
  air_acceleration: number;
  /** As in a scene. */
  push_force: number;
}

/** Describes joints other than grabs, for drawing ropes and springs. */
export interface JointsMessage {
  type: "joints";
  /** One comes again when a cut passes it to a piece. */
  joints: JointDescription[];
}

export interface JointDescription {
  /** The joint. */
  id: number;
  /** If it has one. */
  name?: string;
  /** As in a scene. */
  type: "ball" | "hinge" | "slider" | "fixed" | "distance" | "wheel";
  /** The first body, unless that is the world. */
  a?: number;
  /** The second. */
  b: number;
  /** Its end in the frame of `a`, or of the world. */
  anchor_a: Vec3;
  /** Its end in the frame of `b`. */
  anchor_b: Vec3;
  /** There, and true, if it has a spring as it is described. */
  spring?: boolean;
}

/** Describes projectiles, to a packed subscriber. */
export interface ProjectilesMessage {
  type: "projectiles";
  /** The pellets of a shot share one. */
  projectiles: ProjectileDescription[];
}

export interface ProjectileDescription {
  /** The first projectile. */
  id: number;
  /** It stands for this many ids in a row, unless that is 1. */
  count?: number;
  /** Its name. */
  weapon: string;
  /** As in the `fire`. */
  shooter?: number;
}

/** Describes a soft body, and again after each cut or tear that leaves it its id. */
export interface SoftBodyMessage {
  type: "soft_body";
  /** As in a state with `meshes`, without `awake` and `positions`, and with the id of a `material`. */
  soft_body: SoftBodyDescription;
}

export interface SoftBodyDescription {
  /** No other body or joint has the same. */
  id: number;
  /** If it has one. */
  name?: string;
  /** A burst balloon is cloth. */
  type: "cloth" | "balloon" | "rope" | "solid" | "frame";
  /** kg. */
  mass: number;
  /** Metres; a rope's radius. */
  thickness: number;
  /** If it has any. */
  data?: Json;
  /** How many it has. */
  particles: number;
  /** Its surface, by particle; counter-clockwise from outside if it is closed. */
  triangles: [number, number, number][];
  /** Of a rope or a frame, by particle. */
  segments?: [number, number][];
  /** Of a solid: the triangles that cuts and tears made, by their look. */
  caps?: SoftCap[];
  /** Of cloth: [u, v] for each particle. A state has them with `meshes`. */
  uvs?: number[][];
  /** The id of an earlier `material`. */
  material: number;
}

/** Something happened. */
export type KerfEvent =
  | SpawnedEvent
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
  | LeftEvent;

/** A command added a body or a joint. */
export interface SpawnedEvent {
  type: "event";
  event: "spawned";
  /** The new body or joint. */
  id: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A body or a joint is gone. */
export interface RemovedEvent {
  type: "event";
  event: "removed";
  /** The body or joint. */
  id: number;
  /** `command`, `expired`, `too_many`, `out_of_bounds` or, for a joint, `body_gone`. */
  reason?: string;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A body was cut. */
export interface CutEvent {
  type: "event";
  event: "cut";
  /** The body. */
  body: number;
  /** The bodies that stand in its place: itself alone if it lives on, and none if nothing is left. */
  pieces: number[];
  /** As in the command: a player's is its character. */
  cutter?: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A body withstood a cut. */
export interface CutBlockedEvent {
  type: "event";
  event: "cut_blocked";
  /** The body, or the joint. */
  body: number;
  /** `too_hard`, `not_cuttable` or `too_large`. */
  reason?: string;
  /** As in the command: a player's is its character. */
  cutter?: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** Two bodies struck each other harder than the scene's `contact_threshold`. */
export interface ContactEvent {
  type: "event";
  event: "contact";
  /** One of the two. */
  body: number;
  /** The other. */
  other: number;
  /** In the world. */
  point: Vec3;
  /** From `body` to `other`. */
  normal: Vec3;
  /** N·s. */
  impulse: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A body began to overlap a sensor. */
export interface SensorEnterEvent {
  type: "event";
  event: "sensor_enter";
  /** The sensor. */
  sensor: number;
  /** The body that came or went. */
  body: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** It ceased to. */
export interface SensorExitEvent {
  type: "event";
  event: "sensor_exit";
  /** The sensor. */
  sensor: number;
  /** The body that came or went. */
  body: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A joint gave way, or was severed. */
export interface JointBrokenEvent {
  type: "event";
  event: "joint_broken";
  /** The joint, which is gone. */
  joint: number;
  /** `overloaded` (past its `break_force` or `break_torque`), `cut` or `carved`. */
  reason?: string;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A body was carved. */
export interface CarvedEvent {
  type: "event";
  event: "carved";
  /** The body. */
  body: number;
  /** The bodies that stand in its place: itself alone if it lives on, and none if nothing is left. */
  pieces: number[];
  /** As in the command: a player's is its character. */
  cutter?: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A figure came apart. */
export interface SeveredEvent {
  type: "event";
  event: "severed";
  /** Heaviest first, each with the ids of its `bodies` and the names of their `parts`. */
  sections: Section[];
  /** Of the first state that shows its result. */
  tick: number;
}

export interface Section {
  /** Joints still hold them together. */
  bodies: number[];
  /** The names of their parts. */
  parts: string[];
}

/** One of a body's `hazards` went off. */
export interface HazardEvent {
  type: "event";
  event: "hazard";
  /** The body that had it. */
  body: number;
  /** As in the hazard. */
  part?: string;
  /** As in the hazard. */
  kind?: string;
  /** In the world. */
  point: Vec3;
  /** `cut`, `carved`, `hit` or `blast`. */
  reason: string;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A soft body was strained past its `tear_strain`. */
export interface TornEvent {
  type: "event";
  event: "torn";
  /** The soft body. */
  body: number;
  /** Where it was strained most, in the world. */
  point: Vec3;
  /** As a cut's: itself, if it still hangs together. */
  pieces: number[];
  /** Of the first state that shows its result. */
  tick: number;
}

/** A weapon was fired. */
export interface FiredEvent {
  type: "event";
  event: "fired";
  /** The first pellet; the others' ids follow. */
  projectile: number;
  /** Its name. */
  weapon: string;
  /** As in the `fire`. */
  shooter?: number;
  /** In the world. */
  origin: Vec3;
  /** As it was aimed, before any spread. */
  velocity: Vec3;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A projectile hit something. */
export interface HitEvent {
  type: "event";
  event: "hit";
  /** Its id. */
  projectile: number;
  /** Its name. */
  weapon: string;
  /** As in the `fire`. */
  shooter?: number;
  /** The body or soft body that was hit. */
  body: number;
  /** The name of the compound's part, if it has one. */
  part?: string;
  /** On the surface, where that was at the instant. */
  point: Vec3;
  /** Out of the body. */
  normal: Vec3;
  /** Of the projectile, just before. */
  velocity: Vec3;
  /** N·s that it handed over. */
  impulse: number;
  /** What became of it: `stopped`, `pierced`, `ricocheted` or `bounced`. */
  reason: string;
  /** Of the first state that shows its result. */
  tick: number;
}

/** Something went off. */
export interface ExplosionEvent {
  type: "event";
  event: "explosion";
  /** In the world. */
  position: Vec3;
  /** Metres. */
  radius: number;
  /** N·s/m² at its centre. */
  impulse: number;
  /** For clients to draw it alike. */
  seed: number;
  /** That went off, if one did. */
  projectile?: number;
  /** That projectile's. */
  weapon?: string;
  /** As in the `fire`. */
  shooter?: number;
  /** Whose hazard went off, if one did. */
  body?: number;
  /** If it raises a cloud. */
  cloud?: Cloud;
  /** Of the first state that shows its result. */
  tick: number;
}

/** The last explosion reached a body. */
export interface BlastedEvent {
  type: "event";
  event: "blasted";
  /** The body or soft body. */
  body: number;
  /** 1 at the explosion's centre, and less with distance and cover: a measure for damage. */
  exposure: number;
  /** N·s. */
  impulse: number;
  /** The nearest that was reached. */
  point: Vec3;
  /** As in the `explosion`. */
  projectile?: number;
  /** As in the `fire`. */
  shooter?: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** The game has something to say. */
export interface MessageEvent {
  type: "event";
  event: "message";
  /** As in the command. */
  data: Json;
  /** The player who sent it, or whom an admin names. */
  from?: string;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A player came, or was given a new character. */
export interface JoinedEvent {
  type: "event";
  event: "joined";
  /** Its name. */
  player: string;
  /** Its body, if it has one. */
  character?: number;
  /** Of the first state that shows its result. */
  tick: number;
}

/** A player has gone for good. */
export interface LeftEvent {
  type: "event";
  event: "left";
  /** Its name. */
  player: string;
  /** Its body, if it has one. */
  character?: number;
  /** Of the first state that shows its result. */
  tick: number;
}
