/* Entities pooled in EnTT, by an empty tag on the inactive ones. */
#include "world.hpp"

#ifdef HAVE_ENTT
#include <entt/entity/registry.hpp>

namespace peers {
namespace {

struct Inactive {};

/* Storages are looked up once, as its manual advises for hot code. A view is the cheaper to change,
 * and an owning group the faster to iterate. */
template <bool grouped> class Entt {
  public:
    using Entity = entt::entity;
    static constexpr const char *name = grouped ? "EnTT group" : "EnTT tag";
    static constexpr bool pooled = true;

    explicit Entt(uint32_t count) : idle_(count) {
        if constexpr (grouped) {
            static_cast<void>(moving());
        }
        registry_.create(idle_.rbegin(), idle_.rend());
        inactive_.insert(idle_.rbegin(), idle_.rend());
        positions_.insert(idle_.rbegin(), idle_.rend());
        velocities_.insert(idle_.rbegin(), idle_.rend());
        healths_.insert(idle_.rbegin(), idle_.rend());
        looks_.insert(idle_.rbegin(), idle_.rend());
    }
    bool activate(Entity &entity, const Values &values) {
        entity = idle_.back();
        idle_.pop_back();
        inactive_.erase(entity);
        write(parts(entity), values);
        return true;
    }
    bool deactivate(Entity entity) {
        inactive_.emplace(entity);
        idle_.push_back(entity);
        return true;
    }
    Parts parts(Entity entity) {
        return {&positions_.get(entity), &velocities_.get(entity), &healths_.get(entity),
                &looks_.get(entity)};
    }
    void move_active() {
        moving().each(
            [](Position &position, const Velocity &velocity) { move(position, velocity); });
    }

  private:
    auto moving() {
        if constexpr (grouped) {
            return registry_.group<Position, Velocity>(entt::get<>, entt::exclude<Inactive>);
        } else {
            return registry_.view<Position, Velocity>(entt::exclude<Inactive>);
        }
    }
    template <class Component> using Storage = entt::registry::storage_for_type<Component>;
    entt::registry registry_;
    Storage<Inactive> &inactive_ = registry_.storage<Inactive>();
    Storage<Position> &positions_ = registry_.storage<Position>();
    Storage<Velocity> &velocities_ = registry_.storage<Velocity>();
    Storage<Health> &healths_ = registry_.storage<Health>();
    Storage<Look> &looks_ = registry_.storage<Look>();
    std::vector<Entity> idle_;
};

} // namespace
} // namespace peers
#endif

const pb_simulation *const pb_peer_worlds[] = {
#ifdef HAVE_ENTT
    &peers::World<peers::Entt<false>>::simulation, &peers::World<peers::Entt<true>>::simulation,
#endif
    nullptr};
