#include "broadcast/viewer.h"

/* Of a snapshot with nothing in it, at most. */
#define PACKED_ENVELOPE_BYTES 46.0
#define PLAIN_ENVELOPE_BYTES 80.0

enum { BYTES_FOR_A_TRIANGLE = 12 }; /* of a description, that are put into JSON in the time that one is packed */

static void leave_lanes(const kerf_viewer *viewer, kerf_catalog *catalog) {
    uint64_t interval = viewer->taste.interval;
    if (!interval || viewer->taste.encoding != KERF_ENCODING_PACKED) return;
    if (--kerf_id_map_find(&catalog->lane_users, interval)->number) return;
    kerf_id_map_remove(&catalog->lane_users, interval);
    kerf_tiles_close_lanes(&catalog->tiles, interval);
}

void kerf_viewer_tune(kerf_viewer *viewer, kerf_catalog *catalog, kerf_taste taste) {
    if (taste.encoding == KERF_ENCODING_PACKED) kerf_id_map_add(&catalog->lane_users, taste.interval)->number++;
    leave_lanes(viewer, catalog);
    viewer->taste = taste;
    viewer->fresh = true;
}

void kerf_viewer_free(kerf_viewer *viewer, kerf_catalog *catalog) {
    leave_lanes(viewer, catalog);
    kerf_views_free(&viewer->views);
    kerf_id_map_free(&viewer->entities);
    kerf_id_map_free(&viewer->joints);
    kerf_id_map_free(&viewer->shapes);
    kerf_id_map_free(&viewer->materials);
}

/* ---- What it is told ---- */

static void introduce_material(kerf_viewer *viewer, kerf_catalog *catalog, kerf_asset *material, kerf_plan *plan) {
    if (!material || kerf_id_map_find(&viewer->materials, material->id)) return;
    kerf_id_map_add(&viewer->materials, material->id);
    const kerf_bytes *message = kerf_asset_message(&catalog->assets, material, KERF_FORM_PLAIN, viewer->taste.format);
    kerf_array_push(plan->lists[KERF_PLAN_MATERIALS], (void *)message);
}

static void introduce_shape(kerf_viewer *viewer, kerf_catalog *catalog, kerf_asset *shape, kerf_plan *plan) {
    if (!shape || kerf_id_map_find(&viewer->shapes, shape->id)) return;
    kerf_asset_form form = KERF_FORM_PLAIN;
    if (viewer->taste.encoding == KERF_ENCODING_PACKED) {
        const kerf_id_slot *parent = kerf_id_map_find(&viewer->shapes, shape->parent);
        bool piece = parent && parent->number != KERF_FORM_PLAIN &&
                     kerf_id_map_find(&catalog->assets.shapes.by_id, shape->parent);
        form = piece ? KERF_FORM_PIECE : KERF_FORM_PACKED;
        shape->sent[viewer->taste.format] = true;
    }
    kerf_id_map_add(&viewer->shapes, shape->id)->number = form;
    const kerf_bytes *message = kerf_asset_message(&catalog->assets, shape, form, viewer->taste.format);
    kerf_array_push(plan->lists[KERF_PLAN_SHAPES], (void *)message);
}

static void introduce(kerf_viewer *viewer, kerf_catalog *catalog, kerf_listed *listed, kerf_plan *plan) {
    kerf_id_slot *known = kerf_id_map_add(&viewer->entities, listed->entity.id);
    if (known->number == listed->description.serial) return;
    known->number = listed->description.serial;
    /* A plain snapshot describes its projectiles itself. */
    if (listed->entity.kind == KERF_ENTITY_PROJECTILE && viewer->taste.encoding == KERF_ENCODING_PLAIN) return;
    introduce_shape(viewer, catalog, listed->shape, plan);
    introduce_material(viewer, catalog, listed->material, plan);
    kerf_array_push(plan->lists[KERF_PLAN_DESCRIBED + (int)listed->entity.kind], listed);
}

static void send_tile(kerf_viewer *viewer, kerf_catalog *catalog, kerf_view *view, kerf_plan *plan) {
    kerf_tile *tile = view->tile;
    bool packed = viewer->taste.encoding == KERF_ENCODING_PACKED;
    if (tile->introduced > view->since || !packed) {
        kerf_excerpt *excerpt = kerf_excerpt_of(catalog, tile, view->since);
        for (size_t i = 0; i < excerpt->newcomers.count; i++)
            introduce(viewer, catalog, excerpt->newcomers.items[i], plan);
        if (!packed)
            kerf_array_push(plan->lists[KERF_PLAN_ITEMS], (void *)kerf_excerpt_items(excerpt, viewer->taste.format));
    }
    if (packed) {
        /* While it waited, a member may have gone, been removed, and come back to where the stream has it. */
        if (view->waited > 1 && tile->introduced > view->since) view->version = 0;
        kerf_offer offer = kerf_offer_block(catalog, tile, viewer->taste.interval, view->version);
        if (offer.bytes) kerf_array_push(plan->blocks, (kerf_block){view->number, offer.keyframe, offer.bytes});
        view->version = offer.version;
    }
    view->opened = true;
    view->since = tile->changed;
    view->waited = 0;
}

static bool prepare_shape(const kerf_viewer *viewer, kerf_catalog *catalog, kerf_asset *shape) {
    kerf_asset_form form = viewer->taste.encoding == KERF_ENCODING_PACKED ? KERF_FORM_PACKED : KERF_FORM_PLAIN;
    return !shape || kerf_id_map_find(&viewer->shapes, shape->id) || kerf_id_map_find(&viewer->shapes, shape->parent) ||
           kerf_asset_prepare(&catalog->assets, shape, form, viewer->taste.format);
}

static bool prepare_description(const kerf_viewer *viewer, kerf_catalog *catalog, kerf_listed *listed) {
    kerf_format format = viewer->taste.format;
    if (listed->entity.kind == KERF_ENTITY_PROJECTILE || listed->description.encoded[format].count) return true;
    if (catalog->assets.allowance <= 0) return false;
    catalog->assets.allowance -=
        (int64_t)kerf_description_in(&listed->description, format)->count / BYTES_FOR_A_TRIANGLE;
    return true;
}

/* A tile may hold hundreds of shapes that no one has needed whole. Their packing is spread out. */
static bool prepare_tile(const kerf_viewer *viewer, kerf_catalog *catalog, const kerf_tile *tile) {
    for (size_t i = 0; i < tile->members.count; i++) {
        kerf_listed *listed = (kerf_listed *)tile->members.items[i];
        if (!prepare_shape(viewer, catalog, listed->shape) || !prepare_description(viewer, catalog, listed))
            return false;
    }
    return true;
}

bool kerf_viewer_prepare(const kerf_viewer *viewer, kerf_catalog *catalog, size_t *entities) {
    const kerf_tiles *tiles = &catalog->tiles;
    bool everywhere = kerf_region_is_everywhere(&viewer->region);
    *entities = everywhere ? tiles->whole.members.count : 0;
    if (everywhere) return prepare_tile(viewer, catalog, &tiles->whole);
    for (size_t i = 0; i < tiles->by_number.capacity; i++) {
        const kerf_tile *tile = tiles->by_number.slots[i].pointer;
        if (!tile || !kerf_region_reaches(&viewer->region, tile->bounds, kerf_views_have(&viewer->views, tile->number)))
            continue;
        if (!prepare_tile(viewer, catalog, tile)) return false;
        *entities += tile->members.count;
    }
    return true;
}

static bool is_ready(const kerf_viewer *viewer, kerf_catalog *catalog, const kerf_view *view, const kerf_plan *plan) {
    return !viewer->patient || view->opened || plan->full || viewer->taste.encoding != KERF_ENCODING_PACKED ||
           prepare_tile(viewer, catalog, view->tile);
}

static void send_chosen(kerf_viewer *viewer, kerf_catalog *catalog, kerf_plan *plan) {
    viewer->owed = false;
    for (size_t i = 0; i < viewer->views.list.count; i++) {
        kerf_view *view = &viewer->views.list.items[i];
        if (!view->chosen) continue;
        if (is_ready(viewer, catalog, view, plan))
            send_tile(viewer, catalog, view, plan);
        else
            viewer->owed = true;
    }
}

/* ---- What it forgets ---- */

static bool can_see(const kerf_viewer *viewer, const kerf_catalog *catalog, kerf_id id) {
    const kerf_listed *listed = kerf_id_map_get(&catalog->entities, id);
    return listed &&
           (kerf_region_is_everywhere(&viewer->region) || kerf_views_have(&viewer->views, listed->tile->number));
}

static void forget(kerf_id_map *known, uint64_t id, kerf_ids *list) {
    if (!kerf_id_map_find(known, id)) return;
    kerf_id_map_remove(known, id);
    kerf_array_push(*list, id);
}

static void forget_all(kerf_id_map *known, const kerf_ids *list) {
    for (size_t i = 0; i < list->count; i++) kerf_id_map_remove(known, list->items[i]);
}

static void sweep_entities(kerf_viewer *viewer, const kerf_catalog *catalog, kerf_ids *removed) {
    for (size_t i = 0; i < viewer->entities.capacity; i++) {
        kerf_id id = viewer->entities.slots[i].id;
        if (id && !can_see(viewer, catalog, id)) kerf_array_push(*removed, id);
    }
    forget_all(&viewer->entities, removed);
}

static void sweep_assets(kerf_id_map *known, const kerf_shelf *shelf, kerf_ids *dropped) {
    for (size_t i = 0; i < known->capacity; i++) {
        uint64_t id = known->slots[i].id;
        const kerf_asset *asset = kerf_id_map_get(&shelf->by_id, id);
        if (id && (!asset || !asset->users)) kerf_array_push(*dropped, id);
    }
    forget_all(known, dropped);
}

static void follow_note(kerf_viewer *viewer, const kerf_catalog *catalog, kerf_note note, kerf_plan *plan) {
    if (note.kind == KERF_NOTE_SHAPE) forget(&viewer->shapes, note.id, &plan->ids[KERF_PLAN_DROPPED_SHAPES]);
    if (note.kind == KERF_NOTE_MATERIAL) forget(&viewer->materials, note.id, &plan->ids[KERF_PLAN_DROPPED_MATERIALS]);
    bool may_be_gone =
        note.kind == KERF_NOTE_GONE || (note.kind == KERF_NOTE_MOVED && !kerf_region_is_everywhere(&viewer->region));
    if (may_be_gone && kerf_id_map_find(&viewer->entities, note.id) && !can_see(viewer, catalog, note.id))
        forget(&viewer->entities, note.id, &plan->ids[KERF_PLAN_REMOVED]);
}

static bool sees_joint(const kerf_viewer *viewer, const kerf_listed_joint *joint) {
    return joint && (kerf_id_map_find(&viewer->entities, joint->a) || kerf_id_map_find(&viewer->entities, joint->b));
}

static int compare_ids(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int compare_joints(const void *a, const void *b) {
    return compare_ids(&(*(const kerf_listed_joint *const *)a)->id, &(*(const kerf_listed_joint *const *)b)->id);
}

/* It is told of the joints that hold a body that it has. */
static void review_joints(kerf_viewer *viewer, const kerf_catalog *catalog, kerf_plan *plan) {
    kerf_ids *dropped = &plan->ids[KERF_PLAN_DROPPED_JOINTS];
    for (size_t i = 0; i < viewer->joints.capacity; i++) {
        kerf_id id = viewer->joints.slots[i].id;
        if (id && !sees_joint(viewer, kerf_id_map_get(&catalog->joints, id))) kerf_array_push(*dropped, id);
    }
    forget_all(&viewer->joints, dropped);
    for (size_t i = 0; i < catalog->joints.capacity; i++) {
        kerf_listed_joint *joint = catalog->joints.slots[i].pointer;
        if (!sees_joint(viewer, joint)) continue;
        kerf_id_slot *known = kerf_id_map_add(&viewer->joints, joint->id);
        if (known->number != joint->description.serial) kerf_array_push(plan->lists[KERF_PLAN_JOINTS], joint);
        known->number = joint->description.serial;
    }
    if (plan->lists[KERF_PLAN_JOINTS].count)
        qsort(plan->lists[KERF_PLAN_JOINTS].items, plan->lists[KERF_PLAN_JOINTS].count, sizeof(void *), compare_joints);
}

/* ---- The plan ---- */

static void start_plan(kerf_viewer *viewer, kerf_plan *plan) {
    kerf_plan_clear(plan);
    plan->taste = viewer->taste;
    plan->full = viewer->fresh || viewer->lost || viewer->jumped;
    plan->jumped = viewer->jumped;
    plan->skipped = viewer->lost;
    if (plan->skipped) {
        plan->last_tick = viewer->tick;
        plan->missed_events = viewer->missed_events;
    }
    for (size_t i = 0; plan->full && i < viewer->views.list.count; i++)
        viewer->views.list.items[i] = (kerf_view){.number = viewer->views.list.items[i].number};
    if (viewer->fresh) viewer->views.list.count = 0;
}

void kerf_viewer_plan(kerf_viewer *viewer, kerf_catalog *catalog, kerf_plan *plan) {
    start_plan(viewer, plan);
    const kerf_journal *journal = &catalog->journal;
    bool afresh = plan->full || viewer->serial < journal->trimmed;
    size_t first = KERF_PLACE_OF(journal->notes, kerf_note, serial, viewer->serial + 1);
    size_t count = afresh ? 0 : journal->notes.count - first;
    const kerf_note *notes = count ? journal->notes.items + first : NULL;
    bool lost_sight =
        kerf_views_survey(&viewer->views, catalog, &viewer->region, notes, count, afresh, &plan->ids[KERF_PLAN_CLOSED]);

    double allowance = plan->full ? 0 : viewer->budget * (double)viewer->taste.interval / catalog->now.tick_rate;
    double envelope = viewer->taste.encoding == KERF_ENCODING_PACKED ? PACKED_ENVELOPE_BYTES : PLAIN_ENVELOPE_BYTES;
    double spendable = real_max(allowance - envelope, allowance / 2);
    viewer->expected = envelope + kerf_views_choose(&viewer->views, catalog, viewer->taste, spendable);
    if (allowance == 0) viewer->expected = -1;
    send_chosen(viewer, catalog, plan);

    /* Shapes are dropped only now, since one may have been a parent. */
    if (afresh || lost_sight) sweep_entities(viewer, catalog, &plan->ids[KERF_PLAN_REMOVED]);
    if (afresh) sweep_assets(&viewer->shapes, &catalog->assets.shapes, &plan->ids[KERF_PLAN_DROPPED_SHAPES]);
    if (afresh) sweep_assets(&viewer->materials, &catalog->assets.materials, &plan->ids[KERF_PLAN_DROPPED_MATERIALS]);
    for (size_t i = 0; i < count; i++) follow_note(viewer, catalog, notes[i], plan);
    if (catalog->joints_changed > viewer->serial || plan->ids[KERF_PLAN_REMOVED].count ||
        plan->lists[KERF_PLAN_DESCRIBED + KERF_ENTITY_BODY].count)
        review_joints(viewer, catalog, plan);
    for (int i = 0; i < KERF_PLAN_IDS_COUNT; i++)
        if (plan->ids[i].count > 1) qsort(plan->ids[i].items, plan->ids[i].count, sizeof(uint64_t), compare_ids);

    viewer->serial = journal->serial;
    viewer->tick = catalog->now.tick;
    viewer->fresh = viewer->lost = viewer->jumped = false;
    viewer->missed_events = 0;
}

void kerf_viewer_pay(kerf_viewer *viewer, size_t bytes) {
    double excess = (double)bytes - viewer->expected;
    /* Owed by the far purse, a steady excess could starve the far tiles; but one large shape must not stop the near. */
    double near_part = real_min(excess, PLAIN_ENVELOPE_BYTES);
    if (viewer->expected < 0) return;
    viewer->views.near_purse -= viewer->views.near_purse > -PLAIN_ENVELOPE_BYTES ? near_part : 0;
    viewer->views.far_purse -= excess - near_part;
}
