/* A shooting range, grenades over a wall, a crossbow against a cart, and a great blast. */
#include "math/angles.h"
#include "scene/builtin/parts.h"

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char field[] = JSON({"name": "field", "motion": "static", "material": "grass", "position": [%g, -1, 0],
    "shape": {"type": "box", "size": [%g, 2, %g]}});
static const char figure[] = JSON({"name": "%s", "material": "suit", "position": [%g, 0.91, %g], "character": {},
    "rotation": [0, -1, 0, 1], "shape": {"type": "capsule", "radius": 0.3, "height": 1.8}});
static const char crate[] = JSON({"material": "crate", "mass": %g, "position": [%g, %g, %g],
    "shape": {"type": "box", "size": %g}});

static const char range_weapons[] = JSON({
    "rifle": {"speed": 830, "mass": 0.0113, "drag": {"model": "G7", "bc": 0.243}, "penetration": 0.3, "ricochet": 0.1,
        "lifetime": 3},
    "shotgun": {"speed": 390, "mass": 0.0004, "drag": {"model": "G1", "bc": 0.03}, "pellets": 80, "spread": 0.025,
        "distribution": "gaussian", "lifetime": 1, "bloom": {"per_shot": 0.02, "max": 0.03, "recovery": 0.01}}});
static const char plate[] = JSON({"name": "plate_%d", "motion": "static", "material": "steel",
    "position": [%d.05, 1.5, %g], "shape": {"type": "box", "size": [0.1, 0.3, 0.3]}});
static const char board[] = JSON({"name": "%s_%d", "motion": "static", "material": "wood",
    "position": [%g, %g, %g], "shape": {"type": "box", "size": [%g, %g, %g]}});
static const char calm[] = JSON({"type": "set_wind", "wind": [0, 0, 0], "tick": %d});
static const char wind[] = JSON({"type": "set_wind", "wind": [0, 0, 5], "tick": %d});
static const char aimed[] = JSON({"type": "fire", "tick": %d, "weapon": "%s", "shooter": "shooter",
    "origin": [0, 1.5, 0], "at": [%g, 1.5, %g]});

static const char grenade_weapons[] = JSON({
    "grenade": {"speed": 12, "mass": 0.4, "radius": 0.04, "drag": {"cd": 0.5}, "bounce": 0.25, "fuse": 3.5,
        "rolling_resistance": 0.5, "explosion": {"radius": 6, "impulse": 300}}});
static const char barrel[] = JSON({"name": "barrel_%d", "material": "barrel", "mass": 60, "position": [%g, 0.45, %g],
    "shape": {"type": "cylinder", "radius": 0.3, "height": 0.9},
    "hazards": [{"kind": "fuel", "delay": 0.25, "explosion": {"radius": 4, "impulse": 400}}]});
static const char lob[] = JSON({"type": "fire", "tick": %d, "weapon": "grenade", "shooter": "thrower",
    "origin": [-4, 1.7, 0], "at": [%g, 0, %g], "arc": "high"});

static const char crossbow_weapons[] = JSON({
    "bolt": {"speed": 60, "mass": 0.05, "radius": 0.005, "drag": {"cd": 1.5}},
    "seeker": {"speed": 40, "mass": 0.05, "radius": 0.005, "homing": {"turn_rate": 2}}});
static const char cart[] = JSON({"name": "cart", "motion": "kinematic", "material": "wood", "position": [45, 0.9, -25],
    "velocity": [0, 0, 7], "shape": {"type": "compound", "parts": [
        {"name": "bed", "material": "plank", "shape": {"type": "box", "size": [1.4, 0.8, 2.4]}},
        {"name": "load", "material": "crate", "position": [0, 0.7, 0], "shape": {"type": "box", "size": [1, 0.6, 1.2]}},
        {"name": "wheels", "position": [0, -0.5, -0.8], "rotation": [0, 0, 1, 1],
            "shape": {"type": "cylinder", "radius": 0.4, "height": 1.7}},
        {"name": "wheels", "position": [0, -0.5, 0.8], "rotation": [0, 0, 1, 1],
            "shape": {"type": "cylinder", "radius": 0.4, "height": 1.7}}]}});
static const char crossbow_script[] = JSON([
    {"type": "fire", "tick": 30, "weapon": "bolt", "shooter": "archer", "origin": [0, 1.5, 0], "at": [45, 0.9, -21.5]},
    {"type": "fire", "tick": 120, "weapon": "bolt", "shooter": "archer", "origin": [0, 1.5, 0], "target": "cart"},
    {"type": "fire", "tick": 240, "weapon": "bolt", "shooter": "archer", "origin": [0, 1.5, 0], "target": "cart"},
    {"type": "set", "tick": 255, "target": "cart", "velocity": [0, 0, -7]},
    {"type": "fire", "tick": 360, "weapon": "seeker", "shooter": "archer", "origin": [0, 1.5, 0], "target": "cart"},
    {"type": "set", "tick": 375, "target": "cart", "velocity": [0, 0, 7]},
    {"type": "set", "tick": 600, "target": "cart", "velocity": [0, 0, 0]}]);

static const char sheltered[] = JSON({"name": "sheltered", "material": "crate", "position": [0, 0.5, 38],
    "shape": {"type": "box", "size": 1}});
static const char carton[] = JSON({"name": "carton_%d", "material": "carton", "mass": 0.8, "position": [%g, 0.3, %g],
    "linear_damping": 1, "angular_damping": 1, "shape": {"type": "box", "size": 0.6}});
static const char sheet[] = JSON([{"type": "cloth", "name": "sheet", "mass": 3, "position": [0, 0.05, -7],
    "material": {"color": "#f2ede2"}, "size": [4, 4], "resolution": [9, 9]}]);
static const char blast_script[] = JSON([{"type": "explode", "tick": 60, "position": [0, 0.5, 0], "radius": 60,
    "impulse": 3000, "cloud": true, "cloud_size": {"radius": 25, "height": 90, "duration": 12}}]);
/* clang-format on */

static void put_block_of_wood(kerf_writer *writer, const char *name, int number, kerf_vec3 middle, kerf_vec3 size) {
    kerf_put_jsonf(writer, board, name, number, middle.x, middle.y, middle.z, size.x, size.y, size.z);
}

/* Each plate is hit by a shot that allows for the wind. The same shot, aimed in a lull, drifts on to the butt behind.
 */
void kerf_put_range_scene(kerf_writer *writer) {
    enum { PLATES = 3, APART = 300, LANE = 8 };
    kerf_put_json(kerf_key(writer, "air"), JSON({"wind" : [ 0, 0, 5 ]}));
    kerf_put_json(kerf_key(writer, "weapons"), range_weapons);
    kerf_open_bodies(writer);
    kerf_put_jsonf(writer, field, 450.0, 1000.0, 120.0);
    kerf_put_jsonf(writer, figure, "shooter", 0.0, 0.0);
    for (int i = 1; i <= PLATES; i++) {
        double z = LANE * i * (i - 1);
        kerf_put_jsonf(writer, plate, i * APART, i * APART, z);
        put_block_of_wood(writer, "butt", i * APART, vec3(i * APART + 1, 1.5, z + 1.5), vec3(1, 3, 6));
    }
    for (int i = 0; i < 2; i++) put_block_of_wood(writer, "board", i, vec3(25, 1.5, -4 - 3 * i), vec3(0.05, 3, 2.6));
    for (int i = 0; i < 8; i++)
        put_block_of_wood(writer, "plank", i, vec3(10 + i / 2.0, 1, 5 + i / 4.0), vec3(0.05, 2, 0.6));
    kerf_close(writer);

    kerf_open_list(kerf_key(writer, "script"));
    for (int i = 1; i <= PLATES; i++) {
        int tick = 120 * i - 90;
        kerf_put_jsonf(writer, aimed, tick, "rifle", (double)i * APART, LANE * i * (i - 1.0));
        kerf_put_jsonf(writer, calm, tick + 30);
        kerf_put_jsonf(writer, aimed, tick + 30, "rifle", (double)i * APART, LANE * i * (i - 1.0));
        kerf_put_jsonf(writer, wind, tick + 30);
    }
    for (int i = 0; i < 2; i++) kerf_put_jsonf(writer, aimed, 420 + 20 * i, "shotgun", 25.0, -4.0 - 3 * i);
    kerf_put_jsonf(writer, aimed, 500, "rifle", 10.0, 5.0);
    kerf_close(writer);
}

/* A wall of crates, whose rows lie along z. */
static void put_stack(kerf_writer *writer, kerf_vec3 foot, int width, int height, double side, double mass) {
    for (int row = 0; row < height; row++)
        for (int i = 0; i < width; i++)
            kerf_put_jsonf(writer, crate, mass, foot.x, side * (row + 0.5),
                           foot.z + 1.02 * side * (i - (width - 1) / 2.0), side);
}

void kerf_put_grenades_scene(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "weapons"), grenade_weapons);
    kerf_open_bodies_on_floor(writer);
    kerf_put_jsonf(writer, figure, "thrower", -4.0, 0.0);
    kerf_put_jsonf(writer, figure, "bystander", -0.8, -3.0);
    kerf_put_block(writer, vec3(-0.2, 0, -12), vec3(0.2, 4, 12));
    put_stack(writer, vec3(6.5, 0, -4), 3, 3, 0.6, 15);
    for (int i = 0; i < 3; i++) kerf_put_jsonf(writer, barrel, i, 7 + 2.5 * i, 5.0 + i);
    kerf_close(writer);

    kerf_open_list(kerf_key(writer, "script"));
    kerf_put_jsonf(writer, lob, 30, 2.0, -2.0);
    kerf_put_jsonf(writer, lob, 270, 2.0, 2.0);
    kerf_close(writer);
}

/* A bolt at where the cart is, one that leads it, one that it dodges, and one that homes. */
void kerf_put_crossbow_scene(kerf_writer *writer) {
    kerf_put_json(kerf_key(writer, "weapons"), crossbow_weapons);
    kerf_open_bodies_on_floor(writer);
    kerf_put_jsonf(writer, figure, "archer", 0.0, 0.0);
    kerf_put_json(writer, cart);
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "script"), crossbow_script);
}

/* The cartons and the sheet lie behind low walls, so that the blast leaves them to the cloud. */
void kerf_put_blast_scene(kerf_writer *writer) {
    enum { TOWERS = 12, CARTONS = 16 };
    kerf_open_bodies(writer);
    kerf_put_jsonf(writer, field, 0.0, 2000.0, 2000.0);
    for (int i = 0; i < TOWERS; i++) {
        double angle = 2 * KERF_PI * (i + 0.5) / TOWERS, distance = 16 + 12 * (i % 3);
        put_stack(writer, vec3(distance * kerf_cos(angle), 0, distance * kerf_sin(angle)), 3, 6, 1, 100);
    }
    kerf_put_block(writer, vec3(-3, 0, 35), vec3(3, 4, 36));
    kerf_put_json(writer, sheltered);
    for (int side = -1; side <= 1; side += 2)
        kerf_put_block(writer, vec3(-3, 0, 3.5 * side - 0.1), vec3(3, 0.7, 3.5 * side + 0.1));
    for (int i = 0; i < CARTONS; i++) kerf_put_jsonf(writer, carton, i, i % 4 - 1.5, 4.5 + floor(i / 4.0));
    kerf_close(writer);
    kerf_put_json(kerf_key(writer, "soft_bodies"), sheet);
    kerf_put_json(kerf_key(writer, "script"), blast_script);
}
