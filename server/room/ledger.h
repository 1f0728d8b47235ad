/* What came of a client's numbered requests, so that one that is sent again is answered again, but not applied. */
#ifndef KERF_ROOM_LEDGER_H
#define KERF_ROOM_LEDGER_H

#include "base/array.h"
#include "messages/reply.h"

/* At least the newest so many are kept. */
#define KERF_KEPT_OUTCOMES 1024

typedef struct kerf_outcome {
    uint64_t seq;
    struct kerf_letter *pending; /* until it has been answered */
    uint64_t tick, id;
    char *texts; /* an error's place and then its message, or a warning; or NULL */
    uint64_t *ids;
    size_t id_count;
    kerf_status status;
} kerf_outcome;

/* By rising `seq`. A zeroed one is empty. */
typedef KERF_ARRAY(kerf_outcome) kerf_ledger;

/* The highest so far, or 0. */
uint64_t kerf_ledger_last(const kerf_ledger *ledger);
/* `seq` must be higher than that. */
void kerf_ledger_open(kerf_ledger *ledger, uint64_t seq, struct kerf_letter *pending);
/* An empty place for any `seq`, whose earlier outcome goes. */
kerf_outcome *kerf_ledger_insert(kerf_ledger *ledger, uint64_t seq);
/* NULL if it never came, or has been forgotten. */
kerf_outcome *kerf_ledger_find(const kerf_ledger *ledger, uint64_t seq);
void kerf_ledger_free(kerf_ledger *ledger);

void kerf_outcome_store(kerf_outcome *outcome, const kerf_ok *ok, const kerf_error *error);
/* The result points into the outcome. */
kerf_ok kerf_outcome_recall(const kerf_outcome *outcome, kerf_error *error);

#endif
