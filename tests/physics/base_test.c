/* The containers, byte fields and algebra that everything else stands on. */
#include "base/bytes.h"
#include "base/error.h"
#include "base/sort.h"
#include "math/angles.h"
#include "math/bounds.h"
#include "support/check.h"
#include "support/random.h"

TEST(sorting_is_stable_and_follows_the_numbers) {
    random_stream random = {.seed = 1};
    kerf_arena arena = {0};
    for (size_t count = 0; count < 400; count += 19) {
        kerf_keyed *items = KERF_ARENA_NEW(&arena, kerf_keyed, count);
        double *values = KERF_ARENA_NEW(&arena, double, count);
        for (uint32_t i = 0; i < count; i++) {
            values[i] = floor(random_between(&random, -20, 20)) / 3;
            items[i] = (kerf_keyed){kerf_sort_key(values[i]), i};
        }
        kerf_sort(items, count, &arena);
        for (size_t i = 1; i < count; i++) {
            double before = values[items[i - 1].index], after = values[items[i].index];
            assert_true(before < after || (before == after && items[i - 1].index < items[i].index));
        }
        kerf_arena_reset(&arena);
    }
    kerf_arena_free(&arena);
}

TEST(fields_are_little_endian_and_a_failure_sticks) {
    kerf_bytes out = {0};
    kerf_write_u32(&out, 0x01020304);
    kerf_write_text(&out, "cut");
    kerf_write_f64(&out, HUGE_VAL);
    kerf_write_u8(&out, 7);
    assert_memory_equal(out.items, "\4\3\2\1", 4);

    kerf_reader in = {.bytes = out.items, .size = out.count};
    assert_int_equal(kerf_read_u32(&in), 0x01020304);
    assert_string_equal(kerf_read_text(&in), "cut");
    assert_false(in.failed);
    kerf_read_f64(&in);
    assert_true(in.failed);
    assert_int_equal(kerf_read_u8(&in), 0);
    kerf_array_free(out);
}

TEST(places_nest_from_the_inside_out) {
    kerf_error error;
    assert_int_equal(kerf_check_range(NAN, 0, 1, "radius", &error), KERF_INVALID);
    kerf_error_within(&error, "[%d].shape", 3);
    kerf_error_within(&error, "bodies");
    assert_string_equal(error.place, "bodies[3].shape.radius");
}

TEST(principal_axes_rebuild_the_tensor) {
    random_stream random = {.seed = 2};
    for (int i = 0; i < 200; i++) {
        mat3 diagonal = mat3_diagonal(random_vector(&random, 0.001, 5));
        mat3 tensor = mat3_turned(diagonal, random_rotation(&random));
        kerf_vec3 values;
        kerf_quat axes = kerf_principal_axes(tensor, &values);
        mat3 rebuilt = mat3_turned(mat3_diagonal(values), axes);
        assert_vec3_near(rebuilt.x, tensor.x, 1e-12);
        assert_vec3_near(rebuilt.y, tensor.y, 1e-12);
        assert_vec3_near(rebuilt.z, tensor.z, 1e-12);
    }
}

TEST(angles_match_the_c_library) {
    random_stream random = {.seed = 4};
    for (int i = 0; i < 2000; i++) {
        kerf_vec3 v = random_vector(&random, -10, 10);
        assert_near(kerf_sin(v.z), sin(v.z), 4e-15);
        assert_near(kerf_cos(v.z), cos(v.z), 4e-15);
        assert_near(kerf_atan2(v.y, v.x), atan2(v.y, v.x), 4e-15);
    }
}

__attribute__((noinline)) static void add_narrowed(kerf_vec3 *sum, const kerf_vec3 *term) {
    *sum = vec3_add(*sum, vec3_widen(vec3_narrow(*term)));
}

TEST(the_compiler_keeps_the_rounding_of_a_vector_that_is_narrowed_and_widened) {
    volatile double just_over_one = 1 + 0x1p-40;
    kerf_vec3 sum = VEC3_ZERO, term = vec3(just_over_one, just_over_one, just_over_one);
    add_narrowed(&sum, &term);
    assert_vec3_near(sum, vec3_splat(1), 0);
}

TEST(a_float_box_holds_its_bounds_far_from_the_origin) {
    random_stream random = {.seed = 3};
    for (int i = 0; i < 200; i++) {
        kerf_bounds exact = bounds_around(random_vector(&random, -1e9, 1e9), vec3_splat(0.001));
        kerf_bounds rounded = box_bounds(box_from_bounds(exact));
        assert_below(vec3_largest(vec3_sub(rounded.low, exact.low)), 0);
        assert_below(vec3_largest(vec3_sub(exact.high, rounded.high)), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_is_stable_and_follows_the_numbers),
        cmocka_unit_test(fields_are_little_endian_and_a_failure_sticks),
        cmocka_unit_test(places_nest_from_the_inside_out),
        cmocka_unit_test(principal_axes_rebuild_the_tensor),
        cmocka_unit_test(angles_match_the_c_library),
        cmocka_unit_test(the_compiler_keeps_the_rounding_of_a_vector_that_is_narrowed_and_widened),
        cmocka_unit_test(a_float_box_holds_its_bounds_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
