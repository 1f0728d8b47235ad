/* Tokens, secrets, and the rule for a server that has none. */
#include "admission/admission.h"
#include "admission/base64url.h"
#include "support/random.h"
#include "support/scratch.h"

#include <openssl/hmac.h>

#define SECRET "thirty-two bytes make this secret"
#define HEADER "{'alg':'HS256'}"
#define NOW 1000

/* Made with Python's hmac and base64 modules. */
static const char foreign[] = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9."
                              "eyJyb2xlIjoicGxheWVyIiwicm9vbSI6ImFyZW5hIiwic3ViIjoiWm_DqyIsImV4cCI6MjAwMH0."
                              "dHGGdckUzLO82GUDbalVA8x3H6Sa0c41YkQcZfDIAbw";
static const kerf_admission guarded = {.secret = {sizeof SECRET - 1, SECRET}};

static const char *signed_by(const EVP_MD *digest, const char *key, const char *header, const char *claims) {
    kerf_bytes token = {0};
    kerf_base64url_write(&token, scratch_json(header), strlen(header));
    kerf_write_u8(&token, '.');
    kerf_base64url_write(&token, scratch_json(claims), strlen(claims));
    uint8_t signature[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (digest) HMAC(digest, key, (int)strlen(key), token.items, token.count, signature, &size);
    kerf_write_u8(&token, '.');
    kerf_base64url_write(&token, signature, size);
    const char *text = scratch_text("%.*s", (int)token.count, token.items);
    kerf_array_free(token);
    return text;
}

static const char *claiming(const char *claims) { return signed_by(EVP_sha256(), SECRET, HEADER, claims); }

static const char *refusal(const kerf_admission *admission, const char *token) {
    kerf_claims claims = {0};
    kerf_error error;
    assert_int_equal(kerf_admit(admission, token, "arena", NOW, &claims, &error), KERF_REFUSED);
    assert_int_equal(claims.role, KERF_ROLE_SPECTATOR);
    return scratch_text("%s", error.message);
}

static kerf_claims granted(const kerf_admission *admission, const char *token) {
    kerf_claims claims;
    assert_ok(kerf_admit(admission, token, "arena", NOW, &claims, NULL));
    return claims;
}

TEST(tokens_agree_with_another_implementation) {
    kerf_claims claims = granted(&guarded, foreign);
    assert_int_equal(claims.role, KERF_ROLE_PLAYER);
    assert_string_equal(claims.room, "arena");
    assert_string_equal(claims.subject, "Zoë");
    assert_near(claims.expires, 2000, 0);
    char *made = kerf_token_make(&guarded.secret, &claims);
    assert_string_equal(made, foreign);
    free(made);
}

TEST(any_changed_or_missing_character_spoils_a_token) {
    for (size_t at = 0; at < sizeof foreign - 1; at++) {
        refusal(&guarded, scratch_text("%.*s", (int)at, foreign));
        for (int bit = 0; bit < 8; bit++) {
            char *token = scratch_text("%s", foreign);
            token[at] = (char)(token[at] ^ 1 << bit);
            refusal(&guarded, token);
        }
    }
    refusal(&guarded, scratch_text("%s=", foreign));
    refusal(&guarded, scratch_text("%s.", foreign));
    assert_contains(refusal(&guarded, scratch_text("%9000s", foreign)), "limit");
}

TEST(only_hs256_with_the_secret_passes) {
    const char *claims = "{'role':'admin','exp':2000}";
    assert_int_equal(granted(&guarded, claiming(claims)).role, KERF_ROLE_ADMIN);
    refusal(&guarded, signed_by(NULL, SECRET, "{'alg':'none'}", claims));
    refusal(&guarded, signed_by(EVP_sha512(), SECRET, "{'alg':'HS512'}", claims));
    refusal(&guarded, signed_by(EVP_sha256(), "another", HEADER, claims));
    const char *headers[] = {"{'alg':'none'}",
                             "{'alg':'RS256'}",
                             "{'alg':'hs256'}",
                             "{}",
                             "[]",
                             "",
                             "{'alg':'HS256','crit':['b64']}",
                             "{'alg':'HS256','alg':'none'}"};
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        refusal(&guarded, signed_by(EVP_sha256(), SECRET, headers[i], claims));
    refusal(&(kerf_admission){0}, signed_by(EVP_sha256(), "", HEADER, claims));
}

TEST(claims_are_checked) {
    static const char *const cases[][2] = {
        {"{'role':'admin'}", "exp"},
        {"{'role':'admin','exp':'2000'}", "exp"},
        {"{'role':'admin','exp':1e999}", "exp"},
        {"{'role':'admin','exp':1000}", "expired"},
        {"{'role':'admin','exp':2000,'nbf':1006}", "not valid yet"},
        {"{'role':'admin','exp':2000,'nbf':'0'}", "nbf"},
        {"{'exp':2000}", "role"},
        {"{'role':'root','exp':2000}", "role"},
        {"{'role':'spectator','exp':2000,'role':'admin'}", "JSON"},
        {"{'role':'admin','exp':2000,'room':'lobby'}", "another room"},
        {"{'role':'admin','exp':2000,'room':''}", "room"},
        {"{'role':'admin','exp':2000,'room':null}", "room"},
        {"{'role':'admin','exp':2000,'room':'arena\\u0000'}", "JSON"},
        {"{'role':'admin','exp':2000,'sub':7}", "sub"},
        {"{'role':'admin','exp':2000,'aud':['billing']}", "aud"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(refusal(&guarded, claiming(cases[i][0])), cases[i][1]);
    refusal(&guarded, claiming(scratch_text("{'role':'admin','exp':2000,'sub':'%256s'}", "")));
    granted(&guarded, claiming("{'role':'player','exp':1000.5,'nbf':1005,'aud':['a','kerf'],'iss':'x','level':[1]}"));
}

TEST(with_no_secret_only_loopback_is_open) {
    kerf_admission local = {0}, public = {0}, another = {0}, local_with_secret = guarded;
    assert_ok(kerf_admission_settle(&local, true, NULL));
    assert_int_equal(granted(&local, NULL).role, KERF_ROLE_ADMIN);
    assert_ok(kerf_admission_settle(&local_with_secret, true, NULL));
    assert_contains(refusal(&local_with_secret, NULL), "required");

    assert_ok(kerf_admission_settle(&public, false, NULL));
    assert_ok(kerf_admission_settle(&another, false, NULL));
    refusal(&public, NULL);
    char *token = kerf_token_make(&public.secret, &(kerf_claims){.role = KERF_ROLE_ADMIN, .expires = 2000});
    assert_int_equal(granted(&public, token).role, KERF_ROLE_ADMIN);
    refusal(&another, token);
    free(token);
}

TEST(a_secret_comes_from_a_file_or_the_environment) {
    kerf_secret secret;
    kerf_error error;
    unsetenv("KERF_SECRET");
    assert_ok(kerf_secret_find(&secret, NULL, NULL));
    assert_int_equal(secret.size, 0);
    const char *path = scratch_write("secret", SECRET "\r\n");
    assert_ok(kerf_secret_find(&secret, path, NULL));
    assert_ok(kerf_token_verify(&secret, foreign, NOW, &(kerf_claims){0}, NULL));
    assert_int_equal(kerf_secret_find(&secret, scratch_write("empty", "\n"), NULL), KERF_INVALID);
    assert_int_equal(kerf_secret_find(&secret, scratch_write("long", scratch_text("%5000s", "")), NULL),
                     KERF_TOO_LARGE);
    assert_int_equal(kerf_secret_find(&secret, scratch_path("hunter2"), &error), KERF_NOT_FOUND);
    assert_null(strstr(error.message, "hunter2"));

    setenv("KERF_SECRET", SECRET, 1);
    assert_int_equal(kerf_secret_find(&secret, path, NULL), KERF_CONFLICT);
    assert_ok(kerf_secret_find(&secret, NULL, NULL));
    assert_ok(kerf_token_verify(&secret, foreign, NOW, &(kerf_claims){0}, NULL));
}

TEST(base64url_reads_back_at_every_length) {
    random_stream random = {.seed = 1};
    uint8_t bytes[64];
    for (size_t size = 1; size <= sizeof bytes; size++) {
        bytes[size - 1] = (uint8_t)random_bits(&random);
        kerf_bytes text = {0}, back = {0};
        kerf_base64url_write(&text, bytes, size);
        assert_int_equal(text.count, (4 * size + 2) / 3);
        assert_true(kerf_base64url_read((const char *)text.items, text.count, &back));
        assert_int_equal(back.count, size);
        assert_memory_equal(back.items, bytes, size);
        kerf_array_free(text);
        kerf_array_free(back);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_agree_with_another_implementation),
        cmocka_unit_test(any_changed_or_missing_character_spoils_a_token),
        cmocka_unit_test(only_hs256_with_the_secret_passes),
        cmocka_unit_test(claims_are_checked),
        cmocka_unit_test(with_no_secret_only_loopback_is_open),
        cmocka_unit_test(a_secret_comes_from_a_file_or_the_environment),
        cmocka_unit_test(base64url_reads_back_at_every_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
