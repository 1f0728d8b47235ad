/* UVs, sources and caps, through any number of cuts. */
#include "geometry/mapping.h"
#include "kerf/physics.h"
#include "support/cuts.h"
#include "support/meshes.h"
#include "support/random.h"

/* Each side of a model of quads is a chart of its own, so that every edge between two is a seam. */
static kerf_uv chart_uv(size_t quad, kerf_vec3 p) {
    return (kerf_uv){10.0 * (double)quad + p.x + 2 * p.z, p.y - 0.5 * p.z + 0.25 * p.x};
}

/* The mesh has four vertices for each quad. */
static kerf_shape *charted_shape(const test_mesh *mesh) {
    kerf_uv *uvs = calloc(mesh->vertices.count + 1, sizeof *uvs);
    for (size_t i = 0; i < mesh->vertices.count; i++) uvs[i] = chart_uv(i / 4, mesh->vertices.items[i]);
    kerf_mesh_def def = test_mesh_def(mesh);
    def.uvs = &uvs->u;
    kerf_shape *shape = NULL;
    assert_ok(kerf_shape_mesh(&def, &shape, NULL));
    free(uvs);
    return shape;
}

static kerf_uv uv_at(const kerf_drawing *drawing, size_t corner) {
    const double *uv = drawing->uvs + 2 * (size_t)drawing->triangles[corner];
    return (kerf_uv){uv[0], uv[1]};
}

static kerf_vec3 point_at(const kerf_drawing *drawing, size_t corner) {
    return drawing->vertices[drawing->triangles[corner]];
}

static double area_at(const kerf_drawing *drawing, size_t triangle) {
    size_t c = 3 * triangle;
    kerf_triangle t = {point_at(drawing, c), point_at(drawing, c + 1), point_at(drawing, c + 2)};
    return vec3_length(triangle_normal(t)) / 2;
}

/* Negative where the texture is seen mirrored. */
static double uv_area_at(const kerf_drawing *drawing, size_t triangle) {
    kerf_uv a = uv_at(drawing, 3 * triangle), b = uv_at(drawing, 3 * triangle + 1),
            c = uv_at(drawing, 3 * triangle + 2);
    return ((b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u)) / 2;
}

/* Each corner is where its weights put it in its source, and has that chart's UV. Returns the area that has a source.
 */
static double assert_charted(const kerf_shape *shape, kerf_vec3 origin, const test_mesh *model, double tolerance) {
    kerf_drawing *drawing = kerf_shape_drawing(shape, NULL);
    double area = 0;
    for (size_t i = 0; i < 3 * drawing->triangle_count; i++) {
        size_t source = drawing->sources[i / 3];
        if (source >= KERF_SOURCE_PATCH) continue;
        assert_true(3 * source < model->corners.count);
        if (!model->corners.items || !model->vertices.items) break;
        kerf_vec3 point = VEC3_ZERO;
        for (int k = 0; k < 3; k++) {
            kerf_vec3 corner = model->vertices.items[model->corners.items[3 * source + (size_t)k]];
            point = vec3_add_scaled(point, corner, vec3_at(drawing->barycentrics[i], k));
        }
        assert_vec3_near(vec3_add(point_at(drawing, i), origin), point, tolerance);
        assert_near(uv_at(drawing, i).u, chart_uv(source / 2, point).u, 1e-7);
        assert_near(uv_at(drawing, i).v, chart_uv(source / 2, point).v, 1e-7);
        area += area_at(drawing, i / 3) / 3;
    }
    kerf_drawing_free(drawing);
    return area;
}

static double assert_charted_when_diced(const kerf_shape *shape, kerf_vec3 origin, const test_mesh *model, int cuts,
                                        random_stream *random) {
    if (!cuts) return assert_charted(shape, origin, model, 1e-9);
    test_cut cut = cut_with_power(shape, plane_through(kerf_shape_mass(shape, 1).center, random_direction(random)), 1);
    double area = 0;
    for (const kerf_piece *piece = cut.pieces.items; piece < cut.pieces.items + cut.pieces.count; piece++)
        area += assert_charted_when_diced(piece->shape, vec3_add(origin, piece->origin), model, cuts - 1, random);
    test_cut_free(&cut);
    return area;
}

TEST(uvs_and_their_seams_outlast_welding_turning_and_dicing) {
    random_stream random = {.seed = 1};
    for (int turned = 0; turned < 2; turned++) {
        test_mesh model = test_mesh_extruded("#.#/###");
        if (turned) model = test_mesh_inside_out(model);
        kerf_shape *shape = charted_shape(&model);
        assert_int_equal(shape->parts->solids[0]->mesh.vertex_count, 24);
        assert_near(assert_charted_when_diced(shape, VEC3_ZERO, &model, 6, &random), 22, 1e-9);
        kerf_shape_release(shape);
        test_mesh_free(&model);
    }
}

TEST(a_carved_solid_keeps_its_uvs_and_gets_a_cap_for_each_face_of_the_tool) {
    test_mesh model = test_mesh_box(VEC3_ZERO, vec3_splat(2));
    kerf_shape *shape = charted_shape(&model), *tool = NULL;
    assert_ok(kerf_shape_box(vec3_splat(2), &tool, NULL));
    test_cut cut = carve_with(shape, (kerf_tool){tool, POSE_IDENTITY, KERF_CSG_SUBTRACT}, 1);
    assert_near(assert_charted(cut.pieces.items->shape, VEC3_ZERO, &model, 1e-5), 21, 1e-4);
    kerf_drawing *drawing = kerf_shape_drawing(cut.pieces.items->shape, NULL);
    assert_int_equal(drawing->group_count, 4);
    assert_near(drawing->groups[1].angle + drawing->groups[2].angle + drawing->groups[3].angle, KERF_PI, 1e-6);
    kerf_drawing_free(drawing);
    test_cut_free(&cut);
    kerf_shape_release(tool);
    kerf_shape_release(shape);
    test_mesh_free(&model);
}

TEST(both_sides_of_a_sheet_show_its_texture) {
    test_mesh model = {0};
    test_mesh_side(&model, VEC3_ZERO, vec3_splat(1), 5);
    kerf_shape *shape = charted_shape(&model);
    assert_near(assert_charted(shape, VEC3_ZERO, &model, 0.0025 + 1e-12), 2, 1e-12);
    kerf_shape_release(shape);
    test_mesh_free(&model);
}

TEST(level_geometry_keeps_its_uvs_and_numbers) {
    const kerf_vec3 vertices[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};
    kerf_mesh_def def = {.vertices = vertices,
                         .vertex_count = 3,
                         .triangles = (uint32_t[]){0, 0, 1, 0, 1, 2},
                         .triangle_count = 2,
                         .level = true,
                         .uvs = (double[]){1, 2, 3, 4, 5, 6},
                         .uvs_from_top = true};
    kerf_shape *shape = NULL;
    assert_ok(kerf_shape_mesh(&def, &shape, NULL));
    kerf_drawing *drawing = kerf_shape_drawing(shape, NULL);
    assert_true(drawing->triangle_count == 1 && drawing->sources[0] == 1 && drawing->groups->uvs_from_top);
    assert_memory_equal(drawing->uvs, def.uvs, 6 * sizeof(double));
    kerf_drawing_free(drawing);
    kerf_shape_release(shape);
    def.uvs = (double[]){1, 2, 3, NAN, 5, 6};
    kerf_error error;
    assert_int_equal(kerf_shape_mesh(&def, &shape, &error), KERF_INVALID);
    assert_string_equal(error.place, "uvs[1]");
}

TEST(a_primitive_wears_whole_textures_the_right_way_round) {
    kerf_shape *shapes[4] = {0};
    assert_ok(kerf_shape_box(vec3(1, 2, 3), &shapes[0], NULL));
    assert_ok(kerf_shape_sphere(2, &shapes[1], NULL));
    assert_ok(kerf_shape_capsule(0.5, 1 + KERF_PI / 2, &shapes[2], NULL));
    assert_ok(kerf_shape_cylinder(0.5, 3, &shapes[3], NULL));
    /* A pole's triangles cover half of their row, and an end is a polygon of 32 sides. */
    const double covered[] = {6, 1 - 1.0 / 16, 1 - 1.0 / 32, 1 + 2 * 4 * test_sine(1.0 / 32)};
    for (size_t k = 0; k < 4; k++) {
        kerf_drawing *drawing = kerf_shape_drawing(shapes[k], NULL);
        double sum = 0;
        for (size_t i = 0; i < drawing->triangle_count; i++) {
            assert_above(uv_area_at(drawing, i), 1e-5);
            sum += uv_area_at(drawing, i);
        }
        for (size_t i = 0; i < 2 * drawing->vertex_count; i++) assert_between(drawing->uvs[i], 0, 1);
        assert_near(sum, covered[k], 1e-5);
        kerf_drawing_free(drawing);
        kerf_shape_release(shapes[k]);
    }
}

/* The UV that a piece's one cap has at a point of the parent, by extending its largest triangle. */
static kerf_vec3 cap_uv(const kerf_drawing *drawing, const kerf_drawing_group *cap, kerf_vec3 point) {
    size_t best = cap->first_triangle;
    for (size_t i = best; i < cap->first_triangle + cap->triangle_count; i++)
        best = area_at(drawing, i) > area_at(drawing, best) ? i : best;
    kerf_vec3 sum = VEC3_ZERO, corners[3];
    for (size_t k = 0; k < 3; k++) corners[k] = point_at(drawing, 3 * best + k);
    kerf_vec3 normal = triangle_normal((kerf_triangle){corners[0], corners[1], corners[2]});
    for (size_t k = 0; k < 3; k++) {
        kerf_vec3 part = triangle_normal((kerf_triangle){point, corners[(k + 1) % 3], corners[(k + 2) % 3]});
        kerf_uv uv = uv_at(drawing, 3 * best + k);
        sum = vec3_add_scaled(sum, vec3(uv.u, uv.v, 0), vec3_dot(part, normal) / vec3_length_squared(normal));
    }
    return sum;
}

TEST(caps_match_across_a_cut_at_a_steady_scale_with_the_grain_upright) {
    random_stream random = {.seed = 2};
    kerf_vec3 middle = {50, 60, 70};
    kerf_shape *shape =
        test_mesh_shape(test_mesh_box(vec3_sub(middle, vec3(1, 2, 1)), vec3_add(middle, vec3(1, 2, 1))));
    for (int i = 0; i < 60; i++) {
        kerf_material wood = {.axis = {i % 2 * 3, 0, 0}, .cap_size = 0.5};
        kerf_vec3 axis = vec3(i % 2, 1 - i % 2, 0), normal = random_direction(&random);
        const int round[3] = {i / 2 % 3 - 1, i / 6 % 3 - 1, i / 18 % 2};
        if (i < 36 && (round[0] || round[1] || round[2])) normal = vec3_normalize(vec3(round[0], round[1], round[2]));
        kerf_vec3 along = vec3_reject(axis, normal), samples[2];
        test_cut cut = cut_with_power(shape, plane_through(middle, normal), 1);
        for (size_t side = 0; side < 2; side++) {
            kerf_drawing *drawing = kerf_shape_drawing(cut.pieces.items[side].shape, &wood);
            const kerf_drawing_group *cap = &drawing->groups[1];
            kerf_vec3 center = vec3_sub(middle, cut.pieces.items[side].origin);
            assert_true(drawing->group_count == 2 && cap->cap && !drawing->groups->cap);
            assert_near(cos(cap->angle), fabs(vec3_dot(normal, axis)), 1e-9);
            for (size_t k = cap->first_triangle; k < drawing->triangle_count; k++)
                assert_near(fabs(uv_area_at(drawing, k)), 4 * area_at(drawing, k), 1e-5);
            assert_vec3_near(cap_uv(drawing, cap, center), vec3(0.5, 0.5, 0), 1e-5);
            if (vec3_length(along) > 0.2)
                assert_vec3_near(cap_uv(drawing, cap, vec3_add(center, vec3_normalize(along))), vec3(0.5, 2.5, 0),
                                 1e-5);
            samples[side] = cap_uv(drawing, cap, vec3_add(center, vec3_reject(vec3(0.3, 0.5, 0.7), normal)));
            kerf_drawing_free(drawing);
        }
        assert_vec3_near(samples[0], samples[1], 1e-5);
        test_cut_free(&cut);
    }
    kerf_shape_release(shape);
}

TEST(each_part_of_a_compound_has_its_own_material_axis_and_numbers) {
    kerf_shape *box = NULL, *shape = NULL;
    assert_ok(kerf_shape_box(vec3_splat(1), &box, NULL));
    kerf_material steel = {.density = 7800, .appearance = "steel"};
    const kerf_part_def parts[] = {{box, VEC3_ZERO, QUAT_IDENTITY, "post", &steel},
                                   {box, {1, 0, 0}, {1, 0, 0, 1}, "beam", NULL}};
    assert_ok(kerf_shape_compound(parts, 2, &shape, NULL));
    test_cut cut = cut_with_power(shape, plane_through(VEC3_ZERO, vec3(0, 1, 0)), 1);
    kerf_drawing *drawing = kerf_shape_drawing(cut.pieces.items->shape, NULL);
    const kerf_drawing_group *groups = drawing->groups;
    assert_int_equal(drawing->group_count, 4);
    assert_string_equal(groups[1].material->appearance, "steel");
    assert_string_equal(groups[3].part, "beam");
    assert_null(groups[3].material);
    assert_near(groups[1].angle, 0, 1e-9);
    assert_near(groups[3].angle, KERF_PI / 2, 1e-9);
    assert_in_range(drawing->sources[groups[2].first_triangle], 12, 23);
    kerf_drawing_free(drawing);
    test_cut_free(&cut);
    kerf_shape_release(shape);
    kerf_shape_release(box);
}

TEST(every_piece_knows_where_its_uncut_model_lay) {
    kerf_shape *drum = NULL, *shape = NULL;
    assert_ok(kerf_shape_cylinder(0.5, 3, &drum, NULL));
    const kerf_part_def lying = {.shape = drum, .position = {4, 5, 6}, .rotation = {0, 0, 1, 1}};
    assert_ok(kerf_shape_compound(&lying, 1, &shape, NULL));
    test_cut cut = cut_with_power(shape, plane_through(vec3(4.7, 5, 6), vec3(1, 0.2, 0)), 1);
    assert_int_equal(cut.pieces.count, 2);
    for (const kerf_piece *piece = cut.pieces.items; piece < cut.pieces.items + cut.pieces.count; piece++) {
        kerf_drawing *drawing = kerf_shape_drawing(piece->shape, NULL);
        for (size_t i = 0; i < drawing->group_count; i++) {
            kerf_drawing_model model = drawing->groups[i].model;
            assert_int_equal(model.type, KERF_MODEL_CYLINDER);
            assert_vec3_near(vec3_add(model.center, piece->origin), lying.position, 1e-9);
            assert_vec3_near(model.size, vec3(1, 3, 1), 1e-9);
            assert_vec3_near(quat_rotate(model.rotation, vec3(1, 0, 0)), vec3(0, 1, 0), 1e-9);
        }
        kerf_drawing_free(drawing);
    }
    test_cut_free(&cut);
    kerf_shape_release(shape);
    kerf_shape_release(drum);
}

TEST(a_save_holds_a_model_once_and_gives_its_pieces_their_uvs_back) {
    test_mesh model = test_mesh_extruded("####");
    kerf_world *world = NULL, *copy = NULL;
    kerf_world_def def = kerf_world_def_default();
    assert_ok(kerf_world_create(&def, (kerf_execution){0}, &world, NULL));
    kerf_body_def body = kerf_body_def_default();
    kerf_shape *shape = charted_shape(&model);
    test_cut cut = cut_with_power(shape, plane_through(vec3(1.5, 0, 0), vec3(1, 0.1, 0.2)), 1);
    for (size_t i = 0; i < 2; i++) {
        body.shape = cut.pieces.items[i].shape;
        body.position = cut.pieces.items[i].origin;
        assert_ok(kerf_body_spawn(world, &body, NULL, NULL));
    }
    size_t size;
    void *save = kerf_world_save(world, &size);
    assert_ok(kerf_world_restore(save, size, (kerf_execution){0}, &copy, NULL));
    kerf_body_state pieces[2];
    double area = 0;
    for (size_t i = 0, cursor = 0; i < 2 && kerf_body_next(copy, &cursor, &pieces[i]); i++)
        area += assert_charted(pieces[i].shape, pieces[i].position, &model, 1e-9);
    assert_near(area, 18, 1e-9);
    assert_ptr_equal(pieces[0].shape->parts->source, pieces[1].shape->parts->source);
    kerf_save_free(save);
    kerf_world_destroy(copy);
    kerf_world_destroy(world);
    test_cut_free(&cut);
    kerf_shape_release(shape);
    test_mesh_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uvs_and_their_seams_outlast_welding_turning_and_dicing),
        cmocka_unit_test(a_carved_solid_keeps_its_uvs_and_gets_a_cap_for_each_face_of_the_tool),
        cmocka_unit_test(both_sides_of_a_sheet_show_its_texture),
        cmocka_unit_test(level_geometry_keeps_its_uvs_and_numbers),
        cmocka_unit_test(a_primitive_wears_whole_textures_the_right_way_round),
        cmocka_unit_test(caps_match_across_a_cut_at_a_steady_scale_with_the_grain_upright),
        cmocka_unit_test(each_part_of_a_compound_has_its_own_material_axis_and_numbers),
        cmocka_unit_test(every_piece_knows_where_its_uncut_model_lay),
        cmocka_unit_test(a_save_holds_a_model_once_and_gives_its_pieces_their_uvs_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
