// The C++ struct array, ECS and memory resources.
#include <map>

#include "support.hpp"

namespace {

struct alignas(32) Position {
    float x, y;
};
struct Velocity {
    float dx;
};
struct Homing {};
using World = gp::world<Position, Velocity, Homing>;

static_assert(is_move_only<gp::array<Position>>() && is_move_only<World>());
static_assert(!std::is_move_constructible_v<gp::arena> &&
              !std::is_move_constructible_v<gp::size_classes>);

void an_array_may_copy_its_own_object_as_it_grows(void **) {
    gp::array<Position> array;
    array.create(0.0F, 5.0F);
    for (int i = 1; i < 1000; i++) {
        Position *made = array.create(array[array.size() - 1]);
        assert_int_equal(reinterpret_cast<std::uintptr_t>(made) % 32, 0);
        made->x += 1;
    }
    assert_int_equal(array.destroy_if([](const Position &each) { return each.x >= 10; }), 990);
    gp::array<Position> moved(std::move(array));
    float sum = 0;
    for (const Position &each : moved) {
        sum += each.x + each.y;
    }
    assert_true(sum == 45 + 50);
    // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is the test
    assert_true(array.create() == nullptr && array.begin() == array.end());
}

void leaving_a_query_in_any_way_ends_it(void **) {
    World world;
    auto bullets = world.make_pool({}, Position{}, Velocity{1});
    const auto named = world.query<Position>();
    for (int way = 0; way < 3; way++) {
        const gp::entity bullet = bullets.create();
        bullets.create();
        try {
            for (auto [position] : named) {
                assert_int_equal(bullets.destroy(bullet), GP_OK);
                assert_true(world.is_live(bullet));
                position.x = 1;
                if (way == 0) {
                    break;
                }
                if (way == 1) {
                    throw std::runtime_error("out");
                }
            }
        } catch (const std::runtime_error &) {
            assert_int_equal(way, 1);
        }
        assert_false(world.is_live(bullet));
    }
}

void a_clear_forgets_only_its_own_pools_commands(void **) {
    World world;
    auto shots = world.make_pool({}, Position{});
    auto sparks = world.make_pool({}, Velocity{});
    world.destroy_later(shots.create());
    shots.create_later(Position{1, 1});
    sparks.create_later(Velocity{7});
    shots.create_later(Position{2, 2});
    shots.clear();
    std::size_t skipped = 1;
    assert_int_equal(world.flush(&skipped), GP_OK);
    assert_true(skipped == 0 && shots.empty());
    assert_int_equal(sparks.destroy_if([](Velocity &each) { return each.dx == 7; }), 1);
    sparks.create_later();
    world.clear();
    world.flush();
    assert_true(sparks.empty());
}

void a_world_may_be_replaced_in_a_loop_over_it(void **) {
    World world;
    auto old_shots = world.make_pool({}, Position{});
    const auto old_query = world.query<Position>();
    const gp::entity old = old_shots.create();
    old_shots.create();
    World::pool<Position> shots;
    int visits = 0;
    for (auto [who, position] : world.query<gp::entity, Position>()) {
        world = {};
        shots = world.make_pool({}, Position{});
        shots.create();
        position.x = 1;
        assert_int_equal(world.destroy(who), GP_ERROR_STALE);
        visits++;
    }
    assert_true(visits == 1 && shots.size() == 1);
    assert_false(world.is_live(old) || world.is_live(gp::entity::unpack(old.pack())));
    assert_true(!old_shots.create() && old_shots.empty() && old_shots.status() == GP_ERROR_STALE);
    assert_false(old_query.begin() != old_query.end());
}

void changes_in_a_loop_survive_each_failed_allocation(void **) {
    test_fail_each_allocation(
        [](test_heap *heap, void *) {
            World world(test_heap_allocator(heap));
            auto shots = world.make_pool({}, Position{});
            std::size_t expected = shots.create() ? 1 : 0;
            for (auto [who] : shots.query<gp::entity>()) {
                for (int i = 0; i < 40; i++) {
                    expected += shots.create() ? 1 : 0;
                }
                expected -= world.destroy(who) == GP_OK ? 1 : 0;
            }
            world.flush();
            std::size_t rows = 0;
            shots.query<Position>().each_span(
                [&](std::size_t count, Position *) { rows += count; });
            assert_int_equal(rows, expected);
        },
        nullptr);
}

std::size_t rows_of(World &world) {
    std::size_t rows = 0;
    world.query<Position>().each_span([&](std::size_t count, Position *) { rows += count; });
    return rows;
}

void an_inner_loop_sees_what_the_outer_one_created(void **) {
    World world;
    auto shots = world.make_pool({}, Position{});
    shots.create();
    shots.create();
    std::size_t made = 2;
    for ([[maybe_unused]] auto row : world.query<Position>()) {
        shots.create();
        assert_int_equal(rows_of(world), ++made);
        for ([[maybe_unused]] auto inner : world.query<Position>()) {
            shots.create();
            assert_int_equal(rows_of(world), ++made);
        }
    }
    assert_int_equal(rows_of(world), made);
}

void a_loop_without_memory_hides_no_entity_and_drops_no_destroy(void **) {
    test_heap heap = {};
    World world(test_heap_allocator(&heap));
    auto shots = world.make_pool({}, Position{});
    const gp::entity first = shots.create();
    for ([[maybe_unused]] auto row : world.query<Position>()) {
        for (int i = 0; i < 100; i++) {
            shots.create();
        }
        heap.is_spent = true;
        assert_int_equal(world.destroy(first), GP_OK);
    }
    assert_true(!world.is_live(first) && rows_of(world) == 100);

    for (auto [who] : world.query<gp::entity>()) {
        assert_int_equal(world.add(who, Velocity{}), GP_ERROR_MEMORY);
    }
    heap.is_spent = false;
    assert_int_equal(world.flush(), GP_ERROR_MEMORY); // for whoever did not read the add's result
    assert_int_equal(world.flush(), GP_OK);

    for ([[maybe_unused]] auto row : world.query<Position>()) {
        heap.is_spent = true;
        assert_int_equal(world.clear(), GP_OK);
    }
    assert_true(shots.empty());
}

void a_full_rings_destroy_if_may_create(void **) {
    gp::ring<int> ring(at_most(4));
    for (int number = 1; number <= 4; number++) {
        ring.create(number);
    }
    const std::size_t count = ring.destroy_if([&](int number) {
        if (number == 3) {
            ring.create(30); // in the slot of 2
            ring.create(31); // over 1
        }
        return number % 2 == 0;
    });
    assert_int_equal(count, 2);
    assert_true(std::vector<int>(ring.begin(), ring.end()) == std::vector<int>({3, 30, 31}));
}

void size_classes_refuse_a_second_return(void **) {
    int heard = 0;
    gp_size_classes_desc desc = {};
    desc.on_misuse = [](const gp_misuse *, void *count) { ++*static_cast<int *>(count); };
    desc.user = &heard;
    gp::size_classes blocks(desc);
    void *kept = blocks.allocate(32);
    void *twice = blocks.allocate(32);
    blocks.deallocate(twice, 32);
    blocks.deallocate(twice, 32);
    assert_int_equal(heard, 1);
    assert_ptr_not_equal(blocks.allocate(32), blocks.allocate(32));

    *static_cast<std::uintptr_t *>(kept) = ~reinterpret_cast<std::uintptr_t>(kept); // as a mark is
    blocks.deallocate(kept, 32);
    assert_true(heard == 1 && blocks.stats().live == 2);

    void *trimmed = blocks.allocate(100);
    blocks.deallocate(trimmed, 100);
    assert_true(blocks.trim() > 0);
    blocks.deallocate(trimmed, 100);
    assert_true(heard == 2 && blocks.allocate(100) != nullptr && blocks.stats().live == 3);
}

void an_arena_uses_its_allocators_whole_budget(void **) {
    std::size_t left = 3 << 19;
    gp_arena_desc desc = {};
    desc.allocator.user = &left;
    desc.allocator.allocate = [](void *user, std::size_t size, std::size_t alignment) -> void * {
        std::size_t &budget = *static_cast<std::size_t *>(user);
        if (size > budget) {
            return nullptr;
        }
        budget -= size;
        return ::operator new(size, std::align_val_t(alignment));
    };
    desc.allocator.release = [](void *, void *block, std::size_t, std::size_t alignment) {
        ::operator delete(block, std::align_val_t(alignment));
    };
    gp::arena scratch(desc);
    assert_ptr_not_equal(scratch.allocate(0, 1), scratch.allocate(0, 1));
    while (gp_arena_get(scratch.native(), 1024, 8) != nullptr) {
    }
    assert_true(left <= 2048);
}

void queries_give_the_right_columns(void **) {
    World world;
    auto bullets = world.make_pool(at_most(100), Velocity{2}, Position{});
    auto missiles = world.make_pool({}, Position{}, Homing{}, Velocity{3});
    for (int i = 0; i < 100; i++) {
        bullets.create(Position{static_cast<float>(i), 0});
    }
    assert_false(static_cast<bool>(bullets.create()));
    const gp::entity missile = missiles.create();
    world.query<Position, const Velocity>().each_span(
        [](std::size_t count, Position *positions, const Velocity *velocities) {
            for (std::size_t i = 0; i < count; i++) {
                positions[i].y += velocities[i].dx;
            }
        });
    assert_true(world.get<Position>(missile)->y == 3);
    for (auto [position, who, velocity] :
         world.query<const Position, gp::entity, Velocity>().without<Homing>()) {
        assert_true(position.y == 2 && world.get<Velocity>(who) == &velocity);
        if (position.x >= 10) {
            world.destroy_later(who);
            missiles.create_later(Velocity{9});
        }
    }
    assert_int_equal(world.flush(), GP_OK);
    assert_int_equal(bullets.size(), 10);
    float sum = 0;
    for (auto [position, tag, velocity] : missiles) {
        sum += velocity.dx;
    }
    assert_true(sum == 3 + 90 * 9);
}

void a_world_survives_each_failed_allocation(void **) {
    test_fail_each_allocation(
        [](test_heap *heap, void *) {
            World world(test_heap_allocator(heap));
            auto bullets = world.make_pool({}, Position{});
            const gp::entity bullet = bullets.create(Position{1, 2});
            const bool added = world.add(bullet, Velocity{}) == GP_OK;
            assert_int_equal(world.has<Velocity>(bullet), added);
            std::size_t rows = 0;
            for (auto [position] : bullets) {
                rows += position.y == 2;
            }
            assert_int_equal(rows, world.is_live(bullet));
        },
        nullptr);
}

void warm_resources_allocate_nothing(void **) {
    test_heap heap = {};
    gp_arena_desc arena_desc = {};
    gp_size_classes_desc classes_desc = {};
    arena_desc.allocator = classes_desc.allocator = test_heap_allocator(&heap);
    gp::arena scratch(arena_desc);
    gp::size_classes nodes(classes_desc);
    std::size_t calls_when_warm = 0;
    for (int frame = 0; frame < 5; frame++, scratch.reset()) {
        std::pmr::vector<Position> visible(&scratch);
        std::pmr::map<int, std::pmr::string> names(&nodes);
        for (int i = 0; i < 500; i++) {
            visible.push_back({});
            names[i].assign(static_cast<std::size_t>(i), 'x');
        }
        assert_int_equal(reinterpret_cast<std::uintptr_t>(visible.data()) % 32, 0);
        assert_true(nodes.stats().live > 500);
        calls_when_warm = frame == 0 ? heap.calls : calls_when_warm;
    }
    assert_int_equal(heap.calls, calls_when_warm);
    assert_int_equal(nodes.stats().live, 0);
}

void a_full_arena_throws_bad_alloc(void **) {
    gp_arena_desc desc = {};
    desc.max_bytes = 1024;
    gp::arena scratch(desc);
    bool thrown = false;
    try {
        const gp::arena::scope rewinds(scratch);
        const std::pmr::vector<char> fits(1000, &scratch);
        const std::pmr::vector<char> does_not(1000, &scratch);
    } catch (const std::bad_alloc &) {
        thrown = true;
    }
    assert_true(thrown);
    assert_int_equal(scratch.stats().live, 0);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(an_array_may_copy_its_own_object_as_it_grows),
        cmocka_unit_test(leaving_a_query_in_any_way_ends_it),
        cmocka_unit_test(a_clear_forgets_only_its_own_pools_commands),
        cmocka_unit_test(a_world_may_be_replaced_in_a_loop_over_it),
        cmocka_unit_test(changes_in_a_loop_survive_each_failed_allocation),
        cmocka_unit_test(an_inner_loop_sees_what_the_outer_one_created),
        cmocka_unit_test(a_loop_without_memory_hides_no_entity_and_drops_no_destroy),
        cmocka_unit_test(a_full_rings_destroy_if_may_create),
        cmocka_unit_test(size_classes_refuse_a_second_return),
        cmocka_unit_test(an_arena_uses_its_allocators_whole_budget),
        cmocka_unit_test(queries_give_the_right_columns),
        cmocka_unit_test(a_world_survives_each_failed_allocation),
        cmocka_unit_test(warm_resources_allocate_nothing),
        cmocka_unit_test(a_full_arena_throws_bad_alloc),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
