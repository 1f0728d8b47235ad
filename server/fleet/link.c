#include "fleet/link.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <stdio.h>
#include <sys/socket.h>

enum { MAX_WORDS = 8 };

void kerf_link_start(kerf_link *link, const kerf_login *login) {
    *link = (kerf_link){.login = login};
    pthread_mutex_init(&link->lock, NULL);
}

/* Returns whether it may go on. */
static bool replace_context(kerf_link *link, redisContext *context) {
    pthread_mutex_lock(&link->lock);
    if (link->context) redisFree(link->context);
    link->context = context;
    bool interrupted = link->interrupted;
    pthread_mutex_unlock(&link->lock);
    link->script[0] = '\0';
    return !interrupted;
}

void kerf_link_free(kerf_link *link) {
    replace_context(link, NULL);
    pthread_mutex_destroy(&link->lock);
}

void kerf_link_interrupt(kerf_link *link) {
    pthread_mutex_lock(&link->lock);
    link->interrupted = true;
    if (link->context) shutdown(link->context->fd, SHUT_RDWR);
    pthread_mutex_unlock(&link->lock);
}

/* ---- Commands ---- */

static kerf_status read_reply(const redisReply *reply, kerf_bytes *text, kerf_error *error) {
    if (reply->type == REDIS_REPLY_ARRAY && reply->elements) reply = reply->element[reply->elements - 1];
    if (reply->type == REDIS_REPLY_STRING && text) kerf_write_bytes(text, reply->str, reply->len);
    if (reply->type != REDIS_REPLY_ERROR) return KERF_OK;
    bool barred = strncmp(reply->str, "NOAUTH", 6) == 0 || strncmp(reply->str, "NOPERM", 6) == 0;
    return kerf_fail(error, barred ? KERF_UNAUTHORIZED : KERF_UNAVAILABLE, "", "%s", reply->str);
}

static kerf_status exchange(kerf_link *link, const kerf_word *words, size_t count, kerf_bytes *text,
                            kerf_error *error) {
    const char *starts[MAX_WORDS];
    size_t sizes[MAX_WORDS];
    for (size_t i = 0; i < count; i++) {
        starts[i] = words[i].bytes;
        sizes[i] = words[i].size;
    }
    errno = 0;
    redisReply *reply = redisCommandArgv(link->context, (int)count, starts, sizes);
    if (!reply)
        return kerf_fail(error, KERF_UNAVAILABLE, "", "%s",
                         errno == EAGAIN ? "it doesn't answer" : link->context->errstr);
    kerf_status status = read_reply(reply, text, error);
    freeReplyObject(reply);
    return status;
}

/* The directory's own words might repeat the password. */
static kerf_status log_in(kerf_link *link, kerf_error *error) {
    const kerf_login *login = link->login;
    kerf_word words[3] = {kerf_word_of("AUTH"), kerf_word_of(login->user[0] ? login->user : login->password),
                          kerf_word_of(login->password)};
    if (login->password[0] && exchange(link, words, login->user[0] ? 3 : 2, NULL, error) != KERF_OK) {
        if (link->context->err) return KERF_UNAVAILABLE;
        if (strstr(error->message, "max number of clients"))
            return kerf_fail(error, KERF_UNAVAILABLE, "", "it is at its limit of clients");
        return kerf_fail(error, KERF_UNAUTHORIZED, "", "it does not take this user and password");
    }
    /* To a long command from a stranger, Redis gives no reason that could be told from a fault. */
    if (!login->password[0]) KERF_TRY(exchange(link, (kerf_word[]){kerf_word_of("PING")}, 1, NULL, error));
    char database[16];
    snprintf(database, sizeof database, "%u", login->database);
    if (!login->database) return KERF_OK;
    kerf_status status = exchange(link, (kerf_word[]){kerf_word_of("SELECT"), kerf_word_of(database)}, 2, NULL, error);
    return status != KERF_OK && strstr(error->message, "DB index") ? error->status = KERF_UNAUTHORIZED : status;
}

static kerf_status reach(kerf_link *link, kerf_error *error) {
    if (link->context) return KERF_OK;
    if (!replace_context(link, NULL)) return kerf_fail(error, KERF_UNAVAILABLE, "", "the node is stopping");
    struct timeval patience = {.tv_sec = KERF_LINK_PATIENCE_SECONDS};
    redisContext *context = redisConnectWithTimeout(link->login->endpoint.host, link->login->endpoint.port, patience);
    if (!context || context->err || redisSetTimeout(context, patience) != REDIS_OK) {
        kerf_error_set(error, KERF_UNAVAILABLE, "", "%s", context ? context->errstr : strerror(ENOMEM));
        if (context) redisFree(context);
        return KERF_UNAVAILABLE;
    }
    fcntl(context->fd, F_SETFD, FD_CLOEXEC);
    if (!replace_context(link, context)) return kerf_fail(error, KERF_UNAVAILABLE, "", "the node is stopping");
    return log_in(link, error);
}

/* After any failure it connects anew: the name may lead to a new primary by then. */
static kerf_status conclude(kerf_link *link, kerf_status status) {
    if (status != KERF_OK) replace_context(link, NULL);
    return status;
}

/* A connection that has stood idle may have been closed since. */
static void drop_if_closed(kerf_link *link) {
    char byte;
    if (link->context && (recv(link->context->fd, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0 || errno != EAGAIN))
        replace_context(link, NULL);
}

kerf_status kerf_link_command(kerf_link *link, const kerf_word *words, size_t count, kerf_bytes *reply,
                              kerf_error *error) {
    drop_if_closed(link);
    kerf_status status = reach(link, error);
    return conclude(link, status == KERF_OK ? exchange(link, words, count, reply, error) : status);
}

static kerf_status load_script(kerf_link *link, kerf_error *error) {
    kerf_word words[] = {kerf_word_of("SCRIPT"), kerf_word_of("LOAD"), kerf_word_of(kerf_directory_script)};
    kerf_bytes digest = {0};
    kerf_status status = kerf_link_command(link, words, KERF_COUNT_OF(words), &digest, error);
    if (status == KERF_OK && (!digest.count || digest.count >= sizeof link->script))
        status = conclude(link, kerf_fail(error, KERF_UNAVAILABLE, "", "it is neither Redis nor Valkey"));
    if (status == KERF_OK) snprintf(link->script, sizeof link->script, "%.*s", (int)digest.count, digest.items);
    kerf_array_free(digest);
    return status;
}

kerf_status kerf_link_ask(kerf_link *link, const char *prefix, const kerf_bytes *request, kerf_bytes *reply,
                          kerf_error *error) {
    drop_if_closed(link);
    for (bool again = false;; again = true) {
        if (!link->script[0]) KERF_TRY(load_script(link, error));
        kerf_word words[] = {kerf_word_of("EVALSHA"),
                             kerf_word_of(link->script),
                             kerf_word_of("1"),
                             kerf_word_of(prefix),
                             {request->items, request->count}};
        kerf_status status = conclude(link, exchange(link, words, KERF_COUNT_OF(words), reply, error));
        if (status == KERF_OK || again || strncmp(error->message, "NOSCRIPT", 8) != 0) return status;
    }
}
