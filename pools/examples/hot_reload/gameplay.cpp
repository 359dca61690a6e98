// The gameplay, in a shared library with its own copy of gamepool. It is built twice, as VERSION 1
// and 2, to stand for an edit while the game runs.
#include "world.hpp"

#include <algorithm>
#include <iterator>

namespace {

void hurt(World &world, gp::handle<Enemy> target, int damage) {
    if (Enemy *enemy = world.enemies.get(target)) { // it may have died on the way
        enemy->health -= damage;
        world.sparks.create(0.0F, 1.5F, 12);
    }
}

struct Bullet : Projectile {
    explicit Bullet(gp::handle<Enemy> at) : target(at) {
    }
    bool fly(World &world) override {
        if (--frames_left == 0) {
            hurt(world, target, 5 * VERSION);
        }
        return frames_left > 0;
    }
    gp::handle<Enemy> target;
    int frames_left = 4;
};

struct Missile : Bullet {
    Missile(gp::handle<Enemy> at, World &world)
        : Bullet(at), trail(world.trails->acquire_unique()) {
        frames_left = 20;
        trail->points.clear();
    }
    bool fly(World &world) override {
        trail->points.push_back(static_cast<float>(frames_left));
        return Bullet::fly(world);
    }
    gp::recycling_pool<Trail>::unique_ptr trail;
};

void load(World &world) {
    if (!world.trails) {
        world.trails.emplace(gp::options{32});
    }
    world.trails->set_hooks(); // the pool runs Trail's constructor through a pointer into this code
}

// An object with virtual functions points into the code that made it, so it cannot stay.
void unload(World &world) {
    world.projectiles.clear();
}

void spawn_and_fire(World &world) {
    const char *const kinds[] = {"goblin", "ogre", "wyvern"};
    while (world.enemies.size() < 12) {
        std::pmr::string title("a long-named and fearsome ", &world.scratch);
        title += kinds[static_cast<std::size_t>(world.frame) % std::size(kinds)];
        world.enemies.create(title, &world.nodes);
    }
    std::pmr::vector<std::pair<int, gp::handle<Enemy>>> by_health(&world.scratch);
    for (auto each = world.enemies.begin(); each != world.enemies.end(); ++each) {
        by_health.emplace_back(each->health, each.handle());
    }
    std::sort(by_health.begin(), by_health.end());
    world.projectiles.create<Bullet>(by_health.front().second);
    world.projectiles.create<Missile>(by_health.back().second, world);
}

void update(World &world) {
    spawn_and_fire(world);
    for (Projectile &projectile : world.projectiles) {
        if (!projectile.fly(world)) {
            world.projectiles.destroy(&projectile);
        }
    }
    world.enemies.destroy_if([&](const Enemy &enemy) {
        world.kills[enemy.name] += enemy.health <= 0 ? 1 : 0;
        return enemy.health <= 0;
    });
    world.sparks.destroy_if([](Spark &spark) {
        spark.x += spark.dx;
        return --spark.frames_left == 0;
    });
    world.scratch.reset();
    world.frame++;
}

} // namespace

extern "C" __attribute__((visibility("default")))
const Gameplay gameplay = {VERSION, load, update, unload};
