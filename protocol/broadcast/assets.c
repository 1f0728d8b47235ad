#include "broadcast/assets.h"

#include "base/material.h"
#include "base/memory.h"
#include "geometry/shape.h"
#include "messages/mesh.h"
#include "scene/material.h"
#include "wire/frames.h"

#include <string.h>

#define PARENT_SLACK 1e-6 /* of its size, by which a piece may reach past it */

enum { MAX_PARENT_TRIALS = 1 << 20 }; /* in one update */
enum { LARGEST_FORESEEN = 4096 };     /* triangles: a piece may be cut again before anyone is sent it */
/* Work is counted in packed triangles. A plain message takes about as long for so many bytes. */
enum { WORK_OF_A_SHAPE = 16, PLAIN_BYTES_OF_A_TRIANGLE = 48 };

static kerf_asset *use(kerf_shelf *shelf, const void *identity, size_t size, bool *fresh) {
    uint64_t key = kerf_digest_of(identity, size).low | 1;
    kerf_asset *asset = kerf_id_map_get(&shelf->by_key, key);
    *fresh = !asset;
    if (!asset) {
        asset = KERF_NEW(kerf_asset, 1);
        asset->id = ++shelf->last_id;
        asset->key = key;
        kerf_id_map_add(&shelf->by_key, key)->pointer = asset;
        kerf_id_map_add(&shelf->by_id, asset->id)->pointer = asset;
    }
    asset->users++;
    return asset;
}

kerf_asset *kerf_use_material(kerf_assets *assets, const kerf_material *material) {
    bool fresh;
    assets->scratch.count = 0;
    kerf_material_write(&assets->scratch, material);
    kerf_asset *asset = use(&assets->materials, assets->scratch.items, assets->scratch.count, &fresh);
    if (fresh) asset->material = kerf_material_copy(material);
    return asset;
}

/* A shape is known by its address, which can't be reused while it is held here. Its caps are drawn by the body's
 * material, so one that has any is known by that too. */
kerf_asset *kerf_use_shape(kerf_assets *assets, const kerf_shape *shape, const kerf_asset *material) {
    bool cut = kerf_shape_was_cut(shape), fresh;
    const uint64_t identity[] = {(uintptr_t)shape, cut ? material->id : 0};
    kerf_asset *asset = use(&assets->shapes, identity, sizeof identity, &fresh);
    if (!fresh) return asset;
    asset->is_shape = true;
    asset->shape = kerf_shape_retain(shape);
    asset->material = cut ? kerf_material_copy(&material->material) : kerf_material_default();
    asset->frame = kerf_mesh_frame_for(2 * vec3_largest(bounds_half(shape->bounds)));
    kerf_array_push(assets->fresh, asset);
    return asset;
}

kerf_asset *kerf_use_stored(kerf_assets *assets, kerf_stored *stored) {
    bool is_shape = kerf_stored_is_shape(stored), fresh;
    kerf_asset *asset = use(is_shape ? &assets->shapes : &assets->materials, &stored->key, sizeof stored->key, &fresh);
    if (!fresh) return asset;
    asset->is_shape = is_shape;
    asset->stored = kerf_stored_retain(stored);
    asset->frame = stored->frame;
    if (is_shape) {
        kerf_array_push(assets->fresh, asset);
        return asset;
    }
    kerf_arena arena = {0};
    kerf_value facts = kerf_unpack(&stored->facts, &arena);
    kerf_material material = kerf_material_default();
    material.appearance = kerf_value_to_json(&facts, &arena);
    asset->material = kerf_material_copy(&material);
    kerf_arena_free(&arena);
    return asset;
}

kerf_bounds kerf_asset_bounds(const kerf_asset *shape) {
    return shape->stored ? shape->stored->bounds : shape->shape->bounds;
}

double kerf_asset_volume(const kerf_asset *shape) {
    return shape->stored ? shape->stored->volume : shape->shape->volume;
}

void kerf_release_asset(kerf_assets *assets, kerf_asset *asset, uint64_t serial) {
    if (!asset) return;
    asset->users--;
    if (asset->released != serial) kerf_array_push(assets->released, asset);
    asset->released = serial;
}

/* ---- Parents. A wrong guess only costs bytes. ---- */

/* Whether the two have a model in common. If so, `shift` takes the parent's frame to the piece's. */
static bool shares_model(const kerf_shape *parent, const kerf_shape *piece, kerf_vec3 *shift) {
    const kerf_part *own = &piece->parts[0];
    for (const kerf_part *part = parent->parts; own->source && part < parent->parts + parent->part_count; part++) {
        if (part->source != own->source || part->first_source != own->first_source) continue;
        *shift = vec3_sub(own->pose.position, part->pose.position);
        return true;
    }
    return false;
}

/* The smallest that holds it or, as after a union, any other of its model. */
static void find_parent(const kerf_asset_list *released, kerf_asset *piece) {
    double least = HUGE_VAL;
    for (size_t i = 0; i < released->count; i++) {
        const kerf_asset *other = released->items[i];
        kerf_vec3 shift;
        if (piece->stored && other->stored && other->stored->key == piece->stored->parent) piece->parent = other->id;
        if (!piece->shape || !other->shape || !shares_model(other->shape, piece->shape, &shift)) continue;
        kerf_bounds outer = other->shape->bounds, inner = piece->shape->bounds;
        double excess = real_max(vec3_largest(vec3_sub(vec3_add(outer.low, shift), inner.low)),
                                 vec3_largest(vec3_sub(inner.high, vec3_add(outer.high, shift))));
        bool holds = excess <= PARENT_SLACK * vec3_largest(bounds_half(outer));
        double cost = holds ? -1 / other->shape->volume : excess;
        if (cost >= least) continue;
        least = cost;
        piece->parent = other->id;
        piece->frame = (kerf_mesh_frame){vec3_add(other->frame.origin, shift), other->frame.precision};
    }
}

void kerf_assets_settle(kerf_assets *assets, kerf_journal *journal) {
    for (size_t i = 0; i < assets->fresh.count && i * assets->released.count < MAX_PARENT_TRIALS; i++)
        find_parent(&assets->released, assets->fresh.items[i]);
    while (assets->foreseen.count)
        kerf_release_asset(assets, assets->foreseen.items[--assets->foreseen.count], journal->serial);
    for (size_t i = 0; i < assets->released.count; i++) {
        kerf_asset *asset = assets->released.items[i];
        if (asset->users) continue;
        kerf_id_map_remove(asset->is_shape ? &assets->shapes.by_key : &assets->materials.by_key, asset->key);
        kerf_journal_note(journal, asset->is_shape ? KERF_NOTE_SHAPE : KERF_NOTE_MATERIAL, asset->id);
        kerf_array_push(assets->retired, asset);
    }
    assets->fresh.count = assets->released.count = 0;
}

/* ---- Messages ---- */

static const kerf_packed_mesh *mesh_of(kerf_assets *assets, kerf_asset *asset, const kerf_painting *painting) {
    if (asset->stored) return &asset->stored->mesh;
    if (asset->mesh.triangles.count) return &asset->mesh;
    kerf_painting own = painting ? *painting : kerf_paint(asset->shape, &asset->material);
    asset->mesh = kerf_packed_mesh_of(own.drawing, own.order, asset->frame);
    asset->triangle_count = asset->mesh.triangles.count;
    if (!painting) kerf_painting_free(&own);
    kerf_array_push(assets->written, asset);
    return &asset->mesh;
}

static void put_mesh_data(kerf_writer *writer, kerf_assets *assets, const kerf_asset *asset,
                          const kerf_packed_mesh *mesh, kerf_asset *parent) {
    kerf_bytes data = {0};
    kerf_packed_mesh_write(&data, mesh, parent ? mesh_of(assets, parent, NULL) : NULL);
    if (parent) kerf_put_integer(kerf_key(writer, "parent"), parent->id);
    kerf_put_vec3(kerf_key(writer, "origin"), asset->frame.origin);
    kerf_put_integer(kerf_key(writer, "precision"), asset->frame.precision);
    kerf_put_binary(kerf_key(writer, "data"), data.items, data.count);
    kerf_array_free(data);
}

static void put_packed_mesh(kerf_writer *writer, kerf_assets *assets, kerf_asset *asset, kerf_asset *parent) {
    kerf_painting painting = kerf_paint(asset->shape, &asset->material);
    put_mesh_data(writer, assets, asset, mesh_of(assets, asset, &painting), parent);
    kerf_put_groups(writer, &painting);
    kerf_painting_free(&painting);
}

static void put_stored(kerf_writer *writer, kerf_assets *assets, kerf_asset *asset, bool plain, kerf_asset *parent) {
    bool drawn = asset->is_shape && plain;
    if (drawn) {
        kerf_put_stored_mesh(writer, asset->stored);
        kerf_array_push(assets->written, asset);
    } else if (asset->is_shape) {
        put_mesh_data(writer, assets, asset, &asset->stored->mesh, parent);
    }
    kerf_arena arena = {0};
    kerf_value facts = kerf_unpack(&asset->stored->facts, &arena);
    kerf_put_members(writer, &facts, drawn ? KERF_WORDS("groups") : NULL);
    kerf_arena_free(&arena);
}

static void put_primitive(kerf_writer *writer, const kerf_shape *shape) {
    static const char *const names[] = {[KERF_SOLID_BOX] = "box",
                                        [KERF_SOLID_SPHERE] = "sphere",
                                        [KERF_SOLID_CAPSULE] = "capsule",
                                        [KERF_SOLID_CYLINDER] = "cylinder"};
    const kerf_part *part = shape->parts;
    if (shape->part_count != 1 || part->solid_count != 1 || part->solids[0]->kind == KERF_SOLID_MESH ||
        !vec3_is_zero(part->pose.position) || !vec3_is_zero(quat_vector(part->pose.rotation)))
        return;
    kerf_put_text(kerf_key(writer, "primitive"), names[part->solids[0]->kind]);
    kerf_put_vec3(kerf_key(writer, "size"), vec3_scale(part->solids[0]->half, 2));
}

const kerf_bytes *kerf_asset_message(kerf_assets *assets, kerf_asset *asset, kerf_asset_form form, kerf_format format) {
    kerf_bytes *message = &asset->messages[form][format];
    if (message->count) return message;
    kerf_writer writer = kerf_message_open(message, format, asset->is_shape ? "shape" : "material");
    kerf_put_integer(kerf_key(&writer, "id"), asset->id);
    kerf_asset *parent = form == KERF_FORM_PIECE ? kerf_id_map_get(&assets->shapes.by_id, asset->parent) : NULL;
    if (asset->stored) {
        put_stored(&writer, assets, asset, form == KERF_FORM_PLAIN, parent);
    } else if (!asset->shape) {
        kerf_put_material(&writer, &asset->material);
    } else if (form == KERF_FORM_PLAIN) {
        kerf_put_mesh(&writer, asset->shape, &asset->material);
        kerf_array_push(assets->written, asset);
    } else {
        put_packed_mesh(&writer, assets, asset, parent);
    }
    if (asset->shape) put_primitive(&writer, asset->shape);
    kerf_message_close(&writer);
    return message;
}

bool kerf_asset_prepare(kerf_assets *assets, kerf_asset *shape, kerf_asset_form form, kerf_format format) {
    if (shape->stored || shape->messages[form][format].count) return true;
    if (assets->allowance <= 0) return false;
    size_t bytes = kerf_asset_message(assets, shape, form, format)->count;
    size_t work = form == KERF_FORM_PLAIN ? bytes / PLAIN_BYTES_OF_A_TRIANGLE : shape->mesh.triangles.count;
    assets->allowance -= WORK_OF_A_SHAPE + (int64_t)work;
    return true;
}

void kerf_assets_foresee(kerf_assets *assets, const kerf_shape *shape, const kerf_material *material,
                         const kerf_asset_list *lost) {
    kerf_asset *coating = kerf_use_material(assets, material), *piece = kerf_use_shape(assets, shape, coating);
    kerf_array_push(assets->foreseen, coating);
    kerf_array_push(assets->foreseen, piece);
    if (!assets->fresh.count) return;
    assets->fresh.count = 0;
    find_parent(lost, piece);
    const kerf_asset *parent = kerf_id_map_get(&assets->shapes.by_id, piece->parent);
    for (int format = 0; parent && parent->triangle_count <= LARGEST_FORESEEN && format < KERF_FORMAT_COUNT; format++)
        if (parent->sent[format]) kerf_asset_message(assets, piece, KERF_FORM_PIECE, (kerf_format)format);
}

/* ---- Forgetting ---- */

static void free_asset(kerf_asset *asset) {
    kerf_shape_release(asset->shape);
    kerf_stored_release(asset->stored);
    kerf_material_free(&asset->material);
    for (int form = 0; form < KERF_FORM_COUNT; form++)
        for (int format = 0; format < KERF_FORMAT_COUNT; format++) kerf_array_free(asset->messages[form][format]);
    free(asset);
}

static void free_plain_messages(kerf_asset *shape) {
    for (int format = 0; shape && format < KERF_FORMAT_COUNT; format++)
        kerf_array_free(shape->messages[KERF_FORM_PLAIN][format]);
}

static void free_bulk(kerf_assets *assets) {
    for (size_t i = 0; i < assets->written.count; i++) {
        kerf_asset *asset = assets->written.items[i];
        kerf_packed_mesh_free(&asset->mesh);
        if (assets->hoards)
            kerf_array_push(assets->hoarded, asset->id);
        else
            free_plain_messages(asset);
    }
    assets->written.count = 0;
    while (!assets->hoards && assets->hoarded.count)
        free_plain_messages(kerf_id_map_get(&assets->shapes.by_id, assets->hoarded.items[--assets->hoarded.count]));
}

void kerf_assets_rest(kerf_assets *assets, uint64_t serial) {
    free_bulk(assets);
    kerf_asset_list *retired = &assets->retired;
    size_t old = 0;
    for (; old < retired->count && retired->items[old]->released <= serial; old++) {
        kerf_asset *asset = retired->items[old];
        kerf_id_map_remove(asset->is_shape ? &assets->shapes.by_id : &assets->materials.by_id, asset->id);
        free_asset(asset);
    }
    retired->count -= old;
    if (old) memmove(retired->items, retired->items + old, retired->count * sizeof *retired->items);
}

static void clear_shelf(kerf_shelf *shelf) {
    for (size_t i = 0; i < shelf->by_id.capacity; i++)
        if (shelf->by_id.slots[i].id) free_asset(shelf->by_id.slots[i].pointer);
    kerf_id_map_free(&shelf->by_id);
    kerf_id_map_free(&shelf->by_key);
}

void kerf_assets_free(kerf_assets *assets) {
    kerf_assets_rest(assets, UINT64_MAX);
    clear_shelf(&assets->shapes);
    clear_shelf(&assets->materials);
    kerf_array_free(assets->fresh);
    kerf_array_free(assets->released);
    kerf_array_free(assets->retired);
    kerf_array_free(assets->written);
    kerf_array_free(assets->foreseen);
    kerf_array_free(assets->hoarded);
    kerf_array_free(assets->scratch);
}
