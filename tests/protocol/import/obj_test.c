/* OBJ files as tools and people save them, and as they break. */
#include "imported.h"

#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define FACES "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

TEST(every_way_to_write_a_tetrahedron_gives_the_same_one) {
    static const char *const forms[] = {
        VERTICES FACES,
        FACES VERTICES,
        "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nv 0 0 1\r\nf 1 3 2\r\nf 1 2 4\r\nf 1 4 3\r\nf 2 3 4",
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rv 0 0 1\rf 1 3 2\rf 1 2 4\rf 1 4 3\rf 2 3 4\r\x1A",
        "# cm \\\nmtllib C:\\gone\\\no \xD0\x90\n\n" VERTICES "g B\nusemtl x\ns off\n" FACES "l 1 \\\n2\np 3\nf 1 2\n",
        "v\t0  0 0 1 0 0\n  v 1.0e+00 0 0 1 0 0 \nv 0 +1. 0 1 0 0\nV -0 .0 1 # top\n" FACES,
        "v 0,0 0,0 0,0\nv 1,0 0,0 0,0\nv 0,0 1,0 0,0\nv\xC2\xA0"
        "0,0 0,0 1,0\n" FACES,
        VERTICES "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n",
        VERTICES "vn nan nan nan\nvt 0 0\nf 1//1 3//1 2//1\nf 1/1 2/1 4/1\nf 1/1/9 4/1/9 3/1/9\nf 2 \\ \n 3\\\n4\n"};
    for (size_t i = 0; i < KERF_COUNT_OF(forms); i++) assert_tetrahedron(scratch_write("my \xD0\xBC.OBJ", forms[i]));
}

TEST(utf16_is_read_in_both_byte_orders) {
    for (int big = 0; big < 2; big++) {
        kerf_bytes bytes = {0};
        kerf_write_bytes(&bytes, big ? "\xFE\xFF" : "\xFF\xFE", 2);
        for (const char *at = VERTICES FACES; *at; at++)
            kerf_write_bytes(&bytes, big ? (char[]){0, *at} : (char[]){*at, 0}, 2);
        assert_tetrahedron(scratch_write_bytes("wide.obj", bytes.items, bytes.count));
        kerf_array_free(bytes);
    }
}

TEST(a_broken_line_is_named_with_its_cause) {
    static const char *const cases[][2] = {
        {VERTICES FACES "f 1 2 5\n", "line 9: vertex 5 is out of range: the file has 4"},
        {VERTICES "f 0 1 2\n", "line 5: \"0\" is out of range"},
        {VERTICES "f -5 1 2\n", "line 5: \"-5\" is out of range"},
        {VERTICES "f 1 2 99999999999999999999999\n", "out of range"},
        {VERTICES "f 1 2.5 3\n", "line 5: \"2.5\" is not a vertex index"},
        {VERTICES "f 1 3 2\nf 1 2", "line 6: a face needs 3 corners, but has 2; the file may be cut short"},
        {"v 0 0 0\r\nv 1 0\r\n" FACES, "line 2: a vertex needs 3 numbers"},
        {"v 0 nan 0\n", "line 1: \"nan\" is not a finite number"},
        {"v 0 0 -1.#IND00\n", "is not a finite number"},
        {"v 0 0 0x10\n", "is not a finite number"},
        {"v 1,2,3\n", "is not a finite number"},
        {"v 0 0 1e999\n", "too large"},
        {"v0 0 0\n", "line 1: \"v0\" is not an OBJ statement"},
        {"<!DOCTYPE html>\n", "is not an OBJ statement"},
        {VERTICES "surf 0 1 0 1 1 2 3 4\n", "export the model as polygons"},
        {VERTICES, "has no faces"}};
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) assert_refused(scratch_write("a.obj", cases[i][0]), cases[i][1]);
    assert_refused(scratch_write_bytes("compiled.obj", "\x64\x86\x00\x01", 4), "binary data");
}

TEST(a_model_far_from_its_origin_keeps_its_detail) {
    imported mesh = import_file(scratch_write("far.obj", "v 500000.001 4000000.002 -70000.003\n"
                                                         "v 500000.101 4000000.002 -70000.003\n"
                                                         "v 500000.001 4000000.102 -70000.003\n"
                                                         "v 500000.001 4000000.002 -69999.903\n" FACES));
    assert_near(mesh.volume, 1e-3 / 6, 1e-10);
    assert_vec3_near(mesh.bounds.low, vec3(500000.001, 4000000.002, -70000.003), 1e-8);
}

TEST(tiny_and_huge_units_keep_their_digits) {
    imported mesh = import_file(scratch_write("a.obj", "v 0 0 0\nv 1e-20 0 0\nv 0 1e-20 0\nv 0 0 1e-20\n" FACES));
    assert_near(mesh.volume * 6e60, 1, 1e-6);
    mesh = import_file(scratch_write("a.obj", "v 0 0 0\nv 1e25 0 0\nv 0 1e25 0\nv 0 0 1e25\n" FACES));
    assert_near(mesh.volume * 6e-75, 1, 1e-6);
}

/* Triangles that overlap, or leave the outline, would add to the area. */
static void assert_face_is_filled(const kerf_vec3 *outline, size_t count, size_t first, kerf_quat rotation) {
    const char *path = scratch_path("face.obj");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        kerf_vec3 point = quat_rotate(rotation, outline[i]);
        fprintf(file, "v %.17g %.17g %.17g\n", point.x, point.y, point.z);
        area += vec3_cross(outline[i], outline[(i + 1) % count]).z / 2;
    }
    fprintf(file, "f");
    for (size_t i = 0; i < count; i++) fprintf(file, " %zu", 1 + (first + i) % count);
    fclose(file);
    imported mesh = import_file(path);
    assert_int_equal(mesh.triangle_count, count - 2);
    assert_near(mesh.area, area, 1e-5 * area);
}

TEST(concave_faces_are_filled_exactly_from_any_first_corner) {
    static const kerf_vec3 dart[] = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
    static const kerf_vec3 u_with_straight_runs[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 1, 0}, {3, 2, 0},
                                                     {2, 2, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 1, 0}};
    static const kerf_vec3 frame_with_a_slit[] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {0, 0, 0},
                                                  {1, 1, 0}, {1, 3, 0}, {3, 3, 0}, {3, 1, 0}, {1, 1, 0}};
    random_stream random = {.seed = 1};
    for (size_t first = 0; first < 24; first++) {
        kerf_quat rotation = first < 12 ? (kerf_quat){0, 0, 0, 1} : random_rotation(&random);
        assert_face_is_filled(dart, KERF_COUNT_OF(dart), first, rotation);
        assert_face_is_filled(u_with_straight_runs, KERF_COUNT_OF(u_with_straight_runs), first, rotation);
        assert_face_is_filled(frame_with_a_slit, KERF_COUNT_OF(frame_with_a_slit), first, rotation);
    }
}

TEST(random_stars_are_filled_exactly) {
    random_stream random = {.seed = 2};
    static kerf_vec3 outline[3000];
    for (int round = 0; round < 40; round++) {
        size_t count = round ? 5 + random_below(&random, 100) : KERF_COUNT_OF(outline);
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * M_PI * (double)i / (double)count;
            outline[i] = vec3_scale(vec3(cos(angle), sin(angle), 0), random_between(&random, 0.2, 2));
        }
        assert_face_is_filled(outline, count, 0, random_rotation(&random));
    }
}

TEST(a_face_that_crosses_itself_keeps_the_mesh_closed) {
    imported mesh = import_file(scratch_write("bow.obj", "v 0 0 0\nv 1 1 0\nv 1 0 0\nv 0 1 0\nv 0 2 0\nf 1 2 3 4 5\n"));
    assert_int_equal(mesh.triangle_count, 3);
}

TEST(damage_never_crashes) { assert_damage_is_survived("a.obj", VERTICES FACES, sizeof VERTICES FACES - 1); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_tetrahedron_gives_the_same_one),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(a_broken_line_is_named_with_its_cause),
        cmocka_unit_test(a_model_far_from_its_origin_keeps_its_detail),
        cmocka_unit_test(tiny_and_huge_units_keep_their_digits),
        cmocka_unit_test(concave_faces_are_filled_exactly_from_any_first_corner),
        cmocka_unit_test(random_stars_are_filled_exactly),
        cmocka_unit_test(a_face_that_crosses_itself_keeps_the_mesh_closed),
        cmocka_unit_test(damage_never_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
