/* An animated figure comes on with its arms out. Time slows, and it loses a forearm at the elbow, the other arm through
 * the flesh, and its head. Then the game lets what is left go limp. */
#include "scene/builtin/parts.h"

#include "base/memory.h"

#define PACE 0.1 /* metres from one pose to the next */
enum { POSE_TICKS = 10, SLOW_TICK = 60, LIMP_TICK = 330 };

/* Each hangs from its parent by a joint at its start. Its shape lies along y, or along x if it is an arm. */
static const struct part {
    const char *name, *parent, *joint, *material;
    double x, y, length, radius, outwards;
} parts[] = {
    {"head", "torso", "neck", "skin", 0, 1.65, 0.26, 0.11, 0},
    {"left_arm", "torso", "left_shoulder", "shirt", 0.36, 1.42, 0.32, 0.055, 1},
    {"left_forearm", "left_arm", "left_elbow", "skin", 0.69, 1.42, 0.32, 0.045, 1},
    {"right_arm", "torso", "right_shoulder", "shirt", -0.36, 1.42, 0.32, 0.055, -1},
    {"right_forearm", "right_arm", "right_elbow", "skin", -0.69, 1.42, 0.32, 0.045, -1},
    {"left_thigh", "torso", "left_hip", "trousers", 0.1, 0.675, 0.44, 0.08, 0},
    {"left_shin", "left_thigh", "left_knee", "trousers", 0.1, 0.225, 0.44, 0.065, 0},
    {"right_thigh", "torso", "right_hip", "trousers", -0.1, 0.675, 0.44, 0.08, 0},
    {"right_shin", "right_thigh", "right_knee", "trousers", -0.1, 0.225, 0.44, 0.065, 0},
};

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char materials[] = JSON({
    "tiles": {"friction": 0.8, "color": "#7c8594"},
    "skin": {"color": "#d9a184", "skin": "flesh", "cap": "#b5322e"},
    "shirt": {"color": "#3f7fb8", "skin": "fabric", "cap": {"name": "flesh", "color": "#b5322e"}},
    "trousers": {"color": "#3a4358", "skin": "fabric", "cap": {"name": "flesh", "color": "#b5322e"}}});
static const char ground[] = JSON({"name": "floor", "motion": "static", "material": "tiles", "position": [0, -1, 0],
    "shape": {"type": "box", "size": [200, 2, 200]}});
static const char torso[] = JSON({"name": "torso", "motion": "kinematic", "cuttable": true, "material": "shirt",
    "position": [0, 1.2, 0], "shape": {"type": "box", "size": [0.38, 0.6, 0.2]}});
static const char limb[] = JSON({"name": "%s", "motion": "kinematic", "cuttable": true, "material": "%s",
    "position": [%g, %g, 0], "rotation": [0, 0, %g, 1], "angular_damping": 1,
    "shape": {"type": "capsule", "radius": %g, "height": %g}});
static const char joint[] = JSON({"name": "%s", "type": "ball", "a": "%s", "b": "%s", "anchor": [%g, %g, 0],
    "axis": [%g, %g, 0], "cone": 1.3, "motor": {"max_force": 0.3}, "hardness": 1, "cut_radius": 0.03});
static const char posed[] = JSON({"target": "%s", "position": [%g, %g, 0], "rotation": [0, 0, %g, 1]});

/* The blades are long in z, the way that it goes. */
static const char blows[][240] = {
    JSON({"tick": 60, "type": "set_time_scale", "time_scale": 0.1}),
    JSON({"tick": 80, "type": "cut", "blade": [[0.525, 1.2, -1], [0.525, 1.7, -1], [0.525, 1.7, 3], [0.525, 1.2, 3]]}),
    JSON({"tick": 130, "type": "cut", "push": 1.5,
          "blade": [[-0.42, 1.2, -1], [-0.28, 1.65, -1], [-0.28, 1.65, 3], [-0.42, 1.2, 3]]}),
    JSON({"tick": 180, "type": "cut", "push": 2,
          "blade": [[-0.2, 1.55, -1], [0.2, 1.65, -1], [0.2, 1.65, 3], [-0.2, 1.55, 3]]}),
    JSON({"tick": 300, "type": "set_time_scale", "time_scale": 1})};
static const char go_limp[] = JSON({"tick": %d, "type": "set", "target": "%s", "motion": "dynamic"});
/* clang-format on */

static void put_joint(kerf_writer *writer, const struct part *part) {
    kerf_vec3 along = part->outwards != 0 ? vec3(part->outwards, 0, 0) : vec3(0, part->y > 1.2 ? 1 : -1, 0);
    kerf_vec3 anchor = vec3_add_scaled(vec3(part->x, part->y, 0), along, -part->length / 2 - 0.005);
    kerf_put_jsonf(writer, joint, part->joint, part->parent, part->name, anchor.x, anchor.y, along.x, along.y);
}

/* The game goes on sending every part, whatever has become of it. */
static void put_pose(kerf_writer *writer, int tick, double z) {
    kerf_open_map(writer);
    kerf_put_integer(kerf_key(writer, "tick"), (uint64_t)tick);
    kerf_put_text(kerf_key(writer, "type"), "pose");
    kerf_put_integer(kerf_key(writer, "ticks"), POSE_TICKS);
    kerf_put_vec3(kerf_key(writer, "position"), vec3(0, 0, z));
    kerf_open_list(kerf_key(writer, "parts"));
    kerf_put_jsonf(writer, posed, "torso", 0.0, 1.2, 0.0);
    for (const struct part *part = parts; part < parts + KERF_COUNT_OF(parts); part++)
        kerf_put_jsonf(writer, posed, part->name, part->x, part->y, part->outwards);
    kerf_close(writer);
    kerf_close(writer);
}

static void put_script(kerf_writer *writer) {
    double z = 0;
    for (size_t i = 0; i < KERF_COUNT_OF(blows); i++) kerf_put_json(writer, blows[i]);
    for (int tick = 0; tick < LIMP_TICK; tick += POSE_TICKS) {
        z += tick < SLOW_TICK || tick >= 300 ? PACE : PACE / 10;
        put_pose(writer, tick, z);
    }
    kerf_put_jsonf(writer, go_limp, LIMP_TICK - 1, "torso");
    for (const struct part *part = parts; part < parts + KERF_COUNT_OF(parts); part++)
        if (part->y < 1.2 || part->x == 0.36) kerf_put_jsonf(writer, go_limp, LIMP_TICK - 1, part->name);
}

void kerf_put_dismemberment_scene(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "materials"), materials);
    kerf_open_list(kerf_key(writer, "bodies"));
    kerf_put_json(writer, ground);
    kerf_put_json(writer, torso);
    for (const struct part *part = parts; part < parts + KERF_COUNT_OF(parts); part++)
        kerf_put_jsonf(writer, limb, part->name, part->material, part->x, part->y, part->outwards, part->radius,
                       part->length);
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "joints"));
    for (const struct part *part = parts; part < parts + KERF_COUNT_OF(parts); part++) put_joint(writer, part);
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "script"));
    put_script(writer);
    kerf_close(writer);
}
