/* Making, commanding, reading and saving a world's characters. */
#include "character/characters.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "math/float_mode.h"

enum { LEAST_SAVED_BYTES = 200 };

kerf_character *kerf_character_find(const kerf_world *world, kerf_id id) {
    kerf_character *all = world->characters->all.items;
    size_t at = KERF_PLACE_OF(world->characters->all, kerf_character, id, id);
    return at < world->characters->all.count && all[at].id == id ? &all[at] : NULL;
}

static kerf_quat upright(kerf_quat rotation) {
    if (rotation.x == 0 && rotation.z == 0) return rotation;
    kerf_quat yaw = {0, rotation.y, 0, rotation.w};
    return quat_dot(yaw, yaw) > 1e-12 ? quat_normalize(yaw) : QUAT_IDENTITY;
}

kerf_character_state kerf_character_now(const kerf_world *world, const kerf_character *character) {
    const kerf_body *body = &world->dynamics.bodies.items[character->slot];
    kerf_character_state state = character->state;
    bool thrown = !vec3_is_zero(vec3_sub(vec3_widen(body->velocity), vec3_widen(character->shown)));
    if (thrown || !vec3_is_zero(vec3_sub(body->position, state.position)))
        state = (kerf_character_state){
            .position = body->position, .velocity = vec3_widen(body->velocity), .sequence = state.sequence};
    state.rotation = upright(body->rotation);
    return state;
}

KERF_IN_FLOAT_MODE static bool get(const kerf_world *world, kerf_id id, kerf_character_state *state) {
    const kerf_character *character = kerf_character_find(world, id);
    if (character) *state = kerf_character_now(world, character);
    return character;
}

bool kerf_character_get(const kerf_world *world, kerf_id id, kerf_character_state *state) {
    KERF_RETURN_IN_FLOAT_MODE(bool, get(world, id, state));
}

kerf_status kerf_character_move(kerf_world *world, kerf_id id, const kerf_move *move, kerf_error *error) {
    uint32_t slot;
    KERF_TRY(kerf_world_find_slot(world, id, &slot, error));
    kerf_character *character = kerf_character_find(world, id);
    if (!character) return kerf_fail(error, KERF_INVALID, "target", "only a character takes a move");
    KERF_TRY(kerf_move_check(move, error));
    bool jump = character->move.jump || move->jump;
    character->move = *move;
    character->move.jump = jump;
    return KERF_OK;
}

/* ---- The extension ---- */

static void start(kerf_world *world) { world->characters = KERF_NEW(struct kerf_characters, 1); }

static void stop(kerf_world *world) {
    kerf_array_free(world->characters->all);
    kerf_array_free(world->characters->near);
    kerf_array_free(world->characters->runaways);
    kerf_arena_free(&world->characters->scratch);
    free(world->characters);
}

static kerf_status check_shape(const kerf_shape *shape, kerf_error *error) {
    const kerf_convex *convex = shape->convexes;
    if (shape->convex_count != 1 || convex->kind > KERF_CONVEX_CAPSULE || !vec3_is_zero(convex->center) ||
        convex->axis.y != 1)
        return kerf_fail(error, KERF_INVALID, "shape", "a character's must be a capsule or a sphere");
    return kerf_character_size_check(convex->radius, 2 * convex->outer_radius, error);
}

static kerf_status check(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    (void)world;
    if (!def->character) return KERF_OK;
    if (def->motion == KERF_STATIC) return kerf_fail(error, KERF_INVALID, "motion", "a character can't be static");
    if (def->sensor) return kerf_fail(error, KERF_INVALID, "sensor", "a character can't be a sensor");
    if (def->vehicle || def->aero)
        return kerf_fail(error, KERF_INVALID, def->vehicle ? "vehicle" : "aero", "a character can't have one");
    if (def->lock) return kerf_fail(error, KERF_INVALID, "lock", "a character goes where its moves take it");
    KERF_TRY(check_shape(def->shape, error));
    kerf_quat rotation = def->rotation;
    KERF_TRY(kerf_check_rotation(&rotation, "rotation", error));
    if (quat_rotate(rotation, vec3(0, 1, 0)).y < 0.9999)
        return kerf_fail(error, KERF_INVALID, "rotation", "a character stands upright, so it can only turn about y");
    return kerf_character_def_check(def->character, error);
}

static void attach(kerf_world *world, uint32_t slot, const kerf_body_def *def) {
    if (!def->character) return;
    kerf_body *body = &world->dynamics.bodies.items[slot];
    body->motion = KERF_KINEMATIC;
    body->mass = def->mass > 0 ? def->mass : KERF_CHARACTER_MASS;
    kerf_body_measure(body);
    world->identities.items[slot].cuttable = def->cuttable == KERF_CUTTABLE_ALWAYS;
    kerf_array_push(world->characters->all,
                    (kerf_character){.id = body->id,
                                     .slot = slot,
                                     .def = *def->character,
                                     .radius = body->shape->convexes->radius,
                                     .height = 2 * body->shape->convexes->outer_radius,
                                     .state = {.position = body->position, .rotation = upright(body->rotation)}});
}

static void reshape(kerf_world *world, const kerf_succession *succession) {
    kerf_body *body = &world->dynamics.bodies.items[succession->parent];
    kerf_character *character = kerf_character_find(world, body->id);
    if (character) body->mass = real_clamp(body->mass, KERF_MIN_MASS, KERF_MAX_MASS);
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_character *character = kerf_character_find(world, world->dynamics.bodies.items[slot].id);
    if (!character) return;
    uint32_t ground = kerf_directory_slot(&world->directory, character->state.ground);
    if (ground != KERF_NONE && world->dynamics.bodies.items[ground].motion == KERF_DYNAMIC)
        kerf_wake(&world->dynamics, ground);
    const kerf_character *last = &world->characters->all.items[--world->characters->all.count];
    memmove(character, character + 1, (size_t)(last - character) * sizeof *character);
}

static void write_character(kerf_bytes *out, const kerf_character *character) {
    const kerf_character_def *def = &character->def;
    const kerf_character_state *state = &character->state;
    kerf_write_u64(out, character->id);
    kerf_write_vec3(out, vec3(def->step_height, def->max_slope, def->jump_speed));
    kerf_write_vec3(out, vec3(def->acceleration, def->air_acceleration, def->push_force));
    kerf_write_vec3(out, character->move.velocity);
    kerf_write_vec3(out, character->move.facing);
    kerf_write_u8(out, character->move.jump);
    kerf_write_u32(out, character->move.sequence);
    kerf_write_vec3(out, state->position);
    kerf_write_quat(out, state->rotation);
    kerf_write_vec3(out, state->velocity);
    kerf_write_vec3(out, state->ground_velocity);
    kerf_write_vec3(out, state->ground_normal);
    kerf_write_u64(out, state->ground);
    kerf_write_u8(out, state->grounded);
    kerf_write_u32(out, state->sequence);
    kerf_write_vec3f(out, character->shown);
    kerf_write_u8(out, character->weighing);
    kerf_write_f64(out, character->radius);
    kerf_write_f64(out, character->height);
    kerf_write_f64(out, character->sinking);
}

static kerf_character read_character(kerf_reader *in) {
    kerf_character character = {.id = kerf_read_u64(in)};
    kerf_character_state *state = &character.state;
    kerf_vec3 limits = kerf_read_vec3(in), strengths = kerf_read_vec3(in);
    character.def = (kerf_character_def){limits.x, limits.y, limits.z, strengths.x, strengths.y, strengths.z};
    character.move.velocity = kerf_read_vec3(in);
    character.move.facing = kerf_read_vec3(in);
    character.move.jump = kerf_read_u8(in);
    character.move.sequence = kerf_read_u32(in);
    state->position = kerf_read_vec3(in);
    state->rotation = kerf_read_quat(in);
    state->velocity = kerf_read_vec3(in);
    state->ground_velocity = kerf_read_vec3(in);
    state->ground_normal = kerf_read_vec3(in);
    state->ground = kerf_read_u64(in);
    state->grounded = kerf_read_u8(in);
    state->sequence = kerf_read_u32(in);
    character.shown = kerf_read_vec3f(in);
    character.weighing = kerf_read_u8(in);
    character.radius = kerf_read_f64(in);
    character.height = kerf_read_f64(in);
    character.sinking = kerf_read_f64(in);
    return character;
}

static void write_all(const kerf_world *world, kerf_bytes *out) {
    kerf_write_u32(out, (uint32_t)world->characters->all.count);
    for (size_t i = 0; i < world->characters->all.count; i++) write_character(out, &world->characters->all.items[i]);
}

static bool is_sound(const kerf_character *character, const kerf_body *body) {
    return body->motion != KERF_STATIC && !body->sensor && body->mass >= KERF_MIN_MASS && body->mass <= KERF_MAX_MASS &&
           fabs(character->sinking) <= KERF_MAX_SPEED && body->shape->convex_count &&
           kerf_character_size_check(character->radius, character->height, NULL) == KERF_OK &&
           kerf_character_def_check(&character->def, NULL) == KERF_OK &&
           kerf_move_check(&character->move, NULL) == KERF_OK &&
           kerf_character_state_check(&character->state, NULL) == KERF_OK;
}

static void read_all(kerf_world *world, kerf_reader *in) {
    kerf_id previous = 0;
    for (uint32_t count = kerf_read_count(in, LEAST_SAVED_BYTES); count; count--) {
        kerf_character character = read_character(in);
        character.slot = kerf_directory_slot(&world->directory, character.id);
        if (!kerf_read_expect(in, character.id > previous && character.slot != KERF_NONE &&
                                      is_sound(&character, &world->dynamics.bodies.items[character.slot])))
            return;
        previous = character.id;
        kerf_array_push(world->characters->all, character);
    }
}

static uint64_t hash_all(const kerf_world *world) {
    uint64_t sum = 0;
    for (size_t i = 0; i < world->characters->all.count; i++) {
        const kerf_character *character = &world->characters->all.items[i];
        const kerf_character_state *state = &character->state;
        uint64_t hash = kerf_hash_u64(kerf_hash_u64(0, character->id), state->ground);
        hash = kerf_hash_vec3(kerf_hash_vec3(hash, state->velocity), state->ground_velocity);
        hash = kerf_hash_f64(kerf_hash_vec3(hash, state->ground_normal), character->sinking);
        sum += kerf_hash_u64(hash, (uint64_t)state->sequence << 1 | state->grounded);
    }
    return sum;
}

const kerf_extension kerf_character_extension = {.start = start,
                                                 .stop = stop,
                                                 .check = check,
                                                 .attach = attach,
                                                 .reshape = reshape,
                                                 .forget = forget,
                                                 .write = write_all,
                                                 .read = read_all,
                                                 .hash = hash_all};
