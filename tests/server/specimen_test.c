/* A file that an earlier build wrote, for each version of the format, must open, play and resume for ever. So this
 * checks what lasts, and no hash. */
#include "server/room/house.h"
#include "server/versions.h"
#include "support/closeness.h"
#include "support/tracks.h"

#include <glob.h>

enum { STOP_TICK = 70, LAST_TICK = 126 };

/* The kinematic wedge keeps its velocity whatever the solver does. */
#define SCENE                                                                                                          \
    "{'materials':{'melon':{'density':500,'color':'#00ff00'}},'weapons':{'bow':{'speed':30}},'bodies':[" GROUND ","    \
    "{'name':'wedge','motion':'kinematic','position':[0,5,9],'velocity':[0.6,0,0],'data':{'worth':3},"                 \
    "'shape':{'type':'mesh','file':'wedge.obj'}},"                                                                     \
    "{'name':'melon','material':'melon','position':[3,0.5,0]," CUBE "},{'name':'bob','position':[-3,3,0]," BALL "}],"  \
    "'joints':[{'name':'pivot','type':'ball','b':'bob','anchor':[-4,3,0]}],"                                           \
    "'soft_bodies':[{'name':'sheet','type':'cloth','size':[1,1],'resolution':[3,3],'position':[0,3,5],'pins':[0,2]}]," \
    "'players':{'spawn_points':[[9,0.91,0]],'character':{'shape':{'type':'capsule','radius':0.3,'height':1.8},"        \
    "'character':{}}},'script':[{'tick':9,'type':'cut','target':'melon','point':[3.25,0,0],'normal':[1,0,0]},"         \
    "{'tick':60,'type':'fire','weapon':'bow','origin':[20,3,20],'direction':[0,1,0]},"                                 \
    "{'tick':130,'type':'remove','target':'pivot'}]}"

static const char *specimen_path(int version) { return scratch_text("%s/version-%d.kerf", SPECIMENS, version); }

/* A room that was stopped, resumed, given commands, paused and killed. Its admin's key is the data of a body. */
static void add_specimen(void) {
    const char *folder = scratch_path("made");
    scratch_write("wedge.obj", WEDGE_OBJ);
    table t;
    house_open(&t, folder, SCENE, false);
    guest_enter(&t, token_for(&t, KERF_ROLE_PLAYER, "", "ann"));
    table_run(&t, STOP_TICK);
    table_close(&t);
    house_open(&t, folder, SCENE, false);
    table_run(&t, LAST_TICK - STOP_TICK - 1);
    guest *g = admin_enter(&t, "default");
    const char *spawn = scratch_text("{'type':'spawn','seq':1,'body':{'name':'late','data':'%s','mass':7,"
                                     "'position':[0,50,0]," BALL "}}",
                                     g->session.seat->key);
    assert_answer(&t, g, spawn, OK);
    assert_answer(&t, g, "{'type':'pause'}", OK);
    house_kill(&t);
    size_t size;
    const char *bytes = scratch_read(scratch_path("made/default.kerf"), &size);
    FILE *file = fopen(specimen_path(KERF_CONTAINER_VERSION), "wbx");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static const kerf_value *tracked_body(kerf_track_reader *reader, const char *name) {
    kerf_bytes text = {0};
    kerf_value state;
    assert_ok(kerf_write_track_state(&text, KERF_FORMAT_JSON, NULL, reader, 0, true, SIZE_MAX, NULL));
    assert_ok(kerf_decode(KERF_FORMAT_JSON, text.items, text.count, SIZE_MAX, &scratch_arena, &state, NULL));
    kerf_array_free(text);
    const kerf_value *body, *bodies = kerf_value_get(&state, "bodies");
    for (size_t i = 0; (body = kerf_value_at(bodies, i)); i++)
        if (kerf_value_get(body, "name") && strcmp(kerf_value_get(body, "name")->text, name) == 0) break;
    assert_non_null(body);
    return body;
}

TEST(each_plays_from_its_track) {
    for (int version = 1; version <= KERF_CONTAINER_VERSION; version++) {
        opened_track track;
        open_track(&track, specimen_path(version));
        assert_ok(kerf_recording_check(track.recording, NULL));
        assert_true(track.recording->last_tick == LAST_TICK && !track.recording->finished);
        for (int tick = 1; tick <= 10; tick++) assert_ok(kerf_track_advance(&track.reader, NULL));
        assert_contains(kerf_value_to_json(&track.reader.events, &scratch_arena), "\"event\":\"cut\"");
        assert_near(kerf_value_number(kerf_value_get(tracked_body(&track.reader, "melon"), "volume"), 0), 0.75, 1e-3);
        assert_ok(kerf_track_seek(&track.reader, 100, NULL));
        const kerf_value *wedge = tracked_body(&track.reader, "wedge");
        assert_near(kerf_value_number(kerf_value_at(kerf_value_get(wedge, "position"), 0), 0), 1, 2e-3);
        assert_int_equal(kerf_value_get(kerf_value_get(wedge, "mesh"), "triangles")->count, 4);
        close_track(&track);
    }
}

static void check_resumed(const char *folder) {
    table t;
    kerf_room *room = house_open(&t, folder, "{}", false);
    const kerf_world *world = room_world(room);
    assert_true(room->tick == LAST_TICK && room->paused && room->seats.count == 2);
    assert_true(kerf_body_count(world) == 7 && kerf_joint_count(world) == 1 && kerf_projectile_count(world) == 1);
    assert_true(kerf_soft_body_find(world, "sheet") && kerf_body_find(world, "player:ann"));
    assert_near(body_called(world, "wedge").position.x, 0.01 * LAST_TICK, 1e-4);
    assert_string_equal(body_called(world, "wedge").data, "{\"worth\":3}");
    assert_near(body_called(world, "melon").mass, 0.75 * 500, 1);
    assert_near(body_called(world, "late").mass, 7, 1e-9);

    const char *key = body_called(world, "late").data;
    guest *g = guest_enter(&t, scratch_text("'resume':%s,%s", key, token_for(&t, KERF_ROLE_ADMIN, "", "")));
    assert_answer(&t, g, "{'type':'remove','seq':1,'target':'late'}", scratch_text("'ok','tick':%d", LAST_TICK - 1));
    assert_answer(&t, g, "{'type':'step','ticks':10}", OK);
    assert_true(kerf_body_find(world, "late") && kerf_joint_count(world) == 0);
    table_close(&t);
    played result = verify(scratch_text("%s/default.kerf", folder), LAST_TICK);
    assert_true(result.status == KERF_OK && result.finished && result.last == LAST_TICK + 10);
}

TEST(each_resumes_with_all_that_lasts_whatever_the_simulations_version) {
    assert_int_equal(mkdir(scratch_path("kept"), 0777), 0);
    for (int version = 1; version <= KERF_CONTAINER_VERSION; version++) {
        for (int foreign = 0; foreign < 2; foreign++) {
            size_t size;
            const char *bytes = scratch_read(specimen_path(version), &size);
            const char *path = write_afresh("kept/default.kerf", bytes, size);
            if (foreign) change_version(path, KERF_SIMULATION_VERSION + 1);
            check_resumed(scratch_path("kept"));
        }
    }
}

/* tests/manual checks what these hold. It can't make them another version's, as they will be one day. */
TEST(a_releases_recording_resumes_whole_with_another_simulation) {
    glob_t kept;
    assert_int_equal(glob(SPECIMENS "/../../releases/*/recording.kerf", 0, NULL, &kept), 0);
    assert_int_equal(mkdir(scratch_path("released"), 0777), 0);
    for (size_t i = 0; i < kept.gl_pathc; i++) {
        size_t size, counts[2][4];
        const char *bytes = scratch_read(kept.gl_pathv[i], &size);
        for (int foreign = 0; foreign < 2; foreign++) {
            const char *path = write_afresh("released/default.kerf", bytes, size);
            if (foreign) change_version(path, KERF_SIMULATION_VERSION + 1);
            table t;
            const kerf_world *world = room_world(house_open(&t, scratch_path("released"), "{}", false));
            const size_t found[4] = {kerf_body_count(world), kerf_joint_count(world), kerf_soft_body_count(world),
                                     kerf_projectile_count(world)};
            memcpy(counts[foreign], found, sizeof found);
            assert_near(body_called(world, "late").mass, 7, 1e-9);
            table_close(&t);
        }
        assert_memory_equal(counts[0], counts[1], sizeof counts[0]);
    }
    globfree(&kept);
}

int main(void) {
    if (getenv("KERF_ADD_SPECIMEN") && access(specimen_path(KERF_CONTAINER_VERSION), F_OK) != 0) add_specimen();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plays_from_its_track),
        cmocka_unit_test(each_resumes_with_all_that_lasts_whatever_the_simulations_version),
        cmocka_unit_test(a_releases_recording_resumes_whole_with_another_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
