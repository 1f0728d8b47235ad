/* Short ways to fire weapons, and to gather what comes of it. */
#ifndef KERF_TESTS_RANGE_H
#define KERF_TESTS_RANGE_H

#include "base/array.h"
#include "base/memory.h"
#include "support/check.h"
#include "support/worlds.h"

#define GRAVITY 9.81

static inline kerf_weapon_def weapon_of(double speed) {
    kerf_weapon_def def = kerf_weapon_def_default();
    def.name = "gun";
    def.speed = speed;
    return def;
}

static inline kerf_weapon_def grenade_of(double speed, double restitution) {
    kerf_weapon_def def = weapon_of(speed);
    def.mass = 0.4;
    def.radius = 0.05;
    def.bounces = true;
    def.restitution = restitution;
    return def;
}

static inline kerf_world *armed(kerf_world *world, kerf_weapon_def def) {
    must(kerf_weapon_add(world, &def, NULL));
    return world;
}

static inline kerf_world *world_at_rate(uint32_t tick_rate, double gravity, kerf_vec3 wind) {
    kerf_world_def def = kerf_world_def_default();
    def.tick_rate = tick_rate;
    def.gravity.y = -gravity;
    def.air.wind = wind;
    return world_from(def);
}

static inline kerf_id fire_with(kerf_world *world, kerf_fire_def def) {
    kerf_id id = 0;
    kerf_error error;
    if (!def.weapon) def.weapon = "gun";
    if (kerf_world_fire(world, &def, &id, &error) != KERF_OK) fail_msg("%s: %s", error.place, error.message);
    return id;
}

static inline kerf_id fire(kerf_world *world, kerf_vec3 origin, kerf_vec3 direction) {
    return fire_with(world, (kerf_fire_def){.origin = origin, .direction = &direction});
}

/* Its near face is at x. */
static inline kerf_body_def wall_at(double x, double thickness) {
    return fixed_at(box_shape(thickness, 4000, 4000), x + thickness / 2, 0, 0);
}

static inline kerf_projectile only_projectile(const kerf_world *world) {
    kerf_projectile projectile;
    assert_int_equal(kerf_projectile_count(world), 1);
    kerf_projectile_list(world, &projectile);
    return projectile;
}

typedef KERF_ARRAY(kerf_event) event_log;

/* Steps, and gathers the events of one type. Their parts and clouds don't last. */
static inline event_log watch(kerf_world *world, kerf_event_type type, int ticks) {
    event_log log = {0};
    for (int tick = 0; tick < ticks; tick++) {
        kerf_world_step(world);
        for (size_t i = 0; i < kerf_event_count(world); i++)
            if (kerf_event_at(world, i).type == type) kerf_array_push(log, kerf_event_at(world, i));
    }
    return log;
}

static inline size_t count_events(kerf_world *world, kerf_event_type type, int ticks) {
    event_log log = watch(world, type, ticks);
    free(log.items);
    return log.count;
}

/* Steps until there is one, and leaves the world in that tick. */
static inline kerf_event first_event(kerf_world *world, kerf_event_type type, int most_ticks) {
    for (int tick = 0; tick < most_ticks; tick++) {
        kerf_world_step(world);
        for (size_t i = 0; i < kerf_event_count(world); i++)
            if (kerf_event_at(world, i).type == type) return kerf_event_at(world, i);
    }
    fail_msg("no event of type %d came in %d ticks", type, most_ticks);
    return (kerf_event){0};
}

static inline kerf_event first_hit(kerf_world *world, int most_ticks) {
    return first_event(world, KERF_EVENT_HIT, most_ticks);
}

static inline kerf_id add_character(kerf_world *world, double x, double z) {
    kerf_character_def character = kerf_character_def_default();
    kerf_body_def def = body_at(capsule_shape(0.3, 1.8), x, 0.91, z);
    def.character = &character;
    return add(world, def);
}

#endif
