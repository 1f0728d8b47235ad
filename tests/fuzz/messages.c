/* Invented commands, queries and requests from two clients of a running room. */
#include "invent.h"
#include "server/table.h"
#include "targets.h"

enum { MESSAGES = 16, LAST_TICKS = 2 };

/* Returns the message's `req`, or 0 if damage may have changed it. */
static size_t send_invention(fuzz_dice *dice, guest *sender, size_t req) {
    const kerf_schema *const schemas[] = {&kerf_command_schema, &kerf_command_schema, &kerf_command_schema,
                                          &kerf_command_schema, &kerf_query_schema,   &kerf_request_schema};
    kerf_value message = fuzz_invent(dice, PICK(dice, schemas), &scratch_arena);
    fuzz_show(&message);
    kerf_format format = (kerf_format)roll(dice, KERF_FORMAT_COUNT);
    kerf_bytes bytes = {0};
    kerf_writer writer = kerf_writer_start(&bytes, format);
    kerf_open_map(&writer);
    kerf_put_integer(kerf_key(&writer, "req"), req);
    for (size_t i = 0; i < message.count; i++)
        if (strcmp(message.members[i].key, "tick") != 0)
            kerf_put_value(kerf_key(&writer, message.members[i].key), &message.members[i].value);
    kerf_close(&writer);
    bool damaged = one_in(dice, 16);
    if (damaged) damage(dice, &bytes);
    kerf_session_receive_part(&sender->session, format, bytes.items, bytes.count, true);
    kerf_array_free(bytes);
    return damaged ? 0 : req;
}

static guest *join(table *t, kerf_format format, const char *role) {
    guest *g = guest_arrive(t, format);
    const char *hello = scratch_json(scratch_text("{'type':'hello','protocol':1,'role':'%s'}", role));
    kerf_bytes bytes = {0};
    kerf_writer writer = kerf_writer_start(&bytes, format);
    kerf_put_json(&writer, hello);
    kerf_session_receive_part(&g->session, format, bytes.items, bytes.count, true);
    kerf_array_free(bytes);
    table_settle(t);
    assert_heard(g, "'type':'welcome'");
    return g;
}

/* Counts the replies to each request. Everything that the room says must decode. */
static size_t hear_all(guest *g, size_t replies[MESSAGES + 1]) {
    size_t granted = 0;
    for (const kerf_value *message; (message = guest_hear(g));) {
        double req = kerf_value_number(kerf_value_get(message, "req"), 0);
        if (req >= 1 && req <= MESSAGES) replies[(size_t)req]++;
        if (strcmp(kerf_value_get(message, "type")->text, "error") == 0)
            assert_true(kerf_value_get(message, "message")->count > 0);
        else
            granted += req != 0;
    }
    return granted;
}

bool fuzz_messages(fuzz_dice *dice) {
    static const char *const roles[] = {"admin", "player", "spectator"};
    table t;
    table_open(&t, fuzz_furnished_scene, false);
    guest *guests[] = {join(&t, KERF_FORMAT_MSGPACK, "admin"), join(&t, KERF_FORMAT_JSON, PICK(dice, roles))};
    size_t replies[MESSAGES + 1] = {0}, granted = 0;
    bool owed[MESSAGES + 1] = {false}, damaged = false;
    for (size_t req = 1; req <= MESSAGES + LAST_TICKS; req++) {
        guest *sender = guests[one_in(dice, 3)];
        if (req <= MESSAGES && sender->session.state == KERF_SESSION_ADMITTED) {
            owed[req] = true;
            damaged |= !send_invention(dice, sender, req);
        }
        table_settle(&t);
        t.room.turn.paused = t.room.paused = false; /* or commands would wait */
        table_tick(&t);
        for (int i = 0; i < 2; i++) granted += hear_all(guests[i], replies);
    }
    for (size_t req = 1; req <= MESSAGES && !damaged; req++) assert_int_equal(replies[req], owed[req]);
    fuzz_check_world(t.stage.simulation.world);
    table_close(&t);
    return granted > MESSAGES / 4;
}
