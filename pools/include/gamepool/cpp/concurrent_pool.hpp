/* gp::concurrent_pool<T>: create and destroy from any thread. Its live objects cannot be walked,
 * since other threads are changing them. */
#ifndef GAMEPOOL_CPP_CONCURRENT_POOL_HPP
#define GAMEPOOL_CPP_CONCURRENT_POOL_HPP

#include <gamepool/concurrent.h>
#include <gamepool/cpp/owner.hpp>

namespace gp {

template <class T> class concurrent_pool;

/* Its owner may go to any thread and survives a move of the pool, but must end before the pool
 * does: a count that all threads shared would cost more than the pool saves. */
template <class T> class deleter<concurrent_pool<T>> {
  public:
    deleter() noexcept = default;
    explicit deleter(gp_concurrent *pool) noexcept : pool_(pool) {
    }
    void operator()(const T *object) const noexcept {
        give_back(object);
    }

  private:
    friend class concurrent_pool<T>;
    gp_status give_back(const T *object) const noexcept {
        if (pool_ == nullptr) {
            return GP_ERROR_BUSY;
        }
        if constexpr (std::is_trivially_destructible_v<T>) {
            return gp_concurrent_return(pool_, detail::memory_of(object));
        } else {
            return gp_private_concurrent_return(pool_, detail::memory_of(object),
                                                detail::destruct<T>);
        }
    }
    gp_concurrent *pool_ = nullptr;
};

/* The members that pool<T> has too do the same here. It is unchecked unless the options say so. */
template <class T> class concurrent_pool {
  public:
    using value_type = T;
    using unique_ptr = std::unique_ptr<T, deleter<concurrent_pool>>;

    concurrent_pool() noexcept : concurrent_pool(options{}) {
    }
    explicit concurrent_pool(const options &given) noexcept {
        const gp_pool_desc desc = detail::describe<T>(given, false);
        status_ = gp_concurrent_create(&pool_, &desc);
    }
    concurrent_pool(concurrent_pool &&other) noexcept
        : pool_(std::exchange(other.pool_, nullptr)),
          status_(std::exchange(other.status_, GP_ERROR_STALE)) {
    }
    concurrent_pool &operator=(concurrent_pool &&other) noexcept {
        concurrent_pool old(std::move(other));
        std::swap(pool_, old.pool_);
        std::swap(status_, old.status_);
        return *this;
    }
    /* Destructs the objects that are still live. No other thread may be using the pool. */
    ~concurrent_pool() {
        if (pool_ != nullptr) {
            gp_hooks hooks = {};
            hooks.on_leak = [](void *slot, void *) { detail::destruct<T>(slot); };
            gp_concurrent_set_hooks(pool_, &hooks);
            gp_concurrent_destroy(pool_);
        }
    }

    template <class... Arguments> T *create(Arguments &&...arguments) {
        gp_concurrent *pool = pool_;
        void *slot = pool != nullptr ? gp_concurrent_get(pool) : nullptr;
        return detail::construct_or<T>([=] { gp_concurrent_return(pool, slot); }, slot,
                                       std::forward<Arguments>(arguments)...);
    }
    template <class... Arguments> unique_ptr make_unique(Arguments &&...arguments) {
        return unique_ptr(create(std::forward<Arguments>(arguments)...),
                          deleter<concurrent_pool>(pool_));
    }
    gp_status destroy(const T *object) noexcept {
        return deleter<concurrent_pool>(pool_).give_back(object);
    }
    template <class Other, class = detail::if_other<Other, T>> gp_status destroy(Other *) = delete;

    gp_status status() const noexcept {
        return status_;
    }
    /* Exact once the threads are quiet. */
    std::size_t size() const noexcept {
        return stats().live;
    }
    gp_status prewarm(std::size_t capacity) noexcept {
        return pool_ != nullptr ? gp_concurrent_prewarm(pool_, capacity) : GP_ERROR_BUSY;
    }
    /* As gp_concurrent_flush. */
    void flush() noexcept {
        if (pool_ != nullptr) {
            gp_concurrent_flush(pool_);
        }
    }
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        return pool_ != nullptr ? gp_concurrent_trim(pool_, keep_idle) : 0;
    }
    gp_stats stats() const noexcept {
        return pool_ != nullptr ? gp_concurrent_stats(pool_) : gp_stats{};
    }
    gp_pool_ref ref() noexcept {
        return pool_ != nullptr ? gp_concurrent_ref(pool_) : gp_pool_ref{};
    }
    gp_status set_hooks(gp_misuse_hook *on_misuse = nullptr, void *user = nullptr) noexcept {
        const gp_hooks hooks = detail::misuse_hooks(on_misuse, user);
        return pool_ != nullptr ? gp_concurrent_set_hooks(pool_, &hooks) : GP_ERROR_BUSY;
    }

  private:
    gp_concurrent *pool_ = nullptr;
    gp_status status_ = GP_OK;
};

} // namespace gp

#endif
