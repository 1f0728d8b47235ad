#include "company.h"
#include "kerf/ballistics.h"
#include "kerf/joint.h"
#include "server/recorded.h"

#define FIGURE "'character':{'shape':{'type':'capsule','radius':0.3,'height':1.8},'character':{}}"
#define EVERYTHING "'commands':['move','cut','carve','fire','grab','release','message','batch']"
#define ARENA(players)                                                                                                 \
    "{'weapons':{'gun':{'speed':100},'nuke':{'speed':9}},'bodies':[" GROUND                                            \
    ",{'name':'near','mass':5,'position':[2,0.5,0]," CUBE "},"                                                         \
    "{'name':'yonder','position':[10,0.5,0]," CUBE "},{'name':'hidden','position':[50,0.5,0]," CUBE "},"               \
    "{'name':'wall','motion':'static','position':[-1,1,0],'shape':{'type':'box','size':[0.1,2,2]}}],"                  \
    "'joints':[{'name':'secret','type':'ball','b':'hidden'}],"                                                         \
    "'soft_bodies':[{'name':'veiled','type':'rope','from':[60,1,0],'to':[61,1,0],'segments':2}],"                      \
    "'players':{" FIGURE                                                                                               \
    ",'spawn_points':[[0,0.91,0],[0,0.91,5]],'interest_radius':20,'weapons':{'gun':{'interval':0.5}}," players "}}"
#define BLADE "'blade':[[2,-0.1,-0.6],[2,-0.1,0.6],[2,1.1,0.6],[2,1.1,-0.6]]"
#define SHOT "'type':'fire','weapon':'gun','origin':[0,1.5,0],'direction':[0,1,0]"
#define FORBIDDEN "'code':'forbidden'"

static guest *player_enter(table *t, const char *subject) {
    guest *g = guest_enter(t, token_for(t, KERF_ROLE_PLAYER, "", subject));
    table_tick(t);
    return g;
}

static guest *open_arena(table *t, const char *scene) {
    table_open(t, scene, false);
    table_lock(t);
    return player_enter(t, "ann");
}

static kerf_body_state ann(const table *t) { return body_called(world_of(t), "player:ann"); }

TEST(a_player_is_told_what_it_has_and_gets_the_first_free_spawn_point) {
    table t;
    table_open(&t, ARENA("'max_count':2"), false);
    assert_heard(guest_knock(&t, "'role':'player'"),
                 "'player':'guest:1','character':'guest:1','interest_radius':20,'reach':3,'max_speed':8,"
                 "'commands':['move','drive','fire'],'weapons':['gun']");
    guest_enter(&t, "'role':'player'");
    assert_heard(guest_knock(&t, "'role':'player'"), "is full");
    table_tick(&t);
    assert_near(body_called(world_of(&t), "guest:1").position.z, 0, 1e-9);
    assert_near(body_called(world_of(&t), "guest:2").position.z, 5, 1e-9);
    assert_answer(&t, &t.guests[0], "{'type':'cut'," BLADE "}", FORBIDDEN);
    table_close(&t);
}

TEST(a_character_stops_when_its_link_drops_and_goes_when_its_player_stays_away) {
    table t;
    guest *g = open_arena(&t, ARENA(EVERYTHING)), *watcher = guest_enter(&t, token_for(&t, KERF_ROLE_ADMIN, "", ""));
    kerf_id character = ann(&t).id;
    const char *back = scratch_text("%s,%s", key_of(g), token_for(&t, KERF_ROLE_PLAYER, "", "ann"));
    assert_answer(&t, watcher, "{'type':'subscribe','rate':0.1}", OK);
    assert_answer(&t, g, "{'type':'move','target':'player:ann','velocity':[0,0,-4]}", OK);
    table_run(&t, 20);
    assert_near(ann(&t).velocity.z, -4, 1e-3);
    guest_say(g, "{'type':'move','target':'player:ann','velocity':[0,0,-2],'tick':30}");
    table_settle(&t);
    guest_leave(g);
    table_run(&t, 20);
    assert_near(ann(&t).velocity.z, 0, 1e-3);

    g = guest_enter(&t, back);
    guest *crashed = g;
    g = player_enter(&t, "ann");
    assert_heard(crashed, "'reason':'replaced'");
    assert_int_equal(ann(&t).id, character);
    guest_leave(g);
    table_wait(&t, 59);
    table_tick(&t);
    assert_int_equal(ann(&t).id, character);
    table_wait(&t, 1);
    table_tick(&t);
    assert_int_equal(kerf_body_find(world_of(&t), "player:ann"), 0);
    assert_contains(all_heard(watcher), "'event':'left'");
    table_close(&t);
}

TEST(a_scene_can_keep_the_characters_of_those_who_leave) {
    table t;
    guest *g = open_arena(&t, ARENA("'on_leave':'stay'"));
    kerf_id character = ann(&t).id;
    assert_answer(&t, g, "{'type':'goodbye'}", OK);
    player_enter(&t, "ann");
    assert_int_equal(ann(&t).id, character);
    table_close(&t);
}

TEST(a_player_can_do_nothing_past_what_the_scene_gives_it_even_in_a_batch) {
    static const char *const cases[][2] = {
        {"{'type':'move','target':'player:bob'}", "target"},
        {"{'type':'move','target':2}", "target"},
        {"{'type':'move','target':'player:ann','velocity':[6,0,6]}", "velocity"},
        {"{'type':'set','target':'player:ann','position':[9,9,9]}", "type"},
        {"{'type':'join','player':'player:ann'}", "type"},
        {"{'type':'leave','player':'player:bob'}", "type"},
        {"{'type':'drive','target':'player:ann'}", "type"},
        {"{'type':'explode','position':[0,0,0],'radius':1,'impulse':1}", "type"},
        {"{'type':'cut','point':[2,0,0],'normal':[1,0,0],'target':'near'}", "point"},
        {"{'type':'cut','blade':[[0,1,0],[1,1,0],[99,0,0]]}", "blade"},
        {"{'type':'cut','blade':[[0,1,0],[1,1,0],[2.9,1,0.1]],'extend':0.2}", "blade"},
        {"{'type':'cut'," BLADE ",'extend':50}", "extend"},
        {"{'type':'cut'," BLADE ",'width':0.1}", "width"},
        {"{'type':'cut'," BLADE ",'power':2}", "power"},
        {"{'type':'cut'," BLADE ",'push':99}", "push"},
        {"{'type':'carve','position':[10,0.5,0]," BALL "}", "shape"},
        {"{'type':'carve','shape':{'type':'box','size':[99,0.1,0.1]}}", "shape"},
        {"{'type':'carve'," WEDGE "}", "shape"},
        {"{'type':'carve','target':'yonder','op':'intersect'," BALL "}", "op"},
        {"{'type':'carve','power':9," BALL "}", "power"},
        {"{'type':'grab','target':'yonder','goal':[1,1,0]}", "target"},
        {"{'type':'grab','target':'yonder','point':[1,1,0],'goal':[1,1,0]}", "target"},
        {"{'type':'grab','target':'near','point':[0,2,0],'goal':[1,1,0]}", "point"},
        {"{'type':'grab','target':'near','goal':[9,1,0]}", "goal"},
        {"{'type':'grab','target':'near','goal':[1,1,0],'max_force':1e6}", "max_force"},
        {"{'type':'grab','target':'near','goal':[1,1,0],'holder':'player:bob'}", "holder"},
        {"{'type':'release','target':'near','holder':'player:bob'}", "holder"},
        {"{'type':'fire','weapon':'nuke','origin':[0,1,0],'direction':[1,0,0]}", "weapon"},
        {"{'type':'fire','weapon':'gun','origin':[0,1,2],'direction':[1,0,0]}", "origin"},
        {"{'type':'fire','weapon':'gun','origin':[-1.2,1,0],'direction':[-1,0,0]}", "origin"},
        {"{" SHOT ",'shooter':'player:bob'}", "shooter"},
        {"{'type':'carve','shape':{'type':'sphere','radius':0.1},'position':[0,1,0],'cutter':'player:bob'}", "cutter"},
        {"{" SHOT ",'ignore':['wall']}", "ignore"},
        {"{" SHOT ",'speed':101}", "speed"},
        {"{" SHOT ",'velocity':[99,0,0]}", "velocity"},
        {"{'type':'message','data':1,'from':'player:bob'}", "from"},
    };
    table t;
    guest *g = open_arena(&t, ARENA(EVERYTHING));
    player_enter(&t, "bob");
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        assert_answer(&t, g, cases[i][0], scratch_text(FORBIDDEN ",'message':'%s:", cases[i][1]));
        assert_answer(&t, g, scratch_text("{'type':'batch','commands':[{" SHOT "},%s]}", cases[i][0]),
                      scratch_text(FORBIDDEN ",'message':'commands[1].%s:", cases[i][1]));
    }
    assert_answer(&t, g, "{" SHOT ",'tick':999}", "'place':'tick'");
    assert_answer(&t, g, scratch_text("{'type':'message','data':'%1024s'}", ""), "'place':'data'");
    assert_true(kerf_body_count(world_of(&t)) == 7 && !kerf_projectile_count(world_of(&t)));
    assert_answer(&t, g, "{" SHOT "}", OK);
    table_close(&t);
}

TEST(no_command_is_open_to_players_unless_it_is_listed) {
    kerf_players all = {.commands = &(uint32_t){UINT32_MAX}};
    size_t open = 0;
    for (size_t i = 0; i < kerf_command_schema.variant_count; i++)
        open += kerf_players_allow(&all, kerf_command_schema.variants[i].name);
    assert_int_equal(open, KERF_COUNT_OF(((const char *[]){KERF_PLAYER_COMMAND_NAMES})));
    assert_false(kerf_players_allow(&all, "teleport"));
}

TEST(a_weapon_keeps_its_interval_through_batches_and_new_connections) {
    table t;
    guest *g = open_arena(&t, ARENA(EVERYTHING));
    assert_answer(&t, g, "{'type':'batch','commands':[{" SHOT "},{" SHOT "}]}", "'code':'rate_limited'");
    for (int tick = 0; tick < 300; tick++) {
        guest_say(g, "{" SHOT "}");
        table_tick(&t);
        if (tick % 10) continue;
        guest_leave(g);
        g = guest_enter(&t, token_for(&t, KERF_ROLE_PLAYER, "", "ann"));
    }
    /* One at once, and one each half second, up to 0.1 s early. */
    assert_int_equal(kerf_projectile_count(world_of(&t)), 11);
    kerf_projectile shots[11];
    kerf_projectile_list(world_of(&t), shots);
    assert_int_equal(shots[0].shooter, ann(&t).id);
    table_close(&t);
}

TEST(a_seen_tick_reaches_back_only_so_far) {
    for (int rewinds = 0; rewinds < 2; rewinds++) {
        table t;
        guest *g = open_arena(&t, rewinds ? ARENA(EVERYTHING ",'max_rewind':1") : ARENA(EVERYTHING));
        guest *admin = guest_enter(&t, token_for(&t, KERF_ROLE_ADMIN, "", ""));
        table_run(&t, 5);
        assert_answer(&t, admin, "{'type':'set','target':'near','position':[15,0.5,5]}", OK);
        table_run(&t, 30);
        assert_answer(&t, g, "{'type':'cut','seen_tick':3," BLADE "}", OK);
        assert_int_equal(kerf_body_count(world_of(&t)), 6 + rewinds);
        table_close(&t);
    }
}

TEST(a_player_that_walks_off_loses_its_grip) {
    table t;
    guest *g = open_arena(&t, ARENA(EVERYTHING ",'max_grab_force':1"));
    assert_answer(&t, g, "{'type':'grab','target':'near','goal':[1,1,0]}", OK);
    assert_answer(&t, g, "{'type':'move','target':'player:ann','velocity':[0,0,8]}", OK);
    table_run(&t, 20);
    assert_int_equal(kerf_joint_count(world_of(&t)), 2);
    table_run(&t, 50);
    assert_int_equal(kerf_joint_count(world_of(&t)), 1);
    assert_near(body_called(world_of(&t), "near").position.z, 0, 0.01);
    table_close(&t);
}

TEST(a_player_grabs_a_soft_body_only_within_reach_and_while_it_is_there) {
    table t;
    guest *g = open_arena(&t, ARENA(EVERYTHING ",'max_grab_force':1"));
    guest *admin = guest_enter(&t, token_for(&t, KERF_ROLE_ADMIN, "", ""));
    assert_answer(&t, admin, "{'type':'set','target':'veiled','position':[8,0.1,0]}", OK);
    assert_answer(&t, g, "{'type':'grab','target':'veiled','goal':[1,1,0]}", FORBIDDEN ",'message':'target:");
    assert_answer(&t, admin,
                  "{'type':'spawn','soft_body':{'name':'line','type':'rope','from':[1,0.1,-1],'to':[1,0.1,15],"
                  "'segments':4,'pins':[0,1,2,3,4]}}",
                  OK);
    assert_answer(&t, g, "{'type':'grab','target':'line','point':[1,0.1,7],'goal':[1,1,0]}",
                  FORBIDDEN ",'message':'point:");
    assert_answer(&t, g, "{'type':'grab','target':'line','point':[1,2,0],'goal':[1,1,0]}",
                  FORBIDDEN ",'message':'point:");
    assert_answer(&t, g, "{'type':'grab','target':'line','point':[1,0.1,0],'goal':[9,1,0]}",
                  FORBIDDEN ",'message':'goal:");
    assert_answer(&t, g, "{'type':'grab','target':'line','point':[1,0.1,0],'goal':[1,1,0]}", OK);
    assert_answer(&t, g, "{'type':'move','target':'player:ann','velocity':[0,0,8]}", OK);
    table_run(&t, 20);
    assert_int_equal(kerf_joint_count(world_of(&t)), 2);
    table_run(&t, 50);
    assert_int_equal(kerf_joint_count(world_of(&t)), 1);

    assert_answer(&t, admin, "{'type':'grab','target':'veiled','goal':[8,1,0],'while_connected':true}", OK);
    assert_int_equal(kerf_joint_count(world_of(&t)), 2);
    guest_leave(admin);
    table_run(&t, 2);
    assert_int_equal(kerf_joint_count(world_of(&t)), 1);
    table_close(&t);
}

TEST(a_player_learns_nothing_past_its_interest) {
    table t;
    guest *g = open_arena(&t, ARENA(EVERYTHING)), *admin = guest_enter(&t, token_for(&t, KERF_ROLE_ADMIN, "", ""));
    assert_answer(&t, admin, "{'type':'fire','weapon':'nuke','origin':[70,9,0],'direction':[0,1,0]}", OK);
    guest_say(g, "{'type':'get_state','meshes':true}");
    table_tick(&t);
    const char *state = all_heard(g);
    assert_true(strstr(state, "'floor'") && strstr(state, "'yonder'") && strstr(state, "'hash':'0000000000000000'"));
    assert_false(strstr(state, "hidden") || strstr(state, "secret") || strstr(state, "veiled") ||
                 strstr(state, "nuke"));

    const kerf_value *hits =
        assert_answer(&t, g, "{'type':'raycast','origin':[5,0.5,0],'direction':[3,0,0]}", "'body':3");
    assert_int_equal(kerf_value_get(hits, "hits")->count, 1);
    assert_answer(&t, g, "{'type':'sweep','position':[12,0.9,0],'direction':[1,0,0]," BALL "}", "'hits':[]");
    assert_answer(&t, g, "{'type':'raycast','origin':[50,5,0],'direction':[0,-1,0]}", FORBIDDEN);
    assert_answer(&t, g, "{'type':'overlap','shape':{'type':'sphere','radius':99}}", FORBIDDEN);
    assert_answer(&t, g, "{'type':'arc','weapon':'gun','origin':[0,1,0],'target':'hidden'}", "'type':'error'");
    assert_answer(&t, g, "{'type':'fire','weapon':'gun','origin':[0,1,0],'target':'hidden'}",
                  "no body in sight is named");
    assert_answer(&t, g, "{'type':'grab','target':'hiden','goal':[0,1,0]}", "named \\'hiden\\''");
    table_close(&t);
}

TEST(a_players_subscription_and_events_end_at_its_interest) {
    static const char *const wishes[] = {"", ",'interest':{'center':[50,0,0],'radius':1000}"};
    for (size_t i = 0; i < 2; i++) {
        table t;
        guest *g = open_arena(&t, ARENA(EVERYTHING));
        guest *admin = guest_enter(&t, token_for(&t, KERF_ROLE_ADMIN, "", ""));
        guest_say(g, scratch_text("{'type':'subscribe','encoding':'plain'%s}", wishes[i]));
        table_run(&t, 3);
        guest_say(admin, "{'type':'cut','target':'hidden','point':[50,0,0],'normal':[1,0,0]}");
        guest_say(admin, "{'type':'cut','target':'near','point':[2,0,0],'normal':[1,0,0]}");
        table_run(&t, 6);
        const char *heard = all_heard(g), *cut = strstr(heard, "'event':'cut'");
        assert_true(strstr(heard, "'yonder'") && cut && !strstr(cut + 1, "'event':'cut'"));
        assert_false(strstr(heard, "hidden") || strstr(heard, "secret") || strstr(heard, "veiled"));
        table_close(&t);
    }
}

TEST(a_match_with_players_replays) {
    table t;
    table_open(&t, ARENA(EVERYTHING), false);
    table_lock(&t);
    assert_ok(kerf_simulation_record(&t.stage.simulation, scratch_path("match.kerf"), true, NULL));
    guest *g = player_enter(&t, "ann"), *other = player_enter(&t, "b\"ö\\b");
    assert_answer(&t, other, "{'type':'subscribe'}", OK);
    table_run(&t, 30);
    assert_answer(&t, g,
                  "{'type':'batch','commands':[{" SHOT
                  ",'seen_tick':1},{'type':'grab','target':'near','goal':[1,2,0]},{'type':'message','data':'hi'}]}",
                  OK);
    assert_contains(all_heard(other), "'data':'hi','from':'player:ann'");
    assert_answer(&t, g, "{'type':'cut'," BLADE "}", OK);
    assert_answer(&t, g, "{'type':'carve','position':[2,1,0]," BALL "}", "'code':'rate_limited'");
    assert_answer(&t, g, "{'type':'move','target':'player:ann','velocity':[0,0,-8],'jump':true}", OK);
    guest_say(other, "{'type':'goodbye'}");
    table_run(&t, 10);
    guest_leave(g);
    table_run(&t, 10);
    assert_int_equal(kerf_body_count(world_of(&t)), 7);
    uint64_t hash = kerf_world_hash(world_of(&t));
    table_close(&t);
    played result = verify(scratch_path("match.kerf"), 0);
    assert_true(result.status == KERF_OK && result.hash == hash);
}

TEST(bad_players_are_refused_when_the_scene_is_read) {
    static const char *const cases[][3] = {
        {"{'players':{'commands':['spawn']}}", "players.commands[0]", "spawn"},
        {"{'players':{'weapons':{'gun':{}}}}", "players.weapons.gun", "gun"},
        {"{'players':{'character':{'name':'x'," BALL "}}}", "players.character.name", "left out"},
        {"{'players':{'character':{'character':{}," CUBE "}}}", "players.character.shape", "capsule"},
    };
    assert_refused(cases, KERF_COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_is_told_what_it_has_and_gets_the_first_free_spawn_point),
        cmocka_unit_test(a_character_stops_when_its_link_drops_and_goes_when_its_player_stays_away),
        cmocka_unit_test(a_scene_can_keep_the_characters_of_those_who_leave),
        cmocka_unit_test(a_player_can_do_nothing_past_what_the_scene_gives_it_even_in_a_batch),
        cmocka_unit_test(no_command_is_open_to_players_unless_it_is_listed),
        cmocka_unit_test(a_weapon_keeps_its_interval_through_batches_and_new_connections),
        cmocka_unit_test(a_seen_tick_reaches_back_only_so_far),
        cmocka_unit_test(a_player_that_walks_off_loses_its_grip),
        cmocka_unit_test(a_player_grabs_a_soft_body_only_within_reach_and_while_it_is_there),
        cmocka_unit_test(a_player_learns_nothing_past_its_interest),
        cmocka_unit_test(a_players_subscription_and_events_end_at_its_interest),
        cmocka_unit_test(a_match_with_players_replays),
        cmocka_unit_test(bad_players_are_refused_when_the_scene_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
