/* Every message that the server sends, but for events. */
#ifndef KERF_TYPES_SERVER_MESSAGES_H
#define KERF_TYPES_SERVER_MESSAGES_H

#include "schema/schema.h"

/* Each list ends with NULL. A reply repeats its request's `req`, and a notice comes unasked. */
extern const kerf_schema *const kerf_replies[], *const kerf_notices[];

#endif
