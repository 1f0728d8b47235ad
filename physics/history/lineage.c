/* Remembers which bodies the cuts of the window have replaced, and by which. */
#include "base/memory.h"
#include "base/sort.h"
#include "history/history.h"

/* A cut's pieces have ids in a row, above those of all before it. */
typedef struct parting {
    uint64_t tick; /* the last whose state shows the parent */
    kerf_id parent, first;
    uint32_t count;
} parting;

struct kerf_lineage {
    KERF_ARRAY(parting) partings; /* oldest first */
};

typedef KERF_ARRAY(kerf_id) ids;

static bool is_among(const ids *rising, kerf_id id) {
    size_t at = kerf_count_below(rising->items, rising->count, sizeof id, 0, id);
    return at < rising->count && rising->items[at] == id;
}

bool kerf_descendants(const kerf_world *world, kerf_id id, uint64_t tick, kerf_indices *slots) {
    const struct kerf_lineage *lineage = world->lineage;
    bool known = kerf_directory_slot(&world->directory, id) != KERF_NONE;
    ids family = {0};
    kerf_array_push(family, id);
    for (size_t i = known ? SIZE_MAX : KERF_PLACE_OF(lineage->partings, parting, tick, tick);
         i < lineage->partings.count; i++) {
        const parting *cut = &lineage->partings.items[i];
        if (!is_among(&family, cut->parent)) continue;
        known = true;
        for (uint32_t k = 0; k < cut->count; k++) kerf_array_push(family, cut->first + k);
    }
    for (size_t i = 0; i < family.count; i++) {
        uint32_t slot = kerf_directory_slot(&world->directory, family.items[i]);
        if (slot != KERF_NONE) kerf_array_push(*slots, slot);
    }
    kerf_array_free(family);
    return known;
}

kerf_id kerf_body_ancestor(const kerf_world *world, kerf_id id, uint64_t seen_tick) {
    const parting *partings = world->lineage->partings.items;
    for (size_t i = world->lineage->partings.count; i-- && partings[i].tick >= seen_tick;)
        if (id >= partings[i].first && id - partings[i].first < partings[i].count) id = partings[i].parent;
    return id;
}

void kerf_trim_lineage(kerf_world *world) {
    struct kerf_lineage *lineage = world->lineage;
    uint64_t next = world->dynamics.tick + 1, window = kerf_history_ticks(world);
    size_t old = next > window ? KERF_PLACE_OF(lineage->partings, parting, tick, next - window) : 0;
    if (!old) return;
    lineage->partings.count -= old;
    memmove(lineage->partings.items, lineage->partings.items + old, lineage->partings.count * sizeof(parting));
}

static void start(kerf_world *world) { world->lineage = KERF_NEW(struct kerf_lineage, 1); }

static void stop(kerf_world *world) {
    kerf_array_free(world->lineage->partings);
    free(world->lineage);
}

static void inherit(kerf_world *world, const kerf_succession *succession) {
    const kerf_body *bodies = world->dynamics.bodies.items;
    kerf_id first = succession->piece_count ? bodies[succession->pieces[0]].id : world->last_id + 1;
    kerf_array_push(world->lineage->partings, (parting){world->dynamics.tick, bodies[succession->parent].id, first,
                                                        (uint32_t)succession->piece_count});
}

static const kerf_datum parting_fields[] = {
    KERF_DATUM(1, parting, tick, INTEGER, 0, 0),
    KERF_DATUM(2, parting, parent, INTEGER, 0, 0),
    KERF_DATUM(3, parting, first, INTEGER, 0, 0),
    KERF_DATUM(4, parting, count, INTEGER, 0, 0),
    {0},
};

static void write_partings(const kerf_world *world, kerf_bytes *out) {
    for (size_t i = 0; i < world->lineage->partings.count; i++)
        kerf_table_write(out, KERF_SAVED_PARTING, parting_fields, &world->lineage->partings.items[i]);
}

static void read_partings(kerf_world *world, kerf_reader *in) {
    parting last = {0};
    KERF_READ_EACH (in, KERF_SAVED_PARTING) {
        parting cut = {0};
        kerf_fields_read(parting_fields, &cut, in);
        if (!kerf_read_expect(in, cut.tick >= last.tick && cut.tick <= world->dynamics.tick && cut.parent < cut.first &&
                                      cut.first >= last.first + last.count && cut.count <= KERF_MAX_SOLIDS &&
                                      cut.first - 1 <= world->last_id && cut.count <= world->last_id + 1 - cut.first))
            return;
        kerf_array_push(world->lineage->partings, cut);
        last = cut;
    }
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_array_copy(to->lineage->partings, from->lineage->partings);
}

const kerf_extension kerf_lineage_extension = {
    .start = start, .stop = stop, .copy = copy, .inherit = inherit, .write = write_partings, .read = read_partings};
