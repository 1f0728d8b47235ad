/* Expected bytes come from RFC 8259 and the MessagePack specification. */
#include "base/memory.h"
#include "support/check.h"
#include "support/random.h"
#include "wire/frames.h"
#include "wire/number.h"

#include <stdio.h>

static kerf_arena arena;

static kerf_value decoded(kerf_format format, const void *bytes, size_t size) {
    kerf_value value;
    assert_ok(kerf_decode(format, bytes, size, 100000, &arena, &value, NULL));
    return value;
}

static void expect_refusal(kerf_format format, const char *bytes, size_t size, const char *place, const char *cause) {
    kerf_value value;
    kerf_error error = {0};
    assert_int_not_equal(kerf_decode(format, bytes, size, 100, &arena, &value, &error), KERF_OK);
    assert_string_equal(error.place, place);
    if (!strstr(error.message, cause)) fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
}

static const char *through_msgpack(const char *json) {
    kerf_bytes packed = {0};
    kerf_writer writer = kerf_writer_start(&packed, KERF_FORMAT_MSGPACK);
    kerf_put_json(&writer, json);
    kerf_value value = decoded(KERF_FORMAT_MSGPACK, packed.items, packed.count);
    kerf_array_free(packed);
    return kerf_value_to_json(&value, &arena);
}

TEST(numbers_print_in_their_shortest_form) {
    static const char *const texts[] = {"0",      "-0.0",    "60",
                                        "-9.81",  "0.1",     "0.30000000000000004",
                                        "0.5",    "1e-7",    "0.000001",
                                        "1e+22",  "1.5e-12", "9007199254740991",
                                        "1e-300", "1234.5",  "5000000000000000"};
    for (size_t i = 0; i < KERF_COUNT_OF(texts); i++) {
        char text[KERF_NUMBER_BYTES];
        assert_int_equal(kerf_print_number(strtod(texts[i], NULL), text), strlen(texts[i]));
        assert_string_equal(text, texts[i]);
    }
}

static void expect_exact(double number) {
    char text[KERF_NUMBER_BYTES];
    kerf_print_number(number, text);
    assert_int_equal(kerf_double_bits(strtod(text, NULL)), kerf_double_bits(number));
}

TEST(every_number_reads_back_exactly) {
    random_stream random = {.seed = 1};
    for (int exponent = -1074; exponent < 1024; exponent++) {
        expect_exact(ldexp(1, exponent));
        expect_exact(nextafter(ldexp(1, exponent), 0));
        expect_exact(-nextafter(ldexp(1, exponent), HUGE_VAL));
    }
    for (int i = 0; i < 200000; i++) {
        double number = random_between(&random, -1, 1);
        number = ldexp(number, (int)random_below(&random, 130) - 65);
        expect_exact(number);
        expect_exact((float)number);
    }
}

TEST(json_survives_a_trip_through_messagepack) {
    const char *json = "{\"a\":[1,-2,0.1,-0.0,true,false,null],\"é\":\"\\\"\\\\\\u000a😀\",\"\":{},"
                       "\"ids\":[76561197960287931,18446744073709551615,-9223372036854775808],"
                       "\"long\":[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,[]]}";
    assert_string_equal(through_msgpack(json), json);
    assert_string_equal(through_msgpack("\xef\xbb\xbf [60.0,\r\n\"\\ud83d\\ude00\"] "), "[60,\"😀\"]");
}

TEST(both_formats_nest_to_the_same_depth) {
    char json[2 * KERF_MAX_DEPTH + 2] = {0};
    memset(json, '[', KERF_MAX_DEPTH);
    json[KERF_MAX_DEPTH] = '1';
    memset(json + KERF_MAX_DEPTH + 1, ']', KERF_MAX_DEPTH);
    assert_string_equal(through_msgpack(json), json);
    memset(json, '[', sizeof json);
    expect_refusal(KERF_FORMAT_JSON, json, sizeof json, "line 1, column 33", "deeper");
    memset(json, 0x91, sizeof json);
    expect_refusal(KERF_FORMAT_MSGPACK, json, sizeof json, "byte 32", "deeper");
}

TEST(bad_json_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {"", "line 1, column 1", "the text ends"},
        {"{\r\n  // note\r\n}", "line 2, column 3", "comments"},
        {"[1 /* note */]", "line 1, column 4", "comments"},
        {"[1,\n2,\n]", "line 2, column 2", "trailing comma"},
        {"{\"a\":1,}", "line 1, column 7", "trailing comma"},
        {"{'a':1}", "line 1, column 2", "double quotes"},
        {"{\"é\" 1}", "line 1, column 6", "colon"},
        {"[NaN]", "line 1, column 2", "finite"},
        {"[01]", "line 1, column 2", "leading zeros"},
        {"[1.]", "line 1, column 4", "digit"},
        {"{} x", "line 1, column 4", "nothing more"},
        {"\"C:\\meshes\"", "line 1, column 4", "backslash"},
        {"\"a\\u0000b\"", "line 1, column 3", "u0000"},
        {"\"\\ud83d\"", "line 1, column 2", "surrogate"},
        {"\"caf\xe9\"", "line 1, column 5", "UTF-8"},
        {"[\"open\n]", "line 1, column 2", "not closed"},
        {"[{\"a\":1,\"b\":2,\"a\":3}]", "[0].a", "twice"},
    };
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++)
        expect_refusal(KERF_FORMAT_JSON, cases[i][0], strlen(cases[i][0]), cases[i][1], cases[i][2]);
}

TEST(bad_messagepack_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {"", "byte 0", "ends before"},
        {"\xdd\x7f\xff\xff\xff", "byte 0", "ends before"},
        {"\x91\xcb\x01", "byte 1", "ends before"},
        {"\xc1", "byte 0", "0xc1"},
        {"\x01\x01", "byte 1", "more follows"},
        {"\x81\x01\x01", "", "keys"},
        {"\x91\xa2\xc0\x80", "[0]", "UTF-8"},
        {"\x82\xa1k\x01\xa1k\x02", "k", "twice"},
    };
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++)
        expect_refusal(KERF_FORMAT_MSGPACK, cases[i][0], strlen(cases[i][0]), cases[i][1], cases[i][2]);
    char many[3 + 200] = "\xdc\x00\xc8";
    expect_refusal(KERF_FORMAT_MSGPACK, many, sizeof many, "", "100 values");
}

TEST(a_message_is_framed_as_the_specification_says) {
    static const char packed[] = "\0\0\0\x14\x82\xa4type\xa2ok\xa1x\x92\xca\x3f\0\0\0\xcd\x01\0";
    static const char line[] = "{\"type\":\"ok\",\"x\":[0.5,256]}\n";
    for (kerf_format format = 0; format < KERF_FORMAT_COUNT; format++) {
        kerf_bytes out = {0};
        kerf_writer writer = kerf_message_open(&out, format, "ok");
        kerf_open_list(kerf_key(&writer, "x"));
        kerf_put_number(&writer, 0.5);
        kerf_put_integer(&writer, 256);
        kerf_close(&writer);
        kerf_message_close(&writer);
        assert_int_equal(out.count, (format == KERF_FORMAT_JSON ? sizeof line : sizeof packed) - 1);
        assert_memory_equal(out.items, format == KERF_FORMAT_JSON ? line : packed, out.count);
        kerf_array_free(out);
    }
}

TEST(text_that_is_not_utf8_is_mended_on_the_way_out) {
    kerf_bytes out = {0};
    kerf_writer writer = kerf_writer_start(&out, KERF_FORMAT_JSON);
    kerf_put_text(&writer, "caf\xc3");
    assert_string_equal(decoded(KERF_FORMAT_JSON, out.items, out.count).text, "caf\xef\xbf\xbd");
    kerf_array_free(out);
}

TEST(messages_arrive_whole_however_the_stream_is_split) {
    random_stream random = {.seed = 2};
    for (kerf_format format = 0; format < KERF_FORMAT_COUNT; format++) {
        kerf_bytes stream = {0};
        for (uint64_t i = 0; i < 200; i++) {
            kerf_writer writer = kerf_message_open(&stream, format, "ping");
            kerf_put_integer(kerf_key(&writer, "req"), i);
            kerf_message_close(&writer);
            if (format == KERF_FORMAT_JSON && i % 3 == 0) kerf_write_bytes(&stream, " \r\n", 3);
        }
        kerf_frames frames = {.max_bytes = 100};
        assert_true(kerf_frames_detect(stream.items[0], &frames.format));
        double next = 0;
        for (size_t at = 0; at < stream.count;) {
            size_t size = 1 + random_below(&random, stream.count - at < 60 ? stream.count - at : 60);
            kerf_frames_feed(&frames, stream.items + at, size);
            at += size;
            for (kerf_frame frame; kerf_frames_next(&frames, &frame, NULL) == KERF_OK && frame.bytes;) {
                kerf_value message = decoded(format, frame.bytes, frame.size);
                assert_true(kerf_value_number(kerf_value_get(&message, "req"), -1) == next++);
            }
        }
        assert_true(next == 200);
        kerf_frames_free(&frames);
        kerf_array_free(stream);
    }
}

TEST(a_message_past_the_limit_is_refused_before_it_has_arrived) {
    for (kerf_format format = 0; format < KERF_FORMAT_COUNT; format++) {
        kerf_frames frames = {.format = format, .max_bytes = 3};
        kerf_frame frame;
        kerf_frames_feed(&frames, "\0\0\0\4", 4);
        assert_int_equal(kerf_frames_next(&frames, &frame, NULL), KERF_TOO_LARGE);
        kerf_frames_free(&frames);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_in_their_shortest_form),
        cmocka_unit_test(every_number_reads_back_exactly),
        cmocka_unit_test(json_survives_a_trip_through_messagepack),
        cmocka_unit_test(both_formats_nest_to_the_same_depth),
        cmocka_unit_test(bad_json_is_refused_with_its_place_and_cause),
        cmocka_unit_test(bad_messagepack_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_message_is_framed_as_the_specification_says),
        cmocka_unit_test(text_that_is_not_utf8_is_mended_on_the_way_out),
        cmocka_unit_test(messages_arrive_whole_however_the_stream_is_split),
        cmocka_unit_test(a_message_past_the_limit_is_refused_before_it_has_arrived),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kerf_arena_free(&arena);
    return failures;
}
