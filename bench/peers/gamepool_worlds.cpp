/* gamepool's ECS pools, and the plain arrays that bound their iteration. */
#include "world.hpp"

#include <gamepool/gamepool.hpp>

namespace peers {
namespace {

template <gp_ecs_pool_mode mode> class Pooled {
  public:
    using Entity = gp_entity;
    static constexpr const char *name = mode == GP_ECS_POOL_TAG ? "ECS tag" : "ECS bit";
    static constexpr bool pooled = true;

    explicit Pooled(uint32_t count) {
        bool registered = gp_ecs_create(&world_, nullptr) == GP_OK;
        for (gp_ecs_value &value : values_) {
            registered = registered &&
                         gp_ecs_register(world_, sizeof(Position), 0, &value.component) == GP_OK;
        }
        gp_ecs_pool_desc desc = {};
        desc.values = values_;
        desc.value_count = 4;
        desc.mode = mode;
        desc.capacity = count;
        if (!registered || gp_ecs_pool_create(world_, &desc, &pool_) != GP_OK) {
            throw std::bad_alloc();
        }
        moving_.with[0] = values_[0].component;
        moving_.with[1] = values_[1].component;
    }
    Pooled(const Pooled &) = delete;
    ~Pooled() {
        gp_ecs_destroy(world_);
    }

    bool activate(Entity &entity, const Values &values) {
        void *components[4];
        if (gp_ecs_pool_get_raw(pool_, &entity, components) != GP_OK) {
            return false;
        }
        write(as_parts(components[0], components[1], components[2], components[3]), values);
        return true;
    }
    bool deactivate(Entity entity) {
        return gp_ecs_pool_return(pool_, entity) == GP_OK;
    }
    Parts parts(Entity entity) {
        const auto part = [&](size_t index) {
            return gp_ecs_component(world_, entity, values_[index].component);
        };
        return as_parts(part(0), part(1), part(2), part(3));
    }
    void move_active() {
        gp_ecs_query query;
        gp_ecs_query_begin(world_, &moving_, &query);
        while (gp_ecs_query_next(&query)) {
            move_all(static_cast<Position *>(gp_ecs_query_column(&query, 0)),
                     static_cast<Velocity *>(gp_ecs_query_column(&query, 1)), query.count);
        }
    }

  private:
    static Parts as_parts(void *position, void *velocity, void *health, void *look) {
        return {static_cast<Position *>(position), static_cast<Velocity *>(velocity),
                static_cast<Health *>(health), static_cast<Look *>(look)};
    }
    gp_ecs *world_ = nullptr;
    gp_ecs_pool *pool_ = nullptr;
    gp_ecs_value values_[4] = {};
    gp_ecs_query_desc moving_ = {};
};

class Wrapped {
  public:
    using Entity = gp::entity;
    static constexpr const char *name = "gp::world";
    static constexpr bool pooled = true;

    explicit Wrapped(uint32_t count)
        : pool_(world_.make_pool(with_capacity(count), Position{}, Velocity{}, Health{}, Look{})) {
    }
    bool activate(Entity &entity, const Values &values) {
        entity = pool_.create(values.position, values.velocity, values.health, values.look);
        return static_cast<bool>(entity);
    }
    bool deactivate(Entity entity) {
        return pool_.destroy(entity) == GP_OK;
    }
    Parts parts(Entity entity) {
        return {world_.get<Position>(entity), world_.get<Velocity>(entity),
                world_.get<Health>(entity), world_.get<Look>(entity)};
    }
    void move_active() {
        world_.query<Position, Velocity>().each_span(
            [](size_t count, Position *positions, Velocity *velocities) {
                move_all(positions, velocities, count);
            });
    }

  private:
    using Components = gp::world<Position, Velocity, Health, Look>;
    static gp::options with_capacity(uint32_t count) {
        gp::options options;
        options.capacity = count;
        return options;
    }
    Components world_;
    Components::pool<Position, Velocity, Health, Look> pool_;
};

/* Only the active half, with every row in use between steps. */
class PlainArrays {
  public:
    using Entity = uint32_t;
    static constexpr const char *name = "plain arrays";
    static constexpr bool pooled = false;

    explicit PlainArrays(uint32_t count)
        : positions_(count / 2), velocities_(count / 2), healths_(count / 2), looks_(count / 2) {
        for (Entity row = count / 2; row-- > 0;) {
            idle_.push_back(row);
        }
    }
    bool activate(Entity &entity, const Values &values) {
        entity = idle_.back();
        idle_.pop_back();
        write(parts(entity), values);
        return true;
    }
    bool deactivate(Entity entity) {
        idle_.push_back(entity);
        return true;
    }
    Parts parts(Entity row) {
        return {&positions_[row], &velocities_[row], &healths_[row], &looks_[row]};
    }
    void move_active() {
        move_all(positions_.data(), velocities_.data(), positions_.size());
    }

  private:
    std::vector<Position> positions_;
    std::vector<Velocity> velocities_;
    std::vector<Health> healths_;
    std::vector<Look> looks_;
    std::vector<Entity> idle_;
};

} // namespace
} // namespace peers

const pb_simulation *const pb_gamepool_worlds[] = {
    &peers::World<peers::Pooled<GP_ECS_POOL_TAG>>::simulation,
    &peers::World<peers::Pooled<GP_ECS_POOL_BIT>>::simulation,
    &peers::World<peers::Wrapped>::simulation, &peers::World<peers::PlainArrays>::simulation,
    nullptr};
