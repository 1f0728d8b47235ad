#include "room/ledger.h"

#include "base/error.h"

#include <string.h>

uint64_t kerf_ledger_last(const kerf_ledger *ledger) {
    return ledger->count ? ledger->items[ledger->count - 1].seq : 0;
}

static void forget(kerf_outcome *outcome) {
    free(outcome->texts);
    free(outcome->ids);
}

static void forget_oldest(kerf_ledger *ledger, size_t count) {
    for (size_t i = 0; i < count; i++) forget(&ledger->items[i]);
    ledger->count -= count;
    if (ledger->count) memmove(ledger->items, ledger->items + count, ledger->count * sizeof *ledger->items);
}

void kerf_ledger_open(kerf_ledger *ledger, uint64_t seq, struct kerf_letter *pending) {
    if (ledger->count == (size_t)2 * KERF_KEPT_OUTCOMES) forget_oldest(ledger, KERF_KEPT_OUTCOMES);
    kerf_array_push(*ledger, (kerf_outcome){.seq = seq, .pending = pending});
}

static int compare(const void *seq, const void *outcome) {
    uint64_t a = *(const uint64_t *)seq, b = ((const kerf_outcome *)outcome)->seq;
    return (a > b) - (a < b);
}

kerf_outcome *kerf_ledger_find(const kerf_ledger *ledger, uint64_t seq) {
    return ledger->count ? bsearch(&seq, ledger->items, ledger->count, sizeof *ledger->items, compare) : NULL;
}

kerf_outcome *kerf_ledger_insert(kerf_ledger *ledger, uint64_t seq) {
    kerf_outcome *place = kerf_ledger_find(ledger, seq);
    if (place) {
        forget(place);
    } else {
        kerf_ledger_open(ledger, seq, NULL);
        for (place = &ledger->items[ledger->count - 1]; place > ledger->items && place[-1].seq > seq; place--)
            place[0] = place[-1];
    }
    *place = (kerf_outcome){.seq = seq};
    return place;
}

void kerf_ledger_free(kerf_ledger *ledger) {
    forget_oldest(ledger, ledger->count);
    kerf_array_free(*ledger);
}

void kerf_outcome_store(kerf_outcome *outcome, const kerf_ok *ok, const kerf_error *error) {
    *outcome = (kerf_outcome){.seq = outcome->seq, .tick = ok->tick, .id = ok->id, .status = error->status};
    if (error->status == KERF_OK) {
        outcome->texts = kerf_duplicate_text(ok->warning);
        outcome->id_count = ok->id_count;
        if (ok->id_count) outcome->ids = kerf_duplicate(ok->ids, ok->id_count, sizeof *ok->ids);
        return;
    }
    char *at = outcome->texts = KERF_NEW(char, kerf_text_size(error->place) + kerf_text_size(error->message));
    kerf_pack_text(&at, error->place);
    kerf_pack_text(&at, error->message);
}

kerf_ok kerf_outcome_recall(const kerf_outcome *outcome, kerf_error *error) {
    error->status = outcome->status;
    if (outcome->status != KERF_OK)
        kerf_error_set(error, outcome->status, outcome->texts, "%s", outcome->texts + strlen(outcome->texts) + 1);
    return (kerf_ok){.tick = outcome->tick,
                     .id = outcome->id,
                     .ids = outcome->ids,
                     .id_count = outcome->id_count,
                     .warning = outcome->texts};
}
