#include "conformance/studio.h"

#include "support/check.h"
#include "wire/frames.h"

#include <stdio.h>
#include <string.h>

#define DIGITS 1e6 /* expected values are rounded to this share of one, to keep the files small */

static const char *const kinds[KERF_ENTITY_KIND_COUNT] = {"bodies", "soft_bodies", "projectiles"};

void studio_open(studio *s, uint64_t interval) {
    *s = (studio){0};
    kerf_viewer_tune(&s->packed, &s->catalog, (kerf_taste){KERF_FORMAT_MSGPACK, KERF_ENCODING_PACKED, interval});
    kerf_viewer_tune(&s->bystander, &s->catalog, s->packed.taste);
    kerf_viewer_tune(&s->plain, &s->catalog, (kerf_taste){KERF_FORMAT_MSGPACK, KERF_ENCODING_PLAIN, interval});
}

void studio_aim(studio *s, kerf_vec3 center, double radius) {
    kerf_interest ball = {.center = center, .radius = radius, .rotation = {0, 0, 0, 1}};
    s->packed.region = s->plain.region = s->bystander.region = kerf_region_of(ball, (kerf_interest){0});
}

void studio_lose(studio *s) { s->packed.lost = s->plain.lost = true; }

/* ---- What is expected ---- */

static void put_rounded(kerf_writer *writer, const kerf_value *value) {
    if (value->kind == KERF_VALUE_LIST) {
        kerf_open_list(writer);
        for (uint32_t i = 0; i < value->count; i++) put_rounded(writer, &value->items[i]);
        kerf_close(writer);
    } else if (value->kind == KERF_VALUE_MAP) {
        kerf_open_map(writer);
        for (uint32_t i = 0; i < value->count; i++)
            put_rounded(kerf_key(writer, value->members[i].key), &value->members[i].value);
        kerf_close(writer);
    } else {
        kerf_value rounded = *value;
        if (value->kind == KERF_VALUE_NUMBER && value->number != floor(value->number))
            rounded.number = round(value->number * DIGITS) / DIGITS;
        kerf_put_value(writer, &rounded);
    }
}

static void expect_shape(studio *s, const kerf_value *shape) {
    static const char *const keys[] = {"id", "vertices", "uvs", "triangles", "caps", "sources", "barycentrics"};
    kerf_writer writer = kerf_message_open(&s->expected, KERF_FORMAT_JSON, "shape");
    for (size_t i = 0; i < KERF_COUNT_OF(keys); i++)
        put_rounded(kerf_key(&writer, keys[i]), kerf_value_get(shape, keys[i]));
    kerf_message_close(&writer);
}

static double id_of(const kerf_value *entity) { return kerf_value_get(entity, "id")->number; }

static int compare_ids(const void *a, const void *b) {
    return id_of(*(const kerf_value *const *)a) < id_of(*(const kerf_value *const *)b) ? -1 : 1;
}

static bool is_outdated(const kerf_value *entity, const kerf_value *snapshot, const kerf_value *newer) {
    const kerf_value *removed = kerf_value_get(snapshot, "removed");
    bool outdated = kerf_value_get(snapshot, "full")->truth;
    for (uint32_t i = 0; i < removed->count; i++) outdated |= removed->items[i].number == id_of(entity);
    for (uint32_t i = 0; i < newer->count; i++) outdated |= id_of(&newer->items[i]) == id_of(entity);
    return outdated;
}

static void expect_snapshot(studio *s, const kerf_value *snapshot) {
    kerf_writer writer = kerf_message_open(&s->expected, KERF_FORMAT_JSON, "snapshot");
    kerf_put_value(kerf_key(&writer, "tick"), kerf_value_get(snapshot, "tick"));
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++) {
        const kerf_value *newer = kerf_value_get(snapshot, kinds[kind]);
        size_t kept = 0;
        for (size_t i = 0; i < s->picture[kind].count; i++)
            if (!is_outdated(s->picture[kind].items[i], snapshot, newer))
                s->picture[kind].items[kept++] = s->picture[kind].items[i];
        s->picture[kind].count = kept;
        for (uint32_t i = 0; i < newer->count; i++) kerf_array_push(s->picture[kind], &newer->items[i]);
        if (s->picture[kind].count)
            qsort((void *)s->picture[kind].items, s->picture[kind].count, sizeof(void *), compare_ids);
        kerf_open_list(kerf_key(&writer, kinds[kind]));
        for (size_t i = 0; i < s->picture[kind].count; i++) put_rounded(&writer, s->picture[kind].items[i]);
        kerf_close(&writer);
    }
    kerf_message_close(&writer);
}

static void expect(studio *s, const kerf_bytes *plain) {
    kerf_frames frames = {.format = KERF_FORMAT_MSGPACK, .max_bytes = SIZE_MAX};
    kerf_frames_feed(&frames, plain->items, plain->count);
    for (kerf_frame frame; kerf_frames_next(&frames, &frame, NULL) == KERF_OK && frame.bytes;) {
        kerf_value message;
        assert_ok(kerf_decode(frame.format, frame.bytes, frame.size, SIZE_MAX, &s->arena, &message, NULL));
        const char *type = kerf_value_get(&message, "type")->text;
        if (strcmp(type, "shape") == 0) expect_shape(s, &message);
        if (strcmp(type, "snapshot") == 0) expect_snapshot(s, &message);
    }
    kerf_frames_free(&frames);
}

/* ---- Rounds ---- */

static void serve(studio *s, kerf_viewer *viewer, kerf_bytes *out) {
    kerf_plan_clear(&s->plan);
    kerf_viewer_plan(viewer, &s->catalog, &s->plan);
    kerf_write_snapshot(out, &s->plan, &s->catalog);
}

void studio_shoot(studio *s, bool served) {
    kerf_bytes other = {0};
    serve(s, &s->bystander, &other);
    other.count = 0;
    if (served) {
        serve(s, &s->packed, &s->frames);
        serve(s, &s->plain, &other);
        expect(s, &other);
    }
    kerf_array_free(other);
    kerf_catalog_rest(&s->catalog, s->packed.serial);
}

void save_vector_file(const char *folder, const char *name, const char *extension, const kerf_bytes *bytes) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes->items, 1, bytes->count, file), bytes->count);
    assert_int_equal(fclose(file), 0);
}

void studio_close(studio *s, const char *folder, const char *name) {
    save_vector_file(folder, name, "frames", &s->frames);
    save_vector_file(folder, name, "jsonl", &s->expected);
    kerf_viewer_free(&s->packed, &s->catalog);
    kerf_viewer_free(&s->plain, &s->catalog);
    kerf_viewer_free(&s->bystander, &s->catalog);
    kerf_plan_free(&s->plan);
    kerf_catalog_free(&s->catalog);
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++) kerf_array_free(s->picture[kind]);
    kerf_array_free(s->frames);
    kerf_array_free(s->expected);
    kerf_arena_free(&s->arena);
}
