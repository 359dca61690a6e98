/* gp::entity_pool: the entities of a gp::world that start with the same components. */
#ifndef GAMEPOOL_CPP_ENTITY_POOL_HPP
#define GAMEPOOL_CPP_ENTITY_POOL_HPP

#include <gamepool/cpp/query.hpp>

namespace gp {
namespace detail {

template <class World, class T> gp_ecs_value value_of(const T &value) noexcept {
    return {World::template component<T>(), std::is_empty_v<T> ? nullptr : &value};
}

} // namespace detail

/* Refers to a pool that its world owns, so copies share the pool. It follows the world
 * through a move. Once the world has ended or been assigned to, it is empty and makes nothing. */
template <class World, class... Members> class entity_pool {
  public:
    entity_pool() noexcept = default;

    /* An entity with the pool's starting values, except for those given. Null at max_live and when
     * memory runs out. If all are given, the starting values are not copied. */
    template <class... Given> entity create(const Given &...values) noexcept {
        static_assert(((detail::place_in<Given, Members...>() != 0) && ...),
                      "gp::entity_pool: its entities have no such component");
        /* A value may be another entity's component, which growth would move. */
        [[maybe_unused]] const std::tuple<Given...> copies(values...);
        gp_entity made = {0, 0};
        [[maybe_unused]] void *components[sizeof...(Members) + 1];
        constexpr bool all_given =
            ((std::is_empty_v<Members> || detail::place_in<Members, Given...>() != 0) && ...);
        const auto get = all_given ? gp_ecs_pool_get_raw : gp_ecs_pool_get;
        if (!is_open() || get(pool_, &made, components) != GP_OK) {
            return {};
        }
        (write(components[detail::place_in<Given, Members...>() - 1], std::get<Given>(copies)),
         ...);
        return world_->entities.stamp<gp_ecs>(made);
    }

    /* The same at the world's next flush. */
    template <class... Given> gp_status create_later(const Given &...values) noexcept {
        static_assert(((detail::place_in<Given, Members...>() != 0) && ...),
                      "gp::entity_pool: its entities have no such component");
        const gp_ecs_value list[] = {detail::value_of<World>(values)..., {}};
        return is_open() ? gp_ecs_defer_get(pool_, list, sizeof...(Given)) : status();
    }

    /* As gp_ecs_pool_return, gp_ecs_defer_return and gp_ecs_pool_return_all, but see gp::query for
     * what they do in a loop. */
    gp_status destroy(entity member) noexcept {
        return is_open() ? gp_ecs_pool_return(pool_, world_->entities.accept(member)) : status();
    }
    gp_status destroy_later(entity member) noexcept {
        return is_open() ? gp_ecs_defer_return(pool_, world_->entities.accept(member)) : status();
    }
    gp_status clear() noexcept {
        return is_open() ? gp_ecs_pool_return_all(pool_) : status();
    }
    /* `doomed` takes all the pool's components. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        return query<Members...>().destroy_if(std::move(doomed));
    }
    bool owns(entity which) const noexcept {
        return is_open() && gp_ecs_pool_contains(pool_, world_->entities.accept(which));
    }

    /* Over this pool's members. A range-for over the pool itself has all its components. */
    template <class... Terms> gp::query<World, Terms...> query() const noexcept {
        return {is_open() ? world_ : detail::world_link(), pool_};
    }
    auto begin() const noexcept {
        return query<Members...>().begin();
    }
    auto end() const noexcept {
        return query<Members...>().end();
    }

    [[nodiscard]] gp_status status() const noexcept {
        return status_ != GP_OK || is_open() ? status_ : GP_ERROR_STALE;
    }
    std::size_t size() const noexcept {
        return stats().live;
    }
    [[nodiscard]] bool empty() const noexcept {
        return size() == 0;
    }
    /* GP_ERROR_BUSY if it would move the rows that a loop stands on. */
    [[nodiscard]] gp_status prewarm(std::size_t capacity) noexcept {
        return is_open() ? gp_ecs_pool_prewarm(pool_, capacity) : status();
    }
    gp_status trim(std::size_t keep_idle = 0) noexcept {
        return is_open() ? gp_ecs_pool_trim(pool_, keep_idle) : status();
    }
    gp_stats stats() const noexcept {
        return is_open() ? gp_ecs_pool_stats(pool_) : gp_stats{};
    }
    gp_pool_ref ref() noexcept {
        return is_open() ? gp_ecs_pool_ref(pool_) : gp_pool_ref{};
    }
    gp_ecs_pool *native() const noexcept {
        return is_open() ? pool_ : nullptr;
    }

  private:
    friend World;
    entity_pool(const detail::world_link &world, const gp_ecs_pool_desc *desc) noexcept
        : world_(world) {
        status_ = gp_ecs_pool_create(detail::world_of(world), desc, &pool_);
    }
    bool is_open() const noexcept {
        return pool_ != nullptr && world_->world != nullptr;
    }
    template <class T> static void write(void *component, const T &value) noexcept {
        if constexpr (!std::is_empty_v<T>) {
            memcpy(component, &value, sizeof value);
        }
    }

    detail::world_link world_;
    gp_ecs_pool *pool_ = nullptr;
    gp_status status_ = GP_ERROR_STALE;
};

} // namespace gp

#endif
