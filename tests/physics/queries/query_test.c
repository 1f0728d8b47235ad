/* Rays, sweeps and overlaps, against geometry and against brute force. */
#include "support/meshes.h"
#include "support/shapes.h"

#include "support/walkers.h"

enum { ROOM = 80 };

typedef struct answer {
    kerf_query_hit hits[ROOM];
    size_t count;
} answer;

static kerf_ray_def ray_from(kerf_vec3 origin, kerf_vec3 direction) {
    kerf_ray_def ray = kerf_ray_def_default();
    ray.origin = origin;
    ray.direction = direction;
    return ray;
}

static answer cast(const kerf_world *world, kerf_ray_def ray, size_t capacity) {
    answer a = {0};
    assert_ok(kerf_world_raycast(world, &ray, a.hits, capacity, &a.count, NULL));
    return a;
}

static answer sweep(const kerf_world *world, const kerf_shape *shape, kerf_pose pose, kerf_vec3 direction) {
    kerf_sweep_def def = kerf_sweep_def_default();
    def.shape = shape;
    def.position = pose.position;
    def.rotation = pose.rotation;
    def.direction = direction;
    answer a = {0};
    assert_ok(kerf_world_sweep(world, &def, a.hits, ROOM, &a.count, NULL));
    return a;
}

static answer overlap(const kerf_world *world, const kerf_shape *shape, kerf_pose pose) {
    kerf_overlap_def def = kerf_overlap_def_default();
    def.shape = shape;
    def.position = pose.position;
    def.rotation = pose.rotation;
    answer a = {0};
    assert_ok(kerf_world_overlap(world, &def, a.hits, ROOM, &a.count, NULL));
    return a;
}

static kerf_pose at(double x, double y, double z) { return (kerf_pose){{x, y, z}, QUAT_IDENTITY}; }

static const kerf_query_hit *hit_on(const answer *a, kerf_id body) {
    for (size_t i = 0; i < a->count; i++)
        if (a->hits[i].body == body) return &a->hits[i];
    return NULL;
}

static double flat(double x, double z) { return 0 * x * z; }

TEST(rays_meet_exact_round_shapes_from_any_distance_anywhere) {
    for (int far = 0; far < 2; far++) {
        kerf_world *world = world_in_space();
        double x = far * 9e8, tolerance = far ? 1e-6 : 1e-12;
        add(world, fixed_at(ball_shape(1), x + 10, 0, 0));
        add(world, body_at(cylinder_shape(1, 4), x + 20, 0, 0));
        add(world, body_at(capsule_shape(1, 4), x + 30, -1, 0));
        answer a = cast(world, ray_from(vec3(-x, 0.48, 0.64), vec3(3, 0, 0)), ROOM);
        const kerf_vec3 normals[] = {{-0.6, 0.48, 0.64}, {-sqrt(1 - 0.64 * 0.64), 0, 0.64}, {-0.6, 0.48, 0.64}};
        assert_int_equal(a.count, 3);
        for (size_t i = 0; i < 3; i++) {
            double along = x + 10 * (double)(i + 1) + normals[i].x;
            assert_int_equal(a.hits[i].body, i + 1);
            assert_near(a.hits[i].distance, x + along, tolerance);
            assert_vec3_near(a.hits[i].point, vec3(along, 0.48, 0.64), tolerance);
            assert_vec3_near(a.hits[i].normal, normals[i], tolerance);
        }
        assert_near(cast(world, ray_from(vec3(x + 20.9, 9, 0), vec3(0, -1, 0)), 1).hits[0].distance, 7, tolerance);
        kerf_world_destroy(world);
    }
}

TEST(a_ray_that_starts_inside_hits_at_once_and_filters_leave_bodies_out) {
    kerf_world *world = world_in_space();
    random_stream random = {.seed = 1};
    kerf_id rock = add(world, body_at(rock_shape(&random, 1), 0, 0, 0));
    kerf_id sensor = add(world, sensor_at(cube_shape(1), 3, 0, 0));
    kerf_body_def def = fixed_at(cube_shape(1), 6, 0, 0);
    def.layers = 4;
    kerf_id box = add(world, def);
    kerf_ray_def ray = ray_from(VEC3_ZERO, vec3(1, 0, 0));
    answer a = cast(world, ray, ROOM);
    assert_true(a.count == 2 && a.hits[0].body == rock && a.hits[0].distance == 0 && a.hits[0].normal.x == -1);
    ray.filter.ignore = rock;
    assert_int_equal(cast(world, ray, 1).hits[0].body, box);
    ray.filter.sensors = true;
    assert_int_equal(cast(world, ray, 1).hits[0].body, sensor);
    ray.filter.layers = 4;
    assert_int_equal(cast(world, ray, 1).hits[0].body, box);
    ray.max_distance = 5.49;
    assert_int_equal(cast(world, ray, ROOM).count, 0);
    ray.max_distance = INFINITY;
    assert_int_equal(cast(world, ray, ROOM).count, 1);
    assert_int_equal(cast(world, ray, 0).count, 0);
    kerf_world_destroy(world);
}

TEST(a_hit_names_a_compounds_part) {
    kerf_world *world = world_in_space();
    kerf_shape *ball = ball_shape(0.5), *figure = NULL;
    kerf_part_def parts[] = {{.shape = ball, .rotation = QUAT_IDENTITY, .name = "chest"},
                             {.shape = ball, .position = {0, 2, 0}, .rotation = QUAT_IDENTITY, .name = "head"}};
    assert_ok(kerf_shape_compound(parts, 2, &figure, NULL));
    add(world, body_at(figure, 5, 0, 0));
    assert_string_equal(cast(world, ray_from(vec3(0, 2, 0), vec3(1, 0, 0)), 1).hits[0].part, "head");
    assert_string_equal(cast(world, ray_from(vec3(5, -9, 0), vec3(0, 1, 0)), 1).hits[0].part, "chest");
    assert_string_equal(sweep(world, ball, at(5, 9, 0), vec3(0, -1, 0)).hits[0].part, "head");
    assert_string_equal(overlap(world, ball, at(5, 0.8, 0)).hits[0].part, "chest");
    kerf_shape_release(ball);
    kerf_world_destroy(world);
}

/* By Möller and Trumbore's test, on every triangle. */
static double brute_distance(const kerf_surface *surface, kerf_vec3 origin, kerf_vec3 direction, kerf_vec3 *normal) {
    double best = HUGE_VAL;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        kerf_vec3 a = surface_corner(surface, i, 0), from = vec3_sub(origin, a);
        kerf_vec3 ab = vec3_sub(surface_corner(surface, i, 1), a), ac = vec3_sub(surface_corner(surface, i, 2), a);
        kerf_vec3 p = vec3_cross(direction, ac), q = vec3_cross(from, ab);
        double size = vec3_dot(ab, p), u = vec3_dot(from, p) / size, v = vec3_dot(direction, q) / size;
        double distance = vec3_dot(ac, q) / size;
        if (!(u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 && distance < best)) continue;
        best = distance;
        *normal = vec3_normalize(surface_normal(surface, i));
    }
    return best;
}

static void check_rays_on_each_body(const kerf_world *world, random_stream *random) {
    size_t cursor = 0, hit_count = 0;
    for (kerf_body_state body; kerf_body_next(world, &cursor, &body);) {
        kerf_surface *surface = kerf_shape_surface(body.shape);
        kerf_pose pose = {body.position, body.rotation};
        for (int i = 0; i < 300; i++) {
            kerf_vec3 origin = vec3_add(body.center, random_vector(random, -2, 2)), normal = VEC3_ZERO;
            kerf_vec3 direction = vec3_normalize(vec3_sub(vec3_add(body.center, random_vector(random, -1, 1)), origin));
            kerf_vec3 local = quat_unrotate(body.rotation, direction);
            double want = brute_distance(surface, pose_unapply(pose, origin), local, &normal);
            answer a = cast(world, ray_from(origin, direction), ROOM);
            const kerf_query_hit *hit = hit_on(&a, body.id);
            assert_int_equal(hit != NULL, want < HUGE_VAL);
            if (!hit) continue;
            bool inside = vec3_dot(normal, local) > 0;
            assert_near(hit->distance, inside ? 0 : want, 1e-6);
            assert_vec3_near(hit->normal, inside ? vec3_negate(direction) : quat_rotate(body.rotation, normal), 1e-4);
            hit_count++;
        }
        kerf_surface_free(surface);
    }
    assert_true(hit_count > 100);
}

TEST(rays_meet_a_concave_mesh_and_its_pieces_where_brute_force_does) {
    random_stream random = {.seed = 2};
    kerf_world *world = world_in_space();
    kerf_body_def def = body_at(test_mesh_shape(test_mesh_torus(1, 0.3, 32, 16)), 1, 2, 3);
    def.rotation = random_rotation(&random);
    add(world, def);
    add(world, body_at(rock_shape(&random, 1), 1, 2, 7));
    check_rays_on_each_body(world, &random);
    for (int cuts = 0; cuts < 2; cuts++) cut_with(world, vec3(1.1, 2, 3), random_direction(&random));
    check_rays_on_each_body(world, &random);
    kerf_world_destroy(world);
}

TEST(no_ray_slips_between_a_levels_triangles_from_either_side) {
    random_stream random = {.seed = 3};
    kerf_world *world = world_in_space();
    add(world, fixed_at(ground_shape(8, 8, flat), 0, 0, 0));
    for (int i = 0; i < 2000; i++) {
        kerf_vec3 corner = vec3(random_below(&random, 13) / 2.0 - 3, 0, random_below(&random, 7) - 3.0);
        kerf_vec3 direction = i % 4 ? random_direction(&random) : vec3(0, -1, 0);
        answer a = cast(world, ray_from(vec3_add_scaled(corner, direction, -5), direction), 1);
        assert_int_equal(a.count, 1);
        assert_near(a.hits[0].distance, 5, 1e-9);
        assert_vec3_near(a.hits[0].normal, vec3(0, direction.y < 0 ? 1 : -1, 0), 1e-12);
    }
    kerf_world_destroy(world);
}

static void expect_each_where_it_is(const kerf_world *world, random_stream *random) {
    size_t cursor = 0;
    for (kerf_body_state body; kerf_body_next(world, &cursor, &body);) {
        kerf_vec3 direction = random_direction(random);
        kerf_ray_def ray = ray_from(vec3_add_scaled(body.center, direction, -0.5), direction);
        ray.max_distance = 0.5;
        answer near = cast(world, ray, ROOM);
        assert_non_null(hit_on(&near, body.id));
        ray.max_distance = 100;
        answer all = cast(world, ray, ROOM), few = cast(world, ray, 2);
        for (size_t i = 0; i < all.count; i++) {
            assert_ptr_equal(hit_on(&all, all.hits[i].body), &all.hits[i]);
            if (i) assert_above(all.hits[i].distance, all.hits[i - 1].distance);
            if (i < 2) assert_memory_equal(&few.hits[i], &all.hits[i], sizeof all.hits[i]);
        }
    }
}

TEST(bodies_are_found_where_they_are_after_bounces_spawns_and_placings) {
    random_stream random = {.seed = 4};
    kerf_world *world = world_in_space();
    for (int side = 0; side < 6; side++) {
        kerf_vec3 axis = vec3(side % 3 == 0, side % 3 == 1, side % 3 == 2), place = vec3_scale(axis, side < 3 ? 4 : -4);
        add(world, fixed_at(box_shape(9 - 8 * axis.x, 9 - 8 * axis.y, 9 - 8 * axis.z), place.x, place.y, place.z));
    }
    kerf_id post = add(world, fixed_at(cube_shape(0.2), 0, 0, 0));
    for (int tick = 0; tick < 40; tick++) {
        kerf_vec3 place = random_vector(&random, -3, 3);
        kerf_body_def def = body_at(any_shape(&random, 0.3), place.x, place.y, place.z);
        def.velocity = random_vector(&random, -100, 100);
        def.material.restitution = 1;
        kerf_id id = add(world, def);
        expect_each_where_it_is(world, &random);
        place = random_vector(&random, -3, 3);
        assert_ok(kerf_body_set(world, tick % 2 ? post : id, &(kerf_body_change){.position = &place}, NULL));
        if (tick % 7 == 3) assert_ok(kerf_body_remove(world, id - 1, NULL));
        expect_each_where_it_is(world, &random);
        kerf_world_step(world);
        expect_each_where_it_is(world, &random);
    }
    kerf_world_destroy(world);
}

TEST(sweeps_and_overlaps_give_the_distances_of_geometry) {
    kerf_world *world = world_in_space();
    kerf_shape *ball = ball_shape(0.5), *box = cube_shape(1);
    add(world, fixed_at(ball_shape(2), 1e6, 0, 0));
    add(world, fixed_at(ground_shape(20, 20, flat), 0, -3, 0));
    answer a = sweep(world, ball, at(0, 1.5, 0), vec3(1, 0, 0));
    assert_int_equal(a.count, 1);
    assert_near(a.hits[0].distance, 1e6 - 2, 1e-6);
    assert_vec3_near(a.hits[0].point, vec3(1e6 - 1.6, 1.2, 0), 1e-6);
    assert_vec3_near(a.hits[0].normal, vec3(-0.8, 0.6, 0), 1e-6);
    a = sweep(world, box, (kerf_pose){{0.3, 0, 0}, turn_about(vec3(0, 0, 1), KERF_PI / 4)}, vec3(0, -1, 0));
    assert_near(a.hits[0].distance, 3 - sqrt(0.5), 1e-6);
    assert_vec3_near(a.hits[0].normal, vec3(0, 1, 0), 1e-6);
    assert_int_equal(sweep(world, box, at(-8, -2.5, 0.2), vec3(1, 0, 0.3)).count, 0);
    assert_int_equal(sweep(world, ball, at(-8, -2.5, 0.2), vec3(1, 0, 0.3)).count, 0);

    a = sweep(world, ball, at(0, -2.6, 0), vec3(0, 1, 0));
    assert_true(a.count == 1 && a.hits[0].distance == 0);
    assert_near(a.hits[0].depth, 0.1, 1e-6);
    a = overlap(world, box, at(0.1, -2.8, 0.3));
    assert_near(a.hits[0].depth, 0.3, 1e-6);
    assert_vec3_near(a.hits[0].normal, vec3(0, 1, 0), 1e-6);
    assert_int_equal(overlap(world, ball, at(1e6, 0.1, 0)).count, 1);
    assert_int_equal(overlap(world, ball, at(1e6, 1.8, 1.8)).count, 0);
    kerf_shape_release(ball);
    kerf_shape_release(box);
    kerf_world_destroy(world);
}

TEST(a_sweep_stops_just_where_overlaps_begin) {
    random_stream random = {.seed = 5};
    size_t hit_count = 0;
    for (int round = 0; round < 600; round++) {
        kerf_world *world = world_in_space();
        kerf_body_def def = fixed_at(round % 7 ? any_shape(&random, 1.5) : ground_shape(3, 3, flat), 0, 0, 0);
        def.rotation = random_rotation(&random);
        add(world, def);
        kerf_shape *shape = any_shape(&random, 1);
        kerf_vec3 direction = random_direction(&random);
        kerf_pose start = {vec3_add_scaled(random_vector(&random, -1, 1), direction, -6), QUAT_IDENTITY}, pose;
        pose.rotation = start.rotation = random_rotation(&random);
        answer a = sweep(world, shape, start, direction);
        double clear = a.count ? a.hits[0].distance - 1e-4 : 12;
        for (int step = 1; step <= 40; step++) {
            pose.position = vec3_add_scaled(start.position, direction, clear * step / 40);
            assert_below(overlap(world, shape, pose).hits[0].depth, 3e-4);
        }
        pose.position = vec3_add_scaled(start.position, direction, clear + 2e-3);
        assert_int_equal(overlap(world, shape, pose).count, a.count);
        hit_count += a.count;
        kerf_shape_release(shape);
        kerf_world_destroy(world);
    }
    assert_in_range(hit_count, 300, 590);
}

TEST(bad_queries_are_refused_by_name) {
    kerf_world *world = world_in_space();
    kerf_error error;
    size_t count;
    kerf_ray_def ray = kerf_ray_def_default();
    assert_int_equal(kerf_world_raycast(world, &ray, NULL, 0, &count, &error), KERF_INVALID);
    assert_string_equal(error.place, "direction");
    ray.direction.x = 1;
    ray.max_distance = NAN;
    assert_int_equal(kerf_world_raycast(world, &ray, NULL, 0, &count, &error), KERF_INVALID);
    assert_string_equal(error.place, "max_distance");
    kerf_shape *level = ground_shape(2, 2, flat);
    kerf_overlap_def def = kerf_overlap_def_default();
    def.shape = level;
    assert_int_equal(kerf_world_overlap(world, &def, NULL, 0, &count, &error), KERF_INVALID);
    assert_string_equal(error.place, "shape");
    kerf_shape_release(level);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_exact_round_shapes_from_any_distance_anywhere),
        cmocka_unit_test(a_ray_that_starts_inside_hits_at_once_and_filters_leave_bodies_out),
        cmocka_unit_test(a_hit_names_a_compounds_part),
        cmocka_unit_test(rays_meet_a_concave_mesh_and_its_pieces_where_brute_force_does),
        cmocka_unit_test(no_ray_slips_between_a_levels_triangles_from_either_side),
        cmocka_unit_test(bodies_are_found_where_they_are_after_bounces_spawns_and_placings),
        cmocka_unit_test(sweeps_and_overlaps_give_the_distances_of_geometry),
        cmocka_unit_test(a_sweep_stops_just_where_overlaps_begin),
        cmocka_unit_test(bad_queries_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
