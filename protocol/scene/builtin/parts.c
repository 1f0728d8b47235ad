#include "scene/builtin/parts.h"

#include "scene/painting.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char materials[] = JSON({
    "stone": {"density": 2400, "color": "#8d8b88", "cap": "#c9c5c0"},
    "paving": {"density": 2400, "color": "#b0a48f", "skin": "tiles"},
    "masonry": {"density": 2400, "color": "#b39b7d", "cap": "#d9c7ab"},
    "wood": {"density": 600, "color": "#b5834f", "cap": "#e8c896"},
    "plank": {"density": 600, "color": "#a9794a", "cap": "#e8c896", "axis": [0, 0, 1]},
    "crate": {"density": 600, "color": "#c2935a", "cap": "#e8c896"},
    "log": {"density": 600, "color": "#6b4f38", "cap": "#dcb47e"},
    "rubber": {"density": 900, "friction": 0.9, "restitution": 0.6, "color": "#d1493f", "cap": "#f0958e"},
    "barrel": {"density": 900, "friction": 0.9, "restitution": 0.6, "color": "#c2372b", "cap": "#d5dee6"},
    "steel": {"density": 7800, "friction": 0.4, "hardness": 5, "color": "#8b98a6", "cap": "#d5dee6"},
    "dough": {"density": 400, "color": "#d9973f", "cap": "#fbeccb", "skin": "doughnut"},
    "carton": {"density": 400, "color": "#c49a62", "cap": "#e0c79c"},
    "grass": {"friction": 0.8, "color": "#5c8a3c", "cap": "#7a5a3a"},
    "paint": {"color": "#e9eef2", "cap": "#9aa7b3"},
    "suit": {"color": "#f08a24", "cap": "#f6c491", "skin": "paint"},
    "flesh": {"color": "#d9a184", "cap": "#b5322e"},
    "shirt": {"color": "#3f7fb8", "skin": "fabric", "cap": {"name": "flesh", "color": "#b5322e"}},
    "trousers": {"color": "#3a4358", "skin": "fabric", "cap": {"name": "flesh", "color": "#b5322e"}},
    "melon": {"density": 950, "rolling_resistance": 0.05, "color": "#24632c", "cap": "#ee3b45"},
    "orange": {"density": 900, "rolling_resistance": 0.05, "color": "#f28c1b", "cap": "#f79a1e"},
    "apple": {"density": 800, "rolling_resistance": 0.05, "color": "#b8231f", "cap": "#f6efc4"},
    "banana": {"density": 950, "rolling_resistance": 0.05, "color": "#efd23c", "cap": "#fdf3c8"}});

static const char ground[] = JSON({"name": "floor", "motion": "static", "material": "paving", "position": [0, -1, 0],
    "shape": {"type": "box", "size": [200, 2, 200]}});

static const char block[] = JSON({"motion": "static", "material": "masonry", "position": [%g, %g, %g],
    "shape": {"type": "box", "size": [%g, %g, %g]}});

/* All but the chassis is there to be seen, and weighs next to nothing. It faces -z. */
static const char car_shape[] = JSON({"type": "compound", "parts": [
    {"name": "chassis", "shape": {"type": "hull", "points": [
        [-0.75, -0.25, -2], [0.75, -0.25, -2], [-0.75, 0.12, -2], [0.75, 0.12, -2],
        [-0.85, -0.25, -1.7], [0.85, -0.25, -1.7], [-0.85, 0.14, -1.7], [0.85, 0.14, -1.7],
        [-0.75, 0.27, -1.2], [0.75, 0.27, -1.2], [-0.75, 0.27, 1.85], [0.75, 0.27, 1.85],
        [-0.85, -0.25, 1.8], [0.85, -0.25, 1.8], [-0.85, 0.14, 1.8], [0.85, 0.14, 1.8],
        [-0.78, -0.2, 2], [0.78, -0.2, 2], [-0.78, 0.14, 2], [0.78, 0.14, 2]]},
     "material": {"color": "#d8352a", "skin": "paint", "cap": {"name": "metal"}}},
    {"name": "cabin", "shape": {"type": "hull", "points": [
        [-0.72, 0.27, -0.85], [0.72, 0.27, -0.85], [-0.72, 0.27, 1.55], [0.72, 0.27, 1.55],
        [-0.58, 0.7, -0.25], [0.58, 0.7, -0.25], [-0.58, 0.7, 0.95], [0.58, 0.7, 0.95]]},
     "material": {"density": 10, "color": "#2a3b4f", "skin": {"roughness": 0.08, "metalness": 0.6}}},
    {"name": "roof", "position": [0, 0.72, 0.35], "shape": {"type": "box", "size": [1.2, 0.04, 1.26]},
     "material": {"density": 10, "color": "#f4f1ea", "skin": "paint"}},
    {"name": "headlamps", "position": [0, 0.03, -2], "shape": {"type": "box", "size": [1.3, 0.08, 0.02]},
     "material": {"density": 10, "color": "#fff3d0", "skin": {"glow": 1.5}}},
    {"name": "tail_lamps", "position": [0, 0.04, 2], "shape": {"type": "box", "size": [1.4, 0.08, 0.02]},
     "material": {"density": 10, "color": "#ff5030", "skin": {"glow": 1}}}]});
/* clang-format on */

void kerf_put_jsonf(kerf_writer *writer, const char *format, ...) {
    char json[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(json, sizeof json, format, arguments);
    va_end(arguments);
    assert(length > 0 && (size_t)length < sizeof json);
    (void)length;
    kerf_put_json(writer, json);
}

void kerf_open_bodies(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "materials"), materials);
    kerf_open_list(kerf_key(writer, "bodies"));
}

void kerf_open_bodies_on_floor(kerf_writer *writer) {
    kerf_open_bodies(writer);
    kerf_put_json(writer, ground);
}

void kerf_put_block(kerf_writer *writer, kerf_vec3 low, kerf_vec3 high) {
    kerf_vec3 middle = vec3_lerp(low, high, 0.5), size = vec3_sub(high, low);
    kerf_put_jsonf(writer, block, middle.x, middle.y, middle.z, size.x, size.y, size.z);
}

void kerf_put_car(kerf_writer *writer, const char *keys) {
    kerf_arena arena = {0};
    kerf_value own = kerf_look_decode(keys, &arena);
    kerf_open_map(writer);
    for (uint32_t i = 0; i < own.count; i++)
        kerf_put_value(kerf_key(writer, own.members[i].key), &own.members[i].value);
    kerf_put_json(kerf_key(writer, "shape"), car_shape);
    kerf_close(writer);
    kerf_arena_free(&arena);
}
