/* How many events of each kind each tick has had, for a timeline. */
#ifndef KERF_TRACK_MARKS_H
#define KERF_TRACK_MARKS_H

#include "messages/reply.h"

/* Events of further kinds get no marks. */
#define KERF_MAX_MARKED_KINDS 64
/* A block that opens just after a multiple of this is a seek point, and has the marks since the last such. */
#define KERF_MARKED_TICKS 3600

typedef struct kerf_mark_count {
    uint64_t tick, count;
    uint32_t kind;
} kerf_mark_count;

/* A zeroed one is empty. */
typedef struct kerf_marks {
    KERF_ARRAY(char *) kinds;
    KERF_ARRAY(kerf_mark_count) tallies; /* in no order */
} kerf_marks;

void kerf_marks_add(kerf_marks *marks, const char *kind, uint64_t tick, uint64_t count);
/* Writes those that were added by rising tick, as a block's `marks`; and adds what such a value holds. */
void kerf_marks_write(kerf_writer *writer, const kerf_marks *marks, uint64_t from);
void kerf_marks_read(kerf_marks *marks, const kerf_value *value);

/* One for each kind in each of `slots` equal parts of the ticks `from` to `to`, by tick. They lie in the arena. */
const kerf_mark *kerf_marks_gather(const kerf_marks *marks, uint64_t from, uint64_t to, size_t slots, kerf_arena *arena,
                                   size_t *count);
void kerf_marks_free(kerf_marks *marks);

#endif
