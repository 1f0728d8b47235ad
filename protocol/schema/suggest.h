/* Finds the known word that is nearest to an unknown one. */
#ifndef KERF_SCHEMA_SUGGEST_H
#define KERF_SCHEMA_SUGGEST_H

#include "kerf/types.h"

/* Set `word`, and zero the rest. */
typedef struct kerf_suggestion {
    const char *word;
    const char *nearest;
    size_t distance;
    char known[320]; /* the candidates, as far as they fit */
} kerf_suggestion;

void kerf_suggestion_consider(kerf_suggestion *suggestion, const char *candidate);
/* The nearest candidate, if the word could be a slip for it; or NULL. */
const char *kerf_suggestion_likely(const kerf_suggestion *suggestion);
/* Fails with KERF_INVALID: `unknown key "velocty"; did you mean "velocity"?`. */
kerf_status kerf_suggestion_fail(const kerf_suggestion *suggestion, const char *noun, const char *place,
                                 kerf_error *error);

#endif
