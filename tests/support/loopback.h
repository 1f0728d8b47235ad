/* Plain sockets on 127.0.0.1, for a test that plays one end of a connection itself. */
#ifndef KERF_TESTS_LOOPBACK_H
#define KERF_TESTS_LOOPBACK_H

#include "support/check.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#define PATIENCE 60 /* seconds: only a test that has failed ever waits so long */

static inline struct sockaddr_in loopback_address(uint16_t port) {
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static inline int loopback_socket(void) {
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(made >= 0);
    struct timeval patience = {.tv_sec = PATIENCE};
    assert_int_equal(setsockopt(made, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience), 0);
    return made;
}

/* Takes a free port. It refuses connections until the socket listens. */
static inline int loopback_bind(uint16_t *port) {
    int bound = loopback_socket();
    struct sockaddr_in address = loopback_address(0);
    socklen_t size = sizeof address;
    assert_int_equal(bind(bound, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(bound, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return bound;
}

static inline int loopback_connect(uint16_t port) {
    int connection = loopback_socket();
    struct sockaddr_in address = loopback_address(port);
    assert_int_equal(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    return connection;
}

static inline void loopback_send(int connection, const void *bytes, size_t size) {
    assert_int_equal(send(connection, bytes, size, MSG_NOSIGNAL), size);
}

/* Closes with a reset, as the socket of a process that has crashed may. */
static inline void loopback_reset(int connection) {
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    close(connection);
}

#endif
