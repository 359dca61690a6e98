/* gp::poly_pool<Base, Size>: one stack pool for any subclass of Base that fits in Size bytes. It is
 * always checked. For one thread at a time. */
#ifndef GAMEPOOL_CPP_POLY_POOL_HPP
#define GAMEPOOL_CPP_POLY_POOL_HPP

#include <gamepool/cpp/stack_base.hpp>

#include <algorithm>

namespace gp {

/* The Size for a known set: gp::poly_pool<Projectile, gp::largest<Bullet, Missile>()> */
template <class... Types> constexpr std::size_t largest() noexcept {
    return (std::max)({sizeof(Types)...});
}

template <class Base, std::size_t Size, std::size_t Alignment = alignof(std::max_align_t)>
class poly_pool : public detail::stack_base<poly_pool<Base, Size, Alignment>, Base> {
    using base = detail::stack_base<poly_pool, Base>;

  public:
    /* An owner of a subclass converts to this, or to an owner of any other of its bases. */
    template <class T> using unique_ptr_to = std::unique_ptr<T, deleter<poly_pool>>;
    using unique_ptr = unique_ptr_to<Base>;

    poly_pool() noexcept : poly_pool(options{}) {
    }
    explicit poly_pool(const options &given) noexcept : base(describe(given)) {
        static_assert(std::has_virtual_destructor_v<Base>,
                      "gp::poly_pool: the base needs a virtual destructor");
    }

    /* As pool<T>::create. Until the constructor ends, do not walk or clear the pool. */
    template <class T, class... Arguments> T *create(Arguments &&...arguments) {
        static_assert(std::is_convertible_v<T *, Base *>, "gp::poly_pool: not a subclass");
        static_assert(sizeof(T) <= Size, "gp::poly_pool: the subclass is larger than the slots");
        static_assert(alignof(T) <= Alignment,
                      "gp::poly_pool: the subclass needs more alignment than the slots have");
        gp_stack *stack = &this->stack_;
        void *memory = gp_stack_get(stack);
        if (memory == nullptr) {
            return nullptr;
        }
        slot *made = ::new (memory) slot;
        T *object = detail::construct_or<T>([=] { gp_stack_return(stack, memory); }, made->bytes,
                                            std::forward<Arguments>(arguments)...);
        made->object = object;
        return object;
    }

    template <class T, class... Arguments> unique_ptr_to<T> make_unique(Arguments &&...arguments) {
        return this->own([&] { return create<T>(std::forward<Arguments>(arguments)...); });
    }

    /* As pool<T>::destroy, through a pointer to the object or to any of its bases. */
    template <class T> gp_status destroy(T *object) noexcept {
        static_assert(std::is_class_v<T>, "gp::poly_pool: destroy takes an object or its base");
        void *memory = gp_private_stack_holder(&this->stack_, object);
        return end_slot(&this->stack_, memory != nullptr ? memory : detail::memory_of(object));
    }

    /* Whether the address lies in a live object. O(1). */
    bool owns(const void *address) const noexcept {
        return gp_stack_owns(&this->stack_, gp_private_stack_holder(&this->stack_, address));
    }

  private:
    friend base;
    template <class, class> friend class detail::stack_iterator;

    struct slot {
        alignas(Alignment) unsigned char bytes[Size];
        Base *object; /* not at the start of `bytes` where it is a second base */
    };

    static gp_pool_desc describe(options given) noexcept {
        given.checked = true;
        return detail::describe<slot>(given, true);
    }
    static Base *object_in(void *memory) noexcept {
        return detail::object_at<slot>(memory)->object;
    }
    static constexpr bool has_work_at_end() noexcept {
        return true;
    }
    static gp_status end_slot(gp_stack *stack, void *memory) noexcept {
        return gp_private_stack_end(stack, memory, [](void *live) { object_in(live)->~Base(); });
    }
};

} // namespace gp

#endif
