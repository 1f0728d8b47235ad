/* Filling outlines: the triangles must cover the inside once, and nothing else. */
#include "support/check.h"
#include "support/meshes.h"
#include "support/random.h"

#include "geometry/outline.h"

#ifndef PICTURES
#define PICTURES 4000
#endif

typedef KERF_ARRAY(kerf_link) links;

/* Returns how many regions there are. All lies in the plane y = 0, and is seen from above. */
static uint32_t assert_filled(kerf_vec3 *vertices, links outline, double area) {
    kerf_arena arena = {0};
    kerf_filling filling = kerf_fill_outline(vertices, outline.items, (uint32_t)outline.count, vec3(0, 1, 0), &arena);
    uint64_t balance = 0;
    for (size_t i = 0; i < outline.count; i++) {
        balance += kerf_hash_u64(1, outline.items[i].from) * kerf_hash_u64(2, outline.items[i].to);
        balance -= kerf_hash_u64(1, outline.items[i].to) * kerf_hash_u64(2, outline.items[i].from);
    }
    for (uint32_t corner = 0; corner < 3 * filling.mesh.triangle_count; corner++) {
        uint32_t from = filling.mesh.triangles[corner], to = filling.mesh.triangles[next_corner(corner)];
        balance -= kerf_hash_u64(1, from) * kerf_hash_u64(2, to) - kerf_hash_u64(1, to) * kerf_hash_u64(2, from);
    }
    assert_int_equal(balance, 0);
    assert_near(kerf_mesh_area(&filling.mesh), area, 1e-6 * area);
    kerf_arena_free(&arena);
    kerf_array_free(outline);
    return filling.region_count;
}

enum { SIDE = 9 };

static bool is_set(const bool *pixels, int x, int z) {
    return x >= 0 && z >= 0 && x < SIDE && z < SIDE && pixels[z * SIDE + x];
}

static links outline_of(const bool *pixels) {
    static const int steps[5][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const int across[4][2] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
    links outline = {0};
    for (int i = 0; i < 4 * SIDE * SIDE; i++) {
        int x = i / 4 % SIDE, z = i / 4 / SIDE, k = i % 4;
        if (!is_set(pixels, x, z) || is_set(pixels, x + across[k][0], z + across[k][1])) continue;
        int from = (z + steps[k][1]) * (SIDE + 1) + x + steps[k][0];
        int to = (z + steps[k + 1][1]) * (SIDE + 1) + x + steps[k + 1][0];
        kerf_array_push(outline, (kerf_link){(uint32_t)from, (uint32_t)to});
    }
    return outline;
}

TEST(pictures_with_islands_and_holes_that_touch_are_filled_once) {
    for (uint64_t seed = 0; seed < PICTURES; seed++) {
        random_stream random = {.seed = seed};
        bool pixels[SIDE * SIDE];
        uint32_t density = 50 + random_below(&random, 45), area = 0;
        for (int i = 0; i < SIDE * SIDE; i++) area += pixels[i] = i == 0 || random_below(&random, 100) < density;
        kerf_quat turn = quat_normalize((kerf_quat){0, seed % 2 ? random_between(&random, -2, 2) : 0, 0, 1});
        double shear = seed % 3 ? 0 : 2;
        kerf_vec3 vertices[(SIDE + 1) * (SIDE + 1)];
        for (int i = 0; i < (SIDE + 1) * (SIDE + 1); i++) {
            int x = i % (SIDE + 1), z = i / (SIDE + 1);
            vertices[i] = quat_rotate(turn, vec3(x + shear * z, 0, z));
        }
        assert_filled(vertices, outline_of(pixels), area);
    }
}

TEST(a_fine_ring_is_one_region) {
    enum { COUNT = 5000 };
    static kerf_vec3 vertices[2 * COUNT];
    links outline = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        vertices[i] = vec3(test_sine((double)i / COUNT), 0, test_cosine((double)i / COUNT));
        vertices[COUNT + i] = vec3_scale(vertices[i], 0.9);
        kerf_array_push(outline, (kerf_link){i, (i + 1) % COUNT});
        kerf_array_push(outline, (kerf_link){COUNT + (i + 1) % COUNT, COUNT + i});
    }
    assert_int_equal(assert_filled(vertices, outline, 0.19 * KERF_PI), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_with_islands_and_holes_that_touch_are_filled_once),
        cmocka_unit_test(a_fine_ring_is_one_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
