/* Runs a benchmark scene on Jolt Physics, with its default solver settings. */
#include "engine.h"
#include "rays.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <memory>
#include <vector>

namespace {

using namespace JPH;

enum : ObjectLayer { FIXED, MOVING, LOOSE, LAYER_COUNT };

constexpr uint PAIRS_PER_BODY = 16, CONTACTS_PER_BODY = 8;
constexpr uint SCRATCH_BYTES = 256 << 20;

struct layer_rules {
    BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    ObjectLayerPairFilterTable pairs{LAYER_COUNT};

    layer_rules() {
        trees.MapObjectToBroadPhaseLayer(FIXED, BroadPhaseLayer(FIXED));
        trees.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
        trees.MapObjectToBroadPhaseLayer(LOOSE, BroadPhaseLayer(LOOSE));
        pairs.EnableCollision(LOOSE, FIXED);
        pairs.EnableCollision(LOOSE, MOVING);
        pairs.EnableCollision(MOVING, FIXED);
        pairs.EnableCollision(MOVING, MOVING);
    }
};

struct jolt_world {
    layer_rules layers;
    ObjectVsBroadPhaseLayerFilterTable tree_filter{layers.trees, LAYER_COUNT, layers.pairs, LAYER_COUNT};
    TempAllocatorImpl scratch{SCRATCH_BYTES};
    JobSystemThreadPool jobs;
    PhysicsSystem system;
    std::vector<BodyID> bodies;

    /* The calling thread works too. */
    explicit jolt_world(uint32_t threads) : jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(threads) - 1) {}
};

bool start_library() {
    if (!VerifyJoltVersionID()) {
        std::fprintf(stderr, "jolt: the library was built with other definitions than this program\n");
        return false;
    }
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    return true;
}

Vec3 narrow(kerf_vec3 v) { return Vec3(float(v.x), float(v.y), float(v.z)); }

Quat narrow(kerf_quat q) { return Quat(float(q.x), float(q.y), float(q.z), float(q.w)).Normalized(); }

Shape::ShapeResult make_ground() {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (uint32_t i = 0; i < BENCH_GROUND_VERTICES; i++)
        narrow(bench_ground_vertex(i)).StoreFloat3(&vertices.emplace_back());
    for (uint32_t i = 0; i < 3 * BENCH_GROUND_TRIANGLES; i += 3)
        triangles.emplace_back(bench_ground_corner(i), bench_ground_corner(i + 1), bench_ground_corner(i + 2), 0);
    return MeshShapeSettings(vertices, triangles).Create();
}

void join(jolt_world &world, const bench_body *bodies, size_t a, size_t b) {
    PointConstraintSettings joint;
    joint.mPoint1 = joint.mPoint2 = RVec3(narrow(bench_anchor(&bodies[a], &bodies[b])));
    world.system.AddConstraint(
        world.system.GetBodyInterfaceNoLock().CreateConstraint(&joint, world.bodies[a], world.bodies[b]));
}

Shape::ShapeResult make_shape(const bench_body &body) {
    if (body.ground) return make_ground();
    auto finish = [](ConvexShapeSettings &&settings) {
        settings.mDensity = float(BENCH_DENSITY);
        return settings.Create();
    };
    if (body.radius > 0 && body.size.y > 0)
        return finish(CapsuleShapeSettings(float(0.5 * body.size.y - body.radius), float(body.radius)));
    if (body.radius > 0) return finish(SphereShapeSettings(float(body.radius)));
    if (!body.hull) return finish(BoxShapeSettings(0.5F * narrow(body.size)));
    Array<Vec3> points;
    for (kerf_vec3 point : body.points) points.push_back(narrow(point));
    return finish(ConvexHullShapeSettings(points));
}

/* Its edges don't stretch, and it shears and bends easily. */
BodyID add_cloth(PhysicsSystem &system, const bench_body &body) {
    const uint32 side = body.weave;
    Ref<SoftBodySharedSettings> shared = new SoftBodySharedSettings;
    for (uint32 i = 0; i < side * side; i++) {
        uint32 column = i % side, row = i / side;
        Float3 at(float(body.size.x * (column / (side - 1.0) - 0.5)), 0,
                  float(body.size.z * (row / (side - 1.0) - 0.5)));
        shared->mVertices.emplace_back(at, Float3(0, 0, 0),
                                       float(side * side / (BENCH_CLOTH_DENSITY * body.size.x * body.size.z)));
    }
    for (uint32 i = 0; i < side * (side - 1); i++) {
        if (i % side == side - 1) continue;
        shared->AddFace(SoftBodySharedSettings::Face(i, i + side, i + side + 1));
        shared->AddFace(SoftBodySharedSettings::Face(i, i + side + 1, i + 1));
    }
    SoftBodySharedSettings::VertexAttributes compliances(0, 1e-3F, 1);
    shared->CreateConstraints(&compliances, 1);
    shared->Optimize();
    SoftBodyCreationSettings cloth(shared, RVec3(narrow(body.position)), Quat::sIdentity(), MOVING);
    cloth.mFriction = float(BENCH_FRICTION);
    cloth.mVertexRadius = float(BENCH_CLOTH_THICKNESS);
    cloth.mAllowSleeping = false;
    return system.GetBodyInterfaceNoLock().CreateAndAddSoftBody(cloth, EActivation::Activate);
}

void *create(const bench_body *bodies, size_t count, kerf_execution execution) {
    static const bool started = start_library();
    if (!started) return nullptr;
    auto world = std::make_unique<jolt_world>(execution.threads);
    world->system.Init(uint(count), 0, PAIRS_PER_BODY * uint(count), CONTACTS_PER_BODY * uint(count),
                       world->layers.trees, world->tree_filter, world->layers.pairs);
    world->system.SetGravity(Vec3(0, -float(BENCH_GRAVITY), 0));
    for (size_t i = 0; i < count; i++) {
        if (bodies[i].weave) {
            world->bodies.push_back(add_cloth(world->system, bodies[i]));
            continue;
        }
        Shape::ShapeResult shape = make_shape(bodies[i]);
        if (shape.HasError()) return nullptr;
        bool fixed = bodies[i].fixed;
        ObjectLayer layer = bodies[i].loose ? LOOSE : fixed ? FIXED : MOVING;
        BodyCreationSettings body(shape.Get(), RVec3(narrow(bodies[i].position)), narrow(bench_rotation(&bodies[i])),
                                  fixed ? EMotionType::Static : EMotionType::Dynamic, layer);
        body.mFriction = float(BENCH_FRICTION);
        body.mLinearDamping = body.mAngularDamping = 0;
        body.mAllowSleeping = false;
        world->bodies.push_back(world->system.GetBodyInterfaceNoLock().CreateAndAddBody(body, EActivation::Activate));
    }
    for (size_t side = 0; side < BENCH_JOINTS; side++)
        for (size_t i = 0; i < count; i++)
            if (bodies[i].joined[side]) join(*world, bodies, i - bodies[i].joined[side], i);
    world->system.OptimizeBroadPhase();
    return world.release();
}

bool step(void *handle) {
    auto *world = static_cast<jolt_world *>(handle);
    return world->system.Update(1.0F / BENCH_TICK_RATE, 1, &world->scratch, &world->jobs) == EPhysicsUpdateError::None;
}

double height(const void *handle, size_t body) {
    const auto *world = static_cast<const jolt_world *>(handle);
    const Body &found = *world->system.GetBodyLockInterfaceNoLock().TryGetBody(world->bodies[body]);
    if (!found.IsSoftBody()) return double(found.GetPosition().GetY());
    const auto &vertices = static_cast<const SoftBodyMotionProperties *>(found.GetMotionProperties())->GetVertices();
    double sum = 0;
    for (const SoftBodyVertex &vertex : vertices)
        sum += double((found.GetCenterOfMassTransform() * vertex.mPosition).GetY());
    return sum / double(vertices.size());
}

void destroy(void *handle) { delete static_cast<jolt_world *>(handle); }

} // namespace

void bench_jolt_follow(void *handle, const kerf_world *leader) {
    auto *world = static_cast<jolt_world *>(handle);
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(leader, &cursor, &body);) {
        world->system.GetBodyInterfaceNoLock().SetPositionAndRotation(
            world->bodies[body.id - 1], RVec3(narrow(body.position)), narrow(body.rotation), EActivation::DontActivate);
    }
    world->system.OptimizeBroadPhase();
}

size_t bench_jolt_cast(const void *handle, const bench_segment *segments, size_t count) {
    const NarrowPhaseQuery &query = static_cast<const jolt_world *>(handle)->system.GetNarrowPhaseQueryNoLock();
    size_t hits = 0;
    for (const bench_segment *s = segments; s < segments + count; s++) {
        RayCastResult hit;
        hits += query.CastRay(
            RRayCast(RVec3(s->from[0], s->from[1], s->from[2]), Vec3(s->along[0], s->along[1], s->along[2])), hit);
    }
    return hits;
}

#define TEXT(number) #number
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const bench_engine bench_jolt = {
    "jolt",
    VERSION(
        JPH_VERSION_MAJOR, JPH_VERSION_MINOR,
        JPH_VERSION_PATCH) ", its default 10 velocity and 2 position iterations, no continuous collision; 5 for cloth",
    true,
    false,
    BENCH_CLOTH | BENCH_ALL_RIGID,
    create,
    step,
    height,
    destroy};
