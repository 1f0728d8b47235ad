/* The texts that say where a node and its directory are. Nothing here connects to any of them. */
#include "fleet/address.h"
#include "support/random.h"
#include "support/scratch.h"

static const char *advertised(const char *flag, const char *url, const char *bound) {
    kerf_endpoint endpoint;
    kerf_error error;
    char text[KERF_ENDPOINT_TEXT_BYTES];
    bool sound = kerf_endpoint_advertise(&endpoint, flag, url, bound, &error) == KERF_OK;
    return scratch_text("%s", sound ? kerf_endpoint_text(&endpoint, text) : error.place);
}

TEST(a_node_advertises_what_it_is_told_or_else_what_it_is_bound_to_but_never_a_wildcard) {
    assert_string_equal(advertised(NULL, NULL, "10.0.0.7:7777"), "10.0.0.7:7777");
    assert_string_equal(advertised("node-1.example", NULL, "0.0.0.0:7777"), "node-1.example:7777");
    assert_string_equal(advertised("[2001:db8::1]:9", "wss://a.example/ws?n=1", "[::]:7777"), "[2001:db8::1]:9");
    assert_string_equal(advertised(NULL, NULL, "0.0.0.0:7777"), "--advertise");
    assert_string_equal(advertised(NULL, NULL, "[::]:7777"), "--advertise");
    const char *bad[] = {"a:0", "a:65536", "a:-1", "a:", ":1", "a b:1", "::1", "[::1", "http://a:1", "a:1/"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_string_equal(advertised(bad[i], NULL, "127.0.0.1:1"), "--advertise");
    const char *urls[] = {"https://a/ws", "ws://", "ws://a/b c", "ws://user@a/", "ws://a/#b"};
    for (size_t i = 0; i < sizeof urls / sizeof *urls; i++)
        assert_string_equal(advertised(NULL, urls[i], "127.0.0.1:1"), "--advertise-url");
}

static const char *login_of(const char *url) {
    kerf_login login;
    kerf_error error;
    char text[KERF_ENDPOINT_TEXT_BYTES];
    if (kerf_login_read(&login, url, NULL, &error) != KERF_OK) return scratch_text("%s", error.message);
    return scratch_text("%s|%s|%s|%u", login.user, login.password, kerf_endpoint_text(&login.endpoint, text),
                        login.database);
}

TEST(a_directorys_url_is_read_as_other_clients_read_it) {
    assert_string_equal(login_of("redis://cache"), "||cache:6379|0");
    assert_string_equal(login_of("VALKEY://kerf:a@b:100%@[::1]:7/12"), "kerf|a@b:100%|[::1]:7|12");
    assert_string_equal(login_of("redis://:%2f%41@cache/"), "|/A|cache:6379|0");
    assert_contains(login_of("rediss://cache"), "TLS");
    assert_contains(login_of("redis://hunter2@cache"), "no password");
    const char *bad[] = {"cache:6379", "redis://", "redis://:hunter2@", "redis://:hunter2%00@a", "redis://a/x"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) assert_contains(login_of(bad[i]), "must be redis://[[USER]");
}

TEST(any_password_comes_back_from_its_escapes) {
    random_stream random = {.seed = 1};
    for (int round = 0; round < 200; round++) {
        char password[17] = "";
        const char *url = "redis://:";
        for (size_t i = 0; i < sizeof password - 1; i++) {
            unsigned byte = 1 + random_below(&random, 255);
            password[i] = (char)byte;
            url = byte == '%' || random_below(&random, 2) ? scratch_text("%s%%%02x", url, byte)
                                                          : scratch_text("%s%c", url, password[i]);
        }
        assert_string_equal(login_of(scratch_text("%s@cache", url)), scratch_text("|%s|cache:6379|0", password));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_advertises_what_it_is_told_or_else_what_it_is_bound_to_but_never_a_wildcard),
        cmocka_unit_test(a_directorys_url_is_read_as_other_clients_read_it),
        cmocka_unit_test(any_password_comes_back_from_its_escapes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
