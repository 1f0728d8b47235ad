#include "scene/builtin/parts.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char materials[] = JSON({
    "stone": {"density": 2400, "color": "#8d9199", "cap": "#c3c6cc"},
    "wood": {"density": 600, "color": "#a9743f", "cap": "#e8c896"},
    "rubber": {"density": 900, "friction": 0.9, "restitution": 0.6, "color": "#d1493f", "cap": "#f0958e"},
    "steel": {"density": 7800, "friction": 0.4, "hardness": 5, "color": "#5f7387", "cap": "#d5dee6"},
    "dough": {"density": 400, "color": "#e3a857", "cap": "#fbeccb"},
    "grass": {"friction": 0.8, "color": "#6a9a4f", "cap": "#7a5a3a"},
    "paint": {"color": "#e9eef2", "cap": "#9aa7b3"},
    "flesh": {"color": "#d9a184", "cap": "#b5524a"},
    "melon": {"density": 950, "color": "#3f8f43", "cap": "#f2545b"}});

static const char ground[] = JSON({"name": "floor", "motion": "static", "material": "stone", "position": [0, -1, 0],
    "shape": {"type": "box", "size": [200, 2, 200]}});

static const char block[] = JSON({"motion": "static", "material": "stone", "position": [%g, %g, %g],
    "shape": {"type": "box", "size": [%g, %g, %g]}});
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
