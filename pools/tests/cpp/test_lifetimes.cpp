// What constructors and destructors may do to their pool, and the order of a level's end. It is
// built without exceptions.
#include <functional>
#include <set>

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.hpp"

namespace {

template <template <class> class Pool> struct Actor {
    explicit Actor(const std::function<void(Actor &)> &at_start = nullptr) {
        if (at_start) {
            at_start(*this);
        }
    }
    ~Actor() {
        if (at_end) {
            at_end(*this);
        }
    }
    std::function<void(Actor &)> at_end;
    std::vector<gp::owner<Actor, Pool<Actor>>> children;
};

gp::options counting(int &misuses) {
    gp::options options;
    options.on_misuse = [](const gp_misuse *, void *count) { ++*static_cast<int *>(count); };
    options.user = &misuses;
    return options;
}

template <template <class> class Pool> void children_outlive_their_parents_destructor(void **) {
    Pool<Actor<Pool>> pool;
    int seen = 0;
    const auto look = [&](Actor<Pool> &parent) { seen += parent.children[0] ? 1 : 0; };
    for (int level = 0; level < 4; level++) {
        auto before = level % 2 == 0 ? pool.make_unique() : nullptr;
        auto parent = pool.make_unique();
        parent->children.push_back(before ? std::move(before) : pool.make_unique());
        parent->at_end = look;
        parent.release();
        pool.clear();
        assert_true(seen == level + 1 && pool.empty());
    }
}

template <template <class> class Pool> void an_owned_tree_ends_from_its_root(void **) {
    Pool<Actor<Pool>> pool;
    pool.create();
    pool.create();
    pool.destroy_if([](Actor<Pool> &) { return true; }); // so the root gets the later slot
    bool had_child = false;
    auto root =
        pool.make_unique([&](Actor<Pool> &self) { self.children.push_back(pool.make_unique()); });
    root->at_end = [&](Actor<Pool> &self) { had_child = self.children[0] != nullptr; };
    pool.clear();
    assert_true(had_child && !root && pool.empty());
}

template <template <class> class Pool> void a_parent_may_destroy_its_child_in_a_clear(void **) {
    int misuses = 0;
    int ends = 0;
    Pool<Actor<Pool>> pool(counting(misuses));
    const auto child =
        pool.create([&](Actor<Pool> &self) { self.at_end = [&](auto &) { ends++; }; });
    pool.create([&](Actor<Pool> &self) {
        self.at_end = [&](auto &) { assert_int_equal(pool.destroy(child), GP_OK); };
    });
    pool.clear();
    assert_true(misuses == 0 && ends == 1);
    assert_int_not_equal(pool.destroy(child), GP_OK);
    assert_int_equal(misuses, 1);
}

template <template <class> class Pool> void a_respawn_stops_at_the_levels_end(void **) {
    int refused = 0;
    std::function<void(Actor<Pool> &)> man_the_post;
    {
        Pool<Actor<Pool>> pool;
        man_the_post = [&](Actor<Pool> &guard) {
            guard.at_end = [&](auto &) { refused += pool.create(man_the_post) ? 0 : 1; };
        };
        pool.destroy(pool.create(man_the_post));
        assert_true(pool.size() == 1 && refused == 0);
        pool.clear();
        pool.create(man_the_post);
        pool = {};
        assert_true(pool.empty() && refused == 2);
        pool.create(man_the_post);
    }
    assert_int_equal(refused, 3);
}

template <template <class> class Pool> void a_loop_skips_unfinished_objects(void **) {
    Pool<Actor<Pool>> pool;
    const auto count = [&] {
        int objects = 0;
        pool.destroy_if([&](Actor<Pool> &) { return ++objects < 0; });
        return objects;
    };
    pool.create();
    const auto made = pool.create([&](Actor<Pool> &outer) {
        pool.create([&](Actor<Pool> &) { assert_int_equal(count(), 1); });
        assert_int_equal(count(), 2);
        pool.clear();
        outer.at_end = [&](auto &) { assert_int_equal(count(), 0); };
    });
    assert_int_equal(count(), 1);
    assert_int_equal(pool.destroy(made), GP_OK);
}

template <template <class> class Pool> void an_older_iterator_skips_an_unfinished_object(void **) {
    Pool<Actor<Pool>> pool;
    pool.create();
    pool.create();
    const auto last = pool.create();
    auto cursor = pool.begin();
    pool.destroy(last);
    pool.create(
        [&](Actor<Pool> &) { assert_true(++cursor != pool.end() && ++cursor == pool.end()); });
}

template <template <class> class Pool> void destroy_if_spares_the_slots_next_object(void **) {
    Pool<Actor<Pool>> pool;
    auto old = pool.make_unique();
    const Actor<Pool> *slot = old.get();
    decltype(old) heir;
    const std::size_t count = pool.destroy_if([&](Actor<Pool> &) {
        if (!old) {
            return false;
        }
        old.reset();
        heir = pool.make_unique();
        return true;
    });
    assert_true(count == 0 && heir.get() == slot && pool.size() == 1);
}

template <template <class> class Pool> void destroy_if_ends_owned_objects(void **) {
    int misuses = 0;
    int ends = 0;
    Pool<Actor<Pool>> pool(counting(misuses));
    auto owner = pool.make_unique();
    owner->at_end = [&](auto &) { ends++; };
    assert_int_equal(pool.destroy_if([](Actor<Pool> &) { return true; }), 1);
    assert_true(ends == 1 && !owner && pool.empty());
    const auto next = pool.make_unique();
    owner.reset();
    assert_true(ends == 1 && next && pool.size() == 1 && misuses == 0);
}

void an_adopted_parent_ends_before_its_constructors_children(void **) {
    using Unit = Actor<gp::pool>;
    gp::pool<Unit> pool;
    bool had_child = false;
    auto root =
        pool.adopt(pool.create([&](Unit &self) { self.children.push_back(pool.make_unique()); }));
    root->at_end = [&](Unit &self) { had_child = self.children[0] != nullptr; };
    root = pool.adopt(root.release());
    pool.clear();
    assert_true(had_child && !root);
}

void a_recycled_parent_ends_before_its_child(void **) {
    using Unit = Actor<gp::recycling_pool>;
    for (int way = 0; way < 4; way++) {
        bool had_child = false;
        {
            gp::recycling_pool<Unit> pool;
            auto earlier = way % 2 == 0 ? pool.acquire_unique() : nullptr;
            Unit *parent = pool.acquire();
            parent->children.push_back(earlier ? std::move(earlier) : pool.acquire_unique());
            parent->at_end = [&](Unit &self) { had_child = self.children[0] != nullptr; };
            if (way >= 2) {
                pool.release(parent); // an idle object keeps its members
            }
        }
        assert_true(had_child);
    }
}

template <template <class> class Pool> void an_object_cannot_move_its_own_pool(void **) {
    int misuses = 0;
    Pool<Actor<Pool>> pool(counting(misuses));
    const auto try_moves = [&](Actor<Pool> &) {
        pool = {};
        const Pool<Actor<Pool>> thief(std::move(pool));
        assert_int_equal(thief.status(), GP_ERROR_BUSY);
    };
    const auto bystander = pool.make_unique();
    auto mover = pool.make_unique(try_moves);
    assert_true(misuses == 2 && pool.status() == GP_ERROR_BUSY);
    mover->at_end = try_moves;
    mover.reset();
    assert_true(misuses == 4 && bystander && pool.size() == 1);
    pool = {};
    assert_true(misuses == 4 && pool.status() == GP_OK && !bystander);
}

// Gives the wait status of a child process that runs this.
int status_of(const std::function<void()> &program) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        std::signal(SIGSEGV, SIG_DFL); // or CMocka would go on with its tests here
        program();
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

template <template <class> class Pool> void an_object_that_ends_its_own_pool_aborts(void **) {
    for (int way = 0; way < 3; way++) {
        const int status = status_of([&] {
            auto *pool = new Pool<Actor<Pool>>;
            const auto end_pool = [&](Actor<Pool> &) { return delete pool, false; };
            auto actor = way == 0 ? pool->make_unique(end_pool) : pool->make_unique();
            if (way == 1) {
                pool->destroy_if(end_pool);
            }
            actor->at_end = end_pool;
        });
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    }
}

template <template <class> class Pool> void a_constructor_may_exit_with_a_static_pool(void **) {
    const int status = status_of([] {
        static Pool<Actor<Pool>> pool;
        pool.make_unique([](Actor<Pool> &) { std::exit(7); }); // NOLINT(concurrency-mt-unsafe)
    });
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 7);
}

void a_concurrent_clear_needs_no_memory(void **) {
    test_heap heap = {};
    gp::options options;
    options.allocator = test_heap_allocator(&heap);
    using Unit = Actor<gp::concurrent_pool>;
    gp::concurrent_pool<Unit> pool(options);
    int ends = 0;
    std::vector<Unit *> units(50000); // a search for each would take minutes
    for (Unit *&unit : units) {
        unit = pool.create();
        unit->at_end = [&](auto &) { ends++; };
    }
    for (std::size_t i = 0; i < units.size(); i += 2) {
        pool.destroy(units[i]);
    }
    heap.is_spent = true;
    pool.clear();
    assert_true(ends == 50000 && pool.empty());
    assert_true(heap.failures >= 1 &&
                heap.failures <= 10); // one for each pass, not for each object
}

void a_concurrent_pool_refuses_a_second_destroy_after_a_trim(void **) {
    struct Chunk {
        char tiles[1 << 20]; // so that malloc unmaps it
    };
    int misuses = 0;
    gp::concurrent_pool<Chunk> pool(counting(misuses));
    for (int level = 1; level <= 2; level++) {
        Chunk *chunk = pool.create();
        assert_int_equal(pool.destroy(chunk), GP_OK);
        assert_true(pool.trim() > 0);
        assert_int_equal(pool.destroy(chunk), GP_ERROR_DOUBLE_RETURN);
        assert_int_equal(misuses, level);
    }
}

void handles_of_two_pools_differ(void **) {
    gp::handle_pool<int> allies;
    gp::handle_pool<int> enemies;
    const gp::handle<int> ally = allies.create(1);
    const gp::handle<int> enemy = enemies.create(2);
    assert_true(ally.pack() == enemy.pack() && ally != enemy);
    assert_int_equal(std::set<gp::handle<int>>({ally, enemy, ally}).size(), 2);
    assert_true(gp::handle<int>::unpack(ally.pack()) == ally);
}

void a_constructor_knows_its_handle_but_cannot_destroy_itself(void **) {
    using Unit = Actor<gp::handle_pool>;
    int misuses = 0;
    gp::handle_pool<Unit> pool(counting(misuses));
    gp::handle<Unit> known;
    const gp::handle<Unit> made = pool.create([&](Unit &self) {
        known = pool.handle_of(&self);
        assert_int_equal(pool.destroy(known), GP_ERROR_BUSY);
    });
    assert_true(known == made && pool.get(made) != nullptr && misuses == 1);
}

void a_pool_may_be_replaced_by_one_that_its_object_holds(void **) {
    struct Portal {
        std::unique_ptr<gp::pool<Portal>> next_level;
    };
    gp::pool<Portal> level;
    Portal *portal = level.create(std::make_unique<gp::pool<Portal>>());
    const gp::unique_ptr<Portal> exit = portal->next_level->make_unique();
    level = std::move(*portal->next_level);
    assert_true(level.size() == 1 && level.owns(exit.get()));
}

void a_loop_ends_when_its_pool_is_replaced(void **) {
    const auto load_level = [] {
        gp::pool<int> level;
        for (int i = 0; i < 200; i++) {
            level.create(i);
        }
        return level;
    };
    gp::pool<int> level = load_level();
    int visits = 0;
    for (int each : level) {
        visits++;
        if (each == 3) {
            level = load_level();
        }
    }
    assert_true(visits == 4 && level.size() == 200);
}

void an_owner_may_take_its_own_objects_child(void **) {
    gp::pool<Actor<gp::pool>> pool;
    auto head = pool.make_unique();
    head->children.push_back(pool.make_unique());
    head = std::move(head->children[0]);
    assert_true(pool.size() == 1 && pool.owns(head.get()));
}

void a_set_of_owners_stays_in_order_when_objects_end(void **) {
    gp::pool<int> pool;
    std::set<gp::unique_ptr<int>> owners;
    for (int i = 0; i < 20; i++) {
        owners.insert(pool.make_unique(i));
    }
    pool.destroy_if([](int number) { return number % 2 == 0; });
    for (const auto &each : owners) {
        assert_ptr_equal(&*owners.find(each), &each);
    }
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): a template's name takes none
#define FOR_ONE_THREAD(test)                                                                       \
    cmocka_unit_test(test<gp::pool>), cmocka_unit_test(test<gp::handle_pool>)
#define FOR_EACH_POOL(test) FOR_ONE_THREAD(test), cmocka_unit_test(test<gp::concurrent_pool>)
// NOLINTEND(bugprone-macro-parentheses)

int main() {
    const CMUnitTest tests[] = {
        FOR_EACH_POOL(children_outlive_their_parents_destructor),
        FOR_ONE_THREAD(an_owned_tree_ends_from_its_root),
        FOR_EACH_POOL(a_parent_may_destroy_its_child_in_a_clear),
        FOR_EACH_POOL(a_respawn_stops_at_the_levels_end),
        FOR_EACH_POOL(a_loop_skips_unfinished_objects),
        FOR_ONE_THREAD(an_older_iterator_skips_an_unfinished_object),
        FOR_EACH_POOL(destroy_if_spares_the_slots_next_object),
        FOR_EACH_POOL(destroy_if_ends_owned_objects),
        cmocka_unit_test(an_adopted_parent_ends_before_its_constructors_children),
        cmocka_unit_test(a_recycled_parent_ends_before_its_child),
        FOR_EACH_POOL(an_object_cannot_move_its_own_pool),
        FOR_EACH_POOL(an_object_that_ends_its_own_pool_aborts),
        FOR_ONE_THREAD(a_constructor_may_exit_with_a_static_pool),
        cmocka_unit_test(a_concurrent_clear_needs_no_memory),
        cmocka_unit_test(a_concurrent_pool_refuses_a_second_destroy_after_a_trim),
        cmocka_unit_test(handles_of_two_pools_differ),
        cmocka_unit_test(a_constructor_knows_its_handle_but_cannot_destroy_itself),
        cmocka_unit_test(a_pool_may_be_replaced_by_one_that_its_object_holds),
        cmocka_unit_test(a_loop_ends_when_its_pool_is_replaced),
        cmocka_unit_test(an_owner_may_take_its_own_objects_child),
        cmocka_unit_test(a_set_of_owners_stays_in_order_when_objects_end),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
