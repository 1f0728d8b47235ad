/* Carries a connection over a WebSocket: JSON in text frames, MessagePack in binary ones, one message in each. */
#ifndef KERF_NETWORK_WEBSOCKET_H
#define KERF_NETWORK_WEBSOCKET_H

#include "network/transport.h"

/* A longer message goes out in fragments, so that no client costs a copy of more. */
#define KERF_WEBSOCKET_FRAGMENT_BYTES ((size_t)1 << 20)

void kerf_websocket_begin(kerf_connection *connection);
void kerf_websocket_receive(kerf_connection *connection, const void *bytes, size_t size);
void kerf_websocket_writable(kerf_connection *connection);

/* For HTTP too. */
void kerf_web_hang_up(kerf_connection *connection);

#endif
