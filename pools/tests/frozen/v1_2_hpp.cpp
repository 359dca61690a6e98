// A game written against gamepool.hpp of release 1.2. It uses every public name that it added.
//
// NEVER EDIT THIS FILE. If it stops building or passing, the library has broken its users: fix the
// library. Names that a later release adds go in a file of their own.
#include <gamepool/gamepool.hpp>

#include <cstdio>
#include <cstdlib>
#include <unordered_set>

#define CHECK(...)                                                                                 \
    ((__VA_ARGS__)                                                                                 \
         ? (void)0                                                                                 \
         : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))
#define OK(...) CHECK((__VA_ARGS__) == GP_OK)

// As `poolbench tune` writes them.
#define POOL_DECAL_APPLY(desc) GP_APPLY_SIZES(desc, 3, 3, 1, 3)
#define POOL_ENEMY_APPLY(desc) GP_APPLY_SIZES(desc, 20, 40, 4, 0)

namespace {

struct Enemy {
    virtual ~Enemy() = default;
    int health = 1;
};
struct Position {
    float x, y;
};

const auto all = [](const auto &) { return true; };

void use_owners() {
    gp::pool<Enemy> enemies;
    gp::owner<Enemy, gp::pool<Enemy>> boss = enemies.adopt(enemies.create());
    gp::unique_ptr<Enemy> other = nullptr;
    swap(boss, other);
    other.swap(boss);
    CHECK(boss != nullptr && nullptr == other && (*boss).health == boss->health);
    other = enemies.adopt(boss.release());
    std::unordered_set<gp::unique_ptr<Enemy>> squad;
    squad.insert(enemies.make_unique());
    CHECK(enemies.destroy_if(all) == 2 && !other && squad.begin()->get() == nullptr);
    other.reset();
    other = nullptr;

    gp::recycling_pool<Enemy> recycled;
    CHECK(recycled.adopt(recycled.acquire()).release() != nullptr && recycled.destroy_if(all) == 1);
    gp::poly_pool<Enemy, sizeof(Enemy)> mixed;
    CHECK(mixed.adopt(mixed.create<Enemy>()).release() != nullptr && mixed.destroy_if(all) == 1);

    gp::concurrent_pool<Enemy> shared;
    auto job = shared.adopt(shared.create());
    shared.create();
    CHECK(shared.destroy(job.get()) == GP_ERROR_BUSY);
    shared.clear();
    CHECK(!job && shared.empty() && shared.create() != nullptr && shared.destroy_if(all) == 1);
}

void use_handles() {
    gp::handle_pool<Enemy> enemies;
    const gp::handle<Enemy> target = enemies.create();
    for (auto [handle, enemy] : enemies.with_handles()) {
        CHECK(handle == target && ++enemy.health == 2);
    }
    for (auto [handle, enemy] : std::as_const(enemies).with_handles()) {
        CHECK(enemies.get(handle) == &enemy);
    }
    const auto owner = enemies.adopt(enemies.get(target));
    enemies = {};
    enemies.create();
    CHECK(!owner && !enemies.get(target) && !enemies.get(gp::handle<Enemy>::unpack(target.pack())));
}

void use_tuned_pools() {
    const gp::options tuned = GP_TUNED(POOL_ENEMY);
    CHECK(tuned.capacity == 20 && tuned.max_capacity == 40);
    gp::adaptive_pool<Enemy> enemies{tuned};
    const gp::adaptive_pool<Enemy>::unique_ptr boss = enemies.make_unique();
    OK(enemies.destroy(enemies.create()));
    OK(enemies.update(1.0 / 60));
    CHECK(enemies.size() == 1 && enemies.owns(&*enemies.begin()));

    gp::ring<Position> decals{GP_TUNED(POOL_DECAL)};
    OK(decals.status());
    OK(decals.set_hooks());
    decals.create(0, 0);
    for (float x : {1.0F, 2.0F, 3.0F}) {
        decals.create(x, 0);
    }
    CHECK(decals[0].x == 1 && decals.begin()->x == 1 && decals.stats().live == 3);
    CHECK(decals.destroy_if([](Position &each) { return each.x == 2; }) == 1);
    OK(decals.destroy_oldest());
    CHECK(decals.size() == 1 && decals.ref().pool != nullptr);
    for (const Position &each : std::as_const(decals)) {
        CHECK(each.x == 3);
    }
    decals.clear();
    CHECK(decals.empty());
    gp::ring<Position> drops{gp::options{1}, GP_RING_DROP_NEW};
    CHECK(drops.create() != nullptr && drops.create() == nullptr);
}

void use_worlds() {
    gp::world<Position> world;
    auto shots = world.make_pool({}, Position{1, 2});
    const gp::entity shot = shots.create();
    for (auto [who, position] : std::as_const(world).query<gp::entity, Position>()) {
        CHECK(std::as_const(world).get<Position>(who) == &position);
        OK(world.destroy(who));
        CHECK(world.get<Position>(shots.create())->y == 2);
    }
    CHECK(!world.is_live(shot) && shots.destroy_if(all) == 1 && shots.empty());
    CHECK(shots.create() && world.destroy_if<Position>(all) == 1);
    CHECK(shots.create() && world.query<Position>().destroy_if(all) == 1);
    world = {};
    CHECK(shots.status() == GP_ERROR_STALE);
}

void use_the_rest() {
    const gp_pool_desc desc = {GP_OBJECT_TYPE(Position)};
    CHECK(desc.object_size == sizeof(Position) && desc.alignment == alignof(Position));
}

} // namespace

int main() {
    use_owners();
    use_handles();
    use_tuned_pools();
    use_worlds();
    use_the_rest();
}
