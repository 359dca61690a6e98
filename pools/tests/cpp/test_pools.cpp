// The C++ pools with stable addresses.
#include <atomic>
#include <thread>

#include "support.hpp"

namespace {

std::atomic<int> alive;

struct alignas(64) Enemy {
    Enemy() : Enemy(0) {
    }
    explicit Enemy(int start) : health(start) {
        if (start < 0) {
            throw std::runtime_error("stillborn");
        }
        alive++;
    }
    Enemy(const Enemy &other) : health(other.health), name(other.name) {
        alive++;
    }
    ~Enemy() {
        alive--;
    }
    int health;
    std::string name = "a name too long for the string's own buffer";
};

static_assert(is_move_only<gp::pool<Enemy>>() && is_move_only<gp::handle_pool<Enemy>>() &&
              is_move_only<gp::concurrent_pool<Enemy>>() &&
              is_move_only<gp::recycling_pool<Enemy>>());

template <class Pool> void objects_are_aligned_and_end_with_their_pool(void **) {
    {
        Pool pool;
        for (int i = 0; i < 100; i++) {
            auto owner = pool.make_unique(i);
            assert_int_equal(reinterpret_cast<std::uintptr_t>(owner.get()) % 64, 0);
            assert_int_equal(owner->health, i);
            pool.create(*owner);
        }
        assert_int_equal(alive, 100);
        assert_int_equal(pool.size(), 100);
    }
    assert_int_equal(alive, 0);
}

template <class Pool> void a_constructor_that_throws_costs_no_slot(void **) {
    Pool pool(at_most(4));
    int thrown = 0;
    for (int i = 0; i < 10; i++) {
        try {
            pool.make_unique(-1);
        } catch (const std::runtime_error &) {
            thrown++;
        }
    }
    assert_int_equal(thrown, 10);
    for (int i = 0; i < 4; i++) {
        assert_true(static_cast<bool>(pool.create(i)));
    }
    assert_false(static_cast<bool>(pool.create(5)));
    assert_false(static_cast<bool>(pool.make_unique(5)));
    assert_int_equal(alive, 4);
}

template <class Pool> void a_second_destroy_runs_no_destructor(void **) {
    int heard = 0;
    gp::options options;
    options.checked = true;
    options.on_misuse = [](const gp_misuse *, void *count) { ++*static_cast<int *>(count); };
    options.user = &heard;
    Pool pool(options);
    pool.create(1);
    auto enemy = pool.create(2);
    assert_int_equal(pool.destroy(enemy), GP_OK);
    assert_int_not_equal(pool.destroy(enemy), GP_OK);
    assert_int_not_equal(pool.destroy(decltype(enemy){}), GP_OK);
    assert_int_equal(alive, 1);
    assert_int_equal(heard, 2);
}

template <class Pool> void owners_follow_a_moved_pool(void **) {
    Pool first;
    auto owner = first.make_unique(7);
    Pool second;
    second.create(8);
    second = std::move(first);
    assert_int_equal(alive, 1);
    // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is the test
    assert_true(!first.create(1) && first.size() == 0 && first.status() == GP_ERROR_STALE);
    Pool third(std::move(second));
    owner.reset();
    assert_int_equal(third.size(), 0);
    assert_int_equal(alive, 0);
}

template <class Pool> void an_owner_is_harmless_after_a_clear_or_the_pools_end(void **) {
    typename Pool::unique_ptr late;
    {
        Pool pool;
        auto early = pool.make_unique(1);
        pool.clear();
        late = pool.make_unique(2);
        assert_null(early.get());
        early.reset();
        assert_int_equal(alive, 1);
    }
    assert_int_equal(alive, 0);
    assert_null(late.get());
    late.reset();
    assert_int_equal(alive, 0);
}

template <class Pool> void each_failed_allocation_is_survived(void **) {
    test_fail_each_allocation(
        [](test_heap *heap, void *) {
            gp::options options;
            options.capacity = 2;
            options.allocator = test_heap_allocator(heap);
            Pool pool(options);
            for (int i = 0; i < 9; i++) {
                pool.create(i);
            }
            assert_int_equal(pool.size(), alive);
            assert_true(pool.status() == GP_OK || pool.size() == 0);
        },
        nullptr);
    assert_int_equal(alive, 0);
}

void a_loop_may_destroy_what_it_visits(void **) {
    for (bool checked : {true, false}) {
        gp::options options;
        options.checked = checked;
        gp::pool<Enemy> pool(options);
        for (int i = 0; i < 50; i++) {
            pool.create(i);
        }
        pool.destroy(pool.create(1000));
        for (Enemy &each : pool) {
            if (each.health % 2 == 0) {
                pool.destroy(&each);
            }
        }
        int sum = 0;
        for (const Enemy &each : std::as_const(pool)) {
            sum += each.health;
        }
        assert_int_equal(sum, 25 * 25);
        assert_int_equal(alive, 25);
    }
}

struct Node {
    ~Node() {
        if (pool != nullptr) {
            pool->destroy(friend_of);
        }
    }
    Enemy counted;
    gp::unique_ptr<Node> child;
    gp::pool<Node> *pool = nullptr;
    Node *friend_of = nullptr;
};

void objects_that_end_each_other_end_once(void **) {
    gp::pool<Node> pool;
    Node *a = pool.create();
    Node *b = pool.create();
    a->pool = b->pool = &pool;
    a->friend_of = b;
    b->friend_of = a;
    assert_int_equal(pool.destroy(a), GP_OK);
    assert_int_equal(alive, 0);

    auto leaf = pool.make_unique();
    Node *root = pool.create();
    root->child = pool.make_unique();
    root->child->child = std::move(leaf);
    pool.clear();
    assert_int_equal(alive, 0);
    assert_true(pool.empty());
}

void a_handle_outlives_its_object_safely(void **) {
    gp::handle_pool<Enemy> pool;
    auto owner = pool.make_unique(1);
    const gp::handle<Enemy> target = owner.get_deleter().handle();
    assert_true(pool.handle_of(owner.get()) == target && pool.begin().handle() == target);
    pool.destroy(target);
    const gp::handle<Enemy> newcomer = pool.create(2);
    owner.reset();
    assert_null(pool.get(target));
    assert_int_equal(pool.get(gp::handle<Enemy>::unpack(newcomer.pack()))->health, 2);
}

struct Drawable {
    virtual ~Drawable() = default;
    char sprite[40] = {};
};
struct Projectile {
    virtual ~Projectile() = default;
    virtual int damage() const = 0;
};
struct Bullet : Projectile {
    int damage() const override {
        return 1;
    }
};
struct Missile : Drawable, Projectile {
    explicit Missile(int health) : payload(health) {
    }
    int damage() const override {
        return payload.health;
    }
    Enemy payload;
};

void subclasses_share_a_pool_and_return_through_any_base(void **) {
    using Pool = gp::poly_pool<Projectile, gp::largest<Bullet, Missile>(), alignof(Missile)>;
    Pool pool;
    std::vector<Missile *> missiles;
    for (int i = 0; i < 500; i++) {
        pool.create<Bullet>();
        missiles.push_back(pool.create<Missile>(10));
    }
    int damage = 0;
    for (const Projectile &each : pool) {
        damage += each.damage();
    }
    assert_int_equal(damage, 500 * 11);
    for (std::size_t i = 0; i < missiles.size(); i++) {
        Projectile *second = missiles[i];
        assert_true(pool.owns(second));
        assert_int_equal(i % 2 == 0 ? pool.destroy(second)
                                    : pool.destroy(static_cast<Drawable *>(missiles[i])),
                         GP_OK);
        assert_int_equal(pool.destroy(second), GP_ERROR_DOUBLE_RETURN);
    }
    Bullet stranger;
    assert_int_equal(pool.destroy(&stranger), GP_ERROR_FOREIGN);
    Pool::unique_ptr owner = pool.make_unique<Missile>(3);
    assert_int_equal(alive, 1);
    owner.reset();
    assert_int_equal(alive, 0);
    assert_int_equal(pool.size(), 500);
}

void a_recycled_object_keeps_its_members(void **) {
    {
        gp::recycling_pool<Enemy> pool(at_most(1));
        const char *buffer = pool.acquire_unique()->name.data();
        Enemy *again = pool.acquire();
        assert_ptr_equal(again->name.data(), buffer);
        assert_null(pool.acquire());
        pool.clear();
        assert_int_equal(pool.release(again), GP_ERROR_DOUBLE_RETURN);
        assert_int_equal(alive, 1);
    }
    assert_int_equal(alive, 0);
    struct Stillborn {
        Enemy enemy{-1};
    };
    assert_null(gp::recycling_pool<Stillborn>().acquire());
}

void owners_cross_threads(void **) {
    gp::concurrent_pool<Enemy> pool;
    for (int round = 0; round < 20; round++) {
        std::vector<gp::concurrent_pool<Enemy>::unique_ptr> batch(200);
        for (auto &owner : batch) {
            owner = pool.make_unique(round);
        }
        std::thread consumer([moved = std::move(batch)]() mutable { moved.clear(); });
        for (int i = 0; i < 200; i++) {
            pool.destroy(pool.create(i));
        }
        consumer.join();
    }
    assert_int_equal(pool.size(), 0);
    assert_int_equal(alive, 0);
}

struct Link {
    Link(gp::concurrent_pool<Link> *from, Link *rest) : pool(from), next(rest) {
    }
    ~Link() {
        if (next != nullptr) {
            pool->destroy(next);
        }
    }
    gp::concurrent_pool<Link> *pool;
    Link *next;
};

void a_destructor_may_use_its_concurrent_pool_in_every_mode(void ** /*state*/) {
    for (int mode = 0; mode < 4; mode++) {
        gp::options options;
        options.checked = mode % 2 != 0;
        options.max_idle = mode < 2 ? 0 : 100;
        gp::concurrent_pool<Link> pool(options);
        Link *chain = nullptr;
        for (int i = 0; i < 40; i++) {
            chain = pool.create(&pool, chain);
        }
        assert_int_equal(pool.destroy(chain), GP_OK);
        assert_int_equal(pool.size(), 0);
    }
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): a template's name takes none
#define FOR_EACH_POOL(test)                                                                        \
    cmocka_unit_test(test<gp::pool<Enemy>>), cmocka_unit_test(test<gp::handle_pool<Enemy>>),       \
        cmocka_unit_test(test<gp::concurrent_pool<Enemy>>)
// NOLINTEND(bugprone-macro-parentheses)

int main() {
    const CMUnitTest tests[] = {
        FOR_EACH_POOL(objects_are_aligned_and_end_with_their_pool),
        FOR_EACH_POOL(a_constructor_that_throws_costs_no_slot),
        FOR_EACH_POOL(a_second_destroy_runs_no_destructor),
        FOR_EACH_POOL(owners_follow_a_moved_pool),
        FOR_EACH_POOL(each_failed_allocation_is_survived),
        FOR_EACH_POOL(an_owner_is_harmless_after_a_clear_or_the_pools_end),
        cmocka_unit_test(a_loop_may_destroy_what_it_visits),
        cmocka_unit_test(objects_that_end_each_other_end_once),
        cmocka_unit_test(a_handle_outlives_its_object_safely),
        cmocka_unit_test(subclasses_share_a_pool_and_return_through_any_base),
        cmocka_unit_test(a_recycled_object_keeps_its_members),
        cmocka_unit_test(owners_cross_threads),
        cmocka_unit_test(a_destructor_may_use_its_concurrent_pool_in_every_mode),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
