/* A grenade is a solid ball that bounces, slides, rolls and rests. It is carried by what it lies on, but doesn't weigh
 * on it. Its spin is kept as the speed of its surface, so its radius drops out. */
#include "ballistics/journey.h"
#include "ballistics/soft_strike.h"
#include "queries/ball.h"
#include "soft/keeping/keeper.h"

enum { MAX_CONTACTS = 12, MAX_LANDINGS = 12 /* in one leg */, PASSES = 8 };

#define RESTING_GAP 1e-4 /* metres */
#define LEAST_BLOW 0.3   /* m/s: a slower grenade lands without a bounce or an event */

/* A solid ball's friction changes its spin 2.5 times as much as its velocity. */
#define ROLLING_SHARE (5.0 / 7)

typedef struct contact {
    kerf_strike strike;
    double gap;
    kerf_vec3 normal;      /* within the plane */
    kerf_vec3 early, late; /* the velocity of the ground at the grenade's centre, as the roll starts and ends */
    kerf_vec3 carry;       /* how far that takes it */
    double friction, rolling_resistance;
    double support; /* the speed that it gives along its normal */
} contact;

typedef struct footing {
    const kerf_journey *journey;
    const kerf_passage *passage;
    double span;
    contact contacts[MAX_CONTACTS]; /* nearest first */
    size_t count;
} footing;

/* ---- What it touches ---- */

static bool is_nearer(double gap, kerf_id body, const contact *other) {
    return gap != other->gap ? gap < other->gap : body < other->strike.body;
}

static void add_contact(void *context, const kerf_touch *touch) {
    footing *f = context;
    const kerf_journey *journey = f->journey;
    const kerf_passage *passage = f->passage;
    double gap = touch->gap - journey->weapon->ball, time = journey->time;
    kerf_vec3 normal = quat_rotate(kerf_passage_rotation(passage, time), touch->normal);
    size_t at = f->count;
    while (at && is_nearer(gap, passage->body->id, &f->contacts[at - 1])) at--;
    if (at == MAX_CONTACTS || vec3_is_zero(kerf_normal_in_plane(journey->weapon, normal))) return;
    f->count += f->count < MAX_CONTACTS;
    memmove(f->contacts + at + 1, f->contacts + at, (f->count - at - 1) * sizeof(contact));
    f->contacts[at] = (contact){.strike = {.time = time,
                                           .body = passage->body->id,
                                           .slot = passage->slot,
                                           .part = touch->part,
                                           .point = kerf_passage_point(passage, time, touch->point),
                                           .normal = normal,
                                           .local = touch->point},
                                .gap = gap};
}

static void feel_body(void *context, uint32_t slot) {
    footing *f = context;
    const kerf_journey *journey = f->journey;
    if (!kerf_probe_meets(&journey->probe, &journey->backdrop->world->dynamics.bodies.items[slot])) return;
    kerf_passage storage;
    f->passage = kerf_passage_of(journey->backdrop, slot, &storage);
    kerf_shape_around(f->passage->body->shape, kerf_passage_local(f->passage, journey->time, journey->flyer.position),
                      journey->weapon->ball + KERF_GRENADE_SKIN, add_contact, f);
    f->passage = NULL;
}

static void describe(const footing *f, contact *c) {
    const kerf_journey *journey = f->journey;
    const kerf_weapon *weapon = journey->weapon;
    kerf_passage storage;
    const kerf_passage *passage = kerf_passage_of(journey->backdrop, c->strike.slot, &storage);
    const kerf_material *material = kerf_body_material(passage->body, c->strike.part);
    c->normal = kerf_normal_in_plane(weapon, c->strike.normal);
    c->friction = sqrt(weapon->def.friction * material->friction);
    c->rolling_resistance = real_max(weapon->def.rolling_resistance, material->rolling_resistance);
    if (passage->rate == 0) return;
    double time = journey->time;
    kerf_vec3 local = kerf_passage_local(passage, time, journey->flyer.position);
    kerf_vec3 from = kerf_passage_point(passage, time, local), to = kerf_passage_point(passage, time + f->span, local);
    c->early = vec3_mul(kerf_passage_velocity(passage, time, from), weapon->free_axes);
    c->late = vec3_mul(kerf_passage_velocity(passage, time + f->span, to), weapon->free_axes);
    c->carry = vec3_mul(vec3_sub(to, from), weapon->free_axes);
}

/* A seam between flat triangles or boxes lies in the plane of a nearer contact, and would trip the grenade. */
static bool is_hidden(const contact *nearer, size_t count, const contact *c) {
    for (size_t i = 0; i < count; i++)
        if (vec3_dot(vec3_sub(c->strike.point, nearer[i].strike.point), nearer[i].strike.normal) < 1e-6 &&
            vec3_dot(c->strike.normal, nearer[i].strike.normal) > 0)
            return true;
    return false;
}

static void find_contacts(footing *f) {
    const kerf_journey *journey = f->journey;
    kerf_vec3 half = vec3_splat(journey->weapon->ball + KERF_GRENADE_SKIN);
    kerf_beam beam = beam_of(bounds_around(journey->flyer.position, half), VEC3_ZERO, 0);
    kerf_backdrop_along(journey->backdrop, &beam, feel_body, f);
    size_t found = f->count;
    f->count = 0;
    for (size_t i = 0; i < found; i++) {
        if (is_hidden(f->contacts, f->count, &f->contacts[i])) continue;
        f->contacts[f->count] = f->contacts[i];
        describe(f, &f->contacts[f->count++]);
    }
}

/* ---- What that does to it ---- */

static kerf_vec3 within(kerf_vec3 vector, double limit) {
    double length = vec3_length(vector);
    return length > limit ? vec3_scale(vector, limit / length) : vector;
}

/* Friction keeps the speed at which the ball would roll, and rolling resistance takes from it. The velocity is over
 * the ground. Returns the share of the time that it moves for: below 1 if it comes to rest. */
static double rub(const contact *c, double load, double resistance, kerf_vec3 *velocity, kerf_vec3 *spin) {
    kerf_vec3 sliding = vec3_reject(*velocity, c->normal), turning = vec3_cross(*spin, c->normal);
    kerf_vec3 rolling = vec3_lerp(turning, sliding, ROLLING_SHARE);
    double speed = vec3_length(rolling), brake = ROLLING_SHARE * resistance * load, grip = c->friction * load;
    rolling = speed > brake ? vec3_scale(rolling, 1 - brake / speed) : VEC3_ZERO;
    kerf_vec3 wanted = vec3_sub(rolling, sliding), given = within(wanted, grip);
    *velocity = vec3_add(*velocity, given);
    *spin = vec3_cross(c->normal, vec3_add_scaled(rolling, vec3_sub(wanted, given), 2.5));
    return speed < brake && vec3_length(wanted) < grip ? real_max(speed / brake, vec3_length(wanted) / grip) : 1;
}

/* A light body gives way, and so takes less of the blow. Returns whether the grenade goes on towards it. */
static bool bounce(kerf_journey *journey, const contact *c) {
    kerf_flyer *flyer = &journey->flyer;
    const kerf_weapon_def *def = &journey->weapon->def;
    kerf_vec3 velocity = vec3_sub(flyer->velocity, c->early);
    double closing = -vec3_dot(velocity, c->normal);
    if (closing < LEAST_BLOW) return false;
    kerf_passage storage;
    const kerf_passage *passage = kerf_passage_of(journey->backdrop, c->strike.slot, &storage);
    kerf_vec3 arm = vec3_sub(c->strike.point, kerf_passage_center(passage, journey->time));
    double response = kerf_response_of(journey->backdrop->world, c->strike.slot, arm, c->normal);
    double change = (1 + def->restitution) * closing / (1 + def->mass * response);
    velocity = vec3_add_scaled(velocity, c->normal, change);
    rub(c, change, 0, &velocity, &flyer->shot.spin);
    kerf_journey_report(journey, KERF_BOUNCED, &c->strike, vec3_add(velocity, c->early));
    return closing - change > LEAST_BLOW;
}

/* Keeps the grenade at its place on a body for the rest of the leg. */
static void wait_on(kerf_journey *journey, const kerf_passage *passage) {
    kerf_vec3 center = kerf_passage_local(passage, journey->time, journey->flyer.position);
    kerf_journey_spend(journey, real_min(journey->remaining, journey->flyer.left));
    kerf_journey_move(journey, kerf_passage_point(passage, journey->time, center));
}

/* Takes out what closes on any contact. Returns the one that bears most, or NULL if none bears anything. */
static const contact *hold_up(footing *f, kerf_vec3 *velocity) {
    const contact *most = NULL;
    for (int pass = 0; pass < (f->count > 1 ? PASSES : 1); pass++) {
        for (contact *c = f->contacts; c < f->contacts + f->count; c++) {
            double change = real_max(vec3_dot(vec3_sub(c->late, *velocity), c->normal), -c->support);
            c->support += change;
            *velocity = vec3_add_scaled(*velocity, c->normal, change);
        }
    }
    for (const contact *c = f->contacts; c < f->contacts + f->count; c++)
        if (c->support > (most ? most->support : 0)) most = c;
    return most;
}

/* Ends a move at the resting gap from what bears the grenade, and no nearer to the rest. */
static kerf_vec3 keep_gaps(const footing *f, const contact *ground, kerf_vec3 shift) {
    for (int pass = 0; pass < (f->count > 1 ? PASSES : 1); pass++) {
        for (const contact *c = f->contacts; c < f->contacts + f->count; c++) {
            double lack = RESTING_GAP - c->gap - vec3_dot(vec3_sub(shift, c->carry), c->strike.normal);
            if (lack > 1e-7 || (lack < -1e-7 && c == ground && !pass)) shift = vec3_add_scaled(shift, c->normal, lack);
        }
    }
    return shift;
}

static void move(kerf_journey *journey, kerf_vec3 shift, double span, kerf_vec3 velocity, kerf_vec3 spin) {
    kerf_flyer *flyer = &journey->flyer;
    kerf_path path = kerf_straight_path(flyer->position, vec3_scale(shift, 1 / span), span);
    kerf_strike strike;
    journey->probe.suspects = NULL;
    bool struck = kerf_first_strike(journey->backdrop, &journey->probe, &path, journey->time, &strike);
    double share = struck ? strike.flight / span : 1;
    flyer->position = kerf_path_point(&path, share * span);
    flyer->velocity = struck ? vec3_lerp(flyer->velocity, velocity, share) : velocity;
    flyer->shot.spin = struck ? vec3_lerp(flyer->shot.spin, spin, share) : spin;
    kerf_journey_spend(journey, share * span);
    if (struck) kerf_grenade_land(journey, &strike);
}

static kerf_vec3 unsupported_velocity(const kerf_journey *journey, double span) {
    return kerf_fly(journey->air, journey->flyer.position, journey->flyer.velocity, span, span).end_velocity;
}

bool kerf_grenade_roll(kerf_journey *journey, double span) {
    footing f;
    f.journey = journey;
    f.span = span;
    f.count = 0;
    find_contacts(&f);
    if (!f.count) return false;
    journey->probe.suspects = NULL;
    for (size_t i = 0; i < f.count; i++) {
        if (!bounce(journey, &f.contacts[i])) continue;
        /* The body only makes way in the next tick. */
        wait_on(journey, kerf_passage_of(journey->backdrop, f.contacts[i].strike.slot, &(kerf_passage){0}));
        return true;
    }
    kerf_vec3 start = journey->flyer.velocity, velocity = unsupported_velocity(journey, span);
    kerf_vec3 spin = journey->flyer.shot.spin;
    const contact *ground = hold_up(&f, &velocity);
    if (!ground && f.contacts[0].gap >= 0) return false;

    double moving = 1;
    for (const contact *c = f.contacts; c < f.contacts + f.count; c++) {
        if (c->support == 0) continue;
        kerf_vec3 relative = vec3_sub(velocity, c->late);
        moving = real_min(moving, rub(c, c->support, c->rolling_resistance, &relative, &spin));
        velocity = vec3_add(relative, c->late);
    }
    hold_up(&f, &velocity);
    const contact *frame = ground ? ground : f.contacts;
    if (moving < 1 && vec3_distance(velocity, frame->late) < 1e-6) velocity = frame->late;
    kerf_vec3 sum = vec3_add(vec3_sub(start, frame->early), vec3_sub(velocity, frame->late));
    move(journey, keep_gaps(&f, ground, vec3_add_scaled(frame->carry, sum, moving * span / 2)), span, velocity, spin);
    return true;
}

/* A soft body gives no footing. The grenade lands on it again and again, and goes along with it after the last time. */
static void land_softly(kerf_journey *journey, const kerf_strike *strike) {
    const kerf_soft_entity *entity = kerf_soft_entity_with(journey->backdrop->world, strike->body);
    const kerf_weapon *weapon = journey->weapon;
    kerf_flyer *flyer = &journey->flyer;
    contact c = {.normal = kerf_normal_in_plane(weapon, strike->normal),
                 .friction = sqrt(weapon->def.friction * entity->material.friction)};
    kerf_vec3 surface = vec3_mul(strike->velocity, weapon->free_axes), velocity = vec3_sub(flyer->velocity, surface);
    double closing = real_max(-vec3_dot(velocity, c.normal), 0);
    double change = closing < LEAST_BLOW
                        ? closing
                        : (1 + weapon->def.restitution) * closing / (1 + weapon->def.mass / entity->mass);
    velocity = vec3_add_scaled(velocity, c.normal, change);
    rub(&c, change, weapon->def.rolling_resistance, &velocity, &flyer->shot.spin);
    if (closing < LEAST_BLOW)
        flyer->velocity = vec3_add(velocity, surface);
    else
        kerf_journey_report(journey, KERF_BOUNCED, strike, vec3_add(velocity, surface));
    double height = vec3_distance(flyer->position, strike->point) > 0.5 * weapon->ball ? weapon->ball : 0;
    kerf_journey_move(journey, vec3_add_scaled(strike->point, strike->normal, height + 2 * KERF_SOFT_SKIN));
    if (++journey->strikes < MAX_LANDINGS && closing - change < LEAST_BLOW) return;
    double rest = real_min(journey->remaining, flyer->left);
    kerf_probe probe = journey->probe;
    probe.rigid_only = true;
    kerf_path path = kerf_straight_path(flyer->position, surface, rest);
    if (!kerf_first_strike(journey->backdrop, &probe, &path, journey->time, &(kerf_strike){0}))
        flyer->position = path.end;
    kerf_journey_spend(journey, rest);
}

/* One that is wedged goes along with the last thing that it struck, for the rest of the leg. */
void kerf_grenade_land(kerf_journey *journey, const kerf_strike *strike) {
    if (strike->slot == KERF_NONE) {
        land_softly(journey, strike);
        return;
    }
    kerf_passage storage;
    const kerf_passage *passage = kerf_passage_of(journey->backdrop, strike->slot, &storage);
    kerf_vec3 center = kerf_passage_local(passage, journey->time, journey->flyer.position);
    double height = vec3_distance(center, strike->local) > 0.5 * journey->weapon->ball ? journey->weapon->ball : 0;
    kerf_journey_move(journey, vec3_add_scaled(strike->point, strike->normal, height + RESTING_GAP));
    if (++journey->strikes < MAX_LANDINGS) return;
    wait_on(journey, passage);
    journey->flyer.velocity =
        vec3_mul(kerf_passage_velocity(passage, journey->time, journey->flyer.position), journey->weapon->free_axes);
}
