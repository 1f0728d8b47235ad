#include "room/letter.h"

kerf_letter *kerf_letter_create(kerf_mailbox *from, kerf_seat *seat, size_t size) {
    kerf_letter *letter = KERF_NEW(kerf_letter, 1);
    letter->from = from ? kerf_mailbox_retain(from) : NULL;
    letter->seat = kerf_seat_retain(seat);
    letter->size = size;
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
