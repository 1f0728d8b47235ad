/* Seeded properties of many planes, blades, slots and carves in a row. */
#include "physics/cutting/models.h"
#include "support/effort.h"

#ifndef HACKED_MODELS
#define HACKED_MODELS 250
#endif
#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif

enum { BLOWS_PER_MODEL = 40, GRID = 4, GRID_CARVES = 8, SAMPLES = 6 };

/* Volume and its first moment. At one density, they give the momentum of any motion. */
typedef struct bulk {
    double volume;
    kerf_vec3 moment;
} bulk;

static bulk bulk_of(const kerf_shape *shape, kerf_vec3 origin, kerf_vec3 about) {
    kerf_vec3 center = vec3_sub(vec3_add(origin, kerf_shape_mass(shape, 1).center), about);
    return (bulk){shape->volume, vec3_scale(center, shape->volume)};
}

static bulk bulk_plus(bulk a, bulk b) { return (bulk){a.volume + b.volume, vec3_add(a.moment, b.moment)}; }

static bulk bulk_left(const kerf_shape *parent, const test_cut *cut) {
    kerf_vec3 about = bounds_center(parent->bounds);
    bulk sum = cut->outcome == KERF_CUT_MISSED ? bulk_of(parent, VEC3_ZERO, about) : (bulk){0};
    assert_true(cut->outcome <= KERF_CUT_CHANGED);
    for (size_t i = 0; i < cut->pieces.count; i++) {
        assert_sound(cut->pieces.items[i].shape);
        sum = bulk_plus(sum, bulk_of(cut->pieces.items[i].shape, cut->pieces.items[i].origin, about));
    }
    return sum;
}

/* A surface may be a millionth of the uncut model's size from where it would be. */
static void assert_same_bulk(bulk a, bulk b, double size, double length) {
    double slack = 1e-5 * size * length * length;
    assert_near(a.volume, b.volume, slack);
    assert_vec3_near(a.moment, b.moment, slack * length);
}

typedef struct blow {
    kerf_shape *tool;
    kerf_pose pose;
} blow;

static kerf_quat rotation_with_axes(kerf_vec3 x, kerf_vec3 y) {
    kerf_vec3 halfway = vec3_add(x, vec3(1, 0, 0)), axis = vec3_length(halfway) > 1e-3 ? halfway : vec3(0, 1, 0);
    kerf_quat first = quat_normalize((kerf_quat){axis.x, axis.y, axis.z, 0});
    kerf_vec3 up = quat_rotate(first, vec3(0, 1, 0)), both = vec3_add(up, y), turn = vec3_cross(up, both);
    if (vec3_length(both) < 1e-3) return first;
    return quat_multiply(quat_normalize((kerf_quat){turn.x, turn.y, turn.z, vec3_dot(up, both)}), first);
}

/* A box with a corner on a vertex, an edge along an edge and a face in a face, from inside or outside. */
static blow box_on_a_face(random_stream *random, const kerf_surface *surface, double length) {
    size_t triangle = random_below(random, surface->triangle_count);
    kerf_vec3 corner = surface_corner(surface, triangle, 0);
    kerf_vec3 edge = vec3_sub(surface_corner(surface, triangle, 1), corner);
    kerf_vec3 size = random_vector(random, 0.2 * length, length), reach = vec3_scale(size, 0.5);
    if (random_below(random, 2) && vec3_length(edge) > 0.01 * length) reach.x = (size.x = vec3_length(edge)) / 2;
    kerf_vec3 x = vec3_normalize(edge), y = vec3_normalize(vec3_reject(surface_normal(surface, triangle), x));
    blow b = {.pose.rotation = vec3_is_zero(y) ? QUAT_IDENTITY : rotation_with_axes(x, y)};
    reach.y *= random_below(random, 4) == 0 ? 1 : -1;
    reach.z *= (double)random_below(random, 3) - 1;
    b.pose.position = vec3_add(corner, quat_rotate(b.pose.rotation, reach));
    assert_ok(kerf_shape_box(vec3_max(size, vec3_splat(KERF_MIN_SIZE)), &b.tool, NULL));
    return b;
}

/* Half the time, it is made of the shape's own vertices or lies along one of its faces. */
static blow random_blow(random_stream *random, const kerf_shape *shape) {
    kerf_surface *surface = kerf_shape_surface(shape);
    double length = real_max(bounds_longest(shape->bounds), 10 * KERF_MIN_SIZE);
    kerf_vec3 points[8];
    for (size_t i = 0; i < 8; i++) points[i] = surface->vertices[random_below(random, surface->vertex_count)];
    blow b = {.pose = POSE_IDENTITY};
    uint32_t kind = random_below(random, 32);
    if (kind < 6) kerf_shape_hull(points, 4 + kind % 4, &b.tool, NULL);
    if (kind < 16 && !b.tool) b = box_on_a_face(random, surface, length);
    kerf_surface_free(surface);
    if (b.tool) return b;
    b.pose.rotation = random_rotation(random);
    b.pose.position = vec3_lerp(points[0], points[1], random_between(random, 0, 1));
    kerf_vec3 size = random_vector(random, 0.1 * length, length);
    if (kind == 16) assert_ok(kerf_shape_sphere(size.x, &b.tool, NULL));
    if (kind == 17) assert_ok(kerf_shape_cylinder(size.x, size.y, &b.tool, NULL));
    if (kind > 17) assert_ok(kerf_shape_box(size, &b.tool, NULL));
    return b;
}

static double distance_to_pieces(const test_cut *cut, kerf_vec3 point) {
    double least = HUGE_VAL;
    for (size_t i = 0; i < cut->pieces.count; i++) {
        const kerf_piece *piece = &cut->pieces.items[i];
        least = real_min(least, kerf_shape_distance(piece->shape, vec3_sub(point, piece->origin)));
    }
    return least;
}

/* Points are left where they were in the shape and not in the tool, unless they are within a few hairs of a surface. */
static void check_points(random_stream *random, const kerf_shape *shape, blow b, const test_cut *rest, double size) {
    kerf_vec3 center = bounds_center(shape->bounds), half = bounds_half(shape->bounds);
    for (int i = 0; i < SAMPLES && rest->outcome != KERF_CUT_MISSED && b.tool->convexes->hull; i++) {
        kerf_vec3 point = vec3_add(center, vec3_mul(half, random_vector(random, -1, 1)));
        double to_shape = kerf_shape_distance(shape, point),
               to_tool = kerf_shape_distance(b.tool, pose_unapply(b.pose, point));
        double to_rest = distance_to_pieces(rest, point), slack = 1e-5 * size;
        if (to_shape == 0 && to_tool > slack) assert_below(to_rest, slack);
        if (to_rest == 0) assert_below(to_shape, slack);
        if (to_rest == 0 && to_tool == 0) assert_below(-height_over_hulls(b.tool, pose_unapply(b.pose, point)), slack);
    }
}

/* What is subtracted and what is intersected add up to the shape, and the union has the rest of the tool too. */
static test_cut carve_and_check(random_stream *random, const kerf_shape *shape, double size, bool sound) {
    blow b = random_blow(random, shape);
    kerf_vec3 about = bounds_center(shape->bounds);
    test_cut cuts[3];
    bulk left[3];
    for (kerf_csg_op op = KERF_CSG_SUBTRACT; op <= KERF_CSG_UNION; op++) {
        cuts[op] = carve_with(shape, (kerf_tool){b.tool, b.pose, op}, 1);
        left[op] = bulk_left(shape, &cuts[op]);
    }
    double length = bounds_longest(shape->bounds) + bounds_longest(b.tool->bounds);
    bulk tool = {b.tool->volume,
                 vec3_scale(vec3_sub(pose_apply(b.pose, kerf_shape_mass(b.tool, 1).center), about), b.tool->volume)};
    if (sound) {
        assert_same_bulk(bulk_plus(left[0], left[1]), bulk_of(shape, VEC3_ZERO, about), size, length);
        if (cuts[2].outcome != KERF_CUT_MISSED) assert_same_bulk(left[2], bulk_plus(left[0], tool), size, length);
        check_points(random, shape, b, &cuts[0], size);
    }
    size_t chosen = random_below(random, 8);
    chosen = chosen < 2 ? chosen + 1 : 0;
    for (size_t i = 0; i < 3; i++)
        if (i != chosen) test_cut_free(&cuts[i]);
    kerf_shape_release(b.tool);
    return cuts[chosen];
}

static kerf_blade random_blade(random_stream *random, const kerf_shape *shape) {
    kerf_plane plane = random_plane(random, shape);
    if (random_below(random, 2)) return kerf_blade_endless(plane);
    double length = bounds_longest(shape->bounds);
    kerf_vec3 middle = vec3_add_scaled(bounds_center(shape->bounds), random_direction(random), 0.6 * length);
    middle = vec3_add_scaled(middle, plane.normal, -plane_distance(plane, middle));
    kerf_vec3 u = vec3_normalize(vec3_reject(random_direction(random), plane.normal)), v = vec3_cross(plane.normal, u);
    kerf_vec3 corners[4] = {u, v, vec3_negate(u), vec3_negate(v)};
    for (size_t i = 0; i < 4; i++)
        corners[i] = vec3_add_scaled(middle, corners[i], length * random_between(random, i ? 0.6 : -0.5, 2));
    kerf_blade blade;
    assert_true(kerf_blade_make(corners, 4, &blade));
    return blade;
}

static test_cut swipe_and_check(random_stream *random, const kerf_shape *shape, double size, bool sound) {
    kerf_blade blade = random_blade(random, shape);
    double length = bounds_longest(shape->bounds);
    if (random_below(random, 6) == 0) blade.width = length * random_between(random, 0.001, 0.1);
    test_cut cut = cut_with_blade(shape, blade, 1);
    double volume = bulk_left(shape, &cut).volume, slack = 1e-5 * size * length * length;
    if (sound && blade.width == 0 && cut.pieces.count) assert_mass_is_kept(shape, &cut, size);
    if (sound) assert_below(volume, shape->volume + slack);
    if (sound) assert_above(volume, shape->volume - 2 * blade.width * length * length - 4 * slack);
    return cut;
}

/* Strikes the pieces of a shape in turn, mostly the larger. Returns how many of the blows changed one. */
static size_t hack(kerf_shape *shape, random_stream *random, int blows, bool sound) {
    double size = bounds_longest(shape->bounds);
    KERF_ARRAY(kerf_shape *) pile = {0};
    kerf_array_push(pile, shape);
    size_t changed = 0;
    for (int i = 0; i < blows; i++) {
        size_t index = random_below(random, pile.count), other = random_below(random, pile.count);
        if (pile.items[other]->volume > pile.items[index]->volume) index = other;
        size = real_max(size, bounds_longest(pile.items[index]->bounds));
        test_cut cut = (i % 4 == 1 ? carve_and_check : swipe_and_check)(random, pile.items[index], size, sound);
        for (size_t k = 0; k < cut.pieces.count; k++) kerf_array_push(pile, cut.pieces.items[k].shape);
        if (cut.pieces.count) {
            kerf_shape_release(pile.items[index]);
            pile.items[index] = pile.items[--pile.count];
            changed++;
        }
        kerf_array_free(cut.pieces);
    }
    for (size_t i = 0; i < pile.count; i++) kerf_shape_release(pile.items[i]);
    kerf_array_free(pile);
    return changed;
}

TEST(ten_thousand_cuts_and_carves_leave_closed_pieces_and_keep_volume_and_momentum) {
    const uint64_t models = SAMPLED(HACKED_MODELS);
    size_t changed = 0;
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + models; seed++) {
        random_stream random = {.seed = seed};
        placing at = random_placing(&random);
        kerf_shape *shape = test_mesh_shape(test_mesh_placed(random_model(&random), at.scale, at.pose));
        changed += hack(shape, &random, BLOWS_PER_MODEL, true);
    }
    assert_above((double)changed, 0.6 * (double)models * BLOWS_PER_MODEL);
}

TEST(a_damaged_mesh_still_gives_closed_pieces) {
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + HACKED_MODELS / 16; seed++) {
        random_stream random = {.seed = seed};
        test_mesh mesh = random_model(&random);
        damage(&mesh, &random);
        hack(test_mesh_shape(mesh), &random, BLOWS_PER_MODEL / 2, false);
    }
}

typedef struct voxels {
    bool solid[GRID + 2][GRID + 2][GRID + 2]; /* with an empty layer all round */
} voxels;

static void carve_voxels(voxels *v, kerf_csg_op op, kerf_bounds box) {
    for (int i = 0; i < GRID * GRID * GRID; i++) {
        int x = i % GRID, y = i / GRID % GRID, z = i / (GRID * GRID);
        bool inside = bounds_hold(box, (kerf_bounds){vec3(x, y, z), vec3(x + 1, y + 1, z + 1)});
        bool *solid = &v->solid[x + 1][y + 1][z + 1];
        *solid = op == KERF_CSG_UNION ? *solid || inside : *solid && inside == (op == KERF_CSG_INTERSECT);
    }
}

static void measure_voxels(const voxels *v, double *volume, double *area) {
    *volume = *area = 0;
    for (int i = 0; i < (GRID + 1) * (GRID + 1) * (GRID + 1); i++) {
        int x = i % (GRID + 1), y = i / (GRID + 1) % (GRID + 1), z = i / ((GRID + 1) * (GRID + 1));
        bool here = v->solid[x][y][z];
        *volume += here;
        *area += (here != v->solid[x + 1][y][z]) + (here != v->solid[x][y + 1][z]) + (here != v->solid[x][y][z + 1]);
    }
}

static kerf_bounds random_grid_box(random_stream *random, uint32_t least) {
    double low[3], high[3];
    for (size_t k = 0; k < 3; k++) {
        uint32_t length = least + random_below(random, GRID + 1 - least);
        low[k] = random_below(random, GRID + 1 - length);
        high[k] = low[k] + length;
    }
    return (kerf_bounds){vec3(low[0], low[1], low[2]), vec3(high[0], high[1], high[2])};
}

/* Every face of every tool lies in a plane with faces of the shape. A sheet or a slit left behind would add area. */
TEST(boxes_on_a_grid_leave_exactly_the_voxels_that_they_should) {
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + SAMPLED(HACKED_MODELS / 2); seed++) {
        random_stream random = {.seed = seed};
        placing at = random_placing(&random);
        voxels v = {0};
        carve_voxels(&v, KERF_CSG_UNION, (kerf_bounds){VEC3_ZERO, vec3_splat(GRID)});
        kerf_shape *shape =
            test_mesh_shape(test_mesh_placed(test_mesh_box(VEC3_ZERO, vec3_splat(GRID)), at.scale, at.pose));
        for (int i = 0; i < GRID_CARVES; i++) {
            const kerf_csg_op ops[6] = {KERF_CSG_UNION, KERF_CSG_UNION, KERF_CSG_INTERSECT};
            kerf_csg_op op = ops[random_below(&random, 6)];
            kerf_bounds box = random_grid_box(&random, op == KERF_CSG_INTERSECT ? 3 : 1);
            kerf_shape *tool, *carved = NULL;
            assert_ok(kerf_shape_box(vec3_scale(bounds_half(box), 2 * at.scale), &tool, NULL));
            kerf_part_def a = {.shape = shape, .rotation = QUAT_IDENTITY},
                          b = {.shape = tool, .rotation = at.pose.rotation};
            b.position = pose_apply(at.pose, vec3_scale(bounds_center(box), at.scale));
            kerf_status status = kerf_shape_csg(op, &a, &b, &carved, NULL);
            kerf_shape_release(tool);
            double volume, area;
            carve_voxels(&v, op, box);
            measure_voxels(&v, &volume, &area);
            assert_int_equal(status, volume > 0 ? KERF_OK : KERF_INVALID);
            if (status != KERF_OK) break;
            kerf_shape_release(shape);
            assert_sound(shape = carved);
            assert_near(shape->volume / (at.scale * at.scale * at.scale), volume, 1e-4);
            if (shape->parts->solid_count > 1) break; /* a union is not fused with a second solid */
            assert_near(area_of(shape, false) / (at.scale * at.scale), area, 1e-3);
        }
        kerf_shape_release(shape);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_cuts_and_carves_leave_closed_pieces_and_keep_volume_and_momentum),
        cmocka_unit_test(a_damaged_mesh_still_gives_closed_pieces),
        cmocka_unit_test(boxes_on_a_grid_leave_exactly_the_voxels_that_they_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
