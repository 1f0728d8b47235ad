/* `inspect`: the engine's workings, for a debugger's overlays. It changes nothing. */
#ifndef KERF_MESSAGES_INSPECTION_H
#define KERF_MESSAGES_INSPECTION_H

#include "messages/bounded.h"
#include "schema/schema.h"

#define KERF_MAX_INSPECTED_CONTACTS 8192
#define KERF_MAX_INSPECTED_BODIES 256
#define KERF_MAX_INSPECTED_EDGES 65536 /* of all bodies together */

/* What is asked for. */
typedef struct kerf_inspect {
    bool contacts, sleep, tiles;
    kerf_vec3 center;
    double radius;
    const kerf_target *parts;
    size_t part_count;
} kerf_inspect;

typedef struct kerf_inspected_tile {
    kerf_vec3 center;
    double size;
    uint64_t entities;
} kerf_inspected_tile;

/* The answer. A room fills in the first three lines, and the world the rest. */
typedef struct kerf_inspection {
    double tick_ms, max_tick_ms;
    const kerf_inspected_tile *tiles;
    size_t tile_count;

    uint64_t bodies, awake;
    const char **weapons;
    struct kerf_inspected_contact *contacts;
    uint64_t *asleep;
    struct kerf_inspected_part *parts;
    size_t weapon_count, contact_count, asleep_count, part_count;
    bool cut_short;
} kerf_inspection;

extern const kerf_schema kerf_inspection_schema, kerf_inspected_contact_schema, kerf_inspected_part_schema,
    kerf_inspected_tile_schema;

/* Whether a point is in the ball that was asked about. */
bool kerf_inspect_covers(const kerf_inspect *asked, kerf_vec3 point);
/* Fills in the world's part, in the arena. With a `sight`, that is a player's: what the sphere meets, and no weapons.
 */
void kerf_inspect_world(const kerf_inspect *asked, const kerf_world *world, const kerf_sphere *sight, kerf_arena *arena,
                        kerf_inspection *answer);
/* Appends a framed `ok` with the answer. */
void kerf_write_inspection(kerf_bytes *out, kerf_format format, const kerf_value *req, uint64_t tick,
                           const kerf_inspection *answer);

#endif
