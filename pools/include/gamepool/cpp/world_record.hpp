/* Private: what a gp::world shares with its pools and queries, which may outlive it. */
#ifndef GAMEPOOL_CPP_WORLD_RECORD_HPP
#define GAMEPOOL_CPP_WORLD_RECORD_HPP

#include <gamepool/cpp/handle.hpp>
#include <gamepool/cpp/link.hpp>
#include <gamepool/ecs_query.h>

namespace gp {

/* A handle that only a world takes. */
using entity = handle<gp_ecs>;

namespace detail {

/* A query that is running, in its world's list. */
struct world_loop {
    gp_ecs_query query;
    world_loop *next;
};

class world_record {
  public:
    /* A world that ends inside a loop over it keeps its memory until that loop ends, which
     * is at its next step. */
    void end_world() noexcept {
        ended_ = std::exchange(world, nullptr);
        for (world_loop *loop = loops_; loop != nullptr; loop = loop->next) {
            loop->query.count = 0;
        }
        release_if_unused();
    }
    void begin_loop(world_loop *loop) noexcept {
        loop->next = std::exchange(loops_, loop);
    }
    void end_loop(const world_loop *loop) noexcept {
        world_loop **at = &loops_;
        while (*at != loop) {
            at = &(*at)->next;
        }
        *at = loop->next;
        release_if_unused();
    }

    gp_ecs *world = nullptr; /* null once it has ended */
    issuer entities = issuer::next();
    std::size_t holders = 0;

  private:
    void release_if_unused() noexcept {
        if (ended_ != nullptr && loops_ == nullptr) {
            gp_ecs_destroy(std::exchange(ended_, nullptr));
        }
    }
    gp_ecs *ended_ = nullptr;
    world_loop *loops_ = nullptr;
};

using world_link = link<world_record>;

inline gp_ecs *world_of(const world_link &shared) noexcept {
    return shared ? shared->world : nullptr;
}

} // namespace detail
} // namespace gp

#endif
