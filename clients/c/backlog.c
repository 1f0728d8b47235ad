#include "backlog.h"

#include "base/memory.h"
#include "base/sort.h"

void kerf_client_backlog_add(kerf_client_backlog *backlog, uint64_t number, kerf_request_role role,
                             const uint8_t *frame, size_t size) {
    kerf_array_push(backlog->requests, (kerf_kept_request){number, role, kerf_duplicate(frame, size, 1), size});
    backlog->size += size;
}

static void close_gaps(kerf_client_backlog *backlog) {
    size_t kept = 0;
    for (size_t i = 0; i < backlog->requests.count; i++)
        if (backlog->requests.items[i].frame) backlog->requests.items[kept++] = backlog->requests.items[i];
    backlog->requests.count = kept;
    backlog->answered = 0;
}

bool kerf_client_backlog_answer(kerf_client_backlog *backlog, uint64_t number, bool accepted) {
    size_t at = KERF_PLACE_OF(backlog->requests, kerf_kept_request, number, number);
    kerf_kept_request *request = at < backlog->requests.count ? &backlog->requests.items[at] : NULL;
    if (!request || request->number != number || !request->frame) return false;
    backlog->size -= request->size;
    if (accepted && request->role != KERF_PASSES) {
        /* A subscription brings its own interest. */
        for (int role = (int)request->role; role < KERF_PASSES; role++) {
            free(backlog->standing[role].frame);
            backlog->standing[role] = role == (int)request->role ? *request : (kerf_kept_request){0};
        }
    } else {
        free(request->frame);
    }
    request->frame = NULL;
    if (2 * ++backlog->answered > backlog->requests.count) close_gaps(backlog);
    return true;
}

uint64_t kerf_client_backlog_oldest(const kerf_client_backlog *backlog) {
    for (size_t i = 0; i < backlog->requests.count; i++)
        if (backlog->requests.items[i].frame) return backlog->requests.items[i].number;
    return 0;
}

void kerf_client_backlog_write(const kerf_client_backlog *backlog, kerf_bytes *out) {
    for (size_t i = 0; i < KERF_PASSES + backlog->requests.count; i++) {
        const kerf_kept_request *request =
            i < KERF_PASSES ? &backlog->standing[i] : &backlog->requests.items[i - KERF_PASSES];
        if (request->frame) kerf_write_bytes(out, request->frame, request->size);
    }
}

void kerf_client_backlog_free(kerf_client_backlog *backlog) {
    for (size_t i = 0; i < backlog->requests.count; i++) free(backlog->requests.items[i].frame);
    for (int role = 0; role < KERF_PASSES; role++) free(backlog->standing[role].frame);
    kerf_array_free(backlog->requests);
    *backlog = (kerf_client_backlog){0};
}
