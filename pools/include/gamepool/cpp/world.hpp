/* gp::world<Components...> and its pools of entities. An empty struct is a tag. The list numbers
 * the components, so that an engine and its plug-ins agree on them. For one thread at a time. */
#ifndef GAMEPOOL_CPP_WORLD_HPP
#define GAMEPOOL_CPP_WORLD_HPP

#include <gamepool/cpp/query.hpp>

namespace gp {
namespace detail {

template <class World, class T> gp_ecs_value value_of(const T &value) noexcept {
    return {World::template component<T>(), std::is_empty_v<T> ? nullptr : &value};
}

} // namespace detail

/* Refers to a pool that its world owns, so copies share the pool, and none outlives the world. */
template <class World, class... Members> class entity_pool {
  public:
    entity_pool() noexcept = default;

    /* An entity with the pool's starting values, except for those given. Null at max_live, when
     * memory runs out, and while a loop stands on this pool: use create_later there. */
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
        if (pool_ != nullptr && get(pool_, &made, components) == GP_OK) {
            (write(components[detail::place_in<Given, Members...>() - 1], std::get<Given>(copies)),
             ...);
        }
        return entity(made);
    }

    /* The same at the world's next flush. */
    template <class... Given> gp_status create_later(const Given &...values) noexcept {
        static_assert(((detail::place_in<Given, Members...>() != 0) && ...),
                      "gp::entity_pool: its entities have no such component");
        const gp_ecs_value list[] = {detail::value_of<World>(values)..., {}};
        return pool_ != nullptr ? gp_ecs_defer_get(pool_, list, sizeof...(Given)) : status_;
    }

    /* As gp_ecs_pool_return, gp_ecs_defer_return and gp_ecs_pool_return_all. */
    gp_status destroy(entity member) noexcept {
        return pool_ != nullptr ? gp_ecs_pool_return(pool_, member.native()) : status_;
    }
    gp_status destroy_later(entity member) noexcept {
        return pool_ != nullptr ? gp_ecs_defer_return(pool_, member.native()) : status_;
    }
    gp_status clear() noexcept {
        return pool_ != nullptr ? gp_ecs_pool_return_all(pool_) : status_;
    }
    bool owns(entity which) const noexcept {
        return pool_ != nullptr && gp_ecs_pool_contains(pool_, which.native());
    }

    /* Over this pool's members. A range-for over the pool itself has all its components. */
    template <class... Terms> gp::query<World, Terms...> query() const noexcept {
        return {pool_ != nullptr ? world_ : nullptr, pool_};
    }
    auto begin() const noexcept {
        return query<Members...>().begin();
    }
    auto end() const noexcept {
        return query<Members...>().end();
    }

    gp_status status() const noexcept {
        return status_;
    }
    std::size_t size() const noexcept {
        return stats().live;
    }
    gp_status prewarm(std::size_t capacity) noexcept {
        return pool_ != nullptr ? gp_ecs_pool_prewarm(pool_, capacity) : status_;
    }
    gp_status trim(std::size_t keep_idle = 0) noexcept {
        return pool_ != nullptr ? gp_ecs_pool_trim(pool_, keep_idle) : status_;
    }
    gp_stats stats() const noexcept {
        return pool_ != nullptr ? gp_ecs_pool_stats(pool_) : gp_stats{};
    }
    gp_pool_ref ref() noexcept {
        return pool_ != nullptr ? gp_ecs_pool_ref(pool_) : gp_pool_ref{};
    }
    gp_ecs_pool *native() const noexcept {
        return pool_;
    }

  private:
    friend World;
    entity_pool(gp_ecs *world, const gp_ecs_pool_desc *desc) noexcept : world_(world) {
        status_ = gp_ecs_pool_create(world, desc, &pool_);
    }
    template <class T> static void write(void *component, const T &value) noexcept {
        if constexpr (!std::is_empty_v<T>) {
            memcpy(component, &value, sizeof value);
        }
    }

    gp_ecs *world_ = nullptr;
    gp_ecs_pool *pool_ = nullptr;
    gp_status status_ = GP_ERROR_STALE;
};

template <class... Components> class world {
    static_assert((std::is_trivially_copyable_v<Components> && ...),
                  "gp::world moves components with memcpy, so they must be trivially copyable; "
                  "keep others in a gp::handle_pool, and their handle in the component");

  public:
    template <class... Members> using pool = entity_pool<world, Members...>;

    explicit world(gp_allocator allocator = {}) noexcept {
        const gp_ecs_desc desc = {allocator};
        status_ = gp_ecs_create(&world_, &desc);
        (add_type(std::is_empty_v<Components> ? 0 : sizeof(Components), alignof(Components)), ...);
        if (status_ != GP_OK) {
            gp_ecs_destroy(std::exchange(world_, nullptr));
        }
    }
    world(world &&other) noexcept
        : world_(std::exchange(other.world_, nullptr)),
          status_(std::exchange(other.status_, GP_ERROR_STALE)) {
    }
    world &operator=(world &&other) noexcept {
        world old(std::move(other));
        std::swap(world_, old.world_);
        std::swap(status_, old.status_);
        return *this;
    }
    ~world() {
        gp_ecs_destroy(world_);
    }

    /* A component's number, for the C calls. */
    template <class T> static constexpr gp_component component() noexcept {
        static_assert(detail::place_in<T, Components...>() != 0,
                      "gp::world: the type is not one of its components");
        return static_cast<gp_component>(detail::place_in<T, Components...>());
    }

    /* A pool whose entities start with these values. Its memory comes from the world's allocator;
     * max_idle, plain_malloc and an allocator of its own are refused. */
    template <class... Members>
    pool<Members...> make_pool(const options &given, const Members &...values) noexcept {
        const gp_ecs_value list[] = {detail::value_of<world>(values)..., {}};
        gp_ecs_pool_desc desc = {};
        desc.values = list;
        desc.value_count = sizeof...(Members);
        desc.capacity = given.capacity;
        desc.max_live = given.max_live;
        desc.growth_step = given.growth_step;
        desc.on_misuse = given.on_misuse;
        desc.user = given.user;
        const bool refused =
            given.max_idle != 0 || given.plain_malloc || given.allocator.allocate != nullptr;
        return pool<Members...>(world_, refused ? nullptr : &desc);
    }

    template <class... Terms> gp::query<world, Terms...> query() noexcept {
        return {world_, nullptr};
    }

    /* As gp_ecs_component: the pointer lasts until the entity's table changes. */
    template <class T> T *get(entity which) noexcept {
        return static_cast<T *>(
            world_ != nullptr ? gp_ecs_component(world_, which.native(), component<T>()) : nullptr);
    }
    template <class T> bool has(entity which) const noexcept {
        return world_ != nullptr && gp_ecs_has(world_, which.native(), component<T>());
    }
    bool is_live(entity which) const noexcept {
        return world_ != nullptr && gp_ecs_is_live(world_, which.native());
    }

    /* As gp_ecs_despawn, gp_ecs_add and gp_ecs_remove, which give GP_ERROR_BUSY during a loop. */
    gp_status destroy(entity which) noexcept {
        return call(gp_ecs_despawn, which.native());
    }
    template <class T> gp_status add(entity which, const T &value = {}) noexcept {
        return call(gp_ecs_add, which.native(), component<T>(),
                    detail::value_of<world>(value).data);
    }
    template <class T> gp_status remove(entity which) noexcept {
        return call(gp_ecs_remove, which.native(), component<T>());
    }

    /* The same at the next flush. */
    gp_status destroy_later(entity which) noexcept {
        return call(gp_ecs_defer_despawn, which.native());
    }
    template <class T> gp_status add_later(entity which, const T &value = {}) noexcept {
        return call(gp_ecs_defer_add, which.native(), component<T>(),
                    detail::value_of<world>(value).data);
    }
    template <class T> gp_status remove_later(entity which) noexcept {
        return call(gp_ecs_defer_remove, which.native(), component<T>());
    }
    gp_status flush(std::size_t *skipped = nullptr) noexcept {
        return call(gp_ecs_flush, skipped);
    }

    /* Returns the members of all its pools. */
    gp_status clear() noexcept {
        return call(gp_ecs_return_all);
    }
    gp_status status() const noexcept {
        return status_;
    }
    gp_ecs *native() const noexcept {
        return world_;
    }

  private:
    void add_type(std::size_t size, std::size_t alignment) noexcept {
        gp_component added = 0;
        if (status_ == GP_OK) {
            status_ = gp_ecs_register(world_, size, alignment, &added);
        }
    }
    template <class Call, class... Arguments>
    gp_status call(Call function, Arguments... arguments) noexcept {
        return world_ != nullptr ? function(world_, arguments...) : status_;
    }

    gp_ecs *world_ = nullptr;
    gp_status status_ = GP_OK;
};

} // namespace gp

#endif
