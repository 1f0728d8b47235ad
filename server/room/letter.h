/* A request on its way through a room. */
#ifndef KERF_ROOM_LETTER_H
#define KERF_ROOM_LETTER_H

#include "room/mailbox.h"
#include "room/seat.h"
#include "simulation/simulation.h"

typedef struct kerf_letter {
    kerf_order order;
    kerf_mailbox *from;         /* NULL for a command of the server's own, which gets no reply */
    kerf_seat *seat;            /* or NULL */
    size_t size;                /* of its message */
    uint64_t tick;              /* that it waits for */
    bool holds;                 /* whether its client's next request waits for the reply */
    bool numbered;              /* whether it stands in its seat's ledger */
    bool unrecorded;            /* whether it has opened a room whose recording could not be started */
    bool put_off;               /* of a `subscribe`: whether it waits for its shapes to be packed */
    struct kerf_letter *repeat; /* the same request, sent again while this one waits; or NULL */
} kerf_letter;

typedef KERF_ARRAY(kerf_letter *) kerf_letters;

kerf_letter *kerf_letter_create(kerf_mailbox *from, kerf_seat *seat, size_t size);
/* A prepared command of the server's own, about a seat or none; or one that holds an error. */
kerf_letter *kerf_letter_of_command(const void *json, size_t size, kerf_seat *seat, const kerf_loader *loader);
/* NULL is allowed. */
void kerf_letter_free(kerf_letter *letter);

#endif
