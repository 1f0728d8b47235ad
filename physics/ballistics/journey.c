#include "ballistics/journey.h"

#include "ballistics/soft_effects.h"
#include "ballistics/soft_strike.h"
#include "math/angles.h"
#include "queries/ray.h"

enum {
    MAX_STRIKES = 64, /* in one leg: at the last, the projectile stops */
    MAX_STEPS = 128   /* that drag may split a leg into */
};

#define CLEARANCE 1e-5 /* metres from a surface, at which a projectile is clearly on one side of it */
#define SPENT 0.02     /* of the muzzle speed: a slower projectile doesn't glance off */

kerf_probe kerf_probe_of(const kerf_weapon *weapon, const kerf_party *party) {
    return (kerf_probe){.radius = weapon->ball,
                        .layers = weapon->def.collides_with,
                        .spared = party ? party->families : NULL,
                        .spared_count = party ? party->count : 0,
                        .entering = weapon->def.bounces,
                        .instant = weapon->def.hitscan};
}

void kerf_journey_spend(kerf_journey *journey, double seconds) {
    if (!journey->probe.instant) journey->time += seconds;
    journey->remaining -= seconds;
    journey->flyer.left -= seconds;
    journey->probe.suspects = NULL;
}

void kerf_journey_move(kerf_journey *journey, kerf_vec3 point) {
    kerf_vec3 free_axes = journey->weapon->free_axes, *position = &journey->flyer.position;
    *position = vec3(free_axes.x != 0 ? point.x : position->x, free_axes.y != 0 ? point.y : position->y,
                     free_axes.z != 0 ? point.z : position->z);
}

void kerf_journey_report(kerf_journey *journey, kerf_outcome_kind kind, const kerf_strike *strike, kerf_vec3 velocity) {
    kerf_flyer *flyer = &journey->flyer;
    uint32_t moment =
        journey->leg << 16 | (uint32_t)(UINT16_MAX * real_clamp(1 - journey->remaining / journey->span, 0, 1));
    velocity = vec3_mul(velocity, journey->weapon->free_axes);
    kerf_array_push(*journey->incidents, (kerf_incident){kind, journey->weapon->index, moment, flyer->id,
                                                         flyer->shot.shooter, *strike, flyer->velocity, velocity});
    flyer->velocity = velocity;
    journey->over = kind == KERF_STOPPED || kind == KERF_BURST;
}

/* ---- Hits ---- */

/* A strike, as the body sees it. */
typedef struct blow {
    kerf_strike strike;
    kerf_vec3 surface;   /* the velocity of the point */
    kerf_vec3 direction; /* of the projectile, against that */
    double speed;
} blow;

static bool glance(kerf_journey *journey, const blow *b) {
    const kerf_weapon *weapon = journey->weapon;
    kerf_vec3 normal = kerf_normal_in_plane(weapon, b->strike.normal);
    double sine = -vec3_dot(b->direction, normal), speed = b->speed * weapon->def.ricochet_keep;
    if (weapon->ricochet_sine == 0 || sine >= weapon->ricochet_sine || speed < SPENT * weapon->def.speed) return false;
    kerf_vec3 mirrored = vec3_add_scaled(b->direction, normal, 2 * real_max(sine, 0));
    kerf_journey_report(journey, KERF_RICOCHETED, &b->strike, vec3_add_scaled(b->surface, mirrored, speed));
    kerf_journey_move(journey, vec3_add_scaled(b->strike.point, b->strike.normal, weapon->ball + CLEARANCE));
    return true;
}

/* The matter that lies in a projectile's way from a strike on. */
typedef struct matter {
    kerf_vec3 inside; /* a point just under its surface */
    double depth;     /* metres from there to its far side; or HUGE_VAL */
    double hardness;
    double beyond;   /* metres past that, at which the projectile is clear of it */
    kerf_id skipped; /* its body, if that has no inside to start in */
} matter;

static matter rigid_matter(const kerf_journey *journey, const blow *b) {
    kerf_passage storage;
    const kerf_passage *passage = kerf_passage_of(journey->backdrop, b->strike.slot, &storage);
    const kerf_body *body = passage->body;
    kerf_touch exit = {.travel = 2.002 * body->radius, .part = b->strike.part};
    kerf_vec3 inside = vec3_add_scaled(b->strike.point, b->strike.normal, -CLEARANCE / 4);
    kerf_vec3 direction = quat_unrotate(kerf_passage_rotation(passage, b->strike.time), b->direction);
    bool through = kerf_shape_exit(body->shape, kerf_passage_local(passage, b->strike.time, inside), direction, &exit);
    return (matter){inside, through ? exit.travel : HUGE_VAL, kerf_body_material(body, b->strike.part)->hardness,
                    CLEARANCE, body->shape->level ? body->id : 0};
}

/* A sheet counts as its thickness, however it is met, and a rope as its width. */
static matter soft_matter(const kerf_journey *journey, const blow *b) {
    const kerf_soft_entity *entity = kerf_soft_entity_with(journey->backdrop->world, b->strike.body);
    const kerf_soft_body *body = &entity->body;
    double slant = real_max(-vec3_dot(b->direction, b->strike.normal), 0.05);
    matter m = {b->strike.point, body->material.thickness * (body->triangles.count ? 1 : 2), entity->material.hardness,
                (journey->weapon->ball + 2 * KERF_SOFT_SKIN) / slant, body->id};
    if (body->form != KERF_FORM_SOLID) return m;
    kerf_soft_hit exit;
    kerf_vec3 inside = vec3_add_scaled(kerf_soft_spot_of(body, &b->strike), b->strike.normal, -KERF_SOFT_SKIN);
    if (kerf_soft_cast(body, inside, b->direction, KERF_MAX_SIZE, 0, &exit)) m.depth = exit.distance;
    return m;
}

/* What lies inside the matter that is being passed, such as armour or an organ, or right behind it. */
static bool find_embedded(const kerf_journey *journey, const blow *b, const matter *m, double depth,
                          kerf_strike *next) {
    kerf_probe probe = journey->probe;
    probe.radius = 0;
    probe.entering = probe.instant = true;
    probe.skipped = m->skipped;
    kerf_path path = kerf_straight_path(m->inside, b->direction, depth);
    return kerf_first_strike(journey->backdrop, &probe, &path, b->strike.time, next);
}

/* Each metre takes the same energy, in proportion to the hardness. The passage takes no time. Returns whether it has
 * come to something else on the way, and leaves that strike in `next`. */
static bool pierce(kerf_journey *journey, const blow *b, kerf_strike *next) {
    const kerf_weapon_def *def = &journey->weapon->def;
    matter m = (b->strike.slot == KERF_NONE ? soft_matter : rigid_matter)(journey, b);
    double toll = def->speed * def->speed * m.hardness / def->penetration, square = b->speed * b->speed;
    double reach = toll * KERF_MAX_SIZE > square ? square / toll : KERF_MAX_SIZE;
    bool blocked = find_embedded(journey, b, &m, m.depth < reach ? m.depth + m.beyond : reach, next);
    double depth = blocked ? real_min(next->flight, m.depth) : m.depth;
    if (depth >= reach) {
        kerf_journey_report(journey, KERF_STOPPED, &b->strike, b->surface);
        return false;
    }
    kerf_journey_report(journey, KERF_PIERCED, &b->strike,
                        vec3_add_scaled(b->surface, b->direction, sqrt(real_max(square - toll * depth, 0))));
    kerf_journey_move(journey, vec3_add_scaled(m.inside, b->direction, blocked ? next->flight : depth + m.beyond));
    return blocked;
}

static void hit(kerf_journey *journey, kerf_strike strike) {
    for (bool again = true; again;) {
        blow b = {.strike = strike, .surface = vec3_mul(strike.velocity, journey->weapon->free_axes)};
        b.speed = vec3_distance(journey->flyer.velocity, b.surface);
        b.direction = vec3_normalize(vec3_sub(journey->flyer.velocity, b.surface));
        bool may_go_on = ++journey->strikes < MAX_STRIKES && b.speed > 0;
        if (may_go_on && strike.slot != KERF_NONE && glance(journey, &b)) return;
        if (!may_go_on || journey->weapon->def.penetration == 0) {
            kerf_journey_report(journey, KERF_STOPPED, &strike, b.surface);
            return;
        }
        again = pierce(journey, &b, &strike);
    }
}

/* ---- Homing ---- */

/* The turn towards where the projectile would meet its target, within what so many seconds allow. */
static kerf_vec3 steer(const kerf_journey *journey, double span) {
    const kerf_flyer *flyer = &journey->flyer;
    uint32_t slot = kerf_directory_slot(&journey->backdrop->world->directory, flyer->shot.target);
    double speed = vec3_length(flyer->velocity);
    if (slot == KERF_NONE || speed < KERF_MIN_MUZZLE_SPEED) return VEC3_ZERO;
    kerf_passage storage;
    const kerf_passage *target = kerf_passage_of(journey->backdrop, slot, &storage);
    kerf_vec3 center = kerf_passage_center(target, journey->time), gap = vec3_sub(center, flyer->position);
    kerf_vec3 drift = kerf_passage_velocity(target, journey->time, center), wanted = gap;
    for (int round = 0; round < 3; round++)
        wanted = vec3_add_scaled(gap, drift, real_min(vec3_length(wanted), 3 * vec3_length(gap)) / speed);
    wanted = vec3_mul(wanted, journey->weapon->free_axes);
    kerf_vec3 axis = vec3_cross(flyer->velocity, wanted);
    double angle = kerf_atan2(vec3_length(axis), vec3_dot(flyer->velocity, wanted));
    if (vec3_is_zero(axis)) axis = vec3_sub(vec3_splat(1), journey->weapon->free_axes);
    if (vec3_is_zero(axis)) axis = vec3_perpendicular(vec3_normalize(flyer->velocity));
    return vec3_scale(vec3_normalize(axis), real_min(angle, journey->weapon->def.turn_rate * span));
}

/* ---- Flight ---- */

/* A homing projectile makes half of its turn before the step and half after, which follows a circle closely. */
static void fly(kerf_journey *journey, double span) {
    kerf_flyer *flyer = &journey->flyer;
    kerf_vec3 turn = flyer->shot.target ? steer(journey, span) : VEC3_ZERO;
    bool turns = !vec3_is_zero(turn);
    if (turns) flyer->velocity = quat_rotate(quat_from_turn(vec3_scale(turn, 0.5)), flyer->velocity);
    kerf_path path = journey->probe.instant
                         ? kerf_straight_path(flyer->position, flyer->velocity, span)
                         : kerf_fly(journey->air, flyer->position, flyer->velocity, journey->span / MAX_STEPS, span);
    kerf_strike strike;
    bool struck = kerf_first_strike(journey->backdrop, &journey->probe, &path, journey->time, &strike);
    double flown = struck ? strike.flight : path.span;
    flyer->position = kerf_path_point(&path, flown);
    flyer->velocity = struck ? kerf_path_velocity(&path, flown) : path.end_velocity;
    if (turns) flyer->velocity = quat_rotate(quat_from_turn(vec3_scale(turn, flown / span - 0.5)), flyer->velocity);
    kerf_journey_spend(journey, flown);
    if (struck && journey->weapon->def.bounces)
        kerf_grenade_land(journey, &strike);
    else if (struck)
        hit(journey, strike);
}

/* Only a grenade goes off at the end of a life without a fuse: it has no other occasion. */
static void expire(kerf_journey *journey) {
    const kerf_weapon_def *def = &journey->weapon->def;
    journey->over = true;
    if (def->explosion.radius > 0 && (def->fuse > 0 || def->bounces))
        kerf_journey_report(journey, KERF_BURST,
                            &(kerf_strike){.time = journey->time, .slot = KERF_NONE, .point = journey->flyer.position},
                            VEC3_ZERO);
}

void kerf_journey_run(kerf_journey *journey) {
    kerf_flyer *flyer = &journey->flyer;
    journey->time = journey->leg * journey->span;
    journey->remaining = journey->span;
    journey->strikes = 0;
    const double negligible = journey->probe.instant ? 0 : KERF_INSTANT;
    while (!journey->over && journey->remaining > negligible && flyer->left > negligible) {
        double span = real_min(journey->remaining, flyer->left);
        if (!journey->weapon->def.bounces || !kerf_grenade_roll(journey, span)) fly(journey, span);
    }
    if (!journey->over && flyer->left <= KERF_INSTANT) expire(journey);
    journey->over |= !(vec3_largest(vec3_abs(flyer->position)) <= KERF_MAX_COORDINATE);
}
