/* A whole server under a seeded schedule of commands, lost connections, slow and failing disks, crashes and restarts.
 * It keeps its own account of every tick's hash and every reply, and holds the server and its files to that. */
#include "invent.h"
#include "log.h"
#include "rounds.h"
#include "server/room/house.h"
#include "support/disk.h"
#include "track/reader.h"

enum { ROOMS = 2, CLIENTS = 4, ADMINS = 2, ACTIONS = 250, MAX_REQUESTS = 2 * ACTIONS, DICE_BYTES = 512 };

static const char *const room_names[ROOMS] = {KERF_DEFAULT_ROOM, "side"};

typedef struct request {
    const char *json;
    int client, room;
    bool is_message;     /* whose data is its number, so that it shows whenever it is applied */
    bool unanswered;     /* and so to be sent again */
    uint64_t applied_by; /* of a message: the tick that showed it, or 0 */
} request;

typedef struct account {
    KERF_ARRAY(uint64_t) hashes; /* by tick */
    uint64_t promised;           /* the tick that replies have said is safe */
    bool must_exist, must_be_closed;
} account;

typedef struct client {
    guest *guest;
    int room;
    const char *key; /* a member for `hello`, or NULL */
} client;

typedef struct simulator {
    table table;
    random_stream random;
    const char *folder, *scene;
    bool sync, power_was_cut;
    account accounts[ROOMS];
    client clients[CLIENTS];
    request requests[MAX_REQUESTS];
    size_t request_count;
} simulator;

static struct { size_t acknowledged, unrecorded, sent_again, restarts, rewinds, seeks, files; } seen;

static bool chance(simulator *s, size_t times) { return random_below(&s->random, times) == 0; }
static kerf_room *room_of(simulator *s, int room) { return kerf_lobby_find(&s->table.lobby, room_names[room]); }

/* ---- Clients ---- */

static void take_reply(simulator *s, const kerf_value *reply) {
    size_t number = (size_t)kerf_value_number(kerf_value_get(reply, "req"), 0);
    if (!number) return;
    request *asked = &s->requests[number - 1];
    assert_true(asked->unanswered);
    asked->unanswered = false;
    if (strcmp(kerf_value_get(reply, "type")->text, "ok") != 0) return;
    if (kerf_value_get(reply, "unrecorded")) {
        seen.unrecorded++;
        return;
    }
    bool of_the_clock =
        strstr(asked->json, "\"pause\"") || strstr(asked->json, "\"play\"") || strstr(asked->json, "\"step\"");
    uint64_t shown_at = (uint64_t)kerf_value_get(reply, "tick")->number + !of_the_clock;
    if (asked->is_message) assert_int_equal(asked->applied_by, shown_at);
    account *room = &s->accounts[asked->room];
    if (shown_at > room->promised) room->promised = shown_at;
    seen.acknowledged++;
}

static void hear(simulator *s, client *c) {
    for (const kerf_value *message; c->guest && (message = guest_hear(c->guest));) take_reply(s, message);
}

static void transmit(simulator *s, const request *asked) {
    kerf_session_receive(&s->clients[asked->client].guest->session, asked->json, strlen(asked->json));
    table_advance(&s->table);
}

static void drop(client *c) {
    if (c->guest) guest_leave(c->guest);
    c->guest = NULL;
}

static bool say_hello(simulator *s, int index) {
    client *c = &s->clients[index];
    const char *token =
        token_for(&s->table, index < ADMINS ? KERF_ROLE_ADMIN : KERF_ROLE_PLAYER, "", scratch_text("%d", index));
    c->guest = guest_arrive(&s->table, KERF_FORMAT_JSON);
    guest_say(c->guest, scratch_text("{'type':'hello','protocol':1,'room':'%s',%s%s%s}", room_names[c->room], token,
                                     c->key ? "," : "", c->key ? c->key : ""));
    table_advance(&s->table);
    const char *key = kerf_value_text(kerf_value_get(guest_hear(c->guest), "resume"));
    c->key = key ? scratch_text("'resume':'%s'", key) : NULL;
    if (!key) drop(c);
    return key != NULL;
}

/* As an SDK does: by its key, sending again what is unanswered; or else anew, with that given up. */
static void connect_client(simulator *s, int index) {
    client *c = &s->clients[index];
    bool resumed = c->key && say_hello(s, index);
    for (request *asked = s->requests; asked < s->requests + s->request_count; asked++) {
        if (asked->client != index || !asked->unanswered) continue;
        asked->unanswered = resumed;
        seen.sent_again += resumed;
        if (resumed) transmit(s, asked);
    }
    if (resumed) return;
    c->room = room_of(s, 1) && chance(s, 3);
    assert_true(say_hello(s, index));
}

static const char *invent_members(simulator *s) {
    kerf_bytes bytes = fuzz_seeded_bytes(random_bits(&s->random), DICE_BYTES);
    kerf_value command =
        fuzz_invent(&(fuzz_dice){.bytes = bytes.items, .size = bytes.count}, &kerf_command_schema, &scratch_arena);
    kerf_array_free(bytes);
    command = kerf_value_without(&command, "tick", &scratch_arena);
    const char *json = kerf_value_to_json(&command, &scratch_arena);
    return scratch_text("%.*s", (int)strlen(json) - 2, json + 1);
}

static void ask(simulator *s, int index) {
    static const char *const clock[] = {"'type':'pause'", "'type':'play'", "'type':'play'", "'type':'step','ticks':9"};
    if (!s->clients[index].guest) connect_client(s, index);
    size_t number = ++s->request_count;
    request *asked = &s->requests[number - 1];
    *asked = (request){.client = index, .room = s->clients[index].room, .is_message = chance(s, 3), .unanswered = true};
    const char *members = NULL;
    if (asked->is_message)
        members = scratch_json(scratch_text("'type':'message','data':%zu,'tick':%zu", 1000 + number,
                                            (size_t)room_of(s, asked->room)->tick + random_below(&s->random, 4)));
    else if (index >= ADMINS && chance(s, 2))
        members = scratch_json(scratch_text("'type':'move','target':'player:%d','velocity':[1,0,%d]", index, index));
    else
        members = chance(s, room_of(s, asked->room)->paused ? 2 : 12) ? scratch_json(clock[random_below(&s->random, 4)])
                                                                      : invent_members(s);
    asked->json = scratch_text("{%s,\"req\":%zu,\"seq\":%zu}\n", members, number, number);
    transmit(s, asked);
}

/* ---- Rooms ---- */

static void observe(simulator *s, int index) {
    const kerf_world *world = room_world(room_of(s, index));
    account *room = &s->accounts[index];
    if (kerf_world_tick(world) < room->hashes.count) return;
    assert_int_equal(kerf_world_tick(world), room->hashes.count);
    kerf_array_push(room->hashes, kerf_world_hash(world));
    for (size_t i = 0; i < kerf_event_count(world); i++) {
        kerf_event event = kerf_event_at(world, i);
        size_t number = event.type == KERF_EVENT_MESSAGE && event.kind ? strtoul(event.kind, NULL, 10) : 0;
        if (number <= 1000) continue;
        request *asked = &s->requests[number - 1001];
        assert_int_equal(asked->applied_by, 0);
        asked->applied_by = kerf_world_tick(world);
    }
}

/* The disk gets one round of writing, or none. */
static void pass_time(simulator *s, size_t ticks, size_t disk_rarity) {
    for (; ticks; ticks--) {
        for (int i = 0; i < ROOMS && room_of(s, i); i++) {
            kerf_room *room = room_of(s, i);
            if (!room->paused || kerf_room_has_work(room)) room_turn(&s->table, room, true);
            observe(s, i);
            if (!chance(s, disk_rarity) || !kerf_room_begin_writing(room)) continue;
            kerf_simulation_write(room->turn.simulation);
            kerf_room_end_writing(room);
        }
    }
}

static void forget_room(simulator *s, int index, uint64_t kept_ticks) {
    account *room = &s->accounts[index];
    room->hashes.count = kept_ticks;
    if (room->promised >= kept_ticks) room->promised = 0;
    for (request *asked = s->requests; asked < s->requests + s->request_count; asked++)
        if (asked->room == index && asked->applied_by >= kept_ticks) asked->applied_by = 0;
}

static void open_or_close_side(simulator *s) {
    kerf_room *room = room_of(s, 1);
    guest *g = guest_arrive(&s->table, KERF_FORMAT_JSON);
    guest_say(g, scratch_text("{'type':'hello','protocol':1,%s}", token_for(&s->table, KERF_ROLE_ADMIN, "", "")));
    guest_say(g, room ? "{'type':'close_room','room':'side'}"
                      : scratch_text("{'type':'create_room','room':'side','scene':%s}", s->scene));
    table_advance(&s->table);
    if (room) room_turn(&s->table, room, false);
    for (client *c = s->clients; c < s->clients + CLIENTS && room; c++) {
        if (c->room != 1) continue;
        hear(s, c);
        drop(c);
        c->key = NULL;
    }
    const char *heard = all_heard(g);
    assert_contains(heard, OK);
    guest_leave(g);
    account *side = &s->accounts[1];
    side->must_exist = !room && !room_of(s, 1)->turn.simulation->recording_failed;
    side->must_be_closed = room && !strstr(heard, "unrecorded");
    forget_room(s, 1, 0);
    if (!room) observe(s, 1);
}

/* ---- Files ---- */

static void check_track(kerf_recording *recording, uint64_t tick) {
    kerf_track_block last;
    if (kerf_recording_track_last(recording, &last, NULL) != KERF_OK) last.last_tick = recording->first_tick;
    assert_in_range(recording->last_tick - last.last_tick, 0, recording->finished ? 0 : KERF_FLUSH_TICKS);
    if (last.last_tick == recording->first_tick) return;
    kerf_track_reader reader;
    assert_ok(kerf_track_open_at(&reader, recording, tick < last.last_tick ? tick : last.last_tick, NULL));
    kerf_track_close(&reader);
}

/* Restores a keyframe of a file that is being written, and follows the room's own hashes from there. */
static void seek_in_live_file(simulator *s) {
    kerf_recording *recording = NULL;
    if (kerf_recording_open(room_of(s, 0)->turn.simulation->recording_path, &recording, NULL) != KERF_OK) return;
    uint64_t tick = recording->first_tick + random_below(&s->random, recording->last_tick - recording->first_tick + 1);
    kerf_simulation replay = {0};
    kerf_status status =
        kerf_playback_start(recording, tick, (kerf_execution){.simd = KERF_SIMD_SCALAR}, &replay, NULL);
    for (int left = 40; status == KERF_OK && left-- && kerf_world_tick(replay.world) < recording->last_tick;) {
        assert_int_equal(kerf_world_hash(replay.world), s->accounts[0].hashes.items[kerf_world_tick(replay.world)]);
        status = kerf_playback_tick(recording, &replay, NULL);
    }
    assert_true(status == KERF_OK || (status == KERF_CORRUPT && s->power_was_cut));
    if (!s->power_was_cut) check_track(recording, tick);
    kerf_simulation_free(&replay);
    kerf_recording_close(recording);
    seen.seeks++;
}

static void verify_files(simulator *s) {
    kerf_archive_listing listing = {0};
    assert_ok(kerf_archive_list(s->folder, NULL, &listing, NULL));
    for (const kerf_archived *file = listing.items; file < listing.items + listing.count; file++) {
        const char *number = file->number > 1 ? scratch_text(".%u", file->number) : "";
        const char *path = scratch_text("%s/%s%s.kerf", s->folder, file->room, number);
        kerf_recording *recording = NULL;
        if (kerf_recording_open(path, &recording, NULL) != KERF_OK) continue;
        kerf_status sound = kerf_recording_check(recording, NULL);
        if (sound == KERF_OK) check_track(recording, recording->last_tick);
        kerf_recording_close(recording);
        assert_true(sound == KERF_OK || s->power_was_cut);
        assert_int_equal(verify(path, 0).status, sound);
        seen.files++;
    }
    kerf_array_free(listing);
}

/* ---- Lives ---- */

typedef enum ending { CLEAN_STOP, KILL, POWER_CUT } ending;

static void end_life(simulator *s, ending how) {
    for (int i = 0; i < ROOMS && room_of(s, i); i++) {
        kerf_simulation *simulation = room_of(s, i)->turn.simulation;
        if (how != CLEAN_STOP) disk.room = random_below(&s->random, 1 + (size_t)random_below(&s->random, 4000));
        kerf_simulation_stop_recording(simulation, false); /* on such a disk, it is torn anywhere */
        if (!simulation->recording_failed) s->accounts[i].promised = room_of(s, i)->tick;
    }
    for (int i = 0; i < CLIENTS; i++) drop(&s->clients[i]);
    house_kill(&s->table);
    if (how == POWER_CUT) disk_cut_power(s->folder, &s->random);
    s->power_was_cut |= how == POWER_CUT;
    for (int i = 0; i < ROOMS && how == POWER_CUT && !s->sync; i++) {
        s->accounts[i].promised = 0;
        s->accounts[i].must_exist = s->accounts[i].must_be_closed = false;
    }
    disk_mend();
}

static void check_resumed_room(simulator *s, int index) {
    account *room = &s->accounts[index];
    const kerf_room *back = room_of(s, index);
    assert_true(back ? !room->must_be_closed : !room->must_exist);
    if (!back) forget_room(s, index, 0);
    if (!back) return;
    if (!room->must_exist && index) { /* it may be an earlier life, whose end was never recorded */
        kerf_array_resize(room->hashes, back->tick);
        forget_room(s, index, 0);
        for (client *c = s->clients; c < s->clients + CLIENTS; c++)
            if (c->room == index) c->key = NULL;
        room->hashes.count = back->tick;
        kerf_array_push(room->hashes, room_hash(back));
        return;
    }
    assert_in_range(back->tick, room->promised, room->hashes.count - 1);
    assert_int_equal(room_hash(back), room->hashes.items[back->tick]);
    seen.rewinds += back->tick + 1 < room->hashes.count;
    forget_room(s, index, back->tick + 1);
}

static void begin_life(simulator *s) {
    house_open(&s->table, s->folder, s->scene, s->sync);
    s->table.disk_waits = true;
    if (!s->accounts[0].hashes.count) observe(s, 0);
    for (int i = 0; i < ROOMS; i++) check_resumed_room(s, i);
}

static void act(simulator *s) {
    size_t roll = random_below(&s->random, 100);
    int index = (int)random_below(&s->random, CLIENTS);
    if (roll < 45) {
        ask(s, chance(s, 2) ? index % ADMINS : index);
    } else if (roll < 70) {
        pass_time(s, 1 + random_below(&s->random, 3), 2);
    } else if (roll < 74) {
        pass_time(s, random_below(&s->random, 200), chance(s, 4) ? 100 : 1);
    } else if (roll < 87) {
        hear(s, &s->clients[index]);
    } else if (roll < 91) {
        drop(&s->clients[index]);
    } else if (roll < 93) {
        open_or_close_side(s);
    } else if (roll < 95) {
        seek_in_live_file(s);
    } else if (roll < 96) {
        if (chance(s, 3))
            disk.sync_problem = EIO;
        else
            disk.room = random_below(&s->random, 2000);
    } else {
        end_life(s, (ending)random_below(&s->random, 3));
        begin_life(s);
        seen.restarts++;
    }
}

static void simulate(uint64_t seed) {
    simulator *s = KERF_NEW(simulator, 1);
    s->random.seed = seed;
    s->folder = scratch_path(scratch_text("%llu", (unsigned long long)seed));
    s->scene = scratch_text("{'players':{'commands':['move','message','fire','cut'],'message_interval':0,"
                            "'spawn_points':[[4,1,4],[4,1,6]],'character':{'shape':{'type':'capsule','radius':0.3,"
                            "'height':1.8},'character':{}}},%s",
                            fuzz_furnished_scene + 1);
    s->sync = seed % 2;
    disk_replace();
    if (chance(s, 3)) disk.stride = 100;
    begin_life(s);
    for (int i = 0; i < ACTIONS; i++) act(s);
    end_life(s, CLEAN_STOP);
    verify_files(s);
    for (int i = 0; i < ROOMS; i++) kerf_array_free(s->accounts[i].hashes);
    nftw(s->folder, scratch_remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(s);
}

TEST(no_acknowledged_command_is_lost_none_is_applied_twice_and_every_hash_comes_back) {
    enum { USUAL_ROUNDS = 6 };
    uint64_t first = fuzz_setting("KERF_FUZZ_SEED", 0), rounds = fuzz_setting("KERF_FUZZ_ROUNDS", USUAL_ROUNDS);
    assert_ok(kerf_log_configure("error", NULL, NULL));
    for (uint64_t seed = first; seed < first + rounds; seed++) {
        fprintf(stderr, "seed %llu\n", (unsigned long long)seed);
        simulate(seed);
        kerf_arena_reset(&scratch_arena);
    }
    print_message("%zu acknowledged, %zu unrecorded, %zu sent again; %zu restarts, %zu rewinds, %zu seeks, %zu files\n",
                  seen.acknowledged, seen.unrecorded, seen.sent_again, seen.restarts, seen.rewinds, seen.seeks,
                  seen.files);
    if (rounds >= USUAL_ROUNDS)
        assert_true(seen.acknowledged && seen.sent_again && seen.rewinds && seen.seeks && seen.files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_acknowledged_command_is_lost_none_is_applied_twice_and_every_hash_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
