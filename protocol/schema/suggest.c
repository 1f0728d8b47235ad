#include "schema/suggest.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum { COMPARED_BYTES = 40, NEAR_EDITS = 2 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static int folded(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
static bool same(char a, char b) { return folded(a) == folded(b); }

/* Insertions, deletions, changes and swaps of neighbours (Damerau, 1964), ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = least(strlen(a), COMPARED_BYTES), columns = least(strlen(b), COMPARED_BYTES);
    size_t edits[COMPARED_BYTES + 1][COMPARED_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j)
                best =
                    least(least(edits[i - 1][j], edits[i][j - 1]) + 1, edits[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

void kerf_suggestion_consider(kerf_suggestion *suggestion, const char *candidate) {
    const char *word = suggestion->word;
    size_t distance = edit_distance(word, candidate);
    bool contained = strlen(word) >= 3 && (strstr(candidate, word) || strstr(word, candidate));
    if (contained) distance = least(distance, NEAR_EDITS);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
    size_t used = strlen(suggestion->known);
    snprintf(suggestion->known + used, sizeof suggestion->known - used, "%s%s", used ? ", " : "", candidate);
}

const char *kerf_suggestion_likely(const kerf_suggestion *suggestion) {
    return suggestion->distance <= NEAR_EDITS ? suggestion->nearest : NULL;
}

kerf_status kerf_suggestion_fail(const kerf_suggestion *suggestion, const char *noun, const char *place,
                                 kerf_error *error) {
    const char *word = suggestion->word, *nearest = suggestion->nearest;
    if (!nearest) return kerf_fail(error, KERF_INVALID, place, "unknown %s \"%.64s\"; there are none here", noun, word);
    if (kerf_suggestion_likely(suggestion))
        return kerf_fail(error, KERF_INVALID, place, "unknown %s \"%.64s\"; did you mean \"%s\"?", noun, word, nearest);
    return kerf_fail(error, KERF_INVALID, place, "unknown %s \"%.64s\"; the nearest is \"%s\", of: %s", noun, word,
                     nearest, suggestion->known);
}
