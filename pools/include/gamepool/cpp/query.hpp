/* gp::query: the entities of a gp::world that have some components, for range-for. */
#ifndef GAMEPOOL_CPP_QUERY_HPP
#define GAMEPOOL_CPP_QUERY_HPP

#include <gamepool/cpp/world_record.hpp>

#include <tuple>

namespace gp {
namespace detail {

/* Counted from 1; 0 if it is not in the list. */
template <class T, class... List> constexpr std::size_t place_in() noexcept {
    std::size_t place = 0;
    const bool found = ((place++, std::is_same_v<std::remove_const_t<T>, List>) || ...);
    return found ? place : 0;
}

/* A query that runs for as long as this exists, so that leaving a loop in any way ends it. */
class running_query {
  public:
    running_query(const world_link &shared, const gp_ecs_query_desc &desc) noexcept
        : shared_(shared) {
        gp_ecs_query_begin(world_of(shared), &desc, &loop_.query);
        if (shared_) {
            shared_->begin_loop(&loop_);
        }
    }
    running_query(const running_query &) = delete;
    running_query &operator=(const running_query &) = delete;
    ~running_query() {
        gp_ecs_query_end(&loop_.query);
        if (shared_) {
            shared_->end_loop(&loop_);
        }
    }
    /* The span's length, which is 0 once the world has ended. */
    std::size_t count() const noexcept {
        return loop_.query.count;
    }
    /* The next span's length, or 0 after the last. */
    std::size_t next() noexcept {
        return world_of(shared_) != nullptr && gp_ecs_query_next(&loop_.query) ? count() : 0;
    }
    /* nullptr for a tag or the entity, which have no column. */
    template <class Term> Term *column(std::size_t term) const noexcept {
        if constexpr (std::is_empty_v<Term> || std::is_same_v<Term, entity>) {
            return nullptr;
        } else {
            return static_cast<Term *>(gp_ecs_query_column(&loop_.query, term));
        }
    }
    template <class Term> decltype(auto) value(Term *column, std::size_t row) const noexcept {
        if constexpr (std::is_same_v<Term, entity>) {
            return shared_->entities.stamp<gp_ecs>(gp_ecs_query_entity(&loop_.query, row));
        } else if constexpr (std::is_empty_v<Term>) {
            return std::remove_const_t<Term>{};
        } else {
            return column[row];
        }
    }

    bool destroy(std::size_t row) const noexcept {
        gp_ecs *world = shared_->world;
        return world != nullptr &&
               gp_ecs_despawn(world, gp_ecs_query_entity(&loop_.query, row)) == GP_OK;
    }

  private:
    world_link shared_;
    world_loop loop_;
};

} // namespace detail

/* Each term is a component, which may be const, or gp::entity. A row is a tuple with a reference
 * for each component, and a value for the entity and for each tag:
 *
 *     for (auto [who, position] : world.query<gp::entity, Position>()) {}
 *
 * A destroy, add, remove, clear, trim or flush in a loop takes effect when the world's outermost
 * loop ends. A create takes effect at once: a loop that begins afterwards visits the new entity,
 * and a running one may or may not.
 *
 * A destroy or clear in a loop never fails for lack of memory. The other calls that wait may give
 * GP_ERROR_MEMORY, and so may the next flush, which otherwise finishes what was left undone. A loop
 * whose body assigns to the world ends after that row. */
template <class World, class... Terms> class query {
    static_assert(sizeof...(Terms) <= GP_ECS_MAX_TERMS, "gp::query: too many terms");
    static_assert((0 + ... + std::is_same_v<Terms, entity>) <= 1 &&
                      !(std::is_same_v<Terms, const entity> || ...),
                  "gp::query: name gp::entity once, without const");
    using columns = std::tuple<Terms *...>;

  public:
    struct sentinel {};

    /* Holds the running query, and so can be neither copied nor moved. */
    class iterator {
      public:
        explicit iterator(const query &of) noexcept : running_(of.world_, of.desc_) {
            next_span();
        }
        auto operator*() const noexcept {
            return std::apply(
                [this](Terms *...column) {
                    return std::tuple<decltype(running_.value(column, row_))...>(
                        running_.value(column, row_)...);
                },
                columns_);
        }
        iterator &operator++() noexcept {
            if (++row_ >= running_.count()) {
                next_span();
            }
            return *this;
        }
        bool operator!=(sentinel) const noexcept {
            return running_.count() != 0;
        }

      private:
        friend class query;
        void next_span() noexcept {
            row_ = 0;
            if (running_.next() != 0) {
                columns_ = columns_of(running_);
            }
        }
        detail::running_query running_;
        columns columns_;
        std::size_t row_ = 0;
    };

    iterator begin() const noexcept {
        return iterator(*this);
    }
    sentinel end() const noexcept {
        return {};
    }

    /* The same query, less the entities that have any of these components. */
    template <class... Absent> query without() const noexcept {
        static_assert(sizeof...(Absent) <= GP_ECS_MAX_TERMS, "gp::query: too many terms");
        query narrowed = *this;
        std::size_t term = 0;
        while (term < GP_ECS_MAX_TERMS && desc_.without[term] != 0) {
            term++;
        }
        if (term + sizeof...(Absent) > GP_ECS_MAX_TERMS) {
            narrowed.world_ = {}; /* it then has no rows */
        } else {
            ((narrowed.desc_.without[term++] = World::template component<Absent>()), ...);
        }
        return narrowed;
    }

    /* Calls visit(count, column...) for each run of rows, in a loop that compilers can vectorise.
     */
    template <class Visit> void each_span(Visit visit) const {
        static_assert(!(std::is_same_v<Terms, entity> || ...),
                      "gp::query: entities have no column");
        detail::running_query running(world_, desc_);
        while (const std::size_t count = running.next()) {
            std::apply([&](Terms *...column) { visit(count, column...); }, columns_of(running));
        }
    }

    /* Calls `doomed` with each row's terms, destroys the entities for which it gives true, and
     * gives their number. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) const {
        static_assert(!std::is_const_v<World>, "gp::query: the world is const");
        std::size_t count = 0;
        for (iterator each = begin(); each != end(); ++each) {
            auto row = *each;
            if (std::apply(doomed, row) && each.running_.destroy(each.row_)) {
                count++;
            }
        }
        return count;
    }

    /* Private: worlds and their pools make queries. */
    query(const detail::world_link &world, gp_ecs_pool *only) noexcept : world_(world) {
        std::size_t term = 0;
        (add_term<Terms>(term), ...);
        desc_.pool = only;
    }

  private:
    template <class Term> void add_term(std::size_t &term) noexcept {
        if constexpr (!std::is_same_v<Term, entity>) {
            desc_.with[term++] = World::template component<Term>();
        }
    }
    static columns columns_of(const detail::running_query &running) noexcept {
        return columns_of(running, std::index_sequence_for<Terms...>());
    }
    /* The C query has no term for the entity, so those after it are one place earlier. */
    template <std::size_t... Places>
    static columns columns_of([[maybe_unused]] const detail::running_query &running,
                              std::index_sequence<Places...>) noexcept {
        [[maybe_unused]] constexpr std::size_t skipped = detail::place_in<entity, Terms...>();
        return columns{running.column<Terms>(Places - (skipped != 0 && Places >= skipped))...};
    }

    detail::world_link world_;
    gp_ecs_query_desc desc_ = {};
};

} // namespace gp

#endif
