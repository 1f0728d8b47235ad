/* The outer layout of a save, shared by save.c and restore.c. docs/saves.md specifies it, and base/records.h has the
 * rules for changing it. */
#ifndef KERF_WORLD_SAVE_FORMAT_H
#define KERF_WORLD_SAVE_FORMAT_H

#include "base/arena.h"
#include "base/fields.h"
#include "kerf/world.h"

#define KERF_SAVE_MAGIC "KERFSAVE"
#define KERF_SAVE_MAGIC_BYTES 8
#define KERF_SAVE_VERSION 1

/* The numbers of a save's own fields, in their order. Each is a record, and most are repeated. */
enum {
    KERF_SAVED_WORLD = 1,
    KERF_SAVED_SHAPE = 2,
    KERF_SAVED_BODY = 3,
    KERF_SAVED_JOINT = 4,
    KERF_SAVED_VISIT = 5,
    KERF_SAVED_CHARACTER = 6,
    KERF_SAVED_CONTROLS = 7,
    KERF_SAVED_AIRFRAME = 8,
    KERF_SAVED_VEHICLE = 9,
    KERF_SAVED_HISTORY = KERF_CACHE(0),
    KERF_SAVED_PARTING = 10,
    KERF_SAVED_HAZARDS = 11,
    KERF_SAVED_BALLISTICS = 12,
    KERF_SAVED_LIMB = 13,
    KERF_SAVED_WAITING_CUT = 14,
    KERF_SAVED_SOFT_BODY = 15,
    KERF_SAVED_SOFT_GRAB = 16,
    KERF_SAVED_PAIRS = KERF_CACHE(1)
};

/* What a body's record holds beside the fields of its tables. */
enum { KERF_BODY_SHAPE = 64, KERF_BODY_ANCHORS = 65, KERF_BODY_AWAKE = KERF_CACHE(64) };

#define KERF_MAX_SAVED_DISTANCE (10 * KERF_MAX_COORDINATE)

typedef struct kerf_saved_world {
    kerf_world_def settings;
    uint64_t tick;
    double clock;
    kerf_id last_id;
} kerf_saved_world;

/* Of kerf_saved_world, kerf_body and kerf_identity. */
extern const kerf_datum kerf_world_fields[], kerf_body_fields[], kerf_identity_fields[];

/* ---- pair_store.c ---- */

void kerf_pairs_write(const kerf_world *world, kerf_bytes *out, kerf_arena *scratch);
void kerf_pairs_read(kerf_world *world, kerf_reader *in);

#endif
