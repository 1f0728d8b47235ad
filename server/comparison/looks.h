/* Compares how a track draws a body with how the replay's would be drawn: its material and its triangles. */
#ifndef KERF_COMPARISON_LOOKS_H
#define KERF_COMPARISON_LOOKS_H

#include "track/picture.h"

/* Digests of the pairs that were found alike, so that each is examined once. A zeroed one is empty. */
typedef kerf_id_map kerf_likenesses;

/* Both take what was read from a track, and give the first field that differs, or NULL. */
const char *kerf_fault_of_looks(kerf_likenesses *known, const kerf_pictured *item, const kerf_body_state *body);
const char *kerf_fault_of_soft_looks(kerf_likenesses *known, const kerf_pictured *item,
                                     const kerf_soft_body_state *body);

/* Whether two values would be written the same. NULL equals only NULL. */
bool kerf_values_are_equal(const kerf_value *a, const kerf_value *b);

#endif
