#include "admission/token.h"

#include "admission/base64url.h"
#include "base/error.h"
#include "schema/suggest.h"
#include "wire/writer.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <string.h>

#define ALGORITHM "HS256"
#define AUDIENCE "kerf"
#define refuse(error, ...) kerf_fail(error, KERF_REFUSED, "token", __VA_ARGS__)

const char *kerf_role_name(kerf_role role) {
    static const char *const names[] = {"spectator", "player", "admin"};
    return names[role];
}

kerf_status kerf_role_read(const char *name, const char *place, kerf_role *role, kerf_error *error) {
    kerf_suggestion suggestion = {.word = name};
    for (kerf_role each = KERF_ROLE_SPECTATOR; each <= KERF_ROLE_ADMIN; each++) {
        if (strcmp(name, kerf_role_name(each)) == 0) {
            *role = each;
            return KERF_OK;
        }
        kerf_suggestion_consider(&suggestion, kerf_role_name(each));
    }
    return kerf_suggestion_fail(&suggestion, "role", place, error);
}

static bool sign(const kerf_secret *secret, const void *text, size_t length, uint8_t signature[SHA256_DIGEST_LENGTH]) {
    return secret->size && HMAC(EVP_sha256(), secret->bytes, (int)secret->size, text, length, signature, NULL);
}

/* ---- Making ---- */

char *kerf_token_make(const kerf_secret *secret, const kerf_claims *claims) {
    static const char header[] = "{\"alg\":\"" ALGORITHM "\",\"typ\":\"JWT\"}";
    kerf_bytes payload = {0}, token = {0};
    kerf_writer writer = kerf_writer_start(&payload, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    kerf_put_text(kerf_key(&writer, "role"), kerf_role_name(claims->role));
    if (claims->room[0]) kerf_put_text(kerf_key(&writer, "room"), claims->room);
    if (claims->subject[0]) kerf_put_text(kerf_key(&writer, "sub"), claims->subject);
    kerf_put_integer(kerf_key(&writer, "exp"), (uint64_t)claims->expires);
    kerf_close(&writer);

    kerf_base64url_write(&token, header, sizeof header - 1);
    kerf_write_u8(&token, '.');
    kerf_base64url_write(&token, payload.items, payload.count);
    kerf_array_free(payload);
    uint8_t signature[SHA256_DIGEST_LENGTH];
    bool is_signed = sign(secret, token.items, token.count, signature);
    kerf_write_u8(&token, '.');
    if (is_signed) kerf_base64url_write(&token, signature, sizeof signature);
    kerf_write_u8(&token, '\0');
    return (char *)token.items;
}

/* ---- Verifying ---- */

static bool is_signed_with(const kerf_secret *secret, const char *token, const char *last_dot) {
    uint8_t expected[SHA256_DIGEST_LENGTH];
    kerf_bytes given = {0};
    bool matches = kerf_base64url_read(last_dot + 1, strlen(last_dot + 1), &given) && given.count == sizeof expected &&
                   sign(secret, token, (size_t)(last_dot - token), expected) &&
                   CRYPTO_memcmp(given.items, expected, sizeof expected) == 0;
    kerf_array_free(given);
    return matches;
}

static bool read_part(const char *start, const char *end, kerf_arena *arena, kerf_value *part) {
    kerf_bytes json = {0};
    kerf_error error;
    bool read =
        kerf_base64url_read(start, (size_t)(end - start), &json) && json.count &&
        kerf_decode(KERF_FORMAT_JSON, json.items, json.count, KERF_MAX_TOKEN_BYTES, arena, part, &error) == KERF_OK;
    kerf_array_free(json);
    return read && part->kind == KERF_VALUE_MAP;
}

static bool is_text(const kerf_value *value, const char *text) {
    return kerf_value_text(value) && strcmp(value->text, text) == 0;
}

static bool is_meant_for_us(const kerf_value *audience) {
    for (size_t i = 0; kerf_value_at(audience, i); i++)
        if (is_text(kerf_value_at(audience, i), AUDIENCE)) return true;
    return !audience || is_text(audience, AUDIENCE);
}

static kerf_status check_times(const kerf_value *payload, double now, double *expires, kerf_error *error) {
    const kerf_value *start = kerf_value_get(payload, "nbf");
    *expires = kerf_value_number(kerf_value_get(payload, "exp"), NAN);
    if (!isfinite(*expires)) return refuse(error, "needs an \"exp\", in seconds since 1970");
    if (now >= *expires) return refuse(error, "has expired");
    if (start && !(kerf_value_number(start, NAN) <= now + KERF_TOKEN_LEEWAY))
        return refuse(error, "is not valid yet, by its \"nbf\"");
    return KERF_OK;
}

/* An empty or null `room` is an error: taken as absent, a slip in the signer would open every room. */
static kerf_status read_optional_text(const kerf_value *payload, const char *key, char *out, kerf_error *error) {
    const kerf_value *value = kerf_value_get(payload, key);
    if (!value) return KERF_OK;
    const char *text = kerf_value_text(value);
    if (!text || !text[0] || strlen(text) > KERF_MAX_CLAIM_BYTES)
        return refuse(error, "its \"%s\" must be text of 1 to %d bytes", key, KERF_MAX_CLAIM_BYTES);
    memcpy(out, text, strlen(text) + 1);
    return KERF_OK;
}

static kerf_status read_claims(const char *token, const char *last_dot, double now, kerf_arena *arena,
                               kerf_claims *claims, kerf_error *error) {
    const char *first_dot = strchr(token, '.');
    kerf_value header, payload;
    if (!read_part(token, first_dot, arena, &header) || !read_part(first_dot + 1, last_dot, arena, &payload))
        return refuse(error, "its header and claims must be JSON objects, in base64url");
    if (!is_text(kerf_value_get(&header, "alg"), ALGORITHM)) return refuse(error, "its \"alg\" must be " ALGORITHM);
    if (kerf_value_get(&header, "crit")) return refuse(error, "asks for extensions, by its \"crit\"");
    if (!is_meant_for_us(kerf_value_get(&payload, "aud")))
        return refuse(error, "has an \"aud\" without \"" AUDIENCE "\"");
    KERF_TRY(check_times(&payload, now, &claims->expires, error));
    const char *role = kerf_value_text(kerf_value_get(&payload, "role"));
    if (!role || kerf_role_read(role, "", &claims->role, &(kerf_error){0}) != KERF_OK)
        return refuse(error, "its \"role\" must be admin, player or spectator");
    KERF_TRY(read_optional_text(&payload, "room", claims->room, error));
    return read_optional_text(&payload, "sub", claims->subject, error);
}

kerf_status kerf_token_verify(const kerf_secret *secret, const char *token, double now, kerf_claims *claims,
                              kerf_error *error) {
    if (strlen(token) > KERF_MAX_TOKEN_BYTES)
        return refuse(error, "is longer than the limit of %d bytes", KERF_MAX_TOKEN_BYTES);
    const char *last_dot = strrchr(token, '.');
    if (last_dot == strchr(token, '.')) return refuse(error, "is not a JSON Web Token");
    if (!is_signed_with(secret, token, last_dot))
        return refuse(error, "is not signed with " ALGORITHM " and this server's secret");
    kerf_arena arena = {0};
    kerf_claims read = {0};
    kerf_status status = read_claims(token, last_dot, now, &arena, &read, error);
    kerf_arena_free(&arena);
    if (status == KERF_OK) *claims = read;
    return status;
}
