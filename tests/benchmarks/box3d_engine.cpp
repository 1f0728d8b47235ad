/* Runs a benchmark scene on Box3D, with its default settings. */
#include "engine.h"

#include <box3d/box3d.h>

#include <memory>
#include <vector>

namespace {

enum : uint64_t { SOLID = 1, LOOSE = 2 };

struct box3d_world {
    b3WorldId id;
    std::vector<b3BodyId> bodies;
    std::vector<b3MeshData *> meshes; /* which the world only borrows */

    ~box3d_world() {
        b3DestroyWorld(id);
        for (b3MeshData *mesh : meshes) b3DestroyMesh(mesh);
    }
};

b3Vec3 narrow(kerf_vec3 v) { return {float(v.x), float(v.y), float(v.z)}; }

b3MeshData *make_ground() {
    std::vector<b3Vec3> vertices;
    std::vector<int32_t> corners;
    for (uint32_t i = 0; i < BENCH_GROUND_VERTICES; i++) vertices.push_back(narrow(bench_ground_vertex(i)));
    for (uint32_t i = 0; i < 3 * BENCH_GROUND_TRIANGLES; i++) corners.push_back(int32_t(bench_ground_corner(i)));
    b3MeshDef def = {};
    def.vertices = vertices.data();
    def.vertexCount = BENCH_GROUND_VERTICES;
    def.indices = corners.data();
    def.triangleCount = BENCH_GROUND_TRIANGLES;
    def.identifyEdges = true;
    return b3CreateMesh(&def, nullptr, 0);
}

void give_shape(box3d_world &world, b3BodyId id, const bench_body &body) {
    b3ShapeDef def = b3DefaultShapeDef();
    def.density = float(BENCH_DENSITY);
    def.baseMaterial.friction = float(BENCH_FRICTION);
    def.filter.categoryBits = body.loose ? LOOSE : SOLID;
    def.filter.maskBits = body.loose ? SOLID : SOLID | LOOSE;
    if (body.ground) {
        world.meshes.push_back(make_ground());
        b3CreateMeshShape(id, &def, world.meshes.back(), {1, 1, 1});
    } else if (body.hull) {
        std::vector<b3Vec3> points;
        for (kerf_vec3 point : body.points) points.push_back(narrow(point));
        b3HullData *hull = b3CreateHull(points.data(), BENCH_HULL_POINTS, BENCH_HULL_POINTS);
        b3CreateHullShape(id, &def, hull);
        b3DestroyHull(hull);
    } else if (body.radius > 0 && body.size.y > 0) {
        float end = float(0.5 * body.size.y - body.radius);
        b3Capsule capsule = {{0, -end, 0}, {0, end, 0}, float(body.radius)};
        b3CreateCapsuleShape(id, &def, &capsule);
    } else if (body.radius > 0) {
        b3Sphere ball = {{0, 0, 0}, float(body.radius)};
        b3CreateSphereShape(id, &def, &ball);
    } else {
        b3BoxHull box = b3MakeBoxHull(float(0.5 * body.size.x), float(0.5 * body.size.y), float(0.5 * body.size.z));
        b3CreateHullShape(id, &def, &box.base);
    }
}

void join(const box3d_world &world, const bench_body *bodies, size_t a, size_t b) {
    b3Vec3 anchor = narrow(bench_anchor(&bodies[a], &bodies[b]));
    b3SphericalJointDef def = b3DefaultSphericalJointDef();
    def.base.bodyIdA = world.bodies[a];
    def.base.bodyIdB = world.bodies[b];
    def.base.localFrameA.p = b3Body_GetLocalPoint(world.bodies[a], anchor);
    def.base.localFrameB.p = b3Body_GetLocalPoint(world.bodies[b], anchor);
    b3CreateSphericalJoint(world.id, &def);
}

void *create(const bench_body *bodies, size_t count, kerf_execution execution) {
    b3WorldDef settings = b3DefaultWorldDef();
    settings.gravity = {0, -float(BENCH_GRAVITY), 0};
    settings.enableSleep = false;
    settings.workerCount = execution.threads;
    auto world = std::make_unique<box3d_world>();
    world->id = b3CreateWorld(&settings);
    for (size_t i = 0; i < count; i++) {
        kerf_quat turn = bench_rotation(&bodies[i]);
        b3BodyDef def = b3DefaultBodyDef();
        def.type = bodies[i].fixed ? b3_staticBody : b3_dynamicBody;
        def.position = narrow(bodies[i].position);
        def.rotation = b3NormalizeQuat({narrow({turn.x, turn.y, turn.z}), float(turn.w)});
        world->bodies.push_back(b3CreateBody(world->id, &def));
        give_shape(*world, world->bodies.back(), bodies[i]);
    }
    for (size_t side = 0; side < BENCH_JOINTS; side++)
        for (size_t i = 0; i < count; i++)
            if (bodies[i].joined[side]) join(*world, bodies, i - bodies[i].joined[side], i);
    return world.release();
}

bool step(void *handle) {
    b3World_Step(static_cast<box3d_world *>(handle)->id, 1.0F / BENCH_TICK_RATE, 4);
    return true;
}

double height(const void *handle, size_t body) {
    return double(b3Body_GetPosition(static_cast<const box3d_world *>(handle)->bodies[body]).y);
}

void destroy(void *handle) { delete static_cast<box3d_world *>(handle); }

} // namespace

const bench_engine bench_box3d = {"box3d",
                                  "4 substeps, and its default continuous collision against static bodies",
                                  true,
                                  false,
                                  BENCH_ALL_RIGID,
                                  create,
                                  step,
                                  height,
                                  destroy};
