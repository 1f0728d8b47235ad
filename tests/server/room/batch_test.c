#include "company.h"
#include "support/random.h"

#define YARD "{'bodies':[" GROUND "," HERO "," CAR ",{'name':'a','position':[4,0.5,0]," CUBE "}]}"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): shapes are spliced into the commands */
static const char *const commands[] = {
    "{'type':'message','data':[1]}",
    "{'type':'set_wind','wind':[1,0,0]}",
    "{'type':'spawn','body':{'position':[0,5,9]," BALL "}}",
    "{'type':'spawn','body':{'name':'b','position':[0,5,-9]," WEDGE "}}",
    "{'type':'spawn','body':{'motion':'static','velocity':[1,0,0]," BALL "}}",
    "{'type':'spawn','body':{'character':{}," CUBE "}}",
    "{'type':'spawn','joint':{'type':'ball','a':'a','b':'b'}}",
    "{'type':'remove','target':'a'}",
    "{'type':'remove','target':4}",
    "{'type':'remove','target':'hero'}",
    "{'type':'set','target':'a','position':[4,3,0],'velocity':[0,1,0]}",
    "{'type':'set','target':'floor','velocity':[0,1,0]}",
    "{'type':'set','target':'a','motion':'kinematic'}",
    "{'type':'impulse','target':'a','impulse':[5,0,0]}",
    "{'type':'impulse','target':'b','impulse':[5,0,0]}",
    "{'type':'impulse','target':'hero','impulse':[5,0,0]}",
    "{'type':'move','target':'hero','velocity':[1,0,0]}",
    "{'type':'move','target':'a'}",
    "{'type':'drive','target':'car','throttle':1}",
    "{'type':'drive','target':'a'}",
    "{'type':'cut','target':'a','point':[4,0,0],'normal':[1,0,0]}",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static kerf_status apply(kerf_stage *stage, const char *json, kerf_error *error) {
    kerf_request request = {0};
    assert_ok(kerf_request_read(&request, KERF_FORMAT_JSON, scratch_json(json), strlen(json), NULL));
    assert_ok(kerf_request_prepare(&request, &stage->simulation.scene.loader, NULL));
    kerf_id id;
    kerf_status status = kerf_command_apply(&request.spec.command, stage->simulation.world, &id, error);
    kerf_document_free(&request.document);
    return status;
}

/* A save holds the next id too. */
static kerf_digest trace_of(const kerf_world *world) {
    size_t size;
    void *save = kerf_world_save(world, &size);
    kerf_digest digest = kerf_digest_of(save, size);
    kerf_save_free(save);
    return (kerf_digest){digest.low, kerf_event_count(world)};
}

TEST(a_batch_does_what_its_commands_would_or_leaves_no_trace) {
    random_stream random = {.seed = 7};
    int refused = 0;
    for (int round = 0; round < 300; round++) {
        kerf_stage whole, single;
        kerf_digest before = trace_of(open_stage(&whole, YARD));
        open_stage(&single, YARD);
        const char *list = "";
        int failed = -1;
        for (int i = 0, count = 2 + (int)random_below(&random, 3); i < count; i++) {
            const char *command = commands[random_below(&random, KERF_COUNT_OF(commands))];
            list = scratch_text("%s%s%s", list, i ? "," : "", command);
            if (failed < 0 && apply(&single, command, NULL) != KERF_OK) failed = i;
        }
        kerf_error error;
        assert_int_equal(apply(&whole, scratch_text("{'type':'batch','commands':[%s]}", list), &error) == KERF_OK,
                         failed < 0);
        kerf_digest after = trace_of(whole.simulation.world),
                    wanted = failed < 0 ? trace_of(single.simulation.world) : before;
        if (after.low != wanted.low || after.high != wanted.high) fail_msg("%s", list);
        if (failed >= 0) assert_contains(error.place, scratch_text("commands[%d]", failed));
        refused += failed >= 0;
        kerf_stage_free(&whole);
        kerf_stage_free(&single);
    }
    assert_between(refused, 50, 250);
}

TEST(a_batch_is_answered_with_its_ids_and_a_message_is_relayed) {
    table t;
    table_open(&t, STILL, false);
    guest *admin = guest_join(&t, KERF_FORMAT_JSON), *watcher = guest_join(&t, KERF_FORMAT_MSGPACK);
    assert_answer(&t, watcher, "{'type':'subscribe'}", OK);
    assert_answer(&t, admin,
                  "{'type':'batch','commands':[{'type':'message','data':'lost'},{'type':'spawn','body':{" BALL
                  "}},{'type':'remove','target':9}]}",
                  "'place':'commands[2].target'");
    assert_answer(&t, admin,
                  "{'type':'batch','commands':[{'type':'message','data':{'é':[1,null]}},{'type':'spawn','body':{" BALL
                  "}}]}",
                  "'ids':[0,2]");
    const char *heard = all_heard(watcher);
    assert_contains(heard, "{'type':'event','event':'message','tick':3,'data':{'é':[1,null]}}");
    assert_null(strstr(heard, "lost"));
    assert_answer(&t, admin, "{'type':'batch','commands':[{'type':'batch','commands':[]}]}",
                  "'place':'commands[0].type'");
    assert_answer(&t, admin, "{'type':'batch','commands':[{'type':'message','data':1,'tick':9}]}",
                  "'place':'commands[0].tick'");
    assert_answer(&t, admin, "{'type':'batch','commands':[{'type':'pause'}]}", "'code':'invalid'");
    table_close(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_does_what_its_commands_would_or_leaves_no_trace),
        cmocka_unit_test(a_batch_is_answered_with_its_ids_and_a_message_is_relayed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
