/* gp::owner: what every pool's make_unique gives. It is used like a std::unique_ptr, but its pool
 * can end the object too, and the owner is then empty. */
#ifndef GAMEPOOL_CPP_OWNER_HPP
#define GAMEPOOL_CPP_OWNER_HPP

#include <gamepool/cpp/roster.hpp>

#include <memory>

namespace gp {
namespace detail {
template <class Pool> class claim;
}

/* What an owner's get_deleter() gives: it destroys an object of the owner's pool, wherever that has
 * moved to. After the pool's clear or end it gives GP_ERROR_STALE. */
template <class Pool> class deleter {
  public:
    template <class T> gp_status operator()(T *object) const noexcept {
        if (!roster_ || roster_->clears != clears_) {
            return GP_ERROR_STALE;
        }
        return static_cast<typename Pool::base *>(roster_->pool)->destroy_object(object);
    }
    /* In a handle_pool, that of the owner's object. */
    auto handle() const noexcept {
        using object = typename Pool::value_type;
        return roster_ ? roster_->handles.template stamp<object>(handle_) : gp::handle<object>();
    }

  private:
    friend class detail::claim<Pool>;
    explicit deleter(const detail::ticket *of) noexcept {
        if (of != nullptr) {
            roster_ = of->from;
            clears_ = of->object.slot != nullptr ? roster_->clears : SIZE_MAX;
            handle_ = of->object.handle;
        }
    }

    detail::link<detail::roster> roster_;
    std::size_t clears_ = 0;
    gp_handle handle_ = {0, 0};
};

namespace detail {

/* An owner's tie to its pool. Exactly one call of `end` or `release` uses it up. */
template <class Pool> class claim {
  public:
    claim() noexcept = default;
    explicit claim(ticket *held) noexcept : ticket_(held) {
    }
    bool holds(const void * /*object*/) const noexcept {
        return ticket_->object.slot != nullptr;
    }
    void end(const void * /*object*/) const noexcept {
        const place object = ticket_->object;
        void *pool = ticket_->from->pool;
        roster::hand_in(ticket_);
        if (object.slot != nullptr) {
            static_cast<typename Pool::base *>(pool)->end_unowned(object);
        }
    }
    void release(const void *object) const noexcept {
        if (holds(object)) {
            ticket_->has_owner = false;
        } else {
            roster::hand_in(ticket_);
        }
    }
    std::uintptr_t key(const void * /*object*/) const noexcept {
        return reinterpret_cast<std::uintptr_t>(ticket_);
    }
    deleter<Pool> get_deleter() const noexcept {
        return deleter<Pool>(ticket_);
    }

  private:
    ticket *ticket_ = nullptr;
};

} // namespace detail

/* Only a pool's make_unique or adopt fills one, since a bare pointer does not say where to return
 * it. T may be incomplete, as in a node that owns its children. An owner takes about 64 bytes from
 * the C heap, except in a concurrent_pool. */
template <class T, class Pool> class owner {
    template <class Other>
    using if_converts = std::enable_if_t<std::is_convertible_v<Other *, T *>>;

  public:
    using element_type = T;
    using pointer = T *;
    using deleter_type = deleter<Pool>;

    owner() noexcept = default;
    owner(std::nullptr_t) noexcept { // NOLINT(google-explicit-constructor)
    }
    owner(owner &&other) noexcept
        : object_(std::exchange(other.object_, nullptr)), claim_(std::exchange(other.claim_, {})) {
    }
    template <class Other, class = if_converts<Other>>
    owner(owner<Other, Pool> &&other) noexcept // NOLINT(google-explicit-constructor)
        : object_(other.get()) {
        if (object_ != nullptr) {
            other.object_ = nullptr;
            claim_ = std::exchange(other.claim_, {});
        }
    }
    /* `other` may be a member of this one's object. */
    owner &operator=(owner &&other) noexcept {
        owner(std::move(other)).swap(*this);
        return *this;
    }
    ~owner() {
        reset();
    }

    /* nullptr once the object has ended, in whatever way. */
    T *get() const noexcept {
        return object_ != nullptr && claim_.holds(object_) ? object_ : nullptr;
    }
    T *operator->() const noexcept {
        return get();
    }
    T &operator*() const noexcept {
        return *get();
    }
    explicit operator bool() const noexcept {
        return get() != nullptr;
    }

    void reset(std::nullptr_t = nullptr) noexcept {
        if (T *object = std::exchange(object_, nullptr)) {
            std::exchange(claim_, {}).end(object);
        }
    }
    /* Leaves the object live in its pool, with no owner. */
    T *release() noexcept {
        T *held = get();
        if (T *object = std::exchange(object_, nullptr)) {
            std::exchange(claim_, {}).release(object);
        }
        return held;
    }
    void swap(owner &other) noexcept {
        std::swap(object_, other.object_);
        std::swap(claim_, other.claim_);
    }
    deleter<Pool> get_deleter() const noexcept {
        return claim_.get_deleter();
    }

    friend void swap(owner &a, owner &b) noexcept {
        a.swap(b);
    }
    friend bool operator==(const owner &a, const owner &b) noexcept {
        return a.get() == b.get();
    }
    friend bool operator!=(const owner &a, const owner &b) noexcept {
        return !(a == b);
    }
    /* This and the hash stay as they were when the object ends, so a set of owners stays in order.
     */
    friend bool operator<(const owner &a, const owner &b) noexcept {
        return a.key() < b.key();
    }

    /* Private: pools make owners. */
    owner(T *object, detail::claim<Pool> tie) noexcept : object_(object), claim_(tie) {
    }

  private:
    template <class, class> friend class owner;
    friend struct std::hash<owner>;
    std::uintptr_t key() const noexcept {
        return claim_.key(object_);
    }

    T *object_ = nullptr;
    detail::claim<Pool> claim_;
};

} // namespace gp

namespace std {
template <class T, class Pool> struct hash<gp::owner<T, Pool>> {
    size_t operator()(const gp::owner<T, Pool> &each) const noexcept {
        return hash<uintptr_t>()(each.key());
    }
};
} // namespace std

#endif
