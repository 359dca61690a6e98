/* gp::pool<T>: the stack pool, with each object constructed when it is created and destructed when
 * it is destroyed. Addresses are stable. For one thread at a time. */
#ifndef GAMEPOOL_CPP_POOL_HPP
#define GAMEPOOL_CPP_POOL_HPP

#include <gamepool/cpp/stack_base.hpp>

namespace gp {

template <class T> class pool;

/* What pool<T>::make_unique gives. T may be incomplete, as in a node that owns its children. */
template <class T> using unique_ptr = std::unique_ptr<T, deleter<pool<T>>>;

template <class T> class pool : public detail::stack_base<pool<T>, T> {
    using base = detail::stack_base<pool<T>, T>;

  public:
    using unique_ptr = gp::unique_ptr<T>;

    pool() noexcept : pool(options{}) {
    }
    explicit pool(const options &given) noexcept : base(detail::describe<T>(given, true)) {
    }

    /* nullptr at max_live or when memory runs out. A constructor that throws costs no slot. */
    template <class... Arguments> T *create(Arguments &&...arguments) {
        gp_stack *stack = &this->stack_;
        void *slot = gp_stack_get(stack);
        return detail::construct_or<T>([=] { gp_stack_return(stack, slot); }, slot,
                                       std::forward<Arguments>(arguments)...);
    }

    /* The same with an owner, which is empty on failure. */
    template <class... Arguments> unique_ptr make_unique(Arguments &&...arguments) {
        return this->own([&] { return create(std::forward<Arguments>(arguments)...); });
    }

    /* As gp_stack_return. The destructor runs only if the object is accepted. */
    gp_status destroy(const T *object) noexcept {
        return end_slot(&this->stack_, detail::memory_of(object));
    }
    /* A subclass cannot have come from this pool: see poly_pool. */
    template <class Other, class = detail::if_other<Other, T>> gp_status destroy(Other *) = delete;

    /* As gp_stack_owns. */
    bool owns(const T *object) const noexcept {
        return gp_stack_owns(&this->stack_, object);
    }

  private:
    friend base;
    template <class, class> friend class detail::stack_iterator;

    static T *object_in(void *slot) noexcept {
        return detail::object_at<T>(slot);
    }
    static constexpr bool has_work_at_end() noexcept {
        return !std::is_trivially_destructible_v<T>;
    }
    static gp_status end_slot(gp_stack *stack, void *slot) noexcept {
        if constexpr (has_work_at_end()) {
            return gp_private_stack_end(stack, slot, detail::destruct<T>);
        } else {
            return gp_stack_return(stack, slot);
        }
    }
};

} // namespace gp

#endif
