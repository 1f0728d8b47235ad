/* Cloth in the wind and under a sword, and solids that wobble, sag, flex and stay bent. */
#include "scene/builtin/parts.h"

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char pole[] = JSON({"name": "pole", "motion": "static", "material": "steel", "position": [0, 3, 0],
    "shape": {"type": "cylinder", "radius": 0.04, "height": 6}});

static const char flag[] = JSON([{"name": "flag", "type": "cloth", "mass": 0.3,
    "material": {"color": "#1c6f7a", "skin": {"name": "flag", "accent": "#ffb238"}},
    "size": [1.8, 1.2], "resolution": [25, 17], "position": [0.96, 5.3, 0], "rotation": [1, 0, 0, 1],
    "lift": 3, "damping": 0.2, "attachments": [{"center": [0.06, 5.3, 0], "size": [0.02, 2, 0.1]}]}]);

static const char curtain[] = JSON([{"name": "curtain", "type": "cloth", "mass": 2,
    "material": {"color": "#8f1f38", "skin": "drape"},
    "size": [3, 2.6], "resolution": [31, 27], "position": [0, 1.7, 0], "rotation": [1, 0, 0, 1],
    "attachments": [{"center": [0, 3, 0], "size": [4, 0.02, 0.1]}]}]);

static const char curtain_rail[] = JSON({"name": "rail", "motion": "static", "material": "wood",
    "shape": {"type": "compound", "parts": [
    {"position": [0, 3.05, 0], "rotation": [0, 0, 1, 1], "shape": {"type": "cylinder", "radius": 0.03, "height": 3.7}},
    {"position": [-1.9, 1.6, 0], "shape": {"type": "box", "size": [0.1, 3.2, 0.1]}},
    {"position": [1.9, 1.6, 0], "shape": {"type": "box", "size": [0.1, 3.2, 0.1]}}]}});

static const char slashes[] = JSON([
    {"tick": 60, "type": "cut", "push": 1, "blade": [[-1.1, 2.5, -1], [-0.1, 1.5, -1], [-0.1, 1.5, 1], [-1.1, 2.5, 1]]},
    {"tick": 120, "type": "cut", "push": 1, "blade": [[0.7, 2.6, -1], [0.5, 0.2, -1], [0.5, 0.2, 1], [0.7, 2.6, 1]]},
    {"tick": 200, "type": "cut", "blade": [[-2, 0.9, -1], [2, 1.5, -1], [2, 1.5, 1], [-2, 0.9, 1]]}]);

static const char jelly[] = JSON([{"name": "jelly", "type": "solid",
    "material": {"color": "#e8452c", "skin": "jelly", "friction": 0.1},
    "shape": {"type": "cylinder", "radius": 0.4, "height": 0.5}, "resolution": 6, "position": [0, 0.7, 0],
    "mass": 260, "youngs_modulus": 40000, "poisson": 0.45, "damping": 2}]);

static const char slices[] = JSON([
    {"tick": 90, "type": "cut", "point": [0.05, 0, 0], "normal": [1, 0, 0], "push": 1},
    {"tick": 180, "type": "cut", "point": [0, 0, 0], "normal": [0, 0, 1], "push": 1},
    {"tick": 270, "type": "cut", "point": [0, 0.25, 0], "normal": [0.3, 1, 0], "push": 0.5}]);

static const char car[] = JSON({"name": "car", "material": "paint", "mass": 1200, "position": [0, 0.55, 12],
    "velocity": [0, 0, -10],
    "vehicle": {"wheels": [{"position": [-0.8, -0.3, -1.3]}, {"position": [0.8, -0.3, -1.3]},
                           {"position": [-0.8, -0.3, 1.3]}, {"position": [0.8, -0.3, 1.3]}]}});

static const char rail[] = JSON([{"name": "rail", "type": "solid", "material": "steel", "mass": 400,
    "shape": {"type": "box", "size": [6.4, 0.4, 0.2]}, "resolution": 32, "position": [0, 0.55, 0],
    "youngs_modulus": 1e8, "yield_strain": 0.015,
    "attachments": [{"center": [-3, 0.55, 0], "size": [0.45, 1, 1]}, {"center": [3, 0.55, 0], "size": [0.45, 1, 1]}]}]);

static const char retreat[] = JSON([
    {"tick": 120, "type": "drive", "target": "car", "throttle": -0.5},
    {"tick": 200, "type": "drive", "target": "car", "brake": 1}]);

/* Each log is lashed down at both banks, or it would roll. */
static const char timber[] = JSON({"name": "%s", "type": "solid", "material": "log", "mass": 850,
    "shape": {"type": "cylinder", "radius": 0.25, "height": 7.2}, "resolution": 29,
    "position": [0, 2.27, %g], "rotation": [0, 0, 1, 1], "youngs_modulus": 3e7,
    "attachments": [{"center": [-3.6, 2.07, 0], "size": [0.1, 0.3, 4]}, {"center": [3.6, 2.07, 0], "size": [0.1, 0.3, 4]}]});

static const char load[] = JSON([{"tick": 120, "type": "spawn", "body": {"name": "load", "material": "stone",
    "mass": 3000, "position": [0, 3, 0], "shape": {"type": "box", "size": [1, 0.8, 1.6]}}}]);

static const char wing[] = JSON([{"name": "wing", "type": "solid", "material": "paint", "mass": 40,
    "shape": {"type": "box", "size": [5, 0.2, 1.2]}, "resolution": 20, "position": [2.52, 2, 0],
    "rotation": [0.06, 0, 0, 1], "youngs_modulus": 3e7, "drag": 1.2, "lift": 6.28,
    "attachments": [{"center": [0, 2, 0], "size": [0.1, 1, 2]}]}]);

static const char gusts[] = JSON([
    {"tick": 120, "type": "set_wind", "wind": [0, 0, 22]},
    {"tick": 240, "type": "set_wind", "wind": [0, 0, 36]}]);
/* clang-format on */

void kerf_put_flag_scene(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "air"), JSON({"wind" : [ 9, 0, 1 ]}));
    kerf_open_bodies_on_floor(writer);
    kerf_put_json(writer, pole);
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "soft_bodies"), flag);
}

/* Closes the list of bodies. */
static void put_rest(kerf_writer *writer, const char *soft_bodies, const char *script) {
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "soft_bodies"), soft_bodies);
    kerf_put_json(kerf_key(writer, "script"), script);
}

void kerf_put_curtain_scene(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "air"), JSON({"wind" : [ 0, 0, 0.6 ]}));
    kerf_open_bodies_on_floor(writer);
    kerf_put_json(writer, curtain_rail);
    put_rest(writer, curtain, slashes);
}

void kerf_put_jelly_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    put_rest(writer, jelly, slices);
}

void kerf_put_guard_rail_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    for (int x = -3; x <= 3; x += 6) kerf_put_block(writer, vec3(x - 0.08, 0, -0.28), vec3(x + 0.08, 0.8, -0.12));
    kerf_put_car(writer, car);
    put_rest(writer, rail, retreat);
}

void kerf_put_log_bridge_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    kerf_put_block(writer, vec3(-6, 0, -2), vec3(-3.3, 1.95, 2));
    kerf_put_block(writer, vec3(3.3, 0, -2), vec3(6, 1.95, 2));
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "soft_bodies"));
    kerf_put_jsonf(writer, timber, "near_log", 0.45);
    kerf_put_jsonf(writer, timber, "far_log", -0.45);
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "script"), load);
}

void kerf_put_wing_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    kerf_put_block(writer, vec3(-1, 0, -1), vec3(0, 3, 1));
    put_rest(writer, wing, gusts);
}
