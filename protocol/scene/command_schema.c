/* The tables of commands. */
#include "scene/command.h"

#include "base/error.h"

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_command, __VA_ARGS__)
#define TARGET_ROW(meaning) ROW("target", TARGET, target, meaning, .presence = KERF_REQUIRED)
#define HOLDER_ROW(meaning) ROW("holder", TARGET, grab.holder, meaning, .presence = KERF_OPTIONAL, .otherwise = "none")
#define CONTROL(member, least, meaning) ROW(#member, NUMBER, drive.member, meaning, .low = (least), .high = 1)
#define UNCHANGED .presence = KERF_BOXED, .otherwise = "unchanged"

static const kerf_field spawn[] = {
    ROW("body", OBJECT, spawn.body, "As in a scene", .presence = KERF_BOXED, .schema = &kerf_body_schema),
    ROW("joint", OBJECT, spawn.joint, "In place of a body", .presence = KERF_BOXED, .schema = &kerf_joint_schema),
    ROW("soft_body", OBJECT, spawn.soft_body, "In place of either", .presence = KERF_BOXED,
        .schema = &kerf_soft_body_schema),
};

static const kerf_field removal[] = {TARGET_ROW("A body, a soft body or a joint; or the id of a projectile")};

static const kerf_field set[] = {
    TARGET_ROW("A body, a soft body or a joint"),
    KERF_POSITION_ROW(kerf_command, set.body.position, "Of a body's origin, or a soft body's centre of mass",
                      UNCHANGED),
    ROW("rotation", ROTATION, set.body.rotation, "A quaternion", UNCHANGED),
    ROW("velocity", VECTOR, set.body.velocity, "Of its centre of mass, in m/s", UNCHANGED, .high = KERF_MAX_SPEED),
    ROW("angular_velocity", VECTOR, set.body.angular_velocity, "rad/s", UNCHANGED, .high = KERF_MAX_ANGULAR_SPEED),
    ROW("motion", CHOICE, set.body.motion, "From dynamic to kinematic, or back", UNCHANGED,
        .choices = kerf_motion_names),
    KERF_JOINT_CONTROL_ROWS(kerf_command, set.joint, "unchanged"),
    KERF_SOFT_CONTROL_ROWS(kerf_command, set.soft),
};

static const kerf_field impulse[] = {
    TARGET_ROW("A body or a soft body"),
    ROW("impulse", VECTOR, impulse.amount, "N·s", .presence = KERF_REQUIRED, .high = 1e15),
    ROW("point", VECTOR, impulse.point, "In the world", .presence = KERF_BOXED, .otherwise = "the centre of mass",
        .high = KERF_MAX_COORDINATE),
};

#define POWER_ROW(member)                                                                                              \
    ROW("power", NUMBER, member, "Against the `hardness` of materials and joints", .fallback = {1}, .high = 1e15)
#define CUTTER_ROW(member)                                                                                             \
    ROW("cutter", TARGET, member, "A body that its events name, to tell who made it", .presence = KERF_OPTIONAL)

static const kerf_field cut[] = {
    ROW("point", VECTOR, cut.point, "On an endless plane, in the world", .presence = KERF_BOXED,
        .high = KERF_MAX_COORDINATE),
    ROW("normal", DIRECTION, cut.normal, "Of that plane; of any length", .presence = KERF_BOXED),
    KERF_COUNTED_ROW("blade", POINTS, kerf_command, cut.def.blade, cut.def.corner_count,
                     "In place of a plane: the corners of the area swept, in the world", .presence = KERF_OPTIONAL,
                     .low = 3, .high = 4),
    ROW("target", TARGET, target, "The one body to cut", .presence = KERF_OPTIONAL, .otherwise = "all that it meets"),
    POWER_ROW(cut.def.power),
    ROW("push", NUMBER, cut.def.push, "m/s at which the two sides part", .high = KERF_MAX_SPEED),
    ROW("extend", NUMBER, cut.def.extend, "Metres by which the blade grows on every side", .high = KERF_MAX_SIZE),
    ROW("width", NUMBER, cut.def.width, "Metres of the slot that it burns wherever it reaches", .high = KERF_MAX_SIZE),
    KERF_SEEN_TICK_ROW(kerf_command, cut.def.seen_tick),
    CUTTER_ROW(cut.cutter),
};

static const kerf_field carve[] = {
    ROW("target", TARGET, target, "The one body to carve", .presence = KERF_OPTIONAL,
        .otherwise = "for `subtract`, all that it meets"),
    ROW("op", CHOICE, carve.def.op, "What it does with the shape", .choices = kerf_csg_op_names),
    ROW("shape", OBJECT, carve.shape, "Any solid; a convex one is quickest", .presence = KERF_REQUIRED,
        .schema = &kerf_shape_schema),
    KERF_POSITION_ROW(kerf_command, carve.def.position, "Of the shape, in the world"),
    ROW("rotation", ROTATION, carve.def.rotation, "Of the shape", .fallback = {0, 0, 0, 1}),
    POWER_ROW(carve.def.power),
    KERF_SEEN_TICK_ROW(kerf_command, carve.def.seen_tick),
    CUTTER_ROW(carve.cutter),
};

static const kerf_field fire[] = {
    KERF_FIRE_ROWS(kerf_command, fire, target),
    KERF_SEEN_TICK_ROW(kerf_command, fire.def.seen_tick),
};

static const kerf_field add_weapon[] = {
    ROW("name", TEXT, weapon.name, "For `fire`. No other weapon may have it", .presence = KERF_REQUIRED,
        .high = KERF_MAX_NAME_BYTES),
    ROW("weapon", OBJECT, weapon.spec, "As in a scene", .presence = KERF_BOXED, .otherwise = "required",
        .schema = &kerf_weapon_schema),
};

static const kerf_field explode[] = {
    ROW("position", VECTOR, explode.position, "In the world", .presence = KERF_REQUIRED, .high = KERF_MAX_COORDINATE),
    KERF_BLAST_ROWS(kerf_command, explode.blast.),
};

static const kerf_field move[] = {
    TARGET_ROW("A character"),
    ROW("velocity", VECTOR, move.velocity, "m/s over the ground, in the world's axes; y is ignored",
        .high = KERF_MAX_SPEED),
    ROW("facing", VECTOR, move.facing, "Where its own -z should point; y is ignored, and zero leaves it as it is",
        .high = KERF_MAX_COORDINATE),
    ROW("jump", BOOL, move.jump, "In this tick alone, if it is on the ground"),
    ROW("sequence", U32, move.sequence, "The game's own number, which states and snapshots echo", .high = UINT32_MAX),
};

static const kerf_field drive[] = {
    TARGET_ROW("A body with `vehicle` or `aero`"),
    CONTROL(throttle, -1, "Below 0 is reverse"),
    CONTROL(brake, 0, "On every wheel"),
    CONTROL(steer, -1, "Above 0 is to the right"),
    CONTROL(handbrake, 0, "On the wheels that have one"),
    CONTROL(pitch, -1, "By custom, above 0 lifts the nose"),
    CONTROL(roll, -1, "By custom, above 0 lowers the right wing"),
    CONTROL(yaw, -1, "By custom, above 0 turns the nose to the right"),
    CONTROL(flaps, 0, "For the wings that have them"),
};

static const kerf_field set_wind[] = {
    ROW("wind", VECTOR, wind, "m/s", .presence = KERF_REQUIRED, .high = KERF_MAX_SPEED)};

static const kerf_field set_time_scale[] = {ROW("time_scale", NUMBER, time_scale, "Simulated seconds in each real one",
                                                .presence = KERF_REQUIRED, .low = KERF_MIN_TIME_SCALE,
                                                .high = KERF_MAX_TIME_SCALE)};

static const kerf_field posed_part[] = {
    KERF_ROW("target", TARGET, kerf_posed_part_spec, target, "A kinematic or dynamic body", .presence = KERF_REQUIRED),
    KERF_POSITION_ROW(kerf_posed_part_spec, part.position, "In the figure's frame"),
    KERF_ROW("rotation", ROTATION, kerf_posed_part_spec, part.rotation, "In the figure's frame",
             .fallback = {0, 0, 0, 1}),
};

const kerf_schema kerf_posed_part_schema = {
    .name = "posed part", .size = sizeof(kerf_posed_part_spec), KERF_FIELDS(posed_part)};

static const kerf_field pose[] = {
    KERF_COUNTED_ROW("parts", LIST, kerf_command, pose.parts, pose.def.part_count, "Where each is to be",
                     .presence = KERF_REQUIRED, .low = 1, .high = KERF_MAX_POSED_PARTS,
                     .schema = &kerf_posed_part_schema),
    KERF_POSITION_ROW(kerf_command, pose.def.position, "Of the figure's frame, in the world"),
    ROW("rotation", ROTATION, pose.def.rotation, "Of that frame", .fallback = {0, 0, 0, 1}),
    ROW("ticks", U32, pose.def.ticks, "That kinematic parts take to get there", .fallback = {1}, .low = 1,
        .high = KERF_MAX_POSE_TICKS),
    ROW("frequency", NUMBER, pose.def.frequency, "Hz of the springs that turn dynamic parts; 0 lets them go limp",
        .fallback = {15}, .high = KERF_MAX_FREQUENCY),
    ROW("max_force", NUMBER, pose.def.max_force, "N·m of each spring; 0 is no limit", .high = KERF_MAX_JOINT_FORCE),
};

static const kerf_field grab[] = {
    TARGET_ROW("A dynamic body, or a soft one"),
    ROW("goal", VECTOR, grab.def.goal, "Where to bring it, in the world", .presence = KERF_REQUIRED,
        .high = KERF_MAX_COORDINATE),
    ROW("point", VECTOR, grab.def.point, "Where to hold it, in the world", .presence = KERF_BOXED,
        .otherwise = "where it is held, or its centre of mass", .high = KERF_MAX_COORDINATE),
    HOLDER_ROW("A body that carries the goal along, and feels the pull"),
    ROW("max_force", NUMBER, grab.def.max_force, "N", KERF_DERIVED("ten times its weight on Earth"),
        .high = KERF_MAX_JOINT_FORCE),
    ROW("while_connected", BOOL, grab.while_connected, "Whether the server lets go when the sender's connection ends"),
};

static const kerf_field release[] = {TARGET_ROW("The body that is held"), HOLDER_ROW("As in the `grab`")};

static const kerf_field batch[] = {
    KERF_COUNTED_ROW("commands", LIST, kerf_command, batch.commands, batch.count,
                     "In order, without a `tick`, and none a batch", .presence = KERF_REQUIRED,
                     .high = KERF_MAX_BATCH_COMMANDS, .schema = &kerf_command_schema),
};

static const kerf_field message[] = {
    ROW("data", JSON, message.data, "The game's own", .presence = KERF_REQUIRED, .high = KERF_MAX_TEXT_BYTES),
    ROW("from", TEXT, message.from, "Who says it; the server fills in a player's name", .presence = KERF_OPTIONAL,
        .high = KERF_MAX_NAME_BYTES),
};

#define PLAYER_ROW                                                                                                     \
    ROW("player", TEXT, passage.player, "Its name, and its character's", .presence = KERF_REQUIRED,                    \
        .high = KERF_MAX_NAME_BYTES)

static const kerf_field join[] = {
    PLAYER_ROW,
    KERF_POSITION_ROW(kerf_command, passage.position, "Of a new character", .presence = KERF_BOXED,
                      .otherwise = "one of the `spawn_points`"),
};

static const kerf_field leave[] = {PLAYER_ROW};

static kerf_status check_batch(const void *object, kerf_error *error) {
    return kerf_batch_check(&((const kerf_command *)object)->batch, error);
}

static kerf_status check_spawn(const void *object, kerf_error *error) {
    const kerf_command *command = object;
    if (!command->spawn.body + !command->spawn.joint + !command->spawn.soft_body == 2) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "", "spawn needs either a body or a joint, or else a soft_body");
}

static kerf_status check_set(const void *object, kerf_error *error) {
    const kerf_command *command = object;
    const char *of_body = kerf_body_change_given(&command->set.body);
    const char *of_joint = kerf_joint_controls_given(&command->set.joint);
    if (!of_body) of_body = kerf_soft_controls_given(&command->set.soft);
    if (of_body && of_joint)
        return kerf_fail(error, KERF_INVALID, of_joint, "is for a joint, but %s is for a body", of_body);
    if (of_body || of_joint) return kerf_joint_controls_check(&command->set.joint, error);
    return kerf_fail(error, KERF_INVALID, "",
                     "set needs a position, rotation, velocity, angular_velocity or motion; or for a joint, limits, a "
                     "motor, a spring or steer; or for a soft body, release, attachments or a pressure");
}

static kerf_status check_cut(const void *object, kerf_error *error) {
    return kerf_cut_spec_check(&((const kerf_command *)object)->cut, error);
}

static kerf_status check_carve(const void *object, kerf_error *error) {
    const kerf_command *command = object;
    return kerf_carve_spec_check(&command->carve, command->target, error);
}

static kerf_status check_fire(const void *object, kerf_error *error) {
    const kerf_command *command = object;
    return kerf_fire_spec_check(&command->fire, command->target, error);
}

static kerf_status check_add_weapon(const void *object, kerf_error *error) {
    return ((const kerf_command *)object)->weapon.spec ? KERF_OK
                                                       : kerf_fail(error, KERF_INVALID, "weapon", "is required");
}

static kerf_status check_explode(const void *object, kerf_error *error) {
    return kerf_blast_spec_check(&((const kerf_command *)object)->explode.blast, error);
}

static const kerf_schema commands[] = {
    [KERF_COMMAND_SPAWN] = {"spawn", "adds a body, a soft body or a joint. Raises `spawned`.", KERF_FIELDS(spawn),
                            .check = check_spawn},
    [KERF_COMMAND_REMOVE] = {"remove", "takes away a joint, or a body and its joints. Raises `removed`.",
                             KERF_FIELDS(removal)},
    [KERF_COMMAND_SET] =
        {"set",
         "places a body or sets it moving, or changes a joint. What a `motor` or a `spring` leaves out stays as it is.",
         KERF_FIELDS(set), .check = check_set},
    [KERF_COMMAND_IMPULSE] = {"impulse", "strikes a dynamic body.", KERF_FIELDS(impulse)},
    [KERF_COMMAND_CUT] = {"cut",
                          "parts bodies with a plane or a blade. Raises `cut` or `cut_blocked`; a miss is no error. "
                          "See [Cuts](cuts.md).",
                          KERF_FIELDS(cut), .check = check_cut},
    [KERF_COMMAND_CARVE] =
        {"carve", "takes a shape out of a body, trims the body to it, or adds it. Raises `carved` or `cut_blocked`.",
         KERF_FIELDS(carve), .check = check_carve},
    [KERF_COMMAND_FIRE] =
        {"fire",
         "shoots a [weapon](ballistics.md). Raises `fired`, and `hit` in time. The `ok` has the first pellet's `id`.",
         KERF_FIELDS(fire), .check = check_fire},
    [KERF_COMMAND_EXPLODE] = {"explode", "pushes what is not behind cover. Raises `explosion` and `blasted`.",
                              KERF_FIELDS(explode), .check = check_explode},
    [KERF_COMMAND_MOVE] = {"move", "tells a character where to walk. It holds until the next.", KERF_FIELDS(move)},
    [KERF_COMMAND_DRIVE] = {"drive", "sets all the controls of a car or an aircraft. They hold until the next.",
                            KERF_FIELDS(drive)},
    [KERF_COMMAND_SET_WIND] = {"set_wind", "changes the scene's `air.wind`.", KERF_FIELDS(set_wind)},
    [KERF_COMMAND_SET_TIME_SCALE] = {"set_time_scale", "slows the room down, or speeds it up. Ticks keep their rate.",
                                     KERF_FIELDS(set_time_scale)},
    [KERF_COMMAND_POSE] = {"pose", "brings a figure to one frame of an animation.", KERF_FIELDS(pose)},
    [KERF_COMMAND_GRAB] = {"grab",
                           "pulls or pushes a body towards a goal, through a joint of the type `grab`. The same "
                           "holder's next one moves the goal.",
                           KERF_FIELDS(grab)},
    [KERF_COMMAND_RELEASE] = {"release", "lets go of a body, which keeps its velocity.", KERF_FIELDS(release)},
    [KERF_COMMAND_BATCH] = {"batch", "applies commands all or none. See [The server](server.md#a-games-rules).",
                            KERF_FIELDS(batch), .check = check_batch},
    [KERF_COMMAND_MESSAGE] = {"message", "changes nothing, but is recorded and relayed. Raises `message`.",
                              KERF_FIELDS(message)},
    [KERF_COMMAND_JOIN] = {"join",
                           "gives a player the scene's character, unless a body has its name already. Raises `joined`. "
                           "The server sends it for each new player, and a game may again, to respawn one.",
                           KERF_FIELDS(join)},
    [KERF_COMMAND_LEAVE] = {"leave", "does to a player's character what `on_leave` says. Raises `left`.",
                            KERF_FIELDS(leave)},
    [KERF_COMMAND_ADD_WEAPON] = {"add_weapon", "adds to the scene's `weapons`, for good.", KERF_FIELDS(add_weapon),
                                 .check = check_add_weapon},
};

static const kerf_field common[] = {
    ROW("tick", U64, tick, "It is applied just before the step from this tick to the next", .presence = KERF_BOXED,
        .otherwise = "0 in a script, the next on the wire", .high = KERF_MAX_EXACT_INTEGER),
};

const kerf_schema kerf_command_schema = {
    .name = "command",
    .size = sizeof(kerf_command),
    KERF_FIELDS(common),
    KERF_VARIANTS(commands),
};
