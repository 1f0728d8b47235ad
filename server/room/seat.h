/* A client's place in a room. It outlasts a connection, so that `resume` can bring the client back to it. */
#ifndef KERF_ROOM_SEAT_H
#define KERF_ROOM_SEAT_H

#include "admission/token.h"
#include "messages/request.h"
#include "room/ledger.h"

#include <stdatomic.h>

#define KERF_RESUME_KEY_DIGITS 32

/* All that a recording is told of a key, since others may come to read that. */
typedef struct kerf_key_digest {
    uint8_t bytes[32];
} kerf_key_digest;

/* The body that an admin has spawned under its guest's name. */
typedef struct kerf_stand_in {
    bool spawned, walks, drives;
} kerf_stand_in;

typedef struct kerf_seat {
    atomic_size_t references;

    /* Fixed. */
    uint64_t client;
    kerf_claims grant;
    char key[KERF_RESUME_KEY_DIGITS + 1]; /* of no use if the seat has come from a recording */
    kerf_key_digest key_digest;
    char player[KERF_MAX_NAME_BYTES + 1]; /* its name, and its character's; empty if it is no player */

    /* The I/O thread's. */
    struct kerf_session *session; /* or NULL, while the client is away */
    uint64_t away_since;
    bool expected;    /* whether it is away only because its room has moved, and so is not halted yet */
    double allowance; /* requests that it may send now */
    uint64_t allowance_time;
    kerf_stand_in stand_in;
    atomic_bool gone; /* from its room, for good; the turn may read it */
    size_t intake;    /* bytes read since the last sweep */

    /* The turn's. */
    kerf_ledger ledger;
    size_t waiting;     /* commands, for their tick */
    uint64_t last_tick; /* the latest that a `move` or `drive` has asked for */
    bool noted;         /* in the recording */
    kerf_stand_in noted_stand_in;
} kerf_seat;

/* Its key is 128 bits from the system's source of secrets. */
kerf_seat *kerf_seat_create(uint64_t client, const kerf_claims *grant);
/* Both allow NULL. */
kerf_seat *kerf_seat_retain(kerf_seat *seat);
void kerf_seat_release(kerf_seat *seat);

kerf_key_digest kerf_key_digest_of(const char *key);
/* It takes as long for a near miss as for any other. */
bool kerf_seat_has_key(const kerf_seat *seat, const kerf_key_digest *digest);
/* Takes `cost` from an allowance that refills at `rate` a second, up to one second's worth; or refuses. */
bool kerf_seat_spend(kerf_seat *seat, double cost, double rate, uint64_t now);

#endif
