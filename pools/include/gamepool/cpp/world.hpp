/* gp::world<Components...> and its pools of entities. An empty struct is a tag. The list numbers
 * the components, so that an engine and its plug-ins agree on them. For one thread at a time. */
#ifndef GAMEPOOL_CPP_WORLD_HPP
#define GAMEPOOL_CPP_WORLD_HPP

#include <gamepool/cpp/entity_pool.hpp>

namespace gp {

template <class... Components> class world {
    static_assert((std::is_trivially_copyable_v<Components> && ...),
                  "gp::world moves components with memcpy, so they must be trivially copyable; "
                  "keep others in a gp::handle_pool, and their handle in the component");

  public:
    template <class... Members> using pool = entity_pool<world, Members...>;

    world() noexcept : world(gp_allocator{}) {
    }
    explicit world(gp_allocator allocator) noexcept : shared_(detail::world_link::make()) {
        const gp_ecs_desc desc = {allocator};
        status_ = shared_ ? gp_ecs_create(&world_, &desc) : GP_ERROR_MEMORY;
        (add_type(std::is_empty_v<Components> ? 0 : sizeof(Components), alignof(Components)), ...);
        if (status_ != GP_OK) {
            gp_ecs_destroy(std::exchange(world_, nullptr));
            return;
        }
        gp_private_ecs_let_changes_wait(world_);
        shared_->world = world_;
        entities_ = shared_->entities;
    }
    world(world &&other) noexcept {
        take(other);
    }
    /* The old world's entities, pools and queries are stale in the new one. */
    world &operator=(world &&other) noexcept {
        if (this != &other) {
            if (world_ != nullptr && other.world_ != nullptr) {
                gp_private_ecs_succeed(other.world_, world_);
            }
            finish();
            take(other);
        }
        return *this;
    }
    ~world() {
        finish();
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
        return pool<Members...>(shared_, refused ? nullptr : &desc);
    }

    template <class... Terms> gp::query<world, Terms...> query() noexcept {
        return {shared_, nullptr};
    }
    /* Every component is const here. A loop still counts as a use by its thread. */
    template <class... Terms>
    gp::query<const world,
              std::conditional_t<std::is_same_v<Terms, entity>, entity, const Terms>...>
    query() const noexcept {
        return {shared_, nullptr};
    }
    /* world.destroy_if<Life>([](Life &life) { return --life.frames == 0; }); */
    template <class... Terms, class Predicate> std::size_t destroy_if(Predicate doomed) {
        return query<Terms...>().destroy_if(std::move(doomed));
    }

    /* As gp_ecs_component: the pointer lasts until the entity's table changes. */
    template <class T> T *get(entity which) noexcept {
        return static_cast<T *>(
            world_ != nullptr ? gp_ecs_component(world_, entities_.accept(which), component<T>())
                              : nullptr);
    }
    template <class T> const T *get(entity which) const noexcept {
        return const_cast<world *>(this)->get<T>(which);
    }
    template <class T> bool has(entity which) const noexcept {
        return world_ != nullptr && gp_ecs_has(world_, entities_.accept(which), component<T>());
    }
    bool is_live(entity which) const noexcept {
        return world_ != nullptr && gp_ecs_is_live(world_, entities_.accept(which));
    }

    /* As gp_ecs_despawn, gp_ecs_add and gp_ecs_remove, but see gp::query for what they do in a
     * loop. An add leaves a component that is already there as it was, and gives GP_ERROR_EXISTS
     * unless it waits. */
    gp_status destroy(entity which) noexcept {
        return call(gp_ecs_despawn, entities_.accept(which));
    }
    template <class T> [[nodiscard]] gp_status add(entity which, const T &value = {}) noexcept {
        return call(gp_ecs_add, entities_.accept(which), component<T>(),
                    detail::value_of<world>(value).data);
    }
    template <class T> gp_status remove(entity which) noexcept {
        return call(gp_ecs_remove, entities_.accept(which), component<T>());
    }

    /* The same at the next flush. */
    gp_status destroy_later(entity which) noexcept {
        return call(gp_ecs_defer_despawn, entities_.accept(which));
    }
    template <class T> gp_status add_later(entity which, const T &value = {}) noexcept {
        return call(gp_ecs_defer_add, entities_.accept(which), component<T>(),
                    detail::value_of<world>(value).data);
    }
    template <class T> gp_status remove_later(entity which) noexcept {
        return call(gp_ecs_defer_remove, entities_.accept(which), component<T>());
    }
    gp_status flush(std::size_t *skipped = nullptr) noexcept {
        return call(gp_ecs_flush, skipped);
    }

    /* Destroys the members of all its pools, and forgets what was queued for them. */
    gp_status clear() noexcept {
        return call(gp_ecs_return_all);
    }
    [[nodiscard]] gp_status status() const noexcept {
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
    void finish() noexcept {
        if (shared_) {
            shared_->end_world();
        }
    }
    void take(world &other) noexcept {
        shared_ = std::exchange(other.shared_, {});
        world_ = std::exchange(other.world_, nullptr);
        entities_ = other.entities_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
    }

    detail::world_link shared_;
    gp_ecs *world_ = nullptr; /* this and the issuer are the record's, kept near for get */
    detail::issuer entities_;
    gp_status status_ = GP_OK;
};

} // namespace gp

#endif
