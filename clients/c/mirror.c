#include "mirror.h"

#include "base/memory.h"

#include <string.h>

static void free_description(kerf_mirror *mirror, kerf_portrait *profile) {
    if (profile) kerf_portrait_free(profile, &mirror->stock);
    free(profile);
}

void kerf_mirror_describe(kerf_mirror *mirror, kerf_id id, const kerf_portrait *profile) {
    kerf_portrait copy = kerf_portrait_copy(profile, &mirror->stock);
    kerf_id_slot *slot = kerf_id_map_add(&mirror->described, id);
    free_description(mirror, slot->pointer);
    slot->pointer = kerf_duplicate(&copy, 1, sizeof copy);
}

/* ---- Checking a snapshot ---- */

/* As the snapshot will find it; or NULL. */
static const kerf_portrait *profile_of(const kerf_mirror *mirror, kerf_id id) {
    const kerf_portrait *described = kerf_id_map_get(&mirror->described, id);
    const kerf_mirrored *entity = described ? NULL : kerf_id_map_get(&mirror->entities, id);
    return entity ? &entity->profile : described;
}

static bool is_consistent(const kerf_mirror *mirror, const kerf_mirror_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const kerf_entity *pose = &snapshot->entities[i];
        const kerf_portrait *profile = profile_of(mirror, pose->id);
        if (!pose->id || (profile && profile->kind != pose->kind)) return false;
        if (profile && pose->kind == KERF_ENTITY_SOFT_BODY && profile->soft.particle_count != pose->particle_count)
            return false;
    }
    for (size_t i = 0; i < mirror->described.capacity; i++) {
        const kerf_portrait *profile = mirror->described.slots[i].pointer;
        const kerf_mirrored *entity = kerf_id_map_get(&mirror->entities, mirror->described.slots[i].id);
        if (profile && entity && profile->kind != entity->profile.kind) return false;
    }
    return true;
}

/* ---- Applying it ---- */

/* NULL for a soft body that was never described, as one of a type that only a later server knows. */
static kerf_mirrored *add(kerf_mirror *mirror, const kerf_entity *pose, uint64_t tick) {
    if (pose->kind == KERF_ENTITY_SOFT_BODY && !kerf_id_map_find(&mirror->described, pose->id)) return NULL;
    kerf_portrait blank = {.kind = pose->kind};
    if (pose->kind == KERF_ENTITY_BODY) blank.body = (kerf_client_body){.id = pose->id};
    if (pose->kind == KERF_ENTITY_SOFT_BODY) blank.soft = (kerf_client_soft_body){.id = pose->id};
    if (pose->kind == KERF_ENTITY_PROJECTILE) blank.projectile = (kerf_projectile){.id = pose->id, .weapon = ""};
    kerf_mirrored *entity = KERF_NEW(kerf_mirrored, 1);
    *entity =
        (kerf_mirrored){.id = pose->id, .profile = kerf_portrait_copy(&blank, &mirror->stock), .first_tick = tick};
    kerf_id_map_add(&mirror->entities, pose->id)->pointer = entity;
    kerf_array_push(mirror->lists[pose->kind], entity);
    return entity;
}

/* A soft body whose particles have not come with its new description can't be shown. Returns whether there was one. */
static bool apply_descriptions(kerf_mirror *mirror, uint64_t tick) {
    bool lost = false;
    for (size_t i = 0; i < mirror->described.capacity; i++) {
        kerf_portrait *profile = mirror->described.slots[i].pointer;
        kerf_mirrored *entity = kerf_id_map_get(&mirror->entities, mirror->described.slots[i].id);
        bool fits = entity && (profile->kind != KERF_ENTITY_SOFT_BODY ||
                               3 * profile->soft.particle_count == entity->history.width);
        if (fits) {
            kerf_mirrored_describe(entity, *profile, tick, &mirror->stock);
            free(profile);
            continue;
        }
        free_description(mirror, profile);
        if (entity) lost = entity->gone = true;
    }
    kerf_id_map_free(&mirror->described);
    return lost;
}

static int compare_ids(const void *a, const void *b) {
    kerf_id first = (*(kerf_mirrored *const *)a)->id, second = (*(kerf_mirrored *const *)b)->id;
    return (first > second) - (first < second);
}

static void tidy(kerf_mirror *mirror, kerf_mirror_list *list) {
    size_t kept = 0;
    bool sorted = true;
    for (size_t i = 0; i < list->count; i++) {
        kerf_mirrored *entity = list->items[i];
        if (entity->gone) {
            entity->gone_tick = mirror->tick;
            kerf_id_map_remove(&mirror->entities, entity->id);
            kerf_array_push(mirror->departed, entity);
        } else {
            sorted &= !kept || list->items[kept - 1]->id < entity->id;
            list->items[kept++] = entity;
        }
    }
    list->count = kept;
    if (!sorted) qsort((void *)list->items, kept, sizeof *list->items, compare_ids);
}

static void bury(kerf_mirror *mirror, double horizon) {
    kerf_mirror_list *departed = &mirror->departed;
    size_t old = 0;
    while (old < departed->count && (double)departed->items[old]->gone_tick <= horizon)
        kerf_mirrored_free(departed->items[old++], &mirror->stock);
    departed->count -= old;
    if (old)
        memmove((void *)departed->items, (void *)(departed->items + old), departed->count * sizeof *departed->items);
}

/* After a seek in a recording. */
static void forget_the_past(kerf_mirror *mirror) {
    bury(mirror, HUGE_VAL);
    for (size_t i = 0; i < mirror->entities.capacity; i++) {
        kerf_mirrored *entity = mirror->entities.slots[i].pointer;
        if (entity) entity->first_tick = 0;
    }
}

/* A room that has lost its last ticks in a crash gives their ids out again, perhaps to entities of another kind. */
static void retire_namesakes(kerf_mirror *mirror) {
    for (size_t i = 0; i < mirror->described.capacity; i++) {
        const kerf_portrait *profile = mirror->described.slots[i].pointer;
        kerf_mirrored *entity = profile ? kerf_id_map_get(&mirror->entities, mirror->described.slots[i].id) : NULL;
        if (entity && profile->kind != entity->profile.kind) entity->gone = true;
    }
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++) tidy(mirror, &mirror->lists[kind]);
}

bool kerf_mirror_apply(kerf_mirror *mirror, const kerf_mirror_snapshot *snapshot) {
    if (mirror->restarted) retire_namesakes(mirror);
    mirror->restarted = false;
    if (!is_consistent(mirror, snapshot)) return false;
    double rested = (double)mirror->tick, horizon = (double)snapshot->tick - mirror->memory;
    bool first = !mirror->entities.count && snapshot->full, rewound = snapshot->tick < mirror->tick || snapshot->jumped;
    bool untidy = snapshot->full || snapshot->removed_count;
    mirror->tick = snapshot->tick;
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT && snapshot->full; kind++)
        for (size_t i = 0; i < mirror->lists[kind].count; i++) mirror->lists[kind].items[i]->gone = true;
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const kerf_entity *pose = &snapshot->entities[i];
        kerf_mirrored *entity = kerf_id_map_get(&mirror->entities, pose->id);
        untidy |= !entity;
        if (!entity) entity = add(mirror, pose, first ? 0 : snapshot->tick);
        if (!entity || entity->profile.kind != pose->kind) continue;
        if (snapshot->jumped) entity->history.rows.count = 0;
        entity->gone = false;
        kerf_mirrored_move(entity, pose, snapshot->tick, rested, horizon);
    }
    for (size_t i = 0; i < snapshot->removed_count; i++) {
        kerf_mirrored *entity = kerf_id_map_get(&mirror->entities, snapshot->removed[i]);
        if (entity) entity->gone = true;
    }
    untidy |= apply_descriptions(mirror, snapshot->tick);
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT && untidy; kind++) tidy(mirror, &mirror->lists[kind]);
    if (rewound) forget_the_past(mirror);
    bury(mirror, horizon);
    return true;
}

void kerf_mirror_restart(kerf_mirror *mirror) {
    for (size_t i = 0; i < mirror->described.capacity; i++)
        free_description(mirror, mirror->described.slots[i].pointer);
    kerf_id_map_free(&mirror->described);
    kerf_stock_drop_all(&mirror->stock);
    mirror->restarted = true;
}

kerf_mirrored *kerf_mirror_find(const kerf_mirror *mirror, kerf_entity_kind kind, kerf_client_target target) {
    for (size_t i = 0; target.name && i < mirror->lists[kind].count; i++) {
        kerf_mirrored *entity = mirror->lists[kind].items[i];
        const char *name = kind == KERF_ENTITY_BODY ? entity->profile.body.name : entity->profile.soft.name;
        if (name && strcmp(name, target.name) == 0) return entity;
    }
    kerf_mirrored *entity = target.name ? NULL : kerf_id_map_get(&mirror->entities, target.id);
    return entity && entity->profile.kind == kind ? entity : NULL;
}

void kerf_mirror_clear(kerf_mirror *mirror) {
    kerf_mirror_restart(mirror);
    kerf_mirror_apply(mirror, &(kerf_mirror_snapshot){.full = true}); /* of an empty world */
    bury(mirror, HUGE_VAL);
}

void kerf_mirror_free(kerf_mirror *mirror) {
    kerf_mirror_clear(mirror);
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++) kerf_array_free(mirror->lists[kind]);
    kerf_array_free(mirror->departed);
    kerf_id_map_free(&mirror->entities);
}
