/* Guests with tokens, and a clock for their table. */
#ifndef KERF_TESTS_COMPANY_H
#define KERF_TESTS_COMPANY_H

#include "room/attendance.h"
#include "server/table.h"

#define STILL "{'gravity':[0,0,0],'bodies':[{'name':'a'," CUBE "}]}"

static inline void table_lock(table *t) {
    static const char secret[] = "a secret that is long enough for a test";
    t->lobby.settings.admission.open = false;
    assert_ok(kerf_secret_set(&t->lobby.settings.admission.secret, secret, sizeof secret, NULL));
}

/* A member for a `hello`. */
static inline const char *token_for(table *t, kerf_role role, const char *room, const char *subject) {
    kerf_claims claims = {.role = role, .expires = 1000};
    snprintf(claims.room, sizeof claims.room, "%s", room);
    snprintf(claims.subject, sizeof claims.subject, "%s", subject);
    char *token = kerf_token_make(&t->lobby.settings.admission.secret, &claims);
    const char *member = scratch_text("'token':'%s'", token);
    free(token);
    return member;
}

/* Says hello with these members too. The reply is left for the caller. */
static inline guest *guest_knock(table *t, const char *members) {
    guest *g = guest_arrive(t, KERF_FORMAT_JSON);
    guest_say(g, scratch_text("{'type':'hello','protocol':1,%s}", members));
    table_settle(t);
    return g;
}

static inline guest *guest_enter(table *t, const char *members) {
    guest *g = guest_knock(t, members);
    assert_heard(g, "'type':'welcome'");
    return g;
}

static inline const char *key_of(const guest *g) { return scratch_text("'resume':'%s'", g->session.seat->key); }

/* Sends a request, and takes a step. Its reply must hold `part`. */
#define assert_answer(t, g, request, part) (guest_say((g), (request)), table_tick(t), assert_heard((g), (part)))
#define OK "'type':'ok'"

/* All that it has not heard yet, as JSON with ' for ". */
static inline const char *all_heard(guest *g) {
    char *all = scratch_text("%s", "");
    for (const kerf_value *message; (message = guest_hear(g));)
        all = scratch_text("%s%s\n", all, kerf_value_to_json(message, &scratch_arena));
    for (char *at = all; (at = strchr(at, '"'));) *at = '\'';
    return all;
}

/* Moves the clock alone. */
static inline void table_wait(table *t, uint64_t seconds) {
    for (; seconds; seconds--) {
        t->lobby.now += KERF_SECOND;
        kerf_lobby_sweep(&t->lobby);
        table_settle(t);
    }
}

static inline void table_run(table *t, int ticks) {
    for (; ticks; ticks--) table_tick(t);
}

static inline kerf_world *world_of(const table *t) { return t->stage.simulation.world; }

#endif
