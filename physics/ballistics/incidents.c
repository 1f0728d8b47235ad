/* What hits do to the world, one after another in order of time. */
#include "ballistics/wounds.h"
#include "character/characters.h"
#include "cuts/hazards.h"

#define THROWING_SPEED 1.0 /* m/s upwards, that takes a character off its feet */

static kerf_character *character_in(const kerf_world *world, const kerf_body *body) {
    return body->motion == KERF_KINEMATIC ? kerf_character_find(world, body->id) : NULL;
}

double kerf_response_of(const kerf_world *world, uint32_t slot, kerf_vec3 arm, kerf_vec3 direction) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    if (body->motion != KERF_DYNAMIC) return character_in(world, body) ? 1 / body->mass : 0;
    kerf_driven driven = {.mobility = kerf_body_mobility(body),
                          .inverse_inertia = kerf_body_inverse_inertia(body, body->rotation)};
    return kerf_driven_response(&driven, arm, direction);
}

/* Setting its body's velocity throws a character. A lesser blow only adds to the velocity that it walks against. */
static void knock_character(kerf_world *world, kerf_character *character, kerf_vec3 change) {
    const kerf_body *body = &world->dynamics.bodies.items[character->slot];
    kerf_character_state now = kerf_character_now(world, character);
    kerf_vec3 limit = vec3_splat(KERF_MAX_SPEED);
    kerf_vec3 velocity = vec3_min(vec3_max(vec3_add(now.velocity, change), vec3_negate(limit)), limit);
    if (now.grounded && change.y < THROWING_SPEED)
        character->state.velocity = vec3(velocity.x, now.velocity.y, velocity.z);
    else if (vec3_is_zero(vec3_sub(vec3_widen(body->velocity), vec3_widen(character->shown))) && !now.grounded &&
             vec3_is_zero(vec3_sub(body->position, character->state.position)))
        character->state.velocity = velocity;
    else
        kerf_roster_launch(&world->dynamics, character->slot, velocity, VEC3_ZERO);
}

void kerf_knock(kerf_world *world, uint32_t slot, kerf_vec3 impulse, kerf_vec3 moment) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_character *character = character_in(world, body);
    if (character) knock_character(world, character, vec3_scale(impulse, 1 / body->mass));
    if (body->motion != KERF_DYNAMIC) return;
    mat3 inverse_inertia = kerf_body_inverse_inertia(body, body->rotation);
    kerf_roster_launch(&world->dynamics, slot,
                       vec3_add(vec3_widen(body->velocity), vec3_mul(kerf_body_mobility(body), impulse)),
                       vec3_add(vec3_widen(body->spin), mat3_apply(&inverse_inertia, moment)));
}

/* A projectile that stays in a body, or passes it, can't leave the point faster than itself, and one that rebounds
 * can't leave it more than twice as fast. So a light body is not shot away with more energy than it was given. */
static kerf_vec3 impulse_of(const kerf_world *world, const kerf_weapon *weapon, const kerf_incident *incident,
                            kerf_vec3 arm) {
    const kerf_body *body = &world->dynamics.bodies.items[incident->strike.slot];
    kerf_vec3 surface = vec3_add(vec3_widen(body->velocity), vec3_cross(vec3_widen(body->spin), arm));
    kerf_vec3 lost = vec3_sub(incident->before, incident->kind == KERF_STOPPED ? surface : incident->after);
    kerf_vec3 direction = vec3_normalize(lost);
    double mass = weapon->def.mass, closing = real_max(vec3_dot(vec3_sub(incident->before, surface), direction), 0);
    double most = closing * mass / (1 + mass * kerf_response_of(world, incident->strike.slot, arm, direction));
    if (incident->kind == KERF_RICOCHETED || incident->kind == KERF_BOUNCED) most *= 2;
    return vec3_scale(direction, real_min(mass * vec3_length(lost), most));
}

static void lay_charge(kerf_world *world, const kerf_weapon *weapon, const kerf_incident *incident, kerf_vec3 point) {
    if (weapon->def.explosion.radius == 0) return;
    kerf_charge charge = kerf_charge_of(&weapon->def.explosion, point);
    charge.projectile = incident->projectile;
    charge.shooter = incident->shooter;
    charge.weapon = weapon->index;
    kerf_array_push(world->ballistics->charges, charge);
}

static void settle(kerf_world *world, const kerf_backdrop *backdrop, const kerf_incident *incident) {
    static const char *const outcomes[] = {[KERF_STOPPED] = "stopped",
                                           [KERF_PIERCED] = "pierced",
                                           [KERF_RICOCHETED] = "ricocheted",
                                           [KERF_BOUNCED] = "bounced"};
    const kerf_weapon *weapon = world->ballistics->weapons.items[incident->weapon];
    const kerf_strike *strike = &incident->strike;
    if (incident->kind == KERF_BURST) {
        lay_charge(world, weapon, incident, strike->point);
        return;
    }
    const kerf_body *body = &world->dynamics.bodies.items[strike->slot];
    const char *part = body->shape->parts[strike->part].name;
    kerf_passage storage;
    const kerf_passage *passage = kerf_passage_of(backdrop, strike->slot, &storage);
    kerf_vec3 arm = vec3_sub(strike->point, kerf_passage_center(passage, strike->time));
    kerf_vec3 impulse = impulse_of(world, weapon, incident, arm);
    kerf_knock(world, strike->slot, impulse, vec3_cross(arm, impulse));
    kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_HIT,
                                         .body = strike->body,
                                         .reason = outcomes[incident->kind],
                                         .other = incident->shooter,
                                         .point = strike->point,
                                         .normal = vec3_add(strike->normal, VEC3_ZERO), /* the sum turns -0 into 0 */
                                         .impulse = vec3_length(impulse),
                                         .part = part,
                                         .projectile = incident->projectile,
                                         .weapon = weapon->def.name,
                                         .velocity = incident->before});
    if (incident->kind == KERF_BOUNCED) return;

    /* What follows from the hit happens where the body has taken the spot by now. */
    kerf_quat since = quat_multiply(body->rotation, quat_conjugate(kerf_passage_rotation(passage, strike->time)));
    kerf_vec3 spot = pose_apply(kerf_body_pose(body), strike->local);
    kerf_set_off_hazards(world, strike->slot, part, spot, "hit");
    if (incident->kind != KERF_RICOCHETED) kerf_note_wound(world, weapon, incident);
    if (incident->kind == KERF_STOPPED)
        lay_charge(world, weapon, incident,
                   vec3_add_scaled(spot, quat_rotate(since, strike->normal), KERF_BLAST_CLEARANCE));
}

void kerf_settle_incidents(kerf_world *world, const kerf_backdrop *backdrop) {
    struct kerf_ballistics *ballistics = world->ballistics;
    kerf_incidents *all = &ballistics->findings[0].incidents;
    for (uint32_t w = 1; w < kerf_pool_size(world->dynamics.pool); w++) {
        kerf_incidents *more = &ballistics->findings[w].incidents;
        for (size_t i = 0; i < more->count; i++) kerf_array_push(*all, more->items[i]);
        more->count = 0;
    }
    if (!all->count) return;
    /* One projectile's incidents at one instant were listed by one thread, in their order, and the sort keeps it. */
    kerf_keyed *order = KERF_ARENA_NEW(&ballistics->scratch, kerf_keyed, all->count);
    for (uint32_t i = 0; i < all->count; i++) order[i] = (kerf_keyed){all->items[i].projectile, i};
    kerf_sort(order, all->count, &ballistics->scratch);
    for (size_t i = 0; i < all->count; i++) order[i].key = all->items[order[i].index].moment;
    kerf_sort(order, all->count, &ballistics->scratch);
    for (size_t i = 0; i < all->count; i++) settle(world, backdrop, &all->items[order[i].index]);
    all->count = 0;
}
