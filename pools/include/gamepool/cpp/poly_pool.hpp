/* gp::poly_pool<Base, Size>: one stack pool for any subclass of Base that fits in Size bytes. It is
 * always checked. For one thread at a time. */
#ifndef GAMEPOOL_CPP_POLY_POOL_HPP
#define GAMEPOOL_CPP_POLY_POOL_HPP

#include <gamepool/cpp/stack_store.hpp>

#include <algorithm>

namespace gp {

/* The Size for a known set: gp::poly_pool<Projectile, gp::largest<Bullet, Missile>()> */
template <class... Types> constexpr std::size_t largest() noexcept {
    return (std::max)({sizeof(Types)...});
}

namespace detail {

template <class Base, std::size_t Size, std::size_t Alignment>
struct poly_slots : plain_slots<Base> {
    /* The subclass, and then a pointer to its Base, which need not be at its start. */
    struct layout {
        alignas(Alignment) unsigned char bytes[Size];
        Base *object;
    };

    static void note_base(void *slot, Base *object) noexcept {
        ::new (static_cast<unsigned char *>(slot) + offsetof(layout, object)) Base *(object);
    }
    static Base *object_in(void *slot) noexcept {
        return *object_at<Base *>(static_cast<unsigned char *>(slot) + offsetof(layout, object));
    }
    static constexpr std::size_t stride() noexcept {
        return sizeof(layout);
    }
    static constexpr bool destructs() noexcept {
        return true;
    }
    static void end_object(void *slot) noexcept {
        object_in(slot)->~Base();
    }
    static void *slot_of(const gp_stack *stack, void *address) noexcept {
        void *slot = gp_private_stack_holder(stack, address);
        return slot != nullptr ? slot : address;
    }
    static gp_pool_desc describe_slots(options given) noexcept {
        given.checked = true;
        return describe<layout>(given, true);
    }
};

} // namespace detail

/* The members that pool<T> has too do the same here. */
template <class Base, std::size_t Size, std::size_t Alignment = alignof(std::max_align_t)>
class poly_pool
    : public detail::pool_base<detail::stack_store<detail::poly_slots<Base, Size, Alignment>>> {
  public:
    /* An owner of a subclass converts to this, or to an owner of any other of its bases. */
    template <class T> using unique_ptr_to = owner<T, poly_pool>;
    using unique_ptr = unique_ptr_to<Base>;

    poly_pool() noexcept : poly_pool(options{}) {
    }
    explicit poly_pool(const options &given) noexcept : poly_pool::pool_base(given) {
        static_assert(std::has_virtual_destructor_v<Base>,
                      "gp::poly_pool: the base needs a virtual destructor");
    }

    template <class T, class... Arguments> T *create(Arguments &&...arguments) {
        detail::place made;
        return create_subclass<T>(made, std::forward<Arguments>(arguments)...);
    }
    template <class T, class... Arguments> unique_ptr_to<T> make_unique(Arguments &&...arguments) {
        return this->template make_owner<poly_pool>([&](detail::place &made) {
            return create_subclass<T>(made, std::forward<Arguments>(arguments)...);
        });
    }

    /* These take a pointer to the object or to any of its bases. */
    template <class T> [[nodiscard]] unique_ptr_to<T> adopt(T *object) noexcept {
        return this->template adopt_object<poly_pool>(object);
    }
    template <class T> gp_status destroy(T *object) noexcept {
        static_assert(std::is_class_v<T>, "gp::poly_pool: destroy takes an object or its base");
        return this->destroy_object(object);
    }

    /* Whether the address lies in a live object. O(1). */
    bool owns(const void *address) const noexcept {
        return this->store_.is_live(this->store_.place_of(address));
    }

  private:
    template <class T, class... Arguments>
    T *create_subclass(detail::place &made, Arguments &&...arguments) {
        static_assert(std::is_convertible_v<T *, Base *>, "gp::poly_pool: not a subclass");
        static_assert(sizeof(T) <= Size, "gp::poly_pool: the subclass is larger than the slots");
        static_assert(alignof(T) <= Alignment,
                      "gp::poly_pool: the subclass needs more alignment than the slots have");
        T *object = this->template create_in<T>(made, std::forward<Arguments>(arguments)...);
        if (object != nullptr) {
            this->store_.note_base(made.slot, object);
        }
        return object;
    }
};

} // namespace gp

#endif
