/* Bodies, and the shapes and materials that they share. The server forgets one of those with its last body, and so
 * does the mirror. */
#include "mirror.h"

#include "base/memory.h"
#include "base/sort.h"
#include "mesh.h"
#include "soft_bodies.h"

#include <string.h>

/* The index at which the id stands, or would. */
static size_t place_of(const kerf_mirror_table *table, uint64_t id) {
    return KERF_PLACE_OF(*table, kerf_mirror_entry, id, id);
}

static kerf_mirror_entry *find(const kerf_mirror_table *table, uint64_t id) {
    size_t index = place_of(table, id);
    return index < table->count && table->items[index].id == id ? &table->items[index] : NULL;
}

static void *content_of(const kerf_mirror_table *table, uint64_t id) {
    const kerf_mirror_entry *entry = find(table, id);
    return entry ? entry->content : NULL;
}

/* Ids are handed out in rising order, so this nearly always appends. */
static kerf_mirror_entry *insert(kerf_mirror_table *table, uint64_t id, void *content) {
    size_t index = place_of(table, id);
    kerf_array_resize(*table, table->count + 1);
    kerf_mirror_entry *entry = &table->items[index];
    memmove(entry + 1, entry, (table->count - 1 - index) * sizeof *entry);
    *entry = (kerf_mirror_entry){.id = id, .content = content};
    return entry;
}

static void mark_all_gone(kerf_mirror_table *table) {
    for (size_t i = 0; i < table->count; i++) table->items[i].gone = true;
}

static void mark(kerf_mirror_table *table, uint64_t id, bool gone) {
    kerf_mirror_entry *entry = find(table, id);
    if (entry) entry->gone = gone;
}

static void drop_gone(kerf_mirror_table *table, void (*release)(void *content)) {
    size_t kept = 0;
    for (size_t i = 0; i < table->count; i++) {
        if (table->items[i].gone)
            release(table->items[i].content);
        else
            table->items[kept++] = table->items[i];
    }
    table->count = kept;
}

static const kerf_client_vehicle *copy_vehicle(const kerf_client_vehicle *vehicle) {
    const kerf_wheel_state **wheels = KERF_NEW(const kerf_wheel_state *, vehicle->state.wheel_count);
    for (size_t i = 0; i < vehicle->state.wheel_count; i++)
        wheels[i] = kerf_duplicate(vehicle->wheels[i], 1, sizeof **wheels);
    return kerf_duplicate(&(kerf_client_vehicle){wheels, vehicle->state}, 1, sizeof *vehicle);
}

static void release_equipment(const kerf_client_body *body) {
    free((void *)body->character);
    if (!body->vehicle) return;
    for (size_t i = 0; i < body->vehicle->state.wheel_count; i++) free((void *)body->vehicle->wheels[i]);
    free((void *)body->vehicle->wheels);
    free((void *)body->vehicle);
}

static void release_body(void *content) {
    kerf_client_body *body = content;
    release_equipment(body);
    free((void *)body->name);
    free((void *)body->data);
    free(body);
}

void kerf_mirror_add_shape(kerf_mirror *mirror, uint64_t id, const kerf_client_mesh *mesh) {
    if (!find(&mirror->shapes, id)) insert(&mirror->shapes, id, kerf_client_mesh_copy(mesh));
}

void kerf_mirror_add_material(kerf_mirror *mirror, uint64_t id, const char *json) {
    if (!find(&mirror->materials, id)) insert(&mirror->materials, id, kerf_duplicate_text(json));
}

void kerf_mirror_describe(kerf_mirror *mirror, kerf_mirror_description description) {
    description.name = kerf_duplicate_text(description.name);
    description.data = kerf_duplicate_text(description.data);
    kerf_array_push(mirror->described, description);
}

/* Takes over the body, in place of any with its id. */
static void put_soft_body(kerf_mirror_table *table, kerf_client_soft_body *body) {
    kerf_mirror_entry *entry = find(table, body->id);
    if (!entry) entry = insert(table, body->id, NULL);
    kerf_client_soft_body_free(entry->content);
    entry->content = body;
}

void kerf_mirror_describe_soft_body(kerf_mirror *mirror, const kerf_client_soft_body *body) {
    put_soft_body(&mirror->described_soft_bodies, kerf_client_soft_body_copy(body));
}

const kerf_client_soft_body *kerf_mirror_soft_description(const kerf_mirror *mirror, kerf_id id) {
    const kerf_client_soft_body *body = content_of(&mirror->described_soft_bodies, id);
    return body ? body : content_of(&mirror->soft_bodies, id);
}

static void apply_soft_pose(kerf_mirror *mirror, const kerf_mirror_soft_pose *pose, uint64_t tick) {
    kerf_mirror_entry *described = find(&mirror->described_soft_bodies, pose->id);
    kerf_client_soft_body *body = described ? described->content : NULL;
    if (body) {
        described->content = NULL;
        body->described_tick = tick;
        body->material = content_of(&mirror->materials, body->material_id);
        put_soft_body(&mirror->soft_bodies, body);
    }
    mark(&mirror->soft_bodies, pose->id, false);
    body = content_of(&mirror->soft_bodies, pose->id);
    if (!body) return;
    free((void *)body->positions);
    body->positions = kerf_duplicate(pose->positions, body->particle_count, sizeof *pose->positions);
    body->tick = tick;
}

static void apply_soft_poses(kerf_mirror *mirror, const kerf_mirror_snapshot *snapshot) {
    if (snapshot->full) mark_all_gone(&mirror->soft_bodies);
    for (size_t i = 0; i < snapshot->soft_pose_count; i++)
        apply_soft_pose(mirror, &snapshot->soft_poses[i], snapshot->tick);
    for (size_t i = 0; i < snapshot->removed_count; i++) mark(&mirror->soft_bodies, snapshot->removed[i], true);
    mark_all_gone(&mirror->described_soft_bodies);
    drop_gone(&mirror->described_soft_bodies, kerf_client_soft_body_free);
    drop_gone(&mirror->soft_bodies, kerf_client_soft_body_free);
}

static void apply_pose(kerf_mirror *mirror, const kerf_mirror_pose *pose, uint64_t tick) {
    kerf_mirror_entry *entry = find(&mirror->bodies, pose->id);
    if (!entry) entry = insert(&mirror->bodies, pose->id, KERF_NEW(kerf_client_body, 1));
    entry->gone = false;
    kerf_client_body *body = entry->content;
    body->id = pose->id;
    body->position = pose->position;
    body->rotation = pose->rotation;
    body->tick = tick;
    release_equipment(body);
    body->character = pose->character ? kerf_duplicate(pose->character, 1, sizeof *pose->character) : NULL;
    body->vehicle = pose->vehicle ? copy_vehicle(pose->vehicle) : NULL;
}

/* The body takes the description's texts, and its old ones go. */
static void apply_descriptions(kerf_mirror *mirror) {
    for (size_t i = 0; i < mirror->described.count; i++) {
        const kerf_mirror_description *description = &mirror->described.items[i];
        kerf_client_body *body = content_of(&mirror->bodies, description->id);
        free((void *)(body ? body->name : description->name));
        free((void *)(body ? body->data : description->data));
        if (!body) continue;
        body->name = description->name;
        body->data = description->data;
        body->motion = description->motion;
        body->sensor = description->sensor;
        body->shape_id = description->shape;
        body->mesh = content_of(&mirror->shapes, description->shape);
        body->material_id = description->material;
        body->material = content_of(&mirror->materials, description->material);
    }
    mirror->described.count = 0;
}

static void drop_unused_assets(kerf_mirror *mirror) {
    mark_all_gone(&mirror->shapes);
    mark_all_gone(&mirror->materials);
    for (size_t i = 0; i < mirror->bodies.count; i++) {
        const kerf_client_body *body = mirror->bodies.items[i].content;
        mark(&mirror->shapes, body->shape_id, false);
        mark(&mirror->materials, body->material_id, false);
    }
    for (size_t i = 0; i < mirror->soft_bodies.count; i++)
        mark(&mirror->materials, ((const kerf_client_soft_body *)mirror->soft_bodies.items[i].content)->material_id,
             false);
    drop_gone(&mirror->shapes, kerf_client_mesh_free);
    drop_gone(&mirror->materials, free);
}

static void replace_projectiles(kerf_mirror *mirror, const kerf_mirror_snapshot *snapshot) {
    kerf_arena_reset(&mirror->weapon_names);
    kerf_array_resize(mirror->projectiles, snapshot->projectile_count);
    for (size_t i = 0; i < snapshot->projectile_count; i++) {
        kerf_projectile *copy = &mirror->projectiles.items[i];
        *copy = *snapshot->projectiles[i];
        copy->weapon = kerf_arena_text(&mirror->weapon_names, copy->weapon, strlen(copy->weapon));
    }
}

void kerf_mirror_apply(kerf_mirror *mirror, const kerf_mirror_snapshot *snapshot) {
    replace_projectiles(mirror, snapshot);
    bool only_moves = !snapshot->full && snapshot->removed_count == 0 && mirror->described.count == 0;
    if (snapshot->full) mark_all_gone(&mirror->bodies);
    for (size_t i = 0; i < snapshot->pose_count; i++) apply_pose(mirror, &snapshot->poses[i], snapshot->tick);
    apply_soft_poses(mirror, snapshot);
    if (only_moves) return;
    for (size_t i = 0; i < snapshot->removed_count; i++) mark(&mirror->bodies, snapshot->removed[i], true);
    drop_gone(&mirror->bodies, release_body);
    apply_descriptions(mirror);
    drop_unused_assets(mirror);
}

bool kerf_mirror_overflows(const kerf_mirror *mirror) {
    return mirror->soft_bodies.count + mirror->described_soft_bodies.count > KERF_MAX_MIRROR_ENTRIES ||
           mirror->bodies.count > KERF_MAX_MIRROR_ENTRIES || mirror->shapes.count > KERF_MAX_MIRROR_ENTRIES ||
           mirror->materials.count > KERF_MAX_MIRROR_ENTRIES || mirror->described.count > KERF_MAX_MIRROR_ENTRIES;
}

const kerf_client_body *kerf_mirror_find(const kerf_mirror *mirror, kerf_client_target target) {
    if (!target.name) return content_of(&mirror->bodies, target.id);
    for (size_t i = 0; i < mirror->bodies.count; i++) {
        const kerf_client_body *body = mirror->bodies.items[i].content;
        if (body->name && strcmp(body->name, target.name) == 0) return body;
    }
    return NULL;
}

const kerf_client_soft_body *kerf_mirror_find_soft_body(const kerf_mirror *mirror, kerf_client_target target) {
    for (size_t i = 0; target.name && i < mirror->soft_bodies.count; i++) {
        const kerf_client_soft_body *body = mirror->soft_bodies.items[i].content;
        if (body->name && strcmp(body->name, target.name) == 0) return body;
    }
    return target.name ? NULL : content_of(&mirror->soft_bodies, target.id);
}

void kerf_mirror_free(kerf_mirror *mirror) {
    kerf_mirror_apply(mirror, &(kerf_mirror_snapshot){.full = true}); /* of an empty world */
    kerf_array_free(mirror->bodies);
    kerf_array_free(mirror->shapes);
    kerf_array_free(mirror->materials);
    kerf_array_free(mirror->described);
    kerf_array_free(mirror->projectiles);
    kerf_arena_free(&mirror->weapon_names);
    kerf_array_free(mirror->soft_bodies);
    kerf_array_free(mirror->described_soft_bodies);
}
