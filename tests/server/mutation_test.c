/* Feeds every reader seeded mutations of sound input. Under the sanitizers, this finds what would crash or leak.
 * KERF_MUTATION_SEED picks other mutations. */
#include "server/recorded.h"
#include "server/table.h"
#include "support/effort.h"
#include "support/random.h"

static random_stream stream;

static const char scene[] =
    "{'tick_rate':60,'gravity':[0,-9.81,0],'debris':{'lifetime':1},'materials':{'oak':{'color':[1,0.5,0],'cap':'#fff'}}"
    ","
    "'bodies':[{'name':'a\\u00e9','material':'oak','data':{'k':[1,null,9007199254740993]}," CUBE "},"
    "{'motion':'static','cuttable':true,'anchors':[[0,0,0]],'position':[0,-2,0]," WEDGE "},"
    "{'rotation':[0,1,0,1],'shape':{'type':'compound','parts':[{'material':'oak'," BALL "},"
    "{'position':[2,0,0],'shape':{'type':'hull','points':[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]}}]}}],"
    "'script':[{'type':'cut','target':1,'point':[0,0,0],'normal':[1,2,3]},{'tick':1,'type':'remove','target':2}]}";

static const char *const requests[] = {
    ("{'type':'spawn','req':1,'body':{'name':'b','mass':2,'velocity':[1,2,3],'data':{'x':'y'}," WEDGE "}}"),
    "{'type':'cut','req':'r','target':'a','point':[0,0,0],'normal':[1,0,0],'power':2,'push':0.5}",
    "{'type':'set','target':1,'position':[1,2,3],'rotation':[0,0,0,1],'tick':1}",
    "{'type':'impulse','target':'a','impulse':[1,0,0],'point':[0,1,0]}",
    "{'type':'spawn','joint':{'type':'wheel','b':'a','limits':[-1,1],'spring':{'frequency':2},'steer':0.1}}",
    ("{'type':'spawn','body':{'motion':'static',"
     "'shape':{'type':'heightfield','size':[4,4],'heights':[[0,1,0],[1,0,1]],'holes':[[0,1]]}}}"),
    ("{'type':'spawn','body':" CAR "}"),
    ("{'type':'spawn','body':" HERO "}"),
    ("{'type':'spawn','body':{'lock':['z'],'aero':{'wings':[{'span':2}],'thrusters':[{'thrust':9}]}," BALL "}}"),
    "{'type':'grab','target':'a','goal':[0,3,0],'point':[0,0,0],'max_force':100}",
    "{'type':'pose','parts':[{'target':'a','position':[0,1,0]}],'ticks':2}",
    "{'type':'raycast','origin':[0,9,0],'direction':[0,-1,0],'max_distance':20,'max_hits':2}",
    ("{'type':'sweep','position':[0,9,0],'direction':[0,-1,0],'ignore':1," WEDGE "}"),
    "{'type':'subscribe','encoding':'plain','rate':20}",
    "{'type':'get_state','meshes':true}",
};

static void mutate_bytes(kerf_bytes *bytes) {
    static const uint8_t telling[] = "{}[]\",:\\-.e0919\n\x00\x7f\x80\x91\x9f\xc0\xc6\xcb\xcf\xd3\xdb\xdd\xdf\xff";
    for (uint32_t left = 1 + random_below(&stream, 2); left && bytes->count; left--) {
        size_t at = random_below(&stream, bytes->count), from = random_below(&stream, bytes->count);
        size_t span = 1 + random_below(&stream, 8), room = bytes->count - (at > from ? at : from);
        if (span > room) span = room;
        switch (random_below(&stream, 8)) {
        case 0: bytes->count = at; break;
        case 1: memmove(bytes->items + at, bytes->items + from, span); break;
        case 2:
            memmove(bytes->items + at, bytes->items + at + span, bytes->count - at - span);
            bytes->count -= span;
            break;
        case 3:
        case 4: bytes->items[at] = telling[random_below(&stream, sizeof telling)]; break;
        default: bytes->items[at] ^= (uint8_t)(1U << random_below(&stream, 8));
        }
    }
}

/* Replaces one value somewhere inside, which gets further than broken syntax does. */
static void mutate_value(kerf_value *value) {
    static const char *const odd[] = {
        "0",    "-1",   "3",    "0.0001", "1e-300",   "1e6", "1e9", "1e300",   "4294967296", "18446744073709551615",
        "null", "true", "\"\"", "\"a\"",  "\"mesh\"", "[]",  "{}",  "[0,0,0]", "[[0,0,0]]"};
    while ((value->kind == KERF_VALUE_LIST || value->kind == KERF_VALUE_MAP) && value->count &&
           random_below(&stream, 12)) {
        size_t i = random_below(&stream, value->count);
        value = (kerf_value *)(value->kind == KERF_VALUE_LIST ? &value->items[i] : &value->members[i].value);
    }
    const char *json = odd[random_below(&stream, KERF_COUNT_OF(odd))];
    assert_ok(kerf_decode(KERF_FORMAT_JSON, json, strlen(json), SIZE_MAX, &scratch_arena, value, NULL));
}

/* It is allocated to the byte, so that a read past its end shows. */
static kerf_bytes mutant(const char *json, kerf_format format) {
    kerf_value value;
    assert_ok(kerf_decode(KERF_FORMAT_JSON, scratch_json(json), strlen(json), SIZE_MAX, &scratch_arena, &value, NULL));
    bool by_value = random_below(&stream, 2);
    if (by_value) mutate_value(&value);
    kerf_bytes bytes = {0};
    kerf_writer writer = kerf_writer_start(&bytes, format);
    kerf_put_value(&writer, &value);
    if (!by_value) mutate_bytes(&bytes);
    bytes.items = kerf_reallocate(bytes.items, bytes.capacity = bytes.count, 1);
    return bytes;
}

static void expect_both_outcomes(int accepted, int rounds) { assert_between(accepted, rounds / 50.0, rounds * 0.9); }

TEST(what_a_decoder_accepts_it_reads_again_from_its_own_writing) {
    skip_if_seeking_races();
    enum { ROUNDS = 3000 };
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        kerf_format format = (kerf_format)(round % 2);
        kerf_bytes bytes = mutant(scene, format), again = {0};
        kerf_value first, second;
        if (kerf_decode(format, bytes.items, bytes.count, 1000, &scratch_arena, &first, NULL) == KERF_OK) {
            kerf_writer writer = kerf_writer_start(&again, format);
            kerf_put_value(&writer, &first);
            assert_ok(kerf_decode(format, again.items, again.count, 1000, &scratch_arena, &second, NULL));
            assert_string_equal(kerf_value_to_json(&first, &scratch_arena),
                                kerf_value_to_json(&second, &scratch_arena));
            accepted++;
        }
        kerf_array_free(bytes);
        kerf_array_free(again);
        kerf_arena_reset(&scratch_arena);
    }
    expect_both_outcomes(accepted, ROUNDS);
}

TEST(a_scene_is_refused_with_a_cause_or_it_runs) {
    skip_if_seeking_races();
    enum { ROUNDS = 1000 };
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        kerf_bytes bytes = mutant(scene, KERF_FORMAT_JSON);
        kerf_stage stage = {0};
        kerf_error error = {0};
        if (kerf_stage_read(&stage, bytes.items, bytes.count, (kerf_execution){0}, &error) == KERF_OK) {
            step_with(&stage.simulation, NULL);
            step_with(&stage.simulation, NULL);
            accepted++;
        } else {
            assert_true(error.status != KERF_OK && error.message[0]);
        }
        kerf_stage_free(&stage);
        kerf_array_free(bytes);
        kerf_arena_reset(&scratch_arena);
    }
    expect_both_outcomes(accepted, ROUNDS);
}

TEST(every_request_gets_one_reply_and_the_session_goes_on) {
    skip_if_seeking_races();
    enum { ROUNDS = 1500 };
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        table t;
        table_open(&t, "{'bodies':[{'name':'a'," CUBE "}]}", false);
        guest *g = guest_join(&t, KERF_FORMAT_MSGPACK);
        kerf_bytes bytes = mutant(requests[random_below(&stream, KERF_COUNT_OF(requests))], KERF_FORMAT_MSGPACK);
        kerf_session_receive(&g->session, (uint8_t[]){0, 0, (uint8_t)(bytes.count >> 8), (uint8_t)bytes.count}, 4);
        kerf_session_receive(&g->session, bytes.items, bytes.count);
        table_tick(&t);
        table_tick(&t);
        size_t replies = t.room.turn.commands.count; /* for a later tick */
        for (const kerf_value *message; (message = guest_hear(g));) {
            const char *type = kerf_value_get(message, "type")->text;
            bool granted = strcmp(type, "ok") == 0 || strcmp(type, "state") == 0;
            accepted += granted;
            replies += granted || strcmp(type, "error") == 0;
        }
        assert_int_equal(replies, 1);
        assert_int_equal(g->session.state, KERF_SESSION_ADMITTED);
        table_close(&t);
        kerf_array_free(bytes);
        kerf_arena_reset(&scratch_arena);
    }
    expect_both_outcomes(accepted, ROUNDS);
}

static void mutate_chunk(kerf_chunk *chunk, kerf_bytes *payload, void *chosen_tag) {
    if (chunk->tag != *(const uint32_t *)chosen_tag || random_below(&stream, 3) == 0) return;
    if (random_below(&stream, 6))
        mutate_bytes(payload);
    else
        chunk->key ^= (uint64_t)1 << random_below(&stream, 64);
}

TEST(a_recording_with_sound_checksums_and_unsound_contents_fails_or_ends_as_it_did) {
    skip_if_seeking_races();
    enum { ROUNDS = 500, TICKS = KERF_KEYFRAME_TICKS + 4 };
    static uint32_t tags[] = {KERF_CHUNK_SEGMENT, KERF_CHUNK_MESH,     KERF_CHUNK_SCENE, KERF_CHUNK_STEPS,
                              KERF_CHUNK_PART,    KERF_CHUNK_KEYFRAME, KERF_CHUNK_STOP};
    static uint64_t hashes[TICKS + 1];
    const char *path = record_session(TICKS, hashes);
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        played result = verify(rewrite(path, mutate_chunk, &tags[random_below(&stream, KERF_COUNT_OF(tags))]), TICKS);
        if (result.status != KERF_OK) continue;
        assert_int_equal(result.hash, hashes[result.last]);
        accepted++;
    }
    expect_both_outcomes(accepted, ROUNDS);
}

int main(void) {
    const char *seed = getenv("KERF_MUTATION_SEED");
    stream.seed = seed ? strtoull(seed, NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_decoder_accepts_it_reads_again_from_its_own_writing),
        cmocka_unit_test(a_scene_is_refused_with_a_cause_or_it_runs),
        cmocka_unit_test(every_request_gets_one_reply_and_the_session_goes_on),
        cmocka_unit_test(a_recording_with_sound_checksums_and_unsound_contents_fails_or_ends_as_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
