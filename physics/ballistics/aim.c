/* Checks a shot, and turns what it is aimed at into a direction. */
#include "ballistics/aim.h"

#include "base/error.h"
#include "history/history.h"
#include "kerf/aero.h"
#include "kerf/character.h"
#include "kerf/query.h"
#include "kerf/vehicle.h"

#define STANDING_GAP 0.05  /* metres: a body that is nearer to the ground may be standing on it */
#define STANDING_SPEED 0.5 /* m/s to or from it */

static kerf_status check_choice(const kerf_fire_def *fire, const kerf_weapon_def *def, kerf_error *error) {
    if (!fire->direction && !fire->at && !fire->target)
        return kerf_fail(error, KERF_INVALID, "", "fire needs a direction, a point to fire at, or a target");
    if (fire->direction && fire->at) return kerf_fail(error, KERF_INVALID, "at", "can't go with a direction");
    if (fire->target && (fire->direction || fire->at) && def->turn_rate == 0)
        return kerf_fail(error, KERF_INVALID, "target", "can go with %s only for a homing weapon",
                         fire->at ? "at" : "a direction");
    return kerf_check_range(fire->arc, 0, KERF_ARC_HIGH, "arc", error);
}

static kerf_status check_values(const kerf_fire_def *fire, kerf_error *error) {
    KERF_TRY(kerf_check_vector(fire->origin, KERF_MAX_COORDINATE, "origin", error));
    KERF_TRY(kerf_check_vector(fire->velocity, KERF_MAX_SPEED, "velocity", error));
    if (fire->at) KERF_TRY(kerf_check_vector(*fire->at, KERF_MAX_COORDINATE, "at", error));
    if (fire->speed != 0)
        KERF_TRY(kerf_check_range(fire->speed, KERF_MIN_MUZZLE_SPEED, KERF_MAX_SPEED, "speed", error));
    if (fire->ignore_count <= KERF_MAX_SPARED) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "ignore", "the limit is %d bodies", KERF_MAX_SPARED);
}

/* The body or, if it has been cut since the tick, its largest piece. */
static kerf_status find_target(const kerf_world *world, kerf_id id, uint64_t tick, uint32_t *slot, kerf_error *error) {
    *slot = kerf_directory_slot(&world->directory, id);
    if (*slot != KERF_NONE) return KERF_OK;
    kerf_indices pieces = {0};
    kerf_descendants(world, id, tick, &pieces);
    *slot = kerf_heaviest_of(world, pieces.items, pieces.count);
    kerf_array_free(pieces);
    return *slot != KERF_NONE ? KERF_OK : kerf_world_find_slot(world, id, slot, error);
}

static bool holds_itself_up(const kerf_world *world, const kerf_body *body) {
    kerf_character_state character;
    if (kerf_character_get(world, body->id, &character)) return character.grounded;
    return body->motion != KERF_DYNAMIC || !kerf_body_is_awake(body) || body->joints.count ||
           kerf_vehicle_get(world, body->id, &(kerf_vehicle_state){0}) ||
           kerf_aero_get(world, body->id, &(kerf_aero_state){0});
}

/* A body in the air falls, as far as the ground that is under it now. */
static void foresee_fall(const kerf_world *world, const kerf_body *body, kerf_vec3 center, kerf_goal *goal) {
    kerf_vec3 fall = vec3_mul(world->dynamics.settings.gravity, kerf_free_axes(body->lock)),
              down = vec3_normalize(fall);
    if (vec3_is_zero(fall) || holds_itself_up(world, body)) return;
    for (size_t i = 0; i < body->links.count; i++)
        if (world->dynamics.pairs.items[body->links.items[i].pair].count) return;
    kerf_vec3 local_down = quat_unrotate(body->rotation, down);
    double height = vec3_dot(vec3_sub(kerf_shape_furthest(body->shape, local_down), body->local_center), local_down);
    kerf_probe probe = {
        .layers = body->collides_with, .skipped = body->id, .entering = true, .instant = true, .rigid_only = true};
    kerf_path path = kerf_straight_path(center, down, KERF_MAX_SIZE);
    kerf_strike ground = {.flight = KERF_MAX_QUERY_DISTANCE};
    kerf_first_strike(&(kerf_backdrop){.world = world}, &probe, &path, 0, &ground);
    goal->room = real_max(ground.flight - height, 0);
    if (goal->room > STANDING_GAP || fabs(vec3_dot(goal->velocity, ground.normal)) > STANDING_SPEED) goal->fall = fall;
}

static kerf_goal goal_of(const kerf_world *world, uint32_t slot, uint64_t tick) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_goal goal = {.position = body->center, .velocity = vec3_widen(body->velocity)};
    if (tick < world->dynamics.tick) {
        goal.position = pose_apply(kerf_pose_at(world, slot, tick), body->local_center);
        kerf_vec3 next = pose_apply(kerf_pose_at(world, slot, tick + 1), body->local_center);
        goal.velocity = vec3_scale(vec3_sub(next, goal.position), 1 / world->dynamics.tick_time);
    }
    foresee_fall(world, body, goal.position, &goal);
    return goal;
}

static kerf_status refuse(const kerf_fire_def *fire, kerf_sighting *aim, const kerf_goal *goal, double horizon,
                          kerf_error *error) {
    const char *place = fire->at ? "at" : "target";
    const kerf_weapon_def *def = &aim->weapon->def;
    if (!def->hitscan && kerf_solve_arc(aim, goal, fire->arc, KERF_MAX_FLIGHT_TIME))
        return kerf_fail(error, KERF_INVALID, place,
                         "is out of range of \"%s\": the %s arc takes %.3g s, and its projectiles last %g s", def->name,
                         fire->arc == KERF_ARC_HIGH ? "high" : "low", aim->time, horizon);
    return kerf_fail(error, KERF_INVALID, place, "is out of range of \"%s\": it is %.4g m away", def->name,
                     vec3_length(goal->position));
}

static kerf_status aim_at(const kerf_fire_def *fire, kerf_goal goal, kerf_sighting *aim, kerf_error *error) {
    const kerf_weapon_def *def = &aim->weapon->def;
    kerf_vec3 free_axes = aim->weapon->free_axes;
    goal.position = vec3_mul(vec3_sub(goal.position, fire->origin), free_axes);
    goal.velocity = vec3_mul(goal.velocity, free_axes);
    goal.fall = vec3_mul(goal.fall, free_axes);
    double distance = vec3_length(goal.position), horizon = real_max(def->fuse, def->lifetime);
    if (distance < KERF_MIN_SIZE)
        return kerf_fail(error, KERF_INVALID, fire->at ? "at" : "target", "is at the origin, which gives no direction");
    if (!def->hitscan && kerf_solve_arc(aim, &goal, fire->arc, horizon)) return KERF_OK;
    /* One that homes may catch what it can't lead. */
    if (def->hitscan ? distance > def->range : def->turn_rate == 0 || fire->at)
        return refuse(fire, aim, &goal, horizon, error);
    aim->direction = vec3_normalize(goal.position);
    aim->time = distance / aim->speed;
    return KERF_OK;
}

static kerf_status aim_along(kerf_vec3 direction, kerf_sighting *aim, kerf_error *error) {
    KERF_TRY(kerf_check_direction(&direction, "direction", error));
    aim->direction = direction;
    if (aim->weapon->def.plane == KERF_PLANE_NONE) return KERF_OK;
    aim->direction = vec3_normalize(vec3_mul(direction, aim->weapon->free_axes));
    if (!vec3_is_zero(aim->direction)) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "direction", "points straight out of the weapon's plane");
}

kerf_status kerf_take_aim(const kerf_world *world, const kerf_fire_def *fire, kerf_sighting *aim, kerf_error *error) {
    kerf_weapon *weapon = kerf_weapon_named(world, fire->weapon);
    if (!weapon)
        return kerf_fail(error, KERF_NOT_FOUND, "weapon", "no weapon is named \"%.255s\"",
                         fire->weapon ? fire->weapon : "");
    KERF_TRY(check_choice(fire, &weapon->def, error));
    KERF_TRY(check_values(fire, error));
    *aim = (kerf_sighting){.weapon = weapon,
                           .air = kerf_weapon_airflow(world, weapon),
                           .speed = fire->speed != 0 ? fire->speed : weapon->def.speed,
                           .carried = weapon->def.hitscan ? VEC3_ZERO : vec3_mul(fire->velocity, weapon->free_axes)};
    KERF_TRY(kerf_seen_tick(world, fire->seen_tick, &aim->tick, error));
    uint32_t slot = KERF_NONE;
    if (fire->shooter) KERF_TRY(kerf_world_find_body(world, fire->shooter, "shooter", &slot, error));
    if (fire->target) KERF_TRY(find_target(world, fire->target, aim->tick, &slot, error));
    if (fire->target) aim->target = world->dynamics.bodies.items[slot].id;
    if (fire->direction) return aim_along(*fire->direction, aim, error);
    return aim_at(fire, fire->at ? (kerf_goal){.position = *fire->at} : goal_of(world, slot, aim->tick), aim, error);
}
