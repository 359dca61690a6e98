/* gp::recycling_pool<T>: a stack pool whose objects stay constructed between uses, and so keep
 * their costly members, such as a vector's buffer. Each is default-constructed when the pool grows,
 * and destructed at a trim or at the pool's end. For one thread at a time. */
#ifndef GAMEPOOL_CPP_RECYCLING_POOL_HPP
#define GAMEPOOL_CPP_RECYCLING_POOL_HPP

#include <gamepool/cpp/stack_store.hpp>

namespace gp {
namespace detail {

template <class T> struct recycled_slots : plain_slots<T> {
    static constexpr bool destructs() noexcept {
        return false;
    }
    static constexpr bool recycles() noexcept {
        return !std::is_trivially_destructible_v<T> || !std::is_trivially_constructible_v<T>;
    }
    static gp_hooks with_hooks(gp_hooks hooks) noexcept {
        hooks.construct = build;
        hooks.destruct = [](void *slot, void *) { destruct<T>(slot); };
        return hooks;
    }
    static bool build(void *slot, void *) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            construct<T>(slot);
        } catch (...) {
            return false;
        }
#else
        construct<T>(slot);
#endif
        return true;
    }
};

} // namespace detail

/* The members that pool<T> has too do the same here, but release an object where it destroys one.
 * Assignment and the pool's end destruct the objects in the order of pool<T>::clear, where the idle
 * ones have no owner. */
template <class T>
class recycling_pool : public detail::pool_base<detail::stack_store<detail::recycled_slots<T>>> {
  public:
    using unique_ptr = owner<T, recycling_pool>;

    recycling_pool() noexcept : recycling_pool(options{}) {
    }
    explicit recycling_pool(const options &given) noexcept : recycling_pool::pool_base(given) {
    }

    /* An object as its last user left it. nullptr at max_live, when memory runs out, and when the
     * constructor throws: an exception cannot pass through the C library. */
    T *acquire() noexcept {
        detail::place made;
        return this->create_with(made, detail::object_at<T>);
    }
    unique_ptr acquire_unique() noexcept {
        return this->template make_owner<recycling_pool>(
            [this](detail::place &made) { return this->create_with(made, detail::object_at<T>); });
    }
    [[nodiscard]] unique_ptr adopt(T *object) noexcept {
        return this->template adopt_object<recycling_pool>(object);
    }

    /* As gp_stack_return. No destructor runs, here or in clear. */
    gp_status release(const T *object) noexcept {
        return this->destroy_object(object);
    }
    template <class Other, class = detail::if_other<Other, T>> gp_status release(Other *) = delete;

    bool owns(const T *object) const noexcept {
        return this->store_.is_live(this->store_.place_of(object));
    }
};

} // namespace gp

#endif
