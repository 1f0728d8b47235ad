/* The built-in scenes of loose bodies and cuts. */
#include "scene/builtin/parts.h"

#include "base/hash.h"
#include "base/memory.h"

/* ---- Parts that scenes share ---- */

/* A point on the unit circle, `step` of `steps` round. It sums the series, since the C library's sine may differ
 * in its last bit from one platform to the next. */
static kerf_vec3 on_circle(int step, int steps) {
    double angle = 6.283185307179586 * step / steps;
    kerf_vec3 sum = {0}, term = vec3(1, 0, 0);
    for (int power = 1; power < 40; power++) {
        sum = vec3_add(sum, term);
        term = vec3_scale(vec3(-term.z, 0, term.x), angle / power);
    }
    return sum;
}

static void put_rounded(kerf_writer *writer, kerf_vec3 v) {
    kerf_put_vec3(writer,
                  vec3(round(v.x * 1e5) / 1e5 + 0.0, round(v.y * 1e5) / 1e5 + 0.0, round(v.z * 1e5) / 1e5 + 0.0));
}

static void put_triangle(kerf_writer *writer, int a, int b, int c) { kerf_put_vec3(writer, vec3(a, b, c)); }

/* It lies around the y axis. */
static void put_torus(kerf_writer *writer, double radius, double thickness) {
    enum { AROUND = 40, ACROSS = 16 };
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "type"), "mesh");
    kerf_open_list(kerf_key(writer, "vertices"));
    for (int i = 0; i < AROUND * ACROSS; i++) {
        kerf_vec3 out = on_circle(i / ACROSS, AROUND), tube = vec3_scale(on_circle(i % ACROSS, ACROSS), thickness);
        put_rounded(writer, vec3_add_scaled(vec3(0, tube.z, 0), out, radius + tube.x));
    }
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "triangles"));
    for (int i = 0; i < AROUND * ACROSS; i++) {
        int up = i - i % ACROSS + (i + 1) % ACROSS;
        int next = (i + ACROSS) % (AROUND * ACROSS), next_up = (up + ACROSS) % (AROUND * ACROSS);
        put_triangle(writer, i, up, next_up);
        put_triangle(writer, i, next_up, next);
    }
    kerf_close(writer);
    kerf_close(writer);
}

/* It is longest along y. With a `bow`, its middle lies that far towards +x, and its ends are blunter. Its poles are its
 * last two vertices. */
static void put_oval(kerf_writer *writer, int around, double radius, double length, double bow) {
    enum { ROWS = 21 };
    const int top = around * ROWS;
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "type"), "mesh");
    kerf_open_list(kerf_key(writer, "vertices"));
    for (int i = 0; i < top; i++) {
        kerf_vec3 down = on_circle(i / around + 1, 2 * ROWS + 2);
        double width = bow > 0 ? sqrt(down.z * sqrt(down.z)) : down.z;
        kerf_vec3 middle = vec3(bow * down.z * down.z, down.x * length / 2, 0);
        put_rounded(writer, vec3_add_scaled(middle, on_circle(i % around, around), width * radius));
    }
    put_rounded(writer, vec3(0, length / 2, 0));
    put_rounded(writer, vec3(0, -length / 2, 0));
    kerf_close(writer);
    kerf_open_list(kerf_key(writer, "triangles"));
    for (int i = 0; i < top; i++) {
        int next = i - i % around + (i + 1) % around;
        put_triangle(writer, i, i < around ? top : i - around, next);
        put_triangle(writer, i, next, i + around < top ? next + around : top + 1);
    }
    kerf_close(writer);
    kerf_close(writer);
}

static double next_between_ones(uint64_t *random) {
    *random = kerf_hash_u64(*random, 1);
    return (double)(*random >> 11) * 0x1p-52 - 1;
}

/* The hull of points at a distance that varies by a share of the radius. */
static void put_stone(kerf_writer *writer, int points, double radius, double roughness, uint64_t seed) {
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "type"), "hull");
    kerf_open_list(kerf_key(writer, "points"));
    for (int i = 0; i < points; i++) {
        double x = next_between_ones(&seed);
        double y = next_between_ones(&seed);
        kerf_vec3 way = vec3_normalize(vec3(x, y, next_between_ones(&seed)));
        put_rounded(writer,
                    vec3_scale(way, roughness > 0 ? radius * (1 + roughness * next_between_ones(&seed)) : radius));
    }
    kerf_close(writer);
    kerf_close(writer);
}

static void put_rock(kerf_writer *writer, uint64_t seed) { put_stone(writer, 16, 0.5, 0, seed); }

void kerf_put_boulder(kerf_writer *writer, double radius, uint64_t seed) {
    put_stone(writer, 48, 0.95 * radius, 0.1, seed);
}

/* Leaves the body open, for its shape to be written. `name` may be NULL. */
static kerf_writer *open_body(kerf_writer *writer, const char *name, const char *material, kerf_vec3 position) {
    kerf_open_map(writer);
    if (name) kerf_put_text(kerf_key(writer, "name"), name);
    kerf_put_text(kerf_key(writer, "material"), material);
    put_rounded(kerf_key(writer, "position"), position);
    return kerf_key(writer, "shape");
}

static void put_body(kerf_writer *writer, const char *name, const char *material, kerf_vec3 position,
                     const char *shape) {
    kerf_put_json(open_body(writer, name, material, position), shape);
    kerf_close(writer);
}

static void put_ring(kerf_writer *writer, kerf_vec3 position) {
    put_torus(open_body(writer, "ring", "dough", position), 1, 0.35);
    kerf_close(writer);
}

/* It lies along x. */
static void put_melon(kerf_writer *writer, kerf_vec3 position) {
    put_oval(open_body(writer, "melon", "melon", position), 40, 0.5, 1.3, 0);
    kerf_put_json(kerf_key(writer, "rotation"), "[0, 0, 1, 1]");
    kerf_close(writer);
}

/* It lies on its side, and bows towards +z. */
static void put_banana(kerf_writer *writer, kerf_vec3 position) {
    put_oval(open_body(writer, "banana", "banana", position), 15, 0.13, 1.1, 0.26);
    kerf_put_json(kerf_key(writer, "rotation"), "[-0.58, -0.4, -0.58, 0.4]");
    kerf_close(writer);
}

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char crate[] = JSON({"type": "box", "size": [1, 1, 1]});
static const char *const market[] = {
    JSON({"name": "crate", "material": "crate", "position": [-2.7, 0.7, -0.9], "rotation": [0, 0.2, 0, 1],
        "shape": {"type": "box", "size": 1.2}}),
    JSON({"name": "small_crate", "material": "crate", "position": [-2.6, 2, -0.9], "rotation": [0, -0.1, 0, 1],
        "shape": {"type": "box", "size": 0.8}}),
    JSON({"name": "ball", "position": [4.2, 3, -2], "rotation": [0.3, 0, 0.2, 1], "shape": {"type": "sphere", "radius": 0.55},
        "material": {"density": 60, "friction": 0.9, "restitution": 0.6, "color": "#2f7fd6", "skin": "ball"}}),
    JSON({"name": "coconut", "position": [1.55, 0.6, -0.7], "shape": {"type": "csg",
        "a": {"type": "sphere", "radius": 0.28}, "b": {"type": "sphere", "radius": 0.2}},
        "material": {"rolling_resistance": 0.05, "color": "#5a3b22", "skin": "coconut", "cap": "#fbfaf2"}}),
    JSON({"name": "drum", "position": [2.5, 0.9, -0.9], "shape": {"type": "cylinder", "radius": 0.45, "height": 1.3},
        "material": {"density": 300, "color": "#1f7f86", "skin": "barrel", "cap": "#d5dee6"}}),
    JSON({"name": "hammer", "position": [-3.3, 0.6, 1], "rotation": [0, 0.3, 0, 1],
        "material": {"density": 600, "color": "#b5834f", "skin": "wood", "cap": "#e8c896", "axis": [1, 0, 0]},
        "shape": {"type": "compound", "parts": [{"name": "handle", "shape": {"type": "box", "size": [1.1, 0.1, 0.1]}},
        {"name": "head", "material": "steel", "position": [0.65, 0, 0], "shape": {"type": "box", "size": [0.2, 0.2, 0.45]}}]}}),
    JSON({"name": "orange", "material": "orange", "position": [1.6, 0.8, 0.9], "shape": {"type": "sphere", "radius": 0.24}}),
    JSON({"name": "other_orange", "material": "orange", "position": [2.15, 1.2, 0.55], "rotation": [1, 0, 0, 1],
        "shape": {"type": "sphere", "radius": 0.24}}),
    JSON({"name": "apple", "material": "apple", "position": [-1.6, 1, 0.3], "shape": {"type": "sphere", "radius": 0.22}}),
    JSON({"name": "stump", "motion": "static", "material": "log", "position": [0, 0.25, 0],
        "shape": {"type": "cylinder", "radius": 1.1, "height": 0.5}})};

static const char pillar[] = JSON({"name": "pillar", "motion": "static", "cuttable": true, "material": "stone",
    "position": [4, 2, 0], "shape": {"type": "box", "size": [0.8, 4, 0.8]}});

static const char slices[] = JSON([
    {"tick": 20, "type": "cut", "target": "melon", "point": [-4, 0, 0], "normal": [1, 0, 0], "push": 1},
    {"tick": 90, "type": "cut", "target": "ring", "point": [0, 0, 0], "normal": [1, 0, 0], "push": 1},
    {"tick": 150, "type": "cut", "target": "pillar", "point": [4, 2, 0], "normal": [-1, 1, 0]},
    {"tick": 180, "type": "cut", "target": "anvil", "point": [0, 0, 4], "normal": [0, 0, 1]},
    {"tick": 210, "type": "cut", "target": "anvil", "point": [0, 0, 4], "normal": [0, 0, 1], "power": 5, "push": 1},
    {"tick": 300, "type": "cut", "point": [0, 0, 0], "normal": [0, 0, 1], "push": 1}]);
/* clang-format on */

/* ---- The scenes ---- */

void kerf_put_demo_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    put_ring(writer, vec3(0, 3, -3.4));
    put_melon(writer, vec3(0, 1.1, 0));
    put_banana(writer, vec3(-1.65, 0.4, 0.95));
    for (size_t i = 0; i < KERF_COUNT_OF(market); i++) kerf_put_json(writer, market[i]);
    put_rock(open_body(writer, "rock", "stone", vec3(3.6, 1, 0.4)), 1);
    kerf_close(writer);
    kerf_close(writer);
}

void kerf_put_pyramid_scene(kerf_writer *writer) {
    enum { BASE = 10 };
    kerf_open_bodies_on_floor(writer);
    for (int level = 0; level < BASE; level++)
        for (int i = 0; i < BASE - level; i++)
            put_body(writer, NULL, "crate", vec3(i + (level - BASE + 1) / 2.0, level + 0.5, 0), crate);
    kerf_close(writer);
}

void kerf_put_rubble_scene(kerf_writer *writer) {
    enum { SIDE = 5, LAYERS = 12 };
    kerf_open_bodies_on_floor(writer);
    uint64_t seed = 0;
    for (int y = 0; y < LAYERS; y++) {
        for (int x = 0; x < SIDE; x++) {
            for (int z = 0; z < SIDE; z++) {
                put_rock(open_body(writer, NULL, "stone", vec3_scale(vec3(x - 2, y + 1, z - 2), 1.1)), ++seed);
                kerf_close(writer);
            }
        }
    }
    kerf_close(writer);
}

void kerf_put_slicing_scene(kerf_writer *writer) {
    kerf_open_bodies_on_floor(writer);
    put_ring(writer, vec3(0, 1, 0));
    put_melon(writer, vec3(-4, 1.5, 0));
    put_body(writer, "anvil", "steel", vec3(0, 0.5, 4), crate);
    kerf_put_json(writer, pillar);
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "script"), slices);
}
