#include "broadcast/snapshot.h"

#include "wire/frames.h"

void kerf_plan_clear(kerf_plan *plan) {
    for (int i = 0; i < KERF_PLAN_LIST_COUNT; i++) plan->lists[i].count = 0;
    for (int i = 0; i < KERF_PLAN_IDS_COUNT; i++) plan->ids[i].count = 0;
    plan->blocks.count = 0;
    plan->full = plan->jumped = plan->skipped = false;
    plan->last_tick = plan->missed_events = 0;
}

void kerf_plan_free(kerf_plan *plan) {
    for (int i = 0; i < KERF_PLAN_LIST_COUNT; i++) kerf_array_free(plan->lists[i]);
    for (int i = 0; i < KERF_PLAN_IDS_COUNT; i++) kerf_array_free(plan->ids[i]);
    kerf_array_free(plan->blocks);
    kerf_array_free(plan->scratch);
}

static void add_list(kerf_bytes *bytes, const void *items, size_t count, size_t size) {
    kerf_write_bytes(bytes, &count, sizeof count);
    if (count) kerf_write_bytes(bytes, items, count * size);
}

kerf_digest kerf_plan_digest(kerf_plan *plan) {
    const uint64_t heading[] = {plan->taste.format, plan->taste.encoding, plan->full,  plan->skipped,
                                plan->last_tick,    plan->missed_events,  plan->jumped};
    kerf_bytes *bytes = &plan->scratch;
    bytes->count = 0;
    kerf_write_bytes(bytes, heading, sizeof heading);
    for (int i = 0; i < KERF_PLAN_LIST_COUNT; i++)
        add_list(bytes, plan->lists[i].items, plan->lists[i].count, sizeof(void *));
    for (int i = 0; i < KERF_PLAN_IDS_COUNT; i++)
        add_list(bytes, plan->ids[i].items, plan->ids[i].count, sizeof(uint64_t));
    for (size_t i = 0; i < plan->blocks.count; i++)
        kerf_write_bytes(bytes, &plan->blocks.items[i].bytes, sizeof(void *));
    return kerf_digest_of(bytes->items, bytes->count);
}

/* ---- What leads up to it ---- */

static void write_assets(kerf_bytes *out, const kerf_plan *plan, kerf_plan_list list) {
    size_t size = out->count;
    for (size_t i = 0; i < plan->lists[list].count; i++)
        size += ((const kerf_bytes *)plan->lists[list].items[i])->count;
    kerf_array_reserve(*out, size + size / 2); /* the rest of a full snapshot then mostly fits too */
    for (size_t i = 0; i < plan->lists[list].count; i++) {
        const kerf_bytes *message = plan->lists[list].items[i];
        kerf_write_bytes(out, message->items, message->count);
    }
}

static void write_descriptions(kerf_bytes *out, const kerf_plan *plan, int list, const char *type) {
    if (!plan->lists[list].count) return;
    kerf_writer writer = kerf_message_open(out, plan->taste.format, type);
    kerf_open_list(kerf_key(&writer, type));
    for (size_t i = 0; i < plan->lists[list].count; i++) {
        void *item = plan->lists[list].items[i];
        kerf_put_description(&writer, list == KERF_PLAN_JOINTS ? &((kerf_listed_joint *)item)->description
                                                               : &((kerf_listed *)item)->description);
    }
    kerf_close(&writer);
    kerf_message_close(&writer);
}

static void write_soft_bodies(kerf_bytes *out, const kerf_plan *plan) {
    const int list = KERF_PLAN_DESCRIBED + KERF_ENTITY_SOFT_BODY;
    for (size_t i = 0; i < plan->lists[list].count; i++) {
        kerf_writer writer = kerf_message_open(out, plan->taste.format, "soft_body");
        kerf_put_description(kerf_key(&writer, "soft_body"), &((kerf_listed *)plan->lists[list].items[i])->description);
        kerf_message_close(&writer);
    }
}

/* The pellets of a shot share one description. */
static void write_projectiles(kerf_bytes *out, const kerf_plan *plan) {
    void *const *listed = plan->lists[KERF_PLAN_DESCRIBED + KERF_ENTITY_PROJECTILE].items;
    size_t count = plan->lists[KERF_PLAN_DESCRIBED + KERF_ENTITY_PROJECTILE].count;
    if (!count) return;
    kerf_writer writer = kerf_message_open(out, plan->taste.format, "projectiles");
    kerf_open_list(kerf_key(&writer, "projectiles"));
    for (size_t at = 0, run = 1; at < count; at += run, run = 1) {
        const kerf_listed *first = listed[at];
        for (; at + run < count; run++) {
            const kerf_listed *next = listed[at + run];
            if (next->entity.id != first->entity.id + run || next->weapon != first->weapon ||
                next->shooter != first->shooter)
                break;
        }
        kerf_open_map(&writer);
        kerf_put_integer(kerf_key(&writer, "id"), first->entity.id);
        if (run > 1) kerf_put_integer(kerf_key(&writer, "count"), run);
        kerf_put_text(kerf_key(&writer, "weapon"), first->weapon);
        if (first->shooter) kerf_put_integer(kerf_key(&writer, "shooter"), first->shooter);
        kerf_close(&writer);
    }
    kerf_close(&writer);
    kerf_message_close(&writer);
}

/* ---- The snapshot ---- */

static void put_ids(kerf_writer *writer, const char *key, const kerf_ids *ids) {
    kerf_open_list(kerf_key(writer, key));
    for (size_t i = 0; i < ids->count; i++) kerf_put_integer(writer, ids->items[i]);
    kerf_close(writer);
}

static void put_losses(kerf_writer *writer, const kerf_plan *plan) {
    static const char *const keys[] = {[KERF_PLAN_DROPPED_SHAPES] = "dropped_shapes",
                                       [KERF_PLAN_DROPPED_MATERIALS] = "dropped_materials",
                                       [KERF_PLAN_DROPPED_JOINTS] = "dropped_joints"};
    for (int i = KERF_PLAN_DROPPED_SHAPES; i < KERF_PLAN_IDS_COUNT; i++)
        if (plan->ids[i].count) put_ids(writer, keys[i], &plan->ids[i]);
    if (!plan->skipped) return;
    kerf_open_map(kerf_key(writer, "missed"));
    kerf_put_integer(kerf_key(writer, "since"), plan->last_tick);
    kerf_put_integer(kerf_key(writer, "events"), plan->missed_events);
    put_ids(writer, "removed", &plan->ids[KERF_PLAN_REMOVED]);
    kerf_close(writer);
}

static void put_lists(kerf_writer *writer, const kerf_plan *plan) {
    static const char *const keys[] = {"bodies", "soft_bodies", "projectiles"};
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++) {
        kerf_open_list(kerf_key(writer, keys[kind]));
        for (size_t i = 0; i < plan->lists[KERF_PLAN_ITEMS].count; i++) {
            const kerf_items *items = (const kerf_items *)plan->lists[KERF_PLAN_ITEMS].items[i] + kind;
            kerf_put_encoded(writer, items->bytes.items, items->bytes.count, items->count);
        }
        kerf_close(writer);
    }
}

void kerf_write_snapshot(kerf_bytes *out, kerf_plan *plan, const kerf_catalog *catalog) {
    static const kerf_ids none;
    write_assets(out, plan, KERF_PLAN_SHAPES);
    write_assets(out, plan, KERF_PLAN_MATERIALS);
    write_descriptions(out, plan, KERF_PLAN_DESCRIBED + KERF_ENTITY_BODY, "bodies");
    write_soft_bodies(out, plan);
    write_projectiles(out, plan);
    write_descriptions(out, plan, KERF_PLAN_JOINTS, "joints");

    kerf_writer writer = kerf_message_open(out, plan->taste.format, "snapshot");
    kerf_put_integer(kerf_key(&writer, "tick"), catalog->now.tick);
    kerf_put_bool(kerf_key(&writer, "full"), plan->full);
    if (plan->jumped) kerf_put_bool(kerf_key(&writer, "jumped"), true);
    if (catalog->now.time_scale != 1) kerf_put_number(kerf_key(&writer, "time_scale"), catalog->now.time_scale);
    if (catalog->now.time != (double)catalog->now.tick / catalog->now.tick_rate)
        kerf_put_number(kerf_key(&writer, "time"), catalog->now.time);
    put_losses(&writer, plan);
    const kerf_ids *removed = plan->full ? &none : &plan->ids[KERF_PLAN_REMOVED];
    if (plan->taste.encoding == KERF_ENCODING_PLAIN) {
        put_lists(&writer, plan);
        put_ids(&writer, "removed", removed);
    } else {
        plan->scratch.count = 0;
        kerf_snapshot_data_write(&plan->scratch, removed, &plan->ids[KERF_PLAN_CLOSED], plan->blocks.items,
                                 plan->blocks.count);
        kerf_put_binary(kerf_key(&writer, "data"), plan->scratch.items, plan->scratch.count);
    }
    kerf_message_close(&writer);
}
