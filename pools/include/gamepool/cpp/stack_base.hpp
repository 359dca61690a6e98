/* What the C++ pools over a gp_stack share. */
#ifndef GAMEPOOL_CPP_STACK_BASE_HPP
#define GAMEPOOL_CPP_STACK_BASE_HPP

#include <gamepool/cpp/owner.hpp>
#include <gamepool/stack.h>

#include <iterator>

namespace gp::detail {

/* Pool::object_in turns a slot into its object. */
template <class Pool, class T> class stack_iterator {
  public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::remove_const_t<T>;
    using difference_type = std::ptrdiff_t;
    using pointer = T *;
    using reference = T &;

    stack_iterator() noexcept = default;
    explicit stack_iterator(gp_stack *stack) noexcept : stack_(stack) {
        ++*this;
    }
    T &operator*() const noexcept {
        return *Pool::object_in(slot_);
    }
    T *operator->() const noexcept {
        return Pool::object_in(slot_);
    }
    stack_iterator &operator++() noexcept {
        slot_ = gp_stack_next(stack_, &walk_);
        return *this;
    }
    stack_iterator operator++(int) noexcept {
        stack_iterator before = *this;
        ++*this;
        return before;
    }
    friend bool operator==(const stack_iterator &a, const stack_iterator &b) noexcept {
        return a.slot_ == b.slot_;
    }
    friend bool operator!=(const stack_iterator &a, const stack_iterator &b) noexcept {
        return a.slot_ != b.slot_;
    }

  private:
    gp_stack *stack_ = nullptr;
    gp_walk walk_ = {};
    void *slot_ = nullptr;
};

/* Pool is the class that derives from this. It has object_in, and end_slot to return one slot. */
template <class Pool, class T> class stack_base {
  public:
    using value_type = T;
    using iterator = stack_iterator<Pool, T>;
    using const_iterator = stack_iterator<Pool, const T>;

    stack_base(const stack_base &) = delete;
    stack_base &operator=(const stack_base &) = delete;

    /* GP_OK, or why the pool could not be made. GP_ERROR_STALE once it has been moved from. */
    gp_status status() const noexcept {
        return status_;
    }
    std::size_t size() const noexcept {
        return stats().live;
    }
    bool empty() const noexcept {
        return size() == 0;
    }

    /* The live objects, as gp_stack_next gives them: any may be destroyed on the way. */
    iterator begin() noexcept {
        return iterator(&stack_);
    }
    iterator end() noexcept {
        return {};
    }
    const_iterator begin() const noexcept {
        return const_iterator(&stack_);
    }
    const_iterator end() const noexcept {
        return {};
    }

    /* Ends every live object, those of owning pointers too, and keeps the memory. */
    void clear() noexcept {
        link_.disown();
        if constexpr (Pool::has_work_at_end()) {
            for (bool found = true; found; link_.disown()) { /* a destructor may create more */
                found = false;
                gp_walk walk = {};
                while (void *slot = gp_stack_next(&stack_, &walk)) {
                    found = true;
                    Pool::end_slot(&stack_, slot);
                }
            }
        } else {
            gp_stack_return_all(&stack_);
        }
    }

    /* As the C calls of these names. A reference lasts until the pool is moved or ends. */
    gp_status prewarm(std::size_t capacity) noexcept {
        return gp_stack_prewarm(&stack_, capacity);
    }
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        return gp_stack_trim(&stack_, keep_idle);
    }
    gp_stats stats() const noexcept {
        return gp_stack_stats(&stack_);
    }
    gp_pool_ref ref() noexcept {
        return gp_stack_ref(&stack_);
    }

    /* Replaces the misuse hook. Call it after a reload of the code that made the pool. */
    gp_status set_hooks(gp_misuse_hook *on_misuse = nullptr, void *user = nullptr) noexcept {
        const gp_hooks hooks = Pool::own_hooks(misuse_hooks(on_misuse, user));
        return gp_stack_set_hooks(&stack_, &hooks);
    }

  protected:
    explicit stack_base(gp_pool_desc desc) noexcept {
        desc.hooks = Pool::own_hooks(desc.hooks);
        status_ = gp_stack_init(&stack_, &desc);
    }
    stack_base(stack_base &&other) noexcept {
        take(other);
    }
    stack_base &operator=(stack_base &&other) noexcept {
        if (this != &other) {
            clear();
            gp_stack_destroy(&stack_);
            take(other);
        }
        return *this;
    }
    ~stack_base() {
        clear();
        link_.follow(nullptr);
        gp_stack_destroy(&stack_);
    }

    static gp_hooks own_hooks(gp_hooks hooks) noexcept {
        return hooks;
    }

    /* Gives what `make` makes an owner. */
    template <class Make> auto own(Make make) {
        using object = std::remove_pointer_t<decltype(make())>;
        using owner = std::unique_ptr<object, deleter<Pool>>;
        if (!link_.open(static_cast<Pool *>(this))) {
            return owner();
        }
        deleter<Pool> giver(link_);
        return owner(make(), std::move(giver));
    }

    mutable gp_stack stack_; /* an unchecked pool's first walk makes it checked */

  private:
    void take(stack_base &other) noexcept {
        stack_ = other.stack_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        gp_stack_init(&other.stack_, nullptr);
        link_.follow(nullptr);
        link_ = std::move(other.link_);
        link_.follow(this); /* a Pool starts with its only base */
    }

    shared_pool_ptr link_;
    gp_status status_ = GP_OK;
};

} // namespace gp::detail

#endif
