// Seeded random programs on two pools of each kind, beside a plain model of who lives and who owns.
#include <algorithm>
#include <map>

#include "any_pool.hpp"

namespace {

struct Kind {
    std::unique_ptr<AnyPool> (*make)(const gp::options &);
    bool recycles, is_concurrent, takes_max_idle;
};

class Program {
  public:
    Program(const Kind &kind, std::uint64_t seed, gp_allocator allocator)
        : kind_(kind), random_{seed} {
        options_.allocator = allocator;
        options_.max_live = seed % 5 == 1 ? 12 : 0;
        options_.growth_step = seed % 3;
        options_.max_idle = kind.takes_max_idle && seed % 5 == 2 ? 4 : 0;
        options_.plain_malloc = kind.takes_max_idle && seed % 5 == 3;
        if (seed % 4 == 3) {
            options_.checked = kind.is_concurrent; // the opposite of the default
        }
        options_.on_misuse = [](const gp_misuse *, void *count) { ++*static_cast<int *>(count); };
        options_.user = &misuses_;
        pools_[0] = kind.make(options_);
        pools_[1] = kind.make(options_);
    }

    // Gives the ids in the order in which the loops met them.
    std::vector<int> run(int steps) {
        for (int i = 0; i < steps; i++) {
            step(below(2));
            compare();
        }
        pools_[0].reset();
        pools_[1].reset();
        assert_int_equal(Thing::constructed, 0);
        for (const Held &each : owners_) {
            assert_null(each.owner->get());
        }
        return order_;
    }

  private:
    struct Entry {
        Thing *thing;
        std::size_t pool;
        bool owned;
        std::vector<int> children;
    };
    struct Held {
        Owner owner;
        int id;
    };

    std::size_t below(std::size_t bound) {
        return test_random_below(&random_, bound);
    }
    // 0 if there is none.
    int any_id() {
        return model_.empty() ? 0 : std::next(model_.begin(), long(below(model_.size())))->first;
    }
    Held take_owner() {
        if (owners_.empty()) {
            return {nullptr, 0};
        }
        std::swap(owners_[below(owners_.size())], owners_.back());
        Held taken = std::move(owners_.back());
        owners_.pop_back();
        return taken;
    }
    std::vector<int> ids_in(std::size_t pool) const {
        std::vector<int> ids;
        for (const auto &[id, entry] : model_) {
            if (entry.pool == pool) {
                ids.push_back(id);
            }
        }
        return ids;
    }

    int model_add(std::size_t pool, Thing *thing, bool owned) {
        const bool full = options_.max_live != 0 && ids_in(pool).size() == options_.max_live;
        assert_int_equal(thing == nullptr, full);
        if (thing == nullptr) {
            return 0;
        }
        thing->id = ++last_id_;
        model_[last_id_] = {thing, pool, owned, {}};
        if (auto lookup = pools_[pool]->handle_of(thing)) {
            handles_[last_id_] = lookup;
        }
        return last_id_;
    }
    void model_end(int id) {
        const auto ended = model_.extract(id);
        for (std::size_t i = 0; ended && i < ended.mapped().children.size(); i++) {
            model_end(ended.mapped().children[i]);
        }
    }
    void model_end_pool(std::size_t pool) {
        for (int id : ids_in(pool)) {
            model_end(id);
        }
    }
    // Whether the pool should accept it.
    bool model_destroy(int id) {
        if (kind_.is_concurrent && model_.at(id).owned) {
            expected_misuses_++;
            return false;
        }
        model_end(id);
        return true;
    }

    void destroy(int id, bool twice) {
        const Entry entry = model_.at(id);
        const bool accepted = model_destroy(id);
        assert_int_equal(pools_[entry.pool]->destroy(entry.thing) == GP_OK, accepted);
        if (accepted && twice && (kind_.is_concurrent || options_.checked.value_or(true))) {
            if (below(2) == 0) {
                pools_[entry.pool]->trim(0);
            }
            expected_misuses_++;
            assert_int_not_equal(pools_[entry.pool]->destroy(entry.thing), GP_OK);
        }
    }
    void adopt(int id) {
        Entry &entry = model_.at(id);
        Owner owner = pools_[entry.pool]->adopt(entry.thing);
        expected_misuses_ += entry.owned;
        owners_.push_back({std::move(owner), entry.owned ? 0 : id});
        entry.owned = true;
    }
    // The parent may be in the other pool, or the child's own descendant.
    void give_child(int parent) {
        Held child = take_owner();
        if (child.owner != nullptr && !kind_.recycles) {
            model_.at(parent).children.push_back(child.id);
            model_.at(parent).thing->children.push_back(std::move(child.owner));
        } else {
            model_end(child.id);
        }
    }
    void release() {
        const Held held = take_owner();
        if (held.owner != nullptr && held.owner->release() != nullptr) {
            model_.at(held.id).owned = false;
        }
    }
    void destroy_some(std::size_t pool) {
        std::size_t accepted = 0;
        const std::size_t count = pools_[pool]->destroy_if([&](Thing &each) {
            const int id = each.id;
            if (below(8) == 0) {
                destroy(id, false);
                model_add(pool, pools_[pool]->create(), false);
            } else if (below(4) == 0) {
                change(pool);
            }
            const bool is_live = model_.count(id) != 0;
            // Such a slot would count towards the limit until its owner goes.
            const bool is_spared =
                kind_.is_concurrent && options_.max_live != 0 && is_live && model_.at(id).owned;
            const bool doomed = !is_spared && below(3) == 0;
            if (doomed && is_live) {
                accepted++;
                model_end(id);
            }
            return doomed;
        });
        assert_int_equal(count, accepted);
    }
    // Whatever the body does, each object that was there before and is there after is met once.
    void busy_loop(std::size_t pool) {
        const std::vector<int> before = ids_in(pool);
        std::map<int, int> visits;
        pools_[pool]->loop([&](Thing &each) {
            assert_ptr_equal(model_.at(each.id).thing, &each);
            assert_int_equal(++visits[each.id], 1);
            if (below(3) == 0) {
                change(pool);
            }
        });
        for (int id : before) {
            assert_true(model_.count(id) == 0 || visits[id] == 1);
        }
    }
    void assign_other(std::size_t pool) {
        model_end_pool(pool);
        pools_[pool]->assign(*pools_[1 - pool]);
        assert_null(pools_[1 - pool]->create());
        pools_[1 - pool]->assign(*kind_.make(options_));
        for (auto &[id, entry] : model_) {
            entry.pool = pool;
        }
    }

    // What a loop's body may do too.
    void change(std::size_t pool) {
        const std::size_t choice = below(100);
        const int id = any_id();
        if (choice < 25 || id == 0) {
            model_add(pool, pools_[pool]->create(), false);
        } else if (choice < 52) {
            Owner owner = pools_[pool]->make_unique();
            const int made = model_add(pool, owner->get(), true);
            owners_.push_back({std::move(owner), made});
        } else if (choice < 64) {
            destroy(id, choice % 2 == 0);
        } else if (choice < 69) {
            adopt(id);
        } else if (choice < 82) {
            give_child(id);
        } else if (choice < 90) {
            model_end(take_owner().id);
        } else if (choice < 94) {
            release();
        } else if (choice < 99) {
            pools_[pool]->trim(below(4));
        } else {
            model_end_pool(pool);
            pools_[pool]->clear();
        }
    }
    void step(std::size_t pool) {
        const std::size_t choice = below(100);
        if (choice < 88) {
            change(pool);
        } else if (choice < 91) {
            destroy_some(pool);
        } else if (choice < 95) {
            busy_loop(pool);
        } else if (choice < 98) {
            pools_[pool] = pools_[pool]->moved();
        } else if (choice < 99) {
            assign_other(pool);
        } else {
            model_end_pool(pool);
            pools_[pool] = kind_.make(options_);
        }
    }

    Thing *expected(int id) const {
        return model_.count(id) != 0 ? model_.at(id).thing : nullptr;
    }
    void compare_loop(std::size_t pool) {
        std::vector<int> met;
        pools_[pool]->loop([&](Thing &each) { met.push_back(each.id); });
        order_.insert(order_.end(), met.begin(), met.end());
        std::sort(met.begin(), met.end());
        assert_true(met == ids_in(pool));
        for (const auto &[id, lookup] : handles_) {
            const bool here = expected(id) != nullptr && model_.at(id).pool == pool;
            assert_ptr_equal(lookup(*pools_[pool]), here ? expected(id) : nullptr);
        }
    }
    void compare() {
        assert_int_equal(misuses_, expected_misuses_);
        assert_int_equal(pools_[0]->size() + pools_[1]->size(), model_.size());
        assert_true(kind_.recycles || Thing::constructed == model_.size());
        for (const Held &each : owners_) {
            assert_ptr_equal(each.owner->get(), expected(each.id));
        }
        if (below(16) == 0) { // not always, since a loop makes an unchecked pool checked
            compare_loop(0);
            compare_loop(1);
        }
    }

    Kind kind_;
    test_random random_;
    gp::options options_;
    int misuses_ = 0, expected_misuses_ = 0, last_id_ = 0;
    std::unique_ptr<AnyPool> pools_[2];
    std::vector<Held> owners_;
    std::map<int, Entry> model_;
    std::map<int, std::function<Thing *(AnyPool &)>> handles_;
    std::vector<int> order_;
};

void run_programs(const Kind &kind) {
    for (std::uint64_t seed = 1; seed <= 20; seed++) {
        test_heap heap = {};
        const std::vector<int> order = Program(kind, seed, test_heap_allocator(&heap)).run(400);
        assert_int_equal(heap.blocks, 0);
        if (!kind.is_concurrent) { // whose order is not promised
            assert_true(order == Program(kind, seed, {}).run(400));
        }
    }
}

template <class Pool> void follows_the_model(void **) {
    using Any = PoolOf<Pool>;
    run_programs(
        {[](const gp::options &given) { return std::unique_ptr<AnyPool>(new Any(Pool(given))); },
         Any::recycles, Any::is_concurrent, !Any::has_handles && !Any::adapts});
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_model<gp::pool<Thing>>),
        cmocka_unit_test(follows_the_model<gp::adaptive_pool<Thing>>),
        cmocka_unit_test(follows_the_model<gp::recycling_pool<Thing>>),
        cmocka_unit_test(follows_the_model<PolyPool>),
        cmocka_unit_test(follows_the_model<gp::handle_pool<Thing>>),
        cmocka_unit_test(follows_the_model<gp::concurrent_pool<Thing>>),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
