// A game on Bullet: physics FRAMES. Each frame drops two bodies, removes the oldest and casts rays.
#include <poolbench_frame.h>

#include <btBulletDynamicsCommon.h>

#include <cstdlib>
#include <deque>
#include <memory>

namespace {

btVector3 place(long index, btScalar height) {
    return {static_cast<btScalar>(index * 37 % 23), height, static_cast<btScalar>(index * 91 % 19)};
}

} // namespace

int main(int count, char **words) {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    btStaticPlaneShape plane({0, 1, 0}, 0);
    btBoxShape box({0.5F, 0.5F, 0.5F});
    btRigidBody ground(0, nullptr, &plane);
    world.addRigidBody(&ground);

    std::deque<std::unique_ptr<btRigidBody>> bodies;
    const long frames = count > 1 ? std::strtol(words[1], nullptr, 10) : 1000;
    for (long frame = 0; frame < frames; frame++) {
        for (long i = 0; i < 2; i++) {
            bodies.push_back(std::make_unique<btRigidBody>(1, nullptr, &box, btVector3(1, 1, 1)));
            bodies.back()->translate(place(2 * frame + i, 3));
            world.addRigidBody(bodies.back().get());
        }
        for (; bodies.size() > 300; bodies.pop_front()) {
            world.removeRigidBody(bodies.front().get());
        }
        for (long ray = 0; ray < 200; ray++) {
            const btVector3 from = place(frame + ray, 0.5F);
            const btVector3 to = place(frame + 7 * ray + 1, 0.6F);
            btCollisionWorld::AllHitsRayResultCallback hits(from, to);
            world.rayTest(from, to, hits);
        }
        world.stepSimulation(1.0F / 60, 0);
        poolbench_frame();
    }
    for (const auto &body : bodies) {
        world.removeRigidBody(body.get());
    }
    world.removeRigidBody(&ground);
}
