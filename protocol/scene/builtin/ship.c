/* A ship is broken in orbit. Its shell is too hard for the torch, but each panel stands on two soft cut points. Under
 * them lie the inner hull, and a fuel line. */
#include "scene/builtin/parts.h"

#include "base/memory.h"

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char materials[] = JSON({
    "shell": {"density": 1500, "hardness": 8, "color": "#c9553a", "skin": "panels", "cap": "#2b2b2e"},
    "hull": {"density": 2700, "hardness": 2, "color": "#aab4bf", "skin": "panels",
             "cap": {"color": "#ff9a3e", "glow": 1.4}},
    "cut_point": {"density": 2700, "color": "#f4cf2c", "cap": {"color": "#ff7a1a", "glow": 1.4}},
    "pipe": {"density": 1200, "color": "#2f9e8f", "skin": "paint", "cap": {"color": "#fff08a", "glow": 1.4}},
    "engine": {"density": 3000, "hardness": 8, "color": "#77828f", "skin": "metal", "cap": "#2b2b2e"}});

/* It lies along z. The inner hull is 2 m across, and the panels stand 0.4 m off it. */
static const char core[][300] = {
    JSON({"name": "inner_hull", "shape": {"type": "csg",
          "a": {"type": "box", "size": [2, 2, 6]}, "b": {"type": "box", "size": [1.8, 1.8, 5.8]}}}),
    JSON({"name": "nose", "material": "shell", "shape": {"type": "hull", "points": [[-1, -1, -3], [1, -1, -3],
          [1, 1, -3], [-1, 1, -3], [-0.3, -0.5, -4.8], [0.3, -0.5, -4.8], [0.3, -0.1, -4.8], [-0.3, -0.1, -4.8]]}}),
    JSON({"name": "engine", "material": "engine", "position": [0, 0, 3.5], "rotation": [1, 0, 0, 1],
          "shape": {"type": "cylinder", "radius": 0.8, "height": 1}}),
    JSON({"name": "fuel_line", "material": "pipe", "position": [0.55, 1.1, 0], "rotation": [1, 0, 0, 1],
          "shape": {"type": "cylinder", "radius": 0.1, "height": 5.6}})};
static const char panel[] = JSON({"name": "%s_panel", "material": "shell", "position": [%g, %g, 0],
    "shape": {"type": "box", "size": [%g, %g, 6]}});
static const char cut_point[] = JSON({"name": "%s_cut_point", "material": "cut_point", "position": [%g, %g, %g],
    "shape": {"type": "box", "size": [%g, %g, 0.25]}});

/* The first cut point of a panel is burnt, and the second is cut with a push. The ship's thrusters hold it still. */
static const char burn[] = JSON({"tick": %d, "type": "carve", "target": "ship", "position": [%g, %g, -2],
    "shape": {"type": "sphere", "radius": 0.19}});
static const char snip[] = JSON({"tick": %d, "type": "cut", "target": "ship", "push": 0.8,
    "blade": [[%g, %g, 1.7], [%g, %g, 1.7], [%g, %g, 2.3], [%g, %g, 2.3]]});
static const char hold[] = JSON({"tick": %d, "type": "set", "target": "ship", "velocity": [0, 0, 0],
    "angular_velocity": [0, 0, 0]});
static const char steps[][240] = {
    JSON({"tick": 30, "type": "cut", "target": "ship", "power": 2, "width": 0.05,
          "blade": [[1.3, -1, 0], [2, -1, 0], [2, 1, 0], [1.3, 1, 0]]}),
    JSON({"tick": 360, "type": "carve", "target": "ship", "power": 2, "position": [1, 0, 0], "rotation": [0, 0, 1, 1],
          "shape": {"type": "cylinder", "radius": 0.6, "height": 0.5}}),
    JSON({"tick": 450, "type": "cut", "target": "ship", "power": 2, "width": 0.08,
          "blade": [[0.2, 0.7, 1], [1.2, 0.7, 1], [1.2, 1.3, 1], [0.2, 1.3, 1]]})};
/* clang-format on */

static const struct side {
    const char *name;
    double x, y; /* outwards */
    int tick;    /* at which its panel is taken off; or 0 */
} sides[] = {{"starboard", 1, 0, 90}, {"top", 0, 1, 180}, {"port", -1, 0, 0}, {"keel", 0, -1, 0}};

static void put_parts(kerf_writer *writer) {
    for (size_t i = 0; i < KERF_COUNT_OF(core); i++) kerf_put_json(writer, core[i]);
    for (const struct side *s = sides; s < sides + KERF_COUNT_OF(sides); s++) {
        bool flank = s->x != 0;
        kerf_put_jsonf(writer, panel, s->name, 1.45 * s->x, 1.45 * s->y, flank ? 0.1 : 2.6, flank ? 2.6 : 0.1);
        for (int end = -2; end <= 2; end += 4)
            kerf_put_jsonf(writer, cut_point, s->name, 1.2 * s->x, 1.2 * s->y, (double)end, flank ? 0.4 : 0.2,
                           flank ? 0.2 : 0.4);
    }
}

static void put_script(kerf_writer *writer) {
    for (size_t i = 0; i < KERF_COUNT_OF(steps); i++) kerf_put_json(writer, steps[i]);
    for (const struct side *s = sides; s->tick; s++) {
        kerf_vec3 middle = vec3(1.2 * s->x, 1.2 * s->y, 0), across = vec3(0.3 * s->y, 0.3 * s->x, 0);
        kerf_vec3 a = vec3_sub(middle, across), b = vec3_add(middle, across);
        kerf_put_jsonf(writer, burn, s->tick, middle.x, middle.y);
        kerf_put_jsonf(writer, snip, s->tick + 30, a.x, a.y, b.x, b.y, b.x, b.y, a.x, a.y);
        kerf_put_jsonf(writer, hold, s->tick + 30);
    }
}

void kerf_put_ship_scene(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "gravity"), "[0, 0, 0]");
    kerf_put_json(kerf_key(writer, "air"), JSON({"density" : 0}));
    kerf_put_json(kerf_key(writer, "materials"), materials);
    kerf_open_list(kerf_key(writer, "bodies"));
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "name"), "ship");
    kerf_put_text(kerf_key(writer, "material"), "hull");
    kerf_put_json(kerf_key(writer, "hazards"), JSON([ {"part" : "fuel_line", "kind" : "fuel"} ]));
    kerf_open_map(kerf_key(writer, "shape"));
    kerf_put_text(kerf_key(writer, "type"), "compound");
    kerf_open_list(kerf_key(writer, "parts"));
    put_parts(writer);
    kerf_close(writer);
    kerf_close(writer);
    kerf_close(writer);
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "script"));
    put_script(writer);
    kerf_close(writer);
}
