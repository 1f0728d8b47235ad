/* One entity in a stream: all that both ends remember of it, and its two codes: whole, and one step on. */
#ifndef KERF_PACKED_TRACK_H
#define KERF_PACKED_TRACK_H

#include "base/arena.h"
#include "packed/entity.h"
#include "packed/motion.h"

typedef struct kerf_packed_pose {
    kerf_packed_point point;
    kerf_packed_rotation rotation;
} kerf_packed_pose;

typedef struct kerf_packed_particle {
    int64_t at[3], pace[3];
} kerf_packed_particle;

typedef struct kerf_packed_track {
    kerf_id id;
    uint64_t revision; /* of the entity that an encoder last compared it with */
    kerf_entity_kind kind;
    bool character, vehicle;
    bool moving; /* whether the stream's last block may have left it with a pace */
    size_t wheel_count, particle_count;
    kerf_packed_point point; /* of a body or a projectile */
    union {
        kerf_packed_rotation rotation;
        kerf_packed_point velocity;
    };
    kerf_packed_pose *wheels;
    int64_t *details;
    kerf_packed_particle *particles;
} kerf_packed_track;

/* `seconds` are expected to pass in the world before its first step. */
void kerf_packed_track_start(kerf_packed_track *track, const kerf_entity *entity, double seconds);
/* Frees what it points to. */
void kerf_packed_track_clear(kerf_packed_track *track);
/* Its bytes in memory. */
size_t kerf_packed_track_size(const kerf_packed_track *track);

/* Whether steps can take it to the entity. If not, it must leave and enter again. */
bool kerf_packed_track_fits(const kerf_packed_track *track, const kerf_entity *entity);
/* Whether it is near enough to the entity as it is. */
bool kerf_packed_track_holds(const kerf_packed_track *track, const kerf_entity *entity);

/* All but its id. A reader starts from a zeroed one, and fails rather than allocate much over `room` bytes. `near` is
 * the place of the one before, and becomes its own. */
void kerf_code_track(kerf_bits *bits, kerf_packed_track *track, int64_t near[3], size_t room);
/* A reader gives no entity. */
void kerf_code_track_step(kerf_bits *bits, kerf_packed_track *track, const kerf_entity *entity);
/* For one that a block leaves where it is. */
void kerf_packed_track_rest(kerf_packed_track *track);

/* What it points to is in the arena. */
kerf_entity kerf_packed_track_entity(const kerf_packed_track *track, kerf_arena *arena);

#endif
