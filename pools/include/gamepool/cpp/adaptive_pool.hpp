/* gp::adaptive_pool<T>: a gp::pool that sizes itself from its recent peaks, as gp_adaptive does. It
 * keeps at most options.max_capacity objects, and refuses max_idle. For one thread at a time. */
#ifndef GAMEPOOL_CPP_ADAPTIVE_POOL_HPP
#define GAMEPOOL_CPP_ADAPTIVE_POOL_HPP

#include <gamepool/adaptive.h>
#include <gamepool/cpp/pool.hpp>

namespace gp {
namespace detail {

class adaptive_stack {
  public:
    gp_status init(const gp_pool_desc &objects, const options &given) noexcept {
        gp_adaptive_desc desc = {};
        desc.pool = objects;
        desc.max_capacity = given.max_capacity;
        const gp_status status = gp_adaptive_init(&pool_, &desc);
        if (status != GP_OK) {
            gp_stack_init(stack(), nullptr);
        }
        return status;
    }
    gp_stack *stack() noexcept {
        return &pool_.stack;
    }
    void *get_slot() noexcept {
        return gp_adaptive_get(&pool_);
    }
    gp_status prewarm(std::size_t capacity) noexcept {
        return gp_adaptive_prewarm(&pool_, capacity);
    }
    std::size_t trim(std::size_t keep_idle) noexcept {
        return gp_adaptive_trim(&pool_, keep_idle);
    }
    gp_pool_ref ref() noexcept {
        return gp_adaptive_ref(&pool_);
    }
    gp_status update(double elapsed_s) noexcept {
        return gp_adaptive_update(&pool_, elapsed_s);
    }

  private:
    gp_adaptive pool_;
};

} // namespace detail

template <class T>
class adaptive_pool : public detail::object_pool<adaptive_pool<T>, T, detail::adaptive_stack> {
  public:
    adaptive_pool() noexcept : adaptive_pool(options{}) {
    }
    explicit adaptive_pool(const options &given) noexcept : adaptive_pool::object_pool(given) {
    }

    /* As gp_adaptive_update: call it once a frame. */
    gp_status update(double elapsed_s) noexcept {
        const bool is_open = !this->store_.stack()->store.closing;
        return is_open ? this->store_.update(elapsed_s) : this->status();
    }
};

} // namespace gp

#endif
