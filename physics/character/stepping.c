/* Runs each character's controller within a step, in order of id, and hands the outcome to the bodies. */
#include "base/sort.h"
#include "character/characters.h"
#include "history/history.h"
#include "queries/nearby.h"

/* In m/s. A character that is slower than this lets its surroundings sleep; dynamic ground is never quite still. */
#define CALM 1e-6
#define CALM_ON_DYNAMIC 0.03

/* The most speed that a character's weight gives its ground in a substep, so that it doesn't shoot a pebble away. */
#define SAG 0.75
#define SAG_DECAY 6.0 /* 1/s: how soon it loses a greater speed that its ground can't take */

typedef struct turn {
    kerf_world *world;
    kerf_character *character;
    kerf_body *body;
    kerf_character_setting setting;
} turn;

static kerf_bounds capsule_bounds(const kerf_character *character, kerf_vec3 position) {
    return bounds_around(position, vec3(character->radius, character->height / 2, character->radius));
}

static bool blocks(const turn *t, uint32_t slot) {
    const kerf_body *body = t->body, *other = &t->world->dynamics.bodies.items[slot];
    if (other->motion == KERF_DYNAMIC) return kerf_may_pair(&t->world->dynamics, t->character->slot, slot);
    return other != body && !other->sensor && (other->layers & body->collides_with) &&
           (body->layers & other->collides_with);
}

/* A platform may start or stop at once, so a character that has not had its turn goes by how it moves now. */
static kerf_vec3 ride_of(const kerf_world *world, const kerf_character *character, const kerf_character_state *state) {
    if (!state->grounded) return vec3(state->ground_velocity.x, 0, state->ground_velocity.z);
    uint32_t slot = character->planned ? KERF_NONE : kerf_directory_slot(&world->directory, state->ground);
    if (slot == KERF_NONE || kerf_character_find(world, state->ground)) return state->ground_velocity;
    const kerf_body *ground = &world->dynamics.bodies.items[slot];
    if (ground->motion == KERF_DYNAMIC) return state->ground_velocity;
    return kerf_carry(vec3_widen(ground->velocity), vec3_widen(ground->spin), vec3_sub(state->position, ground->center),
                      world->dynamics.tick_time);
}

/* Another character is taken only to ride its ground. If it has had its turn, it does so to where that has left it. */
static kerf_obstacle obstacle_of(const kerf_world *world, const kerf_body *body) {
    kerf_obstacle obstacle = {.id = body->id,
                              .shape = body->shape,
                              .position = body->position,
                              .rotation = body->rotation,
                              .center = body->center,
                              .velocity = vec3_widen(body->velocity),
                              .angular_velocity = vec3_widen(body->spin),
                              .mass = body->motion == KERF_DYNAMIC ? body->mass : 0};
    const kerf_character *other = body->motion == KERF_KINEMATIC ? kerf_character_find(world, body->id) : NULL;
    if (!other) return obstacle;
    kerf_character_state state = other->planned ? other->state : kerf_character_now(world, other);
    obstacle.velocity = ride_of(world, other, &state);
    obstacle.angular_velocity = VEC3_ZERO;
    obstacle.rotation = state.rotation;
    obstacle.position = obstacle.center =
        vec3_add_scaled(state.position, obstacle.velocity, other->planned ? -world->dynamics.tick_time : 0);
    return obstacle;
}

/* The trees' boxes have just been fitted to all that their bodies will cover in this tick. */
static void find_near(const turn *t, double reach) {
    struct kerf_characters *characters = t->world->characters;
    const kerf_dynamics *dynamics = &t->world->dynamics;
    kerf_bounds around = bounds_grown(capsule_bounds(t->character, t->body->position), reach);
    characters->near.count = 0;
    for (size_t tree = 0; tree < 2; tree++)
        kerf_box_tree_query(&dynamics->trees[tree], box_from_bounds(around), &characters->near);
    for (size_t i = 0; i < characters->runaways.count; i++) {
        const kerf_character *other = &characters->all.items[characters->runaways.items[i]];
        if (bounds_overlap(around, capsule_bounds(other, other->state.position)))
            kerf_array_push(characters->near, other->slot);
    }
}

/* Of those near that can carry or shove it. */
static double fastest_near(const turn *t) {
    const kerf_indices *near = &t->world->characters->near;
    double fastest = 0;
    for (size_t i = 0; i < near->count; i++) {
        const kerf_body *other = &t->world->dynamics.bodies.items[near->items[i]];
        if (!kerf_body_is_awake(other) || !blocks(t, near->items[i])) continue;
        double arm = real_min(other->radius, vec3_distance(other->center, t->body->center)) + t->setting.height;
        fastest =
            real_max(fastest, vec3_length(vec3_widen(other->velocity)) + vec3_length(vec3_widen(other->spin)) * arm);
    }
    return fastest;
}

static void gather_obstacles(turn *t) {
    struct kerf_characters *characters = t->world->characters;
    const kerf_character *character = t->character;
    const kerf_body *bodies = t->world->dynamics.bodies.items;
    find_near(t, kerf_control_reach(&t->setting, &character->move, &character->state, 0));
    double fastest = fastest_near(t);
    if (fastest > 0) find_near(t, kerf_control_reach(&t->setting, &character->move, &character->state, fastest));

    kerf_keyed *order = KERF_ARENA_NEW(&characters->scratch, kerf_keyed, characters->near.count);
    size_t count = 0;
    for (size_t i = 0; i < characters->near.count; i++) {
        uint32_t slot = characters->near.items[i];
        if (blocks(t, slot)) order[count++] = (kerf_keyed){bodies[slot].id, slot};
    }
    kerf_sort(order, count, &characters->scratch);
    kerf_obstacle *obstacles = KERF_ARENA_NEW(&characters->scratch, kerf_obstacle, count);
    for (size_t i = 0; i < count; i++)
        if (!i || order[i].key != order[i - 1].key)
            obstacles[t->setting.obstacle_count++] = obstacle_of(t->world, &bodies[order[i].index]);
    t->setting.obstacles = obstacles;
}

typedef struct shoving {
    kerf_shove shove;
    double tick_time, gravity, mass;
    double *sinking;
} shoving;

/* An inelastic contact with the character's mass. Unlike a bare force, it has inertia, and damps a bridge's bounce. */
static void drive_weight(void *context, kerf_driven *body) {
    const shoving *s = context;
    const kerf_shove *shove = &s->shove;
    double response = kerf_driven_response(body, shove->arm, shove->direction);
    double lag = *s->sinking - vec3_dot(kerf_driven_velocity(body, shove->arm), shove->direction);
    double excess = real_max(lag - SAG, 0) * real_min(SAG_DECAY * body->substep, 1);
    double gain = -s->gravity * body->substep - excess;
    double impulse = real_max(lag + gain, 0) / (1 / s->mass + response);
    if (impulse * response > SAG) impulse = SAG / response;
    kerf_driven_push(body, shove->arm, vec3_scale(shove->direction, impulse));
    /* Its feet keep up with ground that falls faster. */
    double sinking = *s->sinking + real_max(gain, -lag) - impulse / s->mass;
    *s->sinking = real_clamp(sinking, -KERF_MAX_SPEED, KERF_MAX_SPEED);
}

static void drive_shove(void *context, kerf_driven *body) {
    const shoving *s = context;
    const kerf_shove *shove = &s->shove;
    double share = shove->kind == KERF_SHOVE_BLOW ? body->elapsed == 0 : body->substep / s->tick_time;
    double response = kerf_driven_response(body, shove->arm, shove->direction);
    double lack = shove->speed - vec3_dot(kerf_driven_velocity(body, shove->arm), shove->direction);
    if (response <= 0 || lack <= 0) return;
    kerf_driven_push(body, shove->arm, vec3_scale(shove->direction, real_min(lack / response, share * shove->impulse)));
}

static const kerf_shove *weight_in(const kerf_conduct *conduct) {
    const kerf_shove *last = conduct->shove_count ? &conduct->shoves[conduct->shove_count - 1] : NULL;
    return last && last->kind == KERF_SHOVE_WEIGHT ? last : NULL;
}

static void hand_out_shoves(const turn *t, const kerf_conduct *conduct) {
    kerf_dynamics *dynamics = &t->world->dynamics;
    kerf_character *character = t->character;
    const kerf_shove *weight = weight_in(conduct);
    if (!weight || !character->weighing)
        character->sinking = weight ? real_clamp(weight->speed, -KERF_MAX_SPEED, KERF_MAX_SPEED) : 0;
    character->weighing = weight;
    for (const kerf_shove *shove = conduct->shoves; shove < conduct->shoves + conduct->shove_count; shove++) {
        uint32_t slot = kerf_directory_slot(&t->world->directory, shove->body);
        if (shove != weight || !character->calm) {
            kerf_wake(dynamics, slot);
            dynamics->bodies.items[slot].calm_ticks = 0;
        }
        shoving *context = KERF_ARENA_NEW(&dynamics->arena, shoving, 1);
        *context = (shoving){*shove, dynamics->tick_time, t->setting.gravity, t->setting.mass, &character->sinking};
        kerf_array_push(dynamics->drivers, (kerf_driver){slot, shove == weight ? drive_weight : drive_shove, context});
    }
}

/* Leaves the body awake if its pose has changed. */
static void put(kerf_world *world, uint32_t slot, kerf_vec3 position, kerf_quat rotation) {
    kerf_dynamics *dynamics = &world->dynamics;
    kerf_body *body = &dynamics->bodies.items[slot];
    if (vec3_is_zero(vec3_sub(position, body->position)) && rotation.w == body->rotation.w &&
        vec3_is_zero(vec3_sub(quat_vector(rotation), quat_vector(body->rotation))))
        return;
    if (!kerf_body_is_awake(body)) kerf_mark_awake(dynamics, slot);
    kerf_history_watch(world, slot);
    kerf_body_put(body, (kerf_pose){position, rotation});
    body->moved_tick = dynamics->tick + 1;
}

static bool is_calm(const turn *t, kerf_id ground, const kerf_conduct *conduct) {
    const kerf_character *character = t->character;
    double speed = vec3_distance(character->state.position, character->start) * kerf_control_rate(&t->setting);
    return !t->body->box_moved && character->state.ground == ground &&
           speed < (weight_in(conduct) ? CALM_ON_DYNAMIC : CALM);
}

static void take_turn(kerf_world *world, kerf_character *character) {
    kerf_dynamics *dynamics = &world->dynamics;
    kerf_body *body = &dynamics->bodies.items[character->slot];
    turn t = {world, character, body,
              (kerf_character_setting){.character = character->def,
                                       .radius = character->radius,
                                       .height = character->height,
                                       .mass = body->mass,
                                       .gravity = dynamics->settings.gravity.y,
                                       .tick_rate = dynamics->settings.tick_rate,
                                       .time_scale = dynamics->settings.time_scale}};
    character->state = kerf_character_now(world, character);
    character->start = character->state.position;
    kerf_id ground = character->state.ground;
    gather_obstacles(&t);
    kerf_conduct conduct;
    kerf_control(&t.setting, &character->move, &character->state, &conduct, &world->characters->scratch);
    kerf_arena_reset(&world->characters->scratch);
    character->planned = true;
    character->calm = is_calm(&t, ground, &conduct);
    hand_out_shoves(&t, &conduct);
    if (!character->calm) {
        kerf_roster_launch(dynamics, character->slot, conduct.passive, VEC3_ZERO);
        put(world, character->slot, conduct.freed, character->state.rotation);
    } else if (kerf_body_is_awake(body)) {
        kerf_mark_asleep(dynamics, character->slot);
    }
}

void kerf_plan_characters(kerf_world *world) {
    struct kerf_characters *characters = world->characters;
    characters->runaways.count = 0;
    for (uint32_t i = 0; i < characters->all.count; i++) {
        kerf_character *character = &characters->all.items[i];
        const kerf_body *body = &world->dynamics.bodies.items[character->slot];
        if (body->motion == KERF_KINEMATIC) take_turn(world, character);
        character->move.jump = false;
        if (character->planned &&
            !bounds_hold(box_bounds(body->box), capsule_bounds(character, character->state.position)))
            kerf_array_push(characters->runaways, i);
    }
}

void kerf_finish_characters(kerf_world *world) {
    kerf_dynamics *dynamics = &world->dynamics;
    for (size_t i = 0; i < world->characters->all.count; i++) {
        kerf_character *character = &world->characters->all.items[i];
        const kerf_body *body = &dynamics->bodies.items[character->slot];
        if (!character->planned) continue;
        put(world, character->slot, character->state.position, character->state.rotation);
        if (!character->calm) {
            kerf_vec3 path = vec3_sub(character->state.position, character->start);
            double rate = dynamics->settings.tick_rate / dynamics->settings.time_scale;
            kerf_roster_launch(dynamics, character->slot, vec3_scale(path, rate), VEC3_ZERO);
        } else if (kerf_body_is_awake(body) && kerf_body_is_in_box(body)) {
            kerf_mark_asleep(dynamics, character->slot);
        }
        character->shown = body->velocity;
        character->planned = false;
    }
}
