/* What lets a std::unique_ptr give its object back to a pool that may since have been moved,
 * cleared or ended. */
#ifndef GAMEPOOL_CPP_OWNER_HPP
#define GAMEPOOL_CPP_OWNER_HPP

#include <gamepool/cpp/common.hpp>

#include <memory>

namespace gp {
namespace detail {

/* A pool and its owning pointers share one small record, which says where the pool is. */
class shared_pool_ptr {
  public:
    shared_pool_ptr() noexcept = default;
    shared_pool_ptr(const shared_pool_ptr &other) noexcept : shared_(other.shared_) {
        if (shared_ != nullptr) {
            shared_->holders++;
        }
    }
    shared_pool_ptr(shared_pool_ptr &&other) noexcept
        : shared_(std::exchange(other.shared_, nullptr)) {
    }
    shared_pool_ptr &operator=(shared_pool_ptr other) noexcept {
        std::swap(shared_, other.shared_);
        return *this;
    }
    ~shared_pool_ptr() {
        if (shared_ != nullptr && --shared_->holders == 0) {
            forget(shared_);
        }
    }

    void *pool() const noexcept {
        return shared_ != nullptr ? shared_->pool : nullptr;
    }

    /* The rest is for the pool's own link. This one is false if memory ran out. */
    bool open(void *pool) noexcept {
        if (shared_ == nullptr) {
            shared_ = new (std::nothrow) record{pool, 1};
        }
        return shared_ != nullptr;
    }
    void follow(void *pool) noexcept {
        if (shared_ != nullptr) {
            shared_->pool = pool;
        }
    }
    /* Leaves today's owners with no pool, since their objects are about to end. */
    void disown() noexcept {
        if (shared_ != nullptr && shared_->holders > 1) {
            shared_->pool = nullptr;
            shared_->holders--;
            shared_ = nullptr;
        }
    }

  private:
    struct record {
        void *pool;
        std::size_t holders;
    };
    /* Apart, or gcc 12 takes two links' ends in a row for a use after free. */
    GP_PRIVATE_NOINLINE static void forget(record *shared) noexcept {
        delete shared;
    }
    record *shared_ = nullptr;
};

} // namespace detail

/* Of a pool's owning pointers. Once the pool has been cleared or has ended, it does nothing. */
template <class Pool> class deleter {
  public:
    deleter() noexcept = default;
    explicit deleter(detail::shared_pool_ptr link) noexcept : link_(std::move(link)) {
    }
    template <class T> void operator()(T *object) const noexcept {
        if (void *pool = link_.pool()) {
            static_cast<Pool *>(pool)->destroy(object);
        }
    }

  private:
    detail::shared_pool_ptr link_;
};

} // namespace gp

#endif
