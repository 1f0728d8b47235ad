/* The volume, centre and spread of a closed mesh, as sums over tetrahedra. Their common corner is one of
 * the mesh's own vertices, so that its distance from the origin costs no digits. */
#include "geometry/mesh.h"

/* Triangles are taken two at a time, on every platform, so the sums have one order. */
typedef double pair __attribute__((vector_size(16)));

typedef struct pair3 {
    pair x, y, z;
} pair3;

typedef struct tetrahedra {
    pair3 a, b, c;
    pair sixfold; /* their volumes, times six */
} tetrahedra;

static inline pair3 load_corners(const kerf_vec3 *vertices, uint32_t first, uint32_t second) {
    const kerf_vec3 *p = &vertices[first], *q = &vertices[second];
    return (pair3){(pair){p->x, q->x} - vertices->x, (pair){p->y, q->y} - vertices->y,
                   (pair){p->z, q->z} - vertices->z};
}

static inline tetrahedra load_tetrahedra(const kerf_mesh *mesh, size_t index) {
    static const uint32_t nothing[3] = {0, 0, 0};
    const uint32_t *first = mesh->triangles + 3 * index,
                   *second = index + 1 < mesh->triangle_count ? first + 3 : nothing;
    pair3 a = load_corners(mesh->vertices, first[0], second[0]), b = load_corners(mesh->vertices, first[1], second[1]);
    pair3 c = load_corners(mesh->vertices, first[2], second[2]);
    return (tetrahedra){a, b, c,
                        a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x)};
}

static kerf_vec3 total(pair3 sums) { return vec3(sums.x[0] + sums.x[1], sums.y[0] + sums.y[1], sums.z[0] + sums.z[1]); }

double kerf_mesh_volume(const kerf_mesh *mesh) {
    pair sixfold = {0, 0};
    for (size_t i = 0; i < mesh->triangle_count; i += 2) sixfold += load_tetrahedra(mesh, i).sixfold;
    return (sixfold[0] + sixfold[1]) / 6;
}

static inline void add_products(pair3 *squares, pair3 *products, pair3 p) {
    *squares = (pair3){squares->x + p.x * p.x, squares->y + p.y * p.y, squares->z + p.z * p.z};
    *products = (pair3){products->x + p.y * p.z, products->y + p.z * p.x, products->z + p.x * p.y};
}

static inline pair3 add_weighted(pair3 sum, pair3 p, pair weight) {
    return (pair3){sum.x + p.x * weight, sum.y + p.y * weight, sum.z + p.z * weight};
}

kerf_moments kerf_mesh_moments(const kerf_mesh *mesh) {
    pair sixfold = {0, 0};
    pair3 firsts = {sixfold, sixfold, sixfold}, squares = firsts, products = firsts;
    for (size_t i = 0; i < mesh->triangle_count; i += 2) {
        tetrahedra t = load_tetrahedra(mesh, i);
        pair3 s = {t.a.x + t.b.x + t.c.x, t.a.y + t.b.y + t.c.y, t.a.z + t.b.z + t.c.z};
        pair3 square = {s.x * s.x, s.y * s.y, s.z * s.z}, product = {s.y * s.z, s.z * s.x, s.x * s.y};
        add_products(&square, &product, t.a);
        add_products(&square, &product, t.b);
        add_products(&square, &product, t.c);
        sixfold += t.sixfold;
        firsts = add_weighted(firsts, s, t.sixfold);
        squares = add_weighted(squares, square, t.sixfold);
        products = add_weighted(products, product, t.sixfold);
    }
    double volume = (sixfold[0] + sixfold[1]) / 6;
    if (fabs(volume) < 1e-100) return (kerf_moments){0};
    kerf_vec3 center = vec3_scale(total(firsts), 1 / (24 * volume)), on = total(squares), off = total(products);
    mat3 second = {{on.x, off.z, off.y}, {off.z, on.y, off.x}, {off.y, off.x, on.z}};
    mat3 spread = mat3_add(mat3_scale(second, 1.0 / 120), mat3_scale(mat3_outer(center, center), -volume));
    return (kerf_moments){volume, vec3_add(mesh->vertices[0], center), spread};
}
