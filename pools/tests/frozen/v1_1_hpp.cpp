// A game written against gamepool.hpp of release 1.1. It uses every public name there.
//
// NEVER EDIT THIS FILE. If it stops building or passing, the library has broken its users: fix the
// library. Names that a later release adds go in a file of their own.
#include <gamepool/gamepool.hpp>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_set>
#include <vector>

#define CHECK(...)                                                                                 \
    ((__VA_ARGS__)                                                                                 \
         ? (void)0                                                                                 \
         : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))
#define OK(...) CHECK((__VA_ARGS__) == GP_OK)

// As `poolbench tune` writes it.
#define POOL_ENEMY_APPLY(desc)                                                                     \
    (void)((desc)->capacity = 12, (desc)->max_live = 20, (desc)->growth_step = 2)

namespace {

struct Enemy {
    virtual ~Enemy() = default;
    explicit Enemy(int start = 1) : health(start) {
    }
    int health;
};
struct Boss : Enemy {
    std::string plan;
};
struct Position {
    float x, y;
};
struct Homing {};

template <class Pool> void use_what_all_have(Pool &pool) {
    OK(pool.status());
    OK(pool.prewarm(16));
    CHECK(pool.stats().live == pool.size() && pool.ref().stats != nullptr);
    pool.trim(4);
    pool.trim();
}

template <class Pool> void use_and_clear(Pool &pool) {
    use_what_all_have(pool);
    OK(pool.set_hooks());
    typename Pool::iterator first = pool.begin();
    typename Pool::const_iterator last = std::as_const(pool).end();
    const typename Pool::value_type &object = *first;
    CHECK(&object == &*std::as_const(pool).begin() && std::as_const(pool).begin() != last);
    pool.clear();
    CHECK(pool.empty() && pool.begin() == pool.end());
}

void use_stacks() {
    gp::pool<Enemy> enemies{GP_TUNED(POOL_ENEMY)};
    CHECK(enemies.stats().idle == 12);
    Enemy *enemy = enemies.create(3);
    CHECK(enemies.owns(enemy));
    OK(enemies.destroy(enemy));
    gp::unique_ptr<Enemy> boss = enemies.make_unique(100);
    gp::pool<Enemy>::unique_ptr same = std::move(boss);
    gp::deleter<gp::pool<Enemy>> giver = same.get_deleter();
    giver(enemies.create());
    use_and_clear(enemies);

    gp::options options;
    options.capacity = options.growth_step = 4;
    options.max_live = options.max_idle = 32;
    options.checked = true;
    options.plain_malloc = false;
    options.allocator = gp_allocator{};
    options.on_misuse = [](const gp_misuse *, void *heard) { *static_cast<bool *>(heard) = true; };
    bool heard = false;
    options.user = &heard;
    gp::recycling_pool<Boss> bosses(options);
    Boss *kept = bosses.acquire();
    CHECK(bosses.owns(kept) && bosses.release(kept) == GP_OK && bosses.release(kept) != GP_OK);
    gp::recycling_pool<Boss>::unique_ptr again = bosses.acquire_unique();
    CHECK(heard && again.get() == kept);
    use_and_clear(bosses);

    using Mixed = gp::poly_pool<Enemy, gp::largest<Enemy, Boss>(), alignof(Boss)>;
    Mixed mixed;
    Enemy *any = mixed.create<Boss>();
    CHECK(mixed.owns(any) && mixed.destroy(any) == GP_OK);
    Mixed::unique_ptr_to<Boss> exact = mixed.make_unique<Boss>();
    Mixed::unique_ptr loose = std::move(exact);
    use_and_clear(mixed);

    gp::concurrent_pool<Boss> shared;
    gp::concurrent_pool<Boss>::unique_ptr job = shared.make_unique();
    OK(shared.destroy(shared.create()));
    OK(shared.set_hooks(options.on_misuse, &heard));
    shared.flush();
    use_what_all_have(shared);
}

void use_handles() {
    gp::handle_pool<Enemy> enemies;
    gp::handle<Enemy> target;
    CHECK(!target);
    target = enemies.create(5);
    CHECK(enemies.owns(enemies.get(target)) && enemies.handle_of(enemies.get(target)) == target);
    CHECK(gp::handle<Enemy>::unpack(target.pack()) == gp::handle<Enemy>(target.native()));
    CHECK(enemies.begin().handle() == target && gp::handle<Enemy>() < target);
    CHECK(std::unordered_set<gp::handle<Enemy>>{target}.count(target) == 1);
    gp::handle_pool<Enemy>::unique_ptr boss = enemies.make_unique(100);
    CHECK(boss.get_deleter().handle() != target);
    OK(enemies.destroy(enemies.create()));
    CHECK(enemies.destroy_if([](Enemy &each) { return each.health == 5; }) == 1);
    use_and_clear(enemies);
}

void use_dense_pools() {
    gp::array<Position> sparks;
    for (float x : {1.0F, 2.0F, 3.0F}) {
        sparks.create(x, 0.0F);
    }
    OK(sparks.destroy_at(0));
    CHECK(sparks.destroy_if([](Position &each) { return each.x == 2; }) == 1);
    CHECK(sparks[0].x == 3 && sparks.data() == &sparks[0]);
    use_and_clear(sparks);

    using World = gp::world<Position, Homing>;
    World world{gp_allocator{}};
    World::pool<Position> bullets = world.make_pool({}, Position{0, 1});
    gp::entity_pool<World, Position> same = bullets;
    const gp::entity bullet = bullets.create(Position{4, 5});
    CHECK(same.owns(bullet) && world.is_live(bullet) && world.get<Position>(bullet)->x == 4);
    OK(world.add<Homing>(bullet));
    CHECK(world.has<Homing>(bullet) &&
          gp_ecs_has(world.native(), bullet.native(), World::component<Homing>()));
    OK(world.remove<Homing>(bullet));
    gp::query<World, gp::entity, Position> straight =
        world.query<gp::entity, Position>().without<Homing>();
    for (auto [who, position] : straight) {
        position.y = 7;
        OK(world.add_later(who, Homing{}));
        OK(world.remove_later<Homing>(who));
        OK(world.destroy_later(who));
        OK(bullets.destroy_later(who));
        OK(bullets.create_later(position));
    }
    std::size_t skipped = 0;
    CHECK(world.flush(&skipped) == GP_OK && skipped == 1);
    for (auto [position] : bullets) {
        CHECK(position.y == 7);
    }
    bullets.query<const Position>().each_span([](std::size_t count, const Position *positions) {
        CHECK(count == 1 && positions->y == 7);
    });
    OK(bullets.destroy(bullets.create()));
    OK(world.destroy(bullets.create()));
    use_what_all_have(bullets);
    CHECK(bullets.clear() == GP_OK && world.clear() == GP_OK && world.status() == GP_OK);
    CHECK(gp_ecs_pool_stats(bullets.native()).live == 0);
}

void use_resources() {
    gp::arena scratch;
    gp::arena sized(4096);
    gp::arena described{gp_arena_desc{}};
    gp::size_classes nodes;
    gp::size_classes small{gp_size_classes_desc{}};
    {
        const gp::arena::scope scope(scratch);
        std::pmr::vector<int> visible({1, 2, 3}, &scratch);
        std::pmr::vector<int> kept(visible, &nodes);
        CHECK(nodes.stats().live == 1 && gp_size_classes_stats(nodes.native()).live == 1);
    }
    const gp_arena_position mark = scratch.mark();
    CHECK(scratch.create<Position>(1.0F, 2.0F)->y == 2 && scratch.rewind(mark) == GP_OK);
    scratch.reset();
    CHECK(scratch.prewarm(8192) == GP_OK && scratch.trim() > 0 && scratch.stats().live == 0);
    CHECK(nodes.prewarm(48, 10) == GP_OK && nodes.trim() >= 10 && nodes.status() == GP_OK);
    CHECK(sized.status() == GP_OK && sized.ref().pool == sized.native());
    CHECK(scratch.allocator().allocate != nodes.allocator().allocate &&
          nodes.ref().pool != nullptr);
}

} // namespace

int main() {
    use_stacks();
    use_handles();
    use_dense_pools();
    use_resources();
}
