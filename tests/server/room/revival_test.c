/* Rooms that come back from their recordings. */
#include "house.h"
#include "server/versions.h"
#include "track/reader.h"

#define DRIFT "{'gravity':[0,0,0],'sleep':false,'bodies':[{'name':'a','velocity':[0.6,0,0]," CUBE "}]}"
#define ARENA                                                                                                          \
    "{'bodies':[" GROUND "],'players':{'spawn_points':[[0,0.91,0],[0,0.91,5]],"                                        \
    "'character':{'shape':{'type':'capsule','radius':0.3,'height':1.8},'character':{}}}}"
#define SPAWN(more) "{'type':'spawn'," more "'body':{'position':[0,9,0]," BALL "}}"

static const char *folder, *file;

static kerf_room *first_life(table *t, const char *scene) {
    static int count;
    folder = scratch_path(scratch_text("folder%d", count++));
    file = scratch_text("%s/default.kerf", folder);
    return house_open(t, folder, scene, false);
}

static kerf_room *next_life(table *t) { return house_open(t, folder, "{}", false); }
static const char *in_folder(const char *name) { return scratch_text("%s/%s", folder, name); }

static void put_file(const char *path, const void *bytes, size_t size) {
    write_afresh(path + strlen(scratch_folder) + 1, bytes, size);
}

static void assert_holds(const char *path, const char *bytes, size_t size) {
    size_t found;
    assert_memory_equal(scratch_read(path, &found), bytes, size);
    assert_int_equal(found, size);
}

/* Returns how many ticks its blocks cover. */
static uint64_t play_track(const char *path) {
    kerf_recording *recording = NULL;
    assert_ok(kerf_recording_open(path, &recording, NULL));
    kerf_track_reader reader;
    assert_ok(kerf_track_open_at(&reader, recording, 0, NULL));
    for (uint64_t tick = recording->first_tick; tick < recording->last_tick; tick++)
        assert_ok(kerf_track_advance(&reader, NULL));
    kerf_track_close(&reader);
    kerf_track_block block;
    kerf_bytes payload = {0};
    uint64_t covered = 0;
    for (kerf_status status = kerf_recording_track_seek(recording, recording->first_tick, &block, &payload, NULL);
         status == KERF_OK; status = kerf_recording_track_next(recording, &block, &payload, NULL))
        covered += block.last_tick - block.first_tick + 1;
    kerf_array_free(payload);
    kerf_recording_close(recording);
    return covered;
}

TEST(open_rooms_come_back_with_their_clocks_and_closed_ones_do_not) {
    table t;
    first_life(&t, DRIFT);
    guest *admin = admin_enter(&t, "default");
    assert_answer(&t, admin, "{'type':'create_room','room':'born-paused','paused':true,'scene':{}}", OK);
    assert_answer(&t, admin, "{'type':'create_room','room':'closed','scene':{}}", OK);
    assert_answer(&t, admin, "{'type':'close_room','room':'closed'}", OK);
    assert_answer(&t, admin, "{'type':'create_room','room':'stepped','scene':{}}", OK);
    assert_admin_answer(&t, "stepped", "{'type':'load_scene','scene':" DRIFT "}", OK);
    guest *stepper = admin_enter(&t, "stepped");
    assert_answer(&t, stepper, "{'type':'pause'}", OK);
    assert_answer(&t, stepper, "{'type':'step','ticks':7}", OK);
    assert_answer(&t, admin, "{'type':'speed','speed':0.5}", OK);
    uint64_t hash = room_hash(stepper->session.room);
    for (int life = 0; life < 3; life++) {
        (life == 1 ? table_close : house_kill)(&t);
        kerf_room *room = next_life(&t);
        assert_true(t.lobby.rooms.count == 3 && !room->paused && room->speed == 0.5);
        table_run(&t, KERF_KEYFRAME_TICKS + 1);
        assert_true(kerf_lobby_find(&t.lobby, "born-paused")->paused);
        assert_int_equal(room_hash(kerf_lobby_find(&t.lobby, "stepped")), hash);
    }
    table_close(&t);
}

TEST(a_resumed_recording_is_that_of_a_run_that_never_stopped) {
    kerf_stage steady;
    open_stage(&steady, DRIFT);
    table t;
    kerf_room *room = first_life(&t, DRIFT);
    for (int life = 0; life < 6; life++) {
        table_run(&t, 137);
        assert_admin_answer(&t, "default", "{'type':'message','data':1}", OK);
        uint64_t tick = room->tick;
        (life % 3 == 2 ? table_close : house_kill)(&t);
        room = next_life(&t);
        assert_int_equal(room->tick, tick);
    }
    run_until(&steady, room->tick);
    table_close(&t);
    played result = verify(file, 0);
    assert_true(result.status == KERF_OK && result.finished && result.last == 828);
    assert_int_equal(result.hash, kerf_world_hash(steady.simulation.world));
    assert_int_equal(play_track(file), 829);
    kerf_stage_free(&steady);
}

TEST(a_player_comes_back_by_its_key_or_its_sub_and_one_who_does_not_is_shown_out) {
    static const char *const names[] = {"ann", "bob", "cy", "di"};
    table t;
    kerf_room *room = first_life(&t, ARENA);
    const char *keys[4];
    guest *players[4];
    for (int i = 0; i < 4; i++) {
        players[i] = guest_enter(&t, token_for(&t, KERF_ROLE_PLAYER, "", names[i]));
        keys[i] = key_of(players[i]);
        table_run(&t, i ? 1 : KERF_KEYFRAME_TICKS);
    }
    assert_answer(&t, players[3], "{'type':'goodbye'}", OK);
    assert_answer(&t, players[0], "{'type':'move','target':'player:ann','velocity':[1,0,0]}", OK);
    kerf_id ann = kerf_body_find(room_world(room), "player:ann"), bob = kerf_body_find(room_world(room), "player:bob");
    size_t size;
    const char *bytes = scratch_read(file, &size);
    assert_null(memmem(bytes, size, players[2]->session.seat->key, KERF_RESUME_KEY_DIGITS));
    house_kill(&t);

    room = next_life(&t);
    const kerf_world *world = room_world(room);
    assert_int_equal(room->seats.count, 3);
    table_run(&t, 30);
    assert_true(fabs(body_with_id(world, ann).velocity.x) < 1e-3);
    const char *token = token_for(&t, KERF_ROLE_PLAYER, "", "ann");
    assert_heard(guest_knock(&t, scratch_text("%s,%s", keys[1], token)), "unauthorized");
    const char *welcome = all_heard(guest_knock(&t, scratch_text("%s,%s", keys[0], token)));
    assert_contains(welcome, "'client':1,");
    assert_contains(welcome, keys[0]);
    assert_true(guest_enter(&t, token_for(&t, KERF_ROLE_PLAYER, "", "bob"))->session.client > 4);
    table_wait(&t, 60);
    table_tick(&t);
    assert_true(kerf_body_find(world, "player:ann") == ann && kerf_body_find(world, "player:bob") == bob);
    assert_int_equal(kerf_body_count(world), 3);
    table_close(&t);
}

TEST(a_numbered_request_is_applied_once_across_a_crash) {
    table t;
    first_life(&t, "{}");
    guest *g = admin_enter(&t, "default");
    const char *hello = scratch_text("%s,%s", key_of(g), token_for(&t, KERF_ROLE_ADMIN, "", ""));
    assert_answer(&t, g, SPAWN("'seq':1,"), "'id':1");
    table_run(&t, KERF_KEYFRAME_TICKS - 10);
    assert_answer(&t, g, "{'type':'batch','seq':2,'commands':[" SPAWN("") "," SPAWN("") "]}", OK);
    table_run(&t, 20);
    assert_answer(&t, g, "{'type':'pause','seq':3}", OK);
    guest_say(g, "{'type':'step','seq':4,'ticks':1000}");
    table_advance(&t);
    for (int i = 0; i < 100; i++) table_turn(&t, false);
    house_kill(&t);

    kerf_room *room = next_life(&t);
    g = guest_enter(&t, hello);
    assert_answer(&t, g, SPAWN("'seq':1,"), "'code':'conflict'");
    assert_answer(&t, g, "{'type':'batch','seq':2,'commands':[" SPAWN("") "]}", "'tick':591,'ids':[2,3]");
    assert_answer(&t, g, "{'type':'step','seq':4,'ticks':1000}", "'code':'conflict'");
    assert_answer(&t, g, "{'type':'step','seq':5}", "'tick':661");
    assert_int_equal(kerf_body_count(room_world(room)), 3);
    table_close(&t);
}

TEST(a_torn_end_is_cut_off_and_all_before_it_is_kept) {
    table t;
    first_life(&t, DRIFT);
    guest *g = admin_enter(&t, "default");
    assert_answer(&t, g, SPAWN(""), OK);
    size_t whole, size;
    scratch_read(file, &whole);
    assert_answer(&t, g, SPAWN(""), OK);
    house_kill(&t);
    const char *bytes = scratch_read(file, &size);
    for (size_t kept = whole; kept < size; kept += 9) {
        put_file(file, bytes, kept);
        if (kept == whole) assert_int_equal(truncate(file, 100000), 0);
        assert_int_equal(kerf_body_count(room_world(next_life(&t))), 2);
        table_tick(&t);
        house_kill(&t);
        assert_memory_equal(scratch_read(file, NULL), bytes, whole);
        assert_ok(verify(file, 0).status);
        assert_int_not_equal(access(in_folder("default.2.kerf"), F_OK), 0);
    }
}

static uint64_t offset_of(uint32_t tag, uint64_t key) {
    kerf_recording *recording = NULL;
    assert_ok(kerf_recording_open(file, &recording, NULL));
    uint64_t offset = kerf_chunk_find(&recording->chunks, tag, key).before.offset;
    kerf_recording_close(recording);
    return offset;
}

TEST(a_damaged_file_is_left_as_it_is_and_its_room_goes_on_in_another) {
    table t;
    first_life(&t, DRIFT);
    guest *g = admin_enter(&t, "default");
    const char *hello = scratch_text("%s,%s", key_of(g), token_for(&t, KERF_ROLE_ADMIN, "", ""));
    table_run(&t, 729);
    assert_answer(&t, g, SPAWN(""), OK);
    house_kill(&t);
    /* Where the damage lies, and the tick that can be reached. */
    const uint64_t cases[][2] = {{offset_of(KERF_CHUNK_KEYFRAME, 600) + KERF_CHUNK_HEADER_BYTES, 730},
                                 {offset_of(KERF_CHUNK_BLOCK, 700) + KERF_CHUNK_HEADER_BYTES, 730},
                                 {offset_of(KERF_CHUNK_STEPS, 660) + KERF_CHUNK_HEADER_BYTES, 660},
                                 {offset_of(KERF_CHUNK_STEPS, 720), 720},
                                 {offset_of(KERF_CHUNK_SCENE, 0) + KERF_CHUNK_HEADER_BYTES, 0},
                                 {KERF_FILE_HEADER_BYTES - 1, 0}};
    size_t size;
    char *bytes = scratch_read(file, &size);
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        bytes[cases[i][0]] ^= 4;
        put_file(file, bytes, size);
        kerf_room *room = next_life(&t);
        assert_int_equal(room->tick, cases[i][1]);
        assert_heard(guest_knock(&t, hello), "not_found");
        table_run(&t, KERF_FLUSH_TICKS);
        house_kill(&t);
        assert_holds(file, bytes, size);
        played result = verify(in_folder("default.2.kerf"), 0);
        assert_true(result.status == KERF_OK && result.first == cases[i][1] && result.last > result.first);
        assert_int_equal(unlink(in_folder("default.2.kerf")), 0);
        bytes[cases[i][0]] ^= 4;
    }
}

TEST(a_damaged_index_never_shortens_the_file_whenever_it_is_met) {
    table t;
    first_life(&t, "{}");
    guest *g = admin_enter(&t, "default");
    for (int i = 0; i < 5 * KERF_SPAN_CHUNKS; i++) assert_answer(&t, g, "{'type':'message','data':1}", OK);
    house_kill(&t);
    size_t size;
    char *bytes = scratch_read(file, &size);
    for (char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), "INDX", 4)); at++) {
        at[8] ^= 1;
        put_file(file, bytes, size);
        next_life(&t);
        house_kill(&t);
        size_t left;
        const char *kept = scratch_read(file, &left);
        assert_true(left >= size && memcmp(kept, bytes, size) == 0);
        unlink(in_folder("default.2.kerf"));
        at[8] ^= 1;
    }
}

TEST(files_of_other_kinds_are_left_alone_and_a_new_life_takes_a_higher_number) {
    table t;
    first_life(&t, DRIFT);
    table_run(&t, 5);
    table_close(&t);
    static const char *const names[] = {"default.7.kerf", "notes.kerf", "a b.kerf", "x.01.kerf", "default.kerf.bak"};
    for (size_t i = 0; i < KERF_COUNT_OF(names); i++) put_file(in_folder(names[i]), "my own notes", 12);
    put_file(in_folder("default.3.kerf"), "", 0);
    assert_int_equal(mkdir(in_folder("folder.kerf"), 0777), 0);
    assert_int_equal(next_life(&t)->tick, 5);
    assert_int_equal(t.lobby.rooms.count, 1);
    assert_admin_answer(&t, "default", "{'type':'load_scene'}", OK);
    table_close(&t);
    for (size_t i = 0; i < KERF_COUNT_OF(names); i++) assert_holds(in_folder(names[i]), "my own notes", 12);
    assert_ok(verify(in_folder("default.8.kerf"), 0).status);
}

TEST(a_file_has_one_writer) {
    table t, rival;
    first_life(&t, DRIFT);
    kerf_stage stage;
    open_stage(&stage, "{}");
    for (int life = 0; life < 2; life++) {
        kerf_error error;
        assert_int_equal(try_house(&rival, folder, "{}", false, &error), KERF_CONFLICT);
        assert_contains(error.place, "default.kerf");
        table_close(&rival);
        assert_int_equal(kerf_simulation_record(&stage.simulation, file, true, NULL), KERF_CONFLICT);
        table_tick(&t);
        table_close(&t);
        if (!life) next_life(&t);
    }
    kerf_stage_free(&stage);
    assert_int_equal(verify(file, 0).last, 2);
}

TEST(another_versions_room_goes_on_from_its_keyframe_and_later_commands_in_a_segment_that_verifies) {
    static const int lengths[] = {100, 700};
    for (int round = 0; round < 4; round++) {
        table t;
        first_life(&t, DRIFT);
        uint64_t last = (uint64_t)lengths[round % 2];
        table_run(&t, (int)last - 1);
        assert_admin_answer(&t, "default", "{'type':'impulse','target':'a','impulse':[0,2000,0]}", OK);
        (round < 2 ? house_kill : table_close)(&t);
        change_version(file, KERF_SIMULATION_VERSION + 1);
        assert_int_equal(verify(file, 0).status, KERF_UNSUPPORTED);

        kerf_body_state body = body_called(room_world(next_life(&t)), "a");
        assert_true(fabs(body.position.x - 0.01 * (double)last) < 1e-4 && fabs(body.velocity.y - 2) < 1e-5);
        table_run(&t, 2 * KERF_FLUSH_TICKS);
        house_kill(&t);
        next_life(&t);
        table_close(&t);
        assert_int_equal(verify(file, last - 1).status, KERF_UNSUPPORTED);
        played result = verify(file, last);
        assert_true(result.status == KERF_OK && result.first == last && result.last > last);
        assert_true(play_track(file) > result.last - KERF_FLUSH_TICKS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_rooms_come_back_with_their_clocks_and_closed_ones_do_not),
        cmocka_unit_test(a_resumed_recording_is_that_of_a_run_that_never_stopped),
        cmocka_unit_test(a_player_comes_back_by_its_key_or_its_sub_and_one_who_does_not_is_shown_out),
        cmocka_unit_test(a_numbered_request_is_applied_once_across_a_crash),
        cmocka_unit_test(a_torn_end_is_cut_off_and_all_before_it_is_kept),
        cmocka_unit_test(a_damaged_file_is_left_as_it_is_and_its_room_goes_on_in_another),
        cmocka_unit_test(a_damaged_index_never_shortens_the_file_whenever_it_is_met),
        cmocka_unit_test(files_of_other_kinds_are_left_alone_and_a_new_life_takes_a_higher_number),
        cmocka_unit_test(a_file_has_one_writer),
        cmocka_unit_test(another_versions_room_goes_on_from_its_keyframe_and_later_commands_in_a_segment_that_verifies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
