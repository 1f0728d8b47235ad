/* Fruit and bombs are tossed up in three waves, and swiped at in the air. */
#include "scene/builtin/parts.h"

#include "base/memory.h"

#define GRAVITY 9.81
#define TOSS_HEIGHT 0.4
enum { RISE_TICKS = 42, WAVE_TICKS = 150 };

/* The JSON below is laid out by hand. */
/* clang-format off */
static const char materials[] = JSON({
    "board": {"density": 600, "color": "#a9825a", "skin": "boards", "axis": [0, 0, 1]},
    "melon": {"density": 950, "color": "#24632c", "cap": "#ee3b45"},
    "orange": {"density": 900, "color": "#f28c1b", "cap": "#f79a1e",
               "cap_by_angle": [{"max_angle": 0.7, "cap": {"name": "segments", "color": "#ffab2e"}}]},
    "apple": {"density": 800, "color": "#b8231f", "cap": "#f6efc4"},
    "coconut": {"density": 1100, "color": "#5a3b22", "cap": "#fbfaf2"},
    "banana": {"density": 950, "color": "#efd23c", "cap": "#fdf3c8"},
    "iron": {"density": 3000, "color": "#33363c", "cap": {"color": "#ff7a1a", "glow": 1.4}},
    "cord": {"color": "#d9c9a0", "skin": "rope", "cap": "#ff7a1a"}});
static const char board[] = JSON([{"name": "floor", "motion": "static", "material": "board", "position": [0, -1, 0],
    "shape": {"type": "box", "size": [200, 2, 200]}}]);

/* Fruit is easy to hit, and a bomb is hit only by the blade itself. */
static const char melon[] = JSON("material": "melon", "cut_margin": 0.1, "shape": {"type": "sphere", "radius": 0.3});
static const char orange[] = JSON("material": "orange", "cut_margin": 0.1, "shape": {"type": "sphere", "radius": 0.18});
static const char apple[] = JSON("material": "apple", "cut_margin": 0.1, "shape": {"type": "csg",
    "a": {"type": "sphere", "radius": 0.18}, "b": {"type": "sphere", "radius": 0.06, "position": [0, 0.19, 0]}});
static const char coconut[] = JSON("material": "coconut", "cut_margin": 0.1, "shape": {"type": "csg",
    "a": {"type": "sphere", "radius": 0.22}, "b": {"type": "sphere", "radius": 0.16}});
static const char banana[] = JSON("material": "banana", "cut_margin": 0.1,
    "shape": {"type": "capsule", "radius": 0.07, "height": 0.55});
static const char bomb[] = JSON("material": "iron", "cut_extend": false, "cut_margin": -0.02,
    "hazards": [{"kind": "bomb", "explosion": {"radius": 3, "impulse": 400}}],
    "shape": {"type": "compound", "parts": [{"shape": {"type": "sphere", "radius": 0.2}},
    {"material": "cord", "position": [0, 0.24, 0], "shape": {"type": "cylinder", "radius": 0.025, "height": 0.12}}]});

static const char toss[] = JSON({"tick": %d, "type": "spawn", "body": {"name": "%s", "position": [%g, %g, 0],
    "velocity": [0, %.6f, 0], "angular_velocity": [%g, 1, %g], "angular_damping": 0.5, %s}});
/* A swipe across the screen sweeps all depths. */
static const char swipe[] = JSON({"tick": %d, "type": "cut", "seen_tick": %d, "extend": 0.5, "push": 1.5,
    "blade": [[%g, %.4f, -2], [%g, %.4f, -2], [%g, %.4f, 2], [%g, %.4f, 2]]});
/* clang-format on */

static const struct toss {
    int wave;
    const char *name, *keys;
    double x;
} tosses[] = {
    {0, "melon", melon, -1.2},   {0, "apple", apple, -0.3},      {0, "orange", orange, 0.5},
    {0, "spared_bomb", bomb, 1}, {1, "big_melon", melon, -0.8},  {1, "coconut", coconut, 0.6},
    {2, "banana", banana, -1},   {2, "struck_bomb", bomb, -0.1}, {2, "last_orange", orange, 0.8},
};

/* From one end to the other, with heights from the top of the toss, as it was seen `lag` ticks before. */
static const struct swipe {
    int wave, lag;
    double from_x, from_y, to_x, to_y;
} swipes[] = {
    {0, 0, -1.3, -0.03, 0.5, 0.03}, /* it is short at both ends, and its extension would reach the bomb */
    {1, 0, -1.4, 0.05, 1.2, -0.05},
    {1, 15, -0.9, 0.6, -0.7, -0.6}, /* a second player's, whose melon was still whole */
    {2, 0, -1.5, 0.04, 1.3, -0.04},
};

static int wave_tick(int wave) { return 10 + wave * WAVE_TICKS; }

void kerf_put_fruit_scene(kerf_writer *writer) {
    const double rise = RISE_TICKS / 60.0, top = TOSS_HEIGHT + GRAVITY * rise * rise / 2;
    kerf_put_json(kerf_key(writer, "materials"), materials);
    kerf_put_json(kerf_key(writer, "debris"), JSON({"lifetime" : 2}));
    kerf_put_json(kerf_key(writer, "bodies"), board);
    kerf_open_list(kerf_key(writer, "script"));
    for (const struct toss *t = tosses; t < tosses + KERF_COUNT_OF(tosses); t++)
        kerf_put_jsonf(writer, toss, wave_tick(t->wave), t->name, t->x, TOSS_HEIGHT, GRAVITY * rise, 0.5 - t->x, t->x,
                       t->keys);
    for (const struct swipe *s = swipes; s < swipes + KERF_COUNT_OF(swipes); s++) {
        int seen = wave_tick(s->wave) + RISE_TICKS;
        kerf_put_jsonf(writer, swipe, seen + s->lag, seen, s->from_x, top + s->from_y, s->to_x, top + s->to_y, s->to_x,
                       top + s->to_y, s->from_x, top + s->from_y);
    }
    kerf_put_jsonf(writer, JSON({"tick" : % d, "type" : "remove", "target" : "spared_bomb"}), wave_tick(1) - 10);
    kerf_close(writer);
}
