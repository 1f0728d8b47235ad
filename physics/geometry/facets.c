#include "geometry/facets.h"

/* A cylinder's two rims then just fit one hull. */
enum { SEGMENTS = 32, QUARTER = SEGMENTS / 4, MAX_RINGS = 2 * QUARTER };

/* The sine of so many segments. */
static double sine(uint32_t segments) {
    static const double quarter[QUARTER + 1] = {0,
                                                0.19509032201612826785,
                                                0.38268343236508977173,
                                                0.55557023301960222474,
                                                0.70710678118654752440,
                                                0.83146961230254523708,
                                                0.92387953251128675613,
                                                0.98078528040323044913,
                                                1};
    uint32_t step = segments % (2 * QUARTER);
    double value = quarter[step <= QUARTER ? step : 2 * QUARTER - step];
    return segments % SEGMENTS > 2 * QUARTER ? -value : value;
}

static void add(kerf_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh_add_triangle(mesh, a, b, c, mesh->triangle_count);
}

static kerf_mesh facet_box(const kerf_solid *solid, kerf_arena *arena) {
    const kerf_hull *hull = solid->cells[0]->convex.hull;
    kerf_mesh mesh = kerf_mesh_reserve(8, 12, arena);
    for (size_t i = 0; i < 8; i++) {
        vec3f corner = hull->vertices[i];
        kerf_vec3 signs = vec3(corner.x > 0 ? 1 : -1, corner.y > 0 ? 1 : -1, corner.z > 0 ? 1 : -1);
        mesh.vertices[mesh.vertex_count++] = vec3_mul(solid->half, signs);
    }
    for (const uint8_t *quad = hull->corners; quad < hull->corners + 24; quad += 4) {
        add(&mesh, quad[0], quad[1], quad[2]);
        add(&mesh, quad[0], quad[2], quad[3]);
    }
    return mesh;
}

static uint32_t ring_count(const kerf_solid *solid) {
    if (solid->kind == KERF_SOLID_CYLINDER) return 2;
    return solid->half.y > solid->half.x ? MAX_RINGS : MAX_RINGS - 1;
}

/* A ring's radius in x, and its height in y. They count from the bottom. */
static kerf_vec3 ring_profile(const kerf_solid *solid, uint32_t ring) {
    double radius = solid->half.x, straight = solid->half.y - radius;
    if (solid->kind == KERF_SOLID_CYLINDER) return vec3(radius, ring ? solid->half.y : -solid->half.y, 0);
    bool upper = ring >= QUARTER;
    uint32_t from_pole = upper ? ring_count(solid) - ring : ring + 1;
    double height = straight + radius * sine(from_pole + QUARTER);
    return vec3(radius * sine(from_pole), upper ? height : -height, 0);
}

static void join_rings(kerf_mesh *mesh, uint32_t rings) {
    uint32_t bottom = rings * SEGMENTS, top = bottom + 1, last = bottom - SEGMENTS;
    for (uint32_t i = 0; i < SEGMENTS; i++) add(mesh, bottom, (i + 1) % SEGMENTS, i);
    for (uint32_t first = 0; first < last; first += SEGMENTS) {
        for (uint32_t i = 0; i < SEGMENTS; i++) {
            uint32_t here = first + i, next = first + (i + 1) % SEGMENTS;
            add(mesh, here, next, next + SEGMENTS);
            add(mesh, here, next + SEGMENTS, here + SEGMENTS);
        }
    }
    for (uint32_t i = 0; i < SEGMENTS; i++) add(mesh, top, last + i, last + (i + 1) % SEGMENTS);
}

kerf_mesh kerf_facet_primitive(const kerf_solid *solid, kerf_arena *arena) {
    if (solid->kind == KERF_SOLID_BOX) return facet_box(solid, arena);
    uint32_t rings = ring_count(solid);
    kerf_mesh mesh = kerf_mesh_reserve(rings * SEGMENTS + 2, kerf_facet_count(solid), arena);
    for (uint32_t ring = 0; ring < rings; ring++) {
        kerf_vec3 profile = ring_profile(solid, ring);
        for (uint32_t i = 0; i < SEGMENTS; i++) {
            mesh.vertices[mesh.vertex_count++] = vec3(profile.x * sine(i), profile.y, profile.x * sine(i + QUARTER));
        }
    }
    mesh.vertices[mesh.vertex_count++] = vec3(0, -solid->half.y, 0);
    mesh.vertices[mesh.vertex_count++] = vec3(0, solid->half.y, 0);
    join_rings(&mesh, rings);

    /* Widening it to the true volume keeps mass and momentum through a cut, and leaves its ends where they are. */
    double widening = sqrt(solid->moments.volume / kerf_mesh_volume(&mesh));
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        mesh.vertices[i] = vec3_mul(mesh.vertices[i], vec3(widening, 1, widening));
    }
    return mesh;
}

uint32_t kerf_facet_count(const kerf_solid *solid) {
    return solid->kind == KERF_SOLID_BOX ? 12 : 2 * SEGMENTS * ring_count(solid);
}
