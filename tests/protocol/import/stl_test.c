/* STL files, binary and text. */
#include "imported.h"

static kerf_bytes binary_tetrahedron(const char *title) {
    char header[80] = {0};
    snprintf(header, sizeof header, "%s", title);
    kerf_bytes bytes = {0};
    kerf_write_bytes(&bytes, header, sizeof header);
    kerf_write_u32(&bytes, 4);
    for (int i = 0; i < 12; i++) {
        if (i % 3 == 0) kerf_write_vec3f(&bytes, (vec3f){NAN, NAN, NAN});
        for (int k = 0; k < 3; k++) kerf_write_f32(&bytes, (float)tetrahedron_vertices[tetrahedron_corners[i]][k]);
        if (i % 3 == 2) kerf_write_bytes(&bytes, "\xFF\xFF", 2);
    }
    return bytes;
}

static char *text_tetrahedron(const char *name, double x, const char *line_end) {
    char *text = scratch_text("solid %s%s", name, line_end);
    for (int i = 0; i < 12; i++) {
        const double *v = tetrahedron_vertices[tetrahedron_corners[i]];
        if (i % 3 == 0) text = scratch_text("%sfacet normal 0 0 nan%s\touter loop%s", text, line_end, line_end);
        text = scratch_text("%s  vertex %.9e %g %g%s", text, v[0] + x, v[1], v[2], line_end);
        if (i % 3 == 2) text = scratch_text("%sendloop%sendfacet%s", text, line_end, line_end);
    }
    return scratch_text("%sendsolid %s%s", text, name, line_end);
}

TEST(a_binary_file_is_read_whatever_its_title_and_padding) {
    static const char *const titles[] = {"", "solid part\nfacet normal", "COLOR=\xFF\xFF\xFF\xFF"};
    for (size_t i = 0; i < KERF_COUNT_OF(titles); i++) {
        kerf_bytes bytes = binary_tetrahedron(titles[i]);
        assert_tetrahedron(scratch_write_bytes("a.STL", bytes.items, bytes.count));
        for (int k = 0; k < 100; k++) kerf_write_u8(&bytes, 0);
        assert_tetrahedron(scratch_write_bytes("a.stl", bytes.items, bytes.count));
        kerf_array_free(bytes);
    }
}

TEST(a_binary_file_cut_anywhere_is_refused) {
    kerf_bytes bytes = binary_tetrahedron("solid part");
    for (size_t size = 1; size < bytes.count; size++)
        assert_int_equal(try_import(scratch_write_bytes("a.stl", bytes.items, size), NULL).status, KERF_INVALID);
    assert_refused(scratch_write_bytes("a.stl", bytes.items, 240), "cut short: its header counts 4 triangles");
    kerf_array_free(bytes);
}

TEST(a_wrong_count_or_a_nan_in_a_binary_file_is_refused) {
    kerf_bytes bytes = binary_tetrahedron("");
    bytes.items[80] = 3;
    assert_refused(scratch_write_bytes("a.stl", bytes.items, bytes.count), "counts 3 triangles, but it holds 4");
    bytes.items[80] = 4;
    memset(bytes.items + 84 + 50 + 16, 0xFF, 4);
    assert_refused(scratch_write_bytes("a.stl", bytes.items, bytes.count), "triangle 2 has a coordinate that is NaN");
    kerf_array_free(bytes);
}

TEST(text_is_read_in_any_case_and_layout) {
    assert_tetrahedron(scratch_write("a.stl", text_tetrahedron("", 0, "\n")));
    assert_tetrahedron(scratch_write("a.stl", text_tetrahedron("a facet of part #2", 0, "\r")));
    assert_tetrahedron(scratch_write("a.stl", text_tetrahedron("C:\\parts\\", 0, "\n")));
    assert_tetrahedron(scratch_write("a.stl", scratch_text("\xEF\xBB\xBF\r\n%s", text_tetrahedron("a", 0, "\r\n"))));
    char *upper = text_tetrahedron("a", 0, " ");
    for (char *at = upper; *at; at++)
        if (*at >= 'a' && *at <= 'z') *at = (char)(*at - 'a' + 'A');
    assert_tetrahedron(scratch_write("a.stl", upper));
}

TEST(every_solid_is_read_even_far_from_the_origin) {
    static const char *const line_ends[] = {"\n", " "};
    for (size_t i = 0; i < KERF_COUNT_OF(line_ends); i++) {
        const char *first = text_tetrahedron("a", 1e7 + 0.25, line_ends[i]);
        const char *second = text_tetrahedron("b", 1e7 + 5.75, line_ends[i]);
        imported mesh = import_file(scratch_write("two.stl", scratch_text("%s%s", first, second)));
        assert_near(mesh.volume, 2.0 / 6, 1e-9);
        assert_near(mesh.bounds.low.x, 1e7 + 0.25, 1e-9);
    }
}

TEST(text_cut_before_its_end_is_refused) {
    const char *text = text_tetrahedron("", 0, "\n");
    for (size_t size = 1; size < (size_t)(strstr(text, "endsolid") - text) + 8; size++)
        assert_int_equal(try_import(scratch_write_bytes("a.stl", text, size), NULL).status, KERF_INVALID);
}

TEST(a_broken_facet_is_named_with_its_line) {
#define START "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
    assert_refused(scratch_write("a.stl", START), "line 6: the file is cut short");
    assert_refused(scratch_write("a.stl", START "vertex 0 inf 0\n"), "line 6: \"inf\" is not a finite number");
    assert_refused(scratch_write("a.stl", START "endloop\n"), "line 6: \"endloop\" stands where \"vertex\" should");
    assert_refused(scratch_write("a.stl", START "vertex 1 1 0\nvertex 0 1 0\n"), "line 7");
    assert_refused(scratch_write("a.stl", "solid a\nendsolid a\n"), "has no faces");
    assert_refused(scratch_write("a.stl", "Dear reader,\n"), "line 1: \"Dear\"");
}

TEST(damage_never_crashes) {
    const char *text = text_tetrahedron("a", 0, "\n");
    assert_damage_is_survived("a.stl", text, strlen(text));
    kerf_bytes bytes = binary_tetrahedron("solid");
    assert_damage_is_survived("a.stl", bytes.items, bytes.count);
    kerf_array_free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_binary_file_is_read_whatever_its_title_and_padding),
        cmocka_unit_test(a_binary_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_wrong_count_or_a_nan_in_a_binary_file_is_refused),
        cmocka_unit_test(text_is_read_in_any_case_and_layout),
        cmocka_unit_test(every_solid_is_read_even_far_from_the_origin),
        cmocka_unit_test(text_cut_before_its_end_is_refused),
        cmocka_unit_test(a_broken_facet_is_named_with_its_line),
        cmocka_unit_test(damage_never_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
