/* JSON Schemas (draft 7) of scenes and messages, for editors and validators. They hold what each row allows; the rules
 * that span rows are left to `kerf check`. */
#ifndef KERF_TYPES_JSON_SCHEMA_H
#define KERF_TYPES_JSON_SCHEMA_H

#include "base/bytes.h"
#include "kerf/types.h"

/* Appends that of `scene`, `client` or `server`. Fails for any other subject. */
kerf_status kerf_json_schema_write(const char *subject, kerf_bytes *out, kerf_error *error);

#endif
