/* Finding chunks through the index, and keyframes that share their parts. */
#include "base/memory.h"
#include "recording/parts.h"
#include "support/random.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <unistd.h>

static const uint32_t tags[] = {KERF_CHUNK_STEPS, KERF_CHUNK_BLOCK, KERF_CHUNK_KEYFRAME, KERF_TAG('r', 'a', 'r', 'e')};

typedef KERF_ARRAY(kerf_chunk) chunk_list;

static const char *start_file(kerf_chunk_writer *writer) {
    const char *path = scratch_path("chunks.kerf");
    unlink(path);
    assert_ok(kerf_chunk_writer_create(writer, path, false, 7, NULL));
    return path;
}

static void end_file(kerf_chunk_writer *writer) {
    kerf_chunk_writer_flush(writer, false);
    kerf_chunk_writer_close(writer);
    assert_ok(writer->failure.status);
}

/* Each tag is a tenth as common as the one before. Payloads spell the index's tag, to mislead the search for it. */
static const char *write_chunks(random_stream *random, size_t count, size_t span_length, chunk_list *written) {
    kerf_chunk_writer writer;
    const char *path = start_file(&writer);
    uint64_t keys[KERF_COUNT_OF(tags)] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t kind = 0;
        while (kind < KERF_COUNT_OF(tags) - 1 && random_below(random, 10) == 0) kind++;
        keys[kind] += random_below(random, 4);
        kerf_chunk chunk = {writer.written + writer.waiting.count, keys[kind], tags[kind], random_below(random, 9)};
        kerf_array_push(*written, chunk);
        kerf_chunk_writer_add(&writer, chunk, "INDXINDX", random_below(random, 9));
        if (random_below(random, span_length) == 0) kerf_chunk_writer_add_index(&writer);
    }
    end_file(&writer);
    return path;
}

static kerf_chunk_reader *open_chunks(const char *path) {
    kerf_chunk_reader *reader = KERF_ARENA_ZEROED(&scratch_arena, kerf_chunk_reader, 1);
    assert_ok(kerf_chunk_reader_open(reader, open(path, O_RDONLY), NULL));
    return reader;
}

static void check_lookups(kerf_chunk_reader *reader, const chunk_list *written, random_stream *random) {
    for (int round = 0; round < 100; round++) {
        kerf_chunk sample = written->items[random_below(random, written->count)];
        uint32_t tag = round % 2 ? sample.tag : tags[random_below(random, KERF_COUNT_OF(tags))];
        uint64_t key = round % 2 ? sample.key : random_below(random, 20);
        kerf_neighbours expected = {0}, found = kerf_chunk_find(reader, tag, key);
        for (const kerf_chunk *each = written->items; each < written->items + written->count; each++) {
            if (each->tag != tag || each->offset >= reader->end) continue;
            if (each->key <= key) expected.before = *each;
            if (each->key > key && !expected.after.offset) expected.after = *each;
        }
        assert_memory_equal(&found, &expected, sizeof found);
    }
}

TEST(the_index_finds_what_a_search_of_every_chunk_does_wherever_the_file_is_cut) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        random_stream random = {.seed = seed};
        chunk_list written = {0};
        const char *path = write_chunks(&random, 1 + random_below(&random, 2000), seed % 3 ? 5 : 1000, &written);
        for (uint64_t size = written.items[written.count - 1].offset + 48; size > 100; size = size * 3 / 5) {
            assert_int_equal(truncate(path, (off_t)size), 0);
            kerf_chunk_reader *reader = open_chunks(path);
            check_lookups(reader, &written, &random);
            assert_true(reader->damage.status == KERF_OK && reader->tail.added <= KERF_SPAN_CHUNKS);
            kerf_chunk_reader_close(reader);
        }
        kerf_array_free(written);
    }
}

TEST(a_lookup_among_a_thousand_spans_visits_no_more_than_a_bisection) {
    random_stream random = {.seed = 1};
    chunk_list written = {0};
    kerf_chunk_reader *reader = open_chunks(write_chunks(&random, 1024, 1, &written));
    assert_int_equal(reader->tail.number, 1024);
    for (size_t i = 0; i < written.count; i++) {
        uint64_t before = reader->uses;
        assert_int_equal(kerf_chunk_find(reader, written.items[i].tag, written.items[i].key).before.key,
                         written.items[i].key);
        assert_in_range(reader->uses - before, 0, 12);
    }
    kerf_chunk_reader_close(reader);
    kerf_array_free(written);
}

TEST(a_damaged_index_hides_no_chunk) {
    random_stream random = {.seed = 2};
    chunk_list written = {0};
    const char *path = write_chunks(&random, 500, 10, &written);
    kerf_chunk_reader *reader = open_chunks(path);
    int file = open(path, O_WRONLY);
    for (uint32_t i = 0; i < reader->tail.link_count; i++)
        assert_int_equal(pwrite(file, "oops", 4, (off_t)reader->tail.links[i] + KERF_CHUNK_HEADER_BYTES), 4);
    close(file);
    kerf_chunk_reader_close(reader);
    reader = open_chunks(path);
    assert_int_equal(reader->end, reader->size);
    check_lookups(reader, &written, &random);
    assert_int_equal(reader->damage.status, KERF_CORRUPT);
    kerf_chunk_reader_close(reader);
    kerf_array_free(written);
}

TEST(what_saves_have_in_common_is_stored_once_wherever_it_moves) {
    enum { SHARED = 1 << 20, SAVES = 8 };
    kerf_chunk_writer writer;
    const char *path = start_file(&writer);
    kerf_parts parts = {0};
    kerf_bytes saves[SAVES] = {{0}}, bytes = {0};
    for (uint64_t i = 0; i < SAVES; i++, bytes.count = 0) {
        random_stream own = {.seed = 1 + i}, shared = {0};
        for (uint64_t k = 0; k < 1001 * i; k++) kerf_write_u8(&saves[i], (uint8_t)random_bits(&own));
        for (size_t k = 0; k < SHARED / 8; k++) kerf_write_u64(&saves[i], random_bits(&shared));
        kerf_parts_write(&parts, &writer, &saves[i], &bytes);
        kerf_chunk_writer_add(&writer, (kerf_chunk){.tag = KERF_CHUNK_KEYFRAME, .key = i}, bytes.items, bytes.count);
    }
    end_file(&writer);
    kerf_chunk_reader *reader = open_chunks(path);
    assert_in_range(reader->size, SHARED, SHARED * 3 / 2);
    for (uint64_t i = 0; i < SAVES; i++) {
        assert_ok(kerf_parts_read(reader, kerf_chunk_find(reader, KERF_CHUNK_KEYFRAME, i).before, &bytes, NULL));
        assert_true(bytes.count == saves[i].count && memcmp(bytes.items, saves[i].items, bytes.count) == 0);
        kerf_array_free(saves[i]);
    }
    kerf_chunk_reader_close(reader);
    kerf_parts_free(&parts);
    kerf_array_free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_what_a_search_of_every_chunk_does_wherever_the_file_is_cut),
        cmocka_unit_test(a_lookup_among_a_thousand_spans_visits_no_more_than_a_bisection),
        cmocka_unit_test(a_damaged_index_hides_no_chunk),
        cmocka_unit_test(what_saves_have_in_common_is_stored_once_wherever_it_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
