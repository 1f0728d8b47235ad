/* Projectiles, blasts and clouds against soft bodies. */
#include "range.h"
#include "soft/keeping/keeper.h"

static kerf_world *world_in_vacuum(void) {
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    def.air.density = 0;
    return world_from(def);
}

static kerf_soft_body_def soft_at(kerf_soft_shape *shape, double mass, kerf_vec3 position) {
    kerf_soft_body_def def = kerf_soft_body_def_default();
    def.shape = shape;
    def.mass = mass;
    def.position = position;
    return def;
}

/* It lies flat. */
static kerf_soft_body_def sheet_at(double side, double mass, kerf_vec3 position) {
    kerf_soft_shape *shape = NULL;
    must(kerf_soft_shape_grid(side, side, 9, 9, &shape, NULL));
    return soft_at(shape, mass, position);
}

static kerf_soft_body_def closed_at(bool balloon, kerf_shape *form, double mass, kerf_vec3 position) {
    kerf_soft_shape *shape = NULL;
    must((balloon ? kerf_soft_shape_balloon : kerf_soft_shape_solid)(form, 4, &shape, NULL));
    kerf_shape_release(form);
    return soft_at(shape, mass, position);
}

static kerf_id add_soft(kerf_world *world, kerf_soft_body_def def) {
    kerf_id id = 0;
    must(kerf_soft_body_spawn(world, &def, &id, NULL));
    kerf_soft_shape_release((kerf_soft_shape *)def.shape);
    return id;
}

static kerf_soft_body_state soft_state(const kerf_world *world, kerf_id id) {
    kerf_soft_body_state state = {0};
    assert_true(kerf_soft_body_get(world, id, &state));
    return state;
}

static kerf_vec3 momentum_of(const kerf_world *world, kerf_id id) {
    const kerf_soft_body *body = &kerf_soft_entity_with(world, id)->body;
    kerf_vec3 sum = VEC3_ZERO;
    for (size_t i = 0; i < body->particles.count; i++)
        sum = vec3_add_scaled(sum, vec3_widen(body->particles.items[i].velocity), body->particles.items[i].mass);
    return sum;
}

static double height_of(const kerf_world *world, kerf_id id) {
    const kerf_soft_body *body = &kerf_soft_entity_with(world, id)->body;
    return kerf_particle_place(body, (uint32_t)body->particles.count / 2).y;
}

TEST(nothing_slips_through_cloth_that_comes_towards_it) {
    random_stream random = {.seed = 1};
    for (int round = 0; round < 12; round++) {
        kerf_weapon_def def = weapon_of(round % 2 ? 900 : 3);
        def.mass = 1e-6;
        def.radius = round % 3 ? 0 : 0.01;
        def.spread = round < 2 ? 0 : 0.3;
        def.pellets = 100;
        def.hitscan = round == 11;
        kerf_world *world = armed(world_in_vacuum(), def);
        kerf_soft_body_def sheet = sheet_at(4, 1, VEC3_ZERO);
        sheet.velocity.y = random_between(&random, 0, 20);
        sheet.angular_velocity = random_vector(&random, -0.5, 0.5);
        add_soft(world, sheet);
        fire(world, vec3(0, 2, 0), vec3(0, -1, 0));
        assert_int_equal(count_events(world, KERF_EVENT_HIT, 50), 100);
        kerf_world_destroy(world);
    }
}

TEST(cloth_takes_a_bullets_momentum_or_lets_one_through_that_penetrates) {
    for (int pierces = 0; pierces < 2; pierces++) {
        kerf_weapon_def def = weapon_of(400);
        def.penetration = pierces * 0.04;
        kerf_world *world = armed(world_in_vacuum(), def);
        kerf_id sheet = add_soft(world, sheet_at(2, 2, VEC3_ZERO));
        fire(world, vec3(0.1, 2, 0.3), vec3(0, -1, 0));
        kerf_event hit = first_hit(world, 1);
        assert_int_equal(hit.body, sheet);
        assert_vec3_near(hit.point, vec3(0.1, 0, 0.3), 1e-6);
        /* Its centimetre takes a quarter of the energy. */
        double kept = pierces * 400 * sqrt(0.75);
        assert_int_equal(kerf_projectile_count(world), pierces);
        if (pierces) assert_near(only_projectile(world).velocity.y, -kept, 1e-6);
        assert_int_equal(count_events(world, KERF_EVENT_HIT, 10), 0);
        assert_near(momentum_of(world, sheet).y, -0.01 * (400 - kept), 0.03);
        kerf_world_destroy(world);
    }
}

TEST(jelly_slows_a_bullet_by_its_thickness) {
    kerf_weapon_def def = weapon_of(400);
    def.penetration = 2;
    kerf_world *world = armed(world_in_vacuum(), def);
    kerf_soft_body_def jelly = closed_at(false, cube_shape(1), 100, vec3(3, 0, 0));
    jelly.youngs_modulus = 1e4;
    add_soft(world, jelly);
    fire(world, vec3(0, 0.1, 0.05), vec3(1, 0, 0));
    assert_int_equal(count_events(world, KERF_EVENT_HIT, 3), 1);
    assert_near(only_projectile(world).velocity.x, 400 * sqrt(0.5), 3);
    kerf_world_destroy(world);
}

TEST(a_bullet_bursts_a_balloon_and_a_grenade_bounces_off_it) {
    for (int grenade = 0; grenade < 2; grenade++) {
        kerf_world *world = armed(world_in_vacuum(), grenade ? grenade_of(5, 0.5) : weapon_of(300));
        kerf_soft_body_def def = closed_at(true, ball_shape(0.5), 4, vec3(2, 0, 0));
        def.pressure = 500;
        kerf_id balloon = add_soft(world, def);
        fire(world, vec3(0, 0.02, 0.01), vec3(1, 0, 0));
        first_hit(world, 30);
        run(world, 2);
        assert_int_equal(soft_state(world, balloon).type, grenade ? KERF_SOFT_BALLOON : KERF_SOFT_CLOTH);
        if (grenade) assert_below(only_projectile(world).velocity.x, 0);
        if (grenade) assert_near(momentum_of(world, balloon).x + 0.4 * only_projectile(world).velocity.x, 2, 0.02);
        kerf_world_destroy(world);
    }
}

TEST(a_severing_arrow_parts_a_rope) {
    kerf_weapon_def def = weapon_of(60);
    def.wound.type = KERF_WOUND_SEVER;
    kerf_world *world = armed(world_in_vacuum(), def);
    kerf_soft_shape *rope = NULL;
    must(kerf_soft_shape_rope(vec3(3, 1, 0), vec3(3, -1, 0), 10, 2, &rope, NULL));
    add_soft(world, soft_at(rope, 1, VEC3_ZERO));
    fire(world, vec3(0, 0.1, 0.005), vec3(1, 0, 0));
    assert_int_equal(first_event(world, KERF_EVENT_CUT, 10).piece_count, 2);
    kerf_world_destroy(world);
}

TEST(a_grenade_stays_on_an_awning) {
    kerf_world *world = armed(world_on_earth(), grenade_of(2, 0.3));
    kerf_soft_body_def awning = sheet_at(2, 2, VEC3_ZERO);
    awning.pins = (const uint32_t[]){0, 4, 8, 36, 44, 72, 76, 80};
    awning.pin_count = 8;
    add_soft(world, awning);
    fire(world, vec3(0.1, 1, 0), vec3(0, -1, 0));
    run(world, 240);
    assert_between(only_projectile(world).position.y, -0.1, 0.06);
    assert_below(vec3_length(only_projectile(world).velocity), 0.2);
    kerf_world_destroy(world);
}

TEST(a_blast_pushes_cloth_by_its_area_unless_it_is_covered) {
    kerf_world *world = world_in_vacuum();
    kerf_id open = add_soft(world, sheet_at(2, 4, vec3(0, 50, 0))),
            covered = add_soft(world, sheet_at(2, 4, vec3(0, -50, 0)));
    add(world, floor_def());
    assert_ok(kerf_world_explode(world, VEC3_ZERO, &(kerf_blast){.radius = 100, .impulse = 10}, NULL));
    assert_vec3_near(momentum_of(world, open), vec3(0, 20, 0), 0.02);
    assert_true(vec3_is_zero(momentum_of(world, covered)));
    assert_int_equal(first_event(world, KERF_EVENT_BLASTED, 1).body, open);
    kerf_world_destroy(world);
}

TEST(the_cloud_lifts_cloth_off_the_ground) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id sheet = add_soft(world, sheet_at(2, 1, vec3(2, 0.02, 0)));
    run(world, 60);
    assert_ok(kerf_world_explode(world, VEC3_ZERO, &(kerf_blast){.radius = 25, .cloud.rises = true}, NULL));
    run(world, 120);
    assert_between(height_of(world, sheet), 10, 50);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_slips_through_cloth_that_comes_towards_it),
        cmocka_unit_test(cloth_takes_a_bullets_momentum_or_lets_one_through_that_penetrates),
        cmocka_unit_test(jelly_slows_a_bullet_by_its_thickness),
        cmocka_unit_test(a_bullet_bursts_a_balloon_and_a_grenade_bounces_off_it),
        cmocka_unit_test(a_severing_arrow_parts_a_rope),
        cmocka_unit_test(a_grenade_stays_on_an_awning),
        cmocka_unit_test(a_blast_pushes_cloth_by_its_area_unless_it_is_covered),
        cmocka_unit_test(the_cloud_lifts_cloth_off_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
