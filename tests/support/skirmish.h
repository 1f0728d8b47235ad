/* Weapons of every kind for the busy world, and shots at whatever stands around its origin. */
#ifndef KERF_TESTS_SKIRMISH_H
#define KERF_TESTS_SKIRMISH_H

#include "support/worlds.h"

enum { SKIRMISH_WEAPONS = 6 };

static inline kerf_weapon_def skirmish_weapon(int kind, uint32_t pellets) {
    static const char *const names[SKIRMISH_WEAPONS] = {"shotgun", "rifle", "grenade", "missile", "laser", "sling"};
    kerf_weapon_def def = kerf_weapon_def_default();
    def.name = names[kind];
    def.speed = (double[]){380, 800, 14, 25, 1000, 30}[kind];
    def.lifetime = kind < 2 ? 0.4 : 3;
    def.spread = (double[]){0.5, 0.002, 0.3, 0, 0, 0.2}[kind];
    def.pellets = kind == 0 ? pellets : kind == 2 ? 3 : 1;
    def.distribution = kind % 2 ? KERF_UNIFORM : KERF_GAUSSIAN;
    def.drag_model =
        (kerf_drag_model[]){KERF_DRAG_G1, KERF_DRAG_G7, KERF_DRAG_CONSTANT, 0, 0, KERF_DRAG_CONSTANT}[kind];
    def.drag_coefficient = kind ? 0.3 : 0.03;
    def.radius = kind == 2 || kind == 5 ? 0.05 : 0;
    def.mass = kind == 2 ? 0.4 : 0.005;
    def.ricochet = kind == 0 ? 0.3 : 0;
    def.penetration = kind == 1 ? 0.8 : 0;
    def.bloom = (kerf_bloom){kind == 1 ? 0.02 : 0, 0.05, 0.01};
    def.bounces = kind == 2;
    def.restitution = 0.4;
    def.fuse = kind == 2 ? 1.2 : 0;
    if (kind == 2 || kind == 3) def.explosion = (kerf_blast){2, 60, {.rises = kind == 3, .duration = 0.5}};
    def.turn_rate = kind == 3 ? 4 : 0;
    def.hitscan = kind == 4;
    def.wound.type = kind == 4 ? KERF_WOUND_CARVE : kind == 1 ? KERF_WOUND_SEVER : KERF_WOUND_NONE;
    def.plane = kind == 5 ? KERF_PLANE_XY : KERF_PLANE_NONE;
    return def;
}

static inline void add_skirmish(kerf_world *world, uint32_t pellets) {
    for (int kind = 0; kind < SKIRMISH_WEAPONS; kind++) {
        kerf_weapon_def def = skirmish_weapon(kind, pellets);
        must(kerf_weapon_add(world, &def, NULL));
    }
    kerf_hazard_def fuel = {.explosion = {.radius = 3, .impulse = 80}, .delay = 0.3};
    kerf_body_def barrel = body_at(cylinder_shape(0.3, 0.9), 3.5, 1.5, 0.5);
    barrel.hazards = &fuel;
    barrel.hazard_count = 1;
    add(world, barrel);
}

/* Some of these are refused, such as those at a target that is gone. */
static inline void fire_in_skirmish(kerf_world *world, random_stream *random, kerf_id target) {
    uint64_t tick = kerf_world_tick(world), seen = tick > 4 ? tick - 4 : 0;
    if (tick % 5 != 2) return;
    size_t kind = (size_t)(tick / 5 % SKIRMISH_WEAPONS);
    kerf_vec3 at = vec3_add(random_vector(random, -1, 1), vec3(0, 1, 0));
    kerf_fire_def fire = kerf_fire_def_default();
    fire.weapon = kerf_weapon_at(world, kind)->name;
    fire.origin = vec3(6, 2.5, 0.5);
    fire.at = kind == 0 || kind == 2 ? &at : NULL;
    fire.target = fire.at ? 0 : target;
    fire.shooter = kind == 1 ? kerf_body_find(world, "hook") : 0;
    fire.seen_tick = tick % 4 < 2 ? &seen : NULL;
    kerf_world_fire(world, &fire, NULL, NULL);
}

#endif
