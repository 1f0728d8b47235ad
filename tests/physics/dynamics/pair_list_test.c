/* The list of pairs is laid out anew from time to time, which no result may show. */
#include "support/check.h"
#include "support/worlds.h"
#include "world/world.h"

/* Balls that jostle on a floor, close enough for well over a thousand pairs. */
static kerf_world *crowd(void) {
    random_stream random = {.seed = 6};
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    for (int row = 0; row < 20; row++) {
        for (int column = 0; column < 20; column++) {
            kerf_body_def def = body_at(ball_shape(0.5), 1.05 * column, 0.5, 1.05 * row);
            def.velocity = random_vector(&random, -2, 2);
            add(world, def);
        }
    }
    return world;
}

TEST(tidied_pairs_lie_in_the_order_of_their_bodies_and_keep_their_links) {
    kerf_world *world = crowd();
    run(world, 3);
    kerf_dynamics *dynamics = &world->dynamics;
    dynamics->misfiled = dynamics->active_count;
    kerf_pairs_tidy(dynamics);
    assert_int_equal(dynamics->misfiled, 0);
    const kerf_pair *pairs = dynamics->pairs.items;
    const kerf_body *bodies = dynamics->bodies.items;
    for (uint32_t i = 0; i < dynamics->active_count; i++) {
        assert_int_equal(kerf_pair_find(dynamics, pairs[i].a, pairs[i].b), i);
        assert_int_equal(bodies[pairs[i].a].links.items[pairs[i].link_a].pair, i);
        if (i) assert_true(bodies[pairs[i - 1].b].awake_index <= bodies[pairs[i].b].awake_index);
    }
    kerf_world_destroy(world);
}

TEST(tidying_changes_no_bit) {
    kerf_world *always = crowd(), *never = crowd();
    for (int tick = 0; tick < 15; tick++) {
        always->dynamics.misfiled = always->dynamics.active_count;
        never->dynamics.misfiled = 0;
        run(always, 1);
        run(never, 1);
        assert_true(kerf_world_hash(always) == kerf_world_hash(never));
    }
    kerf_world_destroy(always);
    kerf_world_destroy(never);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tidied_pairs_lie_in_the_order_of_their_bodies_and_keep_their_links),
        cmocka_unit_test(tidying_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
