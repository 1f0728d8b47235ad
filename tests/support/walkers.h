/* Characters and sensors for tests, built with exact arithmetic alone. */
#ifndef KERF_TESTS_WALKERS_H
#define KERF_TESTS_WALKERS_H

#include "support/worlds.h"

#define WALKER_RADIUS 0.3
#define WALKER_HEIGHT 1.8
/* From the ground to the centre of one that stands on it. */
#define WALKER_CENTER (WALKER_HEIGHT / 2 + KERF_CHARACTER_SKIN)

/* With its feet at the point. */
static inline kerf_id add_walker_with(kerf_world *world, kerf_character_def character, double x, double y, double z) {
    kerf_body_def def = body_at(capsule_shape(WALKER_RADIUS, WALKER_HEIGHT), x, y + WALKER_CENTER, z);
    def.character = &character;
    return add(world, def);
}

static inline kerf_id add_walker(kerf_world *world, double x, double y, double z) {
    return add_walker_with(world, kerf_character_def_default(), x, y, z);
}

static inline void walk(kerf_world *world, kerf_id id, double x, double z) {
    must(kerf_character_move(world, id, &(kerf_move){.velocity = {x, 0, z}}, NULL));
}

static inline kerf_character_state walker_state(const kerf_world *world, kerf_id id) {
    kerf_character_state state = {0};
    must(kerf_character_get(world, id, &state) ? KERF_OK : KERF_NOT_FOUND);
    return state;
}

static inline kerf_body_def sensor_at(kerf_shape *shape, double x, double y, double z) {
    kerf_body_def def = fixed_at(shape, x, y, z);
    def.sensor = true;
    return def;
}

/* A course from `at` along +x, 12 m long and 4 m wide, on a floor of its own. A character jumps, walks through a
 * sensor, climbs a step and pushes a crate off it, all within 200 ticks. Returns the character. */
static inline kerf_id add_walker_course(kerf_world *world, kerf_vec3 at) {
    add(world, fixed_at(box_shape(12, 1, 4), at.x + 5, at.y - 0.5, at.z));
    add(world, sensor_at(box_shape(1, 2, 2), at.x + 2, at.y + 1, at.z));
    add(world, fixed_at(box_shape(2, 0.25, 4), at.x + 5, at.y + 0.125, at.z));
    kerf_body_def crate = body_at(cube_shape(0.75), at.x + 5.5, at.y + 0.625, at.z + 0.125);
    crate.mass = 20;
    add(world, crate);
    kerf_id walker = add_walker(world, at.x, at.y, at.z);
    kerf_move move = {.velocity = {2.5, 0, 0}, .facing = {1, 0, 0.25}, .jump = true, .sequence = 1};
    must(kerf_character_move(world, walker, &move, NULL));
    return walker;
}

#endif
