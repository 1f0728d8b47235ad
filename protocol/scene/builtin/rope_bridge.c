/* Planks that hang in a parabola between two banks, each tied to the next by a rope on either side. */
#include "scene/builtin/parts.h"

#include <stdio.h>

enum { PLANKS = 16 };
#define SPAN 10.0
#define BANK_HEIGHT 4.0
#define SAG 0.8
#define WIDTH 1.6
#define GAP 0.1 /* the share of each stretch that is left open at either end of its plank */

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char plank[] = JSON({"name": "plank_%d", "material": "plank", "position": [%g, %g, 0],
    "rotation": [0, 0, %g, %g], "linear_damping": 0.3, "shape": {"type": "box", "size": [%g, 0.06, %g]}});
static const char rope[] = JSON({"type": "distance", %s"b": "plank_%d", "anchor": [%g, %g, %g],
    "anchor_b": [%g, %g, %g], "limits": [0, %g], "break_force": 60000});
static const char load[] = JSON({"name": "crate", "material": "crate", "mass": 200, "position": [0, 4, 0],
    "shape": {"type": "box", "size": 0.9}});
/* clang-format on */

static kerf_vec3 knot(int index) {
    double across = 2.0 * index / PLANKS - 1;
    return vec3(across * SPAN / 2, BANK_HEIGHT - SAG * (1 - across * across), 0);
}

static kerf_vec3 along_stretch(int index, double share) { return vec3_lerp(knot(index), knot(index + 1), share); }

static void put_plank(kerf_writer *writer, int index) {
    kerf_vec3 middle = along_stretch(index, 0.5), run = vec3_sub(knot(index + 1), knot(index));
    double length = vec3_length(run);
    kerf_put_jsonf(writer, plank, index, middle.x, middle.y, run.y, length + run.x, (1 - 2 * GAP) * length, WIDTH);
}

/* From plank `a`, or with -1 from the world, to plank `b`. */
static void put_ropes(kerf_writer *writer, int a, kerf_vec3 from, int b, kerf_vec3 to) {
    char first[32] = "";
    if (a >= 0) snprintf(first, sizeof first, "\"a\": \"plank_%d\",", a);
    for (int side = -1; side <= 1; side += 2) {
        double z = side * WIDTH / 2;
        kerf_put_jsonf(writer, rope, first, b, from.x, from.y, z, to.x, to.y, z, vec3_distance(from, to));
    }
}

void kerf_put_rope_bridge_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    kerf_put_block(writer, vec3(-SPAN, 0, -3), vec3(-SPAN / 2, BANK_HEIGHT, 3));
    kerf_put_block(writer, vec3(SPAN / 2, 0, -3), vec3(SPAN, BANK_HEIGHT, 3));
    for (int i = 0; i < PLANKS; i++) put_plank(writer, i);
    kerf_put_json(writer, load);
    kerf_close(writer);

    kerf_open_list(kerf_key(writer, "joints"));
    put_ropes(writer, -1, knot(0), 0, along_stretch(0, GAP));
    for (int i = 1; i < PLANKS; i++) put_ropes(writer, i - 1, along_stretch(i - 1, 1 - GAP), i, along_stretch(i, GAP));
    put_ropes(writer, -1, knot(PLANKS), PLANKS - 1, along_stretch(PLANKS - 1, 1 - GAP));
    kerf_close(writer);
}
