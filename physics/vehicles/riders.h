/* What an extension keeps for some of the bodies, in order of id. */
#ifndef KERF_VEHICLES_RIDERS_H
#define KERF_VEHICLES_RIDERS_H

#include "world/world.h"

typedef struct kerf_rider {
    kerf_id id;
    uint32_t slot;
    void *item; /* one block from the heap, which the list owns */
} kerf_rider;

typedef KERF_ARRAY(kerf_rider) kerf_riders;

#define KERF_EACH_RIDER(rider, riders)                                                                                 \
    for (const kerf_rider *rider = (riders).items; rider && rider < (riders).items + (riders).count; rider++)

static inline kerf_body *kerf_body_in(const kerf_world *world, uint32_t slot) {
    return &world->dynamics.bodies.items[slot];
}

/* Wakes a dynamic body, and starts its wait for sleep anew. */
static inline void kerf_keep_awake(kerf_world *world, uint32_t slot) {
    kerf_wake(&world->dynamics, slot);
    kerf_body_in(world, slot)->calm_ticks = 0;
}

/* The body's item, or NULL. */
void *kerf_riders_find(const kerf_riders *riders, kerf_id id);
/* The body has no item yet. */
void kerf_riders_add(kerf_riders *riders, const kerf_world *world, uint32_t slot, void *item);
/* It need not have one. */
void kerf_riders_remove(kerf_riders *riders, kerf_id id);
void kerf_riders_free(kerf_riders *riders);
/* `copy` is given a block to use again, or NULL. */
void kerf_riders_copy(kerf_riders *to, const kerf_riders *from, void *(*copy)(void *block, const void *item));

/* One record with this number for each. */
void kerf_riders_write(const kerf_riders *riders, uint8_t number, void (*write)(const void *item, kerf_bytes *out),
                       kerf_bytes *out);
/* `read` returns an item even if the reader has failed. */
void kerf_riders_read(kerf_riders *riders, const kerf_world *world, uint8_t number,
                      void *(*read)(const kerf_body *body, kerf_reader *in), kerf_reader *in);
uint64_t kerf_riders_hash(const kerf_riders *riders, uint64_t (*hash)(const void *item, uint64_t hash));

/* The slot of the piece that inherits the name, and with it the controls and the engine; or KERF_NONE. */
uint32_t kerf_largest_piece(const kerf_world *world, const kerf_succession *succession);
/* Whether a point in the parent's frame passes to this piece. If so, it is moved into the piece's frame. */
bool kerf_piece_takes(const kerf_world *world, const kerf_succession *succession, uint32_t piece, kerf_vec3 *point);

#endif
