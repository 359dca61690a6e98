/* gp::recycling_pool<T>: a stack pool whose objects stay constructed between uses, and so keep
 * their costly members, such as a vector's buffer. Each is default-constructed when the pool grows,
 * and destructed at a trim or at the pool's end. For one thread at a time. */
#ifndef GAMEPOOL_CPP_RECYCLING_POOL_HPP
#define GAMEPOOL_CPP_RECYCLING_POOL_HPP

#include <gamepool/cpp/stack_base.hpp>

namespace gp {

template <class T> class recycling_pool : public detail::stack_base<recycling_pool<T>, T> {
    using base = detail::stack_base<recycling_pool<T>, T>;

  public:
    using unique_ptr = std::unique_ptr<T, deleter<recycling_pool>>;

    recycling_pool() noexcept : recycling_pool(options{}) {
    }
    explicit recycling_pool(const options &given) noexcept
        : base(detail::describe<T>(given, true)) {
    }

    /* An object as its last user left it. nullptr at max_live, when memory runs out, and when the
     * constructor throws: an exception cannot pass through the C library. */
    T *acquire() noexcept {
        void *slot = gp_stack_get(&this->stack_);
        return slot != nullptr ? object_in(slot) : nullptr;
    }
    unique_ptr acquire_unique() noexcept {
        return this->own([this] { return acquire(); });
    }

    /* As gp_stack_return. No destructor runs, here or in clear. */
    gp_status release(const T *object) noexcept {
        return gp_stack_return(&this->stack_, detail::memory_of(object));
    }
    template <class Other, class = detail::if_other<Other, T>> gp_status release(Other *) = delete;

    bool owns(const T *object) const noexcept {
        return gp_stack_owns(&this->stack_, object);
    }

  private:
    friend base;
    friend class deleter<recycling_pool>;
    template <class, class> friend class detail::stack_iterator;

    void destroy(T *object) noexcept {
        release(object);
    }
    static T *object_in(void *slot) noexcept {
        return detail::object_at<T>(slot);
    }
    static constexpr bool has_work_at_end() noexcept {
        return false;
    }
    static bool build(void *slot, void *) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            detail::construct<T>(slot);
        } catch (...) {
            return false;
        }
#else
        detail::construct<T>(slot);
#endif
        return true;
    }
    static gp_hooks own_hooks(gp_hooks hooks) noexcept {
        hooks.construct = build;
        hooks.destruct = [](void *slot, void *) { detail::destruct<T>(slot); };
        return hooks;
    }
};

} // namespace gp

#endif
