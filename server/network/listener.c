#include "network/listener.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} socket_address;

void kerf_allow_more_sockets(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void print_address(const socket_address *address, char text[KERF_ADDRESS_BYTES]) {
    char host[INET6_ADDRSTRLEN] = "";
    if (address->any.sa_family == AF_INET) {
        uv_ip4_name(&address->four, host, sizeof host);
        snprintf(text, KERF_ADDRESS_BYTES, "%s:%u", host, ntohs(address->four.sin_port));
    } else {
        uv_ip6_name(&address->six, host, sizeof host);
        snprintf(text, KERF_ADDRESS_BYTES, "[%s]:%u", host, ntohs(address->six.sin6_port));
    }
}

void kerf_peer_describe(const uv_tcp_t *socket, char text[KERF_ADDRESS_BYTES]) {
    socket_address peer = {0};
    uv_tcp_getpeername(socket, &peer.any, &(int){sizeof peer});
    print_address(&peer, text);
}

static void describe(kerf_listener *listener) {
    socket_address bound = {0};
    uv_tcp_getsockname(&listener->socket, &bound.any, &(int){sizeof bound});
    print_address(&bound, listener->address);
    listener->loopback = strncmp(listener->address, "127.", 4) == 0 || strncmp(listener->address, "[::1]", 5) == 0;
}

kerf_status kerf_listener_open(kerf_listener *listener, uv_loop_t *loop, const char *host, uint16_t port,
                               uv_connection_cb on_arrival, kerf_error *error) {
    socket_address address;
    if (strcmp(host, "localhost") == 0) host = "127.0.0.1";
    if (uv_ip4_addr(host, port, &address.four) != 0 && uv_ip6_addr(host, port, &address.six) != 0)
        return kerf_fail(error, KERF_INVALID, "--host", "must be an IP address or localhost, not \"%s\"", host);
    int problem = uv_tcp_init(loop, &listener->socket);
    if (!problem) problem = uv_tcp_bind(&listener->socket, &address.any, 0);
    if (!problem) problem = uv_listen((uv_stream_t *)&listener->socket, SOMAXCONN, on_arrival);
    if (problem)
        return kerf_fail(error, KERF_INVALID, "", "can't listen on %s:%u: %s%s", host, port, uv_strerror(problem),
                         problem == UV_EADDRINUSE ? "; choose another with --port" : "");
    describe(listener);
    return KERF_OK;
}
