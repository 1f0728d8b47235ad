/* A character walks along +x: up steps, onto a platform that ferries it over a gap, down a slope, along a wall, and
 * through crates to a sensor. */
#include "scene/builtin/parts.h"

#include "base/memory.h"

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char *const bodies[] = {
    JSON({"name": "walker", "material": "suit", "position": [0, 0.91, 0], "character": {},
        "shape": {"type": "capsule", "radius": 0.3, "height": 1.8}}),
    JSON({"name": "platform", "motion": "kinematic", "material": "steel", "position": [8.5, 0.7, 0],
        "shape": {"type": "box", "size": [2.96, 0.2, 3]}}),
    JSON({"name": "slope", "motion": "static", "material": "masonry", "position": [18, 0, 0], "shape": {"type": "hull",
        "points": [[0, 0, -2], [0, 0, 2], [0, 0.8, -2], [0, 0.8, 2], [3, 0, -2], [3, 0, 2]]}}),
    JSON({"name": "wall", "motion": "static", "material": "masonry", "position": [26, 1, 0], "rotation": [0, -0.23, 0, 1],
        "shape": {"type": "box", "size": [5, 2, 0.2]}}),
    JSON({"name": "near_crate", "material": "crate", "mass": 12, "position": [31, 0.4, 1.5],
        "shape": {"type": "box", "size": 0.8}}),
    JSON({"name": "far_crate", "material": "crate", "mass": 12, "position": [32.5, 0.4, 1.7],
        "shape": {"type": "box", "size": 0.8}}),
    JSON({"name": "goal", "motion": "static", "sensor": true, "position": [36, 1.5, 1.5],
        "material": {"color": "#4fc38a60"}, "shape": {"type": "box", "size": [4, 2.9, 8]}})};

static const char script[] = JSON([
    {"tick": 0, "type": "move", "target": "walker", "velocity": [3, 0, 0], "facing": [1, 0, 0], "sequence": 1},
    {"tick": 175, "type": "move", "target": "walker", "sequence": 2},
    {"tick": 200, "type": "set", "target": "platform", "velocity": [2, 0, 0]},
    {"tick": 380, "type": "set", "target": "platform", "velocity": [0, 0, 0]},
    {"tick": 390, "type": "move", "target": "walker", "velocity": [3, 0, 0], "sequence": 3},
    {"tick": 835, "type": "move", "target": "walker", "sequence": 4},
    {"tick": 900, "type": "move", "target": "walker", "jump": true, "sequence": 5}]);
/* clang-format on */

void kerf_put_course_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    for (int i = 0; i < 4; i++) kerf_put_block(writer, vec3(3 + 0.5 * i, 0.2 * i, -2), vec3(7, 0.2 * (i + 1), 2));
    kerf_put_block(writer, vec3(16, 0, -2), vec3(18, 0.8, 2));
    for (size_t i = 0; i < KERF_COUNT_OF(bodies); i++) kerf_put_json(writer, bodies[i]);
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "script"), script);
}
