#include "http/origins.h"

#include "base/error.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { MAX_ORIGIN_BYTES = 320 };

/* What follows the host's name or address: nothing, or a colon and the port. NULL if it is malformed. */
static const char *port_of(const char *authority) {
    bool bracketed = authority[0] == '[';
    const char *end = bracketed ? authority + 1 + strspn(authority + 1, DIGITS "abcdefABCDEF:.")
                                : authority + strspn(authority, LETTERS DIGITS ".-_");
    if (end == authority || (bracketed && *end++ != ']')) return NULL;
    return !end[0] || (end[0] == ':' && end[1] && !end[1 + strspn(end + 1, DIGITS)]) ? end : NULL;
}

/* What follows "scheme://", or NULL if it is malformed. */
static const char *authority_of(const char *origin) {
    const char *end = origin + strspn(origin, LETTERS DIGITS "+.-");
    return end > origin && strncmp(end, "://", 3) == 0 && port_of(end + 3) ? end + 3 : NULL;
}

/* Browsers leave a scheme's usual port out, and a slash after the host is an easy slip. */
static void tidy(char *origin) {
    size_t length = strlen(origin);
    if (length && origin[length - 1] == '/') origin[length - 1] = '\0';
    char *port = strrchr(origin, ':');
    const char *usual = strncasecmp(origin, "https:", 6) == 0  ? ":443"
                        : strncasecmp(origin, "http:", 5) == 0 ? ":80"
                                                               : "";
    if (port && strcmp(port, usual) == 0) *port = '\0';
}

/* Moves `*list` past its next entry. One that is too long comes out as "...". */
static bool next_entry(const char **list, char entry[MAX_ORIGIN_BYTES]) {
    if (!*list) return false;
    *list += strspn(*list, ", ");
    size_t length = strcspn(*list, ", ");
    bool fits = length < MAX_ORIGIN_BYTES;
    snprintf(entry, MAX_ORIGIN_BYTES, "%.*s", fits ? (int)length : 3, fits ? *list : "...");
    *list += length;
    if (length > 1) tidy(entry);
    return length > 0;
}

kerf_status kerf_origins_check(const char *list, kerf_error *error) {
    for (char entry[MAX_ORIGIN_BYTES]; next_entry(&list, entry);)
        if (strcmp(entry, "*") != 0 && !authority_of(entry))
            return kerf_fail(error, KERF_INVALID, "--allow-origin",
                             "takes * or origins such as https://play.example.com, with no path; not \"%s\"", entry);
    return KERF_OK;
}

bool kerf_host_is_loopback(const char *host) {
    static const char suffix[] = ".localhost"; /* RFC 6761 keeps these from DNS */
    const char *port = port_of(host);
    if (!port || port - host >= MAX_ORIGIN_BYTES) return false;
    char name[MAX_ORIGIN_BYTES];
    size_t length = (size_t)snprintf(name, sizeof name, "%.*s", (int)(port - host), host);
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1) return ntohl(address.s_addr) >> 24 == 127;
    return strcmp(name, "[::1]") == 0 || strcasecmp(name, suffix + 1) == 0 ||
           (length >= sizeof suffix && strcasecmp(name + length - (sizeof suffix - 1), suffix) == 0);
}

bool kerf_origin_allowed(const char *list, const char *origin, const char *host) {
    if (!origin[0]) return true;
    for (char entry[MAX_ORIGIN_BYTES]; next_entry(&list, entry);)
        if (strcmp(entry, "*") == 0 || strcasecmp(entry, origin) == 0) return true;
    const char *authority = authority_of(origin);
    if (!authority || strncasecmp(origin, "http", 4) != 0) return false;
    if (strcasecmp(authority, host) == 0) return true;
    return kerf_host_is_loopback(authority) && kerf_host_is_loopback(host) && port_of(host)[0] &&
           strcmp(port_of(authority), port_of(host)) == 0;
}
