#include "scene/builtin.h"
#include "scene/names.h"
#include "support/staging.h"

#include <unistd.h>

TEST(the_tables_defaults_are_the_physics_librarys) {
    kerf_stage stage;
    kerf_world_def world = kerf_world_settings(open_stage(&stage, "{'bodies':[{" BALL ",'material':{}}]}"));
    kerf_world_def usual = kerf_world_def_default();
    assert_true(world.tick_rate == usual.tick_rate && world.substeps == usual.substeps && world.seed == usual.seed);
    assert_true(world.sleep == usual.sleep && vec3_distance(world.gravity, usual.gravity) == 0);
    assert_true(world.debris.min_volume == usual.debris.min_volume && world.debris.lifetime == usual.debris.lifetime);
    assert_int_equal(world.debris.max_count, usual.debris.max_count);
    assert_memory_equal(&world.air, &usual.air, sizeof usual.air);
    assert_true(world.contact_threshold == usual.contact_threshold);

    kerf_body_def body = stage.simulation.scene.spec.bodies[0].def, plain = kerf_body_def_default();
    assert_true(body.motion == plain.motion && body.mass == plain.mass && body.cuttable == plain.cuttable);
    assert_true(body.layers == plain.layers && body.collides_with == plain.collides_with);
    assert_true(body.material.density == plain.material.density && body.material.friction == plain.material.friction);
    assert_true(body.material.hardness == plain.material.hardness && body.rotation.w == plain.rotation.w);
    assert_true(body.material.rolling_resistance == plain.material.rolling_resistance && body.lock == plain.lock);
    assert_true(body.sensor == plain.sensor && !body.character && !body.vehicle && !body.aero);
    kerf_stage_free(&stage);
}

TEST(every_shape_has_the_volume_that_geometry_gives) {
    scratch_write("Wedge.OBJ", WEDGE_OBJ);
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage,
        "{'bodies':[{'shape':{'type':'box','size':[1,2,3]}},{'shape':{'type':'sphere','radius':2}},"
        "{'shape':{'type':'capsule','radius':1,'height':5}},{'shape':{'type':'cylinder','radius':1,'height':5}},"
        "{'shape':{'type':'hull','points':[[0,0,0],[2,0,0],[0,1,0],[0,0,3]]}},{" WEDGE "},"
        "{'shape':{'type':'mesh','file':'Wedge.OBJ','scale':2}},"
        "{'shape':{'type':'mesh','file':'.\\\\Wedge.OBJ','scale':[1,2,3]}},"
        "{'shape':{'type':'compound','parts':[{" CUBE "},{" CUBE
        ",'position':[2,0,0],'material':{'density':3000}}]}}]}");
    const double volumes[] = {6, 32 * M_PI / 3, 13 * M_PI / 3, 5 * M_PI, 1, 1.0 / 6, 8.0 / 6, 1, 2};
    for (size_t i = 0; i < KERF_COUNT_OF(volumes); i++)
        assert_near(body_with_id(world, i + 1).volume, volumes[i], 1e-5);
    assert_near(body_with_id(world, 9).mass, 4000, 1e-3);
    assert_near(body_with_id(world, 9).center.x, 1.5, 1e-6);
    kerf_stage_free(&stage);
}

TEST(a_bad_scene_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {"", "", "empty"},
        {"[]", "", "must be an object"},
        {"{'version':2}", "version", "not 2"},
        {"{'tick_rate':59.5}", "tick_rate", "whole number"},
        {"{'tick_rate':'60'}", "tick_rate", "not the text \"60\""},
        {"{'gravity':[0,-9.81]}", "gravity", "[x, y, z]"},
        {"{'gravity':[0,1e999,0]}", "gravity[1]", "finite"},
        {"{'Bodies':[]}", "Bodies", "did you mean \"bodies\""},
        {"{'zzzzzzzz':1}", "zzzzzzzz", "tick_rate"},
        {"{'debris':{'max_cuont':1}}", "debris.max_cuont", "\"max_count\""},
        {"{'materials':{'oak':{'density':0}}}", "materials.oak.density", "not 0"},
        {"{'materials':{'oak':{'color':'brown'}}}", "materials.oak.color", "#rrggbb"},
        {"{'materials':{'oak':{'color':[255,0,0]}}}", "materials.oak.color[0]", "from 0 to 1"},
        {"{'materials':{'oak':{}},'bodies':[{" BALL ",'material':'oka'}]}", "bodies[0].material", "\"oak\""},
        {"{'bodies':[{}]}", "bodies[0].shape", "required"},
        {"{'bodies':[{" BALL "},{'shape':{'type':'sphere','radius':-1}}]}", "bodies[1].shape.radius", "not -1"},
        {"{'bodies':[{'shape':{'type':'shpere'}}]}", "bodies[0].shape.type", "did you mean \"sphere\""},
        {"{'bodies':[{'shape':{'radius':1}}]}", "bodies[0].shape.type", "one of box"},
        {"{'bodies':[{'shape':{'type':'csg'}}]}", "bodies[0].shape.a", "required"},
        {"{'bodies':[{" BALL ",'motion':'statik'}]}", "bodies[0].motion", "\"static\""},
        {"{'bodies':[{" BALL ",'rotation':[0,0,0,0]}]}", "bodies[0].rotation", "zero"},
        {"{'bodies':[{" BALL ",'data':[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]}]}", "bodies[0].data", "deeper"},
        {"{'bodies':[{" BALL ",'name':'a'},{" BALL ",'name':'a'}]}", "bodies[1].name", "\"a\""},
        {"{'bodies':[{'shape':{'type':'mesh'}}]}", "bodies[0].shape", "either a file"},
        {"{'bodies':[{'shape':{'type':'mesh','file':'gone.obj'}}]}", "bodies[0].shape.file", "gone.obj"},
        {"{'bodies':[{'shape':{'type':'mesh','vertices':[[0,0,0],[1,0,0],[0,1,0]],'triangles':[[1,2,3]]}}]}",
         "bodies[0].shape.triangles[0][2]", "0 to 2"},
        {"{'bodies':[{'shape':{'type':'compound','parts':[{" BALL ",'material':'x'}]}}]}",
         "bodies[0].shape.parts[0].material", "\"x\""},
        {"{'script':[{'type':'cut','point':[0,0,0],'normal':[0,0,0]}]}", "script[0].normal", "zero"},
        {"{'script':[{'type':'cut','blade':[[0,0,0]]}]}", "script[0].blade", "3"},
        {"{'script':[{'type':'batch'}]}", "script[0].commands", "is required"},
        {"{'script':[{'type':'remove','target':0}]}", "script[0].target", "not 0"},
        {"{'script':[{'type':'set','target':1}]}", "script[0]", "needs a position"},
        {"{'script':[{'type':'spawn','tick':9,'body':{'shape':{'type':'mesh','file':'gone.obj'}}}]}",
         "script[0].body.shape.file", "gone.obj"},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

TEST(a_scene_reads_the_same_in_every_unicode_encoding) {
    const char *latin =
        scratch_json("{\r\n'tick_rate':30.0,'joints':[],'bodies':[{'name':'caf\xe9','mass':null," BALL "}]}\r\n");
    for (size_t form = 0; form < 8; form++) {
        size_t width = form & 1 ? 4 : 2;
        kerf_bytes text = {0};
        for (size_t i = form & 2 ? 0 : 1; i <= strlen(latin); i++) {
            uint32_t code = i ? (uint8_t)latin[i - 1] : 0xfeff;
            for (size_t k = 0; k < width; k++)
                kerf_write_u8(&text, (uint8_t)(code >> 8 * (form & 4 ? width - 1 - k : k)));
        }
        kerf_stage stage = {0};
        assert_ok(kerf_stage_read(&stage, text.items, text.count, (kerf_execution){0}, NULL));
        assert_int_equal(kerf_world_settings(stage.simulation.world).tick_rate, 30);
        assert_int_equal(kerf_body_find(stage.simulation.world, "café"), 1);
        kerf_stage_free(&stage);
        kerf_array_free(text);
    }
}

TEST(equal_shapes_are_shared_and_others_are_not) {
    scratch_write("wedge.obj", WEDGE_OBJ);
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage,
        "{'bodies':[{" CUBE "},{'shape':{'size':1.0,'type':'box'},'mass':3},{'shape':{'type':'box','size':[1,1,2]}},"
        "{'shape':{'type':'mesh','file':'wedge.obj'}},{'shape':{'type':'mesh','file':'./wedge.obj'}},"
        "{'shape':{'type':'mesh','file':'wedge.obj'},'motion':'static','cuttable':true},"
        "{'shape':{'type':'mesh','file':'wedge.obj'},'motion':'static'}]}");
    assert_ptr_equal(body_with_id(world, 1).shape, body_with_id(world, 2).shape);
    assert_ptr_not_equal(body_with_id(world, 1).shape, body_with_id(world, 3).shape);
    assert_ptr_equal(body_with_id(world, 4).shape, body_with_id(world, 5).shape);
    assert_ptr_equal(body_with_id(world, 4).shape, body_with_id(world, 6).shape);
    assert_ptr_not_equal(body_with_id(world, 4).shape, body_with_id(world, 7).shape);
    kerf_stage_free(&stage);
}

TEST(a_static_mesh_is_level_geometry_and_stays_open) {
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, "{'bodies':[{'motion':'static','shape':{'type':'mesh',"
                                                 "'vertices':[[0,0,0],[0,0,9],[9,0,0]],'triangles':[[0,1,2]]}}]}");
    kerf_surface *surface = kerf_shape_surface(body_with_id(world, 1).shape);
    assert_int_equal(surface->triangle_count, 1);
    kerf_surface_free(surface);
    kerf_stage_free(&stage);
}

TEST(looks_and_data_pass_to_the_pieces) {
    kerf_stage stage;
    const kerf_world *world =
        open_stage(&stage, "{'materials':{'oak':{'color':'#a73','cap':{'rings':3}}},"
                           "'bodies':[{" CUBE ",'material':'oak','data':{'owner':76561197960287931}}]}");
    assert_true(step_with(&stage.simulation, "{'type':'cut','point':[0,0,0],'normal':[1,0,0]}"));
    for (kerf_id id = 2; id <= 3; id++) {
        assert_string_equal(body_with_id(world, id).data, scratch_json("{'owner':76561197960287931}"));
        assert_string_equal(body_with_id(world, id).material.appearance,
                            scratch_json("{'name':'oak','color':'#a73','cap':{'rings':3}}"));
    }
    kerf_stage_free(&stage);
}

TEST(a_script_runs_by_tick_then_as_written_and_survives_a_refusal) {
    kerf_stage stage;
    const kerf_world *world = open_stage(
        &stage, "{'gravity':[0,0,0],'script':["
                "{'tick':1,'type':'set','target':'a','velocity':[9,0,0]},{'tick':1,'type':'remove','target':'b'},"
                "{'tick':1,'type':'set','target':1,'velocity':[1,0,0]},{'tick':1,'type':'impulse','target':'a','"
                "impulse':[4,0,0]},"
                "{'type':'spawn','body':{'name':'a','mass':2," CUBE "}}]}");
    step_with(&stage.simulation, NULL);
    assert_true(kerf_event_count(world) == 1 && kerf_event_at(world, 0).tick == 1);
    assert_near(body_with_id(world, 1).velocity.x, 0, 0);
    step_with(&stage.simulation, NULL);
    assert_near(body_with_id(world, 1).velocity.x, 3, 1e-6);
    assert_int_equal(stage.simulation.refusals.count, 1);
    assert_string_equal(stage.simulation.refusals.items[0].place, "script[1].target");
    kerf_stage_free(&stage);
}

static void expect_stray(const void *context, const kerf_error *warning) {
    (void)context;
    const char *place = warning->place;
    check_expected_ptr(place);
}

TEST(a_scripts_target_that_no_body_is_named_is_found_without_running_it) {
    kerf_stage stage;
    open_stage(&stage, "{'bodies':[{'name':'a'," BALL "}],'script':[{'type':'remove','target':'a'},"
                       "{'tick':2,'type':'remove','target':'b'},{'tick':1,'type':'spawn','body':{'name':'b'," BALL "}},"
                       "{'type':'remove','target':'b'}]}");
    expect_string(expect_stray, place, "script[3].target");
    kerf_scene_find_strays(&stage.simulation.scene, expect_stray, NULL);
    kerf_stage_free(&stage);
}

TEST(a_confined_folder_opens_nothing_outside_itself) {
    assert_int_equal(mkdir(scratch_path("assets"), 0700) | mkdir(scratch_path("assets2"), 0700), 0);
    scratch_write("assets/in.obj", WEDGE_OBJ);
    const char *outside = scratch_write("assets2/out.obj", WEDGE_OBJ);
    assert_int_equal(symlink(outside, scratch_path("assets/link.obj")) | mkfifo(scratch_path("assets/pipe.obj"), 0600),
                     0);
    kerf_mesh_folder *folder;
    assert_ok(kerf_mesh_folder_create(scratch_path("assets"), true, &folder, NULL));
    kerf_mesh_source source = kerf_mesh_folder_source(folder);

    const kerf_mesh_file *file;
    const char *const refused[] = {"../assets2/out.obj", "..\\assets2\\out.obj", outside, "link.obj", "../none.obj"};
    for (size_t i = 0; i < KERF_COUNT_OF(refused); i++) {
        kerf_error error;
        assert_int_equal(source.open(source.context, refused[i], &file, &error), KERF_NOT_FOUND);
        assert_contains(error.message, "no such file inside the assets folder");
    }
    assert_int_equal(source.open(source.context, "pipe.obj", &file, NULL), KERF_INVALID);
    assert_ok(source.open(source.context, "in.obj", &file, NULL));
    assert_int_equal(file->mesh.triangle_count, 4);
    kerf_mesh_folder_destroy(folder);
}

TEST(a_scenes_paths_start_from_its_own_folder) {
    assert_int_equal(mkdir(scratch_path("level"), 0700), 0);
    scratch_write("level/near.obj", WEDGE_OBJ);
    const char *path =
        scratch_write("level/scene.json", scratch_json("{'bodies':[{'shape':{'type':'mesh','file':'near.obj'}}]}"));
    kerf_stage stage = {0};
    assert_ok(kerf_stage_open(&stage, path, (kerf_execution){0}, NULL));
    assert_near(body_with_id(stage.simulation.world, 1).volume, 1.0 / 6, 1e-6);
    kerf_stage_free(&stage);
}

TEST(every_built_in_scene_loads) {
    for (const kerf_builtin *scene = kerf_builtins; scene->name; scene++) {
        kerf_stage stage = {0};
        assert_ok(kerf_stage_open(&stage, scene->name, (kerf_execution){0}, NULL));
        assert_true(kerf_body_count(stage.simulation.world) > 0);
        kerf_stage_free(&stage);
    }
}

TEST(the_demos_ring_is_a_torus_that_a_cut_halves) {
    kerf_stage stage = {0};
    assert_ok(kerf_stage_open(&stage, KERF_DEFAULT_SCENE, (kerf_execution){0}, NULL));
    const kerf_world *world = stage.simulation.world;
    double volume = body_with_id(world, kerf_body_find(world, "ring")).volume;
    assert_between(volume / (2 * M_PI * M_PI * 0.35 * 0.35), 0.94, 1);
    assert_true(step_with(&stage.simulation, "{'type':'cut','target':'ring','point':[0,0,0],'normal':[1,0,0]}"));
    assert_int_equal(kerf_event_at(world, 0).piece_count, 2);
    assert_near(body_with_id(world, kerf_body_find(world, "ring")).volume, volume / 2, 1e-4);
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_defaults_are_the_physics_librarys),
        cmocka_unit_test(every_shape_has_the_volume_that_geometry_gives),
        cmocka_unit_test(a_bad_scene_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_scene_reads_the_same_in_every_unicode_encoding),
        cmocka_unit_test(equal_shapes_are_shared_and_others_are_not),
        cmocka_unit_test(a_static_mesh_is_level_geometry_and_stays_open),
        cmocka_unit_test(looks_and_data_pass_to_the_pieces),
        cmocka_unit_test(a_script_runs_by_tick_then_as_written_and_survives_a_refusal),
        cmocka_unit_test(a_scripts_target_that_no_body_is_named_is_found_without_running_it),
        cmocka_unit_test(a_confined_folder_opens_nothing_outside_itself),
        cmocka_unit_test(a_scenes_paths_start_from_its_own_folder),
        cmocka_unit_test(every_built_in_scene_loads),
        cmocka_unit_test(the_demos_ring_is_a_torus_that_a_cut_halves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
