/* gp::pool<T>: the stack pool, with each object constructed when it is created and destructed when
 * it is destroyed. Addresses are stable. For one thread at a time. Its loop, destroy_if, clear and
 * the other members that most pools share are in pool_base.hpp. */
#ifndef GAMEPOOL_CPP_POOL_HPP
#define GAMEPOOL_CPP_POOL_HPP

#include <gamepool/cpp/stack_store.hpp>

namespace gp {
namespace detail {

/* The members of gp::pool and gp::adaptive_pool. Pool is the one that derives from this. */
template <class Pool, class T, class Stack>
class object_pool : public pool_base<stack_store<plain_slots<T>, Stack>> {
  public:
    using unique_ptr = owner<T, Pool>;

    explicit object_pool(const options &given) noexcept : object_pool::pool_base(given) {
    }

    /* nullptr at max_live, when memory runs out, and during a clear or the pool's end. A
     * constructor that throws costs no slot. */
    template <class... Arguments> T *create(Arguments &&...arguments) {
        place made;
        return this->template create_in<T>(made, std::forward<Arguments>(arguments)...);
    }

    /* The same with an owner, which is empty on failure. */
    template <class... Arguments> unique_ptr make_unique(Arguments &&...arguments) {
        return this->template make_owner<Pool>([&](place &made) {
            return this->template create_in<T>(made, std::forward<Arguments>(arguments)...);
        });
    }

    /* An owner for a live object of this pool that has none. Anything else is a misuse, and gives
     * an empty owner. So does a lack of memory, and the object then stays live. */
    [[nodiscard]] unique_ptr adopt(T *object) noexcept {
        return this->template adopt_object<Pool>(object);
    }

    /* As gp_stack_return. The destructor runs only if the object is accepted, and its owner, if it
     * has one, is empty by then. GP_ERROR_BUSY for an object whose constructor is running. */
    gp_status destroy(const T *object) noexcept {
        return this->destroy_object(object);
    }
    /* A subclass cannot have come from this pool: see poly_pool. */
    template <class Other, class = if_other<Other, T>> gp_status destroy(Other *) = delete;

    /* As gp_stack_owns. */
    bool owns(const T *object) const noexcept {
        return this->store_.is_live(this->store_.place_of(object));
    }
};

} // namespace detail

template <class T> class pool : public detail::object_pool<pool<T>, T, detail::plain_stack> {
  public:
    pool() noexcept : pool(options{}) {
    }
    explicit pool(const options &given) noexcept : pool::object_pool(given) {
    }
};

/* What pool<T>::make_unique gives. */
template <class T> using unique_ptr = owner<T, pool<T>>;

} // namespace gp

#endif
