#include "comparison/states.h"

#include "schema/schema.h"

#include <stdio.h>
#include <string.h>

#define ROUNDING 1e-6 /* of a mass or a volume, that two versions may differ by */

enum { MAX_PATH_BYTES = 256, MAX_VECTOR_ITEMS = 4 };

typedef struct comparison {
    kerf_strictness strictness;
    char path[MAX_PATH_BYTES];
    kerf_value values[2];
} comparison;

static const kerf_value none;

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0) keys++;
    return *keys != NULL;
}

static bool is_heeded(kerf_strictness strictness, const char *key) {
    if (strictness == KERF_COMPARE_EXACTLY) return strcmp(key, "awake") != 0; /* it says least, so it comes last */
    if (is_among(key, KERF_WORDS("position", "rotation", "positions"))) return strictness == KERF_COMPARE_TRACKS;
    return !is_among(key, KERF_WORDS("velocity", "angular_velocity", "center", "awake", "character", "vehicle",
                                     "anchor_a", "anchor_b"));
}

static bool is_vector(const kerf_value *list) {
    bool numbers = list->count && list->count <= MAX_VECTOR_ITEMS;
    for (size_t i = 0; numbers && i < list->count; i++) numbers = list->items[i].kind == KERF_VALUE_NUMBER;
    return numbers;
}

static bool are_near(const kerf_value *a, const kerf_value *b) {
    double apart = 0, opposed = 0;
    for (size_t i = 0; i < a->count; i++) {
        double x = kerf_value_number(&a->items[i], 0), y = kerf_value_number(&b->items[i], 0);
        apart += (x - y) * (x - y);
        opposed += (x + y) * (x + y);
    }
    return a->count == 4 ? 2 * sqrt(real_min(apart, opposed)) <= KERF_TRACK_ANGLE : sqrt(apart) <= KERF_TRACK_DISTANCE;
}

static bool are_equal(const comparison *on, const kerf_value *a, const kerf_value *b) {
    if (a->kind != b->kind) return false;
    bool exact = on->strictness == KERF_COMPARE_EXACTLY;
    switch ((kerf_value_kind)a->kind) {
    case KERF_VALUE_BOOL: return a->truth == b->truth;
    case KERF_VALUE_NUMBER:
        if (!exact && is_among(on->path, KERF_WORDS("mass", "volume", "time")))
            return fabs(a->number - b->number) <= ROUNDING * fabs(a->number);
        return a->number == b->number;
    case KERF_VALUE_LONG: return a->magnitude == b->magnitude && a->negative == b->negative;
    case KERF_VALUE_TEXT: return strcmp(a->text, b->text) == 0;
    case KERF_VALUE_LIST:
        if (a->count != b->count) return false;
        if (!exact && (strncmp(on->path, "position", 8) == 0 || strcmp(on->path, "rotation") == 0))
            return are_near(a, b);
        for (size_t i = 0; i < a->count; i++)
            if (!are_equal(on, &a->items[i], &b->items[i])) return false;
        return true;
    default: return true;
    }
}

static kerf_value number_value(size_t number) {
    return (kerf_value){.kind = KERF_VALUE_NUMBER, .number = (double)number};
}

static bool differ(comparison *on, const kerf_value *a, const kerf_value *b);

/* The path keeps the step if they differ. */
static bool differ_at(comparison *on, const char *key, size_t index, const kerf_value *a, const kerf_value *b) {
    size_t length = strlen(on->path);
    if (key)
        snprintf(on->path + length, sizeof on->path - length, "%s%s", length ? "." : "", key);
    else
        snprintf(on->path + length, sizeof on->path - length, "[%zu]", index);
    if (differ(on, a ? a : &none, b ? b : &none)) return true;
    on->path[length] = '\0';
    return false;
}

static bool maps_differ(comparison *on, const kerf_value *a, const kerf_value *b) {
    bool top = !on->path[0];
    for (size_t i = 0; i < a->count + b->count; i++) {
        const kerf_member *member = i < a->count ? &a->members[i] : &b->members[i - a->count];
        const kerf_value *other = kerf_value_get(i < a->count ? b : a, member->key);
        if ((top && !is_heeded(on->strictness, member->key)) || (i >= a->count && other)) continue;
        if (differ_at(on, member->key, 0, i < a->count ? &member->value : NULL, i < a->count ? other : &member->value))
            return true;
    }
    return false;
}

static bool differ(comparison *on, const kerf_value *a, const kerf_value *b) {
    if (a->kind == KERF_VALUE_MAP && b->kind == KERF_VALUE_MAP) return maps_differ(on, a, b);
    if (a->kind == KERF_VALUE_LIST && b->kind == KERF_VALUE_LIST && !is_vector(a)) {
        kerf_value counts[] = {number_value(a->count), number_value(b->count)};
        if (differ_at(on, "length", 0, &counts[0], &counts[1])) return true;
        for (size_t i = 0; i < a->count; i++)
            if (differ_at(on, NULL, i, &a->items[i], &b->items[i])) return true;
        return false;
    }
    on->values[0] = *a;
    on->values[1] = *b;
    return !are_equal(on, a, b);
}

/* ---- Entities ---- */

static uint64_t id_at(const kerf_value *list, size_t index) {
    return index < list->count ? kerf_value_whole(kerf_value_get(&list->items[index], "id")) : UINT64_MAX;
}

static void take_field(kerf_difference *first, const comparison *on, kerf_arena *arena) {
    first->field = kerf_arena_text(arena, on->path, strlen(on->path));
    memcpy(first->values, on->values, sizeof first->values);
}

/* Either may be NULL. */
static void compare_entity(const char *entity, const kerf_value *a, const kerf_value *b, kerf_strictness strictness,
                           kerf_arena *arena, kerf_difference *first) {
    comparison on = {.strictness = strictness};
    bool exact = strictness == KERF_COMPARE_EXACTLY;
    if (a && b && !differ(&on, a, b) &&
        !(exact && differ_at(&on, "awake", 0, kerf_value_get(a, "awake"), kerf_value_get(b, "awake"))))
        return;
    if (!a || !b)
        on = (comparison){
            .path = "exists",
            .values = {{.kind = KERF_VALUE_BOOL, .truth = a != NULL}, {.kind = KERF_VALUE_BOOL, .truth = b != NULL}}};
    if (first->entity_count++ && ((a && b) || strcmp(first->field, "exists") == 0)) return;
    const char *name = kerf_value_text(kerf_value_get(a, "name"));
    first->entity = entity;
    first->id = kerf_value_whole(kerf_value_get(a ? a : b, "id"));
    first->name = name ? name : kerf_value_text(kerf_value_get(b, "name"));
    take_field(first, &on, arena);
}

kerf_difference kerf_compare_states(const kerf_value states[2], kerf_strictness strictness, kerf_arena *arena) {
    static const char *const kinds[][2] = {
        {"bodies", "body"}, {"soft_bodies", "soft_body"}, {"joints", "joint"}, {"projectiles", "projectile"}};
    kerf_difference first = {0};
    /* Between its samples, a track doesn't know which projectiles there are. */
    for (size_t kind = 0; kind < KERF_COUNT_OF(kinds) - (strictness == KERF_COMPARE_DESCRIPTIONS); kind++) {
        kerf_value a = kerf_value_list(kerf_value_get(&states[0], kinds[kind][0]));
        kerf_value b = kerf_value_list(kerf_value_get(&states[1], kinds[kind][0]));
        for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
            uint64_t own = id_at(&a, i), other = id_at(&b, k);
            compare_entity(kinds[kind][1], own <= other ? &a.items[i++] : NULL, other <= own ? &b.items[k++] : NULL,
                           strictness, arena, &first);
        }
    }
    comparison on = {.strictness = strictness};
    for (const char *const *key = KERF_WORDS("time_scale", "time"); *key && !first.field; key++)
        if (differ_at(&on, *key, 0, kerf_value_get(&states[0], *key), kerf_value_get(&states[1], *key)))
            take_field(&first, &on, arena);
    return first;
}
