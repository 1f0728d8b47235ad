#include "bots/bot.h"

#include "admission/token.h"
#include "base/error.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define PING_PAUSE 1.0
#define MOVE_PAUSE 0.05
#define PATIENCE 30.0
#define FLEET_PATIENCE 10.0 /* with a silent node, where there are others */
#define RETRY_PAUSE 1.0
#define TOKEN_LIFETIME 600.0
#define MAX_MESSAGE_BYTES ((size_t)256 << 20)

enum { PING_REQ = 1, GOODBYE_REQ };

double kerf_bot_draw(kerf_bot *bot) {
    return (double)(kerf_hash_u64(kerf_hash_u64(0, bot->number), bot->draws++) >> 11) * 0x1p-53;
}

static void note_trouble(kerf_bot *bot, const char *cause) {
    kerf_error *first = &bot->tally->first_trouble;
    if (first->status == KERF_OK)
        kerf_error_set(first, KERF_DISCONNECTED, "", "%s", cause ? cause : "no cause was given");
}

static void lose(kerf_bot *bot, const char *cause) {
    if (bot->state < KERF_BOT_LEAVING) {
        ++*(bot->state == KERF_BOT_PRESENT || bot->interrupted ? &bot->tally->lost : &bot->tally->failed);
        note_trouble(bot, cause);
        bot->resume[0] = '\0';
    }
    bot->seeking = bot->interrupted = false;
    bot->state = KERF_BOT_DONE;
}

static void come_again(kerf_bot *bot, double pause, double now) {
    if (!bot->seeking) bot->seeking_since = now;
    bot->tally->interruptions += bot->state == KERF_BOT_PRESENT;
    bot->interrupted |= bot->state == KERF_BOT_PRESENT;
    bot->seeking = true;
    bot->next_arrival = now + pause * (0.5 + kerf_bot_draw(bot) / 2);
    bot->state = KERF_BOT_DONE;
}

typedef enum lapse { BROKEN, SILENT, ANSWERED } lapse;

static void seek(kerf_bot *bot, lapse how, const char *cause, double now) {
    if (bot->state == KERF_BOT_DONE) return;
    if (bot->state == KERF_BOT_LEAVING || !bot->route.in_fleet || (bot->seeking && now - bot->seeking_since > PATIENCE))
        lose(bot, cause);
    else if (bot->state == KERF_BOT_PRESENT)
        come_again(bot, kerf_route_leave(&bot->route, how == SILENT, now), now);
    else
        come_again(bot, kerf_route_retry(&bot->route, how == ANSWERED), now);
}

void kerf_bot_drop(kerf_bot *bot, const char *cause, double now) { seek(bot, BROKEN, cause, now); }

void kerf_bot_end(kerf_bot *bot) {
    if (bot->interrupted) lose(bot, "its room had not come back by the end");
}

void kerf_bot_reset(kerf_bot *bot) {
    kerf_frames_free(&bot->frames);
    kerf_snapshot_decoder_free(&bot->decoder);
    kerf_array_free(bot->out);
    bot->state = KERF_BOT_AWAY;
}

/* ---- Speaking ---- */

static void put_token(kerf_writer *writer, const kerf_bot *bot, kerf_role role) {
    const kerf_swarm_def *def = bot->def;
    kerf_claims claims = {.role = role, .expires = (double)time(NULL) + TOKEN_LIFETIME};
    snprintf(claims.subject, sizeof claims.subject, "bot-%" PRIu64, bot->number);
    char *own = def->token || !def->secret->size ? NULL : kerf_token_make(def->secret, &claims);
    if (own || def->token) kerf_put_text(kerf_key(writer, "token"), own ? own : def->token);
    free(own);
}

void kerf_bot_greet(kerf_bot *bot, double now) {
    kerf_role role = bot->plays ? KERF_ROLE_PLAYER : KERF_ROLE_SPECTATOR;
    bot->state = KERF_BOT_GREETING;
    bot->heard_time = now;
    bot->next_arrival = now + RETRY_PAUSE;
    bot->frames = (kerf_frames){.format = KERF_FORMAT_MSGPACK, .max_bytes = MAX_MESSAGE_BYTES};
    bot->decoder.max_size = MAX_MESSAGE_BYTES;
    kerf_writer writer = kerf_message_open(&bot->out, KERF_FORMAT_MSGPACK, "hello");
    kerf_put_integer(kerf_key(&writer, "protocol"), KERF_PROTOCOL_VERSION);
    kerf_put_text(kerf_key(&writer, "role"), kerf_role_name(role));
    if (bot->def->room) kerf_put_text(kerf_key(&writer, "room"), bot->def->room);
    if (bot->resume[0]) kerf_put_text(kerf_key(&writer, "resume"), bot->resume);
    put_token(&writer, bot, role);
    kerf_message_close(&writer);
}

/* A player's interest is the server's to set. A watcher's lies anywhere within its radius of the origin. */
static void subscribe(kerf_bot *bot) {
    double radius = (double)bot->def->radius;
    kerf_writer writer = kerf_message_open(&bot->out, KERF_FORMAT_MSGPACK, "subscribe");
    kerf_put_text(kerf_key(&writer, "encoding"), bot->def->encoding);
    kerf_put_integer(kerf_key(&writer, "rate"), bot->def->rate);
    if (radius > 0 && !bot->plays) {
        double distance = radius * sqrt(kerf_bot_draw(bot));
        kerf_open_map(kerf_key(&writer, "interest"));
        kerf_put_vec3(kerf_key(&writer, "center"), vec3(distance * cos(bot->heading), 0, distance * sin(bot->heading)));
        kerf_put_number(kerf_key(&writer, "radius"), radius);
        kerf_close(&writer);
    }
    kerf_message_close(&writer);
}

static void ask(kerf_bot *bot, const char *type, uint64_t req) {
    kerf_writer writer = kerf_message_open(&bot->out, KERF_FORMAT_MSGPACK, type);
    kerf_put_integer(kerf_key(&writer, "req"), req);
    kerf_message_close(&writer);
}

/* It walks in rough circles, and so stays near where it began. */
static void move(kerf_bot *bot) {
    bot->heading += 0.1 * kerf_bot_draw(bot);
    kerf_writer writer = kerf_message_open(&bot->out, KERF_FORMAT_MSGPACK, "move");
    kerf_put_text(kerf_key(&writer, "target"), bot->character);
    kerf_put_vec3(kerf_key(&writer, "velocity"),
                  vec3(bot->speed * cos(bot->heading), 0, bot->speed * sin(bot->heading)));
    kerf_put_bool(kerf_key(&writer, "jump"), kerf_bot_draw(bot) < 0.02);
    kerf_message_close(&writer);
    bot->tally->commands++;
}

void kerf_bot_leave(kerf_bot *bot) {
    if (bot->state == KERF_BOT_PRESENT) ask(bot, "goodbye", GOODBYE_REQ);
    if (bot->state < KERF_BOT_LEAVING) bot->state = bot->state == KERF_BOT_PRESENT ? KERF_BOT_LEAVING : KERF_BOT_DONE;
    bot->resume[0] = '\0';
}

/* It says goodbye, or drops and resumes, or vanishes. A player never does the last, which would keep its place taken.
 */
static void depart(kerf_bot *bot) {
    double way = kerf_bot_draw(bot);
    bot->tally->departures++;
    if (way < 1.0 / 3) {
        kerf_bot_leave(bot);
        return;
    }
    bot->state = KERF_BOT_DONE;
    if (way > 2.0 / 3 && !bot->plays) bot->resume[0] = '\0';
}

void kerf_bot_act(kerf_bot *bot, double now) {
    if (now - bot->heard_time > (bot->route.in_fleet ? FLEET_PATIENCE : PATIENCE))
        seek(bot, SILENT, "the server has fallen silent", now);
    if (bot->state == KERF_BOT_PRESENT && now >= bot->leave_time) depart(bot);
    if (bot->state != KERF_BOT_PRESENT) return;
    if (now >= bot->next_ping) {
        ask(bot, "ping", PING_REQ);
        bot->ping_time = now;
        bot->next_ping = HUGE_VAL;
    }
    if (bot->character[0] && now >= bot->next_move) {
        move(bot);
        bot->next_move = fmax(bot->next_move + MOVE_PAUSE, now);
    }
}

/* ---- Hearing ---- */

static const char *text_at(const kerf_value *message, const char *key) {
    return kerf_value_text(kerf_value_get(message, key));
}

static bool is_true(const kerf_value *value) { return value && value->kind == KERF_VALUE_BOOL && value->truth; }

static bool lists(const kerf_value *list, const char *word) {
    for (size_t i = 0; kerf_value_text(kerf_value_at(list, i)); i++)
        if (strcmp(list->items[i].text, word) == 0) return true;
    return false;
}

static void hear_welcome(kerf_bot *bot, const kerf_value *message, double now) {
    const char *resume = text_at(message, "resume"), *character = text_at(message, "character");
    bool walks = character && lists(kerf_value_get(message, "commands"), "move");
    bot->state = KERF_BOT_PRESENT;
    bot->tally->joins++;
    if (bot->interrupted) bot->tally->longest_wait = fmax(bot->tally->longest_wait, now - bot->seeking_since);
    bot->seeking = bot->interrupted = false;
    kerf_route_arrive(&bot->route, message, now);
    bot->tally->resumes += is_true(kerf_value_get(message, "resumed"));
    snprintf(bot->resume, sizeof bot->resume, "%s", resume ? resume : "");
    snprintf(bot->character, sizeof bot->character, "%s", walks ? character : "");
    bot->speed = 0.9 * kerf_value_number(kerf_value_get(message, "max_speed"), 1);
    bot->heading = 2 * M_PI * kerf_bot_draw(bot);
    bot->next_ping = now + PING_PAUSE * kerf_bot_draw(bot);
    bot->next_move = now + MOVE_PAUSE;
    bot->leave_time = bot->def->stay ? now + 2 * (double)bot->def->stay * kerf_bot_draw(bot) : HUGE_VAL;
    subscribe(bot);
}

static void hear_refusal(kerf_bot *bot, const kerf_value *message, double now) {
    const char *code = text_at(message, "code"), *place = text_at(message, "place"),
               *cause = text_at(message, "message");
    kerf_error error;
    bot->route.in_fleet |= code && strcmp(code, "unavailable") == 0;
    if (code && strcmp(code, "redirect") == 0) {
        kerf_status status = kerf_route_redirect(&bot->route, kerf_value_get(message, "address"), &error);
        bot->tally->redirects++;
        if (status == KERF_OK) come_again(bot, 0, now);
        if (status == KERF_UNAVAILABLE) seek(bot, ANSWERED, error.message, now);
        if (status == KERF_CORRUPT) lose(bot, error.message);
    } else if (bot->route.in_fleet && bot->resume[0] && place && strcmp(place, "resume") == 0) {
        bot->resume[0] = '\0';
        come_again(bot, 0, now);
    } else if (kerf_route_is_passing(code)) {
        seek(bot, ANSWERED, cause, now);
    } else {
        lose(bot, cause);
    }
}

static void hear_goodbye(kerf_bot *bot, const kerf_value *message, double now) {
    const char *reason = text_at(message, "reason");
    if (reason && strcmp(reason, "moved") == 0) {
        kerf_route_move(&bot->route, kerf_value_get(message, "address"));
        seek(bot, BROKEN, reason, now);
    } else {
        lose(bot, reason);
    }
}

static bool hear_snapshot(kerf_bot *bot, const kerf_value *message, kerf_arena *arena) {
    static const char *const plain_lists[] = {"bodies", "soft_bodies", "projectiles"};
    const kerf_value *data = kerf_value_get(message, "data");
    bot->tally->snapshots++;
    for (size_t i = 0; i < sizeof plain_lists / sizeof *plain_lists; i++) {
        const kerf_value *list = kerf_value_get(message, plain_lists[i]);
        if (list && list->kind == KERF_VALUE_LIST) bot->tally->entities += list->count;
    }
    if (data && bot->number > bot->def->decoders) return true;
    bot->tally->decoded++;
    if (!data) return true;
    if (data->kind != KERF_VALUE_BINARY ||
        !kerf_snapshot_decode(&bot->decoder, is_true(kerf_value_get(message, "full")), data->bytes, data->count, arena))
        return false;
    bot->tally->entities += bot->decoder.changes.entities.count;
    return true;
}

/* False if it makes no sense. */
static bool hear(kerf_bot *bot, const kerf_value *message, double now, kerf_arena *arena) {
    const char *type = text_at(message, "type");
    if (!type) return false;
    if (strcmp(type, "snapshot") == 0) return hear_snapshot(bot, message, arena);
    double req = kerf_value_number(kerf_value_get(message, "req"), 0);
    bool refused = strcmp(type, "error") == 0;
    bot->tally->events += strcmp(type, "event") == 0;
    if (bot->state == KERF_BOT_GREETING) {
        if (strcmp(type, "welcome") == 0) hear_welcome(bot, message, now);
        if (refused) hear_refusal(bot, message, now);
    } else if (refused) {
        bot->tally->errors++;
        note_trouble(bot, text_at(message, "message"));
    } else if (strcmp(type, "goodbye") == 0) {
        hear_goodbye(bot, message, now);
    } else if (strcmp(type, "heartbeat") == 0) {
        kerf_route_learn(&bot->route, message);
    }
    if (req == GOODBYE_REQ) bot->state = KERF_BOT_DONE;
    if (req == PING_REQ) {
        kerf_tally_ping(bot->tally, 1000 * (now - bot->ping_time));
        bot->next_ping = bot->ping_time + PING_PAUSE;
    }
    return true;
}

void kerf_bot_receive(kerf_bot *bot, const void *bytes, size_t size, double now, kerf_arena *arena) {
    bot->tally->bytes += size;
    bot->heard_time = now;
    kerf_frames_feed(&bot->frames, bytes, size);
    while (bot->state != KERF_BOT_DONE) {
        kerf_frame frame;
        kerf_value message;
        kerf_error error;
        bool sound = kerf_frames_next(&bot->frames, &frame, &error) == KERF_OK;
        if (sound && !frame.bytes) return;
        sound =
            sound &&
            kerf_decode(KERF_FORMAT_MSGPACK, frame.bytes, frame.size, frame.size, arena, &message, &error) == KERF_OK &&
            hear(bot, &message, now, arena);
        kerf_arena_reset(arena);
        if (sound) continue;
        bot->tally->undecodable++;
        lose(bot, "a message can't be decoded");
    }
}
