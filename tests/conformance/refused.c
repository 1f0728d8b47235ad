/* Vectors whose last message breaks one rule of docs/packed.md. Their bits are spelled out, and are otherwise whole.
 *
 * In a spelling, `n7` is the number 7, `s-3` a signed one, `n7/4` one of order 4, `01` bits as they are, and `|`
 * aligns. */
#include "conformance/studio.h"

#include "support/check.h"
#include "wire/frames.h"

#include <stdio.h>
#include <string.h>

#define DELTA "n0 n0 n1 n0 0 | "    /* nothing removed or closed, and one block, of stream 1 */
#define KEYFRAME "n0 n0 n1 n0 1 | " /* the same */
#define AFTER_PLACE " 0 0 0 n0/4 "
#define POINT " s0/10 s0/10 s0/10" AFTER_PLACE
#define UPRIGHT " 0 0 n0/4 "
#define BODY " n0 00" POINT UPRIGHT
#define ONE_BODY KEYFRAME "n0 n1 n0" BODY
#define STEP " n0 n1 "

#define CORNERS " 00 s0/9 s0/9 s0/9 s0/9 s0/9  01 n0/1  01 n0/1 "
#define ONE_TRIANGLE "n1 0 n0 0" CORNERS "1"

/* A snapshot's spelling starts with F if it is full, or else D; a shape's with S, or with P if shape 1 is its parent.
 */
static const struct {
    const char *name, *messages[3];
} cases[] = {
    {"snapshot_empty", {"F"}},
    {"snapshot_cut_short", {"F" KEYFRAME "n0 n1 n0 n0 00 s0/10"}},
    {"snapshot_count_past_its_end", {"F n1099511627776 n0 n0 n0"}},
    {"number_past_2_53",
     {"F n1 0000000000000000000000000000000000000000000000000000000000000000 1"
      "0000000000000000000000000000000000000000000000000000000000000000 n0 n0"}},
    {"id_past_2_53", {"F n2 n9007199254740990 n0 n0 n0"}},
    {"delta_of_unknown_stream", {"F" DELTA "n0 n0"}},
    {"delta_of_closed_stream", {"F" ONE_BODY, "D n0 n1 n0 n0", "D" DELTA "n0 n0 n0 n0"}},
    {"delta_in_full_snapshot", {"F" ONE_BODY, "F" DELTA "n0 n0 n0 n0"}},
    {"leaver_past_the_tracks", {"F" ONE_BODY, "D" DELTA "n1 n1 n0 n0 n0"}},
    {"run_past_the_tracks", {"F" ONE_BODY, "D" DELTA "n0 n0 n1 n0"}},
    {"track_enters_twice", {"F" ONE_BODY, "D" DELTA "n0 n0 n0 n1 n0" BODY}},
    {"unknown_kind", {"F" KEYFRAME "n0 n1 n0 n3" POINT POINT}},
    {"too_many_wheels", {"F" KEYFRAME "n0 n1 n0 n0 01 n65" POINT UPRIGHT "*65" POINT UPRIGHT "*329 s0"}},
    {"particles_past_the_end", {"F" KEYFRAME "n0 n1 n0 n1 n4000000000 s0/2"}},
    {"place_too_far", {"F" KEYFRAME "n0 n1 n0 n0 00 s4398046511105/10 s0/10 s0/10" AFTER_PLACE UPRIGHT}},
    {"step_too_far", {"F" ONE_BODY, "D" DELTA STEP "1 s0 s0 s-4398046511105 0 n0"}},
    {"turn_too_large", {"F" ONE_BODY, "D" DELTA STEP "0 1 s0 s0 s2049 n0"}},
    {"rotation_too_large", {"F" KEYFRAME "n0 n1 n0 n0 00" POINT "1 s0/15 s0/15 s0/15 s131073/15 0 n0/4"}},
    {"shape_cut_short", {"S n2 0 n1 0" CORNERS "1"}},
    {"shape_count_past_its_end", {"S n1099511627776 0 n0 0" CORNERS "1"}},
    {"shape_run_past_its_count", {"S n1 0 n1 0" CORNERS "1 0 01 n0/1 01 n0/1 01 n0/1 1"}},
    {"shape_unknown_parent", {"P" ONE_TRIANGLE}},
    {"shape_range_without_parent", {"S n1 1 s0/2 n0/1"}},
    {"shape_range_past_its_parent", {"S" ONE_TRIANGLE, "P n1 1 s1/2 n0/1"}},
    {"shape_range_before_its_parent", {"S" ONE_TRIANGLE, "P n1 1 s-1/2 n0/1"}},
    {"shape_host_before_its_parent", {"S" ONE_TRIANGLE, "P n1 0 n0 1 s-1 00 01 10"}},
    {"shape_unknown_recent_vertex", {"S n1 0 n0 0 00 s0/9 s0/9 s0/9 s0/9 s0/9 01 n1/1 01 n0/1 1"}},
    {"shape_index_before_the_pool", {"S n1 0 n0 0 00 s0/9 s0/9 s0/9 s0/9 s0/9 10 1 s-1 01 n0/1 1"}},
    {"shape_unknown_source", {"S n1 0 n0 1 s-3" CORNERS}},
};

/* `*N` repeats what follows, up to the next one, N times. */
static void spell(kerf_bits *bits, const char *at) {
    for (char *end; *at; at++) {
        if (*at == '0' || *at == '1') kerf_code_flag(bits, *at == '1');
        if (*at == '|') kerf_bits_align(bits);
        if (*at != 'n' && *at != 's' && *at != '*') continue;
        char mark = *at;
        int64_t value = strtoll(at + 1, &end, 10);
        unsigned order = *end == '/' ? (unsigned)strtoul(end + 1, &end, 10) : 0;
        at = end - 1;
        if (mark == 'n') kerf_code_number(bits, order, (uint64_t)value);
        if (mark == 's') kerf_code_signed(bits, order, value);
        if (mark != '*') continue;
        char part[128];
        snprintf(part, sizeof part, "%.*s", (int)strcspn(end, "*"), end);
        while (--value > 0) spell(bits, part);
    }
}

static void write_message(kerf_bytes *out, const char *spelling, size_t index) {
    bool shape = spelling[0] == 'S' || spelling[0] == 'P';
    kerf_bytes data = {0};
    kerf_array_reserve(data, 1);
    kerf_bits bits = kerf_bits_writer(&data);
    spell(&bits, spelling + 1);
    kerf_bits_align(&bits);
    kerf_writer writer = kerf_message_open(out, KERF_FORMAT_MSGPACK, shape ? "shape" : "snapshot");
    if (shape) {
        kerf_put_integer(kerf_key(&writer, "id"), spelling[0] == 'P' ? 2 : 1);
        if (spelling[0] == 'P') kerf_put_integer(kerf_key(&writer, "parent"), 1);
        kerf_put_vec3(kerf_key(&writer, "origin"), VEC3_ZERO);
        kerf_put_integer(kerf_key(&writer, "precision"), 14);
        kerf_put_json(kerf_key(&writer, "groups"), "[{\"first\":0,\"count\":1}]");
    } else {
        kerf_put_integer(kerf_key(&writer, "tick"), index);
        kerf_put_bool(kerf_key(&writer, "full"), spelling[0] == 'F');
    }
    kerf_put_binary(kerf_key(&writer, "data"), data.items, data.count);
    kerf_message_close(&writer);
    kerf_array_free(data);
}

/* Body 1 is described, since a decoder may ask that of every track. */
static void write_description(kerf_bytes *out) {
    static const char *const messages[] = {
        "{\"id\":1,\"density\":1000,\"friction\":0.6,\"restitution\":0,\"rolling_resistance\":0,\"hardness\":1,"
        "\"axis\":[0,1,0],\"cap_size\":1}",
        "{\"bodies\":[{\"id\":1,\"motion\":\"static\",\"shape\":1,\"material\":1}]}"};
    write_message(out, "S" ONE_TRIANGLE, 0);
    kerf_arena arena = {0};
    for (size_t i = 0; i < KERF_COUNT_OF(messages); i++) {
        kerf_value map;
        assert_ok(kerf_decode(KERF_FORMAT_JSON, messages[i], strlen(messages[i]), SIZE_MAX, &arena, &map, NULL));
        kerf_writer writer = kerf_message_open(out, KERF_FORMAT_MSGPACK, i ? "bodies" : "material");
        for (uint32_t k = 0; k < map.count; k++)
            kerf_put_value(kerf_key(&writer, map.members[k].key), &map.members[k].value);
        kerf_message_close(&writer);
    }
    kerf_arena_free(&arena);
}

void make_refused_vectors(const char *folder) {
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        kerf_bytes frames = {0};
        if (cases[i].messages[0][0] == 'F') write_description(&frames);
        for (size_t k = 0; k < KERF_COUNT_OF(cases[i].messages) && cases[i].messages[k]; k++)
            write_message(&frames, cases[i].messages[k], k);
        save_vector_file(folder, cases[i].name, "frames", &frames);
        kerf_array_free(frames);
    }
}
