// Seeded random programs on the array, the ring, the world and the resources, beside plain models.
#include <algorithm>
#include <cstring>
#include <map>

#include "support.hpp"

namespace {

constexpr int steps = 6000;
test_random chance = {21};

std::size_t below(std::size_t bound) {
    return test_random_below(&chance, bound);
}

template <class Pool> void move_there_and_back(Pool &pool) {
    Pool away(std::move(pool));
    pool = std::move(away);
}

void an_array_follows_a_vector(void **) {
    gp::array<int> array;
    std::vector<int> model;
    const auto model_destroy = [&](std::size_t index) {
        model[index] = model.back();
        model.pop_back();
    };
    for (int id = 0; id < steps; id++) {
        const std::size_t choice = below(100);
        if (choice < 60) {
            model.push_back(*array.create(id));
        } else if (choice < 85) {
            const std::size_t index = below(model.size() + 2);
            assert_int_equal(array.destroy_at(index) == GP_OK, index < model.size());
            if (index < model.size()) {
                model_destroy(index);
            }
        } else if (choice < 88) {
            std::size_t index = model.size();
            array.destroy_if([&](int each) {
                assert_int_equal(each, model.at(--index));
                const bool ends_itself = below(8) == 0;
                if (ends_itself) {
                    assert_int_equal(array.destroy_at(index), GP_OK);
                    model_destroy(index);
                }
                if (below(8) == 0) {
                    model.push_back(*array.create(-id));
                }
                if (index > 0 && !ends_itself) {
                    assert_int_equal(array.destroy_at(index - 1), GP_ERROR_BUSY);
                }
                const bool doomed = below(3) == 0;
                if (doomed && !ends_itself) {
                    model_destroy(index);
                }
                return doomed;
            });
            assert_int_equal(index, 0);
        } else if (choice < 93) {
            array.trim(below(4));
        } else if (choice < 98) {
            move_there_and_back(array);
        } else {
            choice == 98 ? array.clear() : void(array = {});
            model.clear();
        }
        assert_true(std::equal(array.begin(), array.end(), model.begin(), model.end()));
    }
}

void a_ring_follows_a_vector(void **) {
    gp::ring<int> ring(at_most(13));
    std::vector<int> model;
    int last_id = 0;
    const auto change = [&] {
        const std::size_t count = below(12);
        if (count > 2) {
            model.push_back(*ring.create(++last_id));
            model.erase(model.begin(), model.begin() + (model.size() > 13 ? 1 : 0));
        } else if (ring.destroy_oldest(count) == GP_OK) {
            model.erase(model.begin(), model.begin() + long(count));
        } else {
            assert_true(count > model.size());
        }
    };
    for (int i = 0; i < steps; i++) {
        const std::size_t choice = below(100);
        if (choice < 80) {
            change();
        } else if (choice < 87) {
            const int newest = last_id;
            int previous = 0;
            std::size_t accepted = 0;
            const std::size_t count = ring.destroy_if([&](int each) {
                assert_int_equal(each, *std::upper_bound(model.begin(), model.end(), previous));
                previous = each;
                while (below(3) == 0) {
                    change();
                }
                assert_true(std::equal(ring.begin(), ring.end(), model.begin(), model.end()));
                const bool doomed = below(3) == 0;
                const auto found = std::find(model.begin(), model.end(), each);
                if (doomed && found != model.end()) {
                    model.erase(found);
                    accepted++;
                }
                return doomed;
            });
            const auto next = std::upper_bound(model.begin(), model.end(), previous);
            assert_true(count == accepted && (next == model.end() || *next > newest));
        } else if (choice < 94) {
            const int newest = last_id;
            int previous = 0;
            for (int each : ring) {
                assert_int_equal(each, *std::upper_bound(model.begin(), model.end(), previous));
                previous = each;
                change();
            }
            const auto next = std::upper_bound(model.begin(), model.end(), previous);
            assert_true(previous <= newest && (next == model.end() || *next > newest));
        } else if (choice < 98) {
            move_there_and_back(ring);
        } else {
            choice == 98 ? ring.clear() : void(ring = gp::ring<int>(at_most(13)));
            model.clear();
        }
        assert_true(std::equal(ring.begin(), ring.end(), model.begin(), model.end()));
    }
}

struct Id {
    int value;
};
struct Shield {
    int strength;
};
struct Tag {};
using World = gp::world<Id, Shield, Tag>;

class WorldProgram {
  public:
    WorldProgram() {
        open_pools(world_);
    }
    void step() {
        const std::size_t choice = below(100);
        if (choice < 85) {
            change();
        } else if (choice < 95) {
            loop();
        } else if (choice < 99) {
            move_there_and_back(world_);
        } else {
            replace_world();
        }
        compare();
    }

  private:
    struct Entry {
        gp::entity who;
        std::size_t pool;
        int shield; // 0 for none
    };
    struct Command {
        enum {
            destroy,
            add,
            remove,
            create
        } kind;
        int id;
        std::size_t pool;
    };
    static constexpr std::size_t limit = 25;

    void open_pools(World &world) {
        pools_[0] = world.make_pool({}, Tag{}, Id{});
        pools_[1] = world.make_pool(at_most(limit), Tag{}, Id{});
    }
    bool is_full(std::size_t pool) const {
        std::size_t count = 0;
        for (const auto &[id, entry] : model_) {
            count += entry.pool == pool;
        }
        return pool == 1 && count == limit;
    }
    void create(std::size_t pool) {
        const gp::entity who = pools_[pool].create(Id{++last_id_});
        assert_int_equal(!who, is_full(pool));
        if (who) {
            model_[last_id_] = {who, pool, 0};
        }
    }
    void apply(Command command) {
        if (command.kind == Command::create && !is_full(command.pool)) {
            model_[command.id] = {{}, command.pool, 0}; // compare learns its entity
        }
        const auto found = model_.find(command.id);
        if (found == model_.end()) {
            return;
        }
        if (command.kind == Command::destroy) {
            stale_.push_back(found->second.who);
            model_.erase(found);
        } else if (command.kind != Command::create) {
            found->second.shield = command.kind == Command::add ? command.id : 0;
        }
    }
    void catch_up() {
        if (loops_ != 0) {
            return;
        }
        for (Command command : std::exchange(waiting_, {})) {
            apply(command);
        }
        if (std::exchange(flush_wanted_, false)) {
            for (Command command : std::exchange(queued_, {})) {
                apply(command);
            }
        }
    }
    void clear(std::size_t pool) {
        assert_int_equal(pools_[pool].clear(), GP_OK);
        for (const auto &[id, entry] : model_) {
            if (entry.pool == pool) {
                waiting_.push_back({Command::destroy, id, pool});
            }
        }
        const auto ours = [&](Command command) { return command.pool == pool; };
        queued_.erase(std::remove_if(queued_.begin(), queued_.end(), ours), queued_.end());
    }
    void change_entity(int id, const Entry &entry) {
        const std::size_t choice = below(6);
        if (choice < 2) {
            assert_int_equal(choice == 0 ? world_.destroy(entry.who)
                                         : pools_[entry.pool].destroy(entry.who),
                             GP_OK);
            waiting_.push_back({Command::destroy, id, entry.pool});
        } else if (choice < 4) {
            assert_int_equal(world_.add(entry.who, Shield{id}) == GP_OK,
                             loops_ != 0 || entry.shield == 0);
            waiting_.push_back({Command::add, id, entry.pool});
        } else if (choice < 5) {
            world_.remove<Shield>(entry.who);
            waiting_.push_back({Command::remove, id, entry.pool});
        } else {
            assert_int_equal(world_.destroy_later(entry.who), GP_OK);
            queued_.push_back({Command::destroy, id, entry.pool});
        }
    }
    void change() {
        const std::size_t choice = below(100);
        const std::size_t pool = below(2);
        if (choice < 40 || model_.empty()) {
            create(pool);
        } else if (choice < 82) {
            const auto chosen = std::next(model_.begin(), long(below(model_.size())));
            change_entity(chosen->first, chosen->second);
        } else if (choice < 88) {
            assert_int_equal(pools_[pool].create_later(Id{++last_id_}), GP_OK);
            queued_.push_back({Command::create, last_id_, pool});
        } else if (choice < 94) {
            assert_int_equal(world_.flush(), GP_OK);
            flush_wanted_ = true;
        } else if (choice < 99) {
            assert_int_equal(pools_[pool].trim(below(3)), GP_OK);
        } else {
            clear(pool);
        }
        catch_up();
    }
    void loop() {
        const std::map<int, Entry> before = model_;
        std::map<int, int> visits;
        loops_++;
        for (auto [who, id] : world_.query<gp::entity, Id>()) {
            if (below(3) == 0) {
                loops_ < 3 && below(30) == 0 ? loop() : change();
            }
            assert_true(++visits[id.value] == 1 && world_.get<Id>(who) == &id);
        }
        loops_--;
        for (const auto &[id, entry] : before) { // also those that an outer loop has created
            assert_true(visits[id] == 1);
        }
        catch_up();
    }
    // The next level already has entities when it takes the old one's place.
    void replace_world() {
        auto old_pool = pools_[0];
        for (const auto &[id, entry] : std::exchange(model_, {})) {
            stale_.push_back(entry.who);
        }
        queued_.clear();
        World next;
        open_pools(next);
        create(0);
        create(1);
        world_ = std::move(next);
        assert_true(!old_pool.create() && old_pool.clear() == GP_ERROR_STALE);
    }
    void compare() {
        const World &world = world_;
        std::size_t rows = 0;
        for (auto [who, id] : world.query<gp::entity, Id>()) {
            Entry &entry = model_.at(id.value);
            entry.who = entry.who ? entry.who : who;
            const Shield *shield = world.get<Shield>(entry.who);
            assert_true(entry.who == who && pools_[entry.pool].owns(who));
            assert_int_equal(shield != nullptr ? shield->strength : 0, entry.shield);
            rows++;
        }
        assert_true(rows == model_.size() && rows == pools_[0].size() + pools_[1].size());
        for (int i = 0; i < 8 && !stale_.empty(); i++) {
            assert_false(world.is_live(stale_[below(stale_.size())]));
        }
    }

    World world_;
    World::pool<Tag, Id> pools_[2];
    std::map<int, Entry> model_;
    std::vector<Command> waiting_, queued_;
    std::vector<gp::entity> stale_;
    int last_id_ = 0, loops_ = 0;
    bool flush_wanted_ = false;
};

void a_world_follows_a_map(void **) {
    WorldProgram program;
    for (int i = 0; i < steps; i++) {
        program.step();
    }
}

// Each block is filled with a byte of its own, which a block that overlapped it would change.
struct Block {
    Block(std::pmr::memory_resource &from, int step)
        : size(below(4) == 0 ? below(2000) : below(40)), alignment(std::size_t(1) << below(8)),
          bytes(static_cast<char *>(from.allocate(size, alignment))), fill(char(step)) {
        assert_int_equal(reinterpret_cast<std::uintptr_t>(bytes) % alignment, 0);
        std::memset(bytes, fill, size);
    }
    void check() const {
        assert_int_equal(std::count(bytes, bytes + size, fill), size);
    }
    std::size_t size, alignment;
    char *bytes;
    char fill;
};

void size_classes_keep_their_blocks_apart(void **) {
    gp::size_classes classes;
    std::vector<Block> live;
    for (int i = 0; i < steps; i++) {
        if (live.empty() || below(100) < 52) {
            live.emplace_back(classes, i);
        } else {
            std::swap(live[below(live.size())], live.back());
            const Block block = live.back();
            live.pop_back();
            block.check();
            classes.deallocate(block.bytes, block.size, block.alignment);
            if (below(20) == 0) {
                classes.trim();
            }
            if (below(4) == 0) {
                classes.deallocate(block.bytes, block.size, block.alignment);
            }
        }
        assert_int_equal(classes.stats().live, live.size());
    }
}

void an_arena_keeps_its_blocks_apart(void **) {
    gp::arena arena;
    std::vector<std::pair<gp_arena_position, Block>> live;
    for (int i = 0; i < steps; i++) {
        const std::size_t choice = below(100);
        if (live.empty() || choice < 88) {
            const gp_arena_position mark = arena.mark();
            const Block block(arena, i);
            assert_true(live.empty() || block.bytes != live.back().second.bytes);
            live.emplace_back(mark, block);
        } else if (choice < 94) {
            const auto first_gone = live.begin() + long(below(live.size()));
            assert_int_equal(arena.rewind(first_gone->first), GP_OK);
            live.erase(first_gone, live.end());
        } else if (choice < 99) {
            arena.trim();
        } else {
            arena.reset();
            live.clear();
        }
        if (!live.empty()) {
            live[below(live.size())].second.check();
        }
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(an_array_follows_a_vector),
        cmocka_unit_test(a_ring_follows_a_vector),
        cmocka_unit_test(a_world_follows_a_map),
        cmocka_unit_test(size_classes_keep_their_blocks_apart),
        cmocka_unit_test(an_arena_keeps_its_blocks_apart),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
