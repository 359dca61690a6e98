/* What the C++ pools share: options, typed handles, and construction in place.
 *
 * No header here has a static variable. It would differ between an engine and its plug-ins, and
 * gcc would make it a unique symbol, which keeps a plug-in from being unloaded. */
#ifndef GAMEPOOL_CPP_COMMON_HPP
#define GAMEPOOL_CPP_COMMON_HPP

#include <gamepool/pool_desc.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>

namespace gp {

/* As in gp_pool_desc. The size and the alignment come from the type. */
struct options {
    std::size_t capacity = 0;
    std::size_t max_live = 0;
    std::size_t max_idle = 0;
    std::size_t growth_step = 0;
    /* Unset means true, except in a concurrent_pool, where checks cost more than malloc does. */
    std::optional<bool> checked = std::nullopt;
    bool plain_malloc = false;
    gp_allocator allocator = {};
    gp_misuse_hook *on_misuse = nullptr;
    void *user = nullptr;
};

/* The options that pool_tuning.h advises: gp::pool<Bullet> bullets{GP_TUNED(POOL_BULLET)}; */
#define GP_TUNED(type)                                                                             \
    ([] {                                                                                          \
        ::gp::options gp_private_tuned;                                                            \
        type##_APPLY(&gp_private_tuned);                                                           \
        return gp_private_tuned;                                                                   \
    }())

/* Names a T without pointing at it. Null by default. One that is not null may still be stale. */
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
        return gp_handle_equal(a.untyped_, b.untyped_);
    }
    friend bool operator!=(handle a, handle b) noexcept {
        return !(a == b);
    }
    friend bool operator<(handle a, handle b) noexcept {
        return a.pack() < b.pack();
    }

  private:
    gp_handle untyped_ = {0, 0};
};

/* Everything in this namespace is private. */
namespace detail {

inline gp_hooks misuse_hooks(gp_misuse_hook *on_misuse, void *user) noexcept {
    gp_hooks hooks = {};
    hooks.on_misuse = on_misuse;
    hooks.user = user;
    return hooks;
}

template <class T> gp_pool_desc describe(const options &given, bool checked_by_default) noexcept {
    gp_pool_desc desc = {};
    desc.object_size = sizeof(T);
    desc.alignment = alignof(T);
    desc.capacity = given.capacity;
    desc.max_live = given.max_live;
    desc.max_idle = given.max_idle;
    desc.growth_step = given.growth_step;
    desc.checked = given.checked.value_or(checked_by_default);
    desc.plain_malloc = given.plain_malloc;
    desc.allocator = given.allocator;
    desc.hooks = misuse_hooks(given.on_misuse, given.user);
    return desc;
}

/* With parentheses, or with braces for an aggregate. */
template <class T, class... Arguments> T *construct(void *memory, Arguments &&...arguments) {
    if constexpr (std::is_aggregate_v<T> && !std::is_constructible_v<T, Arguments...>) {
        return ::new (memory) T{std::forward<Arguments>(arguments)...};
    } else {
        return ::new (memory) T(std::forward<Arguments>(arguments)...);
    }
}

/* If the constructor throws, calls `undo` on the way out. Null memory gives nullptr. */
template <class T, class Undo, class... Arguments>
T *construct_or(Undo undo, void *memory, Arguments &&...arguments) {
    if (memory == nullptr) {
        return nullptr;
    }
    struct guard {
        Undo *pending;
        ~guard() {
            if (pending != nullptr) {
                (*pending)();
            }
        }
    } unless_built{&undo};
    T *object = construct<T>(memory, std::forward<Arguments>(arguments)...);
    unless_built.pending = nullptr;
    return object;
}

template <class T> T *object_at(void *memory) noexcept {
    return std::launder(static_cast<T *>(memory));
}

template <class T> void destruct(void *memory) noexcept {
    object_at<T>(memory)->~T();
}

template <class T> void *memory_of(T *object) noexcept {
    return const_cast<void *>(static_cast<const volatile void *>(object));
}

/* For a parameter that takes no conversion, such as from a subclass, whose pool is another. */
template <class Given, class T>
using if_other = std::enable_if_t<!std::is_same_v<std::remove_cv_t<Given>, std::remove_cv_t<T>>>;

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
