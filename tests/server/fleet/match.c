#include "match.h"

#include "base/memory.h"

#include <inttypes.h>
#include <time.h>

enum { MOST_UNANSWERED = 12, MOST_CRATES = 200 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

const char *match_scene(unsigned boxes) {
    kerf_bytes list = {0};
    for (unsigned i = 0; i < boxes; i++) {
        unsigned row = i / 20 % 20, layer = i / 400;
        const char *box = scratch_text(",{'shape':{'type':'box','size':0.5},'position':[%g,%g,%g]}", 2 + 0.8 * (i % 20),
                                       0.25 + 0.5 * layer, 2 + 0.8 * row);
        kerf_write_bytes(&list, box, strlen(box));
    }
    const char *scene = scratch_text(
        "{'sleep':%s,'debris':{'lifetime':1},'bodies':[" FLOOR "%.*s],'players':{'spawn_points':[[-5,1,5],[-10,1,5]],"
        "'character':{'character':{},'shape':{'type':'capsule','radius':0.3,'height':1.8}},'reach':100,"
        "'commands':['move','cut','message'],'cut_interval':0,'message_interval':0}}",
        boxes ? "false" : "true", (int)list.count, boxes ? (const char *)list.items : "");
    kerf_array_free(list);
    return scene;
}

match match_join(const char *room, const session *nodes, size_t node_count, const char *token, uint64_t seed) {
    static const char *const roles[MATCH_SEATS] = {"admin", "player", "player", "spectator"};
    match game = {.room = room, .random.seed = seed};
    for (size_t i = 0; i < MATCH_SEATS; i++) {
        kerf_client_def def = kerf_client_def_default();
        def.port = nodes[random_below(&game.random, node_count)].port;
        def.room = room;
        def.token = token;
        def.role = game.seats[i].role = roles[i];
        def.connect_timeout = def.silence_timeout = def.reconnect_timeout = PATIENCE;
        kerf_client_subscribe_def subscription = kerf_client_subscribe_def_default();
        subscription.rate = 60;
        assert_ok(kerf_client_open(&def, &game.seats[i].client, NULL));
        assert_ok(kerf_client_subscribe(game.seats[i].client, &subscription, NULL, NULL));
    }
    return game;
}

void match_leave(match *game) {
    for (size_t i = 0; i < MATCH_SEATS; i++) kerf_client_close(game->seats[i].client);
    kerf_array_free(game->deeds);
}

/* ---- Acting ---- */

static bool is(const seat *own, const char *role) { return strcmp(own->role, role) == 0; }

static kerf_vec3 place_of(size_t deed_index) {
    return vec3(-1 - (double)(deed_index % 17), 2, -1 - (double)(deed_index / 17 % 17));
}

static void send_deed(match *game, seat *own, deed_kind kind, uint64_t mark, const char *json) {
    kerf_array_push(game->deeds, (deed){kind, own->client, send_request(own->client, json), .mark = mark});
    own->unanswered++;
}

static void spawn_crate(match *game, seat *own) {
    kerf_vec3 at = place_of(game->deeds.count);
    game->crates++;
    send_deed(game, own, DEED_SPAWN, 0,
              scratch_text("{'type':'spawn','body':{'motion':'static','cuttable':true,'position':[%g,2,%g],"
                           "'shape':{'type':'box','size':0.5}}}",
                           at.x, at.z));
}

static void cut_crate(match *game, seat *own) {
    for (size_t i = 0; i < game->deeds.count; i++) {
        deed *crate = &game->deeds.items[i];
        if (crate->kind != DEED_SPAWN || !crate->answered || crate->taken) continue;
        crate->taken = true;
        kerf_vec3 at = place_of(i);
        send_deed(game, own, DEED_CUT, crate->mark,
                  scratch_text("{'type':'cut','target':%" PRIu64 ",'blade':[[%g,2,%g],[%g,2,%g],[%g,2,%g]]}",
                               crate->mark, at.x - 2, at.z - 1, at.x + 2, at.z - 1, at.x, at.z + 2));
        return;
    }
}

/* It goes on while it is away, as a game would. */
static void act(match *game, seat *own) {
    if (is(own, "spectator") || own->seen_time == 0) return;
    double heading = (double)own->seen / 20;
    kerf_move move = {.velocity = {cos(heading), 0, sin(heading)}};
    if (is(own, "player")) assert_ok(kerf_client_walk(own->client, (kerf_client_target){0}, &move, NULL));
    uint32_t choice = random_below(&game->random, 12);
    if (own->unanswered >= MOST_UNANSWERED) return;
    if (choice < 2 && is(own, "admin") && game->crates < MOST_CRATES) spawn_crate(game, own);
    if (choice == 2) cut_crate(game, own);
    if (choice > 6)
        send_deed(game, own, DEED_MESSAGE, game->deeds.count,
                  scratch_text("{'type':'message','data':%zu}", game->deeds.count));
}

/* ---- Hearing ---- */

static void hear_answer(match *game, seat *own, const kerf_client_message *reply) {
    assert_false(reply->unrecorded);
    for (size_t i = game->deeds.count; i-- > 0;) {
        deed *done = &game->deeds.items[i];
        if (done->client != own->client || done->request != reply->request) continue;
        assert_false(done->answered);
        done->answered = true;
        done->tick = reply->tick;
        if (done->kind == DEED_SPAWN) done->mark = reply->id;
        own->unanswered--;
        own->answers++;
        return;
    }
}

static void hear_snapshot(seat *own, const kerf_client_message *snapshot) {
    if (own->away && own->seen_time > 0) own->wait = fmax(own->wait, now() - own->seen_time);
    own->jumps += snapshot->jumped;
    own->away = false;
    own->seen = snapshot->tick;
    own->seen_time = now();
}

static void hear(match *game, seat *own, const kerf_client_message *message) {
    const kerf_client_welcome *welcome = kerf_client_get_welcome(own->client);
    if (message->error) fail_msg("the %s of %s: %s", own->role, game->room, message->error->message);
    if (message->type == KERF_CLIENT_OK) hear_answer(game, own, message);
    if (message->type == KERF_CLIENT_SNAPSHOT) hear_snapshot(own, message);
    own->away |= message->type == KERF_CLIENT_INTERRUPTED;
    if (message->type != KERF_CLIENT_CONNECTED) return;
    /* A recording has the keys of only those who have changed something. */
    if (own->number && !is(own, "spectator")) assert_int_equal(welcome->client, own->number);
    own->returns += own->number != 0;
    own->number = welcome->client;
}

void match_frame(match *game, bool acts) {
    for (seat *own = game->seats; own < game->seats + MATCH_SEATS; own++) {
        for (;;) {
            const kerf_client_message *message = NULL;
            kerf_error error;
            if (kerf_client_poll(own->client, &message, &error) != KERF_OK)
                fail_msg("the %s of %s has ended: %s", own->role, game->room, error.message);
            if (!message) break;
            hear(game, own, message);
        }
        assert_below(kerf_client_frame_now(own->client)->tick, (double)own->seen);
        if (acts) act(game, own);
    }
}

/* NULL unless it is a player's. */
static const kerf_client_body *character_of(const seat *own) {
    const char *name = kerf_client_get_welcome(own->client)->character;
    return name ? kerf_client_body_find(own->client, (kerf_client_target){.name = name}) : NULL;
}

bool match_is_settled(const match *game) {
    for (const seat *own = game->seats; own < game->seats + MATCH_SEATS; own++) {
        const kerf_character_state *predicted = kerf_client_predicted(own->client);
        if (own->unanswered || own->away || own->seen_time == 0) return false;
        if (!is(own, "player")) continue;
        const kerf_client_body *body = character_of(own);
        if (!predicted || !body || body->character->sequence != predicted->sequence) return false;
    }
    return true;
}

/* ---- The recording ---- */

static void assert_acknowledged(const match *game, bool *found, deed_kind kind, uint64_t mark,
                                const kerf_value *event) {
    for (const seat *own = game->seats; own < game->seats + MATCH_SEATS; own++)
        if (kind == DEED_SPAWN && is(own, "player") && character_of(own)->id == mark) return;
    size_t i = 0;
    while (i < game->deeds.count && (game->deeds.items[i].kind != kind || game->deeds.items[i].mark != mark)) i++;
    if (i == game->deeds.count || found[i]) fail_msg("%s has one too many: %s", game->room, json_of(event));
    found[i] = true;
    assert_int_equal(whole_at(event, "tick"), game->deeds.items[i].tick + 1);
}

void match_assert_recorded(const match *game, const char *replayed_lines) {
    static const struct {
        const char *event, *key;
    } signs[] = {[DEED_SPAWN] = {"spawned", "id"}, [DEED_CUT] = {"cut", "body"}, [DEED_MESSAGE] = {"message", "data"}};
    bool *found = KERF_NEW(bool, game->deeds.count);
    for (const char *text = replayed_lines, *end; (end = strchr(text, '\n')); text = end + 1) {
        kerf_value event;
        assert_ok(kerf_decode(KERF_FORMAT_JSON, text, (size_t)(end - text), SIZE_MAX, &scratch_arena, &event, NULL));
        for (deed_kind kind = DEED_SPAWN; kind <= DEED_MESSAGE; kind++)
            if (strcmp(text_at(&event, "event"), signs[kind].event) == 0)
                assert_acknowledged(game, found, kind, whole_at(&event, signs[kind].key), &event);
    }
    for (size_t i = 0; i < game->deeds.count; i++)
        if (!found[i])
            fail_msg("%s has lost the command of tick %" PRIu64 " whose event is \"%s\"", game->room,
                     game->deeds.items[i].tick, signs[game->deeds.items[i].kind].event);
    free(found);
}
