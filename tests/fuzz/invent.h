/* Invents objects from the schema tables, so that a new key or command is fuzzed from the day that it is added. */
#ifndef KERF_FUZZ_INVENT_H
#define KERF_FUZZ_INVENT_H

#include "dice.h"
#include "schema/schema.h"

/* A small world, with an entity of each kind under the names that inventions use. It is JSON with ' for ". */
extern const char fuzz_furnished_scene[];

/* Most inventions pass their table's checks. A few of their numbers lie at the ends of their ranges. */
kerf_value fuzz_invent(fuzz_dice *dice, const kerf_schema *schema, kerf_arena *arena);
kerf_value fuzz_invent_field(fuzz_dice *dice, const kerf_field *field, kerf_arena *arena);

#endif
