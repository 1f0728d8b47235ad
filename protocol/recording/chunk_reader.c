#include "recording/chunk_reader.h"

#include "base/error.h"
#include "base/sort.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WINDOW_BYTES = 1 << 16 };

/* Leaves them in `stored`. */
static kerf_status read_at(kerf_chunk_reader *reader, uint64_t offset, size_t size, kerf_error *error) {
    kerf_array_reserve(reader->stored, size + 1);
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(reader->file, reader->stored.items + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return kerf_fail(error, KERF_CORRUPT, "", "can't be read: %s", got ? strerror(errno) : "it has shrunk");
    }
    return KERF_OK;
}

static size_t window(uint64_t size) { return size < WINDOW_BYTES ? (size_t)size : WINDOW_BYTES; }

/* After a power cut, a file may be longer than what reached the disk. */
static bool only_zeros_follow(kerf_chunk_reader *reader, uint64_t offset) {
    for (; offset < reader->size; offset += WINDOW_BYTES) {
        size_t size = window(reader->size - offset);
        if (read_at(reader, offset, size, NULL) != KERF_OK) return false;
        for (size_t i = 0; i < size; i++)
            if (reader->stored.items[i]) return false;
    }
    return true;
}

kerf_status kerf_chunk_header_at(kerf_chunk_reader *reader, uint64_t offset, kerf_chunk_header *header,
                                 kerf_error *error) {
    if (offset + KERF_CHUNK_HEADER_BYTES > reader->size) return KERF_NOT_FOUND;
    KERF_TRY(read_at(reader, offset, KERF_CHUNK_HEADER_BYTES, error));
    kerf_error cause;
    if (kerf_chunk_read_header(reader->stored.items, reader->salt, offset, header, &cause) == KERF_OK)
        return kerf_chunk_end(header) <= reader->size ? KERF_OK : KERF_NOT_FOUND;
    if (only_zeros_follow(reader, offset)) return KERF_NOT_FOUND;
    if (error) *error = cause;
    return KERF_CORRUPT;
}

kerf_status kerf_chunk_read_after(kerf_chunk_reader *reader, const kerf_chunk_header *header, kerf_bytes *payload,
                                  kerf_error *error) {
    KERF_TRY(read_at(reader, header->chunk.offset + KERF_CHUNK_HEADER_BYTES, header->stored_size, error));
    return kerf_chunk_unpack(header, reader->stored.items, payload, error);
}

kerf_status kerf_chunk_read(kerf_chunk_reader *reader, kerf_chunk chunk, kerf_bytes *payload, kerf_error *error) {
    kerf_chunk_header header = {0};
    kerf_status status = kerf_chunk_header_at(reader, chunk.offset, &header, error);
    if (status == KERF_CORRUPT) return status;
    if (status != KERF_OK || header.chunk.tag != chunk.tag || header.chunk.key != chunk.key ||
        header.chunk.ticks != chunk.ticks)
        return kerf_damaged_at(chunk.offset, "a chunk is not what the index says", error);
    return kerf_chunk_read_after(reader, &header, payload, error);
}

kerf_status kerf_chunk_read_numbered(kerf_chunk_reader *reader, uint32_t tag, uint64_t key, uint64_t wanted_at,
                                     kerf_bytes *payload, kerf_error *error) {
    kerf_chunk chunk = kerf_chunk_find(reader, tag, key).before;
    if (chunk.offset && chunk.key == key) return kerf_chunk_read(reader, chunk, payload, error);
    return kerf_damaged_at(wanted_at, "a chunk refers to one that is missing", error);
}

/* ---- Opening ---- */

static bool read_span(kerf_chunk_reader *reader, uint64_t offset, kerf_chunk_header *header, kerf_span *span) {
    kerf_bytes payload = {0};
    bool sound = kerf_chunk_header_at(reader, offset, header, NULL) == KERF_OK &&
                 header->chunk.tag == KERF_CHUNK_INDEX &&
                 kerf_chunk_read_after(reader, header, &payload, NULL) == KERF_OK &&
                 kerf_span_read(span, header->chunk, &payload);
    kerf_array_free(payload);
    return sound;
}

/* The last place before `limit` where an index chunk's tag stands, or 0. */
static uint64_t find_index_tag(kerf_chunk_reader *reader, uint64_t limit) {
    static const char tag[4] = {'I', 'N', 'D', 'X'};
    for (; limit > KERF_FILE_HEADER_BYTES; limit -= window(limit) - sizeof tag) {
        size_t size = window(limit);
        if (read_at(reader, limit - size, size, NULL) != KERF_OK) break;
        const uint8_t *start = reader->stored.items, *last = NULL;
        for (const uint8_t *at = start; (at = memmem(at, size - (size_t)(at - start), tag, sizeof tag)); at++)
            last = at;
        if (last) return limit - size + (size_t)(last - start);
    }
    return 0;
}

/* Adds the chunks from this offset on to the tail. */
static void walk(kerf_chunk_reader *reader, uint64_t offset) {
    kerf_chunk_header header;
    for (; kerf_chunk_header_at(reader, offset, &header, &reader->damage) == KERF_OK;
         offset = kerf_chunk_end(&header)) {
        if (header.chunk.tag == KERF_CHUNK_INDEX) {
            if (reader->damage.status == KERF_OK) kerf_damaged_at(offset, "its index is unsound", &reader->damage);
        } else if (!kerf_span_add(&reader->tail, header.chunk)) {
            kerf_damaged_at(offset, "a chunk is out of place", &reader->damage);
            break;
        }
        reader->last = header.chunk;
    }
    reader->end = offset;
}

static void walk_from_the_start(kerf_chunk_reader *reader) {
    kerf_span_free(&reader->tail);
    walk(reader, KERF_FILE_HEADER_BYTES);
}

kerf_status kerf_chunk_reader_open(kerf_chunk_reader *reader, int file, kerf_error *error) {
    reader->file = file;
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
        return kerf_fail(error, KERF_INVALID, "", "is not a regular file; name a .kerf file");
    reader->size = (uint64_t)facts.st_size;
    size_t size = reader->size < KERF_FILE_HEADER_BYTES ? (size_t)reader->size : KERF_FILE_HEADER_BYTES;
    KERF_TRY(read_at(reader, 0, size, error));
    KERF_TRY(kerf_container_read_header(reader->stored.items, size, &reader->salt, error));

    kerf_chunk_header header;
    uint64_t offset = find_index_tag(reader, reader->size);
    while (offset && !read_span(reader, offset, &header, &reader->tail)) offset = find_index_tag(reader, offset);
    if (offset) {
        kerf_span_advance(&reader->tail, offset);
        walk(reader, kerf_chunk_end(&header));
    } else {
        walk_from_the_start(reader);
    }
    for (size_t i = 0; i < reader->tail.series.count; i++)
        KERF_TRY(kerf_chunk_check_tag(reader->tail.series.items[i].items[0].tag, error));
    return KERF_OK;
}

void kerf_chunk_reader_close(kerf_chunk_reader *reader) {
    for (size_t i = 0; i < KERF_KEPT_SPANS; i++) kerf_span_free(&reader->kept[i].span);
    kerf_span_free(&reader->tail);
    kerf_array_free(reader->stored);
    close(reader->file);
}

/* ---- Finding ---- */

/* It holds until the next call. NULL if it is damaged. */
static const kerf_span *span_at(kerf_chunk_reader *reader, uint64_t offset) {
    struct kerf_kept_span *chosen = reader->kept;
    for (struct kerf_kept_span *each = chosen; each < reader->kept + KERF_KEPT_SPANS && chosen->offset != offset;
         each++)
        if (each->offset == offset || each->used < chosen->used) chosen = each;
    chosen->used = ++reader->uses;
    kerf_chunk_header header;
    if (chosen->offset != offset) chosen->offset = read_span(reader, offset, &header, &chosen->span) ? offset : 0;
    return chosen->offset ? &chosen->span : NULL;
}

/* Whether a chunk of an earlier span has passed the key already. */
static bool lies_past(const kerf_span *span, uint32_t tag, uint64_t key) {
    const kerf_series *series = kerf_span_series(span, tag);
    return series && series->items[0].offset < kerf_span_start(span) && series->items[0].key > key;
}

/* For a tail that lies past the key: the last span that does not, by bisection. NULL if the way there is damaged. */
static const kerf_span *find_span(kerf_chunk_reader *reader, uint32_t tag, uint64_t key) {
    kerf_span past = reader->tail; /* for its links alone */
    uint64_t early = 0;
    for (uint32_t i = 0; i < past.link_count;) {
        uint64_t link = past.links[i++];
        if (link <= early) continue;
        const kerf_span *span = span_at(reader, link);
        if (!span) return NULL;
        if (lies_past(span, tag, key)) {
            past = *span;
            i = 0;
        } else {
            early = link;
        }
    }
    return early ? span_at(reader, early) : NULL;
}

kerf_neighbours kerf_chunk_find(kerf_chunk_reader *reader, uint32_t tag, uint64_t key) {
    if (key > KERF_MAX_CHUNK_KEY) key = KERF_MAX_CHUNK_KEY;
    bool earlier = lies_past(&reader->tail, tag, key);
    const kerf_span *span = earlier ? find_span(reader, tag, key) : &reader->tail;
    if (earlier && !span) { /* the index only saves time, so its loss must cost no more than that */
        uint64_t last_index = kerf_span_start(&reader->tail);
        walk_from_the_start(reader);
        if (reader->damage.status == KERF_OK) kerf_damaged_at(last_index, "its index is unsound", &reader->damage);
        span = &reader->tail;
    }
    kerf_neighbours found = {0};
    const kerf_series *series = kerf_span_series(span, tag);
    if (!series) return found;
    size_t passed = KERF_PLACE_OF(*series, kerf_chunk, key, key + 1);
    if (passed) found.before = series->items[passed - 1];
    if (passed < series->count) found.after = series->items[passed];
    return found;
}
