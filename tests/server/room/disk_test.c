/* Rooms on disks that are slow, full or without power. */
#include "house.h"
#include "support/disk.h"

#define SPAWN "{'type':'spawn','body':{" BALL "}}"

static const char *fresh_folder(void) {
    static int count;
    disk_replace();
    return scratch_path(scratch_text("folder%d", count++));
}

static const char *first_file(const char *folder) { return scratch_text("%s/default.kerf", folder); }

TEST(an_ok_waits_until_the_file_holds_its_command_and_the_step_that_applied_it) {
    table t;
    const char *folder = fresh_folder();
    kerf_room *room = house_open(&t, folder, "{}", false);
    guest *g = admin_enter(&t, "default");
    t.disk_waits = true;
    guest_say(g, SPAWN);
    table_tick(&t);
    assert_null(guest_hear(g));
    assert_int_equal(verify(first_file(folder), 0).last, 0);
    room_write(room);
    assert_heard(g, "{'type':'ok','tick':0,'id':1}");
    played so_far = verify(first_file(folder), 0);
    assert_true(so_far.status == KERF_OK && so_far.last == 1 && so_far.hash == room_hash(room));
    assert_int_equal(disk.syncs, 0);
    table_close(&t);
}

TEST(a_quick_disk_keeps_the_order_of_messages_and_a_slow_one_delays_only_replies) {
    table t;
    kerf_room *room = house_open(&t, fresh_folder(), "{}", false);
    guest *g = admin_enter(&t, "default"), *watcher = admin_enter(&t, "default");
    guest_say(g, "{'type':'subscribe','encoding':'plain','rate':60}");
    guest_say(watcher, "{'type':'subscribe','encoding':'plain','rate':60}");
    table_settle(&t);
    all_heard(g), all_heard(watcher);
    t.disk_waits = true;
    guest_say(g, SPAWN);
    table_tick(&t);
    assert_contains(all_heard(watcher), "'event':'spawned'");
    assert_null(guest_hear(g));
    room_write(room);
    assert_heard(g, OK);
    assert_heard(g, "'event':'spawned'");

    all_heard(g);
    guest_say(g, SPAWN);
    table_run(&t, 5);
    const char *heard = all_heard(g);
    assert_contains(heard, "'type':'snapshot','tick':6");
    assert_null(strstr(heard, OK));
    room_write(room);
    assert_heard(g, "{'type':'ok','tick':1,'id':2}");
    table_close(&t);
}

TEST(a_write_that_hangs_ends_the_recording_and_frees_the_replies) {
    table t;
    kerf_room *room = house_open(&t, fresh_folder(), "{}", false);
    guest *g = admin_enter(&t, "default");
    t.disk_waits = true;
    guest_say(g, SPAWN);
    table_tick(&t);
    assert_true(kerf_room_begin_writing(room));
    table_wait(&t, KERF_MAX_WRITING_SECONDS);
    assert_null(strstr(all_heard(g), OK));
    table_wait(&t, 1);
    assert_heard(g, "{'type':'ok','tick':0,'id':1,'unrecorded':true}");
    assert_true(room->turn.simulation->recording_failed);
    assert_answer(&t, g, SPAWN, "'id':2,'unrecorded':true");
    table_close(&t);
}

static void count_call(void *count, kerf_bytes *bytes) {
    (void)bytes;
    ++*(int *)count;
}

TEST(a_backlog_past_its_limit_ends_the_recording_unless_it_is_brief) {
    table t;
    kerf_room *room = house_open(&t, fresh_folder(), "{}", false);
    kerf_simulation *simulation = room->turn.simulation;
    t.disk_waits = true;
    int made = 0;
    for (int round = 0; round < 2; round++) {
        room_write(room);
        kerf_recorder_track_record(
            simulation->recorder, (kerf_content){.make = count_call, .context = &made, .held = KERF_MAX_BACKLOG_BYTES});
        table_run(&t, round ? KERF_FLUSH_TICKS + 1 : KERF_FLUSH_TICKS / 2);
        assert_int_equal(simulation->recording_failed, round);
        room_write(room);
        table_tick(&t);
    }
    table_close(&t);
    assert_int_equal(made, 2);
}

TEST(a_slow_disk_gets_one_keyframe_at_a_time) {
    table t;
    const char *folder = fresh_folder();
    house_open(&t, folder, STILL, false);
    t.disk_waits = true;
    table_run(&t, 2 * KERF_KEYFRAME_TICKS + 1);
    table_close(&t);
    played result = verify(first_file(folder), 2 * (uint64_t)KERF_KEYFRAME_TICKS);
    assert_true(result.status == KERF_OK && result.first == KERF_KEYFRAME_TICKS && result.finished);
}

TEST(a_full_disk_stops_the_recording_and_not_the_game) {
    table t;
    const char *folder = fresh_folder();
    kerf_room *room = house_open(&t, folder, "{}", false);
    guest *g = admin_enter(&t, "default");
    assert_answer(&t, g, SPAWN, "{'type':'ok','tick':0,'id':1}");
    uint64_t hash = room_hash(room);
    disk.room = 50;
    assert_answer(&t, g, SPAWN, "{'type':'ok','tick':1,'id':2,'unrecorded':true}");
    assert_answer(&t, g, "{'type':'create_room','room':'late','scene':{}}", "'ok','tick':0,'unrecorded':true");
    assert_admin_answer(&t, "late", SPAWN, "'id':1,'unrecorded':true");
    assert_admin_answer(&t, "late", "{'type':'load_scene'}", "'unrecorded':true");
    disk_mend();
    assert_answer(&t, g, SPAWN, "'id':3,'unrecorded':true");
    table_close(&t);
    played left = verify(first_file(folder), 0);
    assert_true(left.status == KERF_OK && !left.finished && left.hash == hash);

    disk.room = 0;
    assert_int_equal(room_hash(house_open(&t, folder, "{}", false)), hash);
    assert_admin_answer(&t, "default", SPAWN, "'id':2,'unrecorded':true");
    table_close(&t);
}

TEST(only_with_sync_does_a_command_outlast_a_power_cut) {
    for (int sync = 0; sync < 2; sync++) {
        table t;
        const char *folder = fresh_folder();
        house_open(&t, folder, "{}", sync);
        assert_admin_answer(&t, "default", SPAWN, OK);
        assert_admin_answer(&t, "default", "{'type':'create_room','room':'x','scene':{}}", OK);
        house_kill(&t);
        struct stat facts;
        assert_int_equal(stat(folder, &facts), 0);
        assert_int_equal(disk_file_of(facts.st_ino)->named, sync);
        disk_cut_power(folder, NULL);
        assert_int_equal(kerf_body_count(room_world(house_open(&t, folder, "{}", sync))), sync);
        assert_int_equal(t.lobby.rooms.count, 1 + sync);
        table_close(&t);
    }
}

TEST(commands_that_wait_together_share_a_sync_and_one_that_fails_is_not_trusted) {
    table t;
    kerf_room *room = house_open(&t, fresh_folder(), "{}", true);
    guest *g = admin_enter(&t, "default");
    room_write(room);
    t.disk_waits = true;
    for (int i = 0; i < 5; i++) {
        guest_say(g, SPAWN);
        table_tick(&t);
    }
    disk.syncs = 0;
    room_write(room);
    assert_int_equal(disk.syncs, 1);
    assert_contains(all_heard(g), "{'type':'ok','tick':4,'id':5}");
    t.disk_waits = false;
    disk.sync_problem = EIO;
    assert_answer(&t, g, SPAWN, "'unrecorded':true");
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ok_waits_until_the_file_holds_its_command_and_the_step_that_applied_it),
        cmocka_unit_test(a_quick_disk_keeps_the_order_of_messages_and_a_slow_one_delays_only_replies),
        cmocka_unit_test(a_write_that_hangs_ends_the_recording_and_frees_the_replies),
        cmocka_unit_test(a_backlog_past_its_limit_ends_the_recording_unless_it_is_brief),
        cmocka_unit_test(a_slow_disk_gets_one_keyframe_at_a_time),
        cmocka_unit_test(a_full_disk_stops_the_recording_and_not_the_game),
        cmocka_unit_test(only_with_sync_does_a_command_outlast_a_power_cut),
        cmocka_unit_test(commands_that_wait_together_share_a_sync_and_one_that_fails_is_not_trusted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
