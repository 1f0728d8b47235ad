/* The shapes and materials of a track, read from its records as they are wanted. */
#ifndef KERF_TRACK_LIBRARY_H
#define KERF_TRACK_LIBRARY_H

#include "broadcast/stored.h"
#include "packed/id_map.h"
#include "track/source.h"

/* A zeroed one is empty. */
typedef struct kerf_library {
    kerf_id_map stored;  /* by key; it has a reference to each */
    kerf_id_map records; /* by id: those read since it was last tidied */
    size_t stored_bytes, record_bytes;
    size_t tidy_bytes; /* what `stored_bytes` was then */
} kerf_library;

/* The result holds until the library is next tidied, unless it is retained. */
kerf_status kerf_library_find(kerf_library *library, const kerf_track_source *source, uint64_t key, bool shape,
                              kerf_stored **stored, kerf_error *error);
/* Forgets the records and, once enough has been added, all that nothing else holds. */
void kerf_library_tidy(kerf_library *library);
void kerf_library_free(kerf_library *library);

#endif
