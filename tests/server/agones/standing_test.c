/* What a node tells Agones, on a clock of the test's own. */
#include "agones/standing.h"
#include "support/check.h"
#include "support/random.h"

enum { PATIENCE = KERF_ALLOCATION_PATIENCE_MS, SECOND = 1000, CAPACITY = 16 };

typedef struct node {
    kerf_standing standing;
    kerf_occupancy occupancy;
    kerf_room_counter counter;
    kerf_agones_state state;
    uint64_t allocation, now;
} node;

static void allocate(node *self, int64_t rooms) {
    self->state = KERF_AGONES_ALLOCATED;
    self->allocation++;
    self->counter.count += rooms;
}

static void go_round(node *self) {
    self->now += SECOND;
    self->counter = kerf_standing_count(&self->standing, &self->occupancy, self->counter.count, self->now);
    kerf_agones_step step =
        kerf_standing_step(&self->standing, &self->occupancy, self->state, self->allocation, self->now);
    self->standing.announced |= step != KERF_AGONES_STAY;
    if (step == KERF_AGONES_ASK_READY) self->state = KERF_AGONES_READY;
    if (step == KERF_AGONES_ALLOCATE) allocate(self, 0);
}

static void go_on(node *self, uint64_t span) {
    for (uint64_t until = self->now + span; self->now < until;) go_round(self);
}

static node ready_node(void) {
    node made = {.occupancy.capacity = CAPACITY};
    go_round(&made);
    assert_int_equal(made.state, KERF_AGONES_READY);
    return made;
}

TEST(an_allocation_that_nobody_takes_up_lapses) {
    for (int64_t counted = 0; counted < 3; counted++) {
        node self = ready_node();
        go_on(&self, PATIENCE * 5 / 2);
        allocate(&self, counted);
        go_on(&self, PATIENCE);
        assert_int_equal(self.state, KERF_AGONES_ALLOCATED);
        assert_int_equal(self.counter.count, counted);
        go_round(&self);
        assert_int_equal(self.state, KERF_AGONES_READY);
        assert_int_equal(self.counter.count, 0);
    }
}

TEST(a_later_allocation_outlasts_an_earlier_one) {
    node self = ready_node();
    allocate(&self, 1);
    go_on(&self, PATIENCE - SECOND);
    allocate(&self, 1);
    go_on(&self, PATIENCE);
    assert_int_equal(self.state, KERF_AGONES_ALLOCATED);
    assert_int_equal(self.counter.count, 1);
}

TEST(clients_of_the_default_room_hold_a_node_and_are_no_room) {
    node self = ready_node();
    self.occupancy.default_in_use = true;
    go_on(&self, PATIENCE + PATIENCE);
    assert_int_equal(self.state, KERF_AGONES_ALLOCATED);
    assert_int_equal(self.counter.count, 0);
    self.occupancy.default_in_use = false;
    go_round(&self);
    assert_int_equal(self.state, KERF_AGONES_READY);
}

TEST(a_node_that_drains_is_never_offered_again) {
    node self = ready_node();
    allocate(&self, 3);
    self.occupancy = (kerf_occupancy){.rooms = 2, .capacity = CAPACITY, .draining = true};
    go_round(&self);
    assert_true(self.counter.count == 2 && self.counter.capacity == 2);
    self.occupancy.rooms = 0;
    go_on(&self, PATIENCE + PATIENCE);
    assert_true(self.counter.capacity == 0 && self.state == KERF_AGONES_ALLOCATED);
}

TEST(a_reserved_or_ended_node_is_left_so) {
    for (int ended = 0; ended < 2; ended++) {
        kerf_agones_state state = ended ? KERF_AGONES_ENDED : KERF_AGONES_RESERVED;
        node self = {.occupancy = {.rooms = ended, .capacity = CAPACITY}, .state = state};
        go_on(&self, PATIENCE + PATIENCE);
        assert_int_equal(self.state, state);
    }
}

TEST(whatever_happens_rooms_are_counted_and_held_and_in_the_end_exactly) {
    for (uint64_t seed = 1; seed <= 100; seed++) {
        random_stream random = {.seed = seed};
        node self = ready_node();
        int64_t *rooms = &self.occupancy.rooms;
        for (int round = 0; round < 500; round++) {
            uint64_t chance = random_below(&random, 8);
            if (chance < 2 && self.counter.count < CAPACITY) allocate(&self, 1);
            if (chance == 2 || chance == 3) *rooms += *rooms < CAPACITY;
            if (chance == 4 || chance == 5) *rooms -= *rooms > 0;
            if (chance == 6) self.state = KERF_AGONES_READY; /* a request of its own that came late */
            go_round(&self);
            assert_in_range(self.counter.count, *rooms, CAPACITY);
            if (self.counter.count) assert_int_equal(self.state, KERF_AGONES_ALLOCATED);
        }
        go_on(&self, PATIENCE + PATIENCE);
        assert_int_equal(self.counter.count, *rooms);
        assert_int_equal(self.state, *rooms ? KERF_AGONES_ALLOCATED : KERF_AGONES_READY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allocation_that_nobody_takes_up_lapses),
        cmocka_unit_test(a_later_allocation_outlasts_an_earlier_one),
        cmocka_unit_test(clients_of_the_default_room_hold_a_node_and_are_no_room),
        cmocka_unit_test(a_node_that_drains_is_never_offered_again),
        cmocka_unit_test(a_reserved_or_ended_node_is_left_so),
        cmocka_unit_test(whatever_happens_rooms_are_counted_and_held_and_in_the_end_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
