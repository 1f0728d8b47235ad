/* The recipe for TLS, run by HAProxy itself. A second part of the same process is the TLS client, and checks the
 * certificate: plain bytes go into `tunnel`, and through TLS into the recipe's `public`. */
#include "serving.h"

TEST(tcp_and_websocket_pass_through_tls_and_metrics_do_not) {
    const char *secret = scratch_write("secret", SECRET), *certificate = scratch_path("kerf.pem");
    session running = serving(SERVE(scene_of("{}"), "--secret-file", secret));
    program_run(COMMAND(OPENSSL, "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-subj", "/CN=localhost", "-out", certificate, "-keyout", scratch_path("kerf.pem.key")),
                0);
    /* HAProxy inherits its two listening sockets, so no port can be taken in between. */
    uint16_t port, tls_port;
    int plain = loopback_bind(&port), tls = loopback_bind(&tls_port), inherited[] = {dup(plain), dup(tls)};
    assert_true(listen(plain, 16) == 0 && listen(tls, 16) == 0);
    const char *settings = scratch_write(
        "settings.cfg", scratch_text("global\n setenv KERF_PUBLIC fd@%d\n setenv KERF_SERVER 127.0.0.1:%u\n"
                                     " setenv KERF_CERTIFICATE %s\n",
                                     inherited[1], running.port, certificate));
    const char *tunnel =
        scratch_write("tunnel.cfg", scratch_text("global\n maxconn 100\nlisten tunnel\n bind fd@%d\n"
                                                 " server public 127.0.0.1:%u ssl ca-file %s verifyhost localhost\n",
                                                 inherited[0], tls_port, certificate));
    program proxy = program_start(COMMAND(HAPROXY, "-db", "-f", settings, "-f", RECIPE, "-f", tunnel));
    close(plain), close(tls), close(inherited[0]), close(inherited[1]);

    const char *hello = hello_as("player", secret);
    assert_contains(web_exchange(port, scratch_text("%s\n{\"type\":\"goodbye\"}\n", scratch_json(hello))),
                    "\"role\":\"player\"");
    assert_contains(web_exchange(port, HELLO), "unauthorized");
    running.port = port;
    kerf_client_def def = kerf_client_def_default();
    def.port = port;
    def.connect_timeout = PATIENCE;
    kerf_error error;
    assert_int_not_equal(kerf_client_connect(&def, &running.client, &error), KERF_OK);
    assert_contains(error.message, "token");

    int web = loopback_connect(port);
    assert_contains(web_upgrade(web, "/ws", "Host: kerf.example\r\nOrigin: https://kerf.example\r\n"), " 101 ");
    web_say(web, WEB_BINARY, hello);
    assert_contains(web_hear(web, WEB_BINARY), "'role':'player'");
    close(web);
    assert_contains(web_get(port, "/"), "<title>Kerf</title>");
    const char *private[] = {"/metrics", "//metrics", "/%6detrics", "/x/../metrics", "/metrics?x", "/healthz"};
    for (size_t i = 0; i < sizeof private / sizeof *private; i++) assert_contains(web_get(port, private[i]), " 403 ");
    assert_null(strstr(web_exchange(tls_port, HELLO), "type"));
    program_finish(&proxy, SIGTERM);
    session_stop(&running, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tcp_and_websocket_pass_through_tls_and_metrics_do_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
