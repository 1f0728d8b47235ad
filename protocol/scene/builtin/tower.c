/* Slabs slide on to a tower from two sides in turn. Each stops a little off, and its overhang is trimmed and falls. */
#include "scene/builtin/parts.h"

#include "base/memory.h"

#define PLINTH 2.0 /* its height */
#define SIDE 3.0
#define THICKNESS 0.4
#define SPEED 4.0
enum { SLIDE_TICKS = 45, TURN_TICKS = 60 };

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char slab[] = JSON({"tick": %d, "type": "spawn", "body": {"name": "slab_%d", "motion": "kinematic",
    "cuttable": true, "position": [%g, %g, %g], "velocity": [%g, 0, %g], "shape": {"type": "box", "size": [%g, %g, %g]},
    "material": {"density": 600, "color": [%.2f, %.2f, %.2f], "skin": "paint", "cap": "#fff4dc"}}});
static const char stop[] = JSON({"tick": %d, "type": "set", "target": "slab_%d", "velocity": [0, 0, 0]});
static const char trim[] = JSON({"tick": %d, "type": "cut", "target": "slab_%d", "point": [%g, 0, %g],
    "normal": [%g, 0, %g], "push": 0.6});
/* clang-format on */

static const double misses[] = {0.5, -0.4, -0.3, 0.45, 0.25, -0.2, -0.35, 0.15, 0.3, -0.25};

void kerf_put_tower_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    kerf_put_block(writer, vec3(-SIDE / 2, 0, -SIDE / 2), vec3(SIDE / 2, PLINTH, SIDE / 2));
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "script"));
    kerf_vec3 middle = vec3(0, PLINTH - THICKNESS / 2, 0), size = vec3(SIDE, THICKNESS, SIDE);
    for (int i = 0; i < (int)KERF_COUNT_OF(misses); i++) {
        kerf_vec3 axis = i % 2 ? vec3(0, 0, 1) : vec3(1, 0, 0), out = vec3_scale(axis, misses[i] < 0 ? -1 : 1);
        middle.y += THICKNESS;
        kerf_vec3 start = vec3_add_scaled(middle, axis, misses[i] - SPEED * SLIDE_TICKS / 60);
        kerf_vec3 edge = vec3_add_scaled(middle, out, vec3_dot(size, axis) / 2);
        int tick = i * TURN_TICKS;
        kerf_put_jsonf(writer, slab, tick, i + 1, start.x, start.y, start.z, SPEED * axis.x, SPEED * axis.z, size.x,
                       size.y, size.z, 0.15 + 0.08 * i, 0.7 - 0.03 * i, 0.75 - 0.04 * i);
        kerf_put_jsonf(writer, stop, tick + SLIDE_TICKS, i + 1);
        kerf_put_jsonf(writer, trim, tick + SLIDE_TICKS, i + 1, edge.x, edge.z, out.x + 0.0, out.z + 0.0);
        middle = vec3_add_scaled(middle, axis, misses[i] / 2);
        size = vec3_add_scaled(size, axis, -fabs(misses[i]));
    }
    kerf_close(writer);
}
