/* Walks a glTF's scene, and works out where each node stands. Assimp would do so in floats. */
#include "import/gltf.h"

typedef struct scene_walk {
    kerf_gltf *gltf;
    kerf_affine *placed; /* for each node that has its mark, in the scene's frame */
    size_t *order;       /* of the nodes reached */
    size_t reached;
} scene_walk;

/* A missing member leaves the numbers as they are. */
static kerf_status read_numbers(const kerf_gltf *gltf, size_t node, const char *key, double *numbers, int count) {
    const cJSON *array = kerf_gltf_member(gltf->nodes.items[node], key), *item = NULL;
    if (!array) return KERF_OK;
    if (!cJSON_IsArray(array) || cJSON_GetArraySize(array) != count)
        return kerf_gltf_fail(gltf, &gltf->nodes, node, "%s must be %d numbers", key, count);
    cJSON_ArrayForEach(item, array) {
        *numbers = cJSON_GetNumberValue(item);
        if (!isfinite(*numbers++)) return kerf_gltf_fail(gltf, &gltf->nodes, node, "%s must be finite numbers", key);
    }
    return KERF_OK;
}

/* glTF lists a matrix column by column. */
static kerf_affine affine_from_columns(const double m[16]) {
    mat3 linear = mat3_outer(vec3(m[0], m[1], m[2]), vec3(1, 0, 0));
    linear = mat3_add(linear, mat3_outer(vec3(m[4], m[5], m[6]), vec3(0, 1, 0)));
    linear = mat3_add(linear, mat3_outer(vec3(m[8], m[9], m[10]), vec3(0, 0, 1)));
    return (kerf_affine){linear, vec3(m[12], m[13], m[14])};
}

static kerf_status read_transform(const kerf_gltf *gltf, size_t node, kerf_affine *transform) {
    if (kerf_gltf_member(gltf->nodes.items[node], "matrix")) {
        double matrix[16] = {0};
        KERF_TRY(read_numbers(gltf, node, "matrix", matrix, 16));
        *transform = affine_from_columns(matrix);
        return KERF_OK;
    }
    double move[3] = {0, 0, 0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    KERF_TRY(read_numbers(gltf, node, "translation", move, 3));
    KERF_TRY(read_numbers(gltf, node, "rotation", turn, 4));
    KERF_TRY(read_numbers(gltf, node, "scale", scale, 3));
    kerf_quat rotation = {turn[0], turn[1], turn[2], turn[3]};
    if (kerf_check_rotation(&rotation, "", NULL) != KERF_OK)
        return kerf_gltf_fail(gltf, &gltf->nodes, node, "rotation must be a unit quaternion");
    transform->linear = mat3_multiply(mat3_from_quat(rotation), mat3_diagonal(vec3(scale[0], scale[1], scale[2])));
    transform->offset = vec3(move[0], move[1], move[2]);
    return KERF_OK;
}

static kerf_status visit(scene_walk *walk, size_t node, const kerf_affine *parent, int depth) {
    kerf_gltf *gltf = walk->gltf;
    kerf_gltf_list *nodes = &gltf->nodes;
    if (nodes->marks[node]) return kerf_gltf_fail(gltf, nodes, node, "has two parents, or is its own ancestor");
    if (depth > KERF_MAX_GLTF_NODE_DEPTH)
        return kerf_gltf_fail(gltf, nodes, node, "is more than %d nodes deep", KERF_MAX_GLTF_NODE_DEPTH);
    kerf_affine local;
    KERF_TRY(read_transform(gltf, node, &local));
    nodes->marks[node] = 1;
    walk->placed[node] = affine_multiply(parent, &local);
    walk->order[walk->reached++] = node;

    const cJSON *children = kerf_gltf_member(nodes->items[node], "children"), *link = NULL;
    if (children && !cJSON_IsArray(children)) return kerf_gltf_fail(gltf, nodes, node, "children must be a list");
    cJSON_ArrayForEach(link, children) {
        size_t child = 0;
        KERF_TRY(kerf_gltf_link(gltf, nodes, node, link, nodes, &child));
        KERF_TRY(visit(walk, child, &walk->placed[node], depth + 1));
    }
    return KERF_OK;
}

static kerf_status visit_scene(scene_walk *walk) {
    kerf_gltf *gltf = walk->gltf;
    const cJSON *chosen = kerf_gltf_member(gltf->root, "scene"), *link = NULL;
    kerf_affine identity = affine_identity();
    size_t scene = 0;
    if (chosen && !kerf_gltf_whole(chosen, gltf->scenes.count, &scene))
        return kerf_fail(gltf->error, KERF_INVALID, "", "scene is out of range: there are %zu", gltf->scenes.count);
    cJSON_ArrayForEach(link, kerf_gltf_member(gltf->scenes.items[scene], "nodes")) {
        size_t node = 0;
        KERF_TRY(kerf_gltf_link(gltf, &gltf->scenes, scene, link, &gltf->nodes, &node));
        KERF_TRY(visit(walk, node, &identity, 1));
    }
    return KERF_OK;
}

/* A file need not have a scene. Then every node without a parent is a root. */
static kerf_status visit_roots(scene_walk *walk) {
    const kerf_gltf_list *nodes = &walk->gltf->nodes;
    bool *has_parent = KERF_ARENA_ZEROED(&walk->gltf->arena, bool, nodes->count);
    kerf_affine identity = affine_identity();
    for (size_t i = 0, child = 0; i < nodes->count; i++) {
        const cJSON *link = NULL;
        cJSON_ArrayForEach(link, kerf_gltf_member(nodes->items[i], "children")) {
            if (kerf_gltf_whole(link, nodes->count, &child)) has_parent[child] = true;
        }
    }
    for (size_t i = 0; i < nodes->count; i++)
        if (!has_parent[i]) KERF_TRY(visit(walk, i, &identity, 1));
    return KERF_OK;
}

/* A skinned mesh follows its joints, not its node. It is taken in its bind pose, where its first joint puts it. */
static kerf_status place_by_skin(const scene_walk *walk, size_t skin, kerf_affine *transform) {
    kerf_gltf *gltf = walk->gltf;
    const cJSON *item = gltf->skins.items[skin], *matrices = kerf_gltf_member(item, "inverseBindMatrices");
    size_t joint = 0, index = 0;
    KERF_TRY(kerf_gltf_link(gltf, &gltf->skins, skin, cJSON_GetArrayItem(kerf_gltf_member(item, "joints"), 0),
                            &gltf->nodes, &joint));
    if (!gltf->nodes.marks[joint]) return kerf_gltf_fail(gltf, &gltf->skins, skin, "its joints are not in the scene");
    *transform = walk->placed[joint];
    if (!matrices) return KERF_OK;

    kerf_gltf_accessor accessor;
    KERF_TRY(kerf_gltf_link(gltf, &gltf->skins, skin, matrices, &gltf->accessors, &index));
    KERF_TRY(kerf_gltf_accessor_open(gltf, index, "MAT4", 16, &accessor));
    kerf_reader in = {.bytes = accessor.bytes, .size = accessor.stride};
    double matrix[16];
    for (int i = 0; i < 16; i++) matrix[i] = kerf_read_f32(&in);
    if (!kerf_read_expect(&in, accessor.component_type == KERF_GLTF_FLOAT))
        return kerf_gltf_fail(gltf, &gltf->accessors, index, "must hold finite floats");
    kerf_affine inverse_bind = affine_from_columns(matrix);
    *transform = affine_multiply(&walk->placed[joint], &inverse_bind);
    return KERF_OK;
}

static kerf_status add_instance(const scene_walk *walk, size_t node, kerf_gltf_instances *instances) {
    const kerf_gltf *gltf = walk->gltf;
    const kerf_gltf_list *nodes = &gltf->nodes;
    const cJSON *item = nodes->items[node], *mesh = kerf_gltf_member(item, "mesh");
    if (!mesh) return KERF_OK;
    if (kerf_gltf_member(kerf_gltf_member(item, "extensions"), "EXT_mesh_gpu_instancing"))
        return kerf_gltf_fail(gltf, nodes, node, "GPU instancing is not supported: export without it");
    kerf_gltf_instance instance = {.transform = walk->placed[node]};
    KERF_TRY(kerf_gltf_link(gltf, nodes, node, mesh, &gltf->meshes, &instance.mesh));
    if (kerf_gltf_member(item, "skin")) {
        size_t skin = 0;
        KERF_TRY(kerf_gltf_link(gltf, nodes, node, kerf_gltf_member(item, "skin"), &gltf->skins, &skin));
        KERF_TRY(place_by_skin(walk, skin, &instance.transform));
    }
    kerf_array_push(*instances, instance);
    return KERF_OK;
}

kerf_status kerf_gltf_find_instances(kerf_gltf *gltf, kerf_gltf_instances *instances) {
    if (gltf->nodes.count == 0) { /* a library of meshes */
        for (size_t i = 0; i < gltf->meshes.count; i++)
            kerf_array_push(*instances, (kerf_gltf_instance){i, affine_identity()});
        return KERF_OK;
    }
    scene_walk walk = {.gltf = gltf,
                       .placed = KERF_ARENA_NEW(&gltf->arena, kerf_affine, gltf->nodes.count),
                       .order = KERF_ARENA_NEW(&gltf->arena, size_t, gltf->nodes.count)};
    KERF_TRY(gltf->scenes.count ? visit_scene(&walk) : visit_roots(&walk));
    for (size_t i = 0; i < walk.reached; i++) KERF_TRY(add_instance(&walk, walk.order[i], instances));
    return KERF_OK;
}
