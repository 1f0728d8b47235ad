/* Checking, copying and storing materials. */
#ifndef KERF_BASE_MATERIAL_H
#define KERF_BASE_MATERIAL_H

#include "base/bytes.h"

/* A failure's place starts with "material". */
kerf_status kerf_material_check(const kerf_material *material, kerf_error *error);

/* A copy whose text is a shared block. Give that back with kerf_material_free. */
kerf_material kerf_material_copy(const kerf_material *material);
void kerf_material_free(kerf_material *material);

/* Of its numbers. */
uint64_t kerf_material_hash(uint64_t hash, const kerf_material *material);

/* Its number in every record of a save that has one. */
enum { KERF_SAVED_MATERIAL = 100 };

void kerf_material_write(kerf_bytes *out, const kerf_material *material);
/* The text stays in the reader's bytes. A material that fails the check fails the reader. */
kerf_material kerf_material_read(kerf_reader *in);

#endif
