/* Finds a host's addresses without waiting. The system has no such call for a name, so one takes a thread of its own,
 * which lasts no longer than the search. */
#ifndef KERF_CLIENT_RESOLVER_H
#define KERF_CLIENT_RESOLVER_H

#include <netdb.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct kerf_resolver kerf_resolver;

kerf_resolver *kerf_resolver_start(const char *host, uint16_t port);
/* Once it is true, there are addresses, which are the resolver's; or else a cause, as getaddrinfo gives it. */
bool kerf_resolver_done(kerf_resolver *resolver, const struct addrinfo **addresses, int *cause);
/* It need not be done. NULL is allowed. */
void kerf_resolver_release(kerf_resolver *resolver);

#endif
