#include "broadcast/excerpts.h"

#include "messages/equipment.h"
#include "messages/projectiles.h"

kerf_excerpt *kerf_excerpt_of(kerf_catalog *catalog, kerf_tile *tile, uint64_t since) {
    for (kerf_excerpt *excerpt = tile->excerpts; excerpt; excerpt = excerpt->next)
        if (excerpt->since == since) return excerpt;
    if (!tile->excerpts) kerf_array_push(catalog->excerpted, tile);
    kerf_excerpt *excerpt = KERF_NEW(kerf_excerpt, 1);
    *excerpt = (kerf_excerpt){.next = tile->excerpts, .tile = tile, .since = since};
    tile->excerpts = excerpt;
    for (size_t i = 0; i < tile->members.count && tile->introduced > since; i++) {
        kerf_listed *listed = (kerf_listed *)tile->members.items[i];
        if (listed->description.serial > since || (listed->tile == tile && listed->placed > since))
            kerf_array_push(excerpt->newcomers, listed);
    }
    return excerpt;
}

void kerf_excerpts_free(kerf_catalog *catalog) {
    for (size_t i = 0; i < catalog->excerpted.count; i++) {
        kerf_tile *tile = catalog->excerpted.items[i];
        while (tile->excerpts) {
            kerf_excerpt *excerpt = tile->excerpts;
            tile->excerpts = excerpt->next;
            for (int format = 0; format < KERF_FORMAT_COUNT; format++)
                for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++)
                    kerf_array_free(excerpt->items[format][kind].bytes);
            kerf_array_free(excerpt->newcomers);
            kerf_array_free(excerpt->keyframe);
            free(excerpt);
        }
    }
    catalog->excerpted.count = 0;
}

/* ---- Plain ---- */

static void put_item(kerf_writer *writer, const kerf_listed *listed) {
    const kerf_entity *entity = &listed->entity;
    if (entity->kind == KERF_ENTITY_PROJECTILE) {
        kerf_projectile projectile = {entity->id, listed->weapon, listed->shooter, entity->position, entity->velocity};
        kerf_put_object(writer, &kerf_projectile_schema, &projectile);
        return;
    }
    kerf_open_map(writer);
    kerf_put_integer(kerf_key(writer, "id"), entity->id);
    if (entity->kind == KERF_ENTITY_BODY) {
        kerf_put_vec3(kerf_key(writer, "position"), entity->position);
        kerf_put_quat(kerf_key(writer, "rotation"), entity->rotation);
        kerf_put_shown_equipment(writer, entity);
    } else {
        kerf_open_list(kerf_key(writer, "positions"));
        for (size_t i = 0; i < entity->particle_count; i++) kerf_put_vec3(writer, entity->particles[i]);
        kerf_close(writer);
    }
    kerf_close(writer);
}

const kerf_items *kerf_excerpt_items(kerf_excerpt *excerpt, kerf_format format) {
    if (excerpt->written[format]) return excerpt->items[format];
    excerpt->written[format] = true;
    kerf_writer writer = kerf_writer_start(&excerpt->keyframe, format);
    for (size_t i = 0; i < excerpt->tile->members.count; i++) {
        const kerf_entity *entity = excerpt->tile->members.items[i];
        if (entity->revision <= excerpt->since) continue;
        kerf_items *items = &excerpt->items[format][entity->kind];
        if (items->count++ && format == KERF_FORMAT_JSON) kerf_write_u8(&items->bytes, ',');
        writer.out = &items->bytes;
        put_item(&writer, (const kerf_listed *)entity);
    }
    return excerpt->items[format];
}

/* ---- Packed ---- */

static kerf_lane *lane_of(kerf_catalog *catalog, kerf_tile *tile, uint64_t interval) {
    for (size_t i = 0; i < tile->lanes.count; i++)
        if (tile->lanes.items[i]->interval == interval) return tile->lanes.items[i];
    kerf_lane *lane = KERF_NEW(kerf_lane, 1);
    lane->interval = interval;
    lane->version = lane->previous = ++catalog->last_version;
    kerf_array_push(tile->lanes, lane);
    return lane;
}

static void advance(kerf_catalog *catalog, const kerf_tile *tile, kerf_lane *lane) {
    double seconds = (double)lane->interval * catalog->now.time_scale / catalog->now.tick_rate;
    size_t size = lane->delta.count;
    lane->serial = catalog->journal.serial;
    lane->delta.count = 0;
    if (kerf_stream_encode(&lane->stream, tile->members.items, tile->members.count, seconds, &lane->delta)) {
        lane->previous = lane->version;
        lane->version = ++catalog->last_version;
        lane->keyframe.count = 0;
    } else {
        lane->delta.count = size;
    }
}

static kerf_offer keyframe_apart(kerf_catalog *catalog, kerf_tile *tile) {
    kerf_bytes *keyframe = &kerf_excerpt_of(catalog, tile, 0)->keyframe;
    kerf_stream stream = {0};
    if (!keyframe->count && !kerf_stream_encode(&stream, tile->members.items, tile->members.count, 0, keyframe))
        kerf_stream_write_keyframe(&stream, keyframe);
    kerf_stream_free(&stream);
    return (kerf_offer){keyframe, true, 0};
}

kerf_offer kerf_offer_block(kerf_catalog *catalog, kerf_tile *tile, uint64_t interval, uint64_t version) {
    kerf_lane *lane = lane_of(catalog, tile, interval);
    if (lane->serial < tile->changed) {
        /* One who joins between two snapshots must not move the lane on, or the others would miss a block. */
        bool shared = lane->serial && kerf_id_map_find(&catalog->lane_users, interval)->number > 1;
        if (shared && catalog->now.tick % interval) return keyframe_apart(catalog, tile);
        advance(catalog, tile, lane);
    }
    if (version == lane->version) return (kerf_offer){NULL, false, version};
    if (version == lane->previous) return (kerf_offer){&lane->delta, false, lane->version};
    if (!lane->keyframe.count) kerf_stream_write_keyframe(&lane->stream, &lane->keyframe);
    return (kerf_offer){&lane->keyframe, true, lane->version};
}
