/* Firing: a hitscan is judged at once, a shot from the past catches up, and the rest fly from the next step on. */
#include "ballistics/aim.h"
#include "ballistics/journey.h"
#include "base/error.h"
#include "math/float_mode.h"

/* A shot's catching up is counted in paths, times the bodies that each looks at. Past this it leaves later. */
#define CATCH_UP_BUDGET 3e7
enum { BODIES_PER_SEARCH = 256 /* what the search of the trees counts as */ };

kerf_fire_def kerf_fire_def_default(void) { return (kerf_fire_def){0}; }

static void trace_hitscans(kerf_world *world, kerf_journey start, const kerf_flyer *flyers, kerf_backdrop *backdrop) {
    backdrop->frozen = true;
    for (size_t i = 0; i < start.weapon->def.pellets; i++) {
        kerf_journey journey = start;
        journey.flyer = flyers[i];
        journey.span = journey.flyer.left = start.weapon->def.range / vec3_length(flyers[i].velocity);
        kerf_journey_run(&journey);
    }
    kerf_settle_incidents(world, backdrop);
}

/* Returns how many are left, which come first. */
static size_t catch_up(kerf_world *world, kerf_journey start, kerf_flyer *flyers, kerf_backdrop *backdrop) {
    const kerf_dynamics *dynamics = &world->dynamics;
    size_t count = start.weapon->def.pellets, leg_count = kerf_leg_count(dynamics->tick_time);
    double cost = (double)(count * leg_count) * (double)(backdrop->movers->all.count + BODIES_PER_SEARCH);
    uint64_t affordable = (uint64_t)(CATCH_UP_BUDGET / cost);
    if (dynamics->tick - backdrop->tick > affordable) backdrop->tick = dynamics->tick - affordable;
    start.span = dynamics->tick_time / (double)leg_count;
    for (; backdrop->tick < dynamics->tick && count; backdrop->tick++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            kerf_journey journey = start;
            journey.flyer = flyers[i];
            for (; journey.leg < leg_count && !journey.over; journey.leg++) kerf_journey_run(&journey);
            if (!journey.over) flyers[kept++] = journey.flyer;
        }
        count = kept;
        kerf_settle_incidents(world, backdrop);
    }
    return count;
}

static void launch(kerf_world *world, const kerf_sighting *aim, kerf_party *party, kerf_flyer *flyers) {
    struct kerf_ballistics *ballistics = world->ballistics;
    kerf_weapon *weapon = aim->weapon;
    size_t count = weapon->def.hitscan ? 0 : weapon->def.pellets;
    bool past = aim->tick < world->dynamics.tick;
    if (past || weapon->def.hitscan) {
        kerf_backdrop backdrop = {.world = world};
        if (past) backdrop = kerf_backdrop_of_past(&ballistics->movers, world, aim->tick);
        kerf_journey start = {.backdrop = &backdrop,
                              .weapon = weapon,
                              .air = &aim->air,
                              .incidents = &ballistics->findings[0].incidents,
                              .probe = kerf_probe_of(weapon, party)};
        if (weapon->def.hitscan)
            trace_hitscans(world, start, flyers, &backdrop);
        else
            count = catch_up(world, start, flyers, &backdrop);
        kerf_movers_clear(&ballistics->movers);
    }
    for (size_t i = 0; i < count; i++) kerf_flyer_add(ballistics, weapon, &flyers[i]);
    party->left = kerf_weapon_life(&weapon->def) + 1;
    if (count) kerf_party_keep(ballistics, party);
}

static kerf_status check_room(const struct kerf_ballistics *ballistics, const kerf_weapon *weapon, kerf_error *error) {
    size_t taken = ballistics->projectile_count + ballistics->charges.count;
    if (taken + weapon->def.pellets <= KERF_MAX_PROJECTILES) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "weapon",
                     "too many projectiles: the world holds %zu, this shot adds %u, and the limit is %d", taken,
                     (unsigned)weapon->def.pellets, KERF_MAX_PROJECTILES);
}

KERF_IN_FLOAT_MODE static kerf_status shoot(kerf_world *world, const kerf_fire_def *fire, kerf_id *first,
                                            kerf_error *error) {
    struct kerf_ballistics *ballistics = world->ballistics;
    kerf_sighting aim;
    KERF_TRY(kerf_take_aim(world, fire, &aim, error));
    kerf_weapon *weapon = aim.weapon;
    KERF_TRY(check_room(ballistics, weapon, error));

    kerf_party party = kerf_party_of(world, fire, &ballistics->scratch);
    kerf_flyer *flyers = KERF_ARENA_NEW(&ballistics->scratch, kerf_flyer, weapon->def.pellets);
    double cone = kerf_cone_of(ballistics, weapon, fire->shooter);
    for (size_t i = 0; i < weapon->def.pellets; i++) {
        kerf_vec3 direction = kerf_scatter(weapon, weapon->fired++, aim.direction, cone);
        flyers[i] = (kerf_flyer){.id = ++world->last_id,
                                 .position = fire->origin,
                                 .velocity = vec3_add_scaled(aim.carried, direction, aim.speed),
                                 .left = kerf_weapon_life(&weapon->def),
                                 .shot = {.shooter = fire->shooter,
                                          .target = weapon->def.turn_rate > 0 ? aim.target : 0,
                                          .party = party.key}};
    }
    if (first) *first = flyers[0].id;
    kerf_add_bloom(ballistics, weapon, fire->shooter);
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_FIRED,
                                         .other = fire->shooter,
                                         .point = fire->origin,
                                         .projectile = flyers[0].id,
                                         .weapon = weapon->def.name,
                                         .velocity = vec3_add_scaled(aim.carried, aim.direction, aim.speed)});
    launch(world, &aim, &party, flyers);
    kerf_arena_reset(&ballistics->scratch);
    return KERF_OK;
}

kerf_status kerf_world_fire(kerf_world *world, const kerf_fire_def *fire, kerf_id *first, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, shoot(world, fire, first, error));
}
