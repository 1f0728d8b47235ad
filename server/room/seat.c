#include "room/seat.h"

#include "room/counters.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

kerf_seat *kerf_seat_create(uint64_t client, const kerf_claims *grant) {
    kerf_seat *seat = KERF_NEW(kerf_seat, 1);
    atomic_init(&seat->references, 1);
    seat->client = client;
    seat->grant = *grant;
    seat->allowance = INFINITY;
    uint8_t secret[KERF_RESUME_KEY_DIGITS / 2];
    if (getentropy(secret, sizeof secret) != 0) abort(); /* a key that can be guessed is worse than no server */
    for (size_t i = 0; i < sizeof secret; i++) snprintf(seat->key + 2 * i, 3, "%02x", secret[i]);
    seat->key_digest = kerf_key_digest_of(seat->key);
    return seat;
}

kerf_seat *kerf_seat_retain(kerf_seat *seat) {
    if (seat) atomic_fetch_add(&seat->references, 1);
    return seat;
}

void kerf_seat_release(kerf_seat *seat) {
    if (!seat || atomic_fetch_sub(&seat->references, 1) > 1) return;
    kerf_ledger_free(&seat->ledger);
    free(seat);
}

kerf_key_digest kerf_key_digest_of(const char *key) {
    kerf_key_digest digest;
    if (!SHA256((const unsigned char *)key, strlen(key), digest.bytes)) abort();
    return digest;
}

bool kerf_seat_has_key(const kerf_seat *seat, const kerf_key_digest *digest) {
    return CRYPTO_memcmp(seat->key_digest.bytes, digest->bytes, sizeof digest->bytes) == 0;
}

bool kerf_seat_spend(kerf_seat *seat, double cost, double rate, uint64_t now) {
    double refilled = seat->allowance + rate * (double)(now - seat->allowance_time) / (double)KERF_SECOND;
    seat->allowance = refilled < rate ? refilled : rate;
    seat->allowance_time = now;
    if (seat->allowance < cost) return false;
    seat->allowance -= cost;
    return true;
}
