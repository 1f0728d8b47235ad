#include "track/clouds.h"

#include "track/entries.h"

#include <string.h>

static double number_of(const kerf_value *map, const char *key, double fallback) {
    double number = kerf_value_number(kerf_value_get(map, key), fallback);
    return isfinite(number) ? number : fallback;
}

static void keep(kerf_track_clouds *clouds, const kerf_value *cloud, uint64_t tick, const kerf_value *sample) {
    double sampled = number_of(sample, "tick", 0);
    kerf_past_cloud past = {.cloud = {.position = kerf_value_vec3(kerf_value_get(cloud, "position")),
                                      .up = kerf_value_vec3(kerf_value_get(cloud, "up")),
                                      .drift = kerf_value_vec3(kerf_value_get(cloud, "drift")),
                                      .height = number_of(cloud, "height", 0),
                                      .radius = number_of(cloud, "radius", 0),
                                      .duration = number_of(cloud, "duration", 0),
                                      .seed = (uint32_t)kerf_value_whole(kerf_value_get(cloud, "seed"))},
                            .tick = tick,
                            .clock = number_of(sample, "clock", sampled) -
                                     (sampled - (double)tick) * number_of(sample, "time_scale", 1)};
    size_t at = clouds->found.count;
    kerf_array_push(clouds->found, past);
    for (; at && clouds->found.items[at - 1].tick > tick; at--) clouds->found.items[at] = clouds->found.items[at - 1];
    clouds->found.items[at] = past;
}

static void read_block(kerf_track_clouds *clouds, const kerf_bytes *payload, size_t max_bytes) {
    kerf_reader rest = {.bytes = payload->items, .size = payload->count};
    kerf_arena arena = {0};
    uint64_t in_hand = UINT64_MAX; /* a tick may have several */
    for (kerf_value sample; kerf_track_entry_read(&rest, max_bytes, &arena, &sample, NULL) == KERF_OK;) {
        kerf_value events = kerf_value_list(kerf_value_get(&sample, "events"));
        for (size_t i = 0; i < events.count; i++) {
            const kerf_value *event = &events.items[i], *cloud = kerf_value_get(event, "cloud");
            const char *kind = kerf_value_text(kerf_value_get(event, "event"));
            uint64_t tick = kerf_value_whole(kerf_value_get(event, "tick"));
            if (!kind || strcmp(kind, "explosion") != 0) continue;
            if (tick != in_hand && kerf_id_map_find(&clouds->read, tick + 1)) continue;
            in_hand = tick;
            kerf_id_map_add(&clouds->read, tick + 1);
            if (cloud) keep(clouds, cloud, tick, &sample);
        }
        kerf_arena_reset(&arena);
    }
    kerf_arena_free(&arena);
}

/* A seek point has no events of its own tick, so the search starts before it. Damage only hides what lies in it. */
static void read_tick(kerf_track_clouds *clouds, const kerf_track_source *source, uint64_t tick) {
    kerf_track_block block;
    kerf_bytes payload = {0};
    kerf_error unwanted;
    uint64_t before = tick > source->first_tick ? tick - 1 : source->first_tick;
    kerf_status status = source->seek(source->context, before, &block, &payload, &unwanted);
    while (status == KERF_OK && block.last_tick < tick)
        status = source->next(source->context, &block, &payload, &unwanted);
    if (status == KERF_OK) read_block(clouds, &payload, source->max_bytes);
    kerf_id_map_add(&clouds->read, tick + 1);
    kerf_array_free(payload);
}

size_t kerf_track_clouds_list(kerf_track_clouds *clouds, kerf_track_reader *reader,
                              kerf_standing_cloud listed[KERF_MAX_CLOUDS]) {
    const kerf_marks *marks = kerf_track_marks(reader);
    kerf_track_time now = reader->picture.time;
    uint64_t memory = (uint64_t)KERF_CLOUD_MEMORY * reader->tick_rate;
    for (size_t i = 0; i < marks->tallies.count; i++) {
        kerf_mark_count mark = marks->tallies.items[i];
        if (mark.tick <= now.tick && now.tick - mark.tick <= memory &&
            strcmp(marks->kinds.items[mark.kind], "explosion") == 0 && !kerf_id_map_find(&clouds->read, mark.tick + 1))
            read_tick(clouds, &reader->source, mark.tick);
    }
    size_t first = KERF_MAX_CLOUDS;
    for (size_t i = clouds->found.count; i-- > 0 && first;) {
        const kerf_past_cloud *past = &clouds->found.items[i];
        double age = real_max(now.clock - past->clock, 0) / reader->tick_rate;
        if (past->tick <= now.tick && now.tick - past->tick <= memory &&
            age < KERF_CLOUD_AFTERLIFE * past->cloud.duration)
            listed[--first] = (kerf_standing_cloud){past->cloud, age};
    }
    memmove(listed, listed + first, (KERF_MAX_CLOUDS - first) * sizeof *listed);
    return KERF_MAX_CLOUDS - first;
}

void kerf_track_clouds_free(kerf_track_clouds *clouds) {
    kerf_array_free(clouds->found);
    kerf_id_map_free(&clouds->read);
}
