/* What hits do to the world, one after another in order of time. */
#include "ballistics/soft_effects.h"
#include "ballistics/wounds.h"
#include "character/characters.h"
#include "cuts/hazards.h"

#define SOFT_BLOW_SPEED 10.0 /* m/s that a hit gives the particles around it, as far as there are enough */
#define THROWING_SPEED 1.0   /* m/s upwards, that takes a character off its feet */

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

static kerf_vec3 velocity_lost(const kerf_incident *incident, kerf_vec3 surface) {
    return vec3_sub(incident->before, incident->kind == KERF_STOPPED ? surface : incident->after);
}

/* A projectile that stays in a body, or passes it, can't leave the point faster than itself, and one that rebounds
 * can't leave it more than twice as fast. So a light body is not shot away with more energy than it was given. */
static kerf_vec3 impulse_of(const kerf_incident *incident, double mass, kerf_vec3 surface, double response) {
    kerf_vec3 lost = velocity_lost(incident, surface), direction = vec3_normalize(lost);
    double closing = real_max(vec3_dot(vec3_sub(incident->before, surface), direction), 0);
    double most = closing * mass / (1 + mass * response);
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

static void announce(kerf_world *world, const kerf_weapon *weapon, const kerf_incident *incident, const char *part,
                     kerf_vec3 impulse) {
    static const char *const outcomes[] = {[KERF_STOPPED] = "stopped",
                                           [KERF_PIERCED] = "pierced",
                                           [KERF_RICOCHETED] = "ricocheted",
                                           [KERF_BOUNCED] = "bounced"};
    kerf_world_raise(world,
                     (kerf_event){.type = KERF_EVENT_HIT,
                                  .body = incident->strike.body,
                                  .reason = outcomes[incident->kind],
                                  .other = incident->shooter,
                                  .point = incident->strike.point,
                                  .normal = vec3_add(incident->strike.normal, VEC3_ZERO), /* the sum turns -0 into 0 */
                                  .impulse = vec3_length(impulse),
                                  .part = part,
                                  .projectile = incident->projectile,
                                  .weapon = weapon->def.name,
                                  .velocity = incident->before});
}

static void settle_rigid(kerf_world *world, const kerf_backdrop *backdrop, const kerf_weapon *weapon,
                         const kerf_incident *incident) {
    const kerf_strike *strike = &incident->strike;
    const kerf_body *body = &world->dynamics.bodies.items[strike->slot];
    const char *part = body->shape->parts[strike->part].name;
    kerf_passage storage;
    const kerf_passage *passage = kerf_passage_of(backdrop, strike->slot, &storage);
    kerf_vec3 arm = vec3_sub(strike->point, kerf_passage_center(passage, strike->time));
    kerf_vec3 surface = vec3_add(vec3_widen(body->velocity), vec3_cross(vec3_widen(body->spin), arm));
    double response = kerf_response_of(world, strike->slot, arm, vec3_normalize(velocity_lost(incident, surface)));
    kerf_vec3 impulse = impulse_of(incident, weapon->def.mass, surface, response);
    kerf_knock(world, strike->slot, impulse, vec3_cross(arm, impulse));
    announce(world, weapon, incident, part, impulse);
    if (incident->kind == KERF_BOUNCED) return;

    /* What follows from the hit happens where the body has taken the spot by now. */
    kerf_vec3 spot = pose_apply(kerf_body_pose(body), strike->local);
    kerf_set_off_hazards(world, strike->slot, part, spot, "hit");
    bool may_take_wound = world->identities.items[strike->slot].cuttable || body->joints.count;
    if (incident->kind != KERF_RICOCHETED && weapon->def.wound.type != KERF_WOUND_NONE && may_take_wound)
        kerf_note_wound(world, (kerf_injury){body->id, incident->projectile, strike->local, weapon->index});
    if (incident->kind != KERF_STOPPED || weapon->def.explosion.radius == 0) return;
    kerf_vec3 normal = quat_unrotate(kerf_passage_rotation(passage, strike->time), strike->normal);
    lay_charge(world, weapon, incident,
               vec3_add_scaled(spot, quat_rotate(body->rotation, normal), KERF_BLAST_CLEARANCE));
}

/* Any projectile but a grenade bursts a balloon. */
static void settle_soft(kerf_world *world, const kerf_weapon *weapon, const kerf_incident *incident, size_t *work) {
    const kerf_strike *strike = &incident->strike;
    kerf_soft_entity *entity = kerf_soft_entity_with(world, strike->body);
    kerf_soft_form form = entity->body.form;
    kerf_vec3 impulse = impulse_of(incident, weapon->def.mass, strike->velocity, 1 / entity->mass);
    double speed =
        real_clamp(vec3_distance(incident->before, strike->velocity) / 2, KERF_MIN_MUZZLE_SPEED, SOFT_BLOW_SPEED);
    kerf_soft_blow(world, entity, strike, impulse, speed, work);
    announce(world, weapon, incident, NULL, impulse);
    if (incident->kind == KERF_BOUNCED) return;
    kerf_vec3 spot = kerf_soft_spot_of(&entity->body, strike);
    if (entity->cuttable &&
        (form == KERF_FORM_BALLOON || (weapon->def.wound.type != KERF_WOUND_NONE && form != KERF_FORM_SOLID)))
        kerf_note_wound(world, (kerf_injury){strike->body, incident->projectile, spot, weapon->index});
    if (incident->kind == KERF_STOPPED)
        lay_charge(world, weapon, incident, vec3_add_scaled(spot, strike->normal, KERF_BLAST_CLEARANCE));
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
    size_t soft_work = 0;
    for (size_t i = 0; i < all->count; i++) {
        const kerf_incident *incident = &all->items[order[i].index];
        const kerf_weapon *weapon = ballistics->weapons.items[incident->weapon];
        if (incident->kind == KERF_BURST)
            lay_charge(world, weapon, incident, incident->strike.point);
        else if (incident->strike.slot == KERF_NONE)
            settle_soft(world, weapon, incident, &soft_work);
        else
            settle_rigid(world, backdrop, weapon, incident);
    }
    all->count = 0;
}
