/* Runs a benchmark scene on Bullet, with its default solver settings. */
#include "engine.h"

#include <btBulletDynamicsCommon.h>

#include <LinearMath/btConvexHullComputer.h>
#include <cmath>
#include <memory>
#include <vector>

namespace {

/* Bullet rounds a hull outwards by its margin, and the default of 4 cm would swell these by a third. */
constexpr btScalar HULL_MARGIN = btScalar(0.005);

struct bullet_body {
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body;
    btVector3 center{0, 0, 0}; /* of mass, from the scene's origin for the body; Bullet's own origin must lie there */
};

struct bullet_world {
    std::vector<bullet_body> bodies; /* first, so that they outlive the world */
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broad_phase, &solver, &configuration};
};

btVector3 narrow(kerf_vec3 v) { return btVector3(btScalar(v.x), btScalar(v.y), btScalar(v.z)); }

/* Returns the volume. */
btScalar make_hull(const bench_body &source, bullet_body &made) {
    btConvexHullComputer hull;
    hull.compute(&source.points[0].x, sizeof(kerf_vec3), BENCH_HULL_POINTS, 0, 0);
    btScalar volume = 0;
    for (int i = 0; i < hull.faces.size(); i++) {
        const btConvexHullComputer::Edge *first = &hull.edges[hull.faces[i]];
        for (auto *edge = first->getNextEdgeOfFace(); edge != first; edge = edge->getNextEdgeOfFace()) {
            btVector3 a = hull.vertices[first->getSourceVertex()], b = hull.vertices[edge->getSourceVertex()],
                      c = hull.vertices[edge->getTargetVertex()];
            volume += a.triple(b, c) / 6;
            made.center += (a + b + c) * (a.triple(b, c) / 24);
        }
    }
    made.center /= volume;
    auto shape = std::make_unique<btConvexHullShape>();
    shape->setMargin(HULL_MARGIN);
    for (kerf_vec3 point : source.points) shape->addPoint(narrow(point) - made.center);
    made.shape = std::move(shape);
    return std::fabs(volume);
}

bullet_body make_body(const bench_body &source) {
    bullet_body made;
    if (!source.hull) made.shape = std::make_unique<btBoxShape>(narrow(source.size) / 2);
    double volume = source.hull ? make_hull(source, made) : source.size.x * source.size.y * source.size.z;
    btScalar mass = source.fixed ? 0 : btScalar(BENCH_DENSITY * volume);
    btVector3 inertia;
    made.shape->calculateLocalInertia(mass, inertia);

    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, made.shape.get(), inertia);
    info.m_startWorldTransform.setOrigin(narrow(source.position) + made.center);
    info.m_friction = btScalar(std::sqrt(BENCH_FRICTION)); /* Bullet multiplies two bodies' frictions */
    made.body = std::make_unique<btRigidBody>(info);
    if (!source.fixed) made.body->setActivationState(DISABLE_DEACTIVATION);
    return made;
}

void *create(const bench_body *bodies, size_t count, kerf_execution) {
    auto *world = new bullet_world;
    world->dynamics.setGravity(btVector3(0, -btScalar(BENCH_GRAVITY), 0));
    for (size_t i = 0; i < count; i++) {
        world->bodies.push_back(make_body(bodies[i]));
        world->dynamics.addRigidBody(world->bodies.back().body.get());
    }
    return world;
}

bool step(void *world) {
    return static_cast<bullet_world *>(world)->dynamics.stepSimulation(btScalar(1) / BENCH_TICK_RATE, 0) == 1;
}

double height(const void *world, size_t index) {
    const bullet_body &body = static_cast<const bullet_world *>(world)->bodies[index];
    return double((body.body->getWorldTransform() * -body.center).y());
}

void destroy(void *world) { delete static_cast<bullet_world *>(world); }

} // namespace

const bench_engine bench_bullet = {
    "bullet", "its default 10 iterations, one thread, no continuous collision", false, false, 0, create, step, height,
    destroy};
