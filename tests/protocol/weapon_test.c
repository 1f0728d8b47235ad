/* Weapons in scenes and scripts, and the built-in scenes that show them. */
#include "kerf/ballistics.h"
#include "server/recorded.h"

#define GUN(members) "{'weapons':{'gun':{" members "}}}"
#define SHOT(members) "{'weapons':{'rifle':{'speed':9}},'script':[{'type':'fire','origin':[0,0,0]," members "}]}"

TEST(a_bad_weapon_or_shot_is_refused_with_its_place) {
    static const char *const cases[][3] = {
        {GUN(""), "weapons.gun.speed", "required"},
        {GUN("'speed':9,'sprad':1"), "weapons.gun.sprad", "\"spread\""},
        {GUN("'speed':9,'pellets':5000"), "weapons.gun.pellets", "4096"},
        {GUN("'speed':9,'drag':{'model':'G7'}"), "weapons.gun.drag.bc", "required"},
        {GUN("'speed':9,'drag':{'cd':0.4}"), "weapons.gun.drag.cd", "radius"},
        {GUN("'hitscan':true,'bounce':0"), "weapons.gun.bounce", "hitscan"},
        {GUN("'speed':9,'explosion':{'radius':1,'impulse':1,'cloud_size':{'height':9}}"),
         "weapons.gun.explosion.cloud_size", "true"},
        {SHOT("'weapon':'rifel','direction':[1,0,0]"), "script[0].weapon", "did you mean \"rifle\""},
        {SHOT("'weapon':'rifle','direction':[0,0,0]"), "script[0].direction", "zero"},
        {SHOT("'weapon':'rifle'"), "script[0]", "direction, at and target"},
        {SHOT("'weapon':'rifle','at':[1,0,0],'ignore':[1,true]"), "script[0].ignore[1]", "an id or a name"},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

typedef KERF_ARRAY(kerf_event) event_log;

static const kerf_world *open_recorded(kerf_stage *stage, const char *name) {
    *stage = (kerf_stage){0};
    assert_ok(kerf_stage_open(stage, name, (kerf_execution){0}, NULL));
    assert_ok(kerf_simulation_record(&stage->simulation, scratch_path("weapons.kerf"), true, NULL));
    return stage->simulation.world;
}

static void close_and_replay(kerf_stage *stage) {
    uint64_t hash = kerf_world_hash(stage->simulation.world);
    kerf_stage_free(stage);
    played result = verify(scratch_path("weapons.kerf"), 0);
    assert_true(result.status == KERF_OK && result.hash == hash);
}

static event_log gather(kerf_stage *stage, kerf_event_type type, uint64_t until) {
    const kerf_world *world = stage->simulation.world;
    event_log log = {0};
    while (kerf_world_tick(world) < until) {
        run_until(stage, kerf_world_tick(world) + 1);
        for (size_t i = 0; i < kerf_event_count(world); i++)
            if (kerf_event_at(world, i).type == type) kerf_array_push(log, kerf_event_at(world, i));
    }
    return log;
}

static size_t count_on(const kerf_world *world, event_log log, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < log.count; i++) count += log.items[i].body == kerf_body_find(world, name);
    return count;
}

TEST(on_the_range_a_shot_hits_its_plate_only_if_it_allows_for_the_wind) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "range");
    event_log hits = gather(&stage, KERF_EVENT_HIT, 540);
    for (int range = 300; range <= 900; range += 300) {
        assert_int_equal(count_on(world, hits, scratch_text("plate_%d", range)), 1);
        assert_int_equal(count_on(world, hits, scratch_text("butt_%d", range)), 1);
    }
    assert_int_equal(count_on(world, hits, "board_0"), 80);
    assert_int_equal(count_on(world, hits, "board_1"), 80);
    assert_true(count_on(world, hits, "plank_4") && !count_on(world, hits, "plank_7"));
    kerf_array_free(hits);
    close_and_replay(&stage);
}

TEST(the_grenades_go_off_behind_the_wall_and_set_off_the_barrels) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "grenades");
    event_log blasted = gather(&stage, KERF_EVENT_BLASTED, 600);
    assert_int_equal(count_on(world, blasted, "thrower") + count_on(world, blasted, "bystander"), 0);
    for (int i = 0; i < 3; i++)
        assert_null(kerf_body_hazard(world, kerf_body_find(world, scratch_text("barrel_%d", i)), 0));
    assert_above((double)blasted.count, 10);
    kerf_array_free(blasted);
    close_and_replay(&stage);
}

TEST(only_the_bolt_that_leads_the_cart_and_the_one_that_homes_hit_it) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "crossbow");
    event_log hits = gather(&stage, KERF_EVENT_HIT, 480);
    assert_int_equal(hits.count, 4);
    for (size_t i = 0; i < hits.count; i++)
        assert_int_equal(hits.items[i].body == kerf_body_find(world, "cart"), i % 2);
    kerf_array_free(hits);
    close_and_replay(&stage);
}

TEST(the_great_blast_spares_what_is_sheltered_and_its_cloud_lifts_the_cartons) {
    kerf_stage stage;
    const kerf_world *world = open_recorded(&stage, "blast");
    event_log blasted = gather(&stage, KERF_EVENT_BLASTED, 200);
    assert_above((double)blasted.count, 100);
    assert_int_equal(count_on(world, blasted, "sheltered") + count_on(world, blasted, "carton_5"), 0);
    assert_above(body_called(world, "carton_5").position.y, 10);
    kerf_array_free(blasted);
    kerf_stage_free(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_weapon_or_shot_is_refused_with_its_place),
        cmocka_unit_test(on_the_range_a_shot_hits_its_plate_only_if_it_allows_for_the_wind),
        cmocka_unit_test(the_grenades_go_off_behind_the_wall_and_set_off_the_barrels),
        cmocka_unit_test(only_the_bolt_that_leads_the_cart_and_the_one_that_homes_hit_it),
        cmocka_unit_test(the_great_blast_spares_what_is_sheltered_and_its_cloud_lifts_the_cartons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
