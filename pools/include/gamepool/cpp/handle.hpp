/* gp::handle<T>: names a T without pointing at it. */
#ifndef GAMEPOOL_CPP_HANDLE_HPP
#define GAMEPOOL_CPP_HANDLE_HPP

#include <gamepool/cpp/common.hpp>

#include <functional>

namespace gp {
namespace detail {
class issuer;
}

/* Null by default. One that is not null may still be stale. A handle also remembers which pool gave
 * it, and is stale in any other and unequal to its handles. That part depends on how many pools the
 * process has made, so hashes, native() and pack() leave it out: send and save pack(), not the
 * bytes. A handle that is made from those knows no pool, and equals that of any pool with the same
 * bits. So keep it out of a set or map that holds handles from several pools. It still goes stale
 * at a clear, and when its pool is assigned to. */
template <class T> class handle {
  public:
    constexpr handle() noexcept = default;
    constexpr explicit handle(gp_handle untyped) noexcept : untyped_(untyped) {
    }
    constexpr explicit operator bool() const noexcept {
        return untyped_.generation != 0;
    }
    constexpr gp_handle native() const noexcept {
        return untyped_;
    }
    /* As gp_handle_pack and gp_handle_unpack. */
    std::uint64_t pack() const noexcept {
        return gp_handle_pack(untyped_);
    }
    static handle unpack(std::uint64_t packed) noexcept {
        return handle(gp_handle_unpack(packed));
    }
    friend bool operator==(handle a, handle b) noexcept {
        return gp_handle_equal(a.untyped_, b.untyped_) && !a.is_foreign_to(b);
    }
    friend bool operator!=(handle a, handle b) noexcept {
        return !(a == b);
    }
    friend bool operator<(handle a, handle b) noexcept {
        if (a.pack() != b.pack()) {
            return a.pack() < b.pack();
        }
        return a.is_foreign_to(b) && a.issuer_ < b.issuer_;
    }

  private:
    friend class detail::issuer;
    bool is_foreign_to(handle other) const noexcept {
        return issuer_ != other.issuer_ && issuer_ != 0 && other.issuer_ != 0 && *this;
    }
    gp_handle untyped_ = {0, 0};
    std::uint32_t issuer_ = 0; /* 0: not known */
};

namespace detail {

/* Stamps a pool's handles, and knows them again. Two pools that have had the same calls give the
 * same indices and generations, so those alone cannot tell a level from the one that replaced it.
 */
class issuer {
  public:
    static issuer next() noexcept {
        issuer made;
        made.number_ = gp_private_next_issuer();
        return made;
    }
    template <class T> handle<T> stamp(gp_handle untyped) const noexcept {
        handle<T> stamped(untyped);
        stamped.issuer_ = number_;
        return stamped;
    }
    /* Null for another pool's handle. */
    template <class T> gp_handle accept(handle<T> given) const noexcept {
        if (GP_PRIVATE_LIKELY(given.issuer_ == number_ || given.issuer_ == 0)) {
            return given.untyped_;
        }
        return {0, 0};
    }

  private:
    std::uint32_t number_ = 0;
};

} // namespace detail
} // namespace gp

namespace std {
template <class T> struct hash<gp::handle<T>> {
    size_t operator()(gp::handle<T> handle) const noexcept {
        return hash<uint64_t>()(handle.pack());
    }
};
} // namespace std

#endif
