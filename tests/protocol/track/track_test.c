#include "dynamics/dynamics.h"
#include "messages/event.h"
#include "messages/reply.h"
#include "support/random.h"
#include "support/tracks.h"
#include "track/sampler.h"

#define MILLIMETRE 0.001
#define TENTH_OF_A_DEGREE 0.00175

static double angle_between(kerf_quat a, kerf_quat b) { return 2 * acos(real_min(fabs(quat_dot(a, b)), 1)); }

static const kerf_pictured *pictured(const kerf_track_reader *reader, unsigned kind, kerf_id id) {
    const kerf_pictured *item = kerf_picture_find(&reader->picture, id);
    assert_non_null(item);
    assert_int_equal(item->kind, kind);
    return item;
}

static void compare_bodies(const kerf_track_reader *reader, const kerf_world *world, double leeway) {
    assert_int_equal(reader->picture.by_id[KERF_ENTITY_BODY].count, kerf_body_count(world));
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) {
        const kerf_pictured *item = pictured(reader, KERF_ENTITY_BODY, body.id);
        assert_vec3_near(item->listed.entity.position, body.position, reader->sampled ? MILLIMETRE : leeway);
        assert_true(item->mass == body.mass && kerf_asset_volume(item->listed.shape) == body.volume);
        if (!reader->sampled) continue;
        assert_below(angle_between(item->listed.entity.rotation, body.rotation), TENTH_OF_A_DEGREE);
        assert_int_equal(item->awake, body.awake);
    }
}

static void compare_others(const kerf_track_reader *reader, const kerf_world *world) {
    assert_int_equal(reader->picture.by_id[KERF_ENTITY_SOFT_BODY].count, kerf_soft_body_count(world));
    assert_int_equal(reader->picture.by_id[KERF_PICTURED_JOINT].count, kerf_joint_count(world));
    if (!reader->sampled) return;
    kerf_soft_body_state soft;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &soft);) {
        const kerf_entity *entity = &pictured(reader, KERF_ENTITY_SOFT_BODY, soft.id)->listed.entity;
        kerf_vec3 *particles = KERF_NEW(kerf_vec3, soft.particle_count);
        kerf_soft_body_particles(world, soft.id, particles, NULL);
        assert_int_equal(entity->particle_count, soft.particle_count);
        for (size_t i = 0; i < soft.particle_count; i++)
            assert_vec3_near(entity->particles[i], particles[i], MILLIMETRE);
        free(particles);
    }
    size_t count = kerf_projectile_count(world);
    assert_int_equal(reader->picture.by_id[KERF_ENTITY_PROJECTILE].count, count);
    kerf_projectile *flying = KERF_NEW(kerf_projectile, count + 1);
    if (count) kerf_projectile_list(world, flying);
    for (size_t i = 0; i < count; i++)
        assert_vec3_near(pictured(reader, KERF_ENTITY_PROJECTILE, flying[i].id)->listed.entity.position,
                         flying[i].position, MILLIMETRE);
    free(flying);
}

static void compare_messages(const kerf_track_reader *reader, const kerf_simulation *simulation) {
    kerf_bytes told = {0}, truth = {0};
    for (size_t i = 0; i < reader->errors.count; i++)
        kerf_write_track_message(&told, KERF_FORMAT_JSON, &reader->errors.items[i]);
    for (size_t i = 0; i < reader->events.count; i++)
        kerf_write_track_message(&told, KERF_FORMAT_JSON, &reader->events.items[i]);
    for (size_t i = 0; i < simulation->refusals.count; i++)
        kerf_write_error(&truth, KERF_FORMAT_JSON, NULL, reader->picture.time.tick - 1, &simulation->refusals.items[i]);
    kerf_write_events(&truth, KERF_FORMAT_JSON, simulation->world);
    kerf_write_u8(&told, 0);
    kerf_write_u8(&truth, 0);
    assert_string_equal(told.items, truth.items);
    kerf_array_free(told);
    kerf_array_free(truth);
}

/* Plays a scene's track beside the scene itself. Returns how many ticks had a sample. */
static uint64_t follow(const char *scene, uint64_t ticks, double leeway) {
    opened_track track;
    open_track(&track, record_scene("followed.kerf", scene, ticks));
    assert_int_equal(track.reader.source.last_tick, ticks);
    kerf_stage stage;
    open_any_stage(&stage, scene);
    const kerf_world *world = stage.simulation.world;
    uint64_t samples = 0;
    for (uint64_t tick = 1; tick <= ticks; tick++) {
        step_with(&stage.simulation, NULL);
        assert_ok(kerf_track_advance(&track.reader, NULL));
        assert_near(track.reader.picture.time.clock / track.reader.tick_rate, kerf_world_time(world), 1e-9);
        compare_bodies(&track.reader, world, leeway);
        compare_others(&track.reader, world);
        compare_messages(&track.reader, &stage.simulation);
        samples += track.reader.sampled;
    }
    kerf_stage_free(&stage);
    close_track(&track);
    return samples;
}

TEST(a_small_world_is_kept_at_every_tick_to_a_millimetre) { assert_int_equal(follow(MEDLEY, 200, 0), 200); }

TEST(cuts_tears_shots_and_slow_motion_are_all_kept) {
    const char *const scenes[] = {"fruit", "dismemberment", "laser", "range", "rope_bridge", "course"};
    for (size_t i = 0; i < KERF_COUNT_OF(scenes); i++) follow(scenes[i], 150, HUGE_VAL);
}

TEST(a_busy_world_is_blended_between_samples_but_changes_on_the_very_tick) {
    const char *scene = hail_with(",'script':[{'tick':10,'type':'cut','target':2,'point':[3,0,0],'normal':[1,0,0]},"
                                  "{'tick':22,'type':'remove','target':3},{'tick':31,'type':'remove','target':3},"
                                  "{'tick':40,'type':'set_time_scale','time_scale':0.5}]");
    /* A chord of 3 ticks misses a fall by g t² / 8, and a body about to go is carried on at its last speed. */
    assert_int_equal(follow(scene, 100, 0.02), 33 + 3 + 1);
}

static const char *random_command(random_stream *random) {
    int target = 2 + (int)(random_bits(random) % 12), x = (int)(random_bits(random) % 9);
    switch (random_bits(random) % 7) {
    case 0: return scratch_text("'type':'remove','target':%d", target);
    case 1: return scratch_text("'type':'cut','point':[%d.1,0,0],'normal':[1,0.1,0]", x);
    case 2: return scratch_text("'type':'set','target':%d,'position':[%d,1,2]", target, x);
    case 3: return scratch_text("'type':'set','target':%d,'motion':'%s'", target, x % 2 ? "kinematic" : "dynamic");
    case 4: /* it is tried, and then undone */
        return scratch_text("'type':'batch','commands':[{'type':'cut','point':[%d,0,0],'normal':[1,0,0]},"
                            "{'type':'remove','target':%d}]",
                            x, target * x + 2);
    default: return scratch_text("'type':'spawn','body':{'position':[%d,0.6,%d]," CUBE "}", x, target);
    }
}

TEST(random_commands_leave_the_track_true) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        random_stream random = {.seed = seed};
        const char *script = "{'type':'message','data':0}";
        for (int tick = 0; tick < 150; tick += (int)(random_bits(&random) % 9))
            script = scratch_text("%s,{'tick':%d,%s}", script, tick, random_command(&random));
        follow(scratch_text("{'bodies':[" GROUND "],'script':[%s]}", script), 200, 0);
    }
}

TEST(more_changes_in_a_tick_than_the_world_notes_are_all_found) {
    const char *script = "{'tick':5,'type':'remove','target':'first'}";
    for (int i = 0; i < 3 * KERF_ROSTER_NEWS / 4; i++) /* each is noted twice */
        script = scratch_text("%s,{'tick':5,'type':'set','target':%d,'position':[%d,9,0]}", script, 2 + i % 200, 3 * i);
    follow(hail_with(scratch_text(",'script':[%s]", script)), 9, HUGE_VAL);
}

TEST(a_body_that_is_put_elsewhere_does_not_glide_there) {
    opened_track track;
    const char *scene =
        hail_with(",'gravity':[0,0,0],'script':[{'tick':10,'type':'set','target':1,'position':[0,90,0]}]");
    open_track(&track, record_scene("put.kerf", scene, 20));
    assert_ok(kerf_track_seek(&track.reader, 10, NULL));
    assert_false(track.reader.sampled);
    assert_vec3_near(pictured(&track.reader, KERF_ENTITY_BODY, 1)->listed.entity.position, VEC3_ZERO, MILLIMETRE);
    assert_vec3_near(pictured(&track.reader, KERF_ENTITY_BODY, 2)->spin, vec3(0, 2, 0), 0.1);
    assert_ok(kerf_track_advance(&track.reader, NULL));
    assert_vec3_near(pictured(&track.reader, KERF_ENTITY_BODY, 1)->listed.entity.position, vec3(0, 90, 0), MILLIMETRE);
    close_track(&track);
}

static kerf_digest state_digest(kerf_track_reader *reader) {
    kerf_bytes state = {0};
    assert_ok(kerf_write_track_state(&state, KERF_FORMAT_MSGPACK, NULL, reader, 0, false, SIZE_MAX, NULL));
    kerf_digest digest = kerf_digest_of(state.items, state.count);
    kerf_array_free(state);
    return digest;
}

TEST(a_seek_shows_just_what_playing_to_there_does) {
    enum { TICKS = 700, TRIALS = 24 };
    const char *scene = hail_with(",'script':[{'tick':100,'type':'cut','target':2,'point':[3,0,0],'normal':[1,0,0]},"
                                  "{'tick':400,'type':'remove','target':3}]");
    opened_track running, sought;
    open_track(&running, record_scene("sought.kerf", scene, TICKS));
    open_track(&sought, scratch_path("sought.kerf"));
    uint64_t seek_points = 0;
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        uint64_t block = running.reader.block.first_tick;
        assert_ok(kerf_track_advance(&running.reader, NULL));
        seek_points += running.reader.block.first_tick != block && running.reader.block.seek_point;
        if (tick % 60 > 1 && tick % (TICKS / TRIALS)) continue;
        assert_ok(kerf_track_seek(&sought.reader, tick % 2 ? TICKS : 0, NULL));
        assert_ok(kerf_track_seek(&sought.reader, tick, NULL));
        assert_int_equal(state_digest(&sought.reader).low, state_digest(&running.reader).low);
    }
    assert_above((double)seek_points, 1);
    close_track(&running);
    close_track(&sought);
}

TEST(a_shape_that_is_cut_again_and_again_keeps_its_volume_and_a_short_ancestry) {
    const char *script = "{'tick':0,'type':'message','data':0}";
    for (int i = 1; i <= 30; i++)
        script = scratch_text("%s,{'tick':%d,'type':'cut','target':'log','point':[%g,0,0],'normal':[1,0,0]}", script,
                              3 * i, 20 - i * 0.5);
    opened_track track;
    open_track(&track, record_scene("log.kerf",
                                    scratch_text("{'gravity':[0,0,0],'bodies':[{'name':'log','shape':{'type':'box',"
                                                 "'size':[40,1,1]}}],'script':[%s]}",
                                                 script),
                                    100));
    assert_ok(kerf_track_seek(&track.reader, 100, NULL));
    const kerf_pictured_list *bodies = kerf_picture_list(&track.reader.picture, KERF_ENTITY_BODY);
    assert_int_equal(bodies->count, 31);
    double length = 0;
    size_t from_parents = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const kerf_stored *shape = bodies->items[i]->listed.shape->stored;
        length += 2 * bounds_half(shape->bounds).x;
        from_parents += shape->parent != 0;
    }
    assert_near(length, 40, 31 * 0.00025);
    assert_between((double)from_parents, 20, 30);
    close_track(&track);
}

TEST(sleepers_are_never_copied) {
    kerf_stage stage;
    const kerf_world *world = open_stage(&stage, "{'bodies':[" GROUND ",{'position':[0,0.5,0]," CUBE "},"
                                                 "{'position':[9,900,0]," BALL "}]}");
    kerf_sampler sampler = {0};
    kerf_take take = {0};
    for (int tick = 0; tick < 100; tick++) {
        kerf_take_clear(&take);
        kerf_sampler_watch(&sampler, world, &take);
        kerf_sampler_take(&sampler, world, &take);
        step_with(&stage.simulation, tick == 98 ? "{'type':'spawn','body':{'position':[50,50,0]," BALL "}}" : NULL);
    }
    assert_int_equal(take.bodies.count, 1);
    assert_int_equal(take.poses.count, 2);
    kerf_take_free(&take);
    kerf_sampler_free(&sampler);
    kerf_stage_free(&stage);
}

TEST(marks_count_every_event_of_a_long_track_once) {
    enum { TICKS = 2 * KERF_MARKED_TICKS + 500, SPACING = 100 };
    const char *script = "{'tick':3599,'type':'spawn','body':{'motion':'static'," BALL "}}";
    for (int tick = 0; tick < TICKS; tick += SPACING)
        script = scratch_text("%s,{'tick':%d,'type':'message','data':1}", script, tick);
    opened_track track;
    open_track(&track, record_scene("long.kerf", scratch_text("{'script':[%s]}", script), TICKS));
    const kerf_marks *all = kerf_track_marks(&track.reader);
    size_t count;
    const kerf_mark *marks = kerf_marks_gather(all, 0, TICKS, 1, &scratch_arena, &count);
    assert_int_equal(count, 2);
    assert_true(marks[0].tick == 1 && marks[0].count == TICKS / SPACING);
    assert_true(marks[1].tick == 3600 && marks[1].count == 1);
    assert_string_equal(marks[1].event, "spawned");
    marks = kerf_marks_gather(all, 7001, 7400, 2, &scratch_arena, &count);
    assert_int_equal(count, 2);
    assert_true(marks[0].tick == 7001 && marks[0].count == 2 && marks[1].tick == 7201 && marks[1].count == 2);
    close_track(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_world_is_kept_at_every_tick_to_a_millimetre),
        cmocka_unit_test(cuts_tears_shots_and_slow_motion_are_all_kept),
        cmocka_unit_test(a_busy_world_is_blended_between_samples_but_changes_on_the_very_tick),
        cmocka_unit_test(random_commands_leave_the_track_true),
        cmocka_unit_test(more_changes_in_a_tick_than_the_world_notes_are_all_found),
        cmocka_unit_test(a_body_that_is_put_elsewhere_does_not_glide_there),
        cmocka_unit_test(a_seek_shows_just_what_playing_to_there_does),
        cmocka_unit_test(a_shape_that_is_cut_again_and_again_keeps_its_volume_and_a_short_ancestry),
        cmocka_unit_test(sleepers_are_never_copied),
        cmocka_unit_test(marks_count_every_event_of_a_long_track_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
