/* A laser sweeps across three boulders. Each tick's slot adds to the last, until a top slides off. One boulder is too
 * hard for the first sweep, and falls to a stronger one. Then the beam gouges a stump. */
#include "scene/builtin/parts.h"

#define EMITTER ((kerf_vec3){0, 5, -5})
#define STRIDE 0.15 /* metres that the beam's far end moves in a tick */
#define WIDTH 0.04

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char materials[] = JSON({
    "sand": {"friction": 0.8, "color": "#b9a27c"},
    "granite": {"density": 2700, "friction": 0.5, "color": "#7d7873", "cap": {"color": "#ff7a2a", "glow": 1.3}},
    "ore": {"density": 5000, "friction": 0.5, "hardness": 3, "color": "#46567a",
            "skin": {"name": "stone", "roughness": 0.45, "metalness": 0.4}, "cap": {"color": "#3fd0ff", "glow": 1.2}},
    "casing": {"color": "#e9eef2", "skin": "paint"},
    "light": {"color": "#ff2d2de0", "skin": {"glow": 1.3}}});
static const char ground[] = JSON({"name": "floor", "motion": "static", "material": "sand", "position": [0, -1, 0],
    "shape": {"type": "box", "size": [200, 2, 200]}});
static const char emitter[] = JSON({"name": "emitter", "motion": "static", "material": "casing",
    "position": [0, 5, -5], "shape": {"type": "compound", "parts": [{"shape": {"type": "sphere", "radius": 0.3}},
    {"position": [0, -2.5, 0], "shape": {"type": "cylinder", "radius": 0.1, "height": 5}}]}});
/* It is only there to be seen. */
static const char beam[] = JSON({"name": "beam", "motion": "kinematic", "material": "light", "collides_with": 0,
    "position": [0, 5, -5], "shape": {"type": "compound", "parts": [
    {"position": [0, -5, 0], "shape": {"type": "cylinder", "radius": 0.02, "height": 10}}]}});
static const char aim[] = JSON({"tick": %d, "type": "set", "target": "beam", "position": [0, 5, -5],
    "rotation": [%.5f, 0, %.5f, %.5f]});
static const char stroke[] = JSON({"tick": %d, "type": "cut", "width": %g, "extend": 0.01, "power": %g,
    "blade": [[0, 5, -5], [%g, -0.1, 2], [%g, -0.1, 2]]});
static const char drill[] = JSON({"tick": %d, "type": "carve", "position": [%.4f, %.4f, %.4f],
    "shape": {"type": "sphere", "radius": 0.16}});
/* clang-format on */

static void put_boulder(kerf_writer *writer, const char *name, const char *material, double x, uint64_t seed) {
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "name"), name);
    kerf_put_text(kerf_key(writer, "motion"), "static");
    kerf_put_bool(kerf_key(writer, "cuttable"), true);
    kerf_put_text(kerf_key(writer, "material"), material);
    kerf_put_vec3(kerf_key(writer, "position"), vec3(x, 0.85, 0));
    kerf_put_boulder(kerf_key(writer, "shape"), 1.1, seed);
    kerf_close(writer);
}

/* The beam's own axis is -y. */
static void point_at(kerf_writer *writer, int tick, kerf_vec3 point) {
    kerf_vec3 way = vec3_normalize(vec3_sub(point, EMITTER));
    kerf_put_jsonf(writer, aim, tick, -way.z, way.x, 1 - way.y);
}

/* Returns the tick after its last. */
static int sweep(kerf_writer *writer, int tick, double from, int strokes, double stride, double power) {
    for (int i = 0; i < strokes; i++, tick++) {
        point_at(writer, tick, vec3(from + (i + 1) * stride, -0.1, 2));
        kerf_put_jsonf(writer, stroke, tick, WIDTH, power, from + i * stride, from + (i + 1) * stride);
    }
    return tick;
}

void kerf_put_laser_scene(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "materials"), materials);
    kerf_open_list(kerf_key(writer, "bodies"));
    kerf_put_json(writer, ground);
    kerf_put_json(writer, emitter);
    kerf_put_json(writer, beam);
    put_boulder(writer, "left_boulder", "granite", -2.8, 1);
    put_boulder(writer, "middle_boulder", "granite", 0, 2);
    put_boulder(writer, "ore", "ore", 2.8, 3);
    kerf_close(writer);

    kerf_open_list(kerf_key(writer, "script"));
    int tick = sweep(writer, 20, -6.6, 88, STRIDE, 1);
    tick = sweep(writer, tick + 60, 6.6, 32, -STRIDE, 3) + 60;
    kerf_vec3 hole = vec3(0, 1.42, -0.3), way = vec3_normalize(vec3_sub(hole, EMITTER));
    point_at(writer, tick, hole);
    for (int i = -6; i < 3; i++, tick += 5) {
        kerf_vec3 tip = vec3_add_scaled(hole, way, 0.15 * i);
        kerf_put_jsonf(writer, drill, tick, tip.x, tip.y, tip.z);
    }
    kerf_close(writer);
}
