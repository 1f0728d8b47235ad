#include "fleet/address.h"

#include "admission/secret.h"
#include "base/error.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#define DIGITS "0123456789"
#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS ".-_"

enum { REDIS_PORT = 6379, MAX_DATABASE_DIGITS = 6 };

static bool is_host(const char *host) {
    struct in6_addr six;
    return host[0] && (!host[strspn(host, HOST_CHARACTERS)] || inet_pton(AF_INET6, host, &six) == 1);
}

static bool is_wildcard(const char *host) {
    struct in6_addr six;
    return strcmp(host, "0.0.0.0") == 0 || (inet_pton(AF_INET6, host, &six) == 1 && IN6_IS_ADDR_UNSPECIFIED(&six));
}

/* Reads HOST or HOST:PORT, and returns what follows; or NULL. With no port, the endpoint's stays. */
static const char *read_authority(kerf_endpoint *endpoint, const char *text) {
    bool bracketed = text[0] == '[';
    size_t length = bracketed ? strcspn(++text, "]") : strspn(text, HOST_CHARACTERS);
    if (length > KERF_MAX_HOST_BYTES || (bracketed && !text[length])) return NULL;
    snprintf(endpoint->host, sizeof endpoint->host, "%.*s", (int)length, text);
    text += length + bracketed;
    if (!is_host(endpoint->host)) return NULL;
    if (text[0] != ':') return text;
    unsigned long port = strtoul(++text, NULL, 10);
    if (!isdigit((unsigned char)text[0]) || !port || port > UINT16_MAX) return NULL;
    endpoint->port = (uint16_t)port;
    return text + strspn(text, DIGITS);
}

static const char *after(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static bool is_socket_url(const char *url) {
    const char *rest = after(url, "ws://") ? after(url, "ws://") : after(url, "wss://");
    kerf_endpoint endpoint;
    if (!rest || strlen(url) > KERF_MAX_URL_BYTES || !(rest = read_authority(&endpoint, rest))) return false;
    for (const char *at = rest; *at; at++)
        if (*at <= ' ' || *at > '~' || *at == '#') return false;
    return !rest[0] || rest[0] == '/' || rest[0] == '?';
}

kerf_status kerf_endpoint_advertise(kerf_endpoint *endpoint, const char *advertised, const char *url, const char *bound,
                                    kerf_error *error) {
    *endpoint = (kerf_endpoint){0};
    read_authority(endpoint, bound);
    const char *rest = advertised ? read_authority(endpoint, advertised) : "";
    if (!rest || rest[0])
        return kerf_fail(error, KERF_INVALID, "--advertise", "must be HOST:PORT, HOST or [IPv6]:PORT, not \"%s\"",
                         advertised);
    if (is_wildcard(endpoint->host))
        return kerf_fail(error, KERF_INVALID, "--advertise",
                         "must say where clients reach this node, since they can't be sent to %s", endpoint->host);
    if (url && !is_socket_url(url))
        return kerf_fail(error, KERF_INVALID, "--advertise-url",
                         "must be a ws:// or wss:// URL of at most %d bytes, not \"%s\"", KERF_MAX_URL_BYTES, url);
    snprintf(endpoint->url, sizeof endpoint->url, "%s", url ? url : "");
    return KERF_OK;
}

bool kerf_endpoint_read(kerf_endpoint *endpoint, const kerf_value *value) {
    const char *host = kerf_value_text(kerf_value_get(value, "host"));
    const char *url = kerf_value_text(kerf_value_get(value, "url"));
    uint64_t port = kerf_value_whole(kerf_value_get(value, "port"));
    if (!host || strlen(host) > KERF_MAX_HOST_BYTES || !is_host(host) || !port || port > UINT16_MAX ||
        (url && !is_socket_url(url)))
        return false;
    snprintf(endpoint->host, sizeof endpoint->host, "%s", host);
    snprintf(endpoint->url, sizeof endpoint->url, "%s", url ? url : "");
    endpoint->port = (uint16_t)port;
    return true;
}

void kerf_endpoint_write(const kerf_endpoint *endpoint, kerf_writer *writer) {
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "host"), endpoint->host);
    kerf_put_integer(kerf_key(writer, "port"), endpoint->port);
    if (endpoint->url[0]) kerf_put_text(kerf_key(writer, "url"), endpoint->url);
    kerf_close(writer);
}

kerf_address kerf_endpoint_address(const kerf_endpoint *endpoint) {
    return (kerf_address){
        .host = endpoint->host, .port = endpoint->port, .url = endpoint->url[0] ? endpoint->url : NULL};
}

const char *kerf_endpoint_text(const kerf_endpoint *endpoint, char text[KERF_ENDPOINT_TEXT_BYTES]) {
    bool six = strchr(endpoint->host, ':') != NULL;
    snprintf(text, KERF_ENDPOINT_TEXT_BYTES, "%s%s%s:%u", six ? "[" : "", endpoint->host, six ? "]" : "",
             endpoint->port);
    return text;
}

bool kerf_endpoint_is_same(const kerf_endpoint *a, const kerf_endpoint *b) {
    return a->port == b->port && strcasecmp(a->host, b->host) == 0 && strcmp(a->url, b->url) == 0;
}

/* ---- The directory's ---- */

/* A % that starts no escape stands for itself, as people who paste a password expect. */
static bool unescape(char into[KERF_MAX_PASSWORD_BYTES + 1], const char *text, const char *end) {
    size_t length = 0;
    for (; text < end && length < KERF_MAX_PASSWORD_BYTES; length++) {
        bool escaped =
            end - text > 2 && text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        into[length] = text[0];
        if (escaped) into[length] = (char)strtoul((const char[]){text[1], text[2], '\0'}, NULL, 16);
        text += escaped ? 3 : 1;
    }
    into[length] = '\0';
    return text == end && strlen(into) == length;
}

static kerf_status read_password(kerf_login *login, const char *path, kerf_error *error) {
    static const char flag[] = "--directory-password-file";
    if (login->password[0])
        return kerf_fail(error, KERF_CONFLICT, flag, "can't be used with a password in --directory");
    kerf_secret password;
    KERF_TRY(kerf_secret_read(&password, path, flag, error));
    if (password.size > KERF_MAX_PASSWORD_BYTES || memchr(password.bytes, 0, password.size))
        return kerf_fail(error, KERF_INVALID, flag, "must hold text of at most %d bytes", KERF_MAX_PASSWORD_BYTES);
    memcpy(login->password, password.bytes, password.size);
    return KERF_OK;
}

kerf_status kerf_login_read(kerf_login *login, const char *url, const char *password_file, kerf_error *error) {
    *login = (kerf_login){.endpoint.port = REDIS_PORT};
    if (after(url, "rediss://") || after(url, "valkeys://"))
        return kerf_fail(error, KERF_UNSUPPORTED, "--directory",
                         "can't use TLS itself; reach it through a tunnel such as stunnel or HAProxy");
    const char *rest = after(url, "redis://") ? after(url, "redis://") : after(url, "valkey://");
    const char *at = rest ? strrchr(rest, '@') : NULL;
    if (at) {
        const char *colon = memchr(rest, ':', (size_t)(at - rest));
        bool sound =
            unescape(login->user, rest, colon ? colon : at) && unescape(login->password, colon ? colon + 1 : at, at);
        rest = sound ? at + 1 : NULL;
    }
    if (rest) rest = read_authority(&login->endpoint, rest);
    if (rest && rest[0] == '/' && strspn(++rest, DIGITS) <= MAX_DATABASE_DIGITS) {
        login->database = (unsigned)strtoul(rest, NULL, 10);
        rest += strspn(rest, DIGITS);
    }
    if (!rest || rest[0])
        return kerf_fail(error, KERF_INVALID, "--directory", "must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DB]");
    if (password_file) KERF_TRY(read_password(login, password_file, error));
    if (login->user[0] && !login->password[0])
        return kerf_fail(error, KERF_INVALID, "--directory",
                         "has a user but no password; write :PASSWORD@ for one alone");
    return KERF_OK;
}
