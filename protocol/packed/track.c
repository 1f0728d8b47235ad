#include "packed/track.h"

#include "base/memory.h"
#include "kerf/soft.h"
#include "packed/details.h"

#include <string.h>

#define VELOCITY_STEPS 32.0           /* in 1 m/s, of a projectile */
#define MAX_DETAIL (INT64_C(1) << 51) /* so that the difference of two can be coded */

enum { PARTICLE_LEVEL = 32, SAMPLED_PARTICLES = 64 };

static size_t detail_count(const kerf_packed_track *track) {
    return (track->character ? (size_t)KERF_CHARACTER_DETAILS : 0) + (track->vehicle ? KERF_VEHICLE_DETAILS : 0U) +
           KERF_WHEEL_DETAILS * track->wheel_count;
}

size_t kerf_packed_track_size(const kerf_packed_track *track) {
    return sizeof *track + track->wheel_count * sizeof *track->wheels + detail_count(track) * sizeof *track->details +
           track->particle_count * sizeof *track->particles;
}

static void allocate(kerf_packed_track *track) {
    if (track->wheel_count) track->wheels = KERF_NEW(kerf_packed_pose, track->wheel_count);
    if (detail_count(track)) track->details = KERF_NEW(int64_t, detail_count(track));
    if (track->particle_count) track->particles = KERF_NEW(kerf_packed_particle, track->particle_count);
}

void kerf_packed_track_clear(kerf_packed_track *track) {
    free(track->wheels);
    free(track->details);
    free(track->particles);
}

void kerf_packed_track_start(kerf_packed_track *track, const kerf_entity *entity, double seconds) {
    *track = (kerf_packed_track){.id = entity->id,
                                 .revision = entity->revision,
                                 .kind = entity->kind,
                                 .character = entity->character != NULL,
                                 .vehicle = entity->vehicle != NULL,
                                 .moving = true,
                                 .wheel_count = entity->vehicle ? entity->vehicle->wheel_count : 0,
                                 .particle_count = entity->particle_count};
    allocate(track);
    kerf_vec3 pace = vec3_scale(entity->velocity, seconds);
    if (entity->kind != KERF_ENTITY_SOFT_BODY)
        track->point = kerf_point_start(entity->position, pace, KERF_POSITION_STEPS);
    if (entity->kind == KERF_ENTITY_BODY) track->rotation = kerf_rotation_start(entity->rotation);
    if (entity->kind == KERF_ENTITY_PROJECTILE)
        track->velocity = kerf_point_start(entity->velocity, VEC3_ZERO, VELOCITY_STEPS);
    for (size_t i = 0; i < track->wheel_count; i++)
        track->wheels[i] = (kerf_packed_pose){kerf_point_start(entity->wheels[i].position, pace, KERF_POSITION_STEPS),
                                              kerf_rotation_start(entity->wheels[i].rotation)};
    if (track->details) kerf_details_of(entity, track->details);
    for (size_t i = 0; i < track->particle_count; i++)
        kerf_quantize_vec3(entity->particles[i], KERF_POSITION_STEPS, track->particles[i].at);
}

bool kerf_packed_track_fits(const kerf_packed_track *track, const kerf_entity *entity) {
    if (track->kind != entity->kind || track->character != (entity->character != NULL) ||
        track->vehicle != (entity->vehicle != NULL) || track->particle_count != entity->particle_count ||
        (entity->vehicle && track->wheel_count != entity->vehicle->wheel_count))
        return false;
    for (size_t i = 0; i < track->wheel_count; i++)
        if (kerf_rotation_is_worn(&track->wheels[i].rotation)) return false;
    return track->kind != KERF_ENTITY_BODY || !kerf_rotation_is_worn(&track->rotation);
}

bool kerf_packed_track_holds(const kerf_packed_track *track, const kerf_entity *entity) {
    for (size_t i = 0; i < track->particle_count; i++)
        if (!kerf_steps_hold(track->particles[i].at, entity->particles[i], KERF_POSITION_STEPS)) return false;
    if (track->kind == KERF_ENTITY_SOFT_BODY) return true;
    if (!kerf_steps_hold(track->point.at, entity->position, KERF_POSITION_STEPS)) return false;
    if (track->kind == KERF_ENTITY_PROJECTILE)
        return kerf_steps_hold(track->velocity.at, entity->velocity, VELOCITY_STEPS);
    if (!kerf_rotation_holds(&track->rotation, entity->rotation)) return false;
    for (size_t i = 0; i < track->wheel_count; i++)
        if (!kerf_steps_hold(track->wheels[i].point.at, entity->wheels[i].position, KERF_POSITION_STEPS) ||
            !kerf_rotation_holds(&track->wheels[i].rotation, entity->wheels[i].rotation))
            return false;
    if (!track->details) return true;
    int64_t details[KERF_MAX_DETAILS];
    kerf_details_of(entity, details);
    return memcmp(details, track->details, detail_count(track) * sizeof *details) == 0;
}

/* ---- Whole ---- */

static void code_layout(kerf_bits *bits, kerf_packed_track *track, size_t room) {
    track->kind = (kerf_entity_kind)kerf_code_count(bits, track->kind, 0, KERF_ENTITY_KIND_COUNT - 1);
    if (track->kind == KERF_ENTITY_BODY) {
        track->character = kerf_code_flag(bits, track->character);
        track->vehicle = kerf_code_flag(bits, track->vehicle);
    }
    if (track->vehicle) track->wheel_count = kerf_code_count(bits, track->wheel_count, 1, KERF_MAX_WHEELS);
    if (track->kind == KERF_ENTITY_SOFT_BODY)
        track->particle_count = kerf_code_count(bits, track->particle_count, 2, KERF_MAX_PARTICLES);
    if (bits->out) return;
    if (!kerf_bits_expect(bits, kerf_packed_track_size(track) <= room)) track->particle_count = 0;
    allocate(track);
}

/* Three values, as their difference from three others. */
static void code_beside(kerf_bits *bits, uint32_t *level, int64_t values[3], const int64_t others[3], int64_t limit) {
    int64_t difference[3];
    for (int i = 0; i < 3; i++) difference[i] = values[i] - others[i];
    kerf_code_adaptive(bits, level, difference, 3);
    for (int i = 0; i < 3; i++) values[i] = others[i] + difference[i];
    kerf_bits_bound(bits, values, 3, limit);
}

static void code_particles(kerf_bits *bits, kerf_packed_track *track, const int64_t near[3]) {
    kerf_packed_particle last = {.at = {near[0], near[1], near[2]}};
    uint32_t place_level = PARTICLE_LEVEL, pace_level = PARTICLE_LEVEL;
    for (size_t i = 0; i < track->particle_count; last = track->particles[i++]) {
        code_beside(bits, &place_level, track->particles[i].at, last.at, KERF_MAX_STEPS);
        code_beside(bits, &pace_level, track->particles[i].pace, last.pace, 2 * KERF_MAX_STEPS);
    }
}

void kerf_code_track(kerf_bits *bits, kerf_packed_track *track, int64_t near[3], size_t room) {
    code_layout(bits, track, room);
    if (track->kind == KERF_ENTITY_SOFT_BODY) {
        code_particles(bits, track, near);
        return;
    }
    kerf_code_point(bits, &track->point, near);
    memcpy(near, track->point.at, sizeof track->point.at);
    if (track->kind == KERF_ENTITY_PROJECTILE) {
        kerf_code_point(bits, &track->velocity, (const int64_t[3]){0});
        return;
    }
    kerf_code_rotation(bits, &track->rotation);
    for (size_t i = 0; i < track->wheel_count; i++) {
        kerf_code_point(bits, &track->wheels[i].point, near);
        kerf_code_rotation(bits, &track->wheels[i].rotation);
    }
    for (size_t i = 0; i < detail_count(track); i++) track->details[i] = kerf_code_signed(bits, 0, track->details[i]);
    kerf_bits_bound(bits, track->details, detail_count(track), MAX_DETAIL);
}

/* ---- One step on ---- */

static void particle_gain(const kerf_packed_track *track, const kerf_entity *entity, size_t index, int64_t gain[3]) {
    kerf_quantize_vec3(entity->particles[index], KERF_POSITION_STEPS, gain);
    for (int i = 0; i < 3; i++) gain[i] -= track->particles[index].at[i] + track->particles[index].pace[i];
}

/* Whether a particle's change of pace is better guessed from its neighbour's than as none. */
static bool neighbours_agree(const kerf_packed_track *track, const kerf_entity *entity) {
    int64_t with = 0, without = 0, own[3], other[3];
    for (size_t index = 1; index < track->particle_count; index += 1 + track->particle_count / SAMPLED_PARTICLES) {
        particle_gain(track, entity, index, own);
        particle_gain(track, entity, index - 1, other);
        for (int i = 0; i < 3; i++) {
            with += llabs(own[i] - other[i]);
            without += llabs(own[i]);
        }
    }
    return with < without;
}

static void step_particles(kerf_bits *bits, kerf_packed_track *track, const kerf_entity *entity) {
    bool chained = kerf_code_flag(bits, bits->out && neighbours_agree(track, entity));
    uint32_t level = PARTICLE_LEVEL;
    int64_t last[3] = {0};
    for (size_t index = 0; index < track->particle_count; index++) {
        kerf_packed_particle *particle = &track->particles[index];
        int64_t gain[3] = {0};
        if (bits->out) particle_gain(track, entity, index, gain);
        code_beside(bits, &level, gain, last, 4 * KERF_MAX_STEPS);
        if (chained) memcpy(last, gain, sizeof last);
        for (int i = 0; i < 3; i++) {
            particle->pace[i] += gain[i];
            particle->at[i] += particle->pace[i];
        }
        kerf_bits_bound(bits, particle->at, 3, KERF_MAX_STEPS);
    }
}

static void step_details(kerf_bits *bits, kerf_packed_track *track, const kerf_entity *entity) {
    int64_t details[KERF_MAX_DETAILS] = {0};
    size_t count = detail_count(track);
    if (bits->out) kerf_details_of(entity, details);
    if (!kerf_code_flag(bits, memcmp(details, track->details, count * sizeof *details) != 0)) return;
    for (size_t i = 0; i < count; i++) track->details[i] += kerf_code_signed(bits, 0, details[i] - track->details[i]);
    kerf_bits_bound(bits, track->details, count, MAX_DETAIL);
}

void kerf_code_track_step(kerf_bits *bits, kerf_packed_track *track, const kerf_entity *entity) {
    static const kerf_wheel_state unknown_wheel;
    static const kerf_entity unknown;
    if (!entity) entity = &unknown;
    track->moving = true;
    if (track->kind == KERF_ENTITY_SOFT_BODY) {
        step_particles(bits, track, entity);
        return;
    }
    kerf_code_point_step(bits, &track->point, entity->position, KERF_POSITION_STEPS);
    if (track->kind == KERF_ENTITY_PROJECTILE) {
        kerf_code_point_step(bits, &track->velocity, entity->velocity, VELOCITY_STEPS);
        return;
    }
    kerf_code_rotation_step(bits, &track->rotation, entity->rotation);
    for (size_t i = 0; i < track->wheel_count; i++) {
        const kerf_wheel_state *wheel = entity->wheels ? &entity->wheels[i] : &unknown_wheel;
        kerf_code_point_step(bits, &track->wheels[i].point, wheel->position, KERF_POSITION_STEPS);
        kerf_code_rotation_step(bits, &track->wheels[i].rotation, wheel->rotation);
    }
    if (track->details) step_details(bits, track, entity);
}

void kerf_packed_track_rest(kerf_packed_track *track) {
    if (!track->moving) return;
    track->moving = false;
    kerf_point_rest(&track->point);
    if (track->kind == KERF_ENTITY_BODY) kerf_rotation_rest(&track->rotation);
    if (track->kind == KERF_ENTITY_PROJECTILE) kerf_point_rest(&track->velocity);
    for (size_t i = 0; i < track->wheel_count; i++) {
        kerf_point_rest(&track->wheels[i].point);
        kerf_rotation_rest(&track->wheels[i].rotation);
    }
    for (size_t i = 0; i < track->particle_count; i++)
        memset(track->particles[i].pace, 0, sizeof track->particles[i].pace);
}

/* ---- Back to metres ---- */

static void add_equipment(const kerf_packed_track *track, kerf_entity *entity, kerf_arena *arena) {
    const int64_t *details = track->details;
    if (track->character) {
        kerf_character_state *character = KERF_ARENA_NEW(arena, kerf_character_state, 1);
        *character = (kerf_character_state){.position = entity->position, .rotation = entity->rotation};
        kerf_details_to_character(&details, character);
        entity->character = character;
    }
    if (!track->vehicle) return;
    kerf_vehicle_state *vehicle = KERF_ARENA_NEW(arena, kerf_vehicle_state, 1);
    kerf_wheel_state *wheels = KERF_ARENA_NEW(arena, kerf_wheel_state, track->wheel_count);
    *vehicle = (kerf_vehicle_state){.wheel_count = track->wheel_count};
    kerf_details_to_vehicle(&details, vehicle);
    for (size_t i = 0; i < track->wheel_count; i++) {
        wheels[i] = (kerf_wheel_state){.position = kerf_steps_vec3(track->wheels[i].point.at, KERF_POSITION_STEPS),
                                       .rotation = kerf_rotation_value(&track->wheels[i].rotation)};
        kerf_details_to_wheel(&details, &wheels[i]);
    }
    entity->vehicle = vehicle;
    entity->wheels = wheels;
}

kerf_entity kerf_packed_track_entity(const kerf_packed_track *track, kerf_arena *arena) {
    kerf_entity entity = {.id = track->id,
                          .kind = track->kind,
                          .position = kerf_steps_vec3(track->point.at, KERF_POSITION_STEPS),
                          .rotation = {0, 0, 0, 1},
                          .particle_count = track->particle_count};
    if (track->kind == KERF_ENTITY_BODY) {
        entity.rotation = kerf_rotation_value(&track->rotation);
        add_equipment(track, &entity, arena);
    } else if (track->kind == KERF_ENTITY_PROJECTILE) {
        entity.velocity = kerf_steps_vec3(track->velocity.at, VELOCITY_STEPS);
    } else {
        kerf_vec3 *particles = KERF_ARENA_NEW(arena, kerf_vec3, track->particle_count);
        for (size_t i = 0; i < track->particle_count; i++)
            particles[i] = kerf_steps_vec3(track->particles[i].at, KERF_POSITION_STEPS);
        entity.particles = particles;
    }
    return entity;
}
