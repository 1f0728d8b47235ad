/* An error as the keys `code`, `place` and `message` of a map, for another node to pass on. */
#ifndef KERF_ROOM_REFUSAL_H
#define KERF_ROOM_REFUSAL_H

#include "wire/writer.h"

/* The map must be open. */
void kerf_put_error(kerf_writer *writer, const kerf_error *error);
/* A code that is not known reads as KERF_INVALID. */
void kerf_read_error(const kerf_value *map, kerf_error *error);

#endif
