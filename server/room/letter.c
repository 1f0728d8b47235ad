#include "room/letter.h"

#include "base/error.h"

kerf_letter *kerf_letter_create(kerf_mailbox *from, kerf_seat *seat, size_t size) {
    kerf_letter *letter = KERF_NEW(kerf_letter, 1);
    letter->from = from ? kerf_mailbox_retain(from) : NULL;
    letter->seat = kerf_seat_retain(seat);
    letter->size = size;
    return letter;
}

static kerf_status read_command(kerf_request *request, const void *json, size_t size, const kerf_loader *loader,
                                kerf_error *error) {
    KERF_TRY(kerf_request_read(request, KERF_FORMAT_JSON, json, size, error));
    request->seq = 0;
    if (request->spec.type != KERF_REQUEST_COMMAND) return kerf_fail(error, KERF_INVALID, "type", "must be a command");
    if (request->spec.command.tick)
        return kerf_fail(error, KERF_INVALID, "tick", "must be left out: it is for this one");
    return kerf_request_prepare(request, loader, error);
}

kerf_letter *kerf_letter_of_command(const void *json, size_t size, kerf_seat *seat, const kerf_loader *loader) {
    kerf_letter *letter = kerf_letter_create(NULL, seat, size);
    letter->order.error.status = read_command(&letter->order.request, json, size, loader, &letter->order.error);
    return letter;
}

void kerf_letter_free(kerf_letter *letter) {
    if (!letter) return;
    kerf_letter_free(letter->repeat);
    kerf_document_free(&letter->order.request.document);
    if (letter->from) kerf_mailbox_release(letter->from);
    kerf_seat_release(letter->seat);
    free(letter);
}
