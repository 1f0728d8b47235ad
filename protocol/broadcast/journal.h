/* What has come and gone in a catalog, so that a viewer that keeps up need not search for it. */
#ifndef KERF_BROADCAST_JOURNAL_H
#define KERF_BROADCAST_JOURNAL_H

#include "base/array.h"

#include <stdint.h>

typedef enum kerf_note_kind {
    KERF_NOTE_GONE,  /* an entity */
    KERF_NOTE_MOVED, /* an entity, to another tile */
    KERF_NOTE_TILE,  /* it is new, or has grown */
    KERF_NOTE_SHAPE, /* these two are out of use */
    KERF_NOTE_MATERIAL
} kerf_note_kind;

typedef struct kerf_note {
    uint64_t serial, id;
    kerf_note_kind kind;
} kerf_note;

typedef struct kerf_journal {
    uint64_t serial;             /* counts the catalog's updates, and dates all that is in it */
    uint64_t trimmed;            /* every later serial's notes are here */
    KERF_ARRAY(kerf_note) notes; /* oldest first */
} kerf_journal;

static inline void kerf_journal_note(kerf_journal *journal, kerf_note_kind kind, uint64_t id) {
    kerf_array_push(journal->notes, (kerf_note){journal->serial, id, kind});
}

#endif
