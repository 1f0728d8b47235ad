#include "recording/span.h"

#include "base/memory.h"

enum { BYTES_OF_A_CHUNK = 20 };

uint64_t kerf_span_start(const kerf_span *span) { return span->link_count ? span->links[span->link_count - 1] : 0; }

static size_t place_of(const kerf_span *span, uint32_t tag) {
    size_t at = 0;
    while (at < span->series.count && span->series.items[at].items[0].tag != tag) at++;
    return at;
}

const kerf_series *kerf_span_series(const kerf_span *span, uint32_t tag) {
    size_t at = place_of(span, tag);
    return at < span->series.count ? &span->series.items[at] : NULL;
}

kerf_chunk kerf_span_last(const kerf_span *span, uint32_t tag) {
    const kerf_series *series = kerf_span_series(span, tag);
    return series ? series->items[series->count - 1] : (kerf_chunk){0};
}

bool kerf_span_add(kerf_span *span, kerf_chunk chunk) {
    size_t at = place_of(span, chunk.tag);
    if (at == KERF_MAX_TAGS) return false;
    if (at == span->series.count) kerf_array_push(span->series, (kerf_series){0});
    kerf_series *series = &span->series.items[at];
    if (series->count && chunk.key < series->items[series->count - 1].key) return false;
    kerf_array_push(*series, chunk);
    span->added++;
    return true;
}

/* Span n links to n - 1, and to what that becomes as its lowest set bits are cleared one by one. */
void kerf_span_advance(kerf_span *span, uint64_t offset) {
    if (span->number) span->link_count -= (uint32_t)__builtin_ctzll(span->number);
    span->links[span->link_count++] = offset;
    span->number++;
    span->added = 0;
    for (size_t i = 0; i < span->series.count; i++) {
        kerf_series *series = &span->series.items[i];
        series->items[0] = series->items[series->count - 1];
        series->count = 1;
    }
}

void kerf_span_write(const kerf_span *span, kerf_bytes *out) {
    for (uint32_t i = 0; i < span->link_count; i++) kerf_write_u64(out, span->links[i]);
    for (size_t i = 0; i < span->series.count; i++) {
        const kerf_series *series = &span->series.items[i];
        kerf_write_u32(out, series->items[0].tag);
        kerf_write_u32(out, (uint32_t)series->count);
        kerf_chunk last = {0};
        for (size_t k = 0; k < series->count; last = series->items[k++]) {
            kerf_write_u64(out, series->items[k].offset - last.offset);
            kerf_write_u64(out, series->items[k].key - last.key);
            kerf_write_u32(out, series->items[k].ticks);
        }
    }
}

bool kerf_span_read(kerf_span *span, kerf_chunk index, const kerf_bytes *payload) {
    kerf_span_free(span);
    kerf_reader in = kerf_reader_of(payload);
    span->number = index.key;
    for (int left = index.key ? __builtin_popcountll(index.key - 1) + 1 : 0; left; left--) {
        uint64_t link = kerf_read_u64(&in);
        if (!kerf_read_expect(&in, link > kerf_span_start(span) && link < index.offset)) return false;
        span->links[span->link_count++] = link;
    }
    while (in.at < in.size && !in.failed) {
        kerf_chunk chunk = {.tag = kerf_read_u32(&in)};
        for (uint32_t left = kerf_read_count(&in, BYTES_OF_A_CHUNK); left; left--) {
            chunk.offset += kerf_read_u64(&in);
            chunk.key += kerf_read_u64(&in);
            chunk.ticks = kerf_read_u32(&in);
            bool possible = chunk.offset && chunk.offset < index.offset && chunk.key <= KERF_MAX_CHUNK_KEY;
            if (!possible || !kerf_span_add(span, chunk)) return false;
        }
    }
    return !in.failed;
}

void kerf_span_copy(kerf_span *span, const kerf_span *original) {
    *span = *original;
    span->series.items = KERF_NEW(kerf_series, original->series.count);
    span->series.capacity = original->series.count;
    for (size_t i = 0; i < span->series.count; i++) {
        const kerf_series *series = &original->series.items[i];
        span->series.items[i] = (kerf_series){kerf_duplicate(series->items, series->count, sizeof(kerf_chunk)),
                                              series->count, series->count};
    }
}

void kerf_span_free(kerf_span *span) {
    for (size_t i = 0; i < span->series.count; i++) kerf_array_free(span->series.items[i]);
    kerf_array_free(span->series);
    memset(span, 0, sizeof *span);
}
