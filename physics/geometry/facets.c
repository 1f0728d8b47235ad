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

/* How far up the round side a vertex lies, as a share of the way along it. */
static double height_share(const kerf_solid *solid, uint32_t vertex) {
    uint32_t ring = vertex / SEGMENTS, rings = ring_count(solid);
    if (ring == rings) return vertex % SEGMENTS; /* a pole */
    if (solid->kind == KERF_SOLID_CYLINDER) return ring;
    double step = 2 * KERF_PI * solid->half.x / SEGMENTS;
    double whole = 2 * (QUARTER * step + solid->half.y - solid->half.x);
    return ring < QUARTER ? (ring + 1) * step / whole : 1 - (rings - ring) * step / whole;
}

/* The seam is at the back. A pole stands over the middle of the triangle's other corners. */
static void wrap_triangle(const kerf_solid *solid, const uint32_t *corners, kerf_uv *uvs) {
    double steps[3], last = 0;
    for (size_t k = 0; k < 3; k++) steps[k] = (corners[k] + SEGMENTS / 2) % SEGMENTS;
    bool pole = corners[0] >= ring_count(solid) * SEGMENTS;
    for (size_t k = pole; k < 3; k++) last = real_max(last, steps[k]);
    for (size_t k = pole; k < 3; k++) steps[k] += steps[k] < last - 1 ? SEGMENTS : 0;
    if (pole) steps[0] = (steps[1] + steps[2]) / 2;
    for (size_t k = 0; k < 3; k++) uvs[k] = (kerf_uv){steps[k] / SEGMENTS, height_share(solid, corners[k])};
}

void kerf_facet_uvs(const kerf_solid *solid, const kerf_mesh *facets, kerf_vec3 high, size_t facet, kerf_uv uvs[3]) {
    const uint32_t *corners = facets->triangles + 3 * facet;
    bool end = solid->kind == KERF_SOLID_CYLINDER && corners[0] >= 2 * SEGMENTS;
    if (solid->kind != KERF_SOLID_BOX && !end) {
        wrap_triangle(solid, corners, uvs);
        return;
    }
    kerf_vec3 to_unit_box = vec3(0.5 / high.x, 0.5 / high.y, 0.5 / high.z);
    kerf_projection side = kerf_box_projection(VEC3_ZERO, triangle_normal(mesh_triangle(facets, facet)));
    for (size_t k = 0; k < 3; k++) uvs[k] = project_uv(&side, vec3_mul(facets->vertices[corners[k]], to_unit_box));
}
