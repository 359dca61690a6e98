/* What the C++ pools share: options, and construction in place.
 *
 * No header here has a static variable. It would differ between an engine and its plug-ins, and
 * gcc would make it a unique symbol, which keeps a plug-in from being unloaded. */
#ifndef GAMEPOOL_CPP_COMMON_HPP
#define GAMEPOOL_CPP_COMMON_HPP

#include <gamepool/sizes.h>

#include <cstddef>
#include <cstdint>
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
    /* Unset means true, except in a concurrent_pool, which has a cheaper check of its own. An
     * unchecked single-threaded pool cannot tell that a destructor is running. The first loop over
     * it turns its checks on. */
    std::optional<bool> checked = std::nullopt;
    bool plain_malloc = false;
    gp_allocator allocator = {};
    gp_misuse_hook *on_misuse = nullptr;
    void *user = nullptr;
    /* The capacity worth keeping. Only an adaptive_pool and a ring use it. */
    std::size_t max_capacity = 0;
};

/* The options that pool_tuning.h advises: gp::pool<Bullet> bullets{GP_TUNED(POOL_BULLET)}; */
#define GP_TUNED(type)                                                                             \
    ([] {                                                                                          \
        ::gp::options gp_private_tuned;                                                            \
        type##_APPLY(&gp_private_tuned);                                                           \
        return gp_private_tuned;                                                                   \
    }())

/* Between these, gcc does not warn of reading what may never have been set. */
#if defined(__GNUC__) && !defined(__clang__)
#define GP_PRIVATE_BEGIN_UNSET_READS                                                               \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"")
#define GP_PRIVATE_END_UNSET_READS _Pragma("GCC diagnostic pop")
#else
#define GP_PRIVATE_BEGIN_UNSET_READS
#define GP_PRIVATE_END_UNSET_READS
#endif

/* Everything in this namespace is private. */
namespace detail {

inline gp_hooks misuse_hooks(gp_misuse_hook *on_misuse, void *user) noexcept {
    gp_hooks hooks = {};
    hooks.on_misuse = on_misuse;
    hooks.user = user;
    return hooks;
}

/* For the mistakes that only the C++ classes can see. */
struct misuse_reporter {
    gp_misuse_hook *on_misuse = nullptr;
    void *user = nullptr;

    gp_status report(gp_misuse misuse) const noexcept {
        if (on_misuse != nullptr) {
            on_misuse(&misuse, user);
        }
        return misuse.status;
    }
};

/* Under the sanitizers, gcc takes an empty optional's value for one that is read. */
GP_PRIVATE_BEGIN_UNSET_READS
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
GP_PRIVATE_END_UNSET_READS

/* With parentheses, or with braces for an aggregate. A constant is none any more once it has been
 * forwarded, so braces would refuse 0 for a float; C++20's parentheses take it too. */
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wimplicit-int-float-conversion"
#elif defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wconversion"
#endif
template <class T, class... Arguments> T *construct(void *memory, Arguments &&...arguments) {
    if constexpr (std::is_aggregate_v<T> && !std::is_constructible_v<T, Arguments...>) {
        return ::new (memory) T{std::forward<Arguments>(arguments)...};
    } else {
        return ::new (memory) T(std::forward<Arguments>(arguments)...);
    }
}
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif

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

/* What GP_APPLY_SIZES does with gp::options. */
GP_PRIVATE_DEFINE_SIZE(options, gp::options) {
    GP_PRIVATE_SIZE_GROWING;
    desc->max_capacity = gp_private_size_kept(initial, max);
}

#endif
