/* Writes the SDKs' message types. The files are committed, and the test `protocol.docs` keeps them current. */
#ifndef KERF_TYPES_SOURCES_H
#define KERF_TYPES_SOURCES_H

#include "types/typebook.h"

#define KERF_GENERATED_NOTICE                                                                                          \
    "Generated from the schema's tables by protocol/types. Do not edit: see docs/contributing.md."

void kerf_write_typescript(kerf_typebook *book, kerf_bytes *out);
void kerf_write_python_types(kerf_typebook *book, kerf_bytes *out);
/* A method for each command and query. */
void kerf_write_python_methods(kerf_typebook *book, kerf_bytes *out);
void kerf_write_csharp(kerf_typebook *book, kerf_bytes *out);

/* For the writers above. */
void kerf_emit(kerf_bytes *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds a type from its pattern, in which @ stands for the member's objects and ? for its quoted choices. */
void kerf_emit_type(kerf_bytes *out, const char *pattern, const kerf_type_member *member, const char *between);

#endif
