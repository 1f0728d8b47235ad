/* Follows a shot that is not fired, among the bodies as they stand. */
#include "ballistics/aim.h"
#include "ballistics/journey.h"
#include "base/error.h"
#include "math/float_mode.h"
#include "queries/ray.h"

/* An arc is followed in so many steps, and in no more than drag asks for. */
enum { FEWEST_STEPS = 64, MOST_STEPS = 4096 };

/* A hit this near to the goal is the landing: metres, and radii of the projectile, which touches a flat arc's ground
 * early. */
#define LANDING_GAP 0.02
#define LANDING_RADII 8

/* Walks along the arc, one step at a time. */
typedef struct walk {
    const kerf_sighting *aim;
    double end, start; /* seconds: of the arc, and of this step */
    kerf_path path;
} walk;

static walk start_walk(const kerf_sighting *aim, kerf_vec3 origin, double end) {
    return (walk){aim, end, 0,
                  kerf_straight_path(origin, vec3_add_scaled(aim->carried, aim->direction, aim->speed), 0)};
}

static bool step(walk *w) {
    double start = w->start + w->path.span, rest = w->end - start;
    if (rest <= 1e-12 * w->end) return false;
    w->start = start;
    w->path = w->aim->weapon->def.hitscan ? kerf_straight_path(w->path.end, w->path.velocity, rest)
                                          : kerf_fly_ahead(&w->aim->air, w->path.end, w->path.end_velocity,
                                                           w->end / MOST_STEPS, real_min(w->end / FEWEST_STEPS, rest));
    return true;
}

/* Whether the goal is right there, or further on in the same matter. */
static bool is_landing(const kerf_world *world, const kerf_sighting *aim, const kerf_strike *strike, kerf_vec3 goal) {
    kerf_vec3 way = vec3_mul(vec3_sub(goal, strike->point), aim->weapon->free_axes);
    kerf_touch exit = {.travel = vec3_length(way), .part = strike->part};
    if (exit.travel <= LANDING_GAP + LANDING_RADII * aim->weapon->ball) return true;
    if (strike->slot == KERF_NONE || vec3_dot(way, strike->normal) >= -KERF_MIN_SIZE) return false;
    const kerf_body *body = &world->dynamics.bodies.items[strike->slot];
    return !body->shape->level &&
           !kerf_shape_exit(body->shape, strike->local, quat_unrotate(body->rotation, vec3_normalize(way)), &exit);
}

static void find_first_hit(const kerf_world *world, const kerf_fire_def *fire, const kerf_sighting *aim,
                           kerf_forecast *forecast) {
    kerf_arena scratch = {0};
    kerf_party party = kerf_party_of(world, fire, &scratch);
    kerf_probe probe = kerf_probe_of(aim->weapon, &party);
    probe.instant = true;
    probe.skipped = fire->at || fire->direction ? 0 : aim->target;
    kerf_strike strike = {0};
    walk w = start_walk(aim, fire->origin, forecast->time);
    while (step(&w) && !kerf_first_strike(&(kerf_backdrop){.world = world}, &probe, &w.path, 0, &strike)) continue;
    kerf_arena_free(&scratch);
    forecast->body = strike.body;
    forecast->point = strike.body ? strike.point : w.path.end;
    forecast->normal = vec3_add(strike.normal, VEC3_ZERO);
    forecast->hit_time = strike.body ? w.start + strike.flight : 0;
    forecast->clear = !strike.body || (fire->at && is_landing(world, aim, &strike, *fire->at));
}

KERF_IN_FLOAT_MODE static kerf_status foresee(const kerf_world *world, const kerf_fire_def *fire,
                                              kerf_forecast *forecast, kerf_vec3 *points, size_t point_count,
                                              kerf_error *error) {
    kerf_sighting aim;
    KERF_TRY(kerf_check_range((double)point_count, 0, KERF_MAX_ARC_POINTS, "points", error));
    KERF_TRY(kerf_take_aim(world, fire, &aim, error));
    const kerf_weapon_def *def = &aim.weapon->def;
    double whole = def->hitscan ? def->range / aim.speed : real_max(def->lifetime, def->fuse);
    *forecast = (kerf_forecast){.direction = aim.direction, .time = fire->direction ? whole : aim.time};
    find_first_hit(world, fire, &aim, forecast);
    if (fire->direction && forecast->body) forecast->time = forecast->hit_time;
    forecast->in_time = forecast->time < (def->hitscan ? whole : kerf_weapon_life(def));

    walk w = start_walk(&aim, fire->origin, forecast->time);
    for (size_t i = 0; i < point_count; i++) {
        double time = i + 1 < point_count ? forecast->time * (double)i / (double)(point_count - 1) : forecast->time;
        while (time > w.start + w.path.span && step(&w)) continue;
        points[i] = kerf_path_point(&w.path, time - w.start);
    }
    return KERF_OK;
}

kerf_status kerf_world_forecast(const kerf_world *world, const kerf_fire_def *fire, kerf_forecast *forecast,
                                kerf_vec3 *points, size_t point_count, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, foresee(world, fire, forecast, points, point_count, error));
}
