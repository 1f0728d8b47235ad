/* A figure of ten parts, with cones at its neck, shoulders and hips, and hinges at its elbows and knees. */
#include "scene/builtin/parts.h"

#include "base/memory.h"

enum { STAIRS = 8 };
#define RISE 0.25
#define TREAD 0.35
#define LANDING (STAIRS * RISE) /* the height of its feet */

/* Two capsules, which hang from a point of the torso. */
static const struct limb {
    const char *upper, *lower, *root, *bend;
    double x, y, length, radius, cone, bend_axis;
} limbs[] = {
    {"left_upper_arm", "left_forearm", "left_shoulder", "left_elbow", 0.25, 1.45, 0.3, 0.045, 2, -1},
    {"right_upper_arm", "right_forearm", "right_shoulder", "right_elbow", -0.25, 1.45, 0.3, 0.045, 2, -1},
    {"left_thigh", "left_shin", "left_hip", "left_knee", 0.1, 0.9, 0.45, 0.07, 1.2, 1},
    {"right_thigh", "right_shin", "right_hip", "right_knee", -0.1, 0.9, 0.45, 0.07, 1.2, 1},
};

/* A motor with no speed is friction. The JSON below is laid out by hand. */
/* clang-format off */
static const char torso[] = JSON({"name": "torso", "material": "shirt", "position": [0, %g, 0],
    "shape": {"type": "box", "size": [0.36, 0.6, 0.2]}});
static const char head[] = JSON({"name": "head", "material": "flesh", "position": [0, %g, 0],
    "shape": {"type": "sphere", "radius": 0.11}});
static const char bone[] = JSON({"name": "%s", "material": "%s", "position": [%g, %g, 0],
    "shape": {"type": "capsule", "radius": %g, "height": %g}});
static const char ball_joint[] = JSON({"name": "%s", "type": "ball", "a": "torso", "b": "%s", "anchor": [%g, %g, 0],
    "axis": [0, 1, 0], "cone": %g, "limits": [-0.5, 0.5], "motor": {"max_force": 0.5}});
static const char hinge[] = JSON({"name": "%s", "type": "hinge", "a": "%s", "b": "%s", "anchor": [%g, %g, 0],
    "axis": [%g, 0, 0], "limits": [0, 2.3], "motor": {"max_force": 0.5}});
static const char shove[] = JSON([{"tick": 5, "type": "impulse", "target": "torso", "impulse": [15, 0, 220]}]);
/* clang-format on */

void kerf_put_ragdoll_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    for (int i = 0; i < STAIRS; i++)
        kerf_put_block(writer, vec3(-2, 0, i ? 0.2 + (i - 1) * TREAD : -2),
                       vec3(2, LANDING - i * RISE, 0.2 + i * TREAD));
    kerf_put_jsonf(writer, torso, LANDING + 1.2);
    kerf_put_jsonf(writer, head, LANDING + 1.63);
    for (const struct limb *limb = limbs; limb < limbs + KERF_COUNT_OF(limbs); limb++) {
        bool leg = limb->y < 1;
        double middle = LANDING + limb->y - limb->length / 2;
        kerf_put_jsonf(writer, bone, limb->upper, leg ? "trousers" : "shirt", limb->x, middle, limb->radius,
                       limb->length);
        kerf_put_jsonf(writer, bone, limb->lower, leg ? "trousers" : "flesh", limb->x, middle - limb->length,
                       limb->radius, limb->length);
    }
    kerf_close(writer);

    kerf_open_list(kerf_key(writer, "joints"));
    kerf_put_jsonf(writer, ball_joint, "neck", "head", 0.0, LANDING + 1.5, 0.6);
    for (const struct limb *limb = limbs; limb < limbs + KERF_COUNT_OF(limbs); limb++) {
        double top = LANDING + limb->y;
        kerf_put_jsonf(writer, ball_joint, limb->root, limb->upper, limb->x, top, limb->cone);
        kerf_put_jsonf(writer, hinge, limb->bend, limb->upper, limb->lower, limb->x, top - limb->length,
                       limb->bend_axis);
    }
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "script"), shove);
}
