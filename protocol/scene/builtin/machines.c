/* A car on hills, and a glider over a field. Both face -z. */
#include "scene/builtin/parts.h"

#include "math/angles.h"

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char car[] = JSON({"name": "car", "material": "paint", "mass": 1200, "position": [0, 0.7, 0],
    "aero": {"drag": 0.35},
    "vehicle": {
        "engine": {"gears": [12, 7.5, 5.2, 4, 3.2], "top_speed": 12},
        "wheels": [{"position": [-0.8, -0.3, -1.3]}, {"position": [0.8, -0.3, -1.3]},
                   {"position": [-0.8, -0.3, 1.3]}, {"position": [0.8, -0.3, 1.3]}]}});

static const char route[] = JSON([
    {"tick": 30, "type": "drive", "target": "car", "throttle": 0.8},
    {"tick": 420, "type": "drive", "target": "car", "throttle": 0.6, "steer": 0.2},
    {"tick": 660, "type": "drive", "target": "car", "throttle": 0.8},
    {"tick": 960, "type": "drive", "target": "car", "brake": 1}]);

static const char field[] = JSON({"name": "field", "motion": "static", "material": "grass", "position": [0, -1, 0],
    "shape": {"type": "box", "size": [4000, 2, 4000]}});

/* The wings' tips are raised, so that it rolls level by itself. */
static const char glider[] = JSON({"name": "glider", "material": "paint", "mass": 300, "position": [0, 40, 0],
    "velocity": [0, -1, -24],
    "shape": {"type": "compound", "parts": [
        {"name": "fuselage", "shape": {"type": "box", "size": [0.6, 0.6, 5]}},
        {"name": "nose", "shape": {"type": "hull", "points": [[-0.3, -0.3, -2.5], [0.3, -0.3, -2.5], [0.3, 0.3, -2.5],
            [-0.3, 0.3, -2.5], [-0.08, -0.15, -3.3], [0.08, -0.15, -3.3], [0.08, -0.02, -3.3], [-0.08, -0.02, -3.3]]},
         "material": {"density": 1, "color": "#e0442e", "skin": "paint"}},
        {"name": "canopy", "position": [0, 0.28, -1.4], "rotation": [1, 0, 0, 1],
         "shape": {"type": "capsule", "radius": 0.25, "height": 1.6},
         "material": {"density": 1, "color": "#2a3b4f", "skin": {"roughness": 0.08, "metalness": 0.6}}},
        {"name": "left_wing", "position": [-3.15, 0, 0], "shape": {"type": "box", "size": [5.7, 0.06, 1]}},
        {"name": "right_wing", "position": [3.15, 0, 0], "shape": {"type": "box", "size": [5.7, 0.06, 1]}},
        {"name": "boom", "position": [0, 0, 3.15], "shape": {"type": "box", "size": [0.15, 0.15, 1.3]},
         "material": {"density": 10, "color": "#e9eef2", "skin": "paint"}},
        {"name": "tailplane", "position": [0, 0.09, 3.6], "shape": {"type": "box", "size": [3, 0.04, 0.6]},
         "material": {"density": 10, "color": "#e0442e", "skin": "paint"}},
        {"name": "fin", "position": [0, 0.75, 3.6], "shape": {"type": "box", "size": [0.04, 1.3, 0.7]},
         "material": {"density": 10, "color": "#e0442e", "skin": "paint"}}]},
    "aero": {"drag": 0.2, "area": 0.4, "wings": [
        {"position": [-3, 0.15, 0], "up": [0.08, 1, 0], "span": 6, "aspect_ratio": 12, "camber": 0.3, "incidence": 0.03,
         "controls": {"roll": 0.08, "flaps": 0.1}},
        {"position": [3, 0.15, 0], "up": [-0.08, 1, 0], "span": 6, "aspect_ratio": 12, "camber": 0.3, "incidence": 0.03,
         "controls": {"roll": -0.08, "flaps": 0.1}},
        {"position": [0, 0, 3.5], "span": 3, "chord": 0.6, "incidence": -0.04, "controls": {"pitch": -0.15}},
        {"position": [0, 0.5, 3.5], "up": [1, 0, 0], "span": 1.3, "chord": 0.7, "controls": {"yaw": -0.2}}]}});

static const char flight[] = JSON([
    {"tick": 300, "type": "drive", "target": "glider", "roll": 0.5, "yaw": 0.1},
    {"tick": 360, "type": "drive", "target": "glider"},
    {"tick": 600, "type": "drive", "target": "glider", "roll": -0.5, "yaw": -0.1},
    {"tick": 660, "type": "drive", "target": "glider"}]);
/* clang-format on */

/* They are level at the origin, where the car starts. */
static void put_hills(kerf_writer *writer) {
    enum { SIDE = 101, SPACING = 3, WIDTH = (SIDE - 1) * SPACING };
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "type"), "heightfield");
    kerf_put_jsonf(kerf_key(writer, "size"), "[%d, %d]", WIDTH, WIDTH);
    kerf_open_list(kerf_key(writer, "heights"));
    for (int row = 0; row < SIDE; row++) {
        kerf_open_list(writer);
        for (int column = 0; column < SIDE; column++) {
            double x = column * SPACING - WIDTH / 2.0, z = row * SPACING - WIDTH / 2.0;
            kerf_put_number(writer, round(200 * (1 - kerf_cos(x / 13) * kerf_cos(z / 11))) / 100);
        }
        kerf_close(writer);
    }
    kerf_close(writer);
    kerf_close(writer);
}

void kerf_put_car_scene(kerf_writer *writer) {
    kerf_open_bodies(writer);
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "name"), "hills");
    kerf_put_text(kerf_key(writer, "motion"), "static");
    kerf_put_text(kerf_key(writer, "material"), "grass");
    put_hills(kerf_key(writer, "shape"));
    kerf_close(writer);
    kerf_put_car(writer, car);
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "script"), route);
}

void kerf_put_glider_scene(kerf_writer *writer) {
    kerf_open_bodies(writer);
    kerf_put_json(writer, field);
    kerf_put_json(writer, glider);
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "script"), flight);
}
