#include "soft/making/lattice.h"

#include "base/sort.h"
#include "math/matrix.h"

#define CLEARLY_SMALLER 0.9 /* of the volume of the bounds */
#define FLAT 1e-6           /* of the mesh's size: how far a face that lies along the axes may stray */
#define LARGE_FACE 0.4      /* of a cell's face */
#define THINNEST_CELL 0.1   /* of a cell's size */

/* ---- Axes ---- */

static double bounds_volume_along(const kerf_mesh *mesh, kerf_quat axes) {
    kerf_bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        bounds = bounds_with(bounds, quat_unrotate(axes, mesh->vertices[i]));
    kerf_vec3 half = bounds_half(bounds);
    return half.x * half.y * half.z;
}

static kerf_quat axes_of_spread(const kerf_mesh *mesh) {
    kerf_vec3 values;
    return kerf_principal_axes(kerf_mesh_moments(mesh).spread, &values);
}

/* The axes that hold a triangle's normal and one of its edges. */
static kerf_quat axes_of_edge(kerf_vec3 normal, kerf_vec3 edge) {
    normal = vec3_normalize(normal);
    edge = vec3_normalize(edge);
    kerf_vec3 values;
    return kerf_principal_axes(mat3_add(mat3_scale(mat3_outer(normal, normal), 2), mat3_outer(edge, edge)), &values);
}

kerf_quat kerf_snug_axes(const kerf_mesh *mesh) {
    kerf_triangle largest = mesh_triangle(mesh, 0);
    for (size_t i = 1; i < mesh->triangle_count; i++) {
        kerf_triangle each = mesh_triangle(mesh, i);
        if (vec3_length_squared(triangle_normal(each)) > vec3_length_squared(triangle_normal(largest))) largest = each;
    }
    kerf_vec3 normal = triangle_normal(largest);
    const kerf_quat candidates[] = {axes_of_edge(normal, vec3_sub(largest.b, largest.a)),
                                    axes_of_edge(normal, vec3_sub(largest.c, largest.b)),
                                    axes_of_edge(normal, vec3_sub(largest.a, largest.c)), axes_of_spread(mesh)};
    kerf_quat best = QUAT_IDENTITY;
    double least = CLEARLY_SMALLER * bounds_volume_along(mesh, best);
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
        double volume = bounds_volume_along(mesh, candidates[i]);
        if (!(volume < least)) continue;
        best = candidates[i];
        least = volume;
    }
    return best;
}

/* ---- Walls ---- */

typedef struct level {
    double at, area;
} level;

/* The planes across an axis that triangles lie in, in order, each with the area in it. Returns how many. */
static size_t find_levels(const kerf_mesh *mesh, int axis, double flat, level **levels, kerf_arena *arena) {
    kerf_keyed *faces = KERF_ARENA_NEW(arena, kerf_keyed, mesh->triangle_count);
    size_t face_count = 0, count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        kerf_bounds bounds = triangle_bounds(mesh_triangle(mesh, i));
        if (vec3_at(bounds.high, axis) - vec3_at(bounds.low, axis) <= flat)
            faces[face_count++] = (kerf_keyed){kerf_sort_key(vec3_at(mesh_triangle(mesh, i).a, axis)), i};
    }
    kerf_sort(faces, face_count, arena);
    *levels = KERF_ARENA_NEW(arena, level, face_count);
    for (size_t i = 0; i < face_count; i++) {
        kerf_triangle triangle = mesh_triangle(mesh, faces[i].index);
        double at = vec3_at(triangle.a, axis);
        if (!count || at - (*levels)[count - 1].at > flat) (*levels)[count++] = (level){at, 0};
        (*levels)[count - 1].area += vec3_length(triangle_normal(triangle)) / 2;
    }
    return count;
}

/* Adds the largest levels to the two ends in `posts`, as long as they leave room for a cell. Returns how many. */
static size_t choose_posts(const level *levels, size_t level_count, double cell_size, double least_area, double *posts,
                           kerf_arena *arena) {
    kerf_keyed *order = KERF_ARENA_NEW(arena, kerf_keyed, level_count);
    for (uint32_t i = 0; i < level_count; i++) order[i] = (kerf_keyed){kerf_sort_key(-levels[i].area), i};
    kerf_sort(order, level_count, arena);
    size_t count = 2;
    for (size_t i = 0; i < level_count && levels[order[i].index].area >= least_area; i++) {
        double at = levels[order[i].index].at;
        size_t next = 1;
        while (next < count - 1 && posts[next] < at) next++;
        if (real_min(at - posts[next - 1], posts[next] - at) < THINNEST_CELL * cell_size) continue;
        memmove(posts + next + 1, posts + next, (count++ - next) * sizeof *posts);
        posts[next] = at;
    }
    return count;
}

static uint32_t cells_between(double from, double to, double cell_size, uint32_t least) {
    return (uint32_t)real_max(floor((to - from) / cell_size + 0.5), least);
}

kerf_lattice kerf_lattice_over(const kerf_mesh *mesh, double cell_size, uint32_t least, kerf_arena *arena) {
    kerf_bounds bounds = kerf_points_bounds(mesh->vertices, mesh->vertex_count);
    kerf_vec3 cell = vec3_min(vec3_sub(bounds.high, bounds.low), vec3_splat(cell_size));
    kerf_lattice lattice = {0};
    for (int axis = 0; axis < 3; axis++) {
        level *levels;
        size_t count = find_levels(mesh, axis, FLAT * bounds_longest(bounds), &levels, arena);
        double *posts = KERF_ARENA_NEW(arena, double, count + 2);
        posts[0] = vec3_at(bounds.low, axis);
        posts[1] = vec3_at(bounds.high, axis);
        double face = vec3_at(cell, (axis + 1) % 3) * vec3_at(cell, (axis + 2) % 3);
        count = choose_posts(levels, count, vec3_at(cell, axis), LARGE_FACE * face, posts, arena);

        uint32_t fewest = count == 2 ? least : 1, wall = 0;
        for (size_t i = 1; i < count; i++)
            lattice.cells[axis] += cells_between(posts[i - 1], posts[i], cell_size, fewest);
        double *walls = lattice.walls[axis] = KERF_ARENA_NEW(arena, double, lattice.cells[axis] + 1);
        for (size_t i = 1; i < count; i++) {
            uint32_t cells = cells_between(posts[i - 1], posts[i], cell_size, fewest);
            for (uint32_t k = 0; k < cells; k++) walls[wall++] = posts[i - 1] + (posts[i] - posts[i - 1]) * k / cells;
        }
        walls[wall] = posts[count - 1];
    }
    return lattice;
}

/* ---- Nodes ---- */

void kerf_lattice_node_place(const kerf_lattice *lattice, uint32_t node, uint32_t place[3]) {
    for (int axis = 0; axis < 3; node /= lattice->cells[axis++] + 1) place[axis] = node % (lattice->cells[axis] + 1);
}

kerf_vec3 kerf_lattice_node_position(const kerf_lattice *lattice, uint32_t node) {
    uint32_t place[3];
    kerf_lattice_node_place(lattice, node, place);
    return vec3(lattice->walls[0][place[0]], lattice->walls[1][place[1]], lattice->walls[2][place[2]]);
}

double kerf_lattice_measure(const kerf_lattice *lattice, int axis, double coordinate) {
    const double *walls = lattice->walls[axis];
    uint32_t low = 0, high = lattice->cells[axis];
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(walls[middle] <= coordinate ? &low : &high) = middle;
    }
    return low + (coordinate - walls[low]) / (walls[high] - walls[low]);
}

kerf_vec3 kerf_lattice_locate(const kerf_lattice *lattice, kerf_vec3 point) {
    return vec3(kerf_lattice_measure(lattice, 0, point.x), kerf_lattice_measure(lattice, 1, point.y),
                kerf_lattice_measure(lattice, 2, point.z));
}

/* ---- Tetrahedra ---- */

/* A cell's corners have a bit for each axis. The first four tetrahedra each cut off the corner that they start with.
 * In an odd cell, x is mirrored. */
static const uint8_t pattern[KERF_CELL_TETRAHEDRA][4] = {
    {0, 1, 2, 4}, {3, 2, 1, 7}, {5, 4, 7, 1}, {6, 7, 4, 2}, {1, 2, 4, 7}};

static uint32_t first_tetrahedron(const kerf_lattice *lattice, uint32_t x, uint32_t y, uint32_t z) {
    return ((z * lattice->cells[1] + y) * lattice->cells[0] + x) * KERF_CELL_TETRAHEDRA;
}

void kerf_lattice_tetrahedron(const kerf_lattice *lattice, uint32_t tetrahedron, uint32_t nodes[4]) {
    uint32_t cell = tetrahedron / KERF_CELL_TETRAHEDRA, row = cell / lattice->cells[0];
    uint32_t x = cell % lattice->cells[0], y = row % lattice->cells[1], z = row / lattice->cells[1];
    uint32_t odd = (x + y + z) & 1;
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t corner = pattern[tetrahedron % KERF_CELL_TETRAHEDRA][k < 2 ? k ^ odd : k] ^ odd;
        nodes[k] = lattice_node(lattice, x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2));
    }
}

uint32_t kerf_lattice_tetrahedron_at(const kerf_lattice *lattice, const double place[3]) {
    uint32_t cell[3], which = 0;
    double part[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (uint32_t)real_clamp(place[axis], 0, lattice->cells[axis] - 1);
        part[axis] = place[axis] - cell[axis];
    }
    if ((cell[0] + cell[1] + cell[2]) & 1) part[0] = 1 - part[0];
    for (; which < 4; which++) {
        uint32_t corner = pattern[which][0];
        if (fabs(part[0] - (corner & 1)) + fabs(part[1] - (corner >> 1 & 1)) + fabs(part[2] - (corner >> 2)) < 1) break;
    }
    return first_tetrahedron(lattice, cell[0], cell[1], cell[2]) + which;
}

uint32_t kerf_lattice_star(const kerf_lattice *lattice, uint32_t node, uint32_t star[KERF_MAX_LATTICE_STAR]) {
    uint32_t place[3], count = 0;
    kerf_lattice_node_place(lattice, node, place);
    for (uint32_t corner = 0; corner < 8; corner++) {
        /* Before the first cell, these wrap around. */
        uint32_t x = place[0] - (corner & 1), y = place[1] - (corner >> 1 & 1), z = place[2] - (corner >> 2);
        if (x >= lattice->cells[0] || y >= lattice->cells[1] || z >= lattice->cells[2]) continue;
        for (uint32_t which = 0; which < KERF_CELL_TETRAHEDRA; which++)
            if (memchr(pattern[which], (int)(corner ^ ((x + y + z) & 1)), 4))
                star[count++] = first_tetrahedron(lattice, x, y, z) + which;
    }
    return count;
}
