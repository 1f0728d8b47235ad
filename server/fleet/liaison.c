#include "fleet/liaison.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdio.h>

enum { MAX_REPLY_VALUES = 1 << 23 };

#define EACH_CHANNEL(directory)                                                                                        \
    { &(directory)->script, &(directory)->lookups, &(directory)->freight, &(directory)->bell }

void kerf_liaison_open(kerf_liaison *directory, uv_loop_t *loop, const char *fleet) {
    snprintf(directory->prefix, sizeof directory->prefix, "kerf:{%s}:", fleet);
    kerf_channel *channels[] = EACH_CHANNEL(directory);
    for (size_t i = 0; i < KERF_COUNT_OF(channels); i++) {
        kerf_link_start(&channels[i]->link, &directory->login);
        channels[i]->crew = kerf_crew_create(loop, 1, 1);
    }
}

void kerf_liaison_interrupt(kerf_liaison *directory) {
    kerf_link_interrupt(&directory->lookups.link);
    kerf_link_interrupt(&directory->freight.link);
    kerf_link_interrupt(&directory->bell.link);
}

bool kerf_liaison_is_idle(const kerf_liaison *directory) {
    return kerf_crew_is_idle(directory->script.crew) && kerf_crew_is_idle(directory->lookups.crew) &&
           kerf_crew_is_idle(directory->freight.crew) && kerf_crew_is_idle(directory->bell.crew);
}

void kerf_liaison_leave_loop(kerf_liaison *directory) {
    kerf_channel *channels[] = EACH_CHANNEL(directory);
    for (size_t i = 0; i < KERF_COUNT_OF(channels); i++) kerf_crew_destroy(channels[i]->crew);
}

void kerf_liaison_free(kerf_liaison *directory) {
    kerf_channel *channels[] = EACH_CHANNEL(directory);
    for (size_t i = 0; i < KERF_COUNT_OF(channels); i++) kerf_link_free(&channels[i]->link);
}

/* ---- On a channel's thread ---- */

static kerf_status run_script(kerf_call *call) {
    kerf_bytes text = {0};
    kerf_status status = kerf_link_ask(&call->channel->link, call->key, &call->bytes, &text, &call->error);
    kerf_write_u8(&text, '\n');
    if (status == KERF_OK && (kerf_decode(KERF_FORMAT_JSON, text.items, text.count, MAX_REPLY_VALUES, &call->arena,
                                          &call->reply, NULL) != KERF_OK ||
                              call->reply.kind != KERF_VALUE_MAP))
        status = kerf_fail(&call->error, KERF_UNAVAILABLE, "", "its reply makes no sense");
    kerf_array_free(text);
    return status;
}

static kerf_status run_store(kerf_call *call) {
    kerf_word words[] = {kerf_word_of("SET"),
                         kerf_word_of(call->key),
                         {call->bytes.items, call->bytes.count},
                         kerf_word_of("PX"),
                         kerf_word_of(KERF_CRATE_KEPT_MS)};
    return kerf_link_command(&call->channel->link, words, KERF_COUNT_OF(words), NULL, &call->error);
}

static kerf_status run_fetch(kerf_call *call) {
    kerf_word words[] = {kerf_word_of("GET"), kerf_word_of(call->key)};
    return kerf_link_command(&call->channel->link, words, KERF_COUNT_OF(words), &call->bytes, &call->error);
}

/* Each wait is shorter than the link's patience, so that a directory that hangs is told from one with no news. */
static kerf_status run_listen(kerf_call *call) {
    kerf_word words[] = {kerf_word_of("BLPOP"), kerf_word_of(call->key), kerf_word_of("1")};
    while (!call->bytes.count)
        KERF_TRY(kerf_link_command(&call->channel->link, words, KERF_COUNT_OF(words), &call->bytes, &call->error));
    return KERF_OK;
}

static void work(kerf_job *job) {
    kerf_call *call = job->data;
    kerf_channel *channel = call->channel;
    if (call->made < channel->failed) {
        call->error = channel->failure;
    } else if ((call->error.status = call->run(call)) != KERF_OK) {
        channel->failed = uv_hrtime();
        channel->failure = call->error;
    }
}

/* ---- On the loop's ---- */

static void finish(kerf_job *job) {
    kerf_call *call = job->data;
    call->end(call->context, call);
    kerf_array_free(call->bytes);
    kerf_arena_free(&call->arena);
    free(call);
}

static kerf_job *make_call(const kerf_liaison *directory, kerf_call model, const char *kind, const char *id,
                           kerf_bytes *bytes) {
    kerf_call *call = kerf_duplicate(&model, 1, sizeof model);
    call->job = (kerf_job){.work = work, .finish = finish, .data = call};
    call->made = uv_hrtime();
    snprintf(call->key, sizeof call->key, "%s%s%s", directory->prefix, kind, id);
    if (bytes) {
        call->bytes = *bytes;
        *bytes = (kerf_bytes){0};
    }
    return &call->job;
}

static kerf_job *make_request(kerf_liaison *directory, kerf_bytes *request, kerf_call_end *end, void *context) {
    kerf_call model = {.channel = &directory->script, .run = run_script, .end = end, .context = context};
    return make_call(directory, model, "", "", request);
}

void kerf_liaison_ask(kerf_liaison *directory, kerf_bytes *request, kerf_call_end *end, void *context) {
    kerf_crew_submit(directory->script.crew, make_request(directory, request, end, context));
}

void kerf_liaison_look_up(kerf_liaison *directory, kerf_bytes *request, kerf_call_end *end, void *context) {
    kerf_call model = {.channel = &directory->lookups, .run = run_script, .end = end, .context = context};
    kerf_crew_submit(model.channel->crew, make_call(directory, model, "", "", request));
}

void kerf_liaison_ask_now(kerf_liaison *directory, kerf_bytes *request, kerf_call_end *end, void *context) {
    kerf_job *job = make_request(directory, request, end, context);
    work(job);
    finish(job);
}

void kerf_liaison_store(kerf_liaison *directory, const char *id, kerf_bytes *crate, kerf_call_end *end, void *context) {
    kerf_call model = {.channel = &directory->freight, .run = run_store, .end = end, .context = context};
    kerf_crew_submit(model.channel->crew, make_call(directory, model, "crate:", id, crate));
}

void kerf_liaison_fetch(kerf_liaison *directory, const char *id, kerf_call_end *end, void *context) {
    kerf_call model = {.channel = &directory->freight, .run = run_fetch, .end = end, .context = context};
    kerf_crew_submit(model.channel->crew, make_call(directory, model, "crate:", id, NULL));
}

void kerf_liaison_listen(kerf_liaison *directory, const char *node, kerf_call_end *end, void *context) {
    kerf_call model = {.channel = &directory->bell, .run = run_listen, .end = end, .context = context};
    kerf_crew_submit(model.channel->crew, make_call(directory, model, "bell:", node, NULL));
}
