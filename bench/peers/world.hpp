/* The ECS work, written once: four 16-byte components, with half of the entities active. */
#ifndef BENCH_PEERS_WORLD_HPP
#define BENCH_PEERS_WORLD_HPP

#include "micro/order.h"
#include "peers.h"

#include <cstring>
#include <memory>
#include <vector>

namespace peers {

struct Position {
    float x, y, z, w;
};
struct Velocity {
    float x, y, z, w;
};
struct Health {
    uint32_t slot, serial, points, armour;
};
struct Look {
    uint32_t sprite, colour, layer, frame;
};

struct Values {
    Position position;
    Velocity velocity;
    Health health;
    Look look;
};

struct Parts {
    Position *position;
    Velocity *velocity;
    Health *health;
    Look *look;
};

inline void write(Parts parts, const Values &values) {
    *parts.position = values.position;
    *parts.velocity = values.velocity;
    *parts.health = values.health;
    *parts.look = values.look;
}

inline void move(Position &position, const Velocity &velocity) {
    position = {position.x + velocity.x, position.y + velocity.y, position.z + velocity.z,
                position.w + velocity.w};
}

inline void move_all(Position *__restrict positions, const Velocity *__restrict velocities,
                     size_t count) {
    for (size_t row = 0; row < count; row++) {
        move(positions[row], velocities[row]);
    }
}

/* A Store has an Entity type, and activate, deactivate, parts and move_active. */
template <class Store> class World {
  public:
    explicit World(uint32_t count)
        : store_(count), active_(count / 2), bursts_(128 + count / 2 * 4 / PB_BURST),
          picks_(pb_order_bursts(bursts_, count / 2)) {
    }

    static void *create(uint32_t count) {
        auto world = std::make_unique<World>(count);
        return world->populate(count) ? world.release() : nullptr;
    }

    static void destroy(void *state) {
        delete static_cast<World *>(state);
    }

    [[gnu::flatten]] static bool churn(void *state) {
        World &world = *static_cast<World *>(state);
        const uint32_t *picks = world.picks_ + world.serial_ % world.bursts_ * PB_BURST;
        const uint32_t serial = ++world.serial_;
        bool succeeded = true;
        for (size_t i = 0; i < PB_BURST; i++) {
            succeeded &= world.store_.deactivate(world.active_[picks[i]]);
        }
        for (size_t i = 0; succeeded && i < PB_BURST; i++) {
            succeeded = world.activate(world.active_[picks[i]], picks[i], serial);
        }
        return succeeded;
    }

    [[gnu::flatten]] static bool iterate(void *state) {
        static_cast<World *>(state)->store_.move_active();
        return true;
    }

    static uint64_t checksum(void *state) {
        World &world = *static_cast<World *>(state);
        uint64_t sum = 0;
        for (const Entity entity : world.active_) {
            const Parts parts = world.store_.parts(entity);
            const void *const components[] = {parts.position, parts.velocity, parts.health,
                                              parts.look};
            for (const void *component : components) {
                uint64_t words[2];
                std::memcpy(words, component, sizeof words);
                sum = (sum * 31 + words[0]) * 31 + words[1];
            }
        }
        return sum;
    }

    static constexpr pb_simulation simulation = {Store::name, create,  destroy,
                                                 churn,       iterate, checksum};

  private:
    using Entity = typename Store::Entity;

    bool activate(Entity &entity, uint32_t slot, uint32_t serial) {
        return store_.activate(entity, {{static_cast<float>(slot), 0, 0, 0},
                                        {1, 2, 3, 0},
                                        {slot, serial, 100, 0},
                                        {7, 0xffffffff, 1, 0}});
    }

    /* Activates every entity, then deactivates a random half. Plain arrays hold that half alone. */
    bool populate(uint32_t count) {
        const uint32_t *slots = pb_order_shuffled(count);
        const size_t kept = active_.size();
        bool succeeded = true;
        active_.resize(count);
        for (const uint32_t *slot = slots; succeeded && slot < slots + count; slot++) {
            succeeded = (*slot >= kept && !Store::pooled) || activate(active_[*slot], *slot, 0);
        }
        for (size_t slot = kept; Store::pooled && slot < count; slot++) {
            succeeded = succeeded && store_.deactivate(active_[slot]);
        }
        active_.resize(kept);
        return succeeded;
    }

    Store store_;
    std::vector<Entity> active_;
    size_t bursts_;
    const uint32_t *picks_;
    uint32_t serial_ = 0;
};

} // namespace peers

#endif
