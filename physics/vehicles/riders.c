#include "vehicles/riders.h"

#include "base/hash.h"
#include "base/sort.h"

/* The first whose id is no lower. */
static size_t place_of(const kerf_riders *riders, kerf_id id) { return KERF_PLACE_OF(*riders, kerf_rider, id, id); }

void *kerf_riders_find(const kerf_riders *riders, kerf_id id) {
    size_t at = place_of(riders, id);
    return at < riders->count && riders->items[at].id == id ? riders->items[at].item : NULL;
}

void kerf_riders_add(kerf_riders *riders, const kerf_world *world, uint32_t slot, void *item) {
    kerf_id id = kerf_body_in(world, slot)->id;
    size_t at = place_of(riders, id), after = riders->count - at;
    kerf_array_resize(*riders, at + after + 1);
    memmove(riders->items + at + 1, riders->items + at, after * sizeof *riders->items);
    riders->items[at] = (kerf_rider){id, slot, item};
}

void kerf_riders_remove(kerf_riders *riders, kerf_id id) {
    size_t at = place_of(riders, id);
    if (at == riders->count || riders->items[at].id != id) return;
    free(riders->items[at].item);
    memmove(riders->items + at, riders->items + at + 1, (--riders->count - at) * sizeof *riders->items);
}

void kerf_riders_free(kerf_riders *riders) {
    KERF_EACH_RIDER (rider, *riders) free(rider->item);
    kerf_array_free(*riders);
}

void kerf_riders_copy(kerf_riders *to, const kerf_riders *from, void *(*copy)(void *block, const void *item)) {
    for (size_t i = from->count; i < to->count; i++) free(to->items[i].item);
    kerf_array_resize_zeroed(*to, from->count);
    for (size_t i = 0; i < from->count; i++)
        to->items[i] =
            (kerf_rider){from->items[i].id, from->items[i].slot, copy(to->items[i].item, from->items[i].item)};
}

/* The number of the body's id, which comes first in each record. */
enum { SAVED_BODY = 127 };

void kerf_riders_write(const kerf_riders *riders, uint8_t number, void (*write)(const void *item, kerf_bytes *out),
                       kerf_bytes *out) {
    KERF_EACH_RIDER (rider, *riders) {
        KERF_WRITE_RECORD (out, number) {
            kerf_integer_write(out, SAVED_BODY, rider->id);
            write(rider->item, out);
        }
    }
}

void kerf_riders_read(kerf_riders *riders, const kerf_world *world, uint8_t number,
                      void *(*read)(const kerf_body *body, kerf_reader *in), kerf_reader *in) {
    kerf_id previous = 0;
    KERF_READ_EACH (in, number) {
        kerf_id id = kerf_integer_read(in, SAVED_BODY);
        uint32_t slot = kerf_directory_slot(&world->directory, id);
        if (!kerf_read_expect(in, id > previous && slot != KERF_NONE)) return;
        kerf_riders_add(riders, world, slot, read(kerf_body_in(world, slot), in));
        previous = id;
    }
}

uint64_t kerf_riders_hash(const kerf_riders *riders, uint64_t (*hash)(const void *item, uint64_t hash)) {
    uint64_t sum = 0;
    KERF_EACH_RIDER (rider, *riders) sum += hash(rider->item, kerf_hash_u64(0, rider->id));
    return sum;
}

uint32_t kerf_largest_piece(const kerf_world *world, const kerf_succession *succession) {
    uint32_t largest = KERF_NONE;
    for (size_t i = 0; i < succession->piece_count; i++) {
        uint32_t piece = succession->pieces[i];
        if (!i || kerf_body_in(world, piece)->shape->volume > kerf_body_in(world, largest)->shape->volume)
            largest = piece;
    }
    return largest;
}

bool kerf_piece_takes(const kerf_world *world, const kerf_succession *succession, uint32_t piece, kerf_vec3 *point) {
    kerf_vec3 in_world = pose_apply(kerf_body_pose(kerf_body_in(world, succession->parent)), *point);
    if (kerf_succession_holder(world, succession, in_world) != piece) return false;
    kerf_vec3 moved = pose_unapply(kerf_body_pose(kerf_body_in(world, piece)), in_world);
    *point = vec3_max(vec3_splat(-KERF_MAX_SIZE), vec3_min(moved, vec3_splat(KERF_MAX_SIZE)));
    return true;
}
