#include "track/marks.h"

#include "base/sort.h"

#include <string.h>

void kerf_marks_add(kerf_marks *marks, const char *kind, uint64_t tick, uint64_t count) {
    if (!kind || !count) return;
    uint32_t index = 0;
    while (index < marks->kinds.count && strcmp(marks->kinds.items[index], kind) != 0) index++;
    if (index == KERF_MAX_MARKED_KINDS) return;
    if (index == marks->kinds.count) {
        char *copy = kerf_duplicate_text(kind);
        kerf_array_push(marks->kinds, copy);
    }
    for (size_t i = marks->tallies.count; i-- && marks->tallies.items[i].tick == tick;) {
        if (marks->tallies.items[i].kind != index) continue;
        marks->tallies.items[i].count += count;
        return;
    }
    kerf_array_push(marks->tallies, (kerf_mark_count){tick, count, index});
}

void kerf_marks_write(kerf_writer *writer, const kerf_marks *marks, uint64_t from) {
    kerf_open_map(writer);
    kerf_put_integer(kerf_key(writer, "from"), from);
    kerf_open_map(kerf_key(writer, "events"));
    for (size_t kind = 0; kind < marks->kinds.count; kind++) {
        kerf_open_list(kerf_key(writer, marks->kinds.items[kind]));
        uint64_t tick = from;
        for (size_t i = 0; i < marks->tallies.count; i++) {
            const kerf_mark_count *tally = &marks->tallies.items[i];
            if (tally->kind != kind) continue;
            kerf_put_integer(writer, tally->tick - tick);
            kerf_put_integer(writer, tally->count);
            tick = tally->tick;
        }
        kerf_close(writer);
    }
    kerf_close(writer);
    kerf_close(writer);
}

void kerf_marks_read(kerf_marks *marks, const kerf_value *value) {
    const kerf_value *events = kerf_value_get(value, "events");
    for (uint32_t kind = 0; events && events->kind == KERF_VALUE_MAP && kind < events->count; kind++) {
        kerf_value numbers = kerf_value_list(&events->members[kind].value);
        uint64_t tick = kerf_value_whole(kerf_value_get(value, "from"));
        for (uint32_t i = 0; i + 1 < numbers.count; i += 2) {
            tick += kerf_value_whole(&numbers.items[i]);
            kerf_marks_add(marks, events->members[kind].key, tick, kerf_value_whole(&numbers.items[i + 1]));
        }
    }
}

const kerf_mark *kerf_marks_gather(const kerf_marks *marks, uint64_t from, uint64_t to, size_t slots, kerf_arena *arena,
                                   size_t *count) {
    size_t cell_count = slots * marks->kinds.count;
    kerf_mark *cells = KERF_ARENA_ZEROED(arena, kerf_mark, cell_count);
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, cell_count);
    for (size_t i = 0; i < marks->tallies.count; i++) {
        const kerf_mark_count *tally = &marks->tallies.items[i];
        if (tally->tick < from || tally->tick > to) continue;
        /* Ticks stay below 2^53, and slots are at most 2^11. */
        size_t slot = (size_t)((tally->tick - from) * slots / (to - from + 1));
        kerf_mark *cell = &cells[slot * marks->kinds.count + tally->kind];
        if (!cell->count || tally->tick < cell->tick) cell->tick = tally->tick;
        cell->event = marks->kinds.items[tally->kind];
        cell->count += tally->count;
    }
    *count = 0;
    for (uint32_t i = 0; i < cell_count; i++)
        if (cells[i].count) order[(*count)++] = (kerf_keyed){cells[i].tick, i};
    kerf_sort(order, *count, arena);
    kerf_mark *sorted = KERF_ARENA_NEW(arena, kerf_mark, *count + 1);
    for (size_t i = 0; i < *count; i++) sorted[i] = cells[order[i].index];
    return sorted;
}

void kerf_marks_free(kerf_marks *marks) {
    for (size_t i = 0; i < marks->kinds.count; i++) free(marks->kinds.items[i]);
    kerf_array_free(marks->kinds);
    kerf_array_free(marks->tallies);
}
