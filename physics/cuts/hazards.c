#include "cuts/hazards.h"

#include "ballistics/ballistics.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "vehicles/riders.h"

struct kerf_hazards {
    kerf_riders lists;
};

/* One block, with the texts at its end. */
typedef struct hazard_list {
    size_t count;
    kerf_hazard_def items[];
} hazard_list;

/* It takes over a block to use again, or NULL. */
static hazard_list *make_list(void *block, const kerf_hazard_def *defs, size_t count) {
    size_t size = sizeof(hazard_list) + count * sizeof *defs;
    for (size_t i = 0; i < count; i++) size += kerf_text_size(defs[i].part) + kerf_text_size(defs[i].kind);
    hazard_list *list = kerf_reallocate(block, 1, size);
    char *texts = (char *)&list->items[count];
    for (list->count = 0; list->count < count; list->count++) {
        kerf_hazard_def *hazard = &list->items[list->count];
        *hazard = defs[list->count];
        hazard->part = kerf_pack_text(&texts, hazard->part);
        hazard->kind = kerf_pack_text(&texts, hazard->kind);
    }
    return list;
}

/* The definitions may point into the list that the body has. */
static void give(kerf_world *world, uint32_t slot, const kerf_hazard_def *defs, size_t count) {
    hazard_list *list = count ? make_list(NULL, defs, count) : NULL;
    kerf_riders_remove(&world->hazards->lists, kerf_body_in(world, slot)->id);
    if (list) kerf_riders_add(&world->hazards->lists, world, slot, list);
}

const kerf_hazard_def *kerf_hazards_of(const kerf_world *world, uint32_t slot, size_t *count) {
    const hazard_list *list = kerf_riders_find(&world->hazards->lists, kerf_body_in(world, slot)->id);
    *count = list ? list->count : 0;
    return list ? list->items : NULL;
}

const kerf_hazard_def *kerf_body_hazard(const kerf_world *world, kerf_id id, size_t index) {
    const hazard_list *list = kerf_riders_find(&world->hazards->lists, id);
    return list && index < list->count ? &list->items[index] : NULL;
}

void kerf_set_off_hazards_if(kerf_world *world, uint32_t slot, kerf_hazard_test *is_hit, const void *context,
                             const char *reason) {
    size_t count, kept = 0;
    const kerf_hazard_def *hazards = kerf_hazards_of(world, slot, &count);
    kerf_hazard_def left[KERF_MAX_HAZARDS];
    for (size_t i = 0; i < count; i++) {
        kerf_vec3 point = VEC3_ZERO;
        bool hit = is_hit(context, &hazards[i], &point);
        if (!hit || hazards[i].repeats) left[kept++] = hazards[i];
        if (!hit) continue;
        kerf_world_raise(world, (kerf_event){.type = KERF_EVENT_HAZARD,
                                             .body = kerf_body_in(world, slot)->id,
                                             .reason = reason,
                                             .point = point,
                                             .part = hazards[i].part,
                                             .kind = hazards[i].kind});
        KERF_EACH_EXTENSION (each, hazard) (*each)->hazard(world, slot, &hazards[i], point);
    }
    if (kept < count) give(world, slot, left, kept);
}

typedef struct blow {
    const char *part;
    kerf_vec3 point;
} blow;

static bool is_struck(const void *context, const kerf_hazard_def *hazard, kerf_vec3 *point) {
    const blow *b = context;
    *point = b->point;
    return !hazard->part || (b->part && strcmp(hazard->part, b->part) == 0);
}

void kerf_set_off_hazards(kerf_world *world, uint32_t slot, const char *part, kerf_vec3 point, const char *reason) {
    kerf_set_off_hazards_if(world, slot, is_struck, &(blow){part, point}, reason);
}

/* ---- The extension ---- */

static void start(kerf_world *world) { world->hazards = KERF_NEW(struct kerf_hazards, 1); }

static void stop(kerf_world *world) {
    kerf_riders_free(&world->hazards->lists);
    free(world->hazards);
}

static bool lies_in(const kerf_hazard_def *hazard, const kerf_shape *shape) {
    for (size_t i = 0; hazard->part && i < shape->part_count; i++)
        if (shape->parts[i].name && strcmp(shape->parts[i].name, hazard->part) == 0) return true;
    return !hazard->part;
}

static kerf_status check_hazard(const kerf_hazard_def *hazard, const kerf_shape *shape, kerf_error *error) {
    KERF_TRY(kerf_check_text(hazard->kind, KERF_MAX_NAME_BYTES, "kind", error));
    KERF_TRY(kerf_explosion_check(&hazard->explosion, error));
    KERF_TRY(kerf_check_range(hazard->delay, 0, KERF_MAX_FLIGHT_TIME, "delay", error));
    if (lies_in(hazard, shape)) return KERF_OK;
    return kerf_fail(error, KERF_NOT_FOUND, "part", "the shape has no part named \"%.200s\"", hazard->part);
}

static kerf_status check(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    (void)world;
    if (def->hazard_count > KERF_MAX_HAZARDS)
        return kerf_fail(error, KERF_TOO_LARGE, "hazards", "the limit is %d", KERF_MAX_HAZARDS);
    if (def->hazard_count && !def->hazards) return kerf_fail(error, KERF_INVALID, "hazards", "are missing");
    for (size_t i = 0; i < def->hazard_count; i++) {
        kerf_status status = check_hazard(&def->hazards[i], def->shape, error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "hazards[%zu]", i);
        return status;
    }
    return KERF_OK;
}

static void attach(kerf_world *world, uint32_t slot, const kerf_body_def *def) {
    if (def->hazard_count) give(world, slot, def->hazards, def->hazard_count);
}

/* Each piece gets those whose parts it has. */
static void inherit(kerf_world *world, const kerf_succession *succession) {
    size_t count;
    const kerf_hazard_def *hazards = kerf_hazards_of(world, succession->parent, &count);
    for (size_t i = 0; count && i < succession->piece_count; i++) {
        kerf_hazard_def share[KERF_MAX_HAZARDS];
        size_t kept = 0;
        for (size_t k = 0; k < count; k++)
            if (lies_in(&hazards[k], kerf_body_in(world, succession->pieces[i])->shape)) share[kept++] = hazards[k];
        give(world, succession->pieces[i], share, kept);
    }
}

static void forget(kerf_world *world, uint32_t slot) { give(world, slot, NULL, 0); }

enum { SAVED_HAZARD = 1 };

static const kerf_datum hazard_fields[] = {
    KERF_DATUM(1, kerf_hazard_def, part, TEXT, 0, KERF_MAX_NAME_BYTES),
    KERF_DATUM(2, kerf_hazard_def, kind, TEXT, 0, KERF_MAX_NAME_BYTES),
    KERF_DATUM(3, kerf_hazard_def, repeats, FLAG, 0, 0),
    KERF_DATUM(4, kerf_hazard_def, delay, REAL, 0, KERF_MAX_FLIGHT_TIME),
    {0},
};

static void write_list(const void *item, kerf_bytes *out) {
    const hazard_list *list = item;
    for (const kerf_hazard_def *hazard = list->items; hazard < list->items + list->count; hazard++) {
        KERF_WRITE_RECORD (out, SAVED_HAZARD) {
            kerf_fields_write(hazard_fields, hazard, out);
            kerf_blast_write(out, &hazard->explosion);
        }
    }
}

static void *read_list(const kerf_body *body, kerf_reader *in) {
    kerf_hazard_def defs[KERF_MAX_HAZARDS];
    size_t count = 0, saved = kerf_records_ahead(in, SAVED_HAZARD);
    kerf_read_expect(in, saved && saved <= KERF_MAX_HAZARDS);
    KERF_READ_EACH (in, SAVED_HAZARD) {
        kerf_hazard_def *hazard = &defs[count++];
        kerf_fields_read(hazard_fields, hazard, in);
        hazard->explosion = kerf_blast_read(in);
        kerf_read_expect(in, check_hazard(hazard, body->shape, NULL) == KERF_OK);
    }
    return make_list(NULL, defs, count);
}

static void write_all(const kerf_world *world, kerf_bytes *out) {
    kerf_riders_write(&world->hazards->lists, KERF_SAVED_HAZARDS, write_list, out);
}

static void read_all(kerf_world *world, kerf_reader *in) {
    kerf_riders_read(&world->hazards->lists, world, KERF_SAVED_HAZARDS, read_list, in);
}

static uint64_t hash_list(const void *item, uint64_t hash) {
    return kerf_hash_u64(hash, ((const hazard_list *)item)->count);
}

static uint64_t hash_all(const kerf_world *world) { return kerf_riders_hash(&world->hazards->lists, hash_list); }

static void *copy_list(void *block, const void *item) {
    const hazard_list *list = item;
    return make_list(block, list->items, list->count);
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_riders_copy(&to->hazards->lists, &from->hazards->lists, copy_list);
}

const kerf_extension kerf_hazard_extension = {.start = start,
                                              .stop = stop,
                                              .copy = copy,
                                              .check = check,
                                              .attach = attach,
                                              .inherit = inherit,
                                              .reshape = inherit,
                                              .forget = forget,
                                              .write = write_all,
                                              .read = read_all,
                                              .hash = hash_all};
