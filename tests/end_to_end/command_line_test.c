/* Exit statuses, and which stream says what. */
#include "base/memory.h"
#include "session.h"

#include <signal.h>

static const char *scene_with(const char *body) {
    return scratch_write("scene.json", scratch_json(scratch_text("{'bodies':[" FLOOR ",\n%s]}", body)));
}

static const char *good_scene(void) { return scene_with("{'shape':{'type':'sphere','radius':1},'position':[0,3,0]}"); }

static void assert_bad_input(const char *const *command, const char *cause) {
    outcome result = program_run(command, 2);
    assert_string_equal(result.out, "");
    assert_contains(result.err, cause);
}

TEST(help_version_scenes_and_check_succeed) {
    assert_contains(program_run(KERF("--help"), 0).out, "serve");
    assert_contains(program_run(KERF("--version"), 0).out, "kerf");
    assert_contains(program_run(KERF("scenes"), 0).out, "demo");
    assert_string_equal(program_run(KERF("check", good_scene()), 0).err, "");
}

TEST(bad_usage_exits_with_2) {
    assert_bad_input(KERF("dance"), "dance");
    assert_bad_input(KERF("run", good_scene(), "--ticks", "many"), "--ticks");
    assert_bad_input(KERF("run", good_scene(), "--ticks", "1", "--fast"), "--fast");
    assert_bad_input(KERF("serve", "--port", "70000"), "--port");
    assert_bad_input(KERF("replay", good_scene()), "scene.json");
    assert_bad_input(KERF("check", scratch_path("missing.json")), "missing.json");
}

TEST(a_bad_scene_exits_with_2_and_names_the_file_and_place) {
    scratch_write("cut.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0");
    static const char *const cases[][2] = {
        {"{'shape':{'type':'sphere','radius':0}}", "bodies[1].shape.radius"},
        {"{'shape':{'type':'sphere','radius':1},'positon':[0,1,0]}", "position"},
        {"{'shape':}", "line 2"},
        {"{'shape':{'type':'mesh','file':'cut.stl'}}", "line 4: the file is cut short"},
        {"{'shape':{'type':'mesh','file':'gone.obj'}}", "gone.obj"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        const char *scene = scene_with(cases[i][0]);
        assert_bad_input(KERF("check", scene), cases[i][1]);
        assert_bad_input(KERF("run", scene, "--ticks", "1"), "scene.json");
        assert_bad_input(SERVE(scene), cases[i][1]);
    }
}

TEST(a_port_that_is_taken_exits_with_2) {
    session first = session_start(SERVE(good_scene()));
    const char *port = scratch_text("%u", first.port);
    assert_bad_input(KERF("serve", "--port", port), port);
    session_stop(&first, SIGTERM);
}

TEST(a_recording_cut_short_plays_and_a_damaged_one_does_not_verify) {
    const char *path = scratch_path("run.kerf");
    program_run(KERF("run", good_scene(), "--ticks", "700", "--quiet", "--record", path), 0);
    program_run(KERF("replay", path, "--verify", "--quiet"), 0);
    size_t size = 0;
    char *bytes = scratch_read(path, &size);
    outcome cut_short = program_run(KERF("replay", scratch_write_bytes("short.kerf", bytes, size - 5), "--verify"), 0);
    assert_contains(scratch_text("%s%s", cut_short.out, cut_short.err), "warning");

    bytes[size / 2] ^= 1;
    program damaged = program_start(KERF("replay", scratch_write_bytes("damaged.kerf", bytes, size), "--verify"));
    outcome result = program_finish(&damaged, 0);
    assert_in_range(result.status, 1, 2);
    assert_contains(result.err, "damaged.kerf");
}

TEST(the_phases_of_a_profile_lie_within_the_steps_time) {
    outcome profiled = program_run(KERF("run", good_scene(), "--ticks", "30", "--quiet", "--profile"), 0);
    assert_contains(profiled.err, "solver");
    double total = 0;
    for (const char *at = profiled.out; (at = strstr(at + 1, "\"ms\":"));) total += strtod(strchr(at, ':') + 1, NULL);
    assert_between(total, 0.001, strtod(strchr(strstr(profiled.out, "\"step_ms\":"), ':') + 1, NULL) + 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_version_scenes_and_check_succeed),
        cmocka_unit_test(bad_usage_exits_with_2),
        cmocka_unit_test(a_bad_scene_exits_with_2_and_names_the_file_and_place),
        cmocka_unit_test(a_port_that_is_taken_exits_with_2),
        cmocka_unit_test(a_recording_cut_short_plays_and_a_damaged_one_does_not_verify),
        cmocka_unit_test(the_phases_of_a_profile_lie_within_the_steps_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
