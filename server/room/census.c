#include "room/census.h"

#include "base/error.h"
#include "geometry/shape.h"
#include "kerf/ballistics.h"
#include "soft/making/soft_shape.h"

#include <inttypes.h>
#include <string.h>

/* Counting triangles walks every body, so what cuts and removals change is noticed only this often. */
enum { RECOUNT_TICKS = 60 };

/* Of a shape that has not been counted yet; otherwise 0. */
static uint64_t new_triangles(kerf_census *census, const kerf_shape *shape) {
    uint64_t count = shape->level ? shape->level->triangle_count : 0;
    for (size_t i = 0; i < shape->part_count; i++)
        for (size_t k = 0; k < shape->parts[i].solid_count; k++)
            count += shape->parts[i].solids[k]->mesh.triangle_count;
    kerf_digest key = {shape->hash, count};
    if (!count || kerf_lookup_find(&census->shapes, key)) return 0;
    kerf_lookup_add(&census->shapes, key, census);
    return count;
}

static void count_triangles(kerf_census *census, const kerf_world *world) {
    kerf_lookup_free(&census->shapes);
    census->shapes_tick = kerf_world_tick(world) + 1;
    census->amounts.triangles = census->new_triangles;
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
        census->amounts.triangles += new_triangles(census, body.shape);
}

static void take(kerf_census *census, const kerf_world *world) {
    uint64_t tick = kerf_world_tick(world) + 1;
    if (census->tick == tick) return;
    census->tick = tick;
    census->new_triangles = 0;
    census->amounts.bodies = kerf_body_count(world) + kerf_soft_body_count(world);
    census->amounts.projectiles = kerf_projectile_count(world);
    census->amounts.particles = 0;
    kerf_soft_body_state soft;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &soft);)
        census->amounts.particles += soft.particle_count;
    if (!census->shapes_tick || tick - census->shapes_tick >= RECOUNT_TICKS) count_triangles(census, world);
}

static kerf_status check_amount(uint64_t present, uint64_t added, uint64_t limit, const char *noun, kerf_error *error) {
    if (!added || present + added <= limit) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "",
                     "the room would hold %" PRIu64 " %s, past the limit of %" PRIu64 " (--max-%s)", present + added,
                     noun, limit, noun);
}

static kerf_status check_amounts(kerf_amounts present, kerf_amounts added, const kerf_limits *limits,
                                 kerf_error *error) {
    KERF_TRY(check_amount(present.bodies, added.bodies, limits->bodies, "bodies", error));
    KERF_TRY(check_amount(present.triangles, added.triangles, limits->triangles, "triangles", error));
    KERF_TRY(check_amount(present.particles, added.particles, limits->particles, "particles", error));
    return check_amount(present.projectiles, added.projectiles, limits->projectiles, "projectiles", error);
}

kerf_status kerf_census_check(const kerf_world *world, const kerf_limits *limits, kerf_error *error) {
    kerf_census census = {0};
    take(&census, world);
    kerf_census_free(&census);
    return check_amounts((kerf_amounts){0}, census.amounts, limits, error);
}

static uint32_t pellets_of(const kerf_world *world, const char *name) {
    const kerf_weapon_def *weapon;
    for (size_t i = 0; (weapon = kerf_weapon_at(world, i)); i++)
        if (strcmp(weapon->name, name) == 0) return weapon->hitscan ? 0 : weapon->pellets;
    return 0;
}

/* What a cut makes is not known in advance, so it needs room for the least. */
static void add_demand(kerf_census *census, const kerf_command *command, const kerf_world *world, kerf_amounts *added) {
    const kerf_body_spec *body = NULL;
    if (command->type == KERF_COMMAND_BATCH) {
        for (size_t i = 0; i < command->batch.count; i++) add_demand(census, &command->batch.commands[i], world, added);
    } else if (command->type == KERF_COMMAND_CUT || command->type == KERF_COMMAND_CARVE) {
        added->bodies++;
        added->triangles++;
    } else if (command->type == KERF_COMMAND_FIRE) {
        added->projectiles += pellets_of(world, command->fire.def.weapon);
    } else if (command->type == KERF_COMMAND_JOIN) {
        if (command->passage.players && !kerf_body_find(world, command->passage.player))
            body = command->passage.players->character;
    } else if (command->type == KERF_COMMAND_SPAWN && command->spawn.soft_body) {
        added->bodies++;
        added->particles += command->spawn.soft_body->def.shape->body.particles.count;
    } else if (command->type == KERF_COMMAND_SPAWN) {
        body = command->spawn.body;
    }
    if (!body) return;
    added->bodies++;
    added->triangles += new_triangles(census, body->def.shape);
}

static bool may_add(kerf_command_type type) {
    return type == KERF_COMMAND_BATCH || type == KERF_COMMAND_CUT || type == KERF_COMMAND_CARVE ||
           type == KERF_COMMAND_FIRE || type == KERF_COMMAND_JOIN || type == KERF_COMMAND_SPAWN;
}

static kerf_status try_to_admit(kerf_census *census, const kerf_command *command, const kerf_world *world,
                                const kerf_limits *limits, kerf_error *error) {
    kerf_amounts added = {0};
    size_t known = census->shapes.count;
    add_demand(census, command, world, &added);
    kerf_status status = check_amounts(census->amounts, added, limits, error);
    if (status == KERF_OK) {
        census->amounts.bodies += added.bodies;
        census->amounts.triangles += added.triangles;
        census->amounts.particles += added.particles;
        census->amounts.projectiles += added.projectiles;
        census->new_triangles += added.triangles;
    } else if (census->shapes.count != known) { /* its shapes must not pass as counted */
        count_triangles(census, world);
    }
    return status;
}

kerf_status kerf_census_admit(kerf_census *census, const kerf_command *command, const kerf_world *world,
                              const kerf_limits *limits, kerf_error *error) {
    if (!may_add(command->type)) return KERF_OK;
    take(census, world);
    /* Nothing is refused by an old count. */
    if (census->shapes_tick != census->tick) {
        if (try_to_admit(census, command, world, limits, NULL) == KERF_OK) return KERF_OK;
        if (census->shapes_tick != census->tick) count_triangles(census, world);
    }
    return try_to_admit(census, command, world, limits, error);
}

void kerf_census_free(kerf_census *census) { kerf_lookup_free(&census->shapes); }
