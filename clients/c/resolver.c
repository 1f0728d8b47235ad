#include "resolver.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct kerf_resolver {
    atomic_int references;
    atomic_bool done;
    char *host, service[8];
    struct addrinfo *addresses;
    int cause;
};

void kerf_resolver_release(kerf_resolver *resolver) {
    if (!resolver || atomic_fetch_sub(&resolver->references, 1) > 1) return;
    if (resolver->addresses) freeaddrinfo(resolver->addresses);
    free(resolver->host);
    free(resolver);
}

static void search(kerf_resolver *resolver, int flags) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV | flags};
    resolver->cause = getaddrinfo(resolver->host, resolver->service, &hints, &resolver->addresses);
}

static void *search_by_name(void *context) {
    kerf_resolver *resolver = context;
    search(resolver, 0);
    atomic_store(&resolver->done, true);
    kerf_resolver_release(resolver);
    return NULL;
}

/* The thread takes none of the game's signals. */
static bool start_thread(kerf_resolver *resolver) {
    sigset_t all, old;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    bool started = pthread_create(&thread, NULL, search_by_name, resolver) == 0;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    if (started) pthread_detach(thread);
    return started;
}

kerf_resolver *kerf_resolver_start(const char *host, uint16_t port) {
    kerf_resolver *resolver = KERF_NEW(kerf_resolver, 1);
    atomic_init(&resolver->references, 2);
    atomic_init(&resolver->done, false);
    resolver->host = kerf_duplicate_text(host);
    snprintf(resolver->service, sizeof resolver->service, "%u", port);
    search(resolver, AI_NUMERICHOST);
    if (resolver->cause && start_thread(resolver)) return resolver;
    if (resolver->cause) resolver->cause = EAI_AGAIN;
    atomic_store(&resolver->references, 1);
    atomic_store(&resolver->done, true);
    return resolver;
}

bool kerf_resolver_done(kerf_resolver *resolver, const struct addrinfo **addresses, int *cause) {
    if (!atomic_load(&resolver->done)) return false;
    *addresses = resolver->addresses;
    *cause = resolver->cause;
    return true;
}
